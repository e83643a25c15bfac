// The linker's --wrap option sends a call between two of glslang's objects to a function of ours.
// BUILD lists each symbol that is wrapped.
#pragma once

// Declares Real<Name>, glslang's own function, and starts the definition of the one that takes its
// place. A member function's first parameter is its object.
#define GLSL_LINK_HOOK(Result, Name, symbol, ...)                     \
  Result Real##Name(__VA_ARGS__) asm("__real_" symbol);               \
  [[gnu::used]] Result Wrap##Name(__VA_ARGS__) asm("__wrap_" symbol); \
  Result Wrap##Name(__VA_ARGS__)
