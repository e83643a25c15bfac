// What a program uses fits the device (device-limit: OpenGL 7.3, 7.6 to 7.8, 11.1, 11.3 and 19;
// Vulkan, "Limits"). As in a driver, only what `main` can reach counts. Varyings are counted later,
// once they are packed.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"
#include "linker/scope/interface.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using enum Limit;

constexpr Limit kNoLimit = kCount;

template <DeclaredType::Kind kKind>
uint32_t CountOpaque(const Global& global) {
  return SumOverLeaves(global.type, [](const DeclaredType& leaf) {
    const bool is_bare_sampler = leaf.name == "sampler" || leaf.name == "samplerShadow";
    return leaf.kind == kKind && !is_bare_sampler ? 1U : 0U;
  });
}

template <Storage kStorage>
uint32_t CountBlocks(const Global& global) {
  return global.storage == kStorage && global.is_block() ? ElementCount(global.type) : 0;
}

uint32_t CountUniformComponents(const Global& global) {
  return global.storage == Storage::kUniform && !global.is_block() ? ComponentCount(global.type)
                                                                   : 0;
}

uint32_t CountSharedBytes(const Global& global) {
  return global.storage == Storage::kShared ? TightExtent(global.type).size : 0;
}

// Something of which each stage, and the whole program, has only so much.
struct Budget {
  std::string_view what;
  uint32_t (*count)(const Global&);
  Limit of_stage[kStageCount];
  Limit combined;
};

constexpr Budget kBudgets[] = {
    {"uniform components",
     CountUniformComponents,
     {kMaxVertexUniformComponents, kMaxTessControlUniformComponents,
      kMaxTessEvaluationUniformComponents, kMaxGeometryUniformComponents, kNoLimit, kNoLimit,
      kMaxFragmentUniformComponents, kMaxComputeUniformComponents},
     kNoLimit},
    {"textures",
     CountOpaque<DeclaredType::Kind::kSampler>,
     {kMaxVertexTextureImageUnits, kMaxTessControlTextureImageUnits,
      kMaxTessEvaluationTextureImageUnits, kMaxGeometryTextureImageUnits, kNoLimit, kNoLimit,
      kMaxTextureImageUnits, kMaxComputeTextureImageUnits},
     kMaxCombinedTextureImageUnits},
    {"images",
     CountOpaque<DeclaredType::Kind::kImage>,
     {kMaxVertexImageUniforms, kMaxTessControlImageUniforms, kMaxTessEvaluationImageUniforms,
      kMaxGeometryImageUniforms, kNoLimit, kNoLimit, kMaxFragmentImageUniforms,
      kMaxComputeImageUniforms},
     kMaxCombinedImageUniforms},
    {"atomic counters",
     CountOpaque<DeclaredType::Kind::kAtomicCounter>,
     {kMaxVertexAtomicCounters, kMaxTessControlAtomicCounters, kMaxTessEvaluationAtomicCounters,
      kMaxGeometryAtomicCounters, kNoLimit, kNoLimit, kMaxFragmentAtomicCounters,
      kMaxComputeAtomicCounters},
     kMaxCombinedAtomicCounters},
    {"uniform blocks",
     CountBlocks<Storage::kUniform>,
     {kMaxStageUniformBlocks, kMaxStageUniformBlocks, kMaxStageUniformBlocks,
      kMaxStageUniformBlocks, kMaxStageUniformBlocks, kMaxStageUniformBlocks,
      kMaxStageUniformBlocks, kMaxStageUniformBlocks},
     kMaxCombinedUniformBlocks},
    {"buffer blocks",
     CountBlocks<Storage::kBuffer>,
     {kMaxStageStorageBlocks, kMaxStageStorageBlocks, kMaxStageStorageBlocks,
      kMaxStageStorageBlocks, kMaxStageStorageBlocks, kMaxStageStorageBlocks,
      kMaxStageStorageBlocks, kMaxStageStorageBlocks},
     kMaxCombinedStorageBlocks},
    {"bytes of shared memory",
     CountSharedBytes,
     {kNoLimit, kNoLimit, kNoLimit, kNoLimit, kNoLimit, kNoLimit, kNoLimit,
      kMaxComputeSharedMemorySize},
     kNoLimit},
};

// The bytes up to the end of the last member, by the offsets and strides that the type has.
uint64_t LaidOutSize(const Module& module, Type type, const Decorations& decorations) {
  const TypeInfo& info = module[type];
  if (info.is_array()) {
    return uint64_t{info.count} * info.decorations.Get(Decoration::ArrayStride).value_or(0);
  }
  if (info.is_matrix()) {
    const uint32_t lines =
        decorations.Has(Decoration::RowMajor) ? module[info.element].count : info.count;
    return uint64_t{lines} * decorations.Get(Decoration::MatrixStride).value_or(0);
  }
  if (info.is_pointer()) return 8;
  uint64_t size = module.types.LaneCount(type) * module[module.types.Lane(type)].bits / 8;
  for (const StructMember& member : info.members) {
    size = std::max(size, member.decorations.Get(Decoration::Offset).value_or(0) +
                              LaidOutSize(module, member.type, member.decorations));
  }
  return size;
}

class LimitChecker {
 public:
  LimitChecker(const ProgramScope& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics) {
    for (const StageScope& stage : program.stages) {
      const std::vector<bool> active = FindActiveGlobals(stage);
      std::vector<const StageGlobal*>& globals = active_.emplace_back();
      for (size_t index = 0; index < active.size(); ++index) {
        if (active[index]) globals.push_back(&stage.globals[index]);
      }
    }
  }

  void Run() {
    for (const Budget& budget : kBudgets) CheckBudget(budget);
    for (size_t index = 0; index < active_.size(); ++index) {
      const StageScope& stage = program_.stages[index];
      for (const StageGlobal* global : active_[index]) CheckGlobal(*global);
      if (stage.stage == Stage::kVertex) CheckLocationCount(stage, active_[index], Storage::kIn);
      if (stage.stage == Stage::kFragment) CheckLocationCount(stage, active_[index], Storage::kOut);
      if (stage.stage == Stage::kGeometry) CheckGeometry(stage, active_[index]);
      if (stage.stage == Stage::kCompute) CheckWorkgroup(stage);
    }
  }

 private:
  static constexpr size_t kLargestUsersShown = 3;
  using User = std::pair<uint32_t, const Global*>;

  Diagnostic* Check(Limit limit, uint64_t need, Position position, std::string_view what) {
    return limit == kNoLimit ? nullptr
                             : CheckLimit(program_, limit, need, position, what, diagnostics_);
  }

  bool CheckUsers(Limit limit, std::vector<User> users, Position position,
                  const std::string& what) {
    uint64_t total = 0;
    for (const User& user : users) total += user.first;
    Diagnostic* error = Check(limit, total, position, what);
    if (error == nullptr) return true;
    std::ranges::stable_sort(users, std::greater(), &User::first);
    users.resize(std::min(users.size(), kLargestUsersShown));
    for (const auto& [count, global] : users) {
      error->AddNote(global->position, fmt::format("'{}' takes {}", global->link_name(), count));
    }
    return false;
  }

  void CheckBudget(const Budget& budget) {
    std::vector<User> everywhere;
    bool fits = true;
    for (size_t index = 0; index < active_.size(); ++index) {
      const StageScope& stage = program_.stages[index];
      std::vector<User> users;
      for (const StageGlobal* global : active_[index]) {
        if (const uint32_t count = budget.count(**global)) users.emplace_back(count, &**global);
      }
      everywhere.insert(everywhere.end(), users.begin(), users.end());
      fits &=
          CheckUsers(budget.of_stage[static_cast<size_t>(stage.stage)], users, PositionOf(stage),
                     fmt::format("{} in the {} stage", budget.what, Name(stage.stage)));
    }
    if (!fits) return;
    CheckUsers(budget.combined, everywhere, PositionOf(program_.stages[0]),
               fmt::format("{} in all stages", budget.what));
  }

  void CheckGlobal(const StageGlobal& global) {
    if (!IsResource(*global)) return;
    const Qualifiers& qualifiers = global->qualifiers;
    const auto check = [&](Limit limit, uint64_t need, std::string_view what) {
      Check(limit, need, global->position, fmt::format("{} for '{}'", what, global->link_name()));
    };
    if (qualifiers.set)
      check(kMaxBoundDescriptorSets, uint64_t{*qualifiers.set} + 1, "descriptor sets");
    if (qualifiers.location) {
      check(kMaxUniformLocations,
            uint64_t{*qualifiers.location} + UniformLocationCount(global->type),
            "uniform locations");
    }
    if (!global->is_block() || global->storage == Storage::kBuffer) return;
    const Module& module = global.origins[0].unit->module;
    const Type block = module.InnermostOf(global.origins[0].global->variable);
    check(global->storage == Storage::kUniform ? kMaxUniformBlockSize : kMaxPushConstantsSize,
          LaidOutSize(module, block, {}), "bytes");
  }

  // Attributes or fragment outputs: the written locations lie in range, and all of them fit.
  void CheckLocationCount(const StageScope& stage, const std::vector<const StageGlobal*>& globals,
                          Storage storage) {
    const bool attributes = storage == Storage::kIn;
    const Limit limit = attributes ? kMaxVertexAttribs : kMaxDrawBuffers;
    const std::string what = attributes ? "attribute locations" : "draw buffers";
    std::vector<User> users;
    std::set<uint32_t> written;
    for (const StageGlobal* each : globals) {
      const StageGlobal& global = *each;
      if (!IsUserVarying(*global, storage)) continue;
      const uint32_t count = LocationCount(global->type);
      const bool second_source = global->qualifiers.index.value_or(0) != 0;
      if (global.location && Check(second_source ? kMaxDualSourceDrawBuffersEXT : limit,
                                   uint64_t{*global.location} + count, global->position,
                                   fmt::format("{} for '{}'", what, global->name))) {
        return;
      }
      if (!global.location || written.insert(*global.location).second)
        users.emplace_back(count, &*global);
    }
    CheckUsers(limit, users, PositionOf(stage), what);
  }

  void CheckGeometry(const StageScope& stage, const std::vector<const StageGlobal*>& globals) {
    uint64_t components = 0;
    for (const StageGlobal* global : globals) {
      if ((*global)->storage != Storage::kOut) continue;
      if (!(*global)->is_block()) components += ComponentCount((*global)->type);
      for (const Member& member : (*global)->type.members) {
        if (member.use.written) components += ComponentCount(member.type);
      }
    }
    const StageQualifier* vertices = stage.FindQualifier("max_vertices");
    if (vertices == nullptr) return;
    Check(kMaxGeometryTotalOutputComponents,
          components * stage.QualifierValue("max_vertices").value_or(0), vertices->position,
          "components in all emitted vertices");
    if (const StageQualifier* invocations = stage.FindQualifier("invocations")) {
      Check(kMaxGeometryShaderInvocations, stage.QualifierValue("invocations").value_or(1),
            invocations->position, "invocations");
    }
  }

  void CheckWorkgroup(const StageScope& stage) {
    uint64_t invocations = 1;
    Position position = PositionOf(stage);
    for (const std::string_view axis : {"local_size_z", "local_size_y", "local_size_x"}) {
      invocations = Clamp(invocations * stage.QualifierValue(axis).value_or(1));
      if (const StageQualifier* qualifier = stage.FindQualifier(axis))
        position = qualifier->position;
    }
    Check(kMaxComputeWorkGroupInvocations, invocations, position, "invocations in a workgroup");
  }

  const ProgramScope& program_;
  Diagnostics& diagnostics_;
  std::vector<std::vector<const StageGlobal*>> active_;  // For each stage.
};

}  // namespace

Diagnostic* CheckLimit(const ProgramScope& program, Limit limit, uint64_t need, Position position,
                       std::string_view what, Diagnostics& diagnostics) {
  const int32_t most = (*program.limits)[limit];
  if (!program.limits->IsSet(limit) || most == kUnlimited || static_cast<int64_t>(need) <= most)
    return nullptr;
  return &diagnostics.Error(
      "device-limit", position,
      fmt::format("the program needs {} {}, but {} is {}", need, what, Name(limit), most));
}

void CheckLimits(const ProgramScope& program, Diagnostics& diagnostics) {
  for (size_t index = 0; index < kLimitCount; ++index) {
    if (!program.limits->IsSet(static_cast<Limit>(index))) continue;
    LimitChecker(program, diagnostics).Run();
    return;
  }
}

}  // namespace glsl_link::linker
