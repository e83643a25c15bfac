#include "ir/testing/pass_test_support.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "ir/text.h"
#include "ir/validator.h"

namespace glsl_link::ir {

Module ModuleFrom(std::string_view text) {
  const SourceFile file{"test", std::string(text)};
  Diagnostics diagnostics;
  std::optional<Module> module = Parse(file, diagnostics);
  if (module) return std::move(*module);
  const Diagnostic& error = diagnostics.all().front();
  throw std::invalid_argument("line " + std::to_string(error.position.line) + ": " + error.text);
}

Module FragmentWith(std::string_view body, std::string_view more) {
  return ModuleFrom(R"(stage frag
    capability Shader
    %a: Pointer<f32, Input> [Location 0] = Variable
    %b: Pointer<f32, Input> [Location 1] = Variable
    %v: Pointer<f32x4, Input> [Location 2] = Variable
    %i: Pointer<i32, Input> [Flat, Location 3] = Variable
    %c: Pointer<bool, Input> [BuiltIn FrontFacing] = Variable
    %out: Pointer<f32, Output> [Location 0] = Variable
    %color: Pointer<f32x4, Output> [Location 1] = Variable
  )" + std::string(more) +
                    "\nentry @main(): void {\n" + std::string(body) + "\nReturn\n}\n");
}

std::string CodeOf(const Module& module) {
  if (const std::optional<std::string> fault = Validate(module)) throw std::logic_error(*fault);
  const std::string text = Print(module);
  return text.substr(std::min(text.find("\nfunction "), text.find("\nentry ")));
}

std::string CodeAfter(const std::function<void(Module&)>& pass, std::string_view body,
                      std::string_view more) {
  Module module = FragmentWith(body, more);
  pass(module);
  return CodeOf(module);
}

std::string Code(std::string_view body, std::string_view more) {
  return CodeOf(FragmentWith(body, more));
}

}  // namespace glsl_link::ir
