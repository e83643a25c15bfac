#include "ir/validator.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

class Validator {
 public:
  Validator(const Module& module, uint8_t form)
      : module_(module), form_(form), visible_(module.value_count()) {}

  std::optional<std::string> Run() {
    for (const Value global : module_.globals) CheckGlobal(global);
    for (const FunctionId id : module_.functions) listed_[id] = true;
    for (const FunctionId id : module_.functions) {
      function_ = &module_[id];
      if (function_->is_import()) continue;
      Show(function_->locals, true);
      CheckRegion(function_->region, {});
      Show(function_->locals, false);
    }
    return fault_;
  }

 private:
  // The values that each kind of exit gives its arguments to; null where it is not allowed.
  struct Targets {
    const std::vector<Value>* yield = nullptr;
    const std::vector<Value>* break_loop = nullptr;
    const std::vector<Value>* break_switch = nullptr;
    const std::vector<Value>* continuing = nullptr;
    bool in_continuing = false;
  };

  bool Expect(bool holds, Value value, std::string_view what) {
    if (!holds && !fault_) {
      fault_ = fmt::format("{} in '{}' (line {}) {}", Name(module_[value].op),
                           function_ != nullptr ? function_->name : module_.symbol(value).name,
                           module_[value].position.line, what);
    }
    return holds;
  }

  void Show(const std::vector<Value>& values, bool visible) {
    for (const Value value : values) visible_[value] = visible;
  }

  void CheckGlobal(Value global) {
    Expect(!visible_[global], global, "is listed twice");
    visible_[global] = true;
    if (Is(module_[global].op, kSpecConstant)) return;
    if (!Expect(module_[global].op == Op::Variable && IsPointer(global), global, "is no global")) {
      return;
    }
    const StorageClass storage = module_.StorageOf(global);
    const bool is_interface = storage == StorageClass::Input || storage == StorageClass::Output;
    const bool is_block = module_[module_.InnermostOf(global)].is_block();
    Expect((form_ & kFlatInterface) == 0 || !is_interface || !is_block, global, "is a block");
  }

  bool IsPointer(Value value) const { return module_[module_.TypeOf(value)].is_pointer(); }

  // An import takes an image of any format, for which the linker then copies its definition.
  bool IsImage(Value value) const {
    return IsPointer(value) && module_[module_.InnermostOf(value)].op == Op::TypeImage;
  }

  bool IsVisible(Value value) const {
    const Op op = module_[value].op;
    if (op == Op::Alias) return false;
    return visible_[value] || Is(op, kConstant) || Is(op, kSpecConstant) || op == Op::Undef ||
           op == Op::String || op == Op::ExtInstImport;
  }

  void CheckRegion(const Region& region, const Targets& targets) {
    if (!Expect(!region.body.empty(), {}, "has an empty region")) return;
    Show(region.parameters, true);
    for (const Value value : region.body) {
      const Op op = module_[value].op;
      Expect(op != Op::Alias && op != Op::Nop && !visible_[value], value, "must not stand here");
      Expect(Is(op, kExit) == (value == region.exit()), value, "breaks the rule of one last exit");
      for (const Value arg : module_[value].args) {
        if (!IsVisible(arg)) {
          Expect(false, value, fmt::format("uses a {} that it cannot see", Name(module_[arg].op)));
        }
      }
      if (Is(op, kConstruct)) {
        CheckConstruct(value, targets);
        Show(module_.construct(value).results, true);
      } else if (Is(op, kExit)) {
        CheckExit(value, targets);
      } else {
        CheckOperation(value);
      }
      visible_[value] = true;
    }
    for (const Value value : region.body) {
      if (Is(module_[value].op, kConstruct)) Show(module_.construct(value).results, false);
    }
    Show(region.body, false);
    Show(region.parameters, false);
  }

  void CheckConstruct(Value value, Targets targets) {
    const Instruction& instruction = module_[value];
    const Construct& construct = module_.construct(value);
    const std::vector<Region>& regions = construct.regions;
    for (const Value result : construct.results) {
      Expect(module_[result].op == Op::Result && module_.types.IsData(module_.TypeOf(result)),
             value, "has a result that is not plain data");
    }
    const bool has_regions = instruction.op == Op::Switch ? !regions.empty() : regions.size() == 2;
    if (!Expect(has_regions, value, "has the wrong number of regions")) return;
    if (instruction.op == Op::Loop) {
      CheckArguments(value, &regions[0].parameters);
      CheckRegion(regions[0], {&regions[1].parameters, &construct.results, nullptr,
                               &regions[1].parameters, targets.in_continuing});
      CheckRegion(regions[1], {.yield = &regions[0].parameters, .in_continuing = true});
      return;
    }
    if (!Expect(instruction.args.size() == 1, value, "needs one argument")) return;
    const TypeInfo& selector = module_[module_.TypeOf(instruction.args[0])];
    Expect(instruction.op == Op::If ? selector.is_bool() : selector.is_int(), value,
           "selects on the wrong type");
    targets.yield = &construct.results;
    if (instruction.op == Op::Switch) targets.break_switch = &construct.results;
    for (const Region& region : regions) {
      const bool is_case = instruction.op == Op::Switch && &region != &regions.back();
      Expect(region.labels.empty() != is_case && region.parameters.empty(), value,
             "has the wrong labels or parameters");
      CheckRegion(region, targets);
    }
  }

  void CheckExit(Value value, const Targets& targets) {
    const Instruction& exit = module_[value];
    switch (exit.op) {
      case Op::Yield:
        return CheckArguments(value, targets.yield);
      case Op::BreakLoop:
        return CheckArguments(value, targets.break_loop);
      case Op::BreakSwitch:
        return CheckArguments(value, targets.break_switch);
      case Op::Continue:
        return CheckArguments(value, targets.continuing);
      case Op::Return:
        Expect(module_[function_->return_type].op == Op::TypeVoid, value, "lacks a value");
        break;
      case Op::ReturnValue:
        Expect(exit.args.size() == 1 && module_.TypeOf(exit.args[0]) == function_->return_type,
               value, "has the wrong type");
        break;
      default:
        break;
    }
    Expect(!targets.in_continuing || exit.op == Op::Unreachable, value,
           "leaves a continuing region");
  }

  void CheckArguments(Value value, const std::vector<Value>* receivers) {
    if (!Expect(receivers != nullptr, value, "has nowhere to go")) return;
    const auto type_of = [&](Value each) { return module_.TypeOf(each); };
    Expect(std::ranges::equal(module_[value].args, *receivers, {}, type_of, type_of), value,
           "has the wrong arguments");
  }

  void CheckOperation(Value value) {
    const Instruction& instruction = module_[value];
    const std::span<const Value> args = instruction.args;
    Expect(GrammarOf(instruction.op).has_type == static_cast<bool>(instruction.type), value,
           "has the wrong kind of result");
    if (instruction.op == Op::Load) {
      Expect(!args.empty() && IsPointer(args[0]) && module_.PointeeOf(args[0]) == instruction.type,
             value, "has the wrong type");
    } else if (instruction.op == Op::Store) {
      Expect(args.size() >= 2 && IsPointer(args[0]) &&
                 module_.PointeeOf(args[0]) == module_.TypeOf(args[1]),
             value, "has the wrong type");
    } else if (IsAccessChain(instruction.op)) {
      Expect(IsWellTypedChain(value), value, "has the wrong type");
    } else if (instruction.op == Op::FunctionCall) {
      Expect((form_ & kNoCalls) == 0, value, "is a call");
      if (!Expect(instruction.literals.size() == 1 && listed_[module_.CalleeOf(value)], value,
                  "has no callee")) {
        return;
      }
      const Function& callee = module_[module_.CalleeOf(value)];
      Expect(instruction.type == callee.return_type, value, "has the wrong type");
      Expect(std::ranges::equal(args, callee.region.parameters,
                                [&](Value arg, Value parameter) {
                                  return module_.TypeOf(arg) == module_.TypeOf(parameter) ||
                                         (callee.is_import() && IsImage(arg) && IsImage(parameter));
                                }),
             value, "has the wrong arguments");
    }
  }

  bool IsWellTypedChain(Value chain) const {
    const std::span<const Value> args = module_[chain].args;
    if (args.empty() || !IsPointer(args[0]) || !IsPointer(chain)) return false;
    Type type = module_.PointeeOf(args[0]);
    for (const Value index : args.subspan(1)) {
      const uint64_t member = module_.BitsOf(index).value_or(~0U);
      if (module_[type].is_struct() && member >= module_[type].members.size()) return false;
      type = module_.types.Part(type, static_cast<uint32_t>(member));
    }
    return type == module_.PointeeOf(chain) &&
           module_.StorageOf(chain) == module_.StorageOf(args[0]);
  }

  const Module& module_;
  const uint8_t form_;
  ValueMap<bool> visible_;
  FunctionMap<bool> listed_;
  const Function* function_ = nullptr;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> Validate(const Module& module, uint8_t form) {
  return Validator(module, form).Run();
}

}  // namespace glsl_link::ir
