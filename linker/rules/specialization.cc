// The files of a stage agree on their specialisation constants, and on the arrays that those size.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "ir/importer.h"
#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// constant-id (GLSL 4.11): the files of a stage share one value for each id.
void CheckConstantIds(const StageScope& stage, Diagnostics& diagnostics) {
  std::map<uint32_t, Origin> by_id;
  for (const StageGlobal& global : stage.globals) {
    for (const Origin& here : global.origins) {
      const Module& module = here.unit->module;
      const std::optional<uint32_t> id =
          module.symbol(here.global->variable).decorations.Get(Decoration::SpecId);
      if (!id) continue;
      const Origin there = by_id.try_emplace(*id, here).first->second;
      const Instruction& one = module[here.global->variable];
      const Instruction& other = there.unit->module[there.global->variable];
      const bool same_type = module[one.type] == there.unit->module[other.type];
      if (there.unit == here.unit ||
          (same_type && one.op == other.op && std::ranges::equal(one.literals, other.literals))) {
        continue;
      }
      diagnostics
          .Error("constant-id", PositionOf(here),
                 fmt::format("constant_id {} has another {} in {}", *id,
                             same_type ? "default value" : "type", there.unit->files[0]->name))
          .AddNote(PositionOf(there), "declared here");
    }
  }
}

// specialized-size (GLSL 4.11): such arrays have one type only if one expression sizes them.
class SizeChecker {
 public:
  SizeChecker(const StageScope& stage, Diagnostics& diagnostics)
      : stage_(stage), diagnostics_(diagnostics) {
    importers_.reserve(stage.units.size());
    for (const Unit* unit : stage.units) importers_.emplace_back(unit->module, common_);
  }

  void Run() {
    for (const StageGlobal& global : stage_.globals) {
      const Origin& first = global.origins[0];
      for (const Origin& other : global.origins) {
        if (SizesOf(other) == SizesOf(first)) continue;
        Report(Describe(*other.global), PositionOf(other), PositionOf(first));
      }
    }
    for (const ExternalCall& call : stage_.external_calls) {
      const Signature& prototype = *call.prototype.signature;
      if (call.matches.size() != 1 || !prototype.function ||
          SizesOf(call.prototype) == SizesOf(call.matches[0])) {
        continue;
      }
      Report(fmt::format("'{}'", prototype.name), prototype.position,
             call.matches[0].signature->position);
    }
  }

 private:
  using Sizes = std::vector<Value>;  // In `common_`.

  void AddSizes(uint32_t unit, Type type, Sizes& sizes) {
    const TypeInfo& info = stage_.units[unit]->module[type];
    for (const Value size : info.sizes) sizes.push_back(importers_[unit].Import(size));
    for (const StructMember& member : info.members) AddSizes(unit, member.type, sizes);
    const bool is_reference = info.is_pointer() && !info.name.empty();
    if (info.element && !is_reference) AddSizes(unit, info.element, sizes);
  }

  Sizes SizesOf(const Origin& origin) {
    Sizes sizes;
    AddSizes(origin.unit_index, origin.unit->module.TypeOf(origin.global->variable), sizes);
    return sizes;
  }

  Sizes SizesOf(Callable callable) {
    const Module& module = stage_.units[callable.unit]->module;
    const Function& function = module[callable.signature->function];
    Sizes sizes;
    AddSizes(callable.unit, function.return_type, sizes);
    for (const Value parameter : function.region.parameters) {
      AddSizes(callable.unit, module.TypeOf(parameter), sizes);
    }
    return sizes;
  }

  void Report(std::string_view subject, Position here, Position there) {
    diagnostics_
        .Error("specialized-size", here,
               fmt::format(
                   "an array of {} must be sized by the same specialization constant in each file",
                   subject))
        .AddNote(there, "the other declaration is here");
  }

  const StageScope& stage_;
  Diagnostics& diagnostics_;
  Module common_;                    // Equal constants of different files are one value here.
  std::vector<Importer> importers_;  // One for each unit.
};

bool HasSpecializationConstants(const Unit* unit) {
  return std::ranges::any_of(unit->module.globals, [&](Value global) {
    return Is(unit->module[global].op, kSpecConstant);
  });
}

}  // namespace

void CheckSpecialization(const StageScope& stage, Diagnostics& diagnostics) {
  if (stage.units.size() == 1 || std::ranges::none_of(stage.units, HasSpecializationConstants))
    return;
  const size_t errors = diagnostics.error_count();
  CheckConstantIds(stage, diagnostics);
  if (diagnostics.error_count() == errors) SizeChecker(stage, diagnostics).Run();
}

}  // namespace glsl_link::linker
