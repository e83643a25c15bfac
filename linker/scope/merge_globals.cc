// Makes one global of the declarations that share a name (GLSL 4.60, 4.2), first among the files
// of a stage and then, for uniforms and buffers, among the stages.
#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "linker/scope/scope.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// Variables share one name space. Each interface has another for its blocks and built-ins.
struct GlobalKey {
  explicit GlobalKey(const Global& global)
      : name(global.link_name()),
        space(global.is_block() || global.built_in ? 1 + static_cast<int>(global.storage) : 0) {}

  bool operator==(const GlobalKey&) const = default;

  std::string_view name;
  int space;
};

struct HashGlobalKey {
  size_t operator()(const GlobalKey& key) const {
    return std::hash<std::string_view>()(key.name) + key.space;
  }
};

template <typename T>
void FillIfAbsent(T& value, const T& other) {
  if (!value) value = other;
}

void MergeQualifiers(Qualifiers& merged, const Qualifiers& other) {
  for (const auto field : {&Qualifiers::location, &Qualifiers::component, &Qualifiers::index,
                           &Qualifiers::set, &Qualifiers::binding, &Qualifiers::xfb_buffer,
                           &Qualifiers::xfb_offset, &Qualifiers::xfb_stride}) {
    FillIfAbsent(merged.*field, other.*field);
  }
  merged.invariant = merged.invariant || other.invariant;
  if (merged.interpolation == Interpolation::kDefault) merged.interpolation = other.interpolation;
}

// Of a variable or of a block's member.
template <typename Declaration, typename Other = Declaration>
void MergeSize(Declaration& merged, const Other& other) {
  if (IsUnsized(merged.type) && !other.type.dimensions.empty()) {
    merged.type.dimensions[0] = other.type.dimensions[0];
  }
  merged.use.highest_index = std::max(merged.use.highest_index, other.use.highest_index);
}

template <typename Declaration, typename Other = Declaration>
void MergeWithinStage(Declaration& merged, const Other& other) {
  MergeSize(merged, other);
  merged.use.indexed_dynamically = merged.use.indexed_dynamically || other.use.indexed_dynamically;
  MergeQualifiers(merged.qualifiers, other.qualifiers);
  FillIfAbsent(merged.use.read, other.use.read);
  FillIfAbsent(merged.use.written, other.use.written);
  FillIfAbsent(merged.position, other.position);
}

// Calls `merge` for the members that both blocks have. A built-in block has more members in a later
// version; those that `merged` lacks are returned.
template <typename Merge>
std::vector<const Member*> MergeMembers(Global& merged, const Global& other, const Merge& merge) {
  std::vector<const Member*> lacking;
  std::vector<Member>& members = merged.type.members;
  for (size_t index = 0; other.is_block() && index < other.type.members.size(); ++index) {
    const Member& member = other.type.members[index];
    if (merged.built_in) {
      const auto same = std::ranges::find(members, member.name, &Member::name);
      if (same == members.end()) {
        lacking.push_back(&member);
      } else {
        merge(*same, member);
      }
    } else if (index < members.size()) {
      merge(members[index], member);
    }
  }
  return lacking;
}

void MergeInitializer(Global& merged, const Global& other) {
  if (merged.has_initializer || !other.has_initializer) return;
  merged.has_initializer = true;
  merged.initial_value = other.initial_value;
}

void AddDeclaration(Global& merged, const Global& other) {
  MergeWithinStage(merged, other);
  for (const Member* member : MergeMembers(merged, other, MergeWithinStage<Member>)) {
    merged.type.members.push_back(*member);
  }
  MergeInitializer(merged, other);
  merged.redeclared = merged.redeclared || other.redeclared;
}

void MergeLooseBuiltInsInto(size_t block, std::vector<StageGlobal>& globals) {
  for (StageGlobal& loose : globals) {
    if (!loose->built_in || loose->is_block() || loose->storage != globals[block]->storage)
      continue;
    for (Member& member : globals[block].Edit().type.members) {
      if (member.name != loose->name) continue;
      MergeWithinStage(member, *loose);
      loose.block = block;
    }
  }
}

bool HasImplicitSize(const Global& global) {
  return IsUnsized(global.type) ||
         std::ranges::any_of(global.type.members,
                             [](const Member& member) { return IsUnsized(member.type); });
}

// Gives `global` what another stage says of the same resource. Static use stays the stage's own.
void ShareAcrossStages(StageGlobal& global, const Global& other) {
  const Qualifiers& own = global->qualifiers;
  const Qualifiers& theirs = other.qualifiers;
  const bool learns = (!own.location && theirs.location) || (!own.set && theirs.set) ||
                      (!own.binding && theirs.binding) || HasImplicitSize(*global) ||
                      (!global->has_initializer && other.has_initializer);
  if (!learns) return;
  Global& merged = global.Edit();
  MergeSize(merged, other);
  MergeMembers(merged, other, MergeSize<Member>);
  MergeQualifiers(merged.qualifiers, theirs);
  MergeInitializer(merged, other);
}

// Vulkan knows a resource by its set and binding. The name only stands in for a missing one.
bool SharesNameInVulkan(const Global& left, const Global& right) {
  const Qualifiers& one = left.qualifiers;
  const Qualifiers& other = right.qualifiers;
  return left.storage != Storage::kPushConstant && (!one.binding || !other.binding) &&
         (!one.set || !other.set || one.set == other.set);
}

// Finds the global of a stage that a declaration is another file's view of.
class GlobalFinder {
 public:
  explicit GlobalFinder(const StageScope& stage)
      : globals_(stage.globals), has_spirv_(stage.has_spirv()) {}

  // If there is none, `origin` is taken to be the next global.
  size_t FindOrAdd(const Origin& origin) {
    const std::optional<Place> place = PlaceOf(origin);
    if (place) {
      const size_t found = by_place_.try_emplace(*place, globals_.size()).first->second;
      if (IsOtherFiles(found, origin) &&
          (origin.global->built_in ||
           !CompareTypes(origin.global->type, globals_[found]->type, Names::kNone))) {
        return found;
      }
    }
    const size_t found =
        by_name_.try_emplace(GlobalKey(*origin.global), globals_.size()).first->second;
    if (!IsOtherFiles(found, origin)) return globals_.size();
    const Origin& other = globals_[found].origins[0];
    const bool names_count = !IsSpirv(*origin.unit) && !IsSpirv(*other.unit);
    if (!names_count && place && PlaceOf(other)) return globals_.size();
    if (place && by_place_[*place] == globals_.size()) by_place_[*place] = found;
    return found;
  }

 private:
  using Place = std::tuple<Storage, Decoration, uint32_t, uint32_t>;

  // A built-in has several names over the versions, and SPIR-V need have none.
  std::optional<Place> PlaceOf(const Origin& origin) const {
    const Global& global = *origin.global;
    const Qualifiers& qualifiers = global.qualifiers;
    const Decorations& decorations = origin.unit->module.symbol(global.variable).decorations;
    if (const std::optional<uint32_t> built_in = decorations.Get(Decoration::BuiltIn)) {
      return Place(global.storage, Decoration::BuiltIn, *built_in, 0);
    }
    if (!has_spirv_) return std::nullopt;
    if (qualifiers.binding) {
      return Place(global.storage, Decoration::Binding, qualifiers.set.value_or(0),
                   *qualifiers.binding);
    }
    if (!qualifiers.location && global.storage != Storage::kPushConstant) return std::nullopt;
    return Place(global.storage, Decoration::Location, qualifiers.location.value_or(0),
                 qualifiers.component.value_or(0) + 4 * qualifiers.index.value_or(0));
  }

  bool IsOtherFiles(size_t index, const Origin& origin) const {
    return index < globals_.size() && globals_[index].origins.back().unit != origin.unit;
  }

  const std::vector<StageGlobal>& globals_;
  const bool has_spirv_;
  std::unordered_map<GlobalKey, size_t, HashGlobalKey> by_name_;
  std::map<Place, size_t> by_place_;
};

}  // namespace

void MergeGlobals(StageScope& stage) {
  GlobalFinder finder(stage);
  stage.globals.reserve(stage.units[0]->declarations.globals.size());
  for (uint32_t index = 0; index < stage.units.size(); ++index) {
    const Unit& unit = *stage.units[index];
    for (const Global& global : unit.declarations.globals) {
      const Origin origin{&unit, index, &global};
      const size_t place = stage.units.size() > 1 ? finder.FindOrAdd(origin) : stage.globals.size();
      if (place == stage.globals.size()) {
        stage.globals.emplace_back();
      } else {
        AddDeclaration(stage.globals[place].Edit(), global);
      }
      StageGlobal& shared = stage.globals[place];
      shared.origins.push_back(origin);
      shared.location = shared->qualifiers.location;
      shared.component = shared->qualifiers.component;
    }
  }
  for (size_t index = 0; stage.units.size() > 1 && index < stage.globals.size(); ++index) {
    const Global& global = *stage.globals[index];
    if (global.built_in && global.is_block() && global.name.empty())
      MergeLooseBuiltInsInto(index, stage.globals);
  }
}

void MergeResources(ProgramScope& program) {
  std::unordered_map<GlobalKey, size_t, HashGlobalKey> index_of;
  for (StageScope& stage : program.stages) {
    for (StageGlobal& global : stage.globals) {
      if (!IsResource(*global)) continue;
      const size_t count = program.resources.size();
      const size_t place =
          index_of.try_emplace(GlobalKey(*global.origins[0].global), count).first->second;
      if (place == count ||
          (!program.is_opengl() && !SharesNameInVulkan(*program.resources[place], *global))) {
        program.resources.push_back({{&global}});
        continue;
      }
      for (StageGlobal* earlier : program.resources[place].stages) {
        ShareAcrossStages(*earlier, *global);
        ShareAcrossStages(global, **earlier);
      }
      program.resources[place].stages.push_back(&global);
    }
  }
}

}  // namespace glsl_link::linker
