#include "cli/depfile.h"

#include <string_view>

#include "api/files/files.h"

namespace glsl_link::cli {
namespace {

std::string EscapeForMake(const std::string& path) {
  if (path.find_first_of("\n\r\t;|") != std::string::npos || path.ends_with('\\')) {
    throw FileError("list", path, "Make has no way to spell this name in a depfile");
  }
  std::string escaped;
  size_t backslashes = 0;
  for (const char character : path) {
    if (character == ' ') escaped.append(backslashes, '\\');
    if (character == ' ' || character == '#' || character == ':') escaped += '\\';
    if (character == '$') escaped += '$';
    escaped += character;
    backslashes = character == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

std::string DepfileText(const std::string& target, const std::vector<std::string>& outputs,
                        const std::set<std::string>& inputs) {
  std::string text = target;
  if (target.empty()) {
    for (const std::string& path : outputs) text += (text.empty() ? "" : " ") + EscapeForMake(path);
  }
  text += ':';
  for (const std::string& path : inputs) text += ' ' + EscapeForMake(path);
  return text + '\n';
}

}  // namespace glsl_link::cli
