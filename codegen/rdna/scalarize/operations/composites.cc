// Operations that only move scalars about, and those that regroup their bits.
#include <algorithm>

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

// Where the part that `indices` lead to starts among the scalars.
uint32_t FirstScalarOf(Translation& stage, ir::Type type, std::span<const uint32_t> indices) {
  uint32_t first = 0;
  for (const uint32_t index : indices) {
    const ir::TypeInfo& info = stage.module[type];
    type = stage.module.types.Part(type, index);
    if (!info.is_struct()) first += index * stage.ScalarCount(type);
    for (uint32_t member = 0; info.is_struct() && member < index; ++member) {
      first += stage.ScalarCount(info.members[member].type);
    }
  }
  return first;
}

Numbers Concatenated(Translation& stage, std::span<const ir::Value> values) {
  Numbers all;
  for (const ir::Value value : values) {
    const Numbers& part = stage[value];
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

Numbers RegroupBits(Translation& stage, const ir::Instruction& instruction) {
  Builder& build = stage.build;
  const uint32_t from = std::min(stage.BitsOf(instruction.args[0]), 32U);
  const uint32_t to = std::min(stage.BitsOf(instruction.type), 32U);
  Operands parts;
  uint32_t filled = 0;
  for (Operand piece : DwordsOf(stage[instruction.args[0]])) {
    piece = Integers(build, 32).Resize(build.Plain(piece), from).low;
    for (uint32_t bit = 0; to < from && bit < from; bit += to)
      parts.push_back(build.Field(piece, bit, to));
    if (to < from) continue;
    if (filled == 0) parts.push_back(Immediate(0));
    parts.back() = build.BitOr(build.ShiftLeft(piece, Immediate(filled)), parts.back());
    filled = (filled + from) % to;
  }
  std::span<const Operand> rest = parts;
  return TakeNumbers(rest, stage.Zero(instruction.type));
}

Numbers IndexVector(Translation& stage, const ir::Instruction& instruction) {
  Numbers lanes = stage[instruction.args[0]];
  const Operand index = stage.Index(instruction.args.back());
  const bool extracts = instruction.op == ir::Op::VectorExtractDynamic;
  for (uint32_t lane = extracts ? 1 : 0; lane < lanes.size(); ++lane) {
    const Operand chosen = stage.build.Compare(kEqual, index, Immediate(lane));
    Number& target = lanes[extracts ? 0 : lane];
    target =
        Choose(stage.build, chosen, extracts ? lanes[lane] : stage[instruction.args[1]][0], target);
  }
  if (extracts) lanes.resize(1);
  return lanes;
}

}  // namespace

std::optional<Numbers> TranslateComposite(Translation& stage, const ir::Instruction& instruction) {
  using enum ir::Op;
  const std::span<const ir::Value> args = instruction.args;
  switch (instruction.op) {
    case CopyObject:
    case CopyLogical:
    case CompositeConstruct:
      return Concatenated(stage, args);
    case CompositeExtract: {
      const auto first = stage[args[0]].begin() +
                         FirstScalarOf(stage, stage.module.TypeOf(args[0]), instruction.literals);
      return Numbers(first, first + stage.ScalarCount(instruction.type));
    }
    case CompositeInsert: {
      Numbers whole = stage[args[1]];
      std::ranges::copy(stage[args[0]], whole.begin() + FirstScalarOf(stage, instruction.type,
                                                                      instruction.literals));
      return whole;
    }
    case VectorShuffle: {
      const Numbers both = Concatenated(stage, args);
      Numbers lanes;
      for (const uint32_t lane : instruction.literals)
        lanes.push_back(both[lane < both.size() ? lane : 0]);
      return lanes;
    }
    case VectorExtractDynamic:
    case VectorInsertDynamic:
      return IndexVector(stage, instruction);
    case Bitcast:
    case PackDouble2x32:
    case UnpackDouble2x32:
      return RegroupBits(stage, instruction);
    case Select: {
      const Numbers& conditions = stage[args[0]];
      Numbers chosen = stage[args[1]];
      const Numbers& others = stage[args[2]];
      for (size_t lane = 0; lane < chosen.size(); ++lane) {
        chosen[lane] = Choose(stage.build, conditions[lane % conditions.size()].low, chosen[lane],
                              others[lane]);
      }
      return chosen;
    }
    case Any:
    case All: {
      Operand result = MaskConstant(instruction.op == All);
      for (const Number& lane : stage[args[0]]) {
        result = stage.build(instruction.op == All ? Opcode::s_and_b64 : Opcode::s_or_b64,
                             {result, lane.low});
      }
      return Numbers{result};
    }
    default:
      return std::nullopt;
  }
}

}  // namespace glsl_link::codegen::rdna
