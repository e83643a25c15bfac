#include "linker/scope/scope.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "ir/interface.h"
#include "ir/walk.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

bool DefinesMain(const Unit& unit) {
  return std::ranges::any_of(unit.declarations.functions, [](const Signature& function) {
    return function.defined && function.name == "main";
  });
}

void RaiseVersion(Version& highest, Version version) {
  const bool compatibility = highest.profile == Profile::kCompatibility;
  if (version.number > highest.number) highest = version;
  if (compatibility || version.profile == Profile::kCompatibility) {
    highest.profile = Profile::kCompatibility;
  }
}

bool HasVaryingsBetween(Stage producer, Stage consumer) {
  return producer != Stage::kTask && consumer != Stage::kTask && consumer != Stage::kMesh &&
         consumer != Stage::kCompute;
}

std::optional<uint32_t> VerticesOf(const StageQualifier* primitive) {
  static constexpr std::pair<std::string_view, uint32_t> kVertices[] = {{"points", 1},
                                                                        {"lines", 2},
                                                                        {"triangles", 3},
                                                                        {"lines_adjacency", 4},
                                                                        {"triangles_adjacency", 6}};
  for (const auto& [name, count] : kVertices) {
    if (primitive != nullptr && primitive->value == name) return count;
  }
  return std::nullopt;
}

std::optional<uint32_t> MeshOutputLength(const Global& global, const StageScope& stage) {
  const bool indices = global.built_in && global.name.find("Indices") != std::string::npos;
  if (!indices && !InterfaceQualifiers(global).per_primitive) {
    return stage.QualifierValue("max_vertices");
  }
  const std::optional<uint32_t> primitives = stage.QualifierValue("max_primitives");
  if (!primitives || global.name != "gl_PrimitiveIndicesNV") return primitives;
  return *primitives * VerticesOf(stage.FindQualifier("output primitive")).value_or(1);
}

Position FirstOf(const Global& global, Position Use::*kind) {
  if (global.use.*kind || !global.is_block()) return global.use.*kind;
  for (const Member& member : global.type.members) {
    if (member.use.*kind) return member.use.*kind;
  }
  return {};
}

template <typename Declaration>
BuiltInVariable DescribeBuiltIn(const Declaration& declaration) {
  const Use& use = declaration.use;
  const Position used = use.written ? use.written : use.read;
  return {&declaration.type, &declaration.qualifiers, &use,
          declaration.position ? declaration.position : used};
}

}  // namespace

Global& StageGlobal::Edit() {
  if (!merged) merged = std::make_shared<Global>(*origins[0].global);
  return *merged;
}

bool StageGlobal::is_per_vertex() const {
  const Origin& origin = origins[0];
  return origin.global->variable && IsArrayed(origin.unit->module, origin.global->variable);
}

TypeView StageGlobal::PerVertexType() const {
  const TypeView type = (*this)->type;
  return is_per_vertex() ? type.Element() : type;
}

const StageQualifier* StageScope::FindQualifier(std::string_view name) const {
  for (const Unit* unit : units) {
    for (const StageQualifier& qualifier : unit->declarations.stage_qualifiers) {
      if (qualifier.name == name) return &qualifier;
    }
  }
  return nullptr;
}

std::optional<uint32_t> StageScope::QualifierValue(std::string_view name) const {
  const StageQualifier* qualifier = FindQualifier(name);
  if (qualifier == nullptr) return std::nullopt;
  const std::string& text = qualifier->value;
  uint32_t value = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{};
  return is_number ? std::optional(value) : std::nullopt;
}

bool StageScope::Enables(std::string_view extension) const {
  return std::ranges::any_of(units, [&](const Unit* unit) {
    return std::ranges::count(unit->declarations.extensions, extension) > 0;
  });
}

bool StageScope::has_spirv() const {
  return std::ranges::any_of(units, [](const Unit* unit) { return IsSpirv(*unit); });
}

std::vector<Origin> Resource::Origins() const {
  std::vector<Origin> origins;
  for (const StageGlobal* stage : stages) {
    origins.insert(origins.end(), stage->origins.begin(), stage->origins.end());
  }
  return origins;
}

bool ProgramScope::IsBefore(int desktop, int es) const {
  return version.number < (version.is_es() ? es : desktop);
}

bool ProgramScope::CouldFollow(Dialect wanted) const {
  const bool vulkan = wanted == Dialect::kVulkan;
  for (const StageScope& stage : stages) {
    const bool too_old = stage.version.number < (stage.version.is_es() ? 310 : 140) ||
                         stage.version.profile == Profile::kCompatibility;
    if (vulkan ? too_old : stage.has_spirv()) return false;
  }
  return std::ranges::none_of(resources, [&](const Resource& resource) {
    if (!vulkan) return resource->qualifiers.set || resource->storage == Storage::kPushConstant;
    return resource->type.kind == DeclaredType::Kind::kAtomicCounter ||
           (!resource->is_block() && !IsOpaque(resource->type));
  });
}

const StageScope* ProgramScope::Find(Stage stage) const {
  const auto found = std::ranges::find(stages, stage, &StageScope::stage);
  return found == stages.end() ? nullptr : &*found;
}

const StageScope* ProgramScope::ProducerOf(const StageScope& stage) const {
  if (&stage == &stages.front()) return nullptr;
  const StageScope* previous = &stage - 1;
  return HasVaryingsBetween(previous->stage, stage.stage) ? previous : nullptr;
}

const StageScope* ProgramScope::ConsumerOf(const StageScope& stage) const {
  if (&stage == &stages.back()) return nullptr;
  const StageScope* next = &stage + 1;
  return HasVaryingsBetween(stage.stage, next->stage) ? next : nullptr;
}

StageScope CollectStage(Units units, Stage stage) {
  StageScope scope{.stage = stage};
  for (const std::shared_ptr<const Unit>& unit : units) {
    if (unit->stage() != stage) continue;
    scope.units.push_back(unit.get());
    RaiseVersion(scope.version, unit->declarations.version);
  }
  // So that the order of the files on a command line changes nothing.
  std::ranges::stable_sort(scope.units, {}, [](const Unit* unit) {
    return std::pair(!DefinesMain(*unit), std::string_view(unit->files[0]->name));
  });
  return scope;
}

ProgramScope BuildScope(Units units, const LinkOptions& options, Dialect dialect) {
  static const Limits kDefaultLimits;
  ProgramScope program{.dialect = dialect,
                       .options = &options,
                       .limits = options.limits != nullptr ? options.limits : &kDefaultLimits};
  for (size_t index = 0; index < kStageCount; ++index) {
    StageScope stage = CollectStage(units, static_cast<Stage>(index));
    if (stage.units.empty()) continue;
    RaiseVersion(program.version, stage.version);
    ResolveCalls(stage);
    MergeGlobals(stage);
    program.stages.push_back(std::move(stage));
  }
  MergeResources(program);
  SizeArrays(program);
  for (size_t index = 1; index < program.stages.size(); ++index) {
    if (program.ProducerOf(program.stages[index]) == nullptr) continue;
    PairVaryings(program.stages[index - 1], program.stages[index], dialect);
  }
  return program;
}

bool IsSpirv(const Unit& unit) { return unit.declarations.version.number == 0; }

bool IsResource(const Global& global) {
  return global.storage == Storage::kUniform || global.storage == Storage::kBuffer ||
         global.storage == Storage::kPushConstant;
}

bool IsUserVarying(const Global& global, Storage storage) {
  return global.storage == storage && !global.built_in;
}

const Qualifiers& InterfaceQualifiers(const Global& global) {
  const bool has_member = global.is_block() && !global.type.members.empty();
  return has_member ? global.type.members[0].qualifiers : global.qualifiers;
}

std::optional<uint32_t> PerVertexLength(const Global& global, const StageScope& stage) {
  switch (stage.stage) {
    case Stage::kTessControl:
      return global.storage == Storage::kOut ? stage.QualifierValue("vertices") : std::nullopt;
    case Stage::kGeometry:
      return VerticesOf(stage.FindQualifier("input primitive"));
    case Stage::kMesh:
      return MeshOutputLength(global, stage);
    default:
      return std::nullopt;
  }
}

Position FirstRead(const Global& global) { return FirstOf(global, &Use::read); }

Position FirstWrite(const Global& global) { return FirstOf(global, &Use::written); }

Position FirstUse(const Global& global) {
  const Position written = FirstWrite(global);
  return written ? written : FirstRead(global);
}

std::optional<BuiltInVariable> FindBuiltIn(const StageScope& stage, Storage storage,
                                           std::string_view name) {
  for (const StageGlobal& global : stage.globals) {
    if (!global->built_in || global->storage != storage || global.block) continue;
    if (global->name == name) return DescribeBuiltIn(*global);
    const auto member = std::ranges::find(global->type.members, name, &Member::name);
    if (member != global->type.members.end()) return DescribeBuiltIn(*member);
  }
  return std::nullopt;
}

std::vector<bool> FindActiveGlobals(const StageScope& stage) {
  std::vector<ValueMap<bool>> used(stage.units.size());
  const auto mark = [&](size_t unit, FunctionId function) {
    const Module& module = stage.units[unit]->module;
    ForEachInstruction(module, module[function].region, [&](Value value) {
      for (const Value arg : module[value].args) used[unit][arg] = true;
    });
  };
  for (const Callable function : stage.reachable) mark(function.unit, function.signature->function);
  for (size_t unit = 0; unit < used.size(); ++unit)
    mark(unit, stage.units[unit]->module.initializer);

  std::vector<bool> active;
  active.reserve(stage.globals.size());
  for (const StageGlobal& global : stage.globals) {
    active.push_back(std::ranges::any_of(global.origins, [&](const Origin& origin) {
      return used[origin.unit_index][origin.global->variable];
    }));
  }
  return active;
}

}  // namespace glsl_link::linker
