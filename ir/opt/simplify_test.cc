#include "ir/opt/simplify.h"

#include <catch2/catch.hpp>
#include <string>

#include "ir/opt/dead_code.h"
#include "ir/testing/pass_test_support.h"

namespace glsl_link::ir {
namespace {

std::string Simplified(std::string_view body, std::string_view more = "") {
  return CodeAfter(
      [](Module& module) {
        MarkInvariantValues(module);
        Simplify(module);
        RemoveDeadCode(module, FindLiveLanes(module));
      },
      body, more);
}

// The text of the constant that `expression` folds to, or "" if it stays.
std::string Folded(const std::string& type, const std::string& expression) {
  const std::string code =
      Simplified("%1: " + type + " = " + expression + "\nStore %to, %1",
                 "%to: Pointer<" + type.substr(0, type.find(' ')) + ", Output> = Variable");
  const size_t start = code.find("Store %to, ") + std::string_view("Store %to, ").size();
  return code[start] == '%' ? "" : code.substr(start, code.find('\n', start) - start);
}

TEST_CASE("constants fold to what the device would compute, or not at all") {
  const auto [type, expression, result] = GENERATE(table<const char*, const char*, const char*>({
      {"f32", "FAdd f32(16777216), f32(1)", "f32(16777216)"},
      {"f32x2", "VectorTimesScalar f32x2(1, -2), f32(3)", "f32x2(3, -6)"},
      {"f32", "FMod f32(-1), f32(3)", "f32(2)"},
      {"f32", "Dot f32x2(1, 2), f32x2(3, 4)", "f32(11)"},
      {"f32x2", "Normalize f32x2(3, 4)", "f32x2(0.6, 0.8)"},
      {"f32", "Bitcast u32(0x40000000)", "f32(2)"},
      {"f32", "Sqrt f32(4)", "f32(2)"},
      {"f32 precise", "Sqrt f32(4)", ""},
      {"f32", "FDiv f32(1), f32(0)", ""},
      {"f32", "Pow f32(-2), f32(2)", ""},
      {"i32", "IAdd i32(2147483647), i32(1)", "i32(-2147483648)"},
      {"i32", "SDiv i32(-7), i32(2)", "i32(-3)"},
      {"i32", "SDiv i32(1), i32(0)", ""},
      {"i32", "SDiv i32(-2147483648), i32(-1)", ""},
      {"i32", "ShiftRightArithmetic i32(-8), i32(1)", "i32(-4)"},
      {"u32", "ShiftRightLogical u32(0x80000000), i32(31)", "u32(1)"},
      {"i32", "ShiftLeftLogical i32(1), i32(32)", ""},
      {"i64", "SConvert i32(-1)", "i64(-1)"},
      {"i32", "ConvertFToS f32(-2.75)", "i32(-2)"},
      {"i32", "ConvertFToS f32(3e9)", ""},
      {"bool", "ULessThan i32(-1), i32(1)", "bool(false)"},
      {"bool", "SLessThan i32(-1), i32(1)", "bool(true)"},
      {"bool", "FOrdEqual f32(0x7fc00000), f32(0x7fc00000)", ""},
  }));
  INFO(expression);
  CHECK(Folded(type, expression) == result);
}

TEST_CASE("identities fold, unless the value is precise or feeds an invariant output") {
  const auto sum = [](const std::string& flag, const std::string& output) {
    return "%1: f32 = Load %a\n %2: f32" + flag + " = FAdd %1, f32(0)\n Store " + output + ", %2";
  };
  CHECK(Simplified(sum("", "%out")) == Code("%1: f32 = Load %a\n Store %out, %1"));
  CHECK(Simplified(sum(" precise", "%out")) == Code(sum(" precise", "%out")));
  CHECK_THAT(Simplified(sum("", "%fixed"), "%fixed: Pointer<f32, Output> [Invariant] = Variable"),
             Catch::Contains("invariant = FAdd"));
}

TEST_CASE("products are regrouped, and sums are not") {
  const auto twice = [](const std::string& op, const std::string& last) {
    return "%1: f32 = Load %a\n %2: f32 = " + op + " %1, f32(4)\n %3: f32 = " + op + " %2, " +
           last + "\n Store %out, %3";
  };
  CHECK(Simplified(twice("FMul", "f32(2)")) ==
        Code("%1: f32 = Load %a\n %2: f32 = FMul %1, f32(8)\n Store %out, %2"));
  CHECK(Simplified(twice("FAdd", "f32(-4)")) == Code(twice("FAdd", "f32(-4)")));
}

TEST_CASE("a product of medium precision does not take in a factor of high precision") {
  const std::string scaled = R"(
    %1: f32 = Load %a
    %2: f32 = FMul %1, f32(0.125)
    %3: f32 relaxed = FMul %2, f32(2)
    Store %out, %3)";
  CHECK(Simplified(scaled) == Code(scaled));
}

TEST_CASE("no float folds under float controls") {
  const std::string code = R"(
    %1: f32 = Load %a
    %2: f32 = FMul %1, f32(0)
    %3: f32 = FDiv f32(1), f32(3)
    %4: f32 = FAdd %2, %3
    Store %out, %4)";
  const std::string mode = "mode SignedZeroInfNanPreserve 32";
  CHECK(Simplified(code, mode) == Code(code, mode));
  CHECK(Simplified(code) != Code(code));
}

TEST_CASE("a vector that is built lane by lane is one shuffle") {
  CHECK(Simplified(R"(
    %1: f32x4 = Load %v
    %2: f32 = CompositeExtract %1, 2
    %3: f32 = CompositeExtract %1, 0
    %4: f32x4 = CompositeConstruct %2, %2, %2, f32(1)
    %5: f32x4 = CompositeInsert %3, %4, 1
    Store %color, %5)") == Code(R"(
    %1: f32x4 = Load %v
    %2: f32x4 = VectorShuffle %1, f32x4(0, 0, 0, 1), 2, 0, 2, 7
    Store %color, %2)"));
}

TEST_CASE("a lane that is never written is zero, and not its neighbour") {
  CHECK_THAT(Simplified(R"(
    %1: f32x4 = Load %v
    %2: f32x4 = VectorShuffle %1, f32x4(undef), 0, 1, 2, 7
    Store %color, %2)"),
             Catch::Contains("CompositeInsert f32(0), %1, 3"));
}

TEST_CASE("a small if becomes a select, unless an arm may not run") {
  const auto branch = [](const std::string& operation) {
    return R"(
      %1: bool = Load %c
      %2: i32 = Load %i
      %3: i32 = If %1 {
        %4: i32 = )" +
           operation + R"( i32(8), %2
        Yield %4
      } {
        Yield %2
      }
      %5: f32 = ConvertSToF %3
      Store %out, %5)";
  };
  CHECK_THAT(Simplified(branch("ISub")),
             Catch::Contains("Select %1, %3, %2") && !Catch::Contains("If"));
  CHECK(Simplified(branch("SDiv")) == Code(branch("SDiv")));
}

TEST_CASE("a uniform buffer is read outside its branch only if it is read there anyway") {
  const auto branch = [](const std::string& before) {
    return Simplified(before + R"(
      %1: bool = Load %c
      %2: f32 = If %1 {
        %3: Pointer<f32, Uniform> = AccessChain %fog, i32(1)
        %4: f32 = Load %3
        Yield %4
      } {
        Yield f32(0)
      }
      Store %out, %2)",
                      R"(struct $Fog [Block] {"tint": f32x4, "depth": f32}
      %fog: Pointer<$Fog, Uniform> = Variable)");
  };
  CHECK_THAT(branch(""), Catch::Contains("If"));
  CHECK_THAT(branch(R"(
      %5: Pointer<f32x4, Uniform> = AccessChain %fog, i32(0)
      %6: f32x4 = Load %5
      Store %color, %6)"),
             !Catch::Contains("If"));
}

TEST_CASE("a constant branch leaves only the arm that runs") {
  CHECK(Simplified(R"(
    %1: f32 = Switch i32(2) case 1 {
      Kill
    } case 2, 3 {
      BreakSwitch f32(5)
    } {
      Yield f32(0)
    }
    Store %out, %1)") == Code("Store %out, f32(5)"));
}

TEST_CASE("equal values are shared, but a derivative only within its region") {
  const auto nested = [](const std::string& op) {
    return "%1: f32 = Load %a\n %2: f32 = " + op + " %1\n Store %out, %2\n %3: bool = Load %c\n" +
           "If %3 {\n %4: f32 = " + op + " %1\n Store %out, %4\n Yield\n } {\n Yield\n }";
  };
  CHECK_THAT(Simplified(nested("Sin")), Catch::Contains("    Store %out, %2"));
  CHECK(Simplified(nested("DPdx")) == Code(nested("DPdx")));
}

TEST_CASE("a store is forwarded, but not past a barrier") {
  constexpr const char* kShared = "%cell: Pointer<f32, Workgroup> = Variable";
  const auto round_trip = [](const std::string& between) {
    return "Store %cell, f32(3)\n" + between + "\n %1: f32 = Load %cell\n Store %out, %1";
  };
  const std::string with_barrier = round_trip("ControlBarrier u32(2), u32(2), u32(264)");
  CHECK(Simplified(round_trip(""), kShared) == Code("Store %out, f32(3)"));
  CHECK(Simplified(with_barrier, kShared) == Code(with_barrier, kShared));
}

TEST_CASE("a local copy of a read-only array is read from the original") {
  constexpr const char* kUniform = "%weights: Pointer<Array<f32, 4>, UniformConstant> = Variable";
  const auto copy = [](const std::string& change) {
    return R"(
      %copy: Pointer<Array<f32, 4>, Function> = Variable
      %1: Array<f32, 4> = Load %weights
      Store %copy, %1
      %2: i32 = Load %i
      )" + change +
           R"(
      %4: Pointer<f32, Function> = AccessChain %copy, %2
      %5: f32 = Load %4
      Store %out, %5)";
  };
  const std::string changed =
      copy("%3: Pointer<f32, Function> = AccessChain %copy, i32(1)\n Store %3, f32(0)");
  CHECK_THAT(Simplified(copy(""), kUniform),
             Catch::Contains("AccessChain %weights") && !Catch::Contains("%copy"));
  CHECK(Simplified(changed, kUniform) == Code(changed, kUniform));
  CHECK_THAT(Simplified(copy(""), "%weights: Pointer<Array<f32, 4>, PushConstant> = Variable"),
             Catch::Contains("AccessChain %copy"));
}

}  // namespace
}  // namespace glsl_link::ir
