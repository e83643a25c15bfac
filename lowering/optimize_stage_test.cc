#include "lowering/optimize_stage.h"

#include <catch2/catch.hpp>
#include <string>

#include "ir/testing/pass_test_support.h"
#include "ir/text.h"
#include "ir/validator.h"
#include "lowering/flatten_blocks.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;
using Catch::Contains;

void Optimize(Module& module) {
  PassRunner runner({.validate = true});
  Diagnostics diagnostics;
  REQUIRE(OptimizeStage(module, runner, diagnostics));
  REQUIRE_FALSE(Validate(module, kNoCalls));
}

TEST_CASE("an early return skips the rest of its function, and no more") {
  constexpr const char* kPick = R"(
    function @pick(%n: i32): f32 {
      Switch %n case 1 {
        Switch %n {
          ReturnValue f32(10)
        }
        Yield
      } {
        Yield
      }
      %11: bool = IEqual %n, i32(2)
      If %11 {
        ReturnValue f32(20)
      } {
        Yield
      }
      ReturnValue f32(30)
    })";
  const int argument = GENERATE(1, 2, 3);
  CHECK(CodeAfter(Optimize,
                  "%1: f32 = FunctionCall @pick i32(" + std::to_string(argument) +
                      ")\n %2: f32 = FAdd %1, f32(1)\n Store %out, %2",
                  kPick) == Code("Store %out, f32(" + std::to_string(argument * 10 + 1) + ")"));
}

TEST_CASE("a discard is not inlined into a continuing region") {
  CHECK_THAT(CodeAfter(Optimize, R"(
    Loop {
      %1: bool = Load %c
      If %1 {
        BreakLoop
      } {
        Yield
      }
      Yield
    } {
      %2: void = FunctionCall @drop
      Yield
    })",
                       "function @drop(): void {\n Kill\n }"),
             Contains("Kill"));
}

TEST_CASE("calls that double at every level are refused before they are inlined") {
  std::string functions = "function @f0(): void {\n Store %out, f32(1)\n Return\n }\n";
  for (int level = 1; level <= 40; ++level) {
    const std::string call = ": void = FunctionCall @f" + std::to_string(level - 1) + "\n";
    functions += "function @f" + std::to_string(level) + "(): void {\n %1" + call + "%2" + call +
                 "Return\n }\n";
  }
  Module module = FragmentWith("%1: void = FunctionCall @f40", functions);
  PassRunner runner;
  Diagnostics diagnostics;
  REQUIRE_FALSE(OptimizeStage(module, runner, diagnostics));
  CHECK(diagnostics.all().front().rule == "inlined-size");
}

TEST_CASE("an array that is indexed at run time keeps only the members and lanes that are read") {
  const std::string code = CodeAfter(Optimize, R"(
    %lamps: Pointer<Array<$Lamp, 40>, Function> = Variable
    %1: i32 = Load %i
    %2: f32x4 = Load %v
    %3: Pointer<f32x4, Function> = AccessChain %lamps, %1, i32(0)
    Store %3, %2
    %4: Pointer<f32, Function> = AccessChain %lamps, %1, i32(1)
    Store %4, f32(1)
    %5: Pointer<f32, Function> = AccessChain %lamps, i32(3), i32(0), i32(2)
    %6: f32 = Load %5
    Store %out, %6)",
                                     R"(struct $Lamp {"color": f32x4, "reach": f32})");
  CHECK_THAT(code,
             Contains("%lamps.color: Pointer<Array<f32, 40>, Function>") && !Contains("reach"));
}

TEST_CASE("an array of blocks becomes an array of each member, with its qualifiers") {
  Module module = FragmentWith(R"(
    %1: i32 = Load %i
    %2: Pointer<i32, Input> = AccessChain %cells, %1, i32(2), i32(1)
    %3: i32 = Load %2)",
                               R"(
    struct $Cell [Block] {"uv": f32x2 [Centroid], "id": i32 [Flat]}
    %cells: Pointer<Array<Array<$Cell, 3>, 2>, Input> [Location 4] = Variable)");
  FlattenBlocks(module, StorageClass::Input);
  CHECK_FALSE(Validate(module, kFlatInterface));
  CHECK_THAT(
      Print(module),
      Contains("%Cell.uv: Pointer<Array<Array<f32x2, 3>, 2>, Input> [Centroid, Location 4]") &&
          Contains("%Cell.id: Pointer<Array<Array<i32, 3>, 2>, Input> [Flat, Location 10]") &&
          Contains("AccessChain %Cell.id, %1, i32(2)\n"));
}

}  // namespace
}  // namespace glsl_link::lowering
