#include "api/files/limits_file.h"

#include <fmt/core.h>

#include "api/files/json.h"

namespace glsl_link {
namespace {

constexpr int kLimitsVersion = 1;

std::string ProfileList() {
  std::string list;
  for (const std::string_view name : ir::Limits::ProfileNames()) {
    list += fmt::format("{}{}", list.empty() ? "the profiles are " : ", ", name);
  }
  return list;
}

ir::Limits ReadLimits(const Json& root) {
  root.CheckVersion(kLimitsVersion);
  root.AllowOnly({"version", "profile", "limits", "extensions"});
  ir::Limits limits;
  if (const Json* name = root.Find("profile")) {
    const std::optional<ir::Limits> profile = ir::Limits::FromProfile(name->String());
    if (!profile) name->Fail(fmt::format("unknown profile '{}'; {}", name->text, ProfileList()));
    limits = *profile;
  }
  if (const Json* values = root.Find("limits")) {
    for (const Json& value : values->Members()) {
      const std::optional<ir::Limit> limit = ir::LimitFromName(value.key);
      if (!limit) value.Fail(fmt::format("unknown limit '{}'", value.key));
      const int64_t least = value.key.starts_with("Min") ? INT32_MIN : 0;
      limits.Set(*limit, static_cast<int32_t>(value.Integer(least, INT32_MAX)));
    }
    for (const Json& value : values->Members()) {
      if (limits[*ir::LimitFromName(value.key)] == value.Integer(INT32_MIN, INT32_MAX)) continue;
      value.Fail(
          fmt::format("'{}' disagrees with a later limit that counts the same thing", value.key));
    }
  }
  if (const Json* extensions = root.Find("extensions")) {
    limits.extensions.emplace();
    for (const Json& name : extensions->Elements()) {
      if (!name.String().starts_with("GL_")) {
        name.Fail(fmt::format("write '{0}' as a source does: 'GL_{0}'", name.text));
      }
      limits.extensions->push_back(name.text);
    }
  }
  return limits;
}

}  // namespace

std::optional<ir::Limits> FindLimits(const std::string& name_or_path, FileSnapshot& files,
                                     ir::Diagnostics& diagnostics) {
  std::optional<ir::Limits> limits = ir::Limits::FromProfile(name_or_path);
  if (limits) return limits;
  if (const std::optional<std::string>& text = files.Use(name_or_path)) {
    ReadJson({name_or_path, *text}, "limits-file", diagnostics,
             [&](const Json& root) { limits = ReadLimits(root); });
  } else {
    diagnostics
        .Error("option", {},
               fmt::format("'{}' is neither a profile of limits nor a file", name_or_path))
        .AddNote({}, ProfileList());
  }
  return limits;
}

}  // namespace glsl_link
