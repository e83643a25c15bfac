#include "codegen/source/varyings.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "ir/importer.h"
#include "ir/interface.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

constexpr std::array kInterpolation = {Decoration::Flat, Decoration::NoPerspective,
                                       Decoration::Centroid, Decoration::Sample};
constexpr std::array kWholeBlockDecorations = {Decoration::XfbBuffer, Decoration::XfbStride,
                                               Decoration::Stream, Decoration::Patch};

using VaryingSlot = std::tuple<uint32_t, uint32_t, bool>;

std::optional<VaryingSlot> SlotOf(const Module& module, Value global, StorageClass storage) {
  if (!IsVariableIn(module, global, storage)) return std::nullopt;
  const Decorations* decorations = &module.symbol(global).decorations;
  const auto& members = module[module.InnermostOf(global)].members;
  if (!decorations->Has(Decoration::Location) && !members.empty()) {
    decorations = &members[0].decorations;
  }
  const auto location = decorations->Get(Decoration::Location);
  if (!location) return std::nullopt;
  return VaryingSlot{*location, decorations->Get(Decoration::Component).value_or(0),
                     IsDecorated(module, global, Decoration::Patch)};
}

// The arrays of `shape`, down to `depth` of them, around `element`.
Type InArraysOf(Module& module, Type shape, size_t depth, Type element) {
  TypeInfo array = module[shape];
  if (depth == 0 || !array.is_array()) return element;
  array.element = InArraysOf(module, array.element, depth - 1, element);
  return module.types.Intern(std::move(array));
}

uint32_t LanesOfVariable(const Module& module, Value variable) {
  return module.types.LaneCount(module.InnermostOf(variable));
}

}  // namespace

std::vector<Varying> MatchVaryings(Module& producer, Module& consumer) {
  std::map<VaryingSlot, Value> inputs;
  for (const Value global : consumer.globals) {
    if (const auto slot = SlotOf(consumer, global, StorageClass::Input)) inputs[*slot] = global;
  }
  std::vector<Varying> varyings;
  for (const Value output : producer.globals) {
    const auto slot = SlotOf(producer, output, StorageClass::Output);
    if (!slot) continue;
    Value input = inputs[*slot];
    if (input && LanesOfVariable(consumer, input) < LanesOfVariable(producer, output)) {
      input = WidenVariable(consumer, input, LanesOfVariable(producer, output));
    }
    varyings.push_back({output, input});
    Decorations& decorations = producer.symbol(output).decorations;
    if (!input) {
      const Type lane = producer.types.Lane(producer.InnermostOf(output));
      if (consumer.stage == Stage::kFragment && producer[lane].is_int())
        decorations.Set(Decoration::Flat);
      continue;
    }
    for (const Decoration kind : kInterpolation) {
      decorations.Remove(kind);
      if (consumer.symbol(input).decorations.Has(kind)) decorations.Set(kind);
    }
  }
  return varyings;
}

void AddMatchingInput(const Module& producer, Module& fragment, Varying& varying) {
  const Type type = Importer(producer, fragment).Import(producer.PointeeOf(varying.output));
  varying.input =
      fragment.globals.emplace_back(fragment.AddVariable(StorageClass::Input, type, {}));
  fragment[varying.input].flags = producer[varying.output].flags & kRelaxed;
  Symbol& symbol = fragment.symbol(varying.input) = producer.symbol(varying.output);
  symbol.pinned = true;
  symbol.decorations.Remove(Decoration::Offset);
  for (const Decoration kind : kWholeBlockDecorations) symbol.decorations.Remove(kind);
}

void MentionInput(Module& module, Value input) {
  lowering::PrependToEntry(module, {module.Add(Op::Load, module.PointeeOf(input), {input})});
}

Value GatherIntoBlock(Module& module, std::span<const Value> variables,
                      const std::string& block_name, size_t depth) {
  TypeInfo block{.op = Op::TypeStruct, .name = block_name};
  block.decorations.Set(Decoration::Block);
  Decorations shared;
  ValueMap<bool> moved;
  ValueMap<Value> member_of;
  for (const Value variable : variables) {
    const Symbol& symbol = module.symbol(variable);
    StructMember member{module.PointeeOf(variable), symbol.name.substr(symbol.name.rfind('.') + 1),
                        symbol.decorations};
    for (size_t level = 0; level < depth; ++level) member.type = module[member.type].element;
    if ((module[variable].flags & kRelaxed) != 0)
      member.decorations.Set(Decoration::RelaxedPrecision);
    for (const Decoration kind : kWholeBlockDecorations) {
      if (member.decorations.Has(kind)) shared.Set(kind, member.decorations.Get(kind));
      member.decorations.Remove(kind);
    }
    moved[variable] = true;
    member_of[variable] = module.Int(static_cast<int32_t>(block.members.size()));
    block.members.push_back(std::move(member));
  }
  const Type type = InArraysOf(module, module.PointeeOf(variables[0]), depth,
                               module.types.Intern(std::move(block)));
  const Value gathered =
      lowering::CopyVariable(module, variables[0], module.StorageOf(variables[0]), type);
  module.symbol(gathered).decorations = shared;
  lowering::RedirectPointers(
      module, moved, [&](Builder& builder, Value variable, std::span<const Value> indices) {
        std::vector<Value> path(indices.begin(), indices.end());
        path.insert(path.begin() + static_cast<ptrdiff_t>(std::min(depth, path.size())),
                    member_of[variable]);
        return builder.AccessChain(gathered, path);
      });
  std::erase_if(module.globals, [&](Value global) { return moved[global]; });
  return module.globals.emplace_back(gathered);
}

Value ReplaceInnermost(Module& module, Value variable, Type innermost) {
  if (innermost == module.InnermostOf(variable)) return variable;
  const Value copy =
      lowering::CopyVariable(module, variable, module.StorageOf(variable),
                             module.types.WithInnermost(module.PointeeOf(variable), innermost));
  lowering::ReplaceVariable(module, variable, copy);
  return copy;
}

Value WidenVariable(Module& module, Value variable, uint32_t lanes) {
  const Type lane = module.types.Lane(module.InnermostOf(variable));
  return ReplaceInnermost(module, variable, module.types.Vector(lane, lanes));
}

}  // namespace glsl_link::codegen
