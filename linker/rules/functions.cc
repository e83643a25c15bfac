// The functions of one stage: one main, one definition for each call, and no recursion.
#include <fmt/core.h>

#include <algorithm>

#include "ir/walk.h"
#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using Direction = Parameter::Direction;

std::string DescribeFunction(const Signature& function) {
  std::string parameters;
  for (const Parameter& parameter : function.parameters) {
    if (!parameters.empty()) parameters += ", ";
    if (parameter.direction == Direction::kOut) parameters += "out ";
    if (parameter.direction == Direction::kInOut) parameters += "inout ";
    parameters += TypeName(parameter.type);
  }
  return fmt::format("{}({})", function.name, parameters);
}

// function-redefined (GLSL 6.1).
void CheckOneDefinition(const StageScope& stage, Diagnostics& diagnostics) {
  for (const Callable definition : stage.definitions) {
    const Signature& function = *definition.signature;
    for (const Callable earlier : DefinitionsNamed(stage, function.name)) {
      if (earlier.unit == definition.unit) break;
      if (!SameParameterTypes(*earlier.signature, function)) continue;
      diagnostics
          .Error("function-redefined", function.position,
                 fmt::format("'{}' is defined twice in the {} stage", DescribeFunction(function),
                             Name(stage.stage)))
          .AddNote(earlier.signature->position, "the other definition is here");
      break;
    }
  }
}

// function-undefined (GLSL 6.1). A call that `main` never reaches needs no definition.
void ReportUndefined(const StageScope& stage, const ExternalCall& call, Diagnostics& diagnostics) {
  const Signature& prototype = *call.prototype.signature;
  NearMiss near_miss(prototype.name, diagnostics);
  Diagnostic& error =
      diagnostics.Error("function-undefined", call.position ? call.position : prototype.position,
                        fmt::format("no file of the {} stage defines '{}'", Name(stage.stage),
                                    DescribeFunction(prototype)));
  for (const Callable overload : DefinitionsNamed(stage, prototype.name)) {
    error.AddNote(overload.signature->position,
                  fmt::format("did you mean '{}'?", DescribeFunction(*overload.signature)));
  }
  if (!error.notes.empty() || !near_miss.is_looking()) return;
  for (const Callable other : stage.definitions) {
    near_miss.Offer(other.signature->name, other.signature->position);
  }
  near_miss.AddNote(error);
}

// function-ambiguous (GLSL 6.1).
void ReportAmbiguous(const ExternalCall& call, Diagnostics& diagnostics) {
  Diagnostic& error = diagnostics.Error(
      "function-ambiguous", call.position,
      fmt::format("the call of '{}' is ambiguous", DescribeFunction(*call.prototype.signature)));
  for (const Callable match : call.matches) {
    error.AddNote(match.signature->position,
                  fmt::format("it could mean '{}'", DescribeFunction(*match.signature)));
  }
}

// SPIR-V does not say which way a pointer parameter goes, nor what a struct's members are called.
std::optional<std::string> FindPrototypeFault(const Signature& prototype,
                                              const Signature& definition, bool involves_spirv) {
  const Names names = involves_spirv ? Names::kNone : Names::kAll;
  const auto describe = [](std::string_view subject, const Difference& difference) {
    return fmt::format("{}{} is {}, but {} in the definition", subject, difference.path,
                       difference.here, difference.there);
  };
  if (const auto difference = CompareTypes(prototype.return_type, definition.return_type, names)) {
    return describe("the result", *difference);
  }
  for (size_t index = 0; index < prototype.parameters.size(); ++index) {
    const Parameter& here = prototype.parameters[index];
    const Parameter& there = definition.parameters[index];
    constexpr const char* kDirections[] = {"'in'", "'in'", "'out'", "'inout'"};
    std::optional<Difference> difference;
    if (HasMembers(here.type)) difference = CompareTypes(here.type, there.type, names);
    const Direction most = std::max(here.direction, there.direction);
    const bool may_be_any = involves_spirv && most == Direction::kInOut;
    if (here.direction != there.direction && most >= Direction::kOut && !may_be_any) {
      difference = {.here = kDirections[static_cast<size_t>(here.direction)],
                    .there = kDirections[static_cast<size_t>(there.direction)]};
    }
    if (difference) return describe(fmt::format("parameter {}", index + 1), *difference);
  }
  return std::nullopt;
}

// function-prototype (GLSL 6.1).
void CheckPrototype(const StageScope& stage, const ExternalCall& call, Diagnostics& diagnostics) {
  const Signature& prototype = *call.prototype.signature;
  const Callable definition = call.matches[0];
  const bool involves_spirv =
      IsSpirv(*stage.units[definition.unit]) || IsSpirv(*stage.units[call.prototype.unit]);
  if (const auto fault = FindPrototypeFault(prototype, *definition.signature, involves_spirv)) {
    diagnostics
        .Error("function-prototype", prototype.position,
               fmt::format("in '{}', {}", DescribeFunction(prototype), *fault))
        .AddNote(definition.signature->position, "defined here");
  }
}

// recursion (GLSL 6.1.1): no cycle of calls, whether `main` reaches it or not.
class CycleFinder {
 public:
  CycleFinder(const StageScope& stage, Diagnostics& diagnostics)
      : stage_(stage), diagnostics_(diagnostics) {
    for (const Unit* unit : stage.units) states_.emplace_back(unit->declarations.functions.size());
  }

  void Search(Callable root) {
    if (StateOf(root) == State::kNew) Enter(root);
    while (!path_.empty()) {
      Frame& top = path_.back();
      const std::vector<Signature::Call>& calls = top.function.signature->calls;
      if (top.calls_done == calls.size()) {
        StateOf(top.function) = State::kDone;
        path_.pop_back();
        continue;
      }
      const uint32_t unit = top.function.unit;
      Callable callee{unit, &FunctionsOf(unit)[calls[top.calls_done++].callee]};
      if (!callee.signature->defined) {
        const std::vector<Callable> matches = FindDefinitions(stage_, callee);
        if (matches.size() != 1) continue;
        callee = matches[0];
      }
      if (StateOf(callee) == State::kOnPath) ReportCycle(callee);
      if (StateOf(callee) == State::kNew) Enter(callee);
    }
  }

 private:
  enum class State : uint8_t { kNew, kOnPath, kDone };
  struct Frame {
    Callable function;
    size_t calls_done = 0;

    Position last_call() const { return function.signature->calls[calls_done - 1].position; }
  };
  static constexpr size_t kMaxNotes = 8;

  const std::vector<Signature>& FunctionsOf(uint32_t unit) const {
    return stage_.units[unit]->declarations.functions;
  }

  State& StateOf(Callable function) {
    return states_[function.unit][function.signature - FunctionsOf(function.unit).data()];
  }

  std::string_view NameOf(Callable function) const {
    if (!function.signature->name.empty()) return function.signature->name;
    return PlainName(stage_.units[function.unit]->module[function.signature->function]);
  }

  void Enter(Callable function) {
    StateOf(function) = State::kOnPath;
    path_.push_back({function});
  }

  void ReportCycle(Callable start) {
    StateOf(start) = State::kDone;  // One cycle through it is enough.
    Diagnostic& error =
        diagnostics_.Error("recursion", path_.back().last_call(),
                           fmt::format("'{}' calls itself, which GLSL forbids", NameOf(start)));
    auto frame = std::ranges::find(path_, start.signature,
                                   [](const Frame& each) { return each.function.signature; });
    for (; frame + 1 != path_.end() && error.notes.size() < kMaxNotes; ++frame) {
      error.AddNote(frame->last_call(), fmt::format("'{}' calls '{}' here", NameOf(frame->function),
                                                    NameOf(frame[1].function)));
    }
  }

  const StageScope& stage_;
  Diagnostics& diagnostics_;
  std::vector<std::vector<State>> states_;
  std::vector<Frame> path_;
};

}  // namespace

void CheckFunctions(const StageScope& stage, Diagnostics& diagnostics) {
  if (!stage.entry) {  // main-missing (GLSL 6.1).
    diagnostics
        .Error("main-missing", PositionOf(stage),
               fmt::format("no file of the {} stage defines 'main'", Name(stage.stage)))
        .AddNote({}, "--syntax-only checks a file without linking it");
  }
  if (stage.units.size() > 1) CheckOneDefinition(stage, diagnostics);
  for (const ExternalCall& call : stage.external_calls) {
    if (call.matches.empty()) ReportUndefined(stage, call, diagnostics);
    if (call.matches.size() == 1) CheckPrototype(stage, call, diagnostics);
    if (call.matches.size() > 1) ReportAmbiguous(call, diagnostics);
  }
  CycleFinder finder(stage, diagnostics);
  for (const Callable function : stage.reachable) finder.Search(function);
  for (const Callable function : stage.definitions) finder.Search(function);
}

}  // namespace glsl_link::linker
