// Rules for the operations that only move data. A vector is traced lane by lane to where its
// lanes are computed, and then put together from there in as few instructions as can be.
//
// A lane that was never written becomes zero. Any value would be legal, but shaders that leave
// alpha unwritten are common, and zero is what drivers give them.
#include <algorithm>
#include <array>
#include <vector>

#include "ir/opt/folder.h"
#include "ir/opt/lanes.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

class VectorAssembler {
 public:
  VectorAssembler(Folder& folder, Value value)
      : folder_(folder),
        module_(folder.module()),
        type_(module_.TypeOf(value)),
        lane_type_(module_[type_].element),
        count_(module_[type_].count) {
    for (uint32_t lane = 0; lane < count_; ++lane) lanes_[lane] = SourceOf(module_, {value, lane});
  }

  Value Run() {
    if (std::ranges::none_of(lanes_, [](const Lane& lane) { return bool{lane.value}; }))
      return module_.Undef(type_);
    std::array<Value, 4> constants;
    uint32_t constant_count = 0, scalar_count = 0;
    std::vector<Value> vectors;
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (!lanes_[lane].value) lanes_[lane] = {module_.Zero(lane_type_)};
      const Value source = lanes_[lane].value;
      constants[lane] = IsConstant(lane) ? source : Value{};
      if (IsConstant(lane)) {
        ++constant_count;
      } else if (!IsOfVector(lane)) {
        ++scalar_count;
      } else if (std::ranges::find(vectors, source) == vectors.end()) {
        vectors.push_back(source);
      }
    }

    if (vectors.empty() && scalar_count == 0) return ConstantOf(constants);
    if (vectors.size() == 1 && module_.TypeOf(vectors[0]) == type_) {
      if (const Value patched = Patch(vectors[0])) return patched;
    }
    if (scalar_count > 0 || vectors.size() + (constant_count > 0 ? 1 : 0) > 2 ||
        IsConcatenation()) {
      return Concatenate();
    }
    if (constant_count > 0) vectors.push_back(ConstantOf(constants));
    return Shuffle(vectors.front(), vectors.back());
  }

 private:
  bool IsConstant(uint32_t lane) const { return Is(module_[lanes_[lane].value].op, kConstant); }
  bool IsOfVector(uint32_t lane) const {
    return module_[module_.TypeOf(lanes_[lane].value)].is_vector();
  }
  uint32_t WidthOf(Value value) const { return module_.types.LaneCount(module_.TypeOf(value)); }

  Value ConstantOf(std::array<Value, 4> lanes) {
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (!lanes[lane]) lanes[lane] = module_.Zero(lane_type_);
    }
    return module_.Intern(Op::ConstantComposite, type_, {lanes.data(), count_});
  }

  // `base`, if at most one lane differs from it, and that is a scalar.
  Value Patch(Value base) {
    std::optional<uint32_t> other;
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (lanes_[lane] == Lane{base, lane}) continue;
      if (other || IsOfVector(lane)) return {};
      other = lane;
    }
    if (!other) return base;
    return folder_.Number(Op::CompositeInsert, type_, {lanes_[*other].value, base}, {*other});
  }

  // How many lanes from `first` on are a whole vector; 0 if they are not.
  uint32_t WholeVectorAt(uint32_t first) const {
    const Value source = lanes_[first].value;
    if (!IsOfVector(first) || first + WidthOf(source) > count_) return 0;
    for (uint32_t index = 0; index < WidthOf(source); ++index) {
      if (lanes_[first + index] != Lane{source, index}) return 0;
    }
    return WidthOf(source);
  }

  bool IsConcatenation() const {
    for (uint32_t lane = 0; lane < count_; lane += std::max(WholeVectorAt(lane), 1U)) {
      if (IsOfVector(lane) && WholeVectorAt(lane) == 0) return false;
    }
    return true;
  }

  Value Shuffle(Value first, Value second) {
    std::array<uint32_t, 4> picks{};
    for (uint32_t lane = 0; lane < count_; ++lane) {
      const Lane& source = lanes_[lane];
      picks[lane] = source.value == first
                        ? source.index
                        : WidthOf(first) + (IsConstant(lane) ? lane : source.index);
    }
    return folder_.Number(Op::VectorShuffle, type_, {first, second}, {picks.data(), count_});
  }

  Value Concatenate() {
    std::vector<Value> parts;
    for (uint32_t lane = 0; lane < count_;) {
      const Value source = lanes_[lane].value;
      if (!IsOfVector(lane) || WholeVectorAt(lane) != 0) {
        parts.push_back(source);
        lane += WidthOf(parts.back());
        continue;
      }
      std::vector<uint32_t> picks;
      for (; lane < count_ && lanes_[lane].value == source; ++lane)
        picks.push_back(lanes_[lane].index);
      const Type type = module_.types.Vector(lane_type_, static_cast<uint32_t>(picks.size()));
      parts.push_back(picks.size() == 1
                          ? folder_.Number(Op::CompositeExtract, type, {source}, picks)
                          : folder_.Number(Op::VectorShuffle, type, {source, source}, picks));
    }
    return folder_.Number(Op::CompositeConstruct, type_, parts);
  }

  Folder& folder_;
  Module& module_;
  const Type type_, lane_type_;
  const uint32_t count_;
  std::array<Lane, 4> lanes_;
};

// Takes one part at a time, so that a lane always comes from a vector that has a name.
Value ExtractPart(Folder& folder, Value whole, uint32_t index) {
  constexpr int kMaxInsertions = 64;
  Module& module = folder.module();
  const Type type = module.types.Part(module.TypeOf(whole), index);
  if (module[module.TypeOf(whole)].is_vector()) {
    const Lane source = SourceOf(module, {whole, index});
    if (!source.value) return module.Undef(type);
    if (module.TypeOf(source.value) == type) return source.value;
    return folder.Number(Op::CompositeExtract, type, {source.value}, {source.index});
  }
  for (int step = 0; step < kMaxInsertions && module[whole].op == Op::CompositeInsert; ++step) {
    const Instruction& insertion = module[whole];
    if (insertion.literals[0] == index) {
      if (insertion.literals.size() == 1) return insertion.args[0];
      break;
    }
    whole = insertion.args[1];
  }
  const Instruction& source = module[whole];
  if (source.op == Op::Undef && !IsStorageOnly(module, type)) return module.Undef(type);
  if (source.op == Op::ConstantNull) return module.Zero(type);
  if (source.op == Op::ConstantComposite || source.op == Op::CompositeConstruct) {
    return source.args[index];
  }
  if (source.op == Op::CopyLogical) {
    const Value part = ExtractPart(folder, source.args[0], index);
    return module.TypeOf(part) == type ? part : folder.Fold(Op::CopyLogical, type, {part});
  }
  return folder.Number(Op::CompositeExtract, type, {whole}, {index});
}

Value FoldExtraction(Folder& folder, const Instruction& extraction) {
  const Module& module = folder.module();
  Type type = module.TypeOf(extraction.args[0]);
  if (IsStorageOnly(module, type)) return {};
  for (const uint32_t index : extraction.literals) {
    if (index >= module.types.PartCount(type)) return {};
    type = module.types.Part(type, index);
  }
  Value part = extraction.args[0];
  for (const uint32_t index : extraction.literals) part = ExtractPart(folder, part, index);
  return part;
}

Value FoldAggregate(Module& module, const Instruction& construction) {
  const std::span<const Value> parts = construction.args;
  if (parts.empty() || parts.size() != module.types.PartCount(construction.type)) return {};
  if (std::ranges::all_of(parts, [&](Value part) { return Is(module[part].op, kConstant); })) {
    return module.Intern(Op::ConstantComposite, construction.type, parts);
  }
  Value whole;
  for (uint32_t index = 0; index < parts.size(); ++index) {
    const Instruction& part = module[parts[index]];
    if (part.op != Op::CompositeExtract || part.literals.size() != 1 || part.literals[0] != index ||
        (index > 0 && part.args[0] != whole)) {
      return {};
    }
    whole = part.args[0];
  }
  return module.TypeOf(whole) == construction.type ? whole : Value{};
}

// An insertion into a small aggregate whose parts are all at hand is a construction.
Value FoldInsertion(Folder& folder, const Instruction& insertion) {
  constexpr uint32_t kMaxParts = 16;
  Module& module = folder.module();
  const Value whole = insertion.args[1];
  const uint32_t count = module.types.PartCount(insertion.type);
  const uint32_t index = insertion.literals[0];
  const Op op = module[whole].op;
  if (count > kMaxParts || index >= count || IsStorageOnly(module, insertion.type) ||
      (op != Op::Undef && op != Op::CompositeConstruct && !Is(op, kConstant))) {
    return {};
  }
  std::vector<Value> parts;
  for (uint32_t each = 0; each < count; ++each) parts.push_back(ExtractPart(folder, whole, each));
  parts[index] =
      insertion.literals.size() == 1
          ? insertion.args[0]
          : folder.Fold(Op::CompositeInsert, module.TypeOf(parts[index]),
                        {insertion.args[0], parts[index]}, insertion.literals.subspan(1));
  return folder.Fold(Op::CompositeConstruct, insertion.type, parts);
}

Value FoldDynamicLane(Folder& folder, const Instruction& access) {
  const Module& module = folder.module();
  const std::optional<uint64_t> lane = module.BitsOf(access.args.back());
  if (!lane || *lane >= module.types.LaneCount(module.TypeOf(access.args[0]))) return {};
  const auto index = static_cast<uint32_t>(*lane);
  if (access.op == Op::VectorExtractDynamic) return ExtractPart(folder, access.args[0], index);
  return folder.Fold(Op::CompositeInsert, access.type, {access.args[1], access.args[0]}, {index});
}

Value FoldChain(Folder& folder, const Instruction& chain) {
  const Instruction& base = folder.module()[chain.args[0]];
  if (chain.args.size() == 1) return chain.args[0];
  if (!IsAccessChain(base.op) || (base.flags & kNonUniform) != 0) return {};
  std::vector<Value> args(base.args.begin(), base.args.end());
  args.insert(args.end(), chain.args.begin() + 1, chain.args.end());
  return folder.Number(Op::AccessChain, chain.type, args);
}

}  // namespace

Value FoldComposite(Folder& folder, Value value) {
  Module& module = folder.module();
  const Instruction& instruction = module[value];
  switch (instruction.op) {
    case Op::CompositeExtract:
      return FoldExtraction(folder, instruction);
    case Op::CompositeConstruct:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
      if (module[instruction.type].is_vector()) return VectorAssembler(folder, value).Run();
      if (instruction.op == Op::CompositeInsert) return FoldInsertion(folder, instruction);
      return FoldAggregate(module, instruction);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic:
      return FoldDynamicLane(folder, instruction);
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
      return FoldChain(folder, instruction);
    case Op::CopyLogical: {
      const Instruction& inner = module[instruction.args[0]];
      const bool is_undone =
          inner.op == Op::CopyLogical && module.TypeOf(inner.args[0]) == instruction.type;
      return is_undone ? inner.args[0] : Value{};
    }
    default:
      return {};
  }
}

}  // namespace glsl_link::ir
