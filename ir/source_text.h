// Files as editors save them, to the one form that the parsers read.
#pragma once

#include <memory>
#include <string_view>

#include "ir/diagnostics.h"
#include "ir/source.h"

namespace glsl_link::ir {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Leaves no UTF-8 byte order mark and no trailing NUL, and ends each line with '\n' alone.
// Reports UTF-16 and UTF-32, and returns null. `diagnostics` keeps the file either way.
std::shared_ptr<const SourceFile> DecodeText(std::string_view name, std::string_view bytes,
                                             Diagnostics& diagnostics);

}  // namespace glsl_link::ir
