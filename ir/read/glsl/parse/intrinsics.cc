// GL_EXT_spirv_intrinsics, with which glslang checks little.
#include "ir/read/glsl/parse/parser.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

namespace {

bool IsIntrinsic(const TType* type) {
  const TQualifier& qualifier = type->getQualifier();
  return qualifier.hasSprivDecorate() || qualifier.storage == EvqSpirvStorageClass ||
         type->getBasicType() == EbtSpirvType;
}

}  // namespace

// glslang takes a list of the wrong kind for a null one, and uses it.
TSpirvRequirement* Parser::MakeSpirvRequirement(const Location& location, const TString& name,
                                                const TIntermAggregate* strings,
                                                const TIntermAggregate* numbers) {
  if (name == (strings != nullptr ? "extensions" : "capabilities"))
    return RealMakeSpirvRequirement(location, name, strings, numbers);
  error(location, "expected 'extensions' with strings, or 'capabilities' with numbers",
        name.c_str(), "");
  return new TSpirvRequirement;
}

// With the extension, glslang checks the layout of no declaration. Those that do not use it are
// checked here, as if it were off.
void Parser::CheckDespiteIntrinsics(const Location& location, const TSymbol& symbol) {
  const TType& type = symbol.getType();
  if (!extensionTurnedOn(E_GL_EXT_spirv_intrinsics) || type.contains(IsIntrinsic)) return;
  const bool is_varying = type.getQualifier().isPipeInput() || type.getQualifier().isPipeOutput();
  if (is_varying && builtInName(symbol.getName()) && !type.isBuiltIn() && !type.isStruct())
    return error(location, "a new built-in needs a 'spirv_decorate'", symbol.getName().c_str(), "");
  updateExtensionBehavior(E_GL_EXT_spirv_intrinsics, EBhDisable);
  layoutTypeCheck(location, type);
  updateExtensionBehavior(E_GL_EXT_spirv_intrinsics, EBhEnable);
}

}  // namespace glsl_link::ir::glsl
