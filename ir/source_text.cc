#include "ir/source_text.h"

#include <algorithm>
#include <string>

namespace glsl_link::ir {
namespace {

// Source text starts with an ASCII character, which wider encodings pad with zeros.
bool IsWideEncoding(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
         bytes.substr(0, 2).find('\0') != std::string_view::npos;
}

}  // namespace

std::shared_ptr<const SourceFile> DecodeText(std::string_view name, std::string_view bytes,
                                             Diagnostics& diagnostics) {
  const auto file = std::make_shared<SourceFile>(SourceFile{std::string(name)});
  diagnostics.Keep(file);
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  if (IsWideEncoding(bytes)) {
    diagnostics.Error("encoding", {file.get()}, "the file is UTF-16 or UTF-32; save it as UTF-8");
    return nullptr;
  }
  file->text.reserve(bytes.size() + 1);
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find('\r'), bytes.size());
    file->text += bytes.substr(0, end);
    bytes.remove_prefix(end);
    if (bytes.empty()) break;
    file->text += '\n';
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : 1);
  }
  if (!file->text.empty() && !file->text.ends_with('\n')) file->text += '\n';
  return file;
}

}  // namespace glsl_link::ir
