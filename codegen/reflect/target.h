// The json and header targets, which describe a program and what the other targets made of it.
// docs/reflection.md gives both formats.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/output.h"
#include "codegen/rdna/statistics.h"
#include "lowering/target/vulkan_form.h"

namespace glsl_link::codegen {

struct ReflectOptions {
  std::vector<const TargetOutput*> targets;  // The other targets of the run.
  // Of gfx1030, if that is one of them.
  std::span<const rdna::StageStatistics> machine_statistics;
  std::span<const uint8_t> machine_code;
  std::map<std::string, int32_t> limits_read;  // The device limits that a source read.
};

std::string EmitJson(const lowering::VulkanProgram& lowered, const ReflectOptions& options);

// A C header. Its identifiers start with `program_name`, made into an identifier.
std::string EmitHeader(const lowering::VulkanProgram& lowered, const ReflectOptions& options,
                       std::string_view program_name);

}  // namespace glsl_link::codegen
