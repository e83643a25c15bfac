// Puts instructions into regions, folding and numbering each on its way.
#pragma once

#include <vector>

#include "ir/intern_table.h"
#include "ir/module.h"

namespace glsl_link::ir {

class Folder {
 public:
  explicit Folder(Module& module);

  Module& module() const { return module_; }

  // A scope is a region that is being filled. What stands in an open one is visible.
  void Open(std::vector<Value>& body);
  void Close();
  uint32_t scope() const { return open_.back().number; }
  bool IsOpen(uint32_t scope) const { return is_open_[scope].value; }
  bool IsVisible(Value value) const { return IsOpen(scope_of_[value]); }
  void Adopt(Value value) { scope_of_[value] = scope(); }  // A parameter or a result.

  // New instructions get the position and the flags of `original`.
  void Imitate(Value original);

  void ZeroUndefinedArguments(Value value);

  // Each returns what stands for the value. Append takes it as it is, Number first looks for an
  // equal one, and Fold first tries every rule.
  Value Append(Value value);
  Value Number(Value value);
  Value Fold(Value value);

  // The same, for a new instruction.
  Value Number(Op op, Type type, List<Value> args, List<uint32_t> literals = {});
  Value Fold(Op op, Type type, List<Value> args, List<uint32_t> literals = {});

 private:
  struct Scope {
    std::vector<Value>* body;
    uint32_t number;
  };
  struct Flag {
    bool value;
  };

  Value New(Op op, Type type, List<Value> args, List<uint32_t> literals);

  Module& module_;
  Position position_;
  uint16_t flags_ = 0;
  std::vector<Scope> open_;
  std::vector<Flag> is_open_{{true}};  // Scope 0 holds what stands outside all regions.
  ValueMap<uint32_t> scope_of_;
  InternTable<Value> first_of_kind_;
  ValueMap<Value> latest_of_kind_;
};

// The rules. Each returns a visible value that may stand for `value`, or null.
Value FoldAlgebra(Folder& folder, Value value);
Value FoldComposite(Folder& folder, Value value);

}  // namespace glsl_link::ir
