#include "ir/read/glsl/built_ins/missing.h"

namespace glsl_link::ir::glsl {
namespace {

struct MissingFunction {
  const char* name;
  const char* prototypes;
};

constexpr const char* kArrayExtension = "GL_EXT_texture_array";
constexpr const char* kCullExtension = "GL_ARB_cull_distance";

// The first version with the functions' types. backports.cc lends them to earlier ones.
// In the Vulkan dialect their names are those of types.
bool HasArrayTextures(const Flavor& flavor) {
  return flavor.dialect == Dialect::kOpenGl && !flavor.version.is_es() &&
         flavor.version.number >= 130;
}
// From 150 on, gl_CullDistance is a block's member, which a later version lends.
bool HasLooseDistances(const Flavor& flavor) {
  return flavor.version.number == 130 || flavor.version.number == 140;
}

constexpr MissingFunction kMissingFunctions[] = {
    {"texture1DArray",
     "vec4 texture1DArray(sampler1DArray, vec2); vec4 texture1DArray(sampler1DArray, vec2, "
     "float);"},
    {"texture2DArray",
     "vec4 texture2DArray(sampler2DArray, vec3); vec4 texture2DArray(sampler2DArray, vec3, "
     "float);"},
    {"shadow1DArray",
     "vec4 shadow1DArray(sampler1DArrayShadow, vec3);"
     "vec4 shadow1DArray(sampler1DArrayShadow, vec3, float);"},
    {"shadow2DArray", "vec4 shadow2DArray(sampler2DArrayShadow, vec4);"},
    {"texture1DArrayLod", "vec4 texture1DArrayLod(sampler1DArray, vec2, float);"},
    {"texture2DArrayLod", "vec4 texture2DArrayLod(sampler2DArray, vec3, float);"},
    {"shadow1DArrayLod", "vec4 shadow1DArrayLod(sampler1DArrayShadow, vec3, float);"},
};

}  // namespace

void AddMissingText(const Flavor& flavor, glslang::TString& common,
                    glslang::TString (&stages)[EShLangCount]) {
  if (HasLooseDistances(flavor)) {
    stages[EShLangVertex] += "out float gl_CullDistance[];";
    stages[EShLangFragment] += "in float gl_CullDistance[];";
  }
  if (!HasArrayTextures(flavor)) return;
  for (const MissingFunction& function : kMissingFunctions) common += function.prototypes;
}

void IdentifyMissing(const Flavor& flavor, glslang::TSymbolTable& table) {
  if (HasLooseDistances(flavor)) table.setVariableExtensions("gl_CullDistance", 1, &kCullExtension);
  if (!HasArrayTextures(flavor)) return;
  for (const MissingFunction& function : kMissingFunctions) {
    table.setFunctionExtensions(function.name, 1, &kArrayExtension);
  }
}

glslang::TOperator MissingOperator(std::string_view name) {
  using namespace glslang;
  if (name == "EmitMeshTasksEXT") return EOpEmitMeshTasksEXT;
  if (name == "SetMeshOutputsEXT") return EOpSetMeshOutputsEXT;
  if (!name.starts_with("texture") && !name.starts_with("shadow")) return EOpNull;
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("Lod")) return has("Proj") ? EOpTextureProjLod : EOpTextureLod;
  if (has("Grad")) return has("Proj") ? EOpTextureProjGrad : EOpTextureGrad;
  return has("Proj") ? EOpTextureProj : EOpTexture;
}

}  // namespace glsl_link::ir::glsl
