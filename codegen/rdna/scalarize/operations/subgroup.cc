// A subgroup is a wave. Derivatives are here too, since they read the other lanes of a quad.
#include <algorithm>
#include <limits>

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

enum class GroupOperation : uint8_t { kReduce, kInclusiveScan, kExclusiveScan, kClusteredReduce };

Operand Permuted(Builder& build, Operand value, uint32_t control, uint16_t flags = 0) {
  return build.Emit({.opcode = Opcode::v_mov_b32_dpp, .flags = flags, .immediate = control},
                    {value}, 1);
}

Number Ballot(Builder& build, Operand mask) {
  const Operand bits = build(Opcode::ballot, {mask});
  return {bits.Part(0), bits.Part(1)};
}

Operand LanesOf(Builder& build, Number bits) {
  return build(Opcode::lanes_of, {build.Collect({bits.low, bits.high})});
}

Operand IsInAnyLane(Builder& build, Operand mask) {
  const Number bits = Ballot(build, mask);
  return build.IsNonZero(build.BitOr(bits.low, bits.high));
}

// A reduction or a scan of one scalar. Inactive lanes take part, with the identity.
class Accumulation {
 public:
  Accumulation(Builder& build, ir::Op op, uint32_t bits) : build_(build), op_(op), bits_(bits) {}

  Number Run(Number value, GroupOperation operation, uint32_t cluster) const {
    const Operand active = LanesOf(build_, Ballot(build_, MaskConstant(true)));
    value.low = build_.Plain(value.low);
    const Operands result = build_.WholeWave([&] {
      Number all = Choose(build_, active, value, Identity());
      if (operation == GroupOperation::kExclusiveScan) all = ShiftedByOne(all);
      const bool scans = operation == GroupOperation::kInclusiveScan ||
                         operation == GroupOperation::kExclusiveScan;
      return DwordsOf(Numbers{scans ? Scan(all) : Reduce(all, cluster)});
    });
    return {result[0], value.high ? result[1] : Operand{}};
  }

 private:
  using enum ir::Op;
  static constexpr uint32_t kRow = 16;

  Number Identity() const {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const Integers integers(build_, bits_);
    const uint64_t top_bit = uint64_t{1} << (bits_ - 1);
    switch (op_) {
      case GroupNonUniformIMul:
        return integers.Of(1);
      case GroupNonUniformFMul:
        return Floats(build_, bits_).Of(1);
      case GroupNonUniformFMin:
      case GroupNonUniformFMax:
        return Floats(build_, bits_).Of(op_ == GroupNonUniformFMin ? kInfinity : -kInfinity);
      case GroupNonUniformSMin:
      case GroupNonUniformSMax:
        return integers.Of(op_ == GroupNonUniformSMin ? top_bit - 1 : top_bit);
      case GroupNonUniformUMin:
      case GroupNonUniformBitwiseAnd:
      case GroupNonUniformLogicalAnd:
        return integers.Of(~uint64_t{0});
      default:
        return integers.Of(0);
    }
  }

  Number Combined(Number a, Number b) const {
    const Integers integers(build_, bits_,
                            op_ == GroupNonUniformSMin || op_ == GroupNonUniformSMax);
    const Floats floats(build_, bits_);
    switch (op_) {
      case GroupNonUniformIAdd:
        return integers.Add(a, b);
      case GroupNonUniformIMul:
        return integers.Multiply(a, b);
      case GroupNonUniformFAdd:
        return floats.Add(a, b);
      case GroupNonUniformFMul:
        return floats.Multiply(a, b);
      case GroupNonUniformFMin:
      case GroupNonUniformFMax:
        return floats.Apply(op_ == GroupNonUniformFMin ? Opcode::v_min_f32 : Opcode::v_max_f32,
                            {a, b});
      case GroupNonUniformSMin:
      case GroupNonUniformUMin:
        return integers.Min(a, b);
      case GroupNonUniformSMax:
      case GroupNonUniformUMax:
        return integers.Max(a, b);
      case GroupNonUniformBitwiseAnd:
      case GroupNonUniformLogicalAnd:
        return integers.Bitwise(Opcode::v_and_b32, a, b);
      case GroupNonUniformBitwiseOr:
      case GroupNonUniformLogicalOr:
        return integers.Bitwise(Opcode::v_or_b32, a, b);
      default:
        return integers.Bitwise(Opcode::v_xor_b32, a, b);
    }
  }

  Number Moved(Number value, uint32_t control) const {
    return {Permuted(build_, value.low, control),
            value.high ? Permuted(build_, value.high, control) : Operand{}};
  }
  Number InLane(Number value, uint32_t lane) const {
    const auto read = [&](Operand dword) {
      return dword ? build_(Opcode::v_readlane_b32, {dword, Immediate(lane)}) : dword;
    };
    return {read(value.low), read(value.high)};
  }
  Operand Lanes(uint64_t bits) const { return LanesOf(build_, Integers(build_, 64).Of(bits)); }

  Number ShiftedInRows(Number value, uint32_t distance) const {
    const Operand has_source = Lanes((0xffffU << distance & 0xffff) * 0x0001000100010001U);
    const Number moved = Moved(value, kRowShiftRight + distance);
    return Choose(build_, has_source, moved, Identity());
  }

  Number ShiftedByOne(Number value) const {
    Number shifted = ShiftedInRows(value, 1);
    for (uint32_t first = kRow; first < kWaveSize; first += kRow) {
      const Number last = InLane(value, first - 1);
      shifted = Choose(build_, Lanes(uint64_t{1} << first), last, shifted);
    }
    return shifted;
  }

  Number Scan(Number value) const {
    for (uint32_t distance = 1; distance < kRow; distance *= 2)
      value = Combined(value, ShiftedInRows(value, distance));
    for (uint32_t first = kRow; first < kWaveSize; first += kRow) {
      const Number carried = Combined(value, InLane(value, first - 1));
      value = Choose(build_, Lanes(uint64_t{0xffff} << first), carried, value);
    }
    return value;
  }

  Number Reduce(Number value, uint32_t cluster) const {
    for (uint32_t mask = 1; mask < std::min(cluster, kRow); mask *= 2)
      value = Combined(value, Moved(value, kRowXor + mask));
    if (cluster <= kRow) return value;
    Number halves[2];
    for (const uint32_t half : {0, 1}) {
      const Number first_row = InLane(value, 32 * half);
      halves[half] = Combined(first_row, InLane(value, 32 * half + kRow));
    }
    return cluster == 32 ? Choose(build_, Lanes(0xffffffff), halves[0], halves[1])
                         : Combined(halves[0], halves[1]);
  }

  Builder& build_;
  ir::Op op_;
  uint32_t bits_;
};

class SubgroupTranslator {
 public:
  SubgroupTranslator(Translation& stage, const ir::Instruction& instruction)
      : stage_(stage), build_(stage.build), instruction_(instruction), op_(instruction.op) {
    // The operations from before SPIR-V 1.3 have no scope.
    args_ = instruction.args.subspan(ir::Name(op_).starts_with("Group") ? 1 : 0);
  }

  // Booleans are 0 or 1, on the way in and on the way out.
  Operands Translate() {
    Numbers value = args_.empty() ? Numbers{} : stage_[args_[0]];
    for (Number& lane : value) lane.low = lane.low.size == 2 ? build_.AsBit(lane.low) : lane.low;
    switch (op_) {
      case GroupNonUniformElect: {
        const Operand first =
            build_(Opcode::s_ff1_i32_b64, {build_(Opcode::ballot, {MaskConstant(true)})});
        return {build_.AsBit(build_.Compare(kEqual, build_.LaneIndex(), first))};
      }
      case GroupNonUniformAny:
      case SubgroupAnyKHR:
        return {build_.AsBit(IsInAnyLane(build_, stage_.Dword(args_[0])))};
      case GroupNonUniformAll:
      case SubgroupAllKHR:
        return {build_.AsBit(build_.Not(IsInAnyLane(build_, build_.Not(stage_.Dword(args_[0])))))};
      case GroupNonUniformAllEqual:
      case SubgroupAllEqualKHR:
        return {build_.AsBit(build_.Not(IsInAnyLane(build_, DiffersFromFirst(value))))};
      case GroupNonUniformBallot:
      case SubgroupBallotKHR:
        return DwordsOf(
            Numbers{Ballot(build_, stage_.Dword(args_[0])), {Immediate(0), Immediate(0)}});
      default:
        if (op_ >= GroupNonUniformInverseBallot && op_ <= GroupNonUniformBallotFindMSB) {
          return {OnBallot({value[0].low, value[1].low})};
        }
        if (op_ >= GroupNonUniformIAdd && op_ <= GroupNonUniformLogicalXor)
          return Accumulate(value);
        return Move(DwordsOf(value));
    }
  }

 private:
  using enum ir::Op;

  Operand First(Operand dword) const {
    return dword ? build_(Opcode::v_readfirstlane_b32, {dword}) : dword;
  }

  Operand DiffersFromFirst(const Numbers& value) const {
    const uint32_t bits = stage_.BitsOf(args_[0]);
    const bool is_float = stage_.ScalarOf(stage_.module.TypeOf(args_[0])).is_float();
    Operand differs = MaskConstant(false);
    for (const Number& lane : value) {
      const Number first{First(lane.low), First(lane.high)};
      differs = build_.Or(
          differs, is_float ? Floats(build_, bits).Compare(kUnordered | kNotEqual, lane, first)
                            : Integers(build_, bits).Compare(kNotEqual, lane, first));
    }
    return differs;
  }

  Operand OnBallot(Number bits) const {
    const Integers wide(build_, 64);
    const auto bit_at = [&](Operand index) {
      return build_.BitAnd(wide.ShiftRight(bits, index).low, Immediate(1));
    };
    if (op_ == GroupNonUniformInverseBallot) return bit_at(build_.LaneIndex());
    if (op_ == GroupNonUniformBallotBitExtract) return bit_at(stage_.Index(args_[1]));
    if (op_ == GroupNonUniformBallotFindLSB) return wide.LowestBit(bits);
    if (op_ == GroupNonUniformBallotFindMSB) return wide.HighestBit(bits);
    const auto operation = static_cast<GroupOperation>(instruction_.literals[0]);
    if (operation == GroupOperation::kReduce) return wide.CountBits(bits);
    const Operand own =
        operation == GroupOperation::kInclusiveScan ? bit_at(build_.LaneIndex()) : Immediate(0);
    return build_(Opcode::v_mbcnt_hi_u32_b32,
                  {bits.high, build_(Opcode::v_mbcnt_lo_u32_b32, {bits.low, own})});
  }

  Operands Accumulate(Numbers value) const {
    if (instruction_.literals[0] > static_cast<uint32_t>(GroupOperation::kClusteredReduce)) {
      stage_.Refuse("partitioned subgroup operations");
    }
    const auto operation = static_cast<GroupOperation>(instruction_.literals[0]);
    const uint32_t cluster = args_.size() > 1 ? stage_.Known(args_[1]) : kWaveSize;
    for (Number& lane : value)
      lane = Accumulation(build_, op_, stage_.BitsOf(args_[0])).Run(lane, operation, cluster);
    return DwordsOf(value);
  }

  Operands Move(Operands dwords) const {
    const Operand other = args_.size() > 1 ? stage_.Index(args_[1]) : Operand{};
    const bool in_quad = op_ == GroupNonUniformQuadSwap || op_ == GroupNonUniformQuadBroadcast;
    const bool broadcasts = op_ == GroupNonUniformBroadcast || op_ == SubgroupReadInvocationKHR;
    if (other && !in_quad && !broadcasts) return Shuffle(dwords, SourceLane(other));
    for (Operand& dword : dwords) {
      if (in_quad) {
        dword = MoveInQuad(dword, other);
      } else {
        dword = other ? build_(Opcode::v_readlane_b32, {dword, other}) : First(dword);
      }
    }
    return dwords;
  }

  Operand MoveInQuad(Operand dword, Operand which) const {
    const uint16_t flags = stage_.module.stage == ir::Stage::kFragment ? kNeedsHelpers : 0;
    if (op_ == GroupNonUniformQuadSwap) {
      const uint32_t flip = which.value + 1;
      return Permuted(build_, dword, QuadPermute(flip, 1 ^ flip, 2 ^ flip, 3 ^ flip), flags);
    }
    Operand result = Permuted(build_, dword, 0, flags);
    for (uint32_t lane = 1; lane < 4; ++lane) {
      const Operand candidate = Permuted(build_, dword, QuadPermute(lane, lane, lane, lane), flags);
      result = build_.Select(build_.Compare(kEqual, which, Immediate(lane)), candidate, result);
    }
    return result;
  }

  Operand SourceLane(Operand given) const {
    if (op_ == GroupNonUniformShuffleXor) return build_.BitXor(build_.LaneIndex(), given);
    if (op_ == GroupNonUniformShuffleUp) return build_.Subtract(build_.LaneIndex(), given);
    return op_ == GroupNonUniformShuffleDown ? build_.Add(build_.LaneIndex(), given) : given;
  }

  // The LDS crossbar joins only the lanes of one half of the wave. Those that read from the other
  // half are served one source at a time.
  Operands Shuffle(const Operands& dwords, Operand source) const {
    const Operand byte = build_.ShiftLeft(source, Immediate(2));
    const Operand other_half =
        build_.BitAnd(build_.BitXor(source, build_.LaneIndex()), Immediate(32));
    const Operand crosses = build_.IsNonZero(other_half);
    const Operand far_source =
        build_.Select(crosses, source, build_(Opcode::v_readfirstlane_b32, {source}));
    Operands results = stage_.ForEachValue(far_source, dwords.size(), false, [&](Operand lane) {
      Operands read;
      for (const Operand dword : dwords)
        read.push_back(build_(Opcode::v_readlane_b32, {dword, lane}));
      return read;
    });
    for (size_t index = 0; index < dwords.size(); ++index) {
      const Operand near =
          build_.Emit({.opcode = Opcode::ds_bpermute_b32}, {{}, byte, dwords[index], {}}, 1);
      results[index] = build_.Select(crosses, results[index], near);
    }
    return results;
  }

  Translation& stage_;
  Builder& build_;
  const ir::Instruction& instruction_;
  ir::Op op_;
  std::span<const ir::Value> args_;
};

}  // namespace

Operand Derivative(Builder& build, Operand value, uint32_t axis, bool fine) {
  if (value.is_constant()) return Immediate(0);
  const uint32_t step = 1 << axis;
  const uint32_t first = fine ? QuadPermute(0, 1 & ~step, 2 & ~step, 3 & ~step) : 0;
  const Operand base = Permuted(build, value, first, kNeedsHelpers);
  return build.Emit({.opcode = Opcode::v_sub_f32_dpp,
                     .flags = kNeedsHelpers,
                     .immediate = first | QuadPermute(step, step, step, step)},
                    {value, base}, 1);
}

Operand ReadSubgroupValue(Builder& build, ir::BuiltIn built_in, uint32_t component) {
  using enum ir::BuiltIn;
  if (built_in == SubgroupSize) return Immediate(kWaveSize);
  if (built_in == SubgroupLocalInvocationId) return build.LaneIndex();
  if (built_in < SubgroupEqMask || built_in > SubgroupLtMask) return {};
  if (component > 1) return Immediate(0);
  const Integers wide(build, 64);
  const bool is_strict = built_in == SubgroupGtMask || built_in == SubgroupLeMask;
  const Number above = wide.ShiftLeft(
      wide.Of(built_in == SubgroupEqMask ? 1 : ~uint64_t{is_strict}), build.LaneIndex());
  const bool is_below = built_in == SubgroupLeMask || built_in == SubgroupLtMask;
  return build.BitXor(component == 0 ? above.low : above.high, Immediate(is_below ? ~0U : 0));
}

std::optional<Numbers> TranslateSubgroup(Translation& stage, const ir::Instruction& instruction) {
  using enum ir::Op;
  const ir::Op op = instruction.op;
  const bool is_subgroup = (op >= GroupNonUniformElect && op <= GroupNonUniformQuadSwap) ||
                           (op >= SubgroupBallotKHR && op <= SubgroupAllEqualKHR) ||
                           op == SubgroupReadInvocationKHR;
  if (!is_subgroup) return std::nullopt;
  const Numbers like = stage.Zero(instruction.type);
  const auto translate = [&] { return SubgroupTranslator(stage, instruction).Translate(); };
  const bool in_quad = op == GroupNonUniformQuadSwap || op == GroupNonUniformQuadBroadcast;
  const Operands dwords =
      in_quad ? translate() : stage.Without(Opcode::is_killed, DwordsOf(like).size(), translate);
  std::span<const Operand> rest = dwords;
  return TakeNumbers(rest, like);
}

}  // namespace glsl_link::codegen::rdna
