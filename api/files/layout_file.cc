#include "api/files/layout_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/files/json.h"

namespace glsl_link {
namespace {

constexpr int kLayoutVersion = 1;

// In the order of Layout::Space.
constexpr std::string_view kSpaceNames[] = {"binding", "attribute",        "fragment_output",
                                            "varying", "uniform_location", "uniform_offset"};

uint32_t Unsigned(const Json& value) { return static_cast<uint32_t>(value.Integer(0, INT32_MAX)); }

ir::Layout::Entry ReadLayoutEntry(const Json& object) {
  object.AllowOnly({"kind", "name", "set", "number", "size", "stages", "explicit"});
  const Json& kind = object.At("kind");
  const auto* space = std::ranges::find(kSpaceNames, kind.String());
  if (space == std::end(kSpaceNames)) kind.Fail(fmt::format("unknown kind '{}'", kind.text));
  ir::Layout::Entry entry = {.space = static_cast<ir::Layout::Space>(space - kSpaceNames),
                             .name = object.At("name").String(),
                             .number = Unsigned(object.At("number")),
                             .pinned = true};
  if (const Json* set = object.Find("set")) entry.set = Unsigned(*set);
  if (const Json* size = object.Find("size")) entry.size = Unsigned(*size);
  if (const Json* written = object.Find("explicit")) entry.written = written->Bool();
  if (const Json* stages = object.Find("stages")) {
    for (const Json& name : stages->Elements()) {
      const std::optional<Stage> stage = StageOfSuffix(name.String());
      if (!stage) name.Fail(fmt::format("unknown stage '{}'", name.text));
      entry.stages |= 1U << static_cast<unsigned>(*stage);
    }
  }
  return entry;
}

std::string PrintLayoutEntry(const ir::Layout::Entry& entry) {
  std::string text =
      fmt::format(R"({{"kind": "{}", "name": {})", kSpaceNames[static_cast<size_t>(entry.space)],
                  QuoteJson(entry.name));
  if (entry.space == ir::Layout::Space::kBinding) text += fmt::format(R"(, "set": {})", entry.set);
  text += fmt::format(R"(, "number": {})", *entry.number);
  if (entry.size != 1) text += fmt::format(R"(, "size": {})", entry.size);
  if (entry.written) text += R"(, "explicit": true)";
  std::string stages;
  for (size_t stage = 0; stage < ir::kStageCount; ++stage) {
    if ((entry.stages >> stage & 1) == 0) continue;
    stages += (stages.empty() ? "" : ", ") + QuoteJson(ir::Suffix(static_cast<ir::Stage>(stage)));
  }
  return text + fmt::format(R"(, "stages": [{}]}})", stages);
}

std::string PrintLayout(const ir::Layout& layout) {
  std::string entries;
  for (const ir::Layout::Entry& entry : layout.entries) {
    if (entry.number) entries += (entries.empty() ? "\n    " : ",\n    ") + PrintLayoutEntry(entry);
  }
  return fmt::format("{{\n  \"version\": {},\n  \"entries\": [{}\n  ]\n}}\n", kLayoutVersion,
                     entries);
}

}  // namespace

std::optional<ir::Layout> ParseLayout(const Source& file, ir::Diagnostics& diagnostics) {
  ir::Layout layout;
  const auto read = [&](const Json& root) {
    root.CheckVersion(kLayoutVersion);
    root.AllowOnly({"version", "entries"});
    for (const Json& entry : root.At("entries").Elements()) {
      layout.entries.push_back(ReadLayoutEntry(entry));
    }
  };
  if (!file.text.empty() && !ReadJson(file, "layout-file", diagnostics, read)) return std::nullopt;
  return layout;
}

std::string GrownLayoutText(const Source& file, const ir::Layout& stored, const ir::Layout& grown) {
  std::string text = PrintLayout(grown);
  return text == PrintLayout(stored) && !file.text.empty() ? file.text : text;
}

}  // namespace glsl_link
