#include "tools/corpus/serve.h"

#include <algorithm>
#include <cstdio>
#include <exception>

namespace glsl_link::corpus {
namespace {

void PrintWords(Words words) {
  for (std::string& word : words) {
    std::ranges::replace(word, '\n', ' ');
    std::ranges::replace(word, '\t', ' ');
    word += &word == &words.back() ? '\n' : '\t';
    std::fwrite(word.data(), 1, word.size(), stdout);
  }
  std::fflush(stdout);
}

}  // namespace

int ServeLines(const std::function<Words(const Words&)>& answer) {
  Words words(1);
  for (int letter = std::getchar(); letter != EOF; letter = std::getchar()) {
    if (letter == '\t') {
      words.emplace_back();
    } else if (letter != '\n') {
      words.back() += static_cast<char>(letter);
    } else {
      try {
        PrintWords(answer(words));
      } catch (const std::exception& error) {
        PrintWords({"error", error.what()});
      }
      words.assign(1, "");
    }
  }
  return 0;
}

void Announce(const std::string& step) { PrintWords({"#", step}); }

}  // namespace glsl_link::corpus
