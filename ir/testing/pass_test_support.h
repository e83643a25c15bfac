// Text in, text out, for the tests of passes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace glsl_link::ir {

// Throws std::invalid_argument if `text` is no valid module.
Module ModuleFrom(std::string_view text);

// A fragment stage whose entry point has `body`, and a Return after it. It declares the inputs %a
// and %b (f32), %v (f32x4), %i (i32) and %c (bool), and the outputs %out (f32) and %color (f32x4).
// `more` stands before the entry point.
Module FragmentWith(std::string_view body, std::string_view more = "");

// The text of a module's functions. Throws std::logic_error if the module is not valid.
std::string CodeOf(const Module& module);

// The code of FragmentWith(body, more), after `pass`.
std::string CodeAfter(const std::function<void(Module&)>& pass, std::string_view body,
                      std::string_view more = "");

// The same with no pass: how `body` prints.
std::string Code(std::string_view body, std::string_view more = "");

}  // namespace glsl_link::ir
