#include "lowering/target/rectangle_textures.h"

#include <vector>

#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

// Of SPIR-V's image operands.
constexpr uint32_t kLodOperand = 0x2;
constexpr uint32_t kGradOperand = 0x4;

// How many arguments come before the image operands of an operation that samples. Else 0.
size_t FixedSampleArguments(Op op) {
  switch (op) {
    case Op::ImageSampleImplicitLod:
    case Op::ImageSampleExplicitLod:
    case Op::ImageSampleProjImplicitLod:
    case Op::ImageSampleProjExplicitLod:
    case Op::ImageSparseSampleImplicitLod:
    case Op::ImageSparseSampleExplicitLod:
      return 2;
    case Op::ImageSampleDrefImplicitLod:
    case Op::ImageSampleDrefExplicitLod:
    case Op::ImageSampleProjDrefImplicitLod:
    case Op::ImageSampleProjDrefExplicitLod:
    case Op::ImageSparseSampleDrefImplicitLod:
    case Op::ImageSparseSampleDrefExplicitLod:
    case Op::ImageGather:
    case Op::ImageDrefGather:
    case Op::ImageSparseGather:
    case Op::ImageSparseDrefGather:
      return 3;
    default:
      return 0;
  }
}

// Divides the first two lanes; a depth reference and a projective divisor follow them.
Value DivideBySize(Builder& builder, Value coordinate, Value size) {
  Module& module = builder.module();
  const Type type = module.TypeOf(coordinate);
  std::vector<Value> parts(module.types.LaneCount(type) - 1, module.Float(1));
  parts[0] = size;
  return builder.Emit(Op::FDiv, type, {coordinate, builder.Compose(type, parts)});
}

void NormalizeCoordinates(Builder& builder, const Instruction& sample) {
  Module& module = builder.module();
  module.Require(Capability::ImageQuery);
  builder.flags = 0;
  const Value image =
      builder.Emit(Op::Image, module[module.TypeOf(sample.args[0])].element, {sample.args[0]});
  const Value texels = builder.Emit(
      Op::ImageQuerySizeLod, module.types.Vector(module.types.Int(), 2), {image, module.Int(0)});
  const Value size =
      builder.Emit(Op::ConvertSToF, module.types.Vector(module.types.Float(), 2), {texels});
  sample.args[1] = DivideBySize(builder, sample.args[1], size);
  if (sample.literals.empty() || (sample.literals[0] & kGradOperand) == 0) return;
  for (Value& gradient : sample.args.subspan(FixedSampleArguments(sample.op), 2)) {
    gradient = DivideBySize(builder, gradient, size);
  }
}

void FetchFromLevelZero(Module& module, Value fetch) {
  const Instruction& instruction = module[fetch];
  std::vector<Value> args(instruction.args.begin(), instruction.args.end());
  const uint32_t operands = instruction.literals.empty() ? 0 : instruction.literals[0];
  if ((operands & kLodOperand) != 0) return;
  args.insert(args.begin() + 2, module.Int(0));
  module.SetArgs(fetch, args);
  module.SetLiterals(fetch, {operands | kLodOperand});
}

}  // namespace

void ConvertRectangleTextures(Module& module) {
  if (std::erase(module.capabilities, Capability::SampledRect) +
          std::erase(module.capabilities, Capability::ImageRect) ==
      0) {
    return;
  }
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    Instruction& instruction = module[value];
    if (instruction.args.empty()) return true;
    const TypeInfo* type = ImageOf(module, module.TypeOf(instruction.args[0]));
    if (type == nullptr || type->image.dim != Dim::Rect || type->image.sampled == 2) return true;
    if (FixedSampleArguments(instruction.op) != 0) {
      NormalizeCoordinates(builder, instruction);
    } else if (instruction.op == Op::ImageFetch || instruction.op == Op::ImageSparseFetch) {
      FetchFromLevelZero(module, value);
    } else if (instruction.op == Op::ImageQuerySize) {
      instruction.op = Op::ImageQuerySizeLod;
      module.SetArgs(value, {instruction.args[0], module.Int(0)});
    }
    return true;
  });
  ChangeTypes(module, [](TypeInfo& type) {
    if (type.op == Op::TypeImage && type.image.dim == Dim::Rect) type.image.dim = Dim::Dim2D;
  });
}

}  // namespace glsl_link::lowering
