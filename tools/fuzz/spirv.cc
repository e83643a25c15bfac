// A SPIR-V file, through the whole link. An internal error counts as a crash.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "api/glsl_link.h"

namespace {

constexpr size_t kHeaderWords = 5;

// Where each instruction starts, and where the last ends. Empty if they do not add up.
std::vector<size_t> FindInstructions(std::span<const uint32_t> words) {
  std::vector<size_t> starts = {kHeaderWords};
  while (starts.back() < words.size() && words[starts.back()] >> 16 != 0) {
    starts.push_back(starts.back() + (words[starts.back()] >> 16));
  }
  if (starts.back() != words.size()) starts.clear();
  return starts;
}

void ChangeInstruction(std::vector<uint32_t>& words, std::span<const size_t> starts,
                       std::minstd_rand& dice) {
  const auto pick = [&] {
    const size_t index = dice() % (starts.size() - 1);
    return std::span(words).subspan(starts[index], starts[index + 1] - starts[index]);
  };
  const std::span<uint32_t> here = pick();
  const std::span<uint32_t> there = pick();
  const auto at = words.begin() + (here.data() - words.data());
  uint32_t& word = here[dice() % here.size()];
  switch (dice() % 6) {
    case 0:
      words.erase(at, at + std::ssize(here));
      break;
    case 1: {
      const std::vector<uint32_t> copy(there.begin(), there.end());
      words.insert(at, copy.begin(), copy.end());
      break;
    }
    case 2:
      word = there[dice() % there.size()];
      break;
    case 3:
      word = dice() % 48;
      break;
    default:  // A nearby id, enumerant or opcode.
      word += dice() % 9 - 4;
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t capacity);

// The validator, which runs first, refuses almost every change of bytes. So most changes are to
// whole words and instructions.
extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t capacity, unsigned seed) {
  std::minstd_rand dice(seed);
  std::vector<uint32_t> words(size / 4);
  std::copy_n(data, 4 * words.size(), reinterpret_cast<char*>(words.data()));
  const std::vector<size_t> starts = FindInstructions(words);
  if (starts.size() < 3 || dice() % 16 == 0) return LLVMFuzzerMutate(data, size, capacity);
  ChangeInstruction(words, starts, dice);
  size = std::min(capacity, 4 * words.size());
  std::memcpy(data, words.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace glsl_link;
  const Result result = Linker().Link({.sources = {{"fuzz.spv", std::string(data, size)}},
                                       .options = {.targets = {"spirv", "json"},
                                                   .environment = Environment::kVulkan13,
                                                   .separable = true,
                                                   .validate_ir = true}});
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.rule != "internal") continue;
    std::fputs(diagnostic.text.c_str(), stderr);
    std::abort();
  }
  return 0;
}
