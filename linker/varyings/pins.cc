#include "linker/varyings/pins.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "ir/declarations.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"
#include "lowering/entry_code.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

// A name covers the pieces below it, as "Block" does its members, and the variable that it is a
// part of, as "array[1]" does "array".
bool IsNamedBy(const Symbol& symbol, const std::string& name) {
  const auto holds = [](std::string_view whole, std::string_view part) {
    return part.starts_with(whole) &&
           (part.size() == whole.size() || part[whole.size()] == '.' || part[whole.size()] == '[');
  };
  if (symbol.declaration != nullptr && symbol.declaration->name == name) return true;
  const bool is_whole_block = symbol.declaration != nullptr && symbol.declaration->is_block() &&
                              symbol.declaration->name == symbol.name;
  const std::string& own = is_whole_block ? symbol.declaration->link_name() : symbol.name;
  return holds(name, own) || holds(own, name);
}

bool AsksForSampleRate(const Module& module, Value input) {
  const Decorations& decorations = module.symbol(input).decorations;
  return decorations.Has(Decoration::Sample) || decorations.built_in() == BuiltIn::SampleId ||
         decorations.built_in() == BuiltIn::SamplePosition;
}

}  // namespace

bool HasSpecializedSize(const Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_array()) return !info.sizes.empty() || HasSpecializedSize(module, info.element);
  return std::ranges::any_of(info.members, [&](const StructMember& member) {
    return HasSpecializedSize(module, member.type);
  });
}

void PinOuterInterface(Module& module, StorageClass storage) {
  for (const Value variable : UserInterface(module, storage)) module.symbol(variable).pinned = true;
}

bool IsCaptured(const Module& producer, Value output) {
  const auto has_offset = [](const Decorations& decorations) {
    return decorations.Has(Decoration::Offset);
  };
  const TypeInfo& type = producer[producer.InnermostOf(output)];
  return has_offset(producer.symbol(output).decorations) ||
         (type.is_block() &&
          std::ranges::any_of(type.members, has_offset, &StructMember::decorations));
}

std::optional<std::string> WhyPinned(const Boundary& boundary, const Varying& varying,
                                     const std::vector<std::string>& keep) {
  const Module& producer = boundary.producer;
  const Module& consumer = boundary.consumer;
  if (varying.pin || !varying.output) return varying.pin;
  const Symbol& output = producer.symbol(varying.output);
  const Symbol& input = consumer.symbol(varying.input);
  if (IsCaptured(producer, varying.output)) return "transform feedback captures it";
  for (const std::string& name : keep) {
    if (IsNamedBy(output, name) || IsNamedBy(input, name)) return "--keep names it";
  }
  if (input.pinned) return "it makes the fragment stage run for each sample";
  if (producer.Has(Capability::GeometryShaderPassthroughNV) ||
      consumer.Has(Capability::GeometryShaderPassthroughNV)) {
    return "the geometry stage passes it through";
  }
  if (!producer[varying.output].args.empty()) return "it has an initial value";
  if (output.decorations.Has(Decoration::PerViewNV)) return "it has a value for each view";
  if (HasSpecializedSize(producer, producer.PointeeOf(varying.output))) {
    return "a specialisation constant gives its size";
  }
  return std::nullopt;
}

void CheckKeptNames(const Program& program, const std::vector<std::string>& keep,
                    Diagnostics& diagnostics) {
  for (const std::string& name : keep) {
    const auto declares_it = [&](const LinkedStage& stage) {
      const Module& module = stage.module;
      return std::ranges::any_of(module.globals, [&](Value global) {
        const bool is_varying = IsVariableIn(module, global, StorageClass::Input) ||
                                IsVariableIn(module, global, StorageClass::Output);
        return is_varying && IsNamedBy(module.symbol(global), name);
      });
    };
    if (std::ranges::any_of(program.stages, declares_it)) continue;
    diagnostics.Warning("keep-name", {},
                        fmt::format("--keep names '{}', but no varying has that name", name));
  }
}

Value HoldSampleRate(Module& fragment) {
  if (!fragment.Has(Capability::SampleRateShading)) return {};
  const ValueMap<bool> used = FindUsedValues(fragment);
  Value held;
  for (const Value global : fragment.globals) {
    if (!used[global] || !IsVariableIn(fragment, global, StorageClass::Input) ||
        !AsksForSampleRate(fragment, global)) {
      continue;
    }
    if (!held || !LocationOf(fragment, global)) held = global;  // A built-in takes no slot.
  }
  if (!held) return {};
  fragment.symbol(held).pinned = true;

  const Value read = fragment.Add(Op::Load, fragment.PointeeOf(held), {held}, {kVolatileAccess});
  lowering::PrependToEntry(fragment, {read});
  return read;
}

void ReleaseSampleRate(Module& fragment, Value read) {
  if (!read) return;
  bool has_other = false;
  ForEachInstruction(fragment, [&](Value value) {
    const std::span<const Value> args = fragment[value].args;
    has_other |= value != read && !args.empty() && args[0] == fragment[read].args[0];
  });
  if (has_other) std::erase(fragment[fragment.entry].region.body, read);
}

}  // namespace glsl_link::linker::varyings
