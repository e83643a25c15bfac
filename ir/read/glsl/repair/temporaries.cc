#include "ir/read/glsl/repair/temporaries.h"

#include <algorithm>

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

class EffectFinder final : public TIntermTraverser {
 public:
  bool writes_locals = false;
  bool writes_globals = false;

  bool visitBinary(TVisit /*when*/, TIntermBinary* node) override {
    return Note(node->modifiesState());
  }
  bool visitUnary(TVisit /*when*/, TIntermUnary* node) override {
    return Note(node->modifiesState());
  }
  bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override {
    writes_globals |= node->getOp() == EOpFunctionCall;
    return Note(std::ranges::any_of(node->getQualifierList(), [](TStorageQualifier direction) {
      return direction == EvqOut || direction == EvqInOut;
    }));
  }

  // Whether what has been seen can change the variable that `place` is a part of.
  bool CanChange(const TIntermTyped& place) const {
    const TIntermTyped& base = BaseOf(place);
    const TQualifier& qualifier = base.getQualifier();
    if (base.getAsSymbolNode() == nullptr || place.getType().containsOpaque() ||
        qualifier.isConstant() || qualifier.storage == EvqUniform || qualifier.isPipeInput()) {
      return false;
    }
    const bool is_local =
        qualifier.storage == EvqTemporary || qualifier.isParamInput() || qualifier.isParamOutput();
    return is_local ? writes_locals : writes_globals;
  }

 private:
  bool Note(bool writes) {
    writes_locals |= writes;
    writes_globals |= writes;
    return !writes_locals;
  }
};

// A struct in a block is a copy whose members have the block's matrix layout, which Vulkan allows
// nowhere else.
void RemoveMatrixLayouts(TType& type) {
  type.getQualifier().layoutMatrix = ElmNone;
  if (!type.contains([](const TType* part) { return part->getQualifier().hasMatrix(); })) return;
  auto* members = new TTypeList(*type.getStruct());
  for (TTypeLoc& member : *members) {
    const TType& original = *member.type;
    member.type = new TType;
    member.type->shallowCopy(original);
    RemoveMatrixLayouts(*member.type);
  }
  type.setStruct(members);
}

class Temporaries {
 public:
  Temporaries(TSymbolTable& symbols, TIntermediate& tree) : symbols_(symbols), tree_(tree) {}

  // What has the value of `value`, by way of a temporary.
  TIntermTyped* Copy(TIntermTyped& value);
  void ReadInputsInOrder(TIntermAggregate& call);
  // `steps` is the call, then the assignment of each converted output, then perhaps its result.
  void FindOutputsBeforehand(TIntermAggregate& call, const TIntermSequence& steps);

 private:
  // Adds to `steps` the assignment of `value` to a new temporary, and returns that temporary.
  TIntermTyped* Keep(TIntermTyped& value, TIntermSequence& steps);
  void KeepIndices(TIntermTyped& place, TIntermSequence& steps);
  static TIntermTyped* After(TIntermSequence steps, TIntermTyped& value);

  TSymbolTable& symbols_;
  TIntermediate& tree_;
};

TIntermTyped* Temporaries::Keep(TIntermTyped& value, TIntermSequence& steps) {
  auto* variable = new TVariable(NewPoolTString("argument"), value.getType());
  variable->getWritableType().getQualifier().makeTemporary();
  RemoveMatrixLayouts(variable->getWritableType());
  symbols_.makeInternalVariable(*variable);
  const TSourceLoc& location = value.getLoc();
  steps.push_back(tree_.addBinaryNode(EOpAssign, tree_.addSymbol(*variable, location), &value,
                                      location, variable->getType()));
  return tree_.addSymbol(*variable, location);
}

void Temporaries::KeepIndices(TIntermTyped& place, TIntermSequence& steps) {
  TIntermBinary* step = place.getAsBinaryNode();
  if (step == nullptr || !IsSelection(step->getOp())) return;
  KeepIndices(*step->getLeft(), steps);
  if (step->getOp() == EOpIndexIndirect) step->setRight(Keep(*step->getRight(), steps));
}

TIntermTyped* Temporaries::After(TIntermSequence steps, TIntermTyped& value) {
  if (steps.empty()) return &value;
  auto* comma = new TIntermAggregate(EOpComma);
  comma->getSequence() = std::move(steps);
  comma->getSequence().push_back(&value);
  comma->setType(value.getType());
  comma->setLoc(value.getLoc());
  return comma;
}

TIntermTyped* Temporaries::Copy(TIntermTyped& value) {
  TIntermSequence steps;
  TIntermTyped* kept = Keep(value, steps);
  return After(std::move(steps), *kept);
}

void Temporaries::ReadInputsInOrder(TIntermAggregate& call) {
  TIntermSequence& arguments = call.getSequence();
  EffectFinder later;
  for (size_t next = arguments.size(); next > 1; --next) {
    arguments[next - 1]->traverse(&later);
    TIntermTyped& argument = *arguments[next - 2]->getAsTyped();
    if (call.getQualifierList()[next - 2] == EvqIn && later.CanChange(argument))
      arguments[next - 2] = Copy(argument);
  }
}

void Temporaries::FindOutputsBeforehand(TIntermAggregate& call, const TIntermSequence& steps) {
  size_t next_step = 1;
  for (TIntermNode*& argument : call.getSequence()) {
    TIntermSymbol* stand_in = argument->getAsSymbolNode();
    if (stand_in == nullptr || stand_in->getName() != "tempArg" || next_step == steps.size())
      continue;
    TIntermBinary* assignment = steps[next_step++]->getAsBinaryNode();
    if (assignment == nullptr) continue;
    TIntermSequence indices;
    KeepIndices(*assignment->getLeft(), indices);
    argument = After(std::move(indices), *stand_in);
  }
}

class AggregateCopier final : public TIntermTraverser {
 public:
  explicit AggregateCopier(Temporaries temporaries)
      : TIntermTraverser(false, false, true), temporaries_(temporaries) {}

  bool visitSelection(TVisit /*when*/, TIntermSelection* node) override {
    if ((!node->isArray() && !node->isStruct()) || node->getQualifier().isSpecConstant())
      return true;
    RemoveMatrixLayouts(node->getWritableType());
    node->setTrueBlock(temporaries_.Copy(*node->getTrueBlock()->getAsTyped()));
    node->setFalseBlock(temporaries_.Copy(*node->getFalseBlock()->getAsTyped()));
    return true;
  }

  bool visitBinary(TVisit /*when*/, TIntermBinary* node) override {
    // To index an assignment's or a sequence's value, it stores that as it is.
    if (TIntermOperator* whole = node->getLeft()->getAsOperator();
        IsSelection(node->getOp()) && whole != nullptr && (whole->isArray() || whole->isStruct()) &&
        (whole->getOp() == EOpAssign || whole->getOp() == EOpComma) &&
        !whole->getType().containsOpaque()) {
      node->setLeft(temporaries_.Copy(*whole));
    }
    const bool compares = node->getOp() == EOpEqual || node->getOp() == EOpNotEqual;
    if (compares) node->setLeft(CopyIfHasBools(node->getLeft()));
    if (compares || node->getOp() == EOpAssign) node->setRight(CopyIfHasBools(node->getRight()));
    return true;
  }

  bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override {
    if (!node->isConstructor()) return true;
    for (TIntermNode*& part : node->getSequence()) part = CopyIfHasBools(part->getAsTyped());
    return true;
  }

 private:
  TIntermTyped* CopyIfHasBools(TIntermTyped* value) {
    const bool converts = IsAggregateInBlock(*value) && value->getType().containsBasicType(EbtBool);
    return converts ? temporaries_.Copy(*value) : value;
  }

  Temporaries temporaries_;
};

}  // namespace

bool IsAggregateInBlock(const TIntermTyped& value) {
  if (!value.isStruct() && !value.getType().isSizedArray()) return false;
  for (const TIntermBinary* step = value.getAsBinaryNode();
       step != nullptr && IsSelection(step->getOp()); step = step->getLeft()->getAsBinaryNode()) {
    const TIntermTyped& whole = *step->getLeft();
    const bool is_block = whole.getBasicType() == EbtBlock && !whole.getQualifier().isPipeInput() &&
                          !whole.getQualifier().isPipeOutput();
    if (step->getOp() == EOpIndexDirectStruct && (is_block || whole.isReference())) return true;
  }
  return false;
}

void CopyAggregates(TSymbolTable& symbols, TIntermediate& tree) {
  AggregateCopier copier(Temporaries(symbols, tree));
  tree.getTreeRoot()->traverse(&copier);
}

void KeepArgumentOrder(TIntermTyped& result, TSymbolTable& symbols, TIntermediate& tree) {
  TIntermAggregate* whole = result.getAsAggregate();
  if (whole == nullptr) return;
  TIntermAggregate* call = whole;
  if (whole->getOp() == EOpComma) {
    TIntermNode* first = whole->getSequence().front();
    call = (first->getAsBinaryNode() != nullptr ? first->getAsBinaryNode()->getRight() : first)
               ->getAsAggregate();
  }
  if (call == nullptr || call->getOp() != EOpFunctionCall) return;
  Temporaries temporaries(symbols, tree);
  if (call != whole) temporaries.FindOutputsBeforehand(*call, whole->getSequence());
  temporaries.ReadInputsInOrder(*call);
}

}  // namespace glsl_link::ir::glsl
