#include "ir/text.h"

#include <catch2/catch.hpp>

#include "ir/importer.h"
#include "ir/testing/pass_test_support.h"
#include "ir/validator.h"

namespace glsl_link::ir {
namespace {

using Catch::Contains;

constexpr std::string_view kWholeModule = R"(stage comp
spirv 0x10500
capability Shader
extension "SPV_KHR_physical_storage_buffer"
%count: u32 [SpecId 3] = SpecConstant 4
struct $Data [Block] {"first": ref<"Node"> [Offset 0], "sizes": Array<f32x2, %count [ArrayStride 8]> [Offset 8]}
%data: Pointer<$Data, StorageBuffer> [Binding 1] = Variable
%1 "odd \"name\"": Pointer<Image<f32, Dim2D, 0, 1, 0, 2, Rgba8>, UniformConstant> relaxed = Variable
mode LocalSize 8, 1, 1
struct $Node [Block] {"next": ref<"Node"> [Offset 0]}
pointee ref<"Node"> $Node
function @twice "twice(i1;"(%n: i32): i32 {
  %2: i32 = IMul %n, i32(-2)
  ReturnValue %2
}
entry @main(): void {
  %t: Pointer<f32x2, Function> = Variable
  %3: i32 = Loop i32(0) control 1 with (%4: i32) {
    Switch %4 case 3, 4 {
      BreakLoop %4
    } {
      Store %t, f32x2(0.5, 0x7f800000)
      BreakSwitch
    }
    Continue %4
  } with (%5: i32) {
    %6: i32 = FunctionCall @twice %5
    Yield %6
  }
  Return
}
)";

TEST_CASE("text parses to the module that prints it") {
  CHECK(Print(ModuleFrom(kWholeModule)) == kWholeModule);
}

TEST_CASE("a clone shares nothing with its original") {
  Module original = ModuleFrom(kWholeModule);
  const Module clone = original.Clone();
  original[original[original.entry].region.body[0]].args[0] = original.Int(7);
  CHECK(Print(clone) == kWholeModule);
  CHECK(Print(original) != kWholeModule);
}

TEST_CASE("an importer brings what a function needs, and only that") {
  const Module from = ModuleFrom(kWholeModule);
  Module to;
  Importer importer(from, to);
  to.entry = importer.Declare(from.entry);
  importer.ImportBody(from.entry, to.entry);
  for (const auto& [original, copy] : importer.TakeDeclared()) importer.ImportBody(original, copy);
  CHECK_THAT(CodeOf(to), Contains("FunctionCall @twice") && Contains("IMul %n, i32(-2)"));
  CHECK(to.globals.empty());
}

TEST_CASE("each broken rule of the IR is named") {
  const auto [body, fault] = GENERATE(table<const char*, const char*>({
      {"Store %out, i32(1)", "Store in 'main' (line 12) has the wrong type"},
      {"%1: f32 = Load %v", "has the wrong type"},
      {"Yield", "breaks the rule of one last exit"},
      {"If bool(true) {\n BreakLoop \n} {\n Yield \n}", "has nowhere to go"},
      {"If i32(1) {\n Yield \n} {\n Yield \n}", "selects on the wrong type"},
      {"%1: f32 = If bool(true) {\n Yield f32(1) \n} {\n Yield \n}", "has the wrong arguments"},
      {"If bool(true) {\n %1: f32 = Load %a \n Yield \n} {\n Yield \n}\n Store %out, %1",
       "uses a Load that it cannot see"},
      {"Loop {\n BreakLoop \n} {\n Kill \n}", "leaves a continuing region"},
      {"%1: void = FunctionCall @missing", "has no callee"},
      {"Store %out, %nothing", "line 12: expected a value that is defined"},
      {R"(%1: ref<"Node"> = Undef)", "expected the pointee of Node"},
      {R"(%1: ref<""> = Undef)", "expected a reference with a name"},
      {"%1: Pointer<> = Undef", "expected a type"},
      {"Frobnicate", "expected an operation"},
  }));
  CHECK_THROWS_WITH(FragmentWith(body), Contains(fault));
}

TEST_CASE("a form is checked only when it is asked for") {
  const Module module = ModuleFrom(kWholeModule);
  CHECK_FALSE(Validate(module, kFlatInterface));
  CHECK_THAT(Validate(module, kNoCalls).value_or(""), Contains("is a call"));
}

}  // namespace
}  // namespace glsl_link::ir
