#pragma once

#include <string_view>

namespace glsl_link::codegen {

// What C, C++ and their commonest headers reserve, for lowering::IsListed.
inline constexpr std::string_view kCxxKeywords =
    " NULL alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char "
    "char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast "
    "consteval constexpr constinit continue decltype default delete do double dynamic_cast else "
    "enum errno explicit export extern false float for friend goto if inline int int8_t int16_t "
    "int32_t int64_t linux long mutable namespace new noexcept not not_eq nullptr offsetof "
    "operator or or_eq private protected public register reinterpret_cast requires restrict "
    "return short signed size_t sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof uint8_t uint16_t uint32_t "
    "uint64_t union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";

}  // namespace glsl_link::codegen
