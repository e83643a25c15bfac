// Appends instructions to a region's body.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::ir {

class Builder {
 public:
  Builder(Module& module, std::vector<Value>& body) : module_(module), body_(body) {}

  // What each new instruction gets.
  Position position;
  uint16_t flags = 0;

  Module& module() const { return module_; }
  // Takes the position and the flags of the instruction that the new ones stand in for.
  void Imitate(Value original);
  void Append(Value value) { body_.push_back(value); }

  Value Emit(Op op, Type type, List<Value> args = {}, List<uint32_t> literals = {});
  Value Load(Value pointer);
  void Store(Value pointer, Value value);
  Value AccessChain(Value base, List<Value> indices);  // `base` itself if there are no indices.
  Value Extract(Value composite, List<uint32_t> indices);
  Value Insert(Value part, Value composite, List<uint32_t> indices);
  Value Compose(Type type, List<Value> parts);
  // A scalar or a vector, made of `lanes` of a scalar or a vector.
  Value Swizzle(Value value, List<uint32_t> lanes);
  Value Call(FunctionId callee, List<Value> args);
  // With two empty regions, for the caller to fill and to end.
  Value If(Value condition);

 private:
  Module& module_;
  std::vector<Value>& body_;
};

// Rebuilds every region under `region`. `rewrite(value, builder)` sees each instruction, after its
// nested regions, with a builder that imitates it and stands just before it. It returns whether the
// instruction stays.
template <typename Rewrite>
void RewriteInstructions(Module& module, Region& region, const Rewrite& rewrite) {
  std::vector<Value> old;
  old.swap(region.body);
  region.body.reserve(old.size());
  Builder builder(module, region.body);
  for (const Value value : old) {
    if (Is(module[value].op, kConstruct)) {
      for (Region& nested : module.construct(value).regions) {
        RewriteInstructions(module, nested, rewrite);
      }
    }
    for (Value& arg : module[value].args) arg = module.Resolve(arg);
    builder.Imitate(value);
    if (rewrite(value, builder) && module[value].op != Op::Alias) builder.Append(value);
  }
}

// The same for every function. Leaves no alias.
template <typename Rewrite>
void RewriteInstructions(Module& module, const Rewrite& rewrite) {
  for (const FunctionId id : module.functions) {
    RewriteInstructions(module, module[id].region, rewrite);
  }
  module.ResolveAliases();
}

}  // namespace glsl_link::ir
