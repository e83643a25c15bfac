#include "ir/read/glsl/missing_built_ins.h"

namespace glsl_link::ir::glsl {
namespace {

struct MissingFunction {
  const char* name;
  glslang::TOperator op;
  const char* extension;
  const char* prototypes;
};

// They are declared in this version, which has their types, and extensions.cc lends them to others.
constexpr Version kHostVersion{130};

constexpr MissingFunction kMissingFunctions[] = {
    {"texture1DArray", glslang::EOpTexture, "GL_EXT_texture_array",
     "vec4 texture1DArray(sampler1DArray, vec2); vec4 texture1DArray(sampler1DArray, vec2, "
     "float);"},
    {"texture2DArray", glslang::EOpTexture, "GL_EXT_texture_array",
     "vec4 texture2DArray(sampler2DArray, vec3); vec4 texture2DArray(sampler2DArray, vec3, "
     "float);"},
    {"shadow1DArray", glslang::EOpTexture, "GL_EXT_texture_array",
     "vec4 shadow1DArray(sampler1DArrayShadow, vec3);"
     "vec4 shadow1DArray(sampler1DArrayShadow, vec3, float);"},
    {"shadow2DArray", glslang::EOpTexture, "GL_EXT_texture_array",
     "vec4 shadow2DArray(sampler2DArrayShadow, vec4);"},
    {"texture1DArrayLod", glslang::EOpTextureLod, "GL_EXT_texture_array",
     "vec4 texture1DArrayLod(sampler1DArray, vec2, float);"},
    {"texture2DArrayLod", glslang::EOpTextureLod, "GL_EXT_texture_array",
     "vec4 texture2DArrayLod(sampler2DArray, vec3, float);"},
    {"shadow1DArrayLod", glslang::EOpTextureLod, "GL_EXT_texture_array",
     "vec4 shadow1DArrayLod(sampler1DArrayShadow, vec3, float);"},
};

}  // namespace

void AddMissingText(Version version, glslang::TString& common, glslang::TString (&)[EShLangCount]) {
  if (version != kHostVersion) return;
  for (const MissingFunction& function : kMissingFunctions) common += function.prototypes;
}

void IdentifyMissing(Version version, glslang::TSymbolTable& table) {
  if (version != kHostVersion) return;
  for (const MissingFunction& function : kMissingFunctions) {
    table.relateToOperator(function.name, function.op);
    table.setFunctionExtensions(function.name, 1, &function.extension);
  }
}

}  // namespace glsl_link::ir::glsl
