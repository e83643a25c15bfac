#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace glsl_link::ir {

// The first fault that SPIRV-Tools finds. Vulkan forbids linkage, so a module that has it, or is
// otherwise not a whole stage, is held only to SPIR-V's own rules.
std::optional<std::string> FindInvalidity(std::span<const uint32_t> words, bool has_linkage);

}  // namespace glsl_link::ir
