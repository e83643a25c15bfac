#include "ir/opt/simplify.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/exit_targets.h"
#include "ir/opt/folder.h"
#include "ir/opt/lanes.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

// A branch costs about this many operations, so up to this many run whether needed or not.
constexpr uint32_t kMaxSpeculated = 6;
constexpr uint32_t kDontFlatten = 0x2;

class Simplifier {
 public:
  explicit Simplifier(Module& module)
      : module_(module), folder_(module), memory_(folder_, module[module.entry]) {}

  void Run() {
    SimplifyRegion(module_[module_.entry].region, {});
    if (has_late_aliases_) module_.ResolveAliases();
  }

 private:
  using Edges = std::vector<Value>;  // The exits that go to one place.

  using Places = ExitTargets<Edges*>;

  struct Truth {
    Value value;
    uint32_t scope = 0;
  };

  void SimplifyRegion(Region& region, const Places& places, Value condition = {},
                      bool truth = false) {
    const std::vector<Value> old = std::exchange(region.body, {});
    region.body.reserve(old.size());
    folder_.Open(region.body);
    for (const Value parameter : region.parameters) folder_.Adopt(parameter);
    if (condition) Assume(condition, truth);
    if (const Value yield = PlaceBody(old, places)) {
      places.yield->push_back(folder_.Append(yield));
    }
    folder_.Close();
  }

  void Assume(Value condition, bool truth) {
    truths_[condition] = {module_.Bool(truth), folder_.scope()};
  }

  // Places all but a last Yield, which it returns; null if control does not get that far.
  Value PlaceBody(std::span<const Value> body, const Places& places) {
    for (const Value value : body) {
      Instruction& instruction = module_[value];
      for (Value& arg : instruction.args) arg = module_.Resolve(arg);
      folder_.Imitate(value);
      if (instruction.op == Op::Yield) return value;
      if (Is(instruction.op, kExit)) {
        PlaceExit(value, places);
      } else if (!Is(instruction.op, kConstruct)) {
        PlaceOperation(value);
      } else if (!(instruction.op == Op::If       ? PlaceIf(value, places)
                   : instruction.op == Op::Switch ? PlaceSwitch(value, places)
                                                  : PlaceLoop(value))) {
        break;
      }
    }
    return {};
  }

  void PlaceExit(Value exit, const Places& places) {
    Op& op = module_[exit].op;
    Edges* edges = places.Of(op);
    folder_.Append(exit);
    if (edges == nullptr) return;
    edges->push_back(exit);
    if (edges == places.yield) op = Op::Yield;
  }

  void PlaceOperation(Value value) {
    const Op op = module_[value].op;
    if (op == Op::Load) return module_.Replace(value, memory_.Load(value));
    if (op == Op::Store) return memory_.Store(value);
    if (Is(op, kPure) || Is(op, kDerivative)) return module_.Replace(value, folder_.Fold(value));
    if (!Is(op, kRemovable)) memory_.Forget();
    folder_.Append(value);
  }

  // Puts a region's instructions where its construct stood. Each Place function returns whether
  // control goes on after the construct.
  bool Splice(const Region& region, const std::vector<Value>& results, const Places& places) {
    const Value yield = PlaceBody(region.body, places);
    for (size_t index = 0; yield && index < results.size(); ++index) {
      module_.Replace(results[index], module_[yield].args[index]);
    }
    return static_cast<bool>(yield);
  }

  bool PlaceIf(Value value, const Places& places) {
    Construct& branch = module_.construct(value);
    std::vector<Region>& arms = branch.regions;
    Value& condition = module_[value].args[0];
    if (module_[condition].op == Op::LogicalNot) {
      condition = module_[condition].args[0];
      std::swap(arms[0], arms[1]);
    }
    if (const Truth known = truths_[condition]; known.value && folder_.IsOpen(known.scope)) {
      condition = known.value;
    }
    if (const std::optional<uint64_t> taken = module_.BitsOf(condition)) {
      return Splice(arms[*taken != 0 ? 0 : 1], branch.results, places);
    }
    const auto yields = [&](size_t arm) { return module_[arms[arm].exit()].op == Op::Yield; };
    if (yields(0) != yields(1)) return PlaceGuard(value, yields(0) ? 0 : 1, places);

    Edges edges;
    const Places inner = places.InSelection(Op::If, &edges);
    SimplifyRegion(arms[0], inner, condition, true);
    SimplifyRegion(arms[1], inner, condition, false);
    if (edges.size() == 2 && IsWorthFlattening(branch)) {
      Flatten(value);
      return true;
    }
    folder_.Append(value);
    return Land(branch.results, edges);
  }

  // One arm leaves, so the other may as well follow the If.
  bool PlaceGuard(Value value, size_t staying, const Places& places) {
    Construct& branch = module_.construct(value);
    const Value condition = module_[value].args[0];
    const std::vector<Value> results = std::exchange(branch.results, {});
    const Region rest =
        std::exchange(branch.regions[staying], {.body = {module_.Add(Op::Yield, {})}});
    const Places inner = places.InSelection(Op::If, nullptr);
    SimplifyRegion(branch.regions[1 - staying], inner, condition, staying == 1);
    folder_.Append(value);
    Assume(condition, staying == 0);
    return Splice(rest, results, places);
  }

  // What it costs to run `value` when its result is not needed; too much if that is not safe.
  uint32_t SpeculationCost(Value value) const {
    const Instruction& instruction = module_[value];
    const Op op = instruction.op;
    const auto is_constant = [&](Value index) { return module_.BitsOf(index).has_value(); };
    if (op == Op::Yield || IsMovement(op)) return 0;
    if (IsAccessChain(op) && std::ranges::all_of(instruction.args.subspan(1), is_constant))
      return 0;
    if (op == Op::Load && instruction.literals.empty() && module_.types.IsData(instruction.type) &&
        memory_.CanReadEarly(instruction.args[0])) {
      return 0;
    }

    const bool is_cheap = (Is(op, kPure | kLanewise) && !MayTrap(op)) || op == Op::Dot ||
                          op == Op::Bitcast || op == Op::Any || op == Op::All;
    return is_cheap ? 1 : kMaxSpeculated + 1;
  }

  bool IsWorthFlattening(const Construct& branch) const {
    if ((branch.control & kDontFlatten) != 0) return false;
    uint32_t cost = 0;
    for (const Region& arm : branch.regions) {
      if (arm.body.size() > 8 * kMaxSpeculated) return false;
      for (const Value value : arm.body) cost += SpeculationCost(value);
    }
    return cost <= kMaxSpeculated && std::ranges::all_of(branch.results, [&](Value result) {
             return module_[module_.types.Lane(module_.TypeOf(result))].is_scalar();
           });
  }

  void Flatten(Value value) {
    const Construct& branch = module_.construct(value);
    const Instruction& first = module_[PlaceBody(branch.regions[0].body, {})];
    const Instruction& second = module_[PlaceBody(branch.regions[1].body, {})];
    for (size_t index = 0; index < branch.results.size(); ++index) {
      const Value result = branch.results[index];
      const Type type = module_.TypeOf(result);
      module_[result].position = module_[value].position;
      folder_.Imitate(result);
      Value condition = module_[value].args[0];
      if (module_[type].is_vector() && module_.spirv_version < 0x10400) {
        const uint32_t count = module_[type].count;
        condition =
            folder_.Fold(Op::CompositeConstruct, module_.types.Vector(module_.types.Bool(), count),
                         std::vector<Value>(count, condition));
      }
      module_.Replace(result, folder_.Fold(Op::Select, type,
                                           {condition, first.args[index], second.args[index]}));
    }
  }

  bool PlaceSwitch(Value value, const Places& places) {
    Construct& choice = module_.construct(value);
    std::vector<Region>& cases = choice.regions;
    if (const std::optional<uint64_t> selector = module_.BitsOf(module_[value].args[0])) {
      const auto taken = std::find_if(cases.begin(), cases.end() - 1, [&](const Region& each) {
        return std::ranges::count(each.labels, *selector) > 0;
      });
      std::swap(*taken, cases.front());
      cases.resize(1);
      cases[0].labels.clear();
    }
    if (cases.size() == 1) {
      Op& last = module_[cases[0].exit()].op;
      if (last == Op::BreakSwitch) last = Op::Yield;
      if (!Leaves(cases[0], Op::BreakSwitch)) return Splice(cases[0], choice.results, places);
    }
    Edges edges;
    for (Region& each : cases) {
      SimplifyRegion(each, places.InSelection(Op::Switch, &edges));
    }
    folder_.Append(value);
    return Land(choice.results, edges);
  }

  // Whether an `exit` in `region` leaves the construct that owns the region.
  bool Leaves(const Region& region, Op exit) const {
    return std::ranges::any_of(region.body, [&](Value value) {
      const Op op = module_[value].op;
      if (op != Op::If && (op != Op::Switch || exit == Op::BreakSwitch)) return op == exit;
      return std::ranges::any_of(module_.construct(value).regions,
                                 [&](const Region& nested) { return Leaves(nested, exit); });
    });
  }

  // `do { ... } while (false)` is its body.
  bool RunsOnce(const Region& body) {
    Op& last = module_[body.exit()].op;
    if (last != Op::BreakLoop) return false;
    last = Op::Yield;
    if (!Leaves(body, Op::BreakLoop) && !Leaves(body, Op::Continue)) return true;
    last = Op::BreakLoop;
    return false;
  }

  bool PlaceLoop(Value value) {
    Construct& loop = module_.construct(value);
    Region& body = loop.regions[0];
    Region& continuing = loop.regions[1];
    if (RunsOnce(body)) {
      for (size_t index = 0; index < body.parameters.size(); ++index) {
        module_.Replace(body.parameters[index], module_[value].args[index]);
      }
      return Splice(body, loop.results, {});
    }
    folder_.ZeroUndefinedArguments(value);
    Edges breaks, continues, back;
    memory_.Forget();
    SimplifyRegion(body, Places::InLoopBody(&continues, &breaks));
    DropAgreedValues(continuing.parameters, continues);
    SimplifyRegion(continuing, {.yield = &back});
    if (!back.empty()) DropUnchangedParameters(value, continues, back[0]);
    folder_.Append(value);
    return Land(loop.results, breaks);
  }

  void DropUnchangedParameters(Value loop, const Edges& continues, Value back) {
    std::vector<Region>& regions = module_.construct(loop).regions;
    for (size_t index = 0; index < regions[0].parameters.size(); ++index) {
      Value& parameter = regions[0].parameters[index];
      const Value initial = module_[loop].args[index];
      const Value next = module_[back].args[index];
      const std::vector<Value>& between = regions[1].parameters;
      const bool is_passed_on = index < between.size() && between[index] == next &&
                                std::ranges::all_of(continues, [&](Value exit) {
                                  return module_[exit].args[index] == parameter;
                                });
      if (next != initial && !is_passed_on) continue;
      Drop(parameter, initial);
      has_late_aliases_ = true;
    }
  }

  // The receiver's place stays, unused, for the dead-code pass to remove.
  void Drop(Value& receiver, Value replacement) {
    const Value unused = module_.Add(module_[receiver].op, module_.TypeOf(receiver));
    module_.Replace(std::exchange(receiver, unused), replacement);
  }

  void DropAgreedValues(std::vector<Value>& receivers, const Edges& edges) {
    for (size_t index = 0; index < receivers.size(); ++index) {
      Value agreed;
      const bool all_agree = std::ranges::all_of(edges, [&](Value exit) {
        const Value arg = module_.Resolve(module_[exit].args[index]);
        if (module_[arg].op == Op::Undef) return true;
        if (!agreed) agreed = arg;
        return arg == agreed;
      });
      if (!all_agree || !folder_.IsVisible(agreed)) continue;
      Drop(receivers[index], agreed ? agreed : module_.Undef(module_.TypeOf(receivers[index])));
    }
  }

  bool Land(std::vector<Value>& results, const Edges& edges) {
    DropAgreedValues(results, edges);
    for (const Value result : results) folder_.Adopt(result);
    if (edges.empty()) folder_.Append(module_.Add(Op::Unreachable, {}));
    return !edges.empty();
  }

  Module& module_;
  Folder folder_;
  Memory memory_;
  ValueMap<Truth> truths_;
  bool has_late_aliases_ = false;
};

}  // namespace

void Simplify(Module& module) { Simplifier(module).Run(); }

}  // namespace glsl_link::ir
