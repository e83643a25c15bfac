#include "codegen/source/counted_loops.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

// The size of `values` if `value` is not among them.
size_t PositionIn(const std::vector<Value>& values, Value value) {
  return static_cast<size_t>(std::ranges::find(values, value) - values.begin());
}

// The regions that end one round of a loop, or the loop, in program order.
void CollectEnds(Module& module, Region& region, bool is_body, std::vector<Region*>& ends) {
  for (const Value value : region.body) {
    if (module[value].op != Op::If && module[value].op != Op::Switch) continue;
    for (Region& nested : module.construct(value).regions) CollectEnds(module, nested, false, ends);
  }
  const Op exit = module[region.exit()].op;
  if (exit == Op::BreakLoop || exit == Op::Continue || (is_body && exit == Op::Yield))
    ends.push_back(&region);
}

// Which parameter the loop's first comparison reads.
std::optional<size_t> FindCounter(const Module& module, const Region& body) {
  const auto test =
      std::ranges::find(body.body, Op::If, [&](Value value) { return module[value].op; });
  if (test == body.body.end()) return std::nullopt;
  for (const Value arg : module[module[*test].args[0]].args) {
    if (const size_t index = PositionIn(body.parameters, arg); index < body.parameters.size())
      return index;
  }
  return std::nullopt;
}

class LoopRewriter {
 public:
  LoopRewriter(Module& module, Function& function, Value loop, size_t counter)
      : module_(module),
        function_(function),
        loop_(loop),
        construct_(module.construct(loop)),
        counter_(counter) {}

  // `outside` stands where the loop does, and gets it.
  void Run(Builder& outside, const std::vector<Region*>& ends) {
    Region& body = construct_.regions[0];
    Region& continuing = construct_.regions[1];
    const Value back_edge = continuing.exit();
    for (size_t index = 0; index < body.parameters.size(); ++index) {
      if (index == counter_) continue;
      const Value variable = variable_of_[body.parameters[index]] =
          AddLocal(body.parameters[index]);
      outside.Store(variable, module_[loop_].args[index]);
      next_values_.emplace_back(variable, module_[back_edge].args[index]);
    }
    const auto test = std::ranges::find(ends, Op::BreakLoop,
                                        [&](const Region* end) { return module_[end->exit()].op; });
    ChooseResultVariables(outside, (*test)->exit());
    for (Region* end : ends) RewriteExit(*end);
    RewriteInstructions(module_, body, [&](Value value, Builder& builder) {
      for (Value& arg : module_[value].args) {
        if (variable_of_[arg]) arg = builder.Load(variable_of_[arg]);
      }
      return true;
    });
    body.parameters = {body.parameters[counter_]};
    module_.SetArgs(loop_, {module_[loop_].args[counter_]});
    module_.SetArgs(back_edge, {module_[back_edge].args[counter_]});
    module_[continuing.body[0]].args[0] = body.parameters[0];
    continuing.parameters.clear();
    outside.Append(loop_);
    for (size_t index = 0; index < construct_.results.size(); ++index) {
      module_.Replace(construct_.results[index], outside.Load(result_variables_[index]));
    }
    construct_.results.clear();
  }

 private:
  Value AddLocal(Value like) {
    const Value local = module_.AddVariable(StorageClass::Function, module_.TypeOf(like), {});
    module_[local].flags = module_[like].flags & kRelaxed;
    return function_.locals.emplace_back(local);
  }

  ValueMap<bool> FindOwnValues() const {
    ValueMap<bool> own;
    const Region& body = construct_.regions[0];
    for (const Value parameter : body.parameters) own[parameter] = true;
    ForEachInstruction(module_, body, [&](Value value) {
      own[value] = true;
      if (!Is(module_[value].op, kConstruct)) return;
      for (const Value result : module_.construct(value).results) own[result] = true;
    });
    return own;
  }

  // The test must stay bare. So a result that it gives from a carried value shares that variable,
  // and one that it gives from outside is stored before the loop, and is null in `test`.
  void ChooseResultVariables(Builder& outside, Value test) {
    const ValueMap<bool> own = FindOwnValues();
    for (size_t index = 0; index < construct_.results.size(); ++index) {
      Value& given = module_[test].args[index];
      const Value shared = variable_of_[given];
      const bool is_free = shared && std::ranges::count(result_variables_, shared) == 0;
      result_variables_.push_back(is_free ? shared : AddLocal(construct_.results[index]));
      if (!own[given]) outside.Store(result_variables_.back(), std::exchange(given, Value{}));
    }
  }

  // What the exit passes goes into the variables. All are read before any is written.
  void RewriteExit(Region& region) {
    const Value exit = region.exit();
    const std::span<const Value> args = module_[exit].args;
    std::vector<std::pair<Value, Value>> stores;
    if (module_[exit].op == Op::BreakLoop) {
      for (size_t index = 0; index < args.size(); ++index) {
        if (args[index]) stores.emplace_back(result_variables_[index], args[index]);
      }
    } else {
      const std::vector<Value>& passed = construct_.regions[1].parameters;
      for (const auto& [variable, next] : next_values_) {
        const size_t index = PositionIn(passed, next);
        stores.emplace_back(variable, index == passed.size() ? next : args[index]);
      }
    }
    std::erase_if(stores,
                  [&](const auto& store) { return variable_of_[store.second] == store.first; });
    region.body.pop_back();
    Builder builder(module_, region.body);
    for (auto& [variable, value] : stores) {
      if (variable_of_[value]) value = builder.Load(variable_of_[value]);
    }
    for (const auto& [variable, value] : stores) builder.Store(variable, value);
    module_.SetArgs(exit, {});
    builder.Append(exit);
  }

  Module& module_;
  Function& function_;
  Value loop_;
  Construct& construct_;
  size_t counter_;
  ValueMap<Value> variable_of_;                       // For each carried value.
  std::vector<std::pair<Value, Value>> next_values_;  // By variable.
  std::vector<Value> result_variables_;
};

// Whether all that the continuing region does is to step the counter, which the body leaves alone.
bool OnlyStepsCounter(const Module& module, const Construct& loop, size_t counter,
                      const std::vector<Region*>& ends) {
  const Region& continuing = loop.regions[1];
  if (continuing.body.size() != 2) return false;
  const Value step = continuing.body[0];
  const Value own = loop.regions[0].parameters[counter];
  const auto is_counter = [&](Value arg) {
    const size_t index = PositionIn(continuing.parameters, arg);
    if (index == continuing.parameters.size()) return arg == own;
    return std::ranges::all_of(ends, [&](const Region* end) {
      const Instruction& exit = module[end->exit()];
      return exit.op == Op::BreakLoop || exit.args[index] == own;
    });
  };
  const std::span<const Value> next = module[continuing.exit()].args;
  const std::span<const Value> args = module[step].args;
  return next[counter] == step && std::ranges::count(next, step) == 1 && args.size() == 2 &&
         is_counter(args[0]) && Is(module[args[1]].op, kConstant);
}

}  // namespace

void LeaveOnlyCountersInLoops(Module& module) {
  for (const FunctionId id : module.functions) {
    RewriteInstructions(module, module[id].region, [&](Value value, Builder& builder) {
      if (module[value].op != Op::Loop) return true;
      Construct& loop = module.construct(value);
      if (module[value].args.size() + loop.results.size() < 2) return true;
      std::vector<Region*> ends;
      CollectEnds(module, loop.regions[0], true, ends);
      const auto counter = FindCounter(module, loop.regions[0]);
      const bool never_ends = std::ranges::none_of(
          ends, [&](const Region* end) { return module[end->exit()].op == Op::BreakLoop; });
      if (never_ends || !counter || !OnlyStepsCounter(module, loop, *counter, ends)) return true;
      LoopRewriter(module, module[id], value, *counter).Run(builder, ends);
      return false;
    });
  }
  module.ResolveAliases();
}

std::vector<Value> FindCountedIndices(const Module& module) {
  constexpr uint32_t kMostTerms = 64;  // Shared parts could make the text grow exponentially.
  ValueMap<uint32_t> terms;            // 0 for a value that has other parts.
  std::vector<Value> pending;
  ForEachInstruction(module, [&](Value value) {
    const Instruction& instruction = module[value];
    if (instruction.op == Op::Loop) {
      for (const Value counter : module.construct(value).regions[0].parameters) terms[counter] = 1;
    } else if (IsAccessChain(instruction.op) || instruction.op == Op::VectorExtractDynamic) {
      pending.insert(pending.end(), instruction.args.begin() + 1, instruction.args.end());
    } else if (Is(instruction.op, kPure)) {
      uint32_t count = 1;
      for (const Value arg : instruction.args) {
        count += Is(module[arg].op, kConstant) ? 1 : terms[arg] != 0 ? terms[arg] : kMostTerms;
      }
      terms[value] = count <= kMostTerms ? count : 0;
    }
  });
  std::vector<Value> parts;
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (std::exchange(terms[value], 0) <= 1) continue;
    parts.push_back(value);
    pending.insert(pending.end(), module[value].args.begin(), module[value].args.end());
  }
  return parts;
}

}  // namespace glsl_link::codegen
