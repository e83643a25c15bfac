#include "ir/op.h"

#include <initializer_list>

namespace glsl_link::ir {
namespace {

constexpr OpTraits MakeTraits() {
  OpTraits table{};
  const auto give = [&](uint16_t traits, std::initializer_list<Op> ops) {
    for (const Op op : ops) table.of[static_cast<size_t>(op)] |= traits;
  };
  // Ranges follow the order of the grammar, which is that of the opcodes.
  const auto give_range = [&](uint16_t traits, Op first, Op last) {
    for (auto at = static_cast<size_t>(first); at <= static_cast<size_t>(last); ++at) {
      table.of[at] |= traits;
    }
  };
  using enum Op;

  give(kConstruct, {If, Switch, Loop});
  give(kExit, {Yield, BreakLoop, BreakSwitch, Continue, Return, ReturnValue, Kill,
               TerminateInvocation, Unreachable, EmitMeshTasksEXT});
  give(kConstant, {ConstantTrue, ConstantFalse, Constant, ConstantComposite, ConstantNull});
  give_range(kSpecConstant, SpecConstantTrue, SpecConstantOp);

  constexpr uint16_t kArithmetic = kPure | kLanewise;
  give_range(kArithmetic, ConvertFToU, QuantizeToF16);
  give_range(kArithmetic, SNegate, VectorTimesScalar);
  give(kArithmetic, {IsNan, IsInf});
  give_range(kArithmetic, LogicalEqual, FUnordGreaterThanEqual);
  give_range(kArithmetic, ShiftRightLogical, BitCount);
  give_range(kArithmetic, Round, InverseSqrt);
  give_range(kArithmetic, FMin, Fma);
  give(kArithmetic, {Ldexp, FindILsb, FindSMsb, FindUMsb, NMin, NMax, NClamp});
  give(kCommutative, {IAdd, FAdd, IMul, FMul, Dot, LogicalEqual, LogicalNotEqual, LogicalOr,
                      LogicalAnd, IEqual, INotEqual, FOrdEqual, FUnordEqual, FOrdNotEqual,
                      FUnordNotEqual, BitwiseOr, BitwiseXor, BitwiseAnd});

  give_range(kPure, VectorExtractDynamic, Transpose);
  give_range(kPure, MatrixTimesScalar, SMulExtended);
  give_range(kPure, PackSnorm4x8, Refract);
  give(kPure,
       {Any, All, Bitcast, ConvertPtrToU, ConvertUToPtr, CopyLogical, Determinant, MatrixInverse,
        ModfStruct, FrexpStruct, AccessChain, InBoundsAccessChain, ArrayLength, ImageTexelPointer});

  // A sampled image does not change while a shader runs.
  give(kPure,
       {SampledImage, Image, ImageSampleExplicitLod, ImageSampleDrefExplicitLod,
        ImageSampleProjExplicitLod, ImageSampleProjDrefExplicitLod, ImageFetch, ImageGather,
        ImageDrefGather, ImageQuerySizeLod, ImageQuerySize, ImageQueryLevels, ImageQuerySamples,
        ImageSparseSampleExplicitLod, ImageSparseSampleDrefExplicitLod, ImageSparseFetch,
        ImageSparseGather, ImageSparseDrefGather, ImageSparseTexelsResident});
  give_range(kPure, InterpolateAtCentroid, InterpolateAtOffset);

  give_range(kRemovable | kDerivative | kLanewise, DPdx, FwidthCoarse);
  give(kRemovable | kDerivative,
       {ImageSampleImplicitLod, ImageSampleDrefImplicitLod, ImageSampleProjImplicitLod,
        ImageSampleProjDrefImplicitLod, ImageQueryLod, ImageSparseSampleImplicitLod,
        ImageSparseSampleDrefImplicitLod});

  give(kRemovable, {Load, ImageRead, ImageSparseRead, IsHelperInvocationEXT});
  give_range(kRemovable, GroupNonUniformElect, GroupNonUniformQuadSwap);
  return table;
}

}  // namespace

constinit const OpTraits kOpTraits = MakeTraits();

}  // namespace glsl_link::ir
