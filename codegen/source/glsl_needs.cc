#include "codegen/source/glsl_needs.h"

#include <optional>
#include <utility>
#include <vector>

#include "codegen/source/image_operations.h"
#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

bool IsBetween(Op op, Op first, Op last) { return op >= first && op <= last; }

std::optional<Feature> FeatureOfOp(Op op) {
  using enum Op;
  if (IsBetween(op, ShiftRightLogical, Not) || IsBetween(op, UMod, SMod)) return Feature::kIntegers;
  if (IsBetween(op, BitFieldInsert, BitCount) || IsBetween(op, IAddCarry, SMulExtended) ||
      IsBetween(op, Frexp, Ldexp) || IsBetween(op, FindILsb, FindUMsb)) {
    return Feature::kBitFunctions;
  }
  if (IsBetween(op, Sinh, Atanh)) return Feature::kRounding;
  if (IsBetween(op, DPdxFine, FwidthCoarse)) return Feature::kDerivativeControl;
  if (IsBetween(op, InterpolateAtCentroid, InterpolateAtOffset)) return Feature::kInterpolateAt;
  if (IsBetween(op, GroupNonUniformElect, GroupNonUniformQuadSwap)) return Feature::kSubgroups;
  if (IsBetween(op, ImageSparseSampleImplicitLod, ImageSparseTexelsResident) ||
      op == ImageSparseRead) {
    return Feature::kSparseTextures;
  }
  switch (op) {
    case OuterProduct:
      return Feature::kOuterProduct;
    case Trunc:
    case Modf:
    case ModfStruct:
    case IsNan:
    case IsInf:
    case NMin:
    case NMax:
    case NClamp:
      return Feature::kRounding;
    case SAbs:
    case SSign:
    case SMin:
    case SMax:
    case SClamp:
      return Feature::kIntegerFunctions;
    case MatrixInverse:
      return Feature::kInverse;
    case Determinant:
      return Feature::kDeterminant;
    case PackSnorm2x16:
    case PackHalf2x16:
    case UnpackSnorm2x16:
    case UnpackHalf2x16:
      return Feature::kPacking;
    case PackUnorm2x16:
    case UnpackUnorm2x16:
      return Feature::kUnormPacking;
    case PackSnorm4x8:
    case PackUnorm4x8:
    case UnpackSnorm4x8:
    case UnpackUnorm4x8:
      return Feature::kBytePacking;
    case ImageFetch:
    case ImageQuerySize:
    case ImageQuerySizeLod:
      return Feature::kTexelAccess;
    case ImageGather:
      return Feature::kGather;
    case ImageDrefGather:
      return Feature::kGatherComponent;
    case ImageQuerySamples:
      return Feature::kSampleCount;
    case EmitStreamVertex:
    case EndStreamPrimitive:
      return Feature::kStreams;
    default:
      return std::nullopt;
  }
}

std::optional<Feature> FeatureOfBuiltIn(BuiltIn built_in, Stage stage, bool is_input) {
  using enum BuiltIn;
  switch (built_in) {
    case VertexId:
    case VertexIndex:
      return Feature::kVertexId;
    case InstanceId:
    case InstanceIndex:
      return Feature::kInstanceId;
    case BaseVertex:
    case BaseInstance:
    case DrawIndex:
      return Feature::kDrawParameters;
    case ClipDistance:
      return Feature::kClipDistance;
    case CullDistance:
      return Feature::kCullDistance;
    case FragDepth:
      return Feature::kFragDepth;
    case SampleId:
    case SamplePosition:
    case SampleMask:
      return built_in == SampleMask && is_input ? Feature::kSampleMaskIn
                                                : Feature::kSampleVariables;
    case HelperInvocation:
      return Feature::kHelperInvocation;
    case BaryCoordKHR:
    case BaryCoordNoPerspKHR:
      return Feature::kBarycentrics;
    case PrimitiveId:
      if (stage != Stage::kFragment) return std::nullopt;
      return Feature::kFragmentPrimitiveId;
    case Layer:
    case ViewportIndex:
      if (stage != Stage::kGeometry)
        return is_input ? Feature::kFragmentLayer : Feature::kVertexLayer;
      return built_in == Layer ? Feature::kGeometry : Feature::kViewportIndex;
    case PointSize:
      if (stage == Stage::kVertex) return std::nullopt;
      return stage == Stage::kGeometry ? Feature::kGeometryPointSize
                                       : Feature::kTessellationPointSize;
    default:
      return std::nullopt;
  }
}

class NeedFinder {
 public:
  NeedFinder(const Module& module, GlslLanguage& language) : module_(module), language_(language) {}

  void Run() {
    position_ = module_[module_.entry].position;
    VisitStage();
    for (const Value global : module_.globals) {
      if (module_[global].op != Op::Variable || lowering::IsBuiltIn(module_, global)) continue;
      position_ = lowering::PositionOf(module_, global);
      VisitGlobal(global);
    }
    ForEachInstruction(module_, [&](Value value) {
      if (module_[value].position) position_ = module_[value].position;
      VisitInstruction(value);
    });
  }

 private:
  void Need(Feature feature) { language_.Require(feature, position_); }
  void NeedIf(bool condition, Feature feature) {
    if (condition) Need(feature);
  }
  bool HasMode(ExecutionMode kind) const { return module_.FindMode(kind) != nullptr; }

  void VisitStage() {
    const Stage stage = module_.stage;
    NeedIf(stage == Stage::kGeometry, Feature::kGeometry);
    NeedIf(stage == Stage::kTessControl || stage == Stage::kTessEvaluation, Feature::kTessellation);
    NeedIf(stage == Stage::kCompute, Feature::kCompute);
    NeedIf(module_.Has(Capability::Int64Atomics), Feature::kInt64Atomics);
    NeedIf(module_.Has(Capability::ComputeDerivativeGroupQuadsNV) ||
               module_.Has(Capability::ComputeDerivativeGroupLinearNV),
           Feature::kComputeDerivatives);
    const Mode* invocations = module_.FindMode(ExecutionMode::Invocations);
    NeedIf(invocations != nullptr && invocations->literals[0] > 1, Feature::kInvocations);
    NeedIf(HasMode(ExecutionMode::EarlyFragmentTests), Feature::kEarlyTests);
    NeedIf(HasMode(ExecutionMode::DepthGreater) || HasMode(ExecutionMode::DepthLess),
           Feature::kDepthLayout);
  }

  void VisitImage(const TypeInfo& type) {
    const ImageShape& image = type.image;
    NeedIf(image.sampled == 2 && image.dim != Dim::SubpassData, Feature::kImages);
    NeedIf(!module_[type.element].is_float() || image.dim == Dim::SubpassData,
           Feature::kTexelAccess);
    NeedIf(
        image.sampled == 2 && image.dim != Dim::SubpassData && image.format == ImageFormat::Unknown,
        Feature::kUnformattedImages);
    NeedIf(image.dim == Dim::Dim1D, Feature::kTextures1d);
    NeedIf(image.dim == Dim::Dim3D, Feature::kTextures3d);
    NeedIf(image.dim == Dim::Rect, Feature::kRectangleTextures);
    NeedIf(image.dim == Dim::Buffer, Feature::kBufferTextures);
    NeedIf(image.dim == Dim::Cube && image.depth == 1, Feature::kCubeShadow);
    NeedIf(image.arrayed, image.dim == Dim::Cube ? Feature::kCubeArrays : Feature::kArrayTextures);
    NeedIf(image.multisampled,
           image.arrayed ? Feature::kMultisampleArrays : Feature::kMultisampleTextures);
  }

  void VisitType(Type type) {
    if (!type || std::exchange(visited_[type], true)) return;
    const TypeInfo& info = module_[type];
    if (info.op == Op::TypeImage) return VisitImage(info);
    if (info.is_int() || info.is_float()) {
      NeedIf(info.bits < 32, Feature::kSmallTypes);
      NeedIf(info.bits == 64, info.is_int() ? Feature::kInt64 : Feature::kDoubles);
      NeedIf(info.is_int() && !info.is_signed, Feature::kIntegers);
    }
    NeedIf(info.is_matrix() && module_[info.element].count != info.count,
           Feature::kNonSquareMatrices);
    if (info.is_array() && module_[info.element].is_array()) {
      Need(Feature::kArraysOfArrays);
      NeedIf(module_[module_.types.WithoutArrays(type)].is_block(), Feature::kNestedBlockArrays);
    }
    VisitType(info.element);
    for (const StructMember& member : info.members) VisitType(member.type);
  }

  void VisitGlobal(Value variable) {
    const Decorations& decorations = module_.symbol(variable).decorations;
    const StorageClass storage = module_.StorageOf(variable);
    VisitType(module_.PointeeOf(variable));
    if (storage == StorageClass::Input || storage == StorageClass::Output)
      return VisitInterface(variable);
    const auto kind = lowering::ResourceKindOf(module_, variable);
    NeedIf(kind == lowering::ResourceKind::kUniformBuffer, Feature::kUniformBlocks);
    NeedIf(kind == lowering::ResourceKind::kUniformBuffer && !module_.symbol(variable).name.empty(),
           Feature::kBlockInstances);
    NeedIf(kind == lowering::ResourceKind::kStorageBuffer, Feature::kStorageBlocks);
    NeedIf(storage == StorageClass::AtomicCounter, Feature::kAtomicCounters);
    // The extensions for these two bring their own bindings.
    const bool brings_binding =
        storage == StorageClass::AtomicCounter || kind == lowering::ResourceKind::kStorageBuffer;
    NeedIf(decorations.Has(Decoration::Binding) && !brings_binding, Feature::kBindings);
    NeedIf(decorations.Has(Decoration::Location), Feature::kUniformLocations);
    if (module_[variable].args.empty()) return;
    NeedIf(storage == StorageClass::UniformConstant, Feature::kUniformInitializers);
    NeedIf(module_[module_.PointeeOf(variable)].is_array(), Feature::kArrayValues);
  }

  void VisitQualifiers(const Decorations& decorations) {
    NeedIf(decorations.Has(Decoration::Flat), Feature::kFlat);
    NeedIf(decorations.Has(Decoration::NoPerspective), Feature::kNoPerspective);
    NeedIf(decorations.Has(Decoration::Centroid), Feature::kCentroid);
    NeedIf(decorations.Has(Decoration::Sample), Feature::kInterpolateAt);
    NeedIf(decorations.Has(Decoration::PerVertexKHR), Feature::kBarycentrics);
    NeedIf(decorations.Has(Decoration::Stream), Feature::kStreams);
    NeedIf(decorations.Has(Decoration::Index), Feature::kDualSourceBlending);
    NeedIf(decorations.Has(Decoration::Component) || decorations.Has(Decoration::Offset),
           Feature::kEnhancedLayouts);
  }

  void VisitInterface(Value variable) {
    if (lowering::IsLegacyBuiltIn(module_, variable)) return;
    const Decorations& decorations = module_.symbol(variable).decorations;
    const bool is_input = module_.StorageOf(variable) == StorageClass::Input;
    const bool is_attribute = is_input && module_.stage == Stage::kVertex;
    const bool is_fixed = is_attribute || (!is_input && module_.stage == Stage::kFragment);
    const TypeInfo& type = module_[PerVertexType(module_, variable)];
    const Type element = module_.InnermostOf(variable);
    const TypeInfo& info = module_[element];
    const TypeInfo& lane = module_[module_.types.Lane(info.is_matrix() ? info.element : element)];
    VisitQualifiers(decorations);
    NeedIf(decorations.Has(Decoration::Location),
           is_fixed ? Feature::kAttributeLocations : Feature::kVaryingLocations);
    NeedIf(lane.is_int(), Feature::kFlat);
    NeedIf(is_attribute && type.is_array(), Feature::kAttributeArrays);
    NeedIf(is_attribute && lane.is_float() && lane.bits == 64, Feature::kDoubleAttributes);
    NeedIf(info.is_struct(),
           info.is_block() ? Feature::kInterfaceBlocks : Feature::kStructVaryings);
    NeedIf(type.is_array() && (module_[type.element].is_array() || IsArrayed(module_, variable)) &&
               language_.version().is_es(),
           Feature::kNestedVaryings);
    for (const StructMember& member : info.members) {
      VisitQualifiers(member.decorations);
      NeedIf(member.decorations.Has(Decoration::Location) && !language_.version().is_es(),
             Feature::kEnhancedLayouts);
      const bool nests =
          type.is_array() || module_[member.type].is_array() || module_[member.type].is_struct();
      NeedIf(nests && !info.is_block(), Feature::kNestedVaryings);
    }
  }

  void VisitAccess(Value pointer) {
    const Value root = RootOf(module_, pointer);
    if (module_[root].op != Op::Variable) return;
    const StorageClass storage = module_.StorageOf(root);
    if (storage == StorageClass::Input || storage == StorageClass::Output) {
      VisitBuiltIn(root, IndicesOf(module_, pointer));
    } else if (storage == StorageClass::Uniform ||
               (storage == StorageClass::UniformConstant &&
                !module_.types.IsData(module_.PointeeOf(pointer)))) {
      VisitResourceIndices(root, IndicesOf(module_, pointer));
    }
  }

  // Before GLSL 1.30 any index is allowed, and drivers unroll loops to make it constant.
  void VisitResourceIndices(Value variable, const std::vector<Value>& indices) {
    Type type = module_.PointeeOf(variable);
    for (const Value index : indices) {
      if (module_[type].is_block() || IsLegacy(language_.version())) return;
      NeedIf(!Is(module_[index].op, kConstant) && !Is(module_[index].op, kSpecConstant),
             Feature::kIndexedResources);
      type = module_.types.Part(type, static_cast<uint32_t>(module_.BitsOf(index).value_or(0)));
    }
  }

  // Only a use counts, since gl_PerVertex declares them all.
  void VisitBuiltIn(Value variable, const std::vector<Value>& indices) {
    const Decorations* decorations = &module_.symbol(variable).decorations;
    const TypeInfo& type = module_[PerVertexType(module_, variable)];
    const size_t depth = IsArrayed(module_, variable) ? 1 : 0;
    if (type.is_block() && depth < indices.size()) {
      decorations = &type.members[module_.BitsOf(indices[depth]).value_or(0)].decorations;
    }
    const auto built_in = decorations->built_in();
    if (!built_in) return;
    NeedIf(decorations->Has(Decoration::Offset), Feature::kEnhancedLayouts);
    const bool is_input = module_.StorageOf(variable) == StorageClass::Input;
    if (const auto feature = FeatureOfBuiltIn(*built_in, module_.stage, is_input)) Need(*feature);
    NeedIf(built_in == BuiltIn::ViewportIndex && language_.version().is_es(),
           Feature::kViewportIndex);
  }

  void VisitSample(const Instruction& sample) {
    NeedIf(HasOperand(sample, kConstOffsetOperand), Feature::kTexelAccess);
    NeedIf(HasOperand(sample, kOffsetOperand | kConstOffsetsOperand), Feature::kGatherOffsets);
    NeedIf(HasOperand(sample, kMinLodOperand), Feature::kSparseTextures);
    NeedIf(sample.op == Op::ImageGather && module_.BitsOf(sample.args[2]) != 0U,
           Feature::kGatherComponent);
  }

  bool IsFloat(Type type, uint8_t bits) const {
    const TypeInfo& lane = module_[module_.types.Lane(type)];
    return lane.is_float() && lane.bits == bits;
  }

  void VisitInstruction(Value value) {
    const Instruction& instruction = module_[value];
    const Op op = instruction.op;
    // Doubles bring their own functions.
    const bool on_doubles =
        !instruction.args.empty() && IsFloat(module_.TypeOf(instruction.args[0]), 64);
    if (const auto feature = FeatureOfOp(op); feature && !on_doubles) Need(*feature);
    if (IsAccessChain(op)) return;
    VisitType(instruction.type);
    NeedIf((instruction.flags & kPrecise) != 0 && IsBetween(op, Op::FNegate, Op::Dot) &&
               !module_[module_.types.Lane(instruction.type)].is_int(),
           Feature::kPrecise);
    NeedIf((instruction.flags & kNonUniform) != 0, Feature::kNonUniform);
    NeedIf(op == Op::Switch && module_.construct(value).regions.size() > 1, Feature::kSwitch);
    NeedIf(op == Op::Bitcast &&
               IsFloat(instruction.type, 32) != IsFloat(module_.TypeOf(instruction.args[0]), 32),
           Feature::kBitEncoding);
    if (IsLookup(op)) VisitSample(instruction);
    for (const Value arg : instruction.args) {
      const TypeInfo& type = module_[module_.TypeOf(arg)];
      if (type.is_pointer()) VisitAccess(arg);
      NeedIf(type.is_array() && op != Op::CompositeExtract, Feature::kArrayValues);
    }
  }

  const Module& module_;
  GlslLanguage& language_;
  Position position_;
  TypeMap<bool> visited_;
};

}  // namespace

void RequireFeatures(const Module& module, GlslLanguage& language) {
  NeedFinder(module, language).Run();
}

}  // namespace glsl_link::codegen
