// All that a host must know of a program, as plain data. docs/reflection.md explains each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/module.h"
#include "lowering/target/resources.h"
#include "lowering/target/vulkan_form.h"

namespace glsl_link::codegen {

using Number = std::variant<bool, int64_t, uint64_t, double>;

// Bit `Stage` for each stage.
using StageMask = uint8_t;

// A variable, or a member of a block or a struct.
struct Field {
  std::string name;
  std::string type;                  // Without dimensions.
  std::vector<uint32_t> dimensions;  // Outermost first; 0 for a runtime array.
  std::string scalar;                // Empty for a struct.
  uint32_t bits = 0, rows = 1, columns = 1;
  std::vector<Field> members;

  // Where it lies in memory, if it does.
  std::optional<uint32_t> offset;
  uint32_t size = 0;
  std::vector<uint32_t> array_strides;
  uint32_t matrix_stride = 0;
  bool row_major = false;

  std::optional<bool> used;
  std::vector<Number> initial_value;
};

struct InterfaceVariable {
  Field field;
  uint32_t location = 0, locations = 1, component = 0, index = 0;
  bool patch = false;
};

struct ImageInfo {
  ir::ImageShape shape;
  std::string scalar;
};

struct Resource {
  std::string name;
  std::string instance;
  lowering::ResourceKind kind = lowering::ResourceKind::kUniformBuffer;
  uint32_t set = 0, binding = 0, count = 1;
  StageMask users = 0, declarers = 0;
  std::optional<ImageInfo> image;
  std::optional<uint32_t> input_attachment_index;
  std::optional<Field> block;
  std::string origin;  // What the lowering made it from.
  std::optional<uint32_t> opengl_binding;
};

struct PushConstantRange {
  ir::Stage stage = ir::Stage::kVertex;
  uint32_t offset = 0, size = 0;
  bool used = false;
  Field block;
};

struct SpecializationConstant {
  std::string name;
  std::string type;
  uint32_t id = 0;
  Number default_value;
  StageMask stages = 0;
};

struct CapturedOutput {
  Field field;
  uint32_t stream = 0;
};

struct FeedbackBuffer {
  uint32_t buffer = 0, stride = 0;
  std::vector<CapturedOutput> outputs;
};

struct WorkgroupDimension {
  uint32_t size = 1;
  std::optional<uint32_t> specialization_id;
};

struct Reflection {
  std::vector<InterfaceVariable> attributes, fragment_outputs;
  std::vector<InterfaceVariable> inputs, outputs;  // The outer varyings of a partial program.
  std::vector<Resource> resources;                 // By set and binding.
  std::vector<PushConstantRange> push_constants;
  std::vector<SpecializationConstant> specialization_constants;  // By id.
  std::vector<FeedbackBuffer> feedback_buffers;
};

Reflection Reflect(const lowering::VulkanProgram& lowered);

// Empty for a stage without workgroups.
std::vector<WorkgroupDimension> WorkgroupSize(const ir::Module& module);

}  // namespace glsl_link::codegen
