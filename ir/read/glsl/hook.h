// A hook takes the place of one of glslang's functions that is not virtual.
//
// With `--wrap=S`, the linker sends each call of the symbol S to `__wrap_S`, and each call of
// `__real_S` to S itself. hooks.bzl lists the symbols, and gives the linker those options.
//
// To add a hook, put its symbol in hooks.bzl, declare it with GLSL_LINK_HOOK and define it.
// Nothing checks its parameters, so copy them from glslang's header with care.
#pragma once

#include "ir/read/glsl/hook_symbols.h"

// Declares `Name`, which is the hook, and `RealName`, which is glslang's own function. A member
// function of glslang's is hooked by a member of a class that extends its class, or by a free
// function whose first parameter is the object.
#define GLSL_LINK_HOOK(Result, Name, ...)                                \
  Result Real##Name(__VA_ARGS__) asm("__real_" GLSL_LINK_SYMBOL_##Name); \
  Result Name(__VA_ARGS__) asm("__wrap_" GLSL_LINK_SYMBOL_##Name)
