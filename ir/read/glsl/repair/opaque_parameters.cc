#include "ir/read/glsl/repair/opaque_parameters.h"

#include <map>
#include <vector>

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

class MemberCopier final : public TIntermTraverser {
 public:
  MemberCopier(const std::set<long long>& parameters, TSymbolTable& symbols, TParseContext& parser)
      : parameters_(parameters), symbols_(symbols), parser_(parser), tree_(parser.intermediate) {}

  bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override;
  bool visitBinary(TVisit /*when*/, TIntermBinary* node) override;
  // A member that has a copy, or is a sampler, is not followed this far.
  void visitSymbol(TIntermSymbol* symbol) override {
    if (!parameters_.contains(symbol->getId())) return;
    parser_.error(symbol->getLoc(),
                  "a parameter that holds a sampler and is written to cannot be passed on, or "
                  "indexed with a variable",
                  symbol->getName().c_str(), "");
  }

 private:
  const TVariable& MakeCopy(const TIntermBinary& member);
  void Redirect(TIntermBinary& member, const TVariable& copy);

  const std::set<long long>& parameters_;
  TSymbolTable& symbols_;
  TParseContext& parser_;
  TIntermediate& tree_;
  // By the indices that lead to a member, and its parameter's id.
  std::map<std::vector<long long>, const TVariable*> copies_;
  TIntermSequence assignments_;  // Of the current function's copies.
};

bool MemberCopier::visitAggregate(TVisit /*when*/, TIntermAggregate* node) {
  if (node->getOp() != EOpFunction) return true;
  TIntermSequence& parts = node->getSequence();  // The parameters, then the body if it has one.
  if (parts.size() < 2) return false;
  parts[1]->traverse(this);
  TIntermSequence& body = parts[1]->getAsAggregate()->getSequence();
  body.insert(body.begin(), assignments_.begin(), assignments_.end());
  assignments_.clear();
  return false;
}

// The copy is a struct of one member, so that each use stays a selection and is changed in place.
void MemberCopier::Redirect(TIntermBinary& member, const TVariable& copy) {
  member.setLeft(tree_.addSymbol(copy, member.getLoc()));
  member.setRight(tree_.addConstantUnion(0, member.getLoc()));
}

const TVariable& MemberCopier::MakeCopy(const TIntermBinary& member) {
  const TSourceLoc& location = member.getLoc();
  auto* members = new TTypeList(1, (*member.getLeft()->getType().getStruct())[IndexOf(member)]);
  auto* copy = new TVariable(NewPoolTString("member"), TType(members, "Member"));
  symbols_.makeInternalVariable(*copy);
  const auto clone = [&] {
    return tree_.addBinaryNode(EOpIndexDirectStruct, member.getLeft(), member.getRight(), location,
                               member.getType());
  };
  TIntermBinary* place = clone();
  Redirect(*place, *copy);
  assignments_.push_back(
      tree_.addBinaryNode(EOpAssign, place, clone(), location, member.getType()));
  return *copy;
}

bool MemberCopier::visitBinary(TVisit /*when*/, TIntermBinary* node) {
  if (node->getOp() != EOpIndexDirectStruct) return true;
  const TIntermSymbol* base = BaseOf(*node).getAsSymbolNode();
  const bool holds_opaque = node->getType().containsOpaque();
  if (base == nullptr || !parameters_.contains(base->getId()) ||
      !node->getLeft()->getType().containsOpaque() || (holds_opaque && node->isStruct())) {
    return true;
  }
  std::vector<long long> path;
  for (TIntermBinary* step = node; step != nullptr; step = step->getLeft()->getAsBinaryNode()) {
    if (step->getOp() == EOpIndexIndirect) return true;
    path.push_back(IndexOf(*step));
  }
  if (holds_opaque) return false;
  path.push_back(base->getId());
  const TVariable*& copy = copies_[path];
  if (copy == nullptr) copy = &MakeCopy(*node);
  Redirect(*node, *copy);
  return false;
}

}  // namespace

void CopyWrittenMembers(const std::set<long long>& parameters, TSymbolTable& symbols,
                        TParseContext& parser) {
  if (parameters.empty()) return;
  MemberCopier copier(parameters, symbols, parser);
  parser.intermediate.getTreeRoot()->traverse(&copier);
}

}  // namespace glsl_link::ir::glsl
