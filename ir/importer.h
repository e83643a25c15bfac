// Copies types, values and code from one module into another, or within one.
#pragma once

#include <utility>
#include <vector>

#include "ir/module.h"

namespace glsl_link::ir {

// Each thing is copied once, when it is first asked for, with all that it needs. `Map` says
// beforehand what stands for something instead. Within one module, only code, parameters and
// locals are copied.
class Importer {
 public:
  Importer(const Module& from, Module& to);

  void Map(Value from, Value to) { values_[from] = to; }
  void Map(FunctionId from, FunctionId to) { functions_[from] = to; }

  Type Import(Type type);
  // A constant or a global, or a value that has been mapped or copied. A global is listed in
  // `globals`; a specialisation constant joins the one that has its id.
  Value Import(Value value);

  // The copy has the signature, and no body until ImportBody. A call in a copied body goes to the
  // mapped function; if there is none, the callee is declared so, and reported by TakeDeclared.
  FunctionId Declare(FunctionId function);
  void ImportBody(FunctionId from, FunctionId to);
  // Pairs of an original and its copy, for the functions declared since the last call.
  std::vector<std::pair<FunctionId, FunctionId>> TakeDeclared();

  // These make a new copy each time, which later uses then refer to.
  Value Copy(Value value);  // An instruction, with its regions; a local; a parameter.
  Region Copy(const Region& region);

  // Adds the capabilities, the extensions and the modes that `to` lacks.
  void ImportRequirements();

 private:
  const Module& from_;
  Module& to_;
  TypeMap<Type> types_;
  ValueMap<Value> values_;
  FunctionMap<FunctionId> functions_;
  std::vector<std::pair<FunctionId, FunctionId>> declared_;
};

}  // namespace glsl_link::ir
