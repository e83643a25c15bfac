// The most that one source may ask of the front end. docs/language.md states each of these.
#pragma once

#include <cstddef>

namespace glsl_link::ir::glsl {

inline constexpr size_t kMaxSourceBytes = size_t{32} << 20;  // With each include, each time.
inline constexpr size_t kMaxIncludeDepth = 64;
inline constexpr size_t kMaxIncludes = 10'000;
inline constexpr size_t kMaxTokenBytes = 1024;
inline constexpr size_t kMaxTokens = 1'500'000;           // After preprocessing.
inline constexpr size_t kMaxExpansionTokens = 8'000'000;  // Made by macros on the way there.
inline constexpr size_t kMaxPreprocessorDepth = 256;      // Of macro arguments, and in an #if.
inline constexpr size_t kMaxNesting = 1024;               // Of brackets of any kind.
inline constexpr size_t kMaxParserStack = 10'000;         // Compiled into glslang's grammar.
inline constexpr size_t kMaxExpressionDepth = 20'000;
inline constexpr size_t kMaxListElements = 65'532;  // The most that a SPIR-V instruction holds.
inline constexpr size_t kMaxParameters = 255;       // SPIR-V's limit for one function.
inline constexpr size_t kMaxCases = 16'383;         // SPIR-V's limit for one switch.
inline constexpr size_t kMaxMembers = 16'383;       // With those of nested structs.
inline constexpr size_t kMaxDeclaredMembers = 1'000'000;  // Over all declarations.
inline constexpr size_t kMaxMemberUses = 200'000'000;     // A struct's, for each use of it.
inline constexpr size_t kMaxCandidates = 4'000'000;       // Overloads, for each inexact call.
inline constexpr size_t kMaxTypes = 8192;                 // Distinct structs, blocks and arrays.
inline constexpr size_t kMaxScalars = size_t{1} << 20;    // In one variable.
inline constexpr size_t kMaxBufferScalars = size_t{1} << 28;  // In one buffer block.
inline constexpr size_t kMaxExpandedScalars = 2'000'000;  // In copies, comparisons and constants.
inline constexpr size_t kMaxParserBytes = size_t{768} << 20;  // For the tree.
inline constexpr size_t kMaxErrors = 50;

}  // namespace glsl_link::ir::glsl
