#include "ir/read/glsl/declare/uses.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/repair/temporaries.h"
#include "ir/read/glsl/type_sizes.h"

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

enum Access : uint8_t { kReads = 1, kWrites = 2 };

class UseFinder final : public TIntermTraverser {
 public:
  UseFinder(const TokenizedSource& source, Collector& collector, Report& report)
      : source_(source), collector_(collector), report_(report) {}

  void visitSymbol(TIntermSymbol* symbol) override { Visit(*symbol, kReads); }
  void visitConstantUnion(TIntermConstantUnion* constant) override;
  bool visitBinary(TVisit /*when*/, TIntermBinary* node) override;
  bool visitUnary(TVisit /*when*/, TIntermUnary* node) override;
  bool visitSelection(TVisit /*when*/, TIntermSelection* node) override {
    collector_.needs_aggregate_copies |= node->isArray();
    return CheckAttributes(*node, node->getFlatten() && node->getDontFlatten());
  }
  bool visitSwitch(TVisit /*when*/, TIntermSwitch* node) override {
    return CheckAttributes(*node, node->getFlatten() && node->getDontFlatten());
  }
  bool visitLoop(TVisit /*when*/, TIntermLoop* node) override {
    const bool unrolls = node->getUnroll() || node->getPeelCount() + node->getPartialCount() > 0;
    return CheckAttributes(*node, unrolls && node->getDontUnroll());
  }
  bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override;

 private:
  Position PositionOf(const TIntermNode& node) const;
  bool CheckAttributes(const TIntermNode& statement, bool conflict);
  void CheckIndex(const TIntermBinary& step);
  void Visit(TIntermTyped& place, uint8_t access);
  void Mark(Use& use, uint8_t access, Position position, const TIntermBinary* next_step);
  void CountExpansion(const TIntermTyped& aggregate, size_t weight = 1);

  const TokenizedSource& source_;
  Collector& collector_;
  Report& report_;
  std::string_view function_;
  std::vector<const TIntermBinary*> steps_;  // The selections of the places being visited.
  TypeSizes sizes_;
  size_t expanded_scalars_ = 0;
};

Position UseFinder::PositionOf(const TIntermNode& node) const {
  return source_.tokens[node.getLoc().column > 0 ? TokenOf(node.getLoc()) : 0].position;
}

void UseFinder::Mark(Use& use, uint8_t access, Position position, const TIntermBinary* next_step) {
  if ((access & kReads) != 0 && !use.read) use.read = position;
  if ((access & kWrites) != 0 && !use.written) use.written = position;
  if (next_step == nullptr || !next_step->getLeft()->isArray()) return;
  if (next_step->getOp() == EOpIndexIndirect) {
    use.indexed_dynamically = true;
  } else {
    use.highest_index = std::max(use.highest_index, IndexOf(*next_step));
  }
}

// Returns true, so that the visit goes on.
bool UseFinder::CheckAttributes(const TIntermNode& statement, bool conflict) {
  if (conflict)
    report_.Error("compile", PositionOf(statement), "this statement has opposite attributes");
  return true;
}

// An array may have got its size after it was indexed, or have none yet.
void UseFinder::CheckIndex(const TIntermBinary& step) {
  const TType& array = step.getLeft()->getType();
  const int index = IndexOf(step);
  if (array.isSizedArray() && array.getOuterArrayNode() == nullptr &&
      index >= array.getOuterArraySize()) {
    report_.Error("index", PositionOf(step),
                  fmt::format("index {} is out of range: the array is later given the size {}",
                              index, array.getOuterArraySize()));
  } else if (array.isUnsizedArray() && array.getQualifier().storage != EvqBuffer &&
             std::cmp_greater_equal(index, kMaxScalars)) {
    report_.Exceeded(PositionOf(step), "array size", kMaxScalars);
  }
}

void UseFinder::Visit(TIntermTyped& place, uint8_t access) {
  collector_.needs_aggregate_copies |= IsAggregateInBlock(place);
  const size_t outer = steps_.size();
  TIntermTyped* base = &place;
  for (TIntermBinary* step = base->getAsBinaryNode(); step != nullptr && IsSelection(step->getOp());
       step = base->getAsBinaryNode()) {
    base = step->getLeft();
    if (step->getOp() == EOpIndexIndirect) step->getRight()->traverse(this);
    if (step->getOp() == EOpIndexDirect && base->isArray()) CheckIndex(*step);
    if (base->isReference() && !base->isArray()) access = kReads;  // What is written is elsewhere.
    steps_.push_back(step);
  }
  const auto take_step = [&]() -> const TIntermBinary* {
    if (steps_.size() == outer) return nullptr;
    const TIntermBinary* step = steps_.back();
    steps_.pop_back();
    return step;
  };
  TIntermSymbol* symbol = base->getAsSymbolNode();
  if (symbol == nullptr) {
    base->traverse(this);
  } else if (Global* global = collector_.FindGlobal(*symbol)) {
    const Position position = PositionOf(*symbol);
    const TIntermBinary* step = take_step();
    Mark(global->use, access, position, step);
    while (step != nullptr && step->getOp() != EOpIndexDirectStruct) step = take_step();
    if (global->is_block() && step != nullptr) {
      Mark(global->type.members[IndexOf(*step)].use, access, position, take_step());
    }
  } else if (symbol->getType().isUnsizedArray()) {
    symbol->getWritableType().adoptImplicitArraySizes(false);
  }
  steps_.resize(outer);
}

// GlslangToSpv takes these apart scalar by scalar, wherever they stand.
void UseFinder::CountExpansion(const TIntermTyped& aggregate, size_t weight) {
  if (!aggregate.isArray() && !aggregate.isStruct()) return;
  if (aggregate.getQualifier().storage == EvqBuffer && aggregate.getType().isUnsizedArray()) {
    report_.Error("array-size", PositionOf(aggregate),
                  "an array without a size cannot be copied or compared");
  }
  expanded_scalars_ += weight * sizes_.Of(aggregate.getType()).scalars;
  if (expanded_scalars_ > kMaxExpandedScalars) {
    report_.Exceeded(PositionOf(aggregate), "the number of scalars in whole-array operations",
                     kMaxExpandedScalars);
  }
}

void UseFinder::visitConstantUnion(TIntermConstantUnion* constant) { CountExpansion(*constant); }

bool UseFinder::visitBinary(TVisit /*when*/, TIntermBinary* node) {
  if (IsSelection(node->getOp())) {
    Visit(*node, kReads);
    return false;
  }
  constexpr size_t kInstructionsToCompare = 8;
  if (node->getOp() == EOpEqual || node->getOp() == EOpNotEqual)
    CountExpansion(*node->getLeft(), kInstructionsToCompare);
  if (node->getOp() == EOpAssign) CountExpansion(*node->getLeft());
  if (!node->modifiesState()) return true;
  node->getRight()->traverse(this);
  Visit(*node->getLeft(), node->getOp() == EOpAssign ? kWrites : kReads | kWrites);
  return false;
}

bool UseFinder::visitUnary(TVisit /*when*/, TIntermUnary* node) {
  if (node->modifiesState()) Visit(*node->getOperand(), kReads | kWrites);
  return !node->modifiesState();
}

bool UseFinder::visitAggregate(TVisit /*when*/, TIntermAggregate* node) {
  if (node->getOp() == EOpLinkerObjects || node->getOp() == EOpParameters) return false;
  if (getParentNode() == nullptr) return true;
  if (depth == 1) function_ = node->getOp() == EOpFunction ? View(node->getName()) : "main(";
  if (node->getOp() == EOpFunctionCall && node->isUserDefined())
    collector_.NoteCall(function_, *node);

  const TQualifierList& directions = node->getQualifierList();
  if (directions.size() != node->getSequence().size()) return true;
  for (size_t index = 0; index < directions.size(); ++index) {
    TIntermTyped& argument = *node->getSequence()[index]->getAsTyped();
    const TStorageQualifier direction = directions[index];
    incrementDepth(node);
    if (node->getOp() == EOpFunctionCall) CountExpansion(argument);
    Visit(argument, direction == EvqOut     ? kWrites
                    : direction == EvqInOut ? kReads | kWrites
                                            : kReads);
    decrementDepth();
  }
  return false;
}

}  // namespace

void FindUses(TIntermAggregate& root, const TokenizedSource& source, Collector& collector,
              Report& report) {
  UseFinder finder(source, collector, report);
  root.traverse(&finder);
}

}  // namespace glsl_link::ir::glsl
