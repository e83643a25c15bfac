// The targets that are source text: GLSL, ESSL, HLSL and MSL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codegen/output.h"
#include "ir/diagnostics.h"
#include "ir/program.h"
#include "lowering/target/clip_space.h"

namespace glsl_link::codegen {

struct SourceTarget {
  enum class Language : uint8_t { kGlsl, kEssl, kHlsl, kMsl };

  std::string name;
  Language language = Language::kGlsl;
  int version = 0;  // As in the name. 0 for "glsl", which has each stage's own version and profile.
};

// Takes "glsl", "glsl330", "essl300", "hlsl50", "msl21" and so on.
std::optional<SourceTarget> FindSourceTarget(std::string_view name);

// The names that FindSourceTarget takes, for a message.
std::string SourceTargetNames();

// What linker::VaryingSupport needs to know of a target.
struct VaryingAbilities {
  bool flat = true;
  bool fragment_highp = true;
};
VaryingAbilities AbilitiesOf(const SourceTarget& target, const ir::Program& program);

struct SourceOptions {
  std::optional<lowering::ClipSpace> assumed_clip;
  bool debug_info = false;  // Keeps the names of locals.
};

// `program` is as linker::Optimize left it. What the target cannot express is an error, with its
// position. So is GLSL that would require an extension which the program's device lacks.
std::optional<TargetOutput> EmitSource(ir::Program program, const SourceTarget& target,
                                       const SourceOptions& options, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
