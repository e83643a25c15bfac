// The declarations of one global agree: those of a stage's files, and for uniforms and buffers
// those of the whole program.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ir/importer.h"
#include "linker/rules/qualification.h"
#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using Origins = std::span<const Origin>;

struct LayoutField {
  std::string_view name;
  std::optional<uint32_t> Qualifiers::*value;
};
constexpr LayoutField kLayoutFields[] = {
    {"location", &Qualifiers::location},     {"component", &Qualifiers::component},
    {"index", &Qualifiers::index},           {"set", &Qualifiers::set},
    {"binding", &Qualifiers::binding},       {"offset", &Qualifiers::offset},
    {"stream", &Qualifiers::stream},         {"xfb_offset", &Qualifiers::xfb_offset},
    {"xfb_buffer", &Qualifiers::xfb_buffer},
};

// Compares with the first declaration that says most about sizes, since `[]` agrees with any.
const Origin& MostSized(Origins origins) {
  return *std::ranges::min_element(origins, {}, [](const Origin& origin) {
    const DeclaredType& type = origin.global->type;
    return (IsUnsized(type) ? 1 : 0) + std::ranges::count_if(type.members, [](const Member& each) {
             return IsUnsized(each.type);
           });
  });
}

// global-storage, global-type, global-qualifier (GLSL 4.2, 4.3.5, 4.5) and block-definition (GLSL
// 4.3.9). Returns whether the two have one type.
bool CheckSameGlobal(const Origin& here, const Origin& there, const ProgramScope& program,
                     Diagnostics& diagnostics) {
  const Global& global = *here.global;
  if (global.storage != there.global->storage) {
    diagnostics
        .Error("global-storage", PositionOf(here),
               fmt::format("{} conflicts with {}", Describe(global), Describe(*there.global)))
        .AddNote(PositionOf(there), fmt::format("{} declared here", Noun(*there.global)));
    return false;
  }
  const bool block = global.is_block();
  // SPIR-V need have no names, and keeps only the qualifiers that matter to it.
  const bool involves_spirv = IsSpirv(*here.unit) || IsSpirv(*there.unit);
  if (involves_spirv && global.built_in) return true;
  if (const auto difference = CompareTypes(global.type, there.global->type,
                                           involves_spirv ? Names::kNone : Names::kAll)) {
    ReportDifference(block ? "block-definition" : "global-type", here, there, *difference,
                     diagnostics);
    return false;
  }
  if (global.built_in || involves_spirv) return true;
  if (const auto difference = CompareQualification(here, there, program)) {
    ReportDifference(block ? "block-definition" : "global-qualifier", here, there, *difference,
                     diagnostics);
  }
  return true;
}

// global-layout (GLSL 4.4): a declaration may leave out a number, but not give another.
void CheckLayoutNumbers(Origins origins, Diagnostics& diagnostics) {
  for (const LayoutField& field : kLayoutFields) {
    const auto value_of = [&](const Origin& origin) {
      const Qualifiers& qualifiers = origin.global->qualifiers;
      const bool implied = field.value == &Qualifiers::component && qualifiers.location;
      return implied ? qualifiers.component.value_or(0) : qualifiers.*field.value;
    };
    const Origin* first = nullptr;
    for (const Origin& origin : origins) {
      if (!value_of(origin)) continue;
      if (first == nullptr) first = &origin;
      if (value_of(origin) == value_of(*first)) continue;
      ReportDifference("global-layout", origin, *first,
                       {.here = DescribeNumberField(field.name, value_of(origin)),
                        .there = DescribeNumberField(field.name, value_of(*first))},
                       diagnostics);
      return;
    }
  }
}

// global-initializer (GLSL 4.3): several initialisers are all constant, and equal.
void CheckInitializers(Origins origins, Diagnostics& diagnostics) {
  const Origin* first = nullptr;
  for (const Origin& origin : origins) {
    const Global& global = *origin.global;
    if (!global.has_initializer) continue;
    if (first == nullptr) {
      first = &origin;
      continue;
    }
    const bool constant = !global.initial_value.empty() && !first->global->initial_value.empty();
    if (constant && global.initial_value == first->global->initial_value) continue;
    // A specialisation constant, or one computed from such, has no value yet.
    if (global.storage == Storage::kConstant && !constant) continue;
    diagnostics
        .Error(
            "global-initializer", global.position,
            fmt::format("{} is initialized twice, {}", Describe(global),
                        constant ? "with different values" : "and not both times with a constant"))
        .AddNote(first->global->position, "the other initializer is here");
  }
}

struct PrecisionDifference {
  std::string path;
  const Qualifiers* here;
  const Qualifiers* there;
};

template <typename Declaration>
std::optional<PrecisionDifference> ComparePrecisions(const Declaration& here,
                                                     const Declaration& there) {
  for (size_t index = 0; index < here.type.members.size(); ++index) {
    const Member& member = here.type.members[index];
    if (auto difference = ComparePrecisions(member, there.type.members[index])) {
      difference->path.insert(0, "." + member.name);
      return difference;
    }
  }
  if (HasMembers(here.type) || here.qualifiers.precision == there.qualifiers.precision) {
    return std::nullopt;
  }
  return PrecisionDifference{"", &here.qualifiers, &there.qualifiers};
}

// uniform-precision (ESSL 9.2.1). ESSL 1.00 leaves open whether a stage that never uses the uniform
// counts, and drivers let that pass.
void CheckPrecision(const Origin& here, const Origin& there, const ProgramScope& program,
                    Diagnostics& diagnostics) {
  const Global& global = *here.global;
  if (!program.is_opengl() || !program.version.is_es() || global.storage != Storage::kUniform ||
      global.is_block() || global.built_in) {
    return;
  }
  const std::optional<PrecisionDifference> difference = ComparePrecisions(global, *there.global);
  if (!difference) return;
  const auto name = [](const Qualifiers* qualifiers) {
    constexpr const char* kNames[] = {"without a precision", "lowp", "mediump", "highp"};
    return kNames[static_cast<size_t>(qualifiers->precision)];
  };
  const bool fatal = program.version.number >= 300 || (global.use.any() && there.global->use.any());
  Diagnostic& report =
      ReportDifference("uniform-precision", here, there,
                       {difference->path, name(difference->here), name(difference->there)},
                       diagnostics, fatal ? Severity::kError : Severity::kWarning);
  for (const Qualifiers* qualifiers : {difference->here, difference->there}) {
    if (!qualifiers->default_precision) continue;
    report.AddNote(qualifiers->default_precision,
                   fmt::format("{} comes from this default", name(qualifiers)));
  }
}

void CheckDeclarations(Origins origins, const ProgramScope& program, Diagnostics& diagnostics) {
  // The rules for built-in blocks are in built_ins.cc.
  if (origins.size() < 2 || (origins[0].global->built_in && origins[0].global->is_block())) return;
  const Origin& reference = MostSized(origins);
  bool one_type = true;
  for (const Origin& origin : origins) {
    if (&origin == &reference) continue;
    if (CheckSameGlobal(origin, reference, program, diagnostics)) {
      CheckPrecision(origin, reference, program, diagnostics);
    } else {
      one_type = false;
    }
  }
  CheckLayoutNumbers(origins, diagnostics);
  if (one_type) CheckInitializers(origins, diagnostics);
}

// global-name (GLSL 4.3.9): the members of a block without an instance name are global names.
void CheckMemberNames(const std::vector<Origin>& globals, bool across_stages,
                      Diagnostics& diagnostics) {
  const auto is_anonymous = [](const Origin& origin) {
    return origin.global->name.empty() && !origin.global->built_in && !IsSpirv(*origin.unit);
  };
  if (std::ranges::none_of(globals, is_anonymous)) return;
  std::unordered_map<std::string_view, std::pair<const Origin*, Position>> owners;
  const auto declare = [&](const std::string& name, const Origin& origin, Position position) {
    const auto& [owner, where] = owners.try_emplace(name, &origin, position).first->second;
    if (owner == &origin || across_stages == (owner->unit->stage() == origin.unit->stage())) return;
    const auto say = [](const Global& global) {
      return global.is_block() ? "a member of " + Describe(global) : "declared outside any block";
    };
    diagnostics
        .Error("global-name", position,
               fmt::format("'{}' is {}, but is also {}", name, say(*origin.global),
                           say(*owner->global)))
        .AddNote(where, "the other declaration is here");
  };
  for (const Origin& origin : globals) {
    const Global& global = *origin.global;
    if (!global.is_block() && !global.built_in) declare(global.name, origin, global.position);
    if (!is_anonymous(origin)) continue;
    for (const Member& member : global.type.members) declare(member.name, origin, member.position);
  }
}

// block-definition: a buffer reference is a block that declares no global, and is known by its
// name.
void CheckBufferReferences(const StageScope& stage, Diagnostics& diagnostics) {
  std::optional<Module> common;  // Equal types of different files are one type here.
  std::map<std::string_view, std::pair<Type, const Unit*>> definitions;
  for (const Unit* unit : stage.units) {
    const Module& module = unit->module;
    if (!module.Has(Capability::PhysicalStorageBufferAddresses)) continue;
    Importer importer(module, common ? *common : common.emplace());
    for (uint32_t index = 1; index < module.types.size(); ++index) {
      const TypeInfo& reference = module[Type{index}];
      if (!reference.is_pointer() || reference.name.empty()) continue;
      const Type block = importer.Import(reference.element);
      const auto [first, other] =
          definitions.try_emplace(reference.name, block, unit).first->second;
      if (first == block) continue;
      diagnostics.Error("block-definition", {unit->files[0].get()},
                        fmt::format("buffer reference '{}' has another definition in {}",
                                    reference.name, other->files[0]->name));
    }
  }
}

}  // namespace

void CheckGlobals(const ProgramScope& program, Diagnostics& diagnostics) {
  for (const StageScope& stage : program.stages) {
    if (stage.units.size() == 1) continue;  // The compiler has seen it all.
    std::vector<Origin> globals;
    for (const StageGlobal& global : stage.globals) {
      globals.push_back(global.origins[0]);
      if (!IsResource(*global)) CheckDeclarations(global.origins, program, diagnostics);
    }
    CheckMemberNames(globals, false, diagnostics);

    CheckBufferReferences(stage, diagnostics);
  }
  std::vector<Origin> resources;
  for (const Resource& resource : program.resources) {
    const StageGlobal& first = *resource.stages[0];
    if (program.is_opengl()) resources.push_back(first.origins[0]);
    if (resource.stages.size() > 1 || first.origins.size() > 1) {
      CheckDeclarations(resource.Origins(), program, diagnostics);
    }
  }
  CheckMemberNames(resources, true, diagnostics);
}

}  // namespace glsl_link::linker
