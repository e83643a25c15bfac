// Where one arm of an If always returns, the rest of the function moves into the other arm. Failing
// that, the rest goes into a Switch with one case, and a return is a break; from inside a loop or
// another switch it also sets a flag, which is tested on the way out.
#include "lowering/lower_returns.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

// Each move nests the rest one level deeper.
constexpr uint32_t kMaxMoves = 24;

bool IsReturn(Op op) { return op == Op::Return || op == Op::ReturnValue; }

class ReturnLowering {
 public:
  ReturnLowering(Module& module, Function& function) : module_(module), function_(function) {}

  void Run() {
    Region& region = function_.region;
    FindReturns(region);
    if (returning_.empty()) return;
    std::ranges::sort(returning_);
    if (module_[function_.return_type].op != Op::TypeVoid) {
      result_ = AddLocal(function_.return_type, "result");
      module_[result_].flags = function_.flags;
    }
    LowerTail(region, 0);
    Builder builder(module_, region.body);
    if (module_[region.exit()].op == Op::Yield) {
      region.body.pop_back();
      builder.flags = function_.flags;
      if (result_) {
        builder.Emit(Op::ReturnValue, {}, {builder.Load(result_)});
      } else {
        builder.Emit(Op::Return, {});
      }
    }
    if (has_returned_) {
      region.body.insert(region.body.begin(),
                         module_.Add(Op::Store, {}, {has_returned_, module_.Bool(false)}));
    }
  }

 private:
  bool FindReturns(const Region& region) {
    bool found = IsReturn(module_[region.exit()].op);
    for (const Value value : region.body) {
      if (!Is(module_[value].op, kConstruct)) continue;
      bool is_inside = false;
      for (const Region& nested : module_.construct(value).regions)
        is_inside |= FindReturns(nested);
      if (is_inside) returning_.push_back(value);
      found |= is_inside;
    }
    return found;
  }

  bool HoldsReturn(Value value) const { return std::ranges::binary_search(returning_, value); }

  Value AddLocal(Type type, const char* name) {
    return function_.locals.emplace_back(module_.AddVariable(StorageClass::Function, type, name));
  }

  // Takes a region's return away, and keeps its value.
  Builder TakeReturn(Region& region) {
    const Value exit = region.exit();
    region.body.pop_back();
    Builder builder(module_, region.body);
    builder.Imitate(exit);
    if (module_[exit].op == Op::ReturnValue) builder.Store(result_, module_[exit].args[0]);
    return builder;
  }

  // For a region after whose Yield the function has nothing left to do.
  void LowerTail(Region& region, uint32_t moves) {
    std::vector<Value>& body = region.body;
    const auto first = std::ranges::find_if(body, [&](Value value) { return HoldsReturn(value); });
    if (first == body.end()) {
      if (IsReturn(module_[region.exit()].op)) TakeReturn(region).Emit(Op::Yield, {});
      return;
    }
    Value construct = *first;
    std::vector<Value> rest(first + 1, body.end());
    body.erase(first, body.end());
    Builder builder(module_, body);
    builder.Imitate(construct);
    const bool is_plain = module_.construct(construct).results.empty();
    if (!is_plain ||
        !(OnlyEnds(rest, builder) || (moves < kMaxMoves && MoveIntoArm(rest, construct)))) {
      rest.insert(rest.begin(), construct);
      construct = module_.Add(Op::Switch, {}, {module_.Int(0)});
      module_.construct(construct).regions.push_back({.body = std::move(rest)});
    }
    for (Region& nested : module_.construct(construct).regions) {
      if (module_[construct].op == Op::If) {
        LowerTail(nested, moves + 1);
      } else {
        BreakOut(nested, construct, false);
      }
    }
    builder.Append(construct);
    builder.Emit(Op::Yield, {});
  }

  // Whether `rest` does nothing but end. What it returns can then be set beforehand.
  bool OnlyEnds(const std::vector<Value>& rest, Builder& builder) const {
    const Instruction& exit = module_[rest[0]];
    if (exit.op == Op::ReturnValue) builder.Store(result_, exit.args[0]);
    return IsReturn(exit.op) || exit.op == Op::Yield || exit.op == Op::Unreachable;
  }

  bool MoveIntoArm(const std::vector<Value>& rest, Value branch) {
    if (module_[branch].op != Op::If) return false;
    std::vector<Region>& arms = module_.construct(branch).regions;
    const auto yields = [&](const Region& arm) { return module_[arm.exit()].op == Op::Yield; };
    if (yields(arms[0]) == yields(arms[1])) return false;
    std::vector<Value>& body = arms[yields(arms[0]) ? 0 : 1].body;
    body.pop_back();
    body.insert(body.end(), rest.begin(), rest.end());
    return true;
  }

  void Break(Value construct, Builder& builder) {
    std::vector<Value> args;
    for (const Value result : module_.construct(construct).results) {
      args.push_back(module_.Undef(module_.TypeOf(result)));
    }
    builder.Emit(module_[construct].op == Op::Loop ? Op::BreakLoop : Op::BreakSwitch, {}, args);
  }

  // Turns the returns in `region` into breaks from `construct`, the innermost loop or switch.
  void BreakOut(Region& region, Value construct, bool sets_flag) {
    const std::vector<Value> old = std::exchange(region.body, {});
    Builder builder(module_, region.body);
    for (const Value value : old) {
      builder.Append(value);
      if (!HoldsReturn(value)) continue;
      const bool is_if = module_[value].op == Op::If;
      if (!is_if && !has_returned_) has_returned_ = AddLocal(module_.types.Bool(), "has_returned");
      for (Region& nested : module_.construct(value).regions) {
        BreakOut(nested, is_if ? construct : value, sets_flag || !is_if);
      }
      if (is_if) continue;
      builder.Imitate(value);
      Construct& test = module_.construct(builder.If(builder.Load(has_returned_)));
      Builder leaving(module_, test.regions[0].body);
      Break(construct, leaving);
      Builder(module_, test.regions[1].body).Emit(Op::Yield, {});
    }
    if (!IsReturn(module_[region.exit()].op)) return;
    Builder leaving = TakeReturn(region);
    if (sets_flag) leaving.Store(has_returned_, module_.Bool(true));
    Break(construct, leaving);
  }

  Module& module_;
  Function& function_;
  std::vector<Value> returning_;  // The constructs that hold a return.
  Value result_, has_returned_;
};

}  // namespace

void LowerReturns(Module& module, Function& function) { ReturnLowering(module, function).Run(); }

}  // namespace glsl_link::lowering
