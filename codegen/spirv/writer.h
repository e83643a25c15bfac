// IR to SPIR-V, word for word: the module must already be in the form that its environment takes.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace glsl_link::codegen {

struct WriterOptions {
  // Source lines, and the names of locals. Globals, types and functions always have their names.
  bool debug_info = false;
  // Declares every global. Otherwise one that no code uses is left out, unless it is an output, a
  // pinned input or a specialisation constant.
  bool keep_unused_globals = false;
};

struct SpirvModule {
  std::vector<uint32_t> words;
  ir::ValueMap<uint32_t> value_ids;  // 0 for a value that was not written.
  ir::TypeMap<uint32_t> type_ids;
};

SpirvModule WriteSpirv(const ir::Module& module, const WriterOptions& options = {});

}  // namespace glsl_link::codegen
