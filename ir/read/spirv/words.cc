#include "ir/read/spirv/words.h"

namespace glsl_link::ir::spirv {

void Malformed(std::string_view what) {
  throw ReadError{"spirv-malformed", "malformed SPIR-V: " + std::string(what)};
}

void Unsupported(std::string_view what) {
  throw ReadError{"unsupported-feature", std::string(what) + " is not supported"};
}

void UnknownOpcode(uint32_t opcode) { Unsupported("SPIR-V opcode " + std::to_string(opcode)); }

}  // namespace glsl_link::ir::spirv
