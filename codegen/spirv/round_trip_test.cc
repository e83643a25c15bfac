#include <catch2/catch.hpp>
#include <random>

#include "codegen/spirv/writer.h"
#include "ir/opt/dead_code.h"
#include "ir/opt/promote.h"
#include "ir/opt/simplify.h"
#include "ir/read/spirv/reader.h"
#include "ir/testing/pass_test_support.h"

namespace glsl_link::ir {
namespace {

constexpr const char* kLoopWithSwitch = R"(
  %1: i32 = Load %i
  %2: f32 = Loop i32(0), f32(1) with (%3: i32, %4: f32) {
    %5: bool = SLessThan %3, %1
    If %5 {
      Yield
    } {
      BreakLoop %4
    }
    %6: f32 = Switch %3 case 1, 4294967295 {
      %7: f32 = Sin %4
      Yield %7
    } case 2 {
      Continue %3, f32(0)
    } {
      Yield %4
    }
    %8: f32 = Cos %6
    Yield %3, %8
  } with (%9: i32, %10: f32) {
    %11: i32 = IAdd %9, i32(1)
    Yield %11, %10
  }
  Store %out, %2)";

std::optional<Module> ReadWords(std::span<const uint32_t> words, Diagnostics& diagnostics) {
  return ReadSpirv(
      words, nullptr, [](std::string_view) { return nullptr; }, diagnostics);
}

TEST_CASE("what the writer turns into phis comes back as the same regions") {
  const std::vector<uint32_t> words = codegen::WriteSpirv(FragmentWith(kLoopWithSwitch)).words;
  Diagnostics diagnostics;
  std::optional<Module> module = ReadWords(words, diagnostics);
  REQUIRE(module);
  PromoteLocals(*module);
  Simplify(*module);
  RemoveDeadCode(*module, FindLiveLanes(*module));
  CHECK_THAT(CodeOf(*module), Catch::Contains("Loop i32(0), f32(1) with") &&
                                  Catch::Contains("case 1, 4294967295 {") &&
                                  Catch::Contains("Continue") && !Catch::Contains("Variable"));
}

TEST_CASE("damaged words give a module or an error") {
  const std::vector<uint32_t> whole = codegen::WriteSpirv(FragmentWith(kLoopWithSwitch)).words;
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<uint32_t> words = whole;
    uint32_t& word = words[random() % words.size()];
    word = trial % 2 == 0 ? random() % 64 : word ^ 1U << random() % 32;
    if (trial % 10 == 0) words.resize(random() % words.size());
    Diagnostics diagnostics;
    const bool is_read = ReadWords(words, diagnostics).has_value();
    if (is_read == diagnostics.HasErrors()) FAIL("trial " << trial);
    refused += is_read ? 0 : 1;
  }
  CHECK(refused > 500);
}

}  // namespace
}  // namespace glsl_link::ir
