#include "linker/join/join.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "ir/builder.h"
#include "ir/image_parameters.h"
#include "ir/importer.h"
#include "linker/join/retype.h"
#include "lowering/convert.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"
#include "lowering/trinary.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using lowering::Convert;

void DecorateWithNumbers(Decorations& decorations, const StageGlobal& global) {
  if (global.location) decorations.Set(Decoration::Location, global.location);
  if (global.component) decorations.Set(Decoration::Component, global.component);
  if (global.binding) decorations.Set(Decoration::Binding, global.binding);
  if (global.set) decorations.Set(Decoration::DescriptorSet, global.set);
}

// Makes a call through `prototype` fit `callee`. An argument of another type is converted, through
// a local if the callee takes a pointer; what comes back in that local is copied out.
Value CallWithConversions(Builder& builder, Function& caller, Value call, FunctionId callee,
                          const Signature& prototype) {
  Module& module = builder.module();
  std::vector<Value> args(module[call].args.begin(), module[call].args.end());
  std::vector<std::pair<Value, Value>> copies_out;
  const auto is_variable = [&](Value value) {
    const TypeInfo& type = module[module.TypeOf(value)];
    return type.is_pointer() && type.storage != StorageClass::PhysicalStorageBuffer;
  };
  for (size_t index = 0; index < args.size(); ++index) {
    const Value given = args[index];
    const Value parameter = module[callee].region.parameters[index];
    if (module.TypeOf(given) == module.TypeOf(parameter)) continue;
    // An image of another format cannot be converted: the callee is copied for it instead.
    if (is_variable(given) && module[module.InnermostOf(given)].op == Op::TypeImage) continue;
    const auto read_as = [&](Type type) {
      return Convert(builder, is_variable(given) ? builder.Load(given) : given, type);
    };
    if (!is_variable(parameter)) {
      args[index] = read_as(module.TypeOf(parameter));
      continue;
    }
    const Parameter::Direction direction = prototype.parameters[index].direction;
    const Type type = module.PointeeOf(parameter);
    args[index] = module.AddVariable(StorageClass::Function, type, "param");
    caller.locals.push_back(args[index]);
    if (direction != Parameter::Direction::kOut) builder.Store(args[index], read_as(type));
    if (direction >= Parameter::Direction::kOut) copies_out.emplace_back(args[index], given);
  }
  const Value result = builder.Call(callee, args);
  for (const auto& [local, given] : copies_out) {
    builder.Store(given, Convert(builder, builder.Load(local), module.PointeeOf(given)));
  }
  return Convert(builder, result, module.TypeOf(call));
}

class Joiner {
 public:
  Joiner(const StageScope& stage, JoinedStage& joined)
      : stage_(stage), module_(joined.module), variables_(joined.variables) {
    importers_.reserve(stage.units.size());
    for (const Unit* unit : stage.units) importers_.emplace_back(unit->module, module_);
    copies_.resize(stage.units.size());
  }

  void Run() {
    module_.stage = stage_.stage;
    for (const StageGlobal& global : stage_.globals) variables_.push_back(JoinGlobal(global));
    for (size_t unit = 0; unit < stage_.units.size(); ++unit) {
      for (const Value global : ModuleOf(unit).globals) importers_[unit].Import(global);
      importers_[unit].ImportRequirements();
    }
    CopyFunctions();
    if (stand_ins_) lowering::RedirectVariables(module_, *stand_ins_);
    FoldLooseBuiltInsIntoBlocks();
    if (!stage_.external_calls.empty()) ConnectExternalCalls();
  }

 private:
  struct PendingBody {
    uint32_t unit;
    FunctionId from, to;
  };
  struct Connection {
    FunctionId definition;
    const Signature* prototype = nullptr;
  };

  const Module& ModuleOf(size_t unit) const { return stage_.units[unit]->module; }

  Type ImportPointee(const Origin& origin) {
    return importers_[origin.unit_index].Import(
        origin.unit->module.PointeeOf(origin.global->variable));
  }

  // The first declaration gives the variable, and the others add what they know.
  Value JoinGlobal(const StageGlobal& global) {
    Value variable;
    Type type;
    for (const Origin& origin : global.origins) {
      const Value original = origin.global->variable;
      const Module& from = origin.unit->module;
      if (!original || from[original].op != Op::Variable) continue;
      if (!variable) {
        variable = importers_[origin.unit_index].Import(original);
        type = module_.PointeeOf(variable);
        continue;
      }
      module_.symbol(variable).decorations.Merge(from.symbol(original).decorations);
      if (module_[variable].args.empty() && !from[original].args.empty()) {
        module_.SetArgs(variable, {importers_[origin.unit_index].Import(from[original].args[0])});
      }
      if (global->is_block()) type = UniteBlocks(module_, type, ImportPointee(origin));
    }
    if (!variable) return {};
    if (global.merged) type = AsDeclared(module_, type, global);
    module_[variable].type = module_.types.Pointer(module_.StorageOf(variable), type);
    module_.symbol(variable).declaration = &*global;
    DecorateWithNumbers(module_.symbol(variable).decorations, global);
    MapOrigins(global, variable);
    return variable;
  }

  // Code that knows the variable by another type first gets a stand-in of that type.
  void MapOrigins(const StageGlobal& global, Value variable) {
    for (const Origin& origin : global.origins) {
      const Value original = origin.global->variable;
      if (!original) continue;
      Importer& importer = importers_[origin.unit_index];
      importer.Map(original, variable);
      if (ImportPointee(origin) == module_.PointeeOf(variable)) continue;
      const Value stand_in = module_.AddVariable(module_.StorageOf(variable), ImportPointee(origin),
                                                 origin.global->name);
      importer.Map(original, stand_in);
      if (!stand_ins_) stand_ins_.emplace();
      (*stand_ins_)[stand_in] = variable;
    }
  }

  void FoldLooseBuiltInsIntoBlocks() {
    for (size_t index = 0; index < variables_.size(); ++index) {
      const std::optional<size_t> block = stage_.globals[index].block;
      if (!block || !variables_[index]) continue;
      ValueMap<Value> targets;
      targets[variables_[index]] = variables_[*block];
      lowering::RedirectVariables(module_, targets);
      std::erase(module_.globals, std::exchange(variables_[index], {}));
    }
  }

  FunctionId CopyOf(uint32_t unit, FunctionId function) {
    FunctionId& copy = copies_[unit][function];
    if (!copy) {
      copy = importers_[unit].Declare(function);
      pending_.push_back({unit, function, copy});
    }
    return copy;
  }

  // Whatever another file calls is declared first, so that its own file's calls find the same copy.
  void CopyFunctions() {
    module_.entry = CopyOf(stage_.entry.unit, stage_.entry.signature->function);
    for (const ExternalCall& call : stage_.external_calls) {
      const Signature& prototype = *call.prototype.signature;
      if (!prototype.function) continue;
      const FunctionId import = importers_[call.prototype.unit].Declare(prototype.function);
      const Callable definition = call.matches[0];
      connections_[import] = {CopyOf(definition.unit, definition.signature->function), &prototype};
    }
    std::vector<FunctionId> initializers;
    for (uint32_t unit = 0; unit < stage_.units.size(); ++unit) {
      const Module& from = ModuleOf(unit);
      const bool does_something = from[from.initializer].region.body.size() > 1;
      if (does_something) initializers.push_back(CopyOf(unit, from.initializer));
    }
    while (!pending_.empty()) {
      const PendingBody body = pending_.back();
      pending_.pop_back();
      importers_[body.unit].ImportBody(body.from, body.to);
      for (const auto& [from, to] : importers_[body.unit].TakeDeclared()) {
        pending_.push_back({body.unit, from, to});
      }
    }
    CallAtStartOfMain(initializers);
  }

  // The file that has `main` goes last, as it is the one that builds on the others. Any file may
  // read a global to which another gives a constant, so those are stored first of all.
  void CallAtStartOfMain(std::vector<FunctionId> initializers) {
    std::vector<Value> prologue;
    Builder builder(module_, prologue);
    builder.position = module_[module_.entry].position;
    if (initializers.size() > 1) {
      for (const FunctionId initializer : initializers) {
        std::erase_if(module_[initializer].region.body, [&](Value value) {
          if (IsConstantInitializer(value)) builder.Append(value);
          return IsConstantInitializer(value);
        });
      }
      std::rotate(initializers.begin(), initializers.begin() + 1, initializers.end());
    }
    for (const FunctionId initializer : initializers) builder.Call(initializer, {});
    lowering::PrependToEntry(module_, prologue);
  }

  bool IsConstantInitializer(Value value) const {
    const Instruction& store = module_[value];
    return store.op == Op::Store && IsVariableIn(module_, store.args[0], StorageClass::Private) &&
           Is(module_[store.args[1]].op, kConstant);
  }

  void ConnectExternalCalls() {
    std::erase_if(module_.functions, [&](FunctionId id) { return module_[id].is_import(); });
    for (const FunctionId id : module_.functions) {
      RewriteInstructions(module_, module_[id].region, [&](Value value, Builder& builder) {
        if (module_[value].op != Op::FunctionCall) return true;
        const Connection connection = connections_[module_.CalleeOf(value)];
        if (!connection.definition) return true;
        module_.Replace(value, CallWithConversions(builder, module_[id], value,
                                                   connection.definition, *connection.prototype));
        return false;
      });
    }
    module_.ResolveAliases();
    SpecializeImageParameters(module_);
  }

  const StageScope& stage_;
  Module& module_;
  std::vector<Value>& variables_;
  std::vector<Importer> importers_;  // One for each unit.
  std::vector<FunctionMap<FunctionId>> copies_;
  std::vector<PendingBody> pending_;
  FunctionMap<Connection> connections_;       // For each import.
  std::optional<ValueMap<Value>> stand_ins_;  // The variable for each, if there are any.
};

// Shared blocks lie over each other, which no file that has only one of them says.
void AliasSharedBlocks(Module& module) {
  if (!module.Has(Capability::WorkgroupMemoryExplicitLayoutKHR)) return;
  const auto is_shared = [&](Value global) {
    return IsVariableIn(module, global, StorageClass::Workgroup);
  };
  if (std::ranges::count_if(module.globals, is_shared) < 2) return;
  for (const Value global : module.globals) {
    if (is_shared(global)) module.symbol(global).decorations.Set(Decoration::Aliased);
  }
}

bool HasAnyMode(const Module& module, std::initializer_list<ExecutionMode> kinds) {
  return std::ranges::any_of(kinds, [&](ExecutionMode kind) { return module.FindMode(kind); });
}

// SPIR-V lets either tessellation stage have the modes of both.
bool ControlStageHas(const ProgramScope& program, std::initializer_list<ExecutionMode> kinds) {
  const StageScope* control = program.Find(Stage::kTessControl);
  return control != nullptr && HasAnyMode(control->units[0]->module, kinds);
}

// Adds the execution modes that have a default and that no file declares.
void CompleteModes(Module& module, const StageScope& stage, const ProgramScope& program) {
  using enum ExecutionMode;
  const auto add_default = [&](std::initializer_list<ExecutionMode> kinds,
                               std::vector<uint32_t> literals = {}) {
    if (HasAnyMode(module, kinds) || ControlStageHas(program, kinds)) return;
    module.modes.push_back({*kinds.begin(), std::move(literals)});
  };
  switch (stage.stage) {
    case Stage::kTessEvaluation:
      add_default({SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd});
      add_default({VertexOrderCcw, VertexOrderCw});
      break;
    case Stage::kGeometry:
      add_default({Invocations}, {1});
      break;
    case Stage::kFragment: {
      std::erase_if(module.modes, [](const Mode& mode) {
        return mode.kind == OriginLowerLeft || mode.kind == OriginUpperLeft;
      });
      const bool upper = !program.is_opengl() || stage.FindQualifier("origin_upper_left");
      add_default({upper ? OriginUpperLeft : OriginLowerLeft});
      break;
    }
    case Stage::kTask:
    case Stage::kMesh:
    case Stage::kCompute:
      add_default({LocalSize, LocalSizeId}, {1, 1, 1});
      break;
    default:
      break;
  }
}

}  // namespace

JoinedStage JoinStage(const StageScope& stage, const ProgramScope& program) {
  JoinedStage joined;
  Joiner(stage, joined).Run();
  AliasSharedBlocks(joined.module);
  lowering::ExpandTrinaryFunctions(joined.module);
  CompleteModes(joined.module, stage, program);
  return joined;
}

}  // namespace glsl_link::linker
