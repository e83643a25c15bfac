#include "lowering/split_variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "ir/builder.h"
#include "ir/interface.h"
#include "ir/walk.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

using Kind = Shape::Kind;

constexpr uint32_t kMaxPieces = 1024;

bool LeavesArray(const Module& module, Type type, const Shape& shape) {
  if (shape.kind != Kind::kSplit) return module[type].is_array();
  for (uint32_t index = 0; index < shape.parts.size(); ++index) {
    if (LeavesArray(module, module.types.Part(type, index), shape.parts[index])) return true;
  }
  return false;
}

struct ShapeChooser {
  const Module& module;
  bool is_varying;

  Shape Choose(Type type, const Access& access, bool is_copied, uint32_t budget) const {
    const TypeInfo& info = module[type];
    const uint32_t count = module.types.PartCount(type);
    is_copied |= access.is_whole;
    if (access.escapes || (!is_varying && access.parts.empty())) return {};
    if (info.is_struct() && count > 0) {
      Shape shape{Kind::kSplit};
      for (uint32_t index = 0; index < count; ++index) {
        shape.parts.push_back(
            Choose(info.members[index].type, access.Part(index), is_copied, budget));
      }
      return shape;
    }
    if (!info.is_array() && !(info.is_matrix() && is_varying)) return {};
    if (!access.is_dynamic && count > 0 && count <= budget) {
      return {Kind::kSplit, {Choose(info.element, access.Part(0), is_copied, budget / count)}};
    }
    // A copy of the whole would go element by element, and not every target has arrays of arrays.
    if (info.is_matrix() || is_copied) return {};
    Shape element = Choose(info.element, access.Part(0), false, budget);
    if (element.kind == Kind::kWhole || LeavesArray(module, info.element, element)) return {};
    return {Kind::kKept, {std::move(element)}};
  }
};

struct Piece {
  Kind kind = Kind::kWhole;
  Value variable;
  std::vector<Piece> parts;
};

// Makes the pieces of one variable.
class PieceMaker {
 public:
  PieceMaker(Module& module, Value variable, std::vector<Value>& made)
      : module_(module), variable_(variable), storage_(module.StorageOf(variable)), made_(made) {}

  Piece Run(const Shape& shape) {
    const Symbol symbol = module_.symbol(variable_);
    location_ = symbol.decorations.Get(Decoration::Location);
    return Make(module_.PointeeOf(variable_), shape, symbol, module_[variable_].flags);
  }

 private:
  struct Step {
    Type whole;
    std::optional<uint32_t> part;  // None for an array whose dimension is kept.
  };

  Piece Make(Type type, const Shape& shape, const Symbol& symbol, uint16_t flags) {
    if (shape.kind == Kind::kWhole) return {.variable = AddVariable(type, symbol, flags)};
    const TypeInfo& info = module_[type];
    Piece piece{shape.kind};
    if (shape.kind == Kind::kKept) {
      path_.push_back({type});
      piece.parts.push_back(Make(info.element, shape.parts[0], symbol, flags));
      path_.pop_back();
      return piece;
    }
    for (uint32_t index = 0; index < module_.types.PartCount(type); ++index) {
      Symbol part = symbol;
      uint16_t part_flags = flags;
      if (info.is_struct()) {
        DescribeMember(info, info.members[index], part, part_flags);
      } else {
        part.name += fmt::format("[{}]", index);
      }
      path_.push_back({type, index});
      piece.parts.push_back(Make(module_.types.Part(type, index),
                                 shape.parts[info.is_struct() ? index : 0], part, part_flags));
      path_.pop_back();
    }
    return piece;
  }

  void DescribeMember(const TypeInfo& owner, const StructMember& member, Symbol& symbol,
                      uint16_t& flags) {
    symbol.name = member.name.starts_with("gl_")
                      ? member.name
                      : (owner.is_block() ? owner.name : symbol.name) + "." + member.name;
    if (member.decorations.Has(Decoration::RelaxedPrecision)) flags |= kRelaxed;
    if (storage_ == StorageClass::Function) return;
    symbol.decorations.Merge(member.decorations);
    for (const Decoration layout : {Decoration::RelaxedPrecision, Decoration::RowMajor,
                                    Decoration::ColMajor, Decoration::MatrixStride}) {
      symbol.decorations.Remove(layout);
    }
    if (!owner.is_block()) symbol.decorations.Remove(Decoration::Offset);
    if (const auto location = member.decorations.Get(Decoration::Location)) location_ = location;
  }

  // The part of a constant that `path` leads to, which has `type`.
  Value PartOf(Value constant, std::span<const Step> path, Type type) {
    if (path.empty()) return constant;
    const Instruction& whole = module_[constant];
    if (whole.args.empty()) return module_.Zero(type);
    if (path[0].part) return PartOf(whole.args[*path[0].part], path.subspan(1), type);
    std::vector<Value> elements;
    for (const Value element : whole.args) {
      elements.push_back(PartOf(element, path.subspan(1), module_[type].element));
    }
    return module_.Intern(whole.op, type, elements);
  }

  Value AddVariable(Type type, const Symbol& symbol, uint16_t flags) {
    for (size_t at = path_.size(); at-- > 0;) {
      if (path_[at].part) continue;
      const TypeInfo& array = module_[path_[at].whole];
      type = module_.types.Intern(
          {.op = array.op, .element = type, .count = array.count, .sizes = array.sizes});
    }
    const Value piece = made_.emplace_back(module_.AddVariable(storage_, type, ""));
    for (const Value initial : module_[variable_].args) {
      module_.SetArgs(piece, {PartOf(initial, path_, type)});
    }
    module_[piece].flags = flags;
    module_[piece].position = module_[variable_].position;
    module_.symbol(piece) = symbol;
    Decorations& decorations = module_.symbol(piece).decorations;
    if (storage_ == StorageClass::Function) decorations = {};
    if (location_) {
      decorations.Set(Decoration::Location, location_);
      *location_ += LocationCount(module_, PerVertexType(module_, piece));
    }
    return piece;
  }

  Module& module_;
  const Value variable_;
  const StorageClass storage_;
  std::vector<Value>& made_;
  std::vector<Step> path_;  // From the variable to the current part.
  std::optional<uint32_t> location_;
};

class Splitter {
 public:
  Splitter(Module& module, const std::vector<Split>& splits)
      : module_(module), made_(splits.size()) {
    for (size_t index = 0; index < splits.size(); ++index) {
      const Value variable = splits[index].variable;
      pieces_.push_back(PieceMaker(module, variable, made_[index]).Run(splits[index].shape));
      numbers_[variable] = static_cast<uint32_t>(index + 1);
    }
  }

  void Run() {
    RewriteInstructions(module_,
                        [&](Value value, Builder& builder) { return Rewrite(value, builder); });
    ListPieces(module_.globals);
    for (const FunctionId id : module_.functions) ListPieces(module_[id].locals);
  }

 private:
  uint32_t NumberOf(Value variable) const { return numbers_[variable]; }

  void ListPieces(std::vector<Value>& variables) {
    for (const Value variable : std::exchange(variables, {})) {
      if (NumberOf(variable) == 0) {
        variables.push_back(variable);
      } else {
        const std::vector<Value>& pieces = made_[NumberOf(variable) - 1];
        variables.insert(variables.end(), pieces.begin(), pieces.end());
      }
    }
  }

  bool Rewrite(Value value, Builder& builder) {
    const Instruction& instruction = module_[value];
    for (Value& arg : instruction.args) {
      const uint32_t number = NumberOf(RootOf(module_, arg));
      if (number == 0) continue;
      if (IsAccessChain(instruction.op)) return false;
      const Piece* piece = &pieces_[number - 1];
      std::vector<Value> indices;
      for (const Value index : IndicesOf(module_, arg)) {
        if (piece->kind != Kind::kSplit) indices.push_back(index);
        if (piece->kind == Kind::kWhole) continue;
        piece = &piece->parts[piece->kind == Kind::kKept ? 0 : *module_.BitsOf(index)];
      }
      if (piece->kind == Kind::kWhole) {
        arg = builder.AccessChain(piece->variable, indices);
        continue;
      }
      const Value stored = instruction.op == Op::Store ? instruction.args[1] : Value{};
      const Value loaded = Transfer(*piece, module_.PointeeOf(arg), indices, stored, builder);
      if (!stored) module_.Replace(value, loaded);
      return false;
    }
    return true;
  }

  // Stores `stored` piece by piece; if it is null, loads.
  Value Transfer(const Piece& piece, Type type, std::vector<Value>& indices, Value stored,
                 Builder& builder) {
    if (piece.kind == Kind::kWhole) {
      const Value pointer = builder.AccessChain(piece.variable, indices);
      if (!stored) return builder.Load(pointer);
      builder.Store(pointer, stored);
      return {};
    }
    const bool is_kept = piece.kind == Kind::kKept;
    std::vector<Value> parts;
    for (uint32_t index = 0; index < module_.types.PartCount(type); ++index) {
      if (is_kept) indices.push_back(module_.Int(static_cast<int32_t>(index)));
      parts.push_back(Transfer(piece.parts[is_kept ? 0 : index], module_.types.Part(type, index),
                               indices, stored ? builder.Extract(stored, {index}) : Value{},
                               builder));
      if (is_kept) indices.pop_back();
    }
    return stored ? Value{} : builder.Emit(Op::CompositeConstruct, type, parts);
  }

  Module& module_;
  ValueMap<uint32_t> numbers_;  // 1 more than the index of the variable's split.
  std::vector<Piece> pieces_;
  std::vector<std::vector<Value>> made_;
};

}  // namespace

Shape ChooseShape(const Module& module, Type type, const Access& access, bool is_varying) {
  return ShapeChooser{module, is_varying}.Choose(type, access, false, kMaxPieces);
}

void SplitVariables(Module& module, const std::vector<Split>& splits) {
  if (!splits.empty()) Splitter(module, splits).Run();
}

bool SplitLocals(Module& module) {
  const std::vector<Value>& locals = module[module.entry].locals;
  const auto is_aggregate = [&](Value local) {
    return module[module.PointeeOf(local)].is_struct() ||
           module[module.PointeeOf(local)].is_array();
  };
  if (std::ranges::none_of(locals, is_aggregate)) return false;
  const ValueMap<Access> accesses = FindAccesses(module, StorageClass::Function);
  std::vector<Split> splits;
  for (const Value local : locals) {
    Shape shape = ChooseShape(module, module.PointeeOf(local), accesses[local], false);
    if (shape.kind != Kind::kWhole) splits.push_back({local, std::move(shape)});
  }
  SplitVariables(module, splits);
  return !splits.empty();
}

}  // namespace glsl_link::lowering
