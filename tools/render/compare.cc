#include "tools/render/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace glsl_link::render {
namespace {

constexpr float kRounding = Tolerance{}.rounding;
// With the background, two faces in flat colours are the least that shows where values went.
constexpr size_t kLeastDistinctValues = 3;

// Vulkan lets a compiler assume that neither arises, so what follows from them is not defined.
// Other NaNs are negative integers in a buffer.
bool IsInfiniteOrInvalid(uint32_t word) {
  const uint32_t magnitude = word & 0x7fffffff;
  return magnitude == 0x7f800000 || magnitude == 0x7fc00000;
}

bool AreAStepApart(uint32_t first, uint32_t second, uint32_t bits) {
  const uint32_t mask = (1u << bits) - 1;
  for (; first != second; first >>= bits, second >>= bits) {
    if (std::max(first & mask, second & mask) - std::min(first & mask, second & mask) > 1)
      return false;
  }
  return true;
}

bool WordsAgree(uint32_t expected, uint32_t actual, const Output& output, float rounding) {
  if (expected == actual || output.is_integer) return expected == actual;
  if (output.packed_bits > 0) return AreAStepApart(expected, actual, output.packed_bits);
  if (IsInfiniteOrInvalid(expected)) return true;
  const auto first = std::bit_cast<float>(expected);
  const auto second = std::bit_cast<float>(actual);
  // A buffer's small integers read as denormals, which are all close to each other.
  const auto is_ordinary = [](float value) { return std::isnormal(value) || value == 0; };
  return is_ordinary(first) && is_ordinary(second) &&
         std::abs(first - second) <= rounding * std::max(std::abs(first), 1.0f);
}

std::string DescribeWord(uint32_t word) {
  return fmt::format("{} ({:#x})", std::bit_cast<float>(word), word);
}

std::optional<std::string> FindDifference(const Output& expected, const Output& actual,
                                          const Tolerance& tolerance) {
  if (expected.words == actual.words) return std::nullopt;
  if (expected.words.size() != actual.words.size()) return expected.name + " has another size";
  const size_t item_count = expected.words.size() / expected.words_per_item;
  std::set<size_t> items;
  size_t first = 0;
  for (size_t index = 0; index < expected.words.size(); ++index) {
    if (WordsAgree(expected.words[index], actual.words[index], expected, tolerance.rounding)) {
      continue;
    }
    if (items.empty()) first = index;
    items.insert(index / expected.words_per_item);
  }
  if (static_cast<float>(items.size()) <= tolerance.outliers * static_cast<float>(item_count)) {
    return std::nullopt;
  }
  return fmt::format("{} differs in {} of {}; word {} of item {} is {}, not {}", expected.name,
                     items.size(), item_count, first % expected.words_per_item,
                     first / expected.words_per_item, DescribeWord(actual.words[first]),
                     DescribeWord(expected.words[first]));
}

const Output* FindOutput(const Frame& frame, const std::string& name) {
  const auto found = std::ranges::find(frame, name, &Output::name);
  return found == frame.end() ? nullptr : &*found;
}

// Whether one channel takes several values that differ from those `before` and from each other.
bool OutputVaries(const Output& output, const std::vector<uint32_t>& before = {}) {
  for (size_t channel = 0; channel < output.words_per_item; ++channel) {
    std::vector<uint32_t> distinct = {0};
    for (size_t index = channel; index < output.words.size(); index += output.words_per_item) {
      const uint32_t word = output.words[index];
      const auto agrees = [&](uint32_t other) {
        return WordsAgree(word, other, output, kRounding);
      };
      if (!before.empty() && agrees(before[index])) continue;
      if (std::ranges::none_of(distinct, agrees)) distinct.push_back(word);
      if (distinct.size() == kLeastDistinctValues) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> FindDifference(const Frame& expected, const Frame& actual,
                                          const Tolerance& tolerance) {
  for (const Output& output : expected) {
    const Output* other = FindOutput(actual, output.name);
    if (other == nullptr) return output.name + " is missing";
    if (auto difference = FindDifference(output, *other, tolerance)) return difference;
  }
  return std::nullopt;
}

void ClearChannelsThatDiffer(const Frame& first, const Frame& second, Frame& frame) {
  for (Output& output : frame) {
    const std::vector<uint32_t>& some = FindOutput(first, output.name)->words;
    const std::vector<uint32_t>& others = FindOutput(second, output.name)->words;
    std::vector<bool> differs(output.words_per_item);
    for (size_t index = 0; index < some.size(); ++index) {
      const bool agree = WordsAgree(some[index], others[index], output, kRounding) &&
                         WordsAgree(others[index], some[index], output, kRounding);
      if (!agree || (!output.is_integer && IsInfiniteOrInvalid(some[index])))
        differs[index % differs.size()] = true;
    }
    for (size_t index = 0; index < output.words.size(); ++index) {
      if (differs[index % differs.size()]) output.words[index] = 0;
    }
  }
}

bool Varies(const Scene& scene, const Frame& frame) {
  for (const Resource& resource : scene.resources) {
    for (size_t element = 0; element < resource.elements.size(); ++element) {
      const Output* output = FindOutput(frame, OutputName(resource, element));
      if (output != nullptr && OutputVaries(*output, resource.elements[element])) return true;
    }
  }
  return std::ranges::any_of(frame, [&](const Output& output) {
    const bool counts =
        output.name == "depth" ? scene.targets.empty() : !output.name.starts_with("binding");
    return counts && OutputVaries(output);
  });
}

}  // namespace glsl_link::render
