// Promotion, dead lanes and unrolling, where values go round a loop.
#include <catch2/catch.hpp>
#include <string>

#include "ir/opt/dead_code.h"
#include "ir/opt/promote.h"
#include "ir/opt/simplify.h"
#include "ir/opt/unroll.h"
#include "ir/testing/pass_test_support.h"

namespace glsl_link::ir {
namespace {

void Promote(Module& module) { PromoteLocals(module); }
void Sweep(Module& module) { RemoveDeadCode(module, FindLiveLanes(module)); }

TEST_CASE("promotion carries round a loop only what the next trip reads") {
  CHECK(CodeAfter(Promote, R"(
    %sum: Pointer<f32, Function> = Variable
    %step: Pointer<f32, Function> = Variable
    Store %sum, f32(0)
    Loop {
      %1: bool = Load %c
      If %1 {
        BreakLoop
      } {
        Yield
      }
      Store %step, f32(2)
      %2: f32 = Load %sum
      %3: f32 = Load %step
      %4: f32 = FAdd %2, %3
      Store %sum, %4
      Yield
    } {
      Yield
    }
    %5: f32 = Load %sum
    Store %out, %5)") == Code(R"(
    %1: f32 = Loop f32(0) with (%2: f32) {
      %3: bool = Load %c
      If %3 {
        BreakLoop %2
      } {
        Yield
      }
      %4: f32 = FAdd %2, f32(2)
      Yield %4
    } with (%5: f32) {
      Yield %5
    }
    Store %out, %1)"));
}

TEST_CASE("a local whose address escapes stays in memory") {
  constexpr const char* kBody = R"(
    %whole: Pointer<f32, Function> = Variable
    %1: f32 = Modf f32(1.5), %whole
    %2: f32 = Load %whole
    Store %out, %2)";
  CHECK(CodeAfter(Promote, kBody) == Code(kBody));
}

TEST_CASE("a lane that only feeds itself round a loop is dead") {
  const auto reading = [](const std::string& lane) {
    return CodeAfter(Sweep, R"(
      %1: f32x2 = Loop f32x2(0, 0) with (%2: f32x2) {
        %3: bool = Load %c
        If %3 {
          BreakLoop %2
        } {
          Yield
        }
        %4: f32 = CompositeExtract %2, 1
        %5: f32 = Sin %4
        %6: f32x2 = CompositeInsert %5, %2, 1
        %7: f32x2 = FAdd %6, f32x2(1, 1)
        Yield %7
      } with (%8: f32x2) {
        Yield %8
      }
      %9: f32 = CompositeExtract %1, )" +
                                lane + "\n Store %out, %9");
  };
  CHECK_THAT(reading("0"), !Catch::Contains("Sin") && Catch::Contains("FAdd"));
  CHECK_THAT(reading("1"), Catch::Contains("Sin"));
}

TEST_CASE("a loop is unrolled if it counts through a varying, and not through a uniform") {
  const auto summing = [](const std::string& storage, const std::string& control) {
    const auto unroll = [](Module& module) {
      UnrollLoops(module);
      Simplify(module);
      Sweep(module);
    };
    return CodeAfter(unroll,
                     "%1: f32 = Loop i32(0), f32(0)" + control + R"( with (%2: i32, %3: f32) {
        %4: bool = SLessThan %2, i32(8)
        If %4 {
          Yield
        } {
          BreakLoop %3
        }
        %5: Pointer<f32, )" +
                         storage + R"(> = AccessChain %taps, %2
        %6: f32 = Load %5
        %7: f32 = FAdd %3, %6
        Yield %2, %7
      } with (%8: i32, %9: f32) {
        %10: i32 = IAdd %8, i32(1)
        Yield %10, %9
      }
      Store %out, %1)",
                     "%taps: Pointer<Array<f32, 8>, " + storage + "> = Variable");
  };
  CHECK_THAT(summing("Input", ""), Catch::Contains("%taps, i32(7)") && !Catch::Contains("i32(8)"));
  CHECK_THAT(summing("UniformConstant", " control 1"), !Catch::Contains("Loop"));
  CHECK_THAT(summing("UniformConstant", ""), Catch::Contains("Loop"));
  CHECK_THAT(summing("Input", " control 2"), Catch::Contains("Loop"));
}

}  // namespace
}  // namespace glsl_link::ir
