#include "codegen/source/glsl_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "lowering/target/identifiers.h"

namespace glsl_link::codegen {

using ir::BuiltIn;
using ir::Op;

namespace {

struct KeywordGroup {
  int desktop;  // The first version that reserves them, or 0.
  int es;
  std::string_view words;
};

constexpr std::array<KeywordGroup, 10> kKeywordGroups = {{
    {120, 100, " invariant highp mediump lowp precision "},
    {120, 300, " centroid mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "},
    {130, 100, " flat superp "},
    {130, 300,
     " smooth noperspective case uint uvec2 uvec3 uvec4 common partition active filter "
     "isampler2D usampler2D sampler2DArray samplerBuffer image1D image2D image3D imageCube "},
    {130, 0, " row_major packed "},
    {140, 300, " layout "},
    {400, 300, " patch sample subroutine "},
    {400, 310, " precise "},
    {420, 300, " coherent restrict readonly writeonly atomic_uint resource "},
    {430, 310, " buffer shared "},
}};

// Those that other languages leave free.
constexpr std::string_view kCommonKeywords =
    " asm attribute bvec2 bvec3 bvec4 cast dmat2 dmat3 dmat4 dvec2 dvec3 dvec4 external fixed "
    "half image1DArray image2DArray imageBuffer in inout input interface ivec2 ivec3 ivec4 long "
    "mat2 mat3 mat4 noinline out output public sampler sampler1D sampler2D sampler2DMS "
    "sampler2DRect sampler2DShadow sampler3D samplerCube samplerCubeArray samplerCubeShadow "
    "samplerShadow short texture1DArray textureBuffer uniform union varying vec2 vec3 vec4 ";

constexpr std::string_view kBuiltInFunctions =
    " abs acos acosh all any asin asinh atan atanh atomicAdd atomicAnd atomicCompSwap "
    "atomicCounter atomicExchange atomicMax atomicMin atomicOr atomicXor barrier bitCount "
    "bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp cos cosh cross dFdx dFdy degrees "
    "determinant distance dot equal exp exp2 faceforward findLSB findMSB floatBitsToInt "
    "floatBitsToUint floor fma fract frexp ftransform fwidth greaterThan greaterThanEqual "
    "imageLoad imageSamples imageSize imageStore intBitsToFloat inverse inversesqrt isinf isnan "
    "ldexp length lessThan lessThanEqual log log2 main matrixCompMult max memoryBarrier min mix "
    "mod modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pow radians "
    "reflect refract round roundEven shadow1D shadow2D sign sin sinh smoothstep sqrt step tan "
    "tanh texelFetch texelFetchOffset texture texture1D texture2D texture2DArray texture2DLod "
    "texture2DProj texture2DRect texture3D textureCube textureCubeLod textureGather textureGrad "
    "textureLod textureOffset textureProj textureQueryLevels textureQueryLod textureSamples "
    "textureSize transpose trunc uintBitsToFloat ";

}  // namespace

bool IsLaterKeyword(std::string_view word, ir::Version version) {
  return std::ranges::any_of(kKeywordGroups, [&](const KeywordGroup& group) {
    const int first = version.is_es() ? group.es : group.desktop;
    return first != 0 && version.number >= first && lowering::IsListed(group.words, word);
  });
}

std::string_view RiskyGlslNames() {
  static const std::string kNames = [] {
    std::string names(kBuiltInFunctions);
    names += kCommonKeywords;
    for (const KeywordGroup& group : kKeywordGroups) names += group.words;
    return names;
  }();
  return kNames;
}

bool IsDesktopExtension(std::string_view extension) {
  return std::ranges::any_of(
             std::array{"GL_ARB_", "GL_AMD_", "GL_INTEL_", "GL_NV_shader_atomic"},
             [&](std::string_view prefix) { return extension.starts_with(prefix); }) &&
         extension != "GL_ARB_shader_draw_parameters";  // Asked for only if it is there.
}

std::optional<std::string_view> CounterFunction(Op op) {
  switch (op) {
    case Op::AtomicLoad:
      return "";
    case Op::AtomicIIncrement:
      return "Increment";
    case Op::AtomicIDecrement:
      return "Decrement";
    case Op::AtomicIAdd:
      return "Add";
    case Op::AtomicISub:
      return "Subtract";
    case Op::AtomicUMin:
      return "Min";
    case Op::AtomicUMax:
      return "Max";
    case Op::AtomicAnd:
      return "And";
    case Op::AtomicOr:
      return "Or";
    case Op::AtomicXor:
      return "Xor";
    case Op::AtomicExchange:
      return "Exchange";
    case Op::AtomicCompareExchange:
      return "CompSwap";
    default:
      return std::nullopt;
  }
}

std::optional<std::string_view> FloatAtomicFunction(Op op) {
  if (op == Op::AtomicFAddEXT) return "Add";
  if (op == Op::AtomicFMinEXT) return "Min";
  if (op == Op::AtomicFMaxEXT) return "Max";
  if (op == Op::AtomicExchange) return "Exchange";
  return std::nullopt;
}

std::string BallotBuiltIn(BuiltIn built_in) {
  if (built_in == BuiltIn::SubgroupSize) return "gl_SubGroupSizeARB";
  if (built_in == BuiltIn::SubgroupLocalInvocationId) return "gl_SubGroupInvocationARB";
  if (built_in < BuiltIn::SubgroupEqMask || built_in > BuiltIn::SubgroupLtMask) return {};
  constexpr std::array kRelations = {"Eq", "Ge", "Gt", "Le", "Lt"};
  return fmt::format(
      "uvec4(unpackUint2x32(gl_SubGroup{}MaskARB), 0u, 0u)",
      kRelations[static_cast<size_t>(built_in) - static_cast<size_t>(BuiltIn::SubgroupEqMask)]);
}

}  // namespace glsl_link::codegen
