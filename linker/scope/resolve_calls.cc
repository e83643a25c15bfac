// Finds the definition that each call reaches: by exact signature, else by the implicit conversions
// that the caller's version allows (GLSL 4.60, 4.1.10 and 6.1).
#include <algorithm>
#include <optional>
#include <utility>

#include "ir/walk.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

std::string_view NameOfCallable(Callable function) { return function.signature->name; }

// Best first. kNone is no conversion at all.
enum class Conversion : uint8_t {
  kExact,
  kFloatToDouble,
  kIntToFloat,
  kIntToDouble,
  kOther,
  kNone
};

bool IsBetter(Conversion left, Conversion right) {
  return left < right && (left <= Conversion::kFloatToDouble || right != Conversion::kOther);
}

struct ConversionRules {
  bool to_float = false;
  bool to_unsigned = false;
  bool ranked = false;  // Otherwise a call that two conversions fit is ambiguous.
};

ConversionRules ConversionRulesOf(const Declarations& caller) {
  const auto enables = [&](std::string_view extension) {
    return std::ranges::find(caller.extensions, extension) != caller.extensions.end();
  };
  if (caller.version.is_es()) {
    const bool converts = enables("GL_EXT_shader_implicit_conversions");
    return {converts, converts, converts};
  }
  const bool modern = caller.version.number >= 400 || enables("GL_ARB_gpu_shader5");
  return {caller.version.number >= 120, modern, modern};
}

Conversion FindConversion(const DeclaredType& from, const DeclaredType& to,
                          const ConversionRules& rules) {
  using Kind = DeclaredType::Kind;
  if (from.name == to.name && from.dimensions == to.dimensions) return Conversion::kExact;
  const bool from_integer = from.kind == Kind::kInt || from.kind == Kind::kUint;
  if (!from.dimensions.empty() || !to.dimensions.empty() || from.rows != to.rows ||
      from.columns != to.columns || from.bits > to.bits || !rules.to_float) {
    return Conversion::kNone;
  }
  if (to.kind == Kind::kFloat && from.kind == Kind::kFloat) return Conversion::kFloatToDouble;
  if (to.kind == Kind::kFloat && from_integer) {
    return to.bits == 64 ? Conversion::kIntToDouble : Conversion::kIntToFloat;
  }
  const bool widens = to.kind == from.kind && from_integer;
  const bool drops_sign = to.kind == Kind::kUint && from.kind == Kind::kInt && rules.to_unsigned;
  return widens || drops_sign ? Conversion::kOther : Conversion::kNone;
}

struct Candidate {
  Callable definition;
  std::vector<Conversion> conversions;  // One for each parameter.
};

std::optional<Candidate> FitDefinition(const Signature& prototype, Callable definition,
                                       const ConversionRules& rules) {
  const std::vector<Parameter>& parameters = definition.signature->parameters;
  if (parameters.size() != prototype.parameters.size()) return std::nullopt;
  Candidate candidate{definition};
  for (size_t index = 0; index < parameters.size(); ++index) {
    const DeclaredType& given = prototype.parameters[index].type;
    const Parameter& taken = parameters[index];
    const Conversion conversion = taken.direction == Parameter::Direction::kOut
                                      ? FindConversion(taken.type, given, rules)
                                      : FindConversion(given, taken.type, rules);
    // No two types convert both ways.
    const bool both_ways = taken.direction == Parameter::Direction::kInOut;
    if (conversion == Conversion::kNone || (both_ways && conversion != Conversion::kExact)) {
      return std::nullopt;
    }
    candidate.conversions.push_back(conversion);
  }
  return candidate;
}

bool Beats(const Candidate& left, const Candidate& right) {
  bool better = false;
  for (size_t index = 0; index < left.conversions.size(); ++index) {
    if (IsBetter(right.conversions[index], left.conversions[index])) return false;
    better = better || IsBetter(left.conversions[index], right.conversions[index]);
  }
  return better;
}

std::vector<Callable> FindByConversion(const StageScope& stage, Callable prototype) {
  const ConversionRules rules = ConversionRulesOf(stage.units[prototype.unit]->declarations);
  std::vector<Candidate> candidates;
  for (const Callable definition : DefinitionsNamed(stage, prototype.signature->name)) {
    if (std::optional<Candidate> fit = FitDefinition(*prototype.signature, definition, rules)) {
      candidates.push_back(std::move(*fit));
    }
  }
  std::vector<Callable> best;
  for (const Candidate& candidate : candidates) {
    const auto beats_it = [&](const Candidate& other) { return Beats(other, candidate); };
    if (!rules.ranked || std::ranges::none_of(candidates, beats_it)) {
      best.push_back(candidate.definition);
    }
  }
  return best;
}

// Follows calls from `main` and from every initialiser, each function once.
class CallFollower {
 public:
  explicit CallFollower(StageScope& stage) : stage_(stage) {
    for (const Unit* unit : stage.units) seen_.emplace_back(unit->declarations.functions.size());
  }

  void Run() {
    if (stage_.entry) Visit(stage_.entry, {});
    for (uint32_t unit = 0; unit < stage_.units.size(); ++unit) FollowInitializer(unit);
    for (size_t followed = 0; followed < stage_.reachable.size();) {  // It grows meanwhile.
      const Callable caller = stage_.reachable[followed++];
      for (const Signature::Call& call : caller.signature->calls) {
        Visit({caller.unit, &FunctionsOf(caller.unit)[call.callee]}, call.position);
      }
    }
  }

 private:
  const std::vector<Signature>& FunctionsOf(uint32_t unit) const {
    return stage_.units[unit]->declarations.functions;
  }

  void FollowInitializer(uint32_t unit) {
    const Module& module = stage_.units[unit]->module;
    FunctionMap<const Instruction*> first_call;
    ForEachInstruction(module, module[module.initializer].region, [&](Value value) {
      if (module[value].op != Op::FunctionCall || first_call[module.CalleeOf(value)]) return;
      first_call[module.CalleeOf(value)] = &module[value];
    });
    for (const Signature& function : FunctionsOf(unit)) {
      const Instruction* call = std::as_const(first_call)[function.function];
      if (call != nullptr) Visit({unit, &function}, call->position);
    }
  }

  void Visit(Callable function, Position call) {
    const size_t index = function.signature - FunctionsOf(function.unit).data();
    if (seen_[function.unit][index]) return;
    seen_[function.unit][index] = true;
    if (function.signature->defined) {
      stage_.reachable.push_back(function);
      return;
    }
    std::vector<Callable> matches = FindDefinitions(stage_, function);
    if (matches.size() == 1) Visit(matches[0], call);
    stage_.external_calls.push_back({function, call, std::move(matches)});
  }

  StageScope& stage_;
  std::vector<std::vector<bool>> seen_;
};

}  // namespace

std::span<const Callable> DefinitionsNamed(const StageScope& stage, std::string_view name) {
  return {std::ranges::lower_bound(stage.definitions, name, {}, NameOfCallable),
          std::ranges::upper_bound(stage.definitions, name, {}, NameOfCallable)};
}

bool SameParameterTypes(const Signature& left, const Signature& right) {
  return std::ranges::equal(
      left.parameters, right.parameters, [](const Parameter& one, const Parameter& other) {
        const bool is_stripped = one.type.name.empty() || other.type.name.empty();
        if (is_stripped) return !CompareTypes(one.type, other.type, Names::kNone);
        return one.type.name == other.type.name && one.type.dimensions == other.type.dimensions;
      });
}

std::vector<Callable> FindDefinitions(const StageScope& stage, Callable function) {
  if (function.signature->defined) return {function};
  for (const Callable definition : DefinitionsNamed(stage, function.signature->name)) {
    if (SameParameterTypes(*definition.signature, *function.signature)) return {definition};
  }
  return FindByConversion(stage, function);
}

void ResolveCalls(StageScope& stage) {
  for (uint32_t unit = 0; unit < stage.units.size(); ++unit) {
    for (const Signature& function : stage.units[unit]->declarations.functions) {
      // A function that a SPIR-V module does not export has no name.
      if (function.defined && !function.name.empty())
        stage.definitions.push_back({unit, &function});
    }
  }
  std::ranges::stable_sort(stage.definitions, {}, NameOfCallable);
  if (const auto mains = DefinitionsNamed(stage, "main"); !mains.empty()) stage.entry = mains[0];
  CallFollower(stage).Run();
}

}  // namespace glsl_link::linker
