// What a back end makes of a program, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/source.h"

namespace glsl_link::codegen {

struct StageOutput {
  ir::Stage stage = ir::Stage::kVertex;
  std::string suffix;  // Ends the file's name: ".vert.spv", ".essl300.vert", ".msl21.vert.metal".
  std::string bytes;
  std::string listing;  // If one was asked for. Its file's name ends in `suffix` and "asm".
  std::string entry_point = "main";
};

// Where a target put something that the host must find.
struct Placement {
  enum class Kind : uint8_t { kResource, kUniform, kAttribute, kFragmentOutput, kCaptured };

  Kind kind = Kind::kResource;
  std::string name;                // The source's.
  std::string emitted_name;        // Empty if no stage declares it.
  std::optional<ir::Stage> stage;  // If the entry holds for one stage only.
  // Which of the target's spaces `slot` counts in: "texture", "uniform_block", "b", "location".
  std::string space;
  std::optional<uint32_t> slot;          // None if the host or the driver chooses it.
  std::optional<uint32_t> sampler_slot;  // Where a combined sampler takes a slot of each kind.
  std::optional<uint32_t> set, binding;  // Of a resource, in the reflection's own list.
  // Of the sampler, where a separate texture and sampler have been combined.
  std::optional<uint32_t> sampler_set, sampler_binding, sampler_element;
};

struct TargetOutput {
  std::string target;               // "spirv", "glsl330".
  std::vector<StageOutput> stages;  // In pipeline order.
  // Empty for Vulkan, whose names and slots are the reflection's own.
  std::vector<Placement> placements;
};

}  // namespace glsl_link::codegen
