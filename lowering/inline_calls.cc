#include "lowering/inline_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/importer.h"
#include "ir/walk.h"
#include "lowering/lower_returns.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

class Inliner {
 public:
  explicit Inliner(Module& module)
      : module_(module), entry_(module[module.entry]), importer_(module, module) {}

  // Also lowers the returns of every function that is reached.
  uint64_t InlinedSize(FunctionId id) { return Summarize(id).size; }

  void Run() {
    Expand(entry_.region, false);
    module_.functions = {module_.entry};
    module_.initializer = {};
  }

 private:
  struct Summary {
    uint64_t size = 0;
    bool may_discard = false;
  };

  Summary Summarize(FunctionId id) {
    if (summaries_[id].size == 0) {
      LowerReturns(module_, module_[id]);
      const Summary summary = Summarize(module_[id].region);
      summaries_[id] = summary;
    }
    return summaries_[id];
  }

  Summary Summarize(const Region& region) {
    Summary sum;
    ForEachInstruction(module_, region, [&](Value value) {
      const Op op = module_[value].op;
      const Summary part = op == Op::FunctionCall
                               ? Summarize(module_.CalleeOf(value))
                               : Summary{1, op == Op::Kill || op == Op::TerminateInvocation};
      sum.size = std::min(sum.size + part.size, kMaxInlinedInstructions + 1);
      sum.may_discard |= part.may_discard;
    });
    return sum;
  }

  void Expand(Region& region, bool is_in_loop) {
    const std::vector<Value> old = std::exchange(region.body, {});
    region.body.reserve(old.size());
    Builder builder(module_, region.body);
    for (const Value value : old) Place(value, builder, is_in_loop);
  }

  void Place(Value value, Builder& builder, bool is_in_loop) {
    Instruction& instruction = module_[value];
    for (Value& arg : instruction.args) arg = module_.Resolve(arg);
    if (instruction.op == Op::FunctionCall) return Inline(value, builder, is_in_loop);
    if (Is(instruction.op, kConstruct)) {
      std::vector<Region>& regions = module_.construct(value).regions;
      const bool is_loop = instruction.op == Op::Loop;
      if (is_loop && Summarize(regions[1]).may_discard) MoveContinuingToHead(regions, builder);
      for (Region& nested : regions) Expand(nested, is_in_loop || is_loop);
    }
    builder.Append(value);
  }

  // A continuing region cannot discard, so its code runs at the start of every trip but the first.
  // A loop that still has calls has no parameters yet.
  void MoveContinuingToHead(std::vector<Region>& loop, Builder& before) {
    const Value is_repeat = entry_.locals.emplace_back(
        module_.AddVariable(StorageClass::Function, module_.types.Bool(), "is_repeat"));
    before.Store(is_repeat, module_.Bool(false));
    std::vector<Value> head;
    Builder builder(module_, head);
    Construct& guard = module_.construct(builder.If(builder.Load(is_repeat)));
    builder.Store(is_repeat, module_.Bool(true));
    guard.regions[0].body = std::exchange(loop[1].body, {module_.Add(Op::Yield, {})});
    guard.regions[1].body = {module_.Add(Op::Yield, {})};
    loop[0].body.insert(loop[0].body.begin(), head.begin(), head.end());
  }

  void Inline(Value call, Builder& builder, bool is_in_loop) {
    const Function& callee = module_[module_.CalleeOf(call)];
    for (size_t index = 0; index < callee.region.parameters.size(); ++index) {
      importer_.Map(callee.region.parameters[index], module_[call].args[index]);
    }
    for (const Value local : callee.locals) {
      const Value copy = entry_.locals.emplace_back(importer_.Copy(local));
      // Says that the local holds nothing from the trip before.
      const Type type = module_.PointeeOf(copy);
      if (is_in_loop && module_[module_.types.Lane(type)].is_scalar()) {
        builder.Store(copy, module_.Undef(type));
      }
    }
    Region copy;
    copy.body.reserve(callee.region.body.size());
    for (const Value value : callee.region.body) copy.body.push_back(importer_.Copy(value));

    const Instruction& exit = module_[copy.exit()];
    if (exit.op == Op::Return || exit.op == Op::ReturnValue) {
      copy.body.pop_back();
      for (const Value value : copy.body) Place(value, builder, is_in_loop);
      if (exit.op == Op::ReturnValue) module_.Replace(call, exit.args[0]);
      return;
    }
    // The callee never returns. In an If, its exit does not end the caller's region.
    Expand(copy, is_in_loop);
    module_.construct(builder.If(module_.Bool(true))).regions = {
        std::move(copy), {.body = {module_.Add(Op::Yield, {})}}};
    module_.Replace(call, module_.Undef(callee.return_type));
  }

  Module& module_;
  Function& entry_;
  Importer importer_;
  FunctionMap<Summary> summaries_;
};

}  // namespace

bool InlineCalls(Module& module, Diagnostics& diagnostics) {
  Inliner inliner(module);
  if (inliner.InlinedSize(module.entry) > kMaxInlinedInstructions) {
    diagnostics.Error("inlined-size", module[module.entry].position,
                      fmt::format("the {} stage would have more than {} instructions, the limit on "
                                  "size after inlining",
                                  Name(module.stage), kMaxInlinedInstructions));
    return false;
  }
  if (module.functions.size() > 1) inliner.Run();
  return true;
}

}  // namespace glsl_link::lowering
