// glslang's knowledge of which names are keywords in which version.
#pragma once

#include "ir/read/glsl/glslang.h"
// These rely on the header above.
#include <glslang/MachineIndependent/ScanContext.h>

union YYSTYPE;

namespace glsl_link::ir::glsl {

class Scanner final : public glslang::TScanContext {
 public:
  using TScanContext::TScanContext;

  // Each gives the grammar's token. 0 for a reserved word, which is reported.
  // `is_plain` remembers that the name is a keyword in no version, which spares two lookups.
  int Identifier(YYSTYPE& value, std::string_view name, bool& is_plain);
  int Punctuation(int token);
};

}  // namespace glsl_link::ir::glsl
