#include "tools/corpus/request.h"

#include <stdexcept>

#include "api/files/files.h"
#include "api/manifest.h"

namespace glsl_link::corpus {
namespace {

std::optional<std::string> ApplyOption(Options& options, std::string_view word) {
  if (!word.starts_with("--")) return SetOption(options, word.substr(1, 1), word.substr(2));
  word.remove_prefix(2);
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos) return SetOption(options, word, "true");
  return SetOption(options, word.substr(0, equals), word.substr(equals + 1));
}

}  // namespace

Request ReadRequest(const Words& words) {
  Request request{.options = {.targets = {}}, .read_file = ReadFile};
  for (const std::string& word : words) {
    if (word.starts_with('-')) {
      if (auto fault = ApplyOption(request.options, word)) throw std::runtime_error(*fault);
      continue;
    }
    const InputFile file = InputFile::Parse(word);
    std::optional<std::string> text = ReadFile(file.path);
    if (!text) throw std::runtime_error("there is no file " + file.path);
    request.sources.push_back({file.path, std::move(*text), file.stage});
  }
  if (request.options.targets.empty()) request.options.targets = Options{}.targets;
  return request;
}

}  // namespace glsl_link::corpus
