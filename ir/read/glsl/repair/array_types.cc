// GlslangToSpv gives a variable the type of an array in a block if the two are alike. That type has
// a stride, which Vulkan allows only in a block.
#include "ir/read/glsl/glslang.h"
// This relies on the header above.
#include <glslang/SPIRV/SpvBuilder.h>

#include "ir/read/glsl/hook.h"

namespace glsl_link::ir::glsl {

struct ArrayTypeBuilder : spv::Builder {
  GLSL_LINK_HOOK(spv::Id, MakeArrayType, spv::Id element, spv::Id size, int stride);
};

// A type with a stride is always new. It is taken off the list where the others are looked for.
spv::Id ArrayTypeBuilder::MakeArrayType(spv::Id element, spv::Id size, int stride) {
  const spv::Id type = RealMakeArrayType(element, size, stride);
  if (stride != 0) groupedTypes[spv::OpTypeArray].pop_back();
  return type;
}

}  // namespace glsl_link::ir::glsl
