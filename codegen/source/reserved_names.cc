#include "codegen/source/reserved_names.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "codegen/cxx_keywords.h"
#include "ir/walk.h"
#include "lowering/redirect.h"
#include "lowering/target/identifiers.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using lowering::IsListed;

// Each is also the start of vector and matrix types, as in "half3x4".
constexpr std::string_view kScalarTypes =
    " bool char double dword float half int long min10float min12int min16float min16int "
    "min16uint packed_float packed_half packed_int packed_uint short uchar uint ulong ushort ";

// The types and functions that the text may name, other than GLSL's and those that SPIRV-Cross
// avoids.
constexpr std::string_view kLibraryNames =
    " array as_type asdouble asfloat asint asuint atan2 clz countbits ctz ddx ddx_coarse "
    "ddx_fine ddy ddy_coarse ddy_fine depth2d depthcube dfdx dfdy extract_bits fabs firstbithigh "
    "firstbitlow fmax fmin fmod frac insert_bits lerp mad metal mul mulhi popcount powr "
    "reverse_bits reversebits rint rsqrt sampler select stage_input stage_output texture1d "
    "texture2d texture3d texturecube ";

bool IsKeyword(std::string_view name) {
  if (name.empty()) return false;
  const auto drop = [&](std::string_view characters) {
    const bool found = name.size() > 1 && characters.find(name.back()) != std::string_view::npos;
    if (found) name.remove_suffix(1);
    return found;
  };
  if (IsListed(kCxxKeywords, name)) return true;
  if (drop("1234") && drop("x")) drop("1234");
  return IsListed(kScalarTypes, name);
}

bool IsReserved(std::string_view name) { return IsKeyword(name) || IsListed(kLibraryNames, name); }

// A member hides nothing.
bool HasKeywordName(const StructMember& member) { return IsKeyword(member.name); }

void RenameTypes(Module& module) {
  bool any = false;
  for (Type type{1}; type.index < module.types.size() && !any; ++type.index) {
    const TypeInfo& info = module[type];
    any = info.is_struct() &&
          (IsReserved(info.name) || std::ranges::any_of(info.members, HasKeywordName));
  }
  if (!any) return;
  lowering::ChangeTypes(module, [](TypeInfo& type) {
    if (type.is_struct() && IsReserved(type.name)) type.name += '_';
    for (StructMember& member : type.members) {
      if (HasKeywordName(member)) member.name += '_';
    }
  });
}

}  // namespace

void AvoidReservedNames(Module& module) {
  const auto rename = [&](const std::vector<Value>& values) {
    for (const Value value : values) {
      if (module[value].detail == 0) continue;
      if (std::string& name = module.symbol(value).name; IsReserved(name)) name += '_';
    }
  };
  RenameTypes(module);
  rename(module.globals);
  for (const FunctionId id : module.functions) {
    Function& function = module[id];
    rename(function.region.parameters);
    rename(function.locals);
    const std::string_view name = PlainName(function);
    if (IsReserved(name)) function.name.insert(name.size(), 1, '_');
  }
}

}  // namespace glsl_link::codegen
