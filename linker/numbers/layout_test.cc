#include <catch2/catch.hpp>
#include <random>
#include <set>
#include <string>

#include "linker/link.h"

namespace glsl_link::linker {
namespace {

using ir::Layout;

// A few of many names, in two spaces. Those with a number in their source lie apart.
Layout RandomDeclarations(std::mt19937& random) {
  Layout declared;
  for (int count = 0; count < 8; ++count) {
    const uint32_t id = random() % 40;
    Layout::Entry entry{.name = "name" + std::to_string(id), .size = 1 + id % 3};
    if (id % 2 == 0) {
      entry.space = Layout::Space::kUniformOffset;
      entry.alignment = 4U << id % 3;
    } else if (id < 10) {
      entry.number = id * 3;
      entry.written = true;
    }
    declared.entries.push_back(entry);
  }
  return declared;
}

TEST_CASE("Numbered entries are aligned, and never overlap") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  Layout layout;
  for (int program = 0; program < 5; ++program) MergeLayout(RandomDeclarations(random), layout);
  NumberLayout(layout);

  std::set<std::pair<Layout::Space, uint32_t>> taken;
  for (const Layout::Entry& entry : layout.entries) {
    const uint32_t first = entry.number.value();
    REQUIRE(first % entry.alignment == 0);
    for (uint32_t number = first; number < first + entry.size; ++number) {
      REQUIRE(taken.emplace(entry.space, number).second);
    }
  }
}

TEST_CASE("A layout only grows") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  Layout layout;
  MergeLayout(RandomDeclarations(random), layout);
  NumberLayout(layout);
  const Layout before = layout;

  MergeLayout(RandomDeclarations(random), layout);
  NumberLayout(layout);
  layout.entries.resize(before.entries.size());
  CHECK(layout == before);
}

TEST_CASE("A name keeps in all permutations the number that one of them writes") {
  Layout layout;
  MergeLayout({{{.name = "first"}, {.name = "image"}}}, layout);
  MergeLayout({{{.name = "image", .number = 0, .written = true}}}, layout);
  NumberLayout(layout);
  CHECK(layout.entries[0].number == 1U);
  CHECK(layout.entries[1].number == 0U);
}

TEST_CASE("It does not where another name has that number too") {
  Layout layout;
  MergeLayout({{{.name = "image"}, {.name = "Frame", .number = 0, .written = true}}}, layout);
  MergeLayout({{{.name = "image", .number = 0, .written = true}}}, layout);
  NumberLayout(layout);
  CHECK(layout.entries[0].number == 1U);
}

}  // namespace
}  // namespace glsl_link::linker
