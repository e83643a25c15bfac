// glslang's inner headers, as Debian's library was compiled: its classes' layouts depend on
// ENABLE_HLSL, and its inline functions must not differ from the library's copies by an assert.
#pragma once

#ifndef NDEBUG
#define NDEBUG
#endif
#define ENABLE_HLSL

#include <glslang/MachineIndependent/ParseHelper.h>

#include <cstring>
#include <string_view>

#include "ir/source.h"

namespace glsl_link::ir::glsl {

inline std::string_view View(const glslang::TString& text) { return {text.data(), text.size()}; }

inline glslang::TString* NewPoolString(std::string_view text) {
  return new (glslang::GetThreadPoolAllocator().allocate(sizeof(glslang::TString)))
      glslang::TString(text);
}

// The parser is given each token's number as its column, and the number of the first token of its
// line as its line, which is all that OpLine carries. Both count from 1.
inline size_t TokenOf(const glslang::TSourceLoc& location) { return location.column - 1; }

// Whether the operator takes a part of its left operand.
inline bool IsSelection(glslang::TOperator op) {
  return op == glslang::EOpIndexDirect || op == glslang::EOpIndexIndirect ||
         op == glslang::EOpIndexDirectStruct || op == glslang::EOpVectorSwizzle;
}

// The number of the element or the member that a constant selection takes.
inline int IndexOf(const glslang::TIntermBinary& step) {
  return step.getRight()->getAsConstantUnion()->getConstArray()[0].getIConst();
}

// The variable or the value that `place` is a part of.
inline const glslang::TIntermTyped& BaseOf(const glslang::TIntermTyped& place) {
  const glslang::TIntermBinary* step = place.getAsBinaryNode();
  return step != nullptr && IsSelection(step->getOp()) ? BaseOf(*step->getLeft()) : place;
}

inline EShLanguage ToGlslang(Stage stage) {
  constexpr EShLanguage kLanguages[kStageCount] = {
      EShLangVertex, EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
      EShLangTask,   EShLangMesh,        EShLangFragment,       EShLangCompute};
  return kLanguages[static_cast<size_t>(stage)];
}

inline EProfile ToGlslang(Profile profile) {
  constexpr EProfile kProfiles[] = {ENoProfile, ECoreProfile, ECompatibilityProfile, EEsProfile};
  return kProfiles[static_cast<size_t>(profile)];
}

// The OpenGL dialect is parsed without SPIR-V's rules, which would refuse its older versions.
inline glslang::SpvVersion RulesOf(Dialect dialect, uint32_t spirv_version) {
  glslang::SpvVersion rules;
  if (dialect == Dialect::kVulkan) {
    rules.spv = spirv_version;
    rules.vulkan = glslang::EShTargetVulkan_1_0;
    rules.vulkanGlsl = 100;
  }
  return rules;
}

}  // namespace glsl_link::ir::glsl
