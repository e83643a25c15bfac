#include "lowering/convert.h"

#include <algorithm>
#include <vector>

namespace glsl_link::lowering {

using namespace ir;

namespace {

Op ConversionOp(const TypeInfo& from, const TypeInfo& to) {
  if (from.is_float()) return Op::FConvert;
  if (to.is_float()) return from.is_signed ? Op::ConvertSToF : Op::ConvertUToF;
  if (from.bits == to.bits) return Op::Bitcast;
  return from.is_signed ? Op::SConvert : Op::UConvert;
}

Value ConvertParts(Builder& builder, Value value, Type type) {
  Module& module = builder.module();
  const Type from = module.TypeOf(value);
  std::vector<Value> parts;
  for (uint32_t index = 0; index < module.types.PartCount(type); ++index) {
    const Type part = module.types.Part(type, index);
    const std::optional<uint32_t> source =
        module[type].is_struct() ? Counterpart(module[from], module[type].members[index], index)
                                 : index;
    parts.push_back(source && *source < module.types.PartCount(from)
                        ? Convert(builder, builder.Extract(value, {*source}), part)
                        : module.Zero(part));
  }
  return builder.Compose(type, parts);
}

}  // namespace

std::optional<uint32_t> Counterpart(const TypeInfo& type, const StructMember& member,
                                    uint32_t index) {
  const std::optional<BuiltIn> built_in = member.decorations.built_in();
  if (!built_in && !member.name.starts_with("gl_")) return index;
  const auto found = std::ranges::find_if(type.members, [&](const StructMember& each) {
    return built_in ? each.decorations.built_in() == built_in : each.name == member.name;
  });
  if (found == type.members.end()) return std::nullopt;
  return found - type.members.begin();
}

Value Convert(Builder& builder, Value value, Type type) {
  Module& module = builder.module();
  const Types& types = module.types;
  const Type from = module.TypeOf(value);
  if (from == type) return value;
  const TypeInfo& lane = module[types.Lane(type)];
  if (lane.is_scalar() && types.LaneCount(from) == types.LaneCount(type)) {
    if (lane.is_bool()) return builder.Emit(Op::INotEqual, type, {value, module.Zero(from)});
    return builder.Emit(ConversionOp(module[types.Lane(from)], lane), type, {value});
  }
  if (module[from].is_scalar()) return builder.Insert(value, module.Zero(type), {0});
  if (module[type].is_scalar()) return builder.Extract(value, {0});
  return ConvertParts(builder, value, type);
}

}  // namespace glsl_link::lowering
