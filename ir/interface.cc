#include "ir/interface.h"

#include <fmt/core.h>

namespace glsl_link::ir {
namespace {

struct ScalarNames {
  std::string scalar;
  std::string prefix;  // Of its vectors and matrices.
};

ScalarNames NamesOfScalar(const TypeInfo& info) {
  if (info.is_bool()) return {"bool", "b"};
  if (info.is_float() && info.bits == 32) return {"float", ""};
  if (info.is_float() && info.bits == 64) return {"double", "d"};
  const std::string word = info.is_float() ? "float" : info.is_signed ? "int" : "uint";
  if (info.bits == 32) return {word, word.substr(0, 1)};
  return {fmt::format("{}{}_t", word, info.bits), fmt::format("{}{}", word[0], info.bits)};
}

}  // namespace

bool IsDecorated(const Module& module, Value variable, Decoration decoration) {
  if (module.symbol(variable).decorations.Has(decoration)) return true;
  const TypeInfo& type = module[module.InnermostOf(variable)];
  return !type.members.empty() && type.members[0].decorations.Has(decoration);
}

bool IsArrayed(const Module& module, Value variable) {
  const StorageClass storage = module.StorageOf(variable);
  const bool is_input = storage == StorageClass::Input;
  if (!is_input && storage != StorageClass::Output) return false;
  if (!module[module.PointeeOf(variable)].is_array()) return false;
  if (IsDecorated(module, variable, Decoration::Patch)) return false;
  switch (module.stage) {
    case Stage::kTessControl:
      return true;
    case Stage::kTessEvaluation:
    case Stage::kGeometry:
      return is_input;
    case Stage::kMesh:
      return !is_input && !IsDecorated(module, variable, Decoration::PerTaskNV);
    case Stage::kFragment:
      return IsDecorated(module, variable, Decoration::PerVertexKHR);
    default:
      return false;
  }
}

Type PerVertexType(const Module& module, Value variable) {
  Type type = module.PointeeOf(variable);
  if (IsArrayed(module, variable)) type = module[type].element;
  const bool is_per_view = module.symbol(variable).decorations.Has(Decoration::PerViewNV);
  return is_per_view && module[type].is_array() ? module[type].element : type;
}

uint32_t DefaultLength(const Module& module, Type array) {
  const TypeInfo& info = module[array];
  if (info.sizes.empty()) return info.count;
  const Instruction& size = module[info.sizes[0]];
  return size.op == Op::SpecConstant ? size.literals[0] : 1;
}

uint32_t LocationCount(const Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_array()) return DefaultLength(module, type) * LocationCount(module, info.element);
  if (info.is_matrix()) return info.count * LocationCount(module, info.element);
  if (info.is_vector()) return info.count > 2 && module[info.element].bits == 64 ? 2 : 1;
  if (!info.is_struct()) return 1;
  uint32_t count = 0;
  for (const StructMember& member : info.members) count += LocationCount(module, member.type);
  return count;
}

std::string GlslName(const Module& module, Type type) {
  std::string dimensions;
  for (; module[type].is_array(); type = module[type].element) {
    dimensions += module[type].count == 0 ? "[]" : fmt::format("[{}]", module[type].count);
  }
  const TypeInfo& info = module[type];
  if (info.is_scalar()) return NamesOfScalar(info).scalar + dimensions;
  const TypeInfo& element = module[info.element];
  if (info.is_vector()) {
    return fmt::format("{}vec{}{}", NamesOfScalar(element).prefix, info.count, dimensions);
  }
  if (info.is_matrix()) {
    const std::string rows = element.count == info.count ? "" : fmt::format("x{}", element.count);
    return fmt::format("{}mat{}{}{}", NamesOfScalar(module[element.element]).prefix, info.count,
                       rows, dimensions);
  }
  return (info.name.empty() ? std::string(Name(info.op)) : info.name) + dimensions;
}

}  // namespace glsl_link::ir
