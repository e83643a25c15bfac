#include "codegen/rdna/compile.h"

namespace glsl_link::codegen::rdna {

std::optional<Binary> Compile(ir::Program, const Options&, ir::PassRunner&,
                              ir::Diagnostics& diagnostics) {
  diagnostics.Error("rdna-unsupported", {}, "gfx1030 cannot express this program");
  return std::nullopt;
}

}  // namespace glsl_link::codegen::rdna
