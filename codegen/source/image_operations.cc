#include "codegen/source/image_operations.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "ir/builder.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

bool IsZeroConstant(const Module& module, Value value) {
  if (module[value].op != Op::ConstantComposite) return module.BitsOf(value) == 0U;
  return std::ranges::all_of(module[value].args,
                             [&](Value lane) { return IsZeroConstant(module, lane); });
}

uint32_t ChannelCount(ImageFormat format) {
  if (format == ImageFormat::R11fG11fB10f) return 3;
  const std::string_view name = Name(format);
  if (format == ImageFormat::Unknown || name.starts_with("Rgb")) return 4;
  return name.starts_with("Rg") ? 2 : 1;
}

}  // namespace

const ImageShape* ShapeOf(const Module& module, const Instruction& operation) {
  if (operation.args.empty()) return nullptr;
  Type type = module.TypeOf(operation.args[0]);
  if (operation.op == Op::ImageTexelPointer) type = module[type].element;
  const TypeInfo* image = lowering::ImageOf(module, type);
  return image != nullptr ? &image->image : nullptr;
}

bool ChoosesLevel(const Module& module, const Instruction& shadow_lookup) {
  const size_t count = HasOperand(shadow_lookup, kGradOperand)                 ? 2
                       : HasOperand(shadow_lookup, kBiasOperand | kLodOperand) ? 1
                                                                               : 0;
  // They follow the image, the coordinate and the reference.
  return !std::ranges::all_of(shadow_lookup.args.subspan(3, count),
                              [&](Value arg) { return IsZeroConstant(module, arg); });
}

void ExpandGatherOffsets(Module& module) {
  if (!module.Has(Capability::ImageGatherExtended)) return;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& gather = module[value];
    if (!IsLookup(gather.op) || !HasOperand(gather, kConstOffsetsOperand)) return true;
    const uint32_t operands = (gather.literals[0] & ~kConstOffsetsOperand) | kConstOffsetOperand;
    const Instruction& offsets = module[gather.args.back()];
    std::vector<Value> args(gather.args.begin(), gather.args.end());
    std::vector<Value> texels;
    for (size_t index = 0; index < 4; ++index) {
      args.back() =
          offsets.args.empty() ? module.Zero(module[offsets.type].element) : offsets.args[index];
      // The last lane of a gather is the texel at its offset.
      texels.push_back(
          builder.Extract(builder.Emit(gather.op, gather.type, args, {operands}), {3}));
    }
    module.Replace(value, builder.Compose(gather.type, texels));
    return false;
  });
}

void FillMissingChannels(Module& module) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& read = module[value];
    if (read.op != Op::ImageRead) return true;
    const uint32_t channels = ChannelCount(ShapeOf(module, read)->format);
    const uint32_t count = module.types.LaneCount(read.type);
    if (channels >= count) return true;
    const Type lane = module.types.Lane(read.type);
    const Value one = module[lane].is_float() ? module.Float(1) : module.Scalar(lane, 1);
    const Value texel = builder.Emit(read.op, read.type, read.args, read.literals);
    std::vector<Value> lanes;
    for (uint32_t index = 0; index < count; ++index) {
      lanes.push_back(index < channels ? builder.Extract(texel, {index})
                      : index == 3     ? one
                                       : module.Zero(lane));
    }
    module.Replace(value, builder.Compose(read.type, lanes));
    return false;
  });
}

}  // namespace glsl_link::codegen
