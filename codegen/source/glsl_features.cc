#include "codegen/source/glsl_features.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "codegen/refuse.h"
#include "lowering/target/identifiers.h"

namespace glsl_link::codegen {
namespace {

struct Availability {
  int core;
  int extension_from;
  std::string_view extensions;  // Without "GL_", for IsListed.

  std::string FirstExtension() const {
    return fmt::format("GL_{}", extensions.substr(1, extensions.find(' ', 1) - 1));
  }
};

struct FeatureRow {
  std::string_view description;
  Availability desktop, es;
};

constexpr FeatureRow kFeatureRows[] = {
#define X(name, description, core, from, extensions, es_core, es_from, es_extensions) \
  {description, {core, from, " " extensions " "}, {es_core, es_from, " " es_extensions " "}},
#include "codegen/source/glsl_feature_table.h"
#undef X
};

const Availability& AvailabilityOf(Feature feature, ir::Version version) {
  const FeatureRow& row = kFeatureRows[static_cast<size_t>(feature)];
  return version.is_es() ? row.es : row.desktop;
}

}  // namespace

ir::Version GlslVersionOf(const SourceTarget& target, const ir::LinkedStage& stage) {
  if (target.language == SourceTarget::Language::kEssl) return {target.version, ir::Profile::kEs};
  return target.version != 0 ? ir::Version{target.version} : stage.version;
}

GlslLanguage::GlslLanguage(std::string target, ir::Version version,
                           std::vector<std::string> enabled, const ir::Limits& device,
                           ir::Diagnostics& diagnostics)
    : target_(std::move(target)),
      version_(version),
      enabled_(std::move(enabled)),
      device_(&device),
      diagnostics_(&diagnostics) {}

bool GlslLanguage::Has(Feature feature) const {
  const Availability& availability = AvailabilityOf(feature, version_);
  const auto gives = [&](std::string_view extension) {
    return extension.starts_with("GL_") &&
           lowering::IsListed(availability.extensions, extension.substr(3));
  };
  return (availability.core != 0 && version_.number >= availability.core) ||
         std::ranges::any_of(enabled_, gives) || std::ranges::any_of(required_, gives);
}

void GlslLanguage::Require(Feature feature, ir::Position position) {
  if (std::ranges::find(settled_, feature) != settled_.end()) return;
  settled_.push_back(feature);
  if (Has(feature)) return;
  const Availability& availability = AvailabilityOf(feature, version_);
  const bool has_extension =
      availability.extension_from != 0 && version_.number >= availability.extension_from;
  if (has_extension && device_->Supports(availability.FirstExtension())) {
    required_.push_back(availability.FirstExtension());
    return;
  }
  const std::string_view family = version_.is_es() ? "essl" : "glsl";
  ir::Diagnostic& error =
      Refuse(*diagnostics_, position, fmt::format("{}{}", family, version_.number),
             kFeatureRows[static_cast<size_t>(feature)].description);
  if (has_extension) {
    error.text +=
        fmt::format(" without {}, which --limits leaves out", availability.FirstExtension());
  }
  const bool needs_core = has_extension || availability.extension_from == 0;
  const int first = needs_core ? availability.core : availability.extension_from;
  if (first != 0) error.text += fmt::format("; {}{} can", family, first);
}

}  // namespace glsl_link::codegen
