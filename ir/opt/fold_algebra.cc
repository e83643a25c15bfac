// Identities of arithmetic and logic.
//
// GLSL does not keep the sign of a zero or carry a NaN through, and lets a product be regrouped,
// except in a precise or invariant value. Sums are never regrouped: shaders add a large constant
// and take it away again in order to round.
#include <cmath>
#include <utility>

#include "ir/opt/fold_constants.h"
#include "ir/opt/folder.h"

namespace glsl_link::ir {
namespace {

class Algebra {
 public:
  Algebra(Folder& folder, const Instruction& operation)
      : folder_(folder),
        module_(folder.module()),
        op_(operation.op),
        type_(operation.type),
        is_relaxed_((operation.flags & kRelaxed) != 0) {
    const std::span<const Value> args = operation.args;
    a_ = args[0];
    if (args.size() > 1) b_ = args[1];
    if (args.size() > 2) c_ = args[2];
    if (Is(op_, kCommutative) && IsKnown(a_)) std::swap(a_, b_);
  }

  Value Real() {
    switch (op_) {
      case Op::FNegate:
        return Under(a_, Op::FNegate);
      case Op::FAdd:
        if (Equals(b_, 0)) return a_;
        if (const Value y = Under(b_, Op::FNegate)) return Make(Op::FSub, {a_, y});
        if (const Value x = Under(a_, Op::FNegate)) return Make(Op::FSub, {b_, x});
        return {};
      case Op::FSub:
        if (Equals(b_, 0)) return a_;
        if (Equals(a_, 0)) return Make(Op::FNegate, {b_});
        if (const Value y = Under(b_, Op::FNegate)) return Make(Op::FAdd, {a_, y});
        return {};
      case Op::FMul:
      case Op::VectorTimesScalar:
        return Product();
      case Op::FDiv:
      case Op::Pow:
      case Op::MatrixTimesScalar:
        return Equals(b_, 1) ? a_ : Value{};
      case Op::FMix:
        return Equals(c_, 0) || a_ == b_ ? a_ : Equals(c_, 1) ? b_ : Value{};
      case Op::Fma:
        if (Equals(a_, 0) || Equals(b_, 0)) return c_;
        return Equals(c_, 0) ? Make(Op::FMul, {a_, b_}) : Value{};
      case Op::FMin:
      case Op::FMax:
        return Bound();
      case Op::FAbs:
        if (const Value x = Under(a_, Op::FNegate)) return Make(Op::FAbs, {x});
        return Under(a_, Op::FAbs) ? a_ : Value{};
      case Op::Normalize:
        return Under(a_, Op::Normalize) ? a_ : Value{};
      case Op::Dot:
        return DotWithAxis();
      case Op::MatrixTimesVector:
        if (const Value m = Under(a_, Op::Transpose)) return Make(Op::VectorTimesMatrix, {b_, m});
        return {};
      case Op::VectorTimesMatrix:
        if (const Value m = Under(b_, Op::Transpose)) return Make(Op::MatrixTimesVector, {m, a_});
        return {};
      default:
        return {};
    }
  }

  Value Exact() {
    switch (op_) {
      case Op::IAdd:
        if (HasBits(b_, 0)) return Same(a_);
        return JoinConstants(Op::IAdd);
      case Op::ISub:
      case Op::BitwiseOr:
      case Op::BitwiseXor:
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic:
        return HasBits(b_, 0) ? Same(a_) : Value{};
      case Op::IMul:
        if (HasBits(b_, 0)) return module_.Zero(type_);
        return HasBits(b_, 1) ? Same(a_) : JoinConstants(Op::IMul);
      case Op::SDiv:
      case Op::UDiv:
        return HasBits(b_, 1) ? Same(a_) : Value{};
      case Op::BitwiseAnd:
        return HasBits(b_, 0) ? module_.Zero(type_) : Value{};
      case Op::SNegate:
      case Op::Not:
      case Op::Bitcast:
      case Op::Transpose:
        return Same(Under(a_, op_));
      case Op::LogicalNot:
        return Negation();
      case Op::LogicalAnd:
        return a_ == b_ || HasBits(b_, 1) ? a_ : HasBits(b_, 0) ? b_ : Value{};
      case Op::LogicalOr:
        return a_ == b_ || HasBits(b_, 0) ? a_ : HasBits(b_, 1) ? b_ : Value{};
      case Op::LogicalEqual:
      case Op::LogicalNotEqual:
        if (!BitsSplatOf(module_, b_)) return {};
        return HasBits(b_, op_ == Op::LogicalEqual ? 1 : 0) ? a_ : Make(Op::LogicalNot, {a_});
      case Op::Select:
        return Choice();
      default:
        return {};
    }
  }

 private:
  bool IsKnown(Value value) const { return Is(module_[value].op, kConstant); }
  bool Equals(Value value, double real) const { return FloatSplatOf(module_, value) == real; }
  bool HasBits(Value value, uint64_t bits) const { return BitsSplatOf(module_, value) == bits; }
  Value Make(Op op, List<Value> args) { return folder_.Fold(op, type_, args); }

  // Integer operations may differ from their operands in sign.
  Value Same(Value value) const { return module_.TypeOf(value) == type_ ? value : Value{}; }

  // The first argument of `value`, if that is an `op` which rules may look into. What a rule makes
  // has the outer precision, so that must not be the lower one.
  Value Under(Value value, Op op) const {
    const Instruction& inner = module_[value];
    const bool is_open = (inner.flags & (kPrecise | kInvariant | kNonUniform)) == 0 &&
                         (!is_relaxed_ || (inner.flags & kRelaxed) != 0);
    return inner.op == op && is_open ? inner.args[0] : Value{};
  }

  // (x op k) op l is x op (k op l).
  Value JoinConstants(Op op) {
    if (!IsKnown(b_) || !Same(a_) || !Under(a_, op)) return {};
    Value x = module_[a_].args[0];
    Value k = module_[a_].args[1];
    if (Is(op, kCommutative) && IsKnown(x)) std::swap(x, k);
    const Op join = op == Op::VectorTimesScalar ? Op::FMul : op;
    const Value joined =
        FoldConstants(module_, {.op = join, .type = module_.TypeOf(b_)}, {{k, b_}});
    if (!joined) return {};
    // A product that is very large or small may leave a range that its factors kept.
    if (join == Op::FMul) {
      const double size = std::abs(FloatSplatOf(module_, joined).value_or(0));
      if (size < 0x1p-14 || size > 0x1p14) return {};
    }
    return Make(op, {x, joined});
  }

  Value Product() {
    if (Equals(b_, 0) || Equals(a_, 0)) return module_.Zero(type_);
    if (Equals(b_, 1)) return a_;
    if (Equals(b_, -1)) return Make(Op::FNegate, {a_});
    if (op_ == Op::FMul && module_[type_].is_vector()) {
      if (const Value scalar = SplatScalar(b_)) return Make(Op::VectorTimesScalar, {a_, scalar});
      if (const Value scalar = SplatScalar(a_)) return Make(Op::VectorTimesScalar, {b_, scalar});
    }
    return JoinConstants(op_);
  }

  Value SplatScalar(Value vector) const {
    const Instruction& splat = module_[vector];
    if (splat.op != Op::CompositeConstruct || splat.args.size() != module_[type_].count) return {};
    for (const Value lane : splat.args) {
      if (lane != splat.args[0]) return {};
    }
    return splat.args[0];
  }

  // min(max(x, low), high) is clamp(x, low, high).
  Value Bound() {
    if (a_ == b_) return a_;
    const Value x = Under(a_, op_ == Op::FMin ? Op::FMax : Op::FMin);
    if (!x) return {};
    Value low = module_[a_].args[1];
    Value high = b_;
    if (op_ == Op::FMax) std::swap(low, high);
    const std::optional<double> from = FloatSplatOf(module_, low);
    const std::optional<double> to = FloatSplatOf(module_, high);
    return from && to && *from <= *to ? Make(Op::FClamp, {x, low, high}) : Value{};
  }

  Value DotWithAxis() {
    if (module_[b_].op != Op::ConstantComposite) return {};
    std::optional<uint32_t> axis;
    for (uint32_t lane = 0; lane < module_[b_].args.size(); ++lane) {
      const Value weight = module_[b_].args[lane];
      if (Equals(weight, 0)) continue;
      if (axis || !Equals(weight, 1)) return {};
      axis = lane;
    }
    return axis ? folder_.Fold(Op::CompositeExtract, type_, {a_}, {*axis}) : module_.Zero(type_);
  }

  Value Negation() {
    constexpr std::pair<Op, Op> kOpposites[] = {
        {Op::IEqual, Op::INotEqual},
        {Op::FOrdEqual, Op::FUnordNotEqual},
        {Op::SLessThan, Op::SGreaterThanEqual},
        {Op::SGreaterThan, Op::SLessThanEqual},
        {Op::ULessThan, Op::UGreaterThanEqual},
        {Op::UGreaterThan, Op::ULessThanEqual},
    };
    for (const auto& [one, other] : kOpposites) {
      if (Under(a_, one)) return Make(other, module_[a_].args);
      if (Under(a_, other)) return Make(one, module_[a_].args);
    }
    return Under(a_, Op::LogicalNot);
  }

  Value Choice() {
    if (b_ == c_ || HasBits(a_, 1) || module_[c_].op == Op::Undef) return b_;
    if (HasBits(a_, 0) || module_[b_].op == Op::Undef) return c_;
    if (const Value opposite = Under(a_, Op::LogicalNot))
      return Make(Op::Select, {opposite, c_, b_});
    if (module_.TypeOf(a_) != type_) return {};
    if (HasBits(c_, 0) || c_ == a_) return Make(Op::LogicalAnd, {a_, b_});
    if (HasBits(b_, 1) || b_ == a_) return Make(Op::LogicalOr, {a_, c_});
    return HasBits(b_, 0) && HasBits(c_, 1) ? Make(Op::LogicalNot, {a_}) : Value{};
  }

  Folder& folder_;
  Module& module_;
  const Op op_;
  const Type type_;
  const bool is_relaxed_;
  Value a_, b_, c_;
};

}  // namespace

Value FoldAlgebra(Folder& folder, Value value) {
  const Module& module = folder.module();
  const Instruction& operation = module[value];
  if (operation.args.empty() || module[operation.type].op == Op::TypeCooperativeMatrixNV) return {};
  Algebra algebra(folder, operation);
  if (const Value exact = algebra.Exact()) return exact;
  const bool is_strict =
      (operation.flags & (kPrecise | kInvariant)) != 0 || HasFloatControls(module);
  return is_strict ? Value{} : algebra.Real();
}

}  // namespace glsl_link::ir
