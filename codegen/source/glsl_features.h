// What each version of GLSL and ESSL has, itself or through an extension.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codegen/source/target.h"
#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::codegen {

enum class Feature : uint8_t {
#define X(name, ...) name,
#include "codegen/source/glsl_feature_table.h"
#undef X
};

ir::Version GlslVersionOf(const SourceTarget& target, const ir::LinkedStage& stage);

// GLSL 1.10 and 1.20, and ESSL 1.00.
inline bool IsLegacy(ir::Version version) { return version.number < 130; }

// One stage's language, with the extensions that the stage turns out to need.
class GlslLanguage {
 public:
  // `enabled` are the source's own extensions, which the output keeps.
  GlslLanguage(std::string target, ir::Version version, std::vector<std::string> enabled,
               const ir::Limits& device, ir::Diagnostics& diagnostics);

  const std::string& target() const { return target_; }
  ir::Version version() const { return version_; }
  const ir::Limits& device() const { return *device_; }
  const std::vector<std::string>& enabled() const { return enabled_; }
  const std::vector<std::string>& required() const { return required_; }

  // Without a further extension.
  bool Has(Feature feature) const;
  // Adds the extension that gives it, or else reports, once, that the target or the device lacks
  // it.
  void Require(Feature feature, ir::Position position);

 private:
  std::string target_;
  ir::Version version_;
  std::vector<std::string> enabled_, required_;
  std::vector<Feature> settled_;
  const ir::Limits* device_;
  ir::Diagnostics* diagnostics_;
};

}  // namespace glsl_link::codegen
