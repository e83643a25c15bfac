#include "lowering/target/legacy_built_ins.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/accesses.h"
#include "lowering/flatten_blocks.h"
#include "lowering/redirect.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/fixed_function.h"
#include "lowering/target/identifiers.h"
#include "lowering/target/legacy_outputs.h"
#include "lowering/target/resources.h"
#include "lowering/target/shadow_lookups.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

constexpr std::string_view kLegacyRule = "legacy-built-in";
constexpr int32_t kMostClipPlanes = 8;  // What OpenGL 3 promises.

struct LegacyVarying {
  std::string_view name;
  std::string_view fragment_name;
  bool clamped = false;
};

constexpr std::array<LegacyVarying, 7> kLegacyVaryings = {{
    {"gl_FrontColor", "gl_Color", true},
    {"gl_FrontSecondaryColor", "gl_SecondaryColor", true},
    {"gl_FogFragCoord", "gl_FogFragCoord"},
    {"gl_TexCoord", "gl_TexCoord"},
    {"gl_BackColor", "gl_BackColor", true},
    {"gl_BackSecondaryColor", "gl_BackSecondaryColor", true},
    {"gl_ClipVertex", "gl_ClipVertex"},
}};

// A flattened block's member is "gl_PerVertex.gl_Color".
std::string_view LegacyName(const Module& module, Value variable) {
  const std::string_view name = module.symbol(variable).name;
  return name.substr(name.rfind('.') + 1);
}

Value FindLegacy(const Module& module, StorageClass storage, std::string_view name) {
  const auto found = std::ranges::find_if(module.globals, [&](Value global) {
    return IsVariableIn(module, global, storage) && LegacyName(module, global) == name;
  });
  return found == module.globals.end() ? Value{} : *found;
}

bool IsUnplacedLegacy(const Module& module, Value global, StorageClass storage) {
  return IsVariableIn(module, global, storage) && IsLegacyBuiltIn(module, global) &&
         !module.symbol(global).decorations.Has(Decoration::Location);
}

void FlattenLegacyBlocks(Module& module) {
  const auto is_legacy = [](const StructMember& member) {
    return member.name.starts_with("gl_") && !member.decorations.Has(Decoration::BuiltIn);
  };
  std::vector<Value> blocks;
  for (const Value global : module.globals) {
    if (module[global].op != Op::Variable) continue;
    const TypeInfo& type = module[module.InnermostOf(global)];
    if (type.is_block() && std::ranges::any_of(type.members, is_legacy)) blocks.push_back(global);
  }
  if (!blocks.empty()) FlattenBlocks(module, blocks);
}

uint32_t EndOfLocations(const Module& module, StorageClass storage) {
  uint32_t end = 0;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, storage)) continue;
    const Type type = PerVertexType(module, global);
    if (const auto location = module.symbol(global).decorations.Get(Decoration::Location)) {
      end = std::max(end, *location + LocationCount(module, type));
    }
    for (const StructMember& member : module[module.types.WithoutArrays(type)].members) {
      if (const auto location = member.decorations.Get(Decoration::Location)) {
        end = std::max(end, *location + LocationCount(module, member.type));
      }
    }
  }
  return end;
}

// Gives the fragment stage an input for the back of the colour that it knows as `name`.
void ReadBackColor(const Module& producer, Module& fragment, std::string_view name,
                   Diagnostics& diagnostics) {
  const std::string back_name = fmt::format("gl_Back{}", name);
  const Value front = FindLegacy(fragment, StorageClass::Input, fmt::format("gl_{}", name));
  if (!front || !FindLegacy(producer, StorageClass::Output, back_name)) return;
  if (const Access access = FindAccesses(fragment, StorageClass::Input)[front];
      access.escapes || access.Part(0).escapes) {
    diagnostics.Error(kLegacyRule, PositionOf(fragment, front),
                      fmt::format("only the 'glsl' target can interpolate 'gl_{}' at a chosen "
                                  "place, as '{}' is written",
                                  name, back_name));
    return;
  }
  const Value back = fragment.globals.emplace_back(
      CopyVariable(fragment, front, StorageClass::Input, fragment.PointeeOf(front)));
  fragment.symbol(back).name = back_name;
  ChooseColorByFace(fragment, front, back);
}

// What OpenGL does between the last vertex stage and the fragment stage.
void ReplaceFixedFunction(Module& producer, Module& fragment, const Limits& limits,
                          Diagnostics& diagnostics) {
  ReadBackColor(producer, fragment, "Color", diagnostics);
  ReadBackColor(producer, fragment, "SecondaryColor", diagnostics);
  const Value clip_vertex = FindLegacy(producer, StorageClass::Output, "gl_ClipVertex");
  const int32_t planes = std::min(limits[Limit::kMaxClipPlanes], limits[Limit::kMaxClipDistances]);
  if (clip_vertex && planes > 0)
    ClipByPlanes(producer, clip_vertex, std::min(planes, kMostClipPlanes));
}

void ConnectLegacyVaryings(Module& producer, Module& consumer) {
  const bool rasterized = consumer.stage == Stage::kFragment;
  uint32_t location = std::max(EndOfLocations(producer, StorageClass::Output),
                               EndOfLocations(consumer, StorageClass::Input));
  for (const LegacyVarying& varying : kLegacyVaryings) {
    Value output = FindLegacy(producer, StorageClass::Output, varying.name);
    Value input = FindLegacy(consumer, StorageClass::Input,
                             rasterized ? varying.fragment_name : varying.name);
    if (input && !output) ReplaceVariable(consumer, input, PrivateCopy(consumer, input));
    if (!output) continue;
    if (input && !FindUsedValues(consumer)[input]) input = {};
    const bool shared = producer.stage == Stage::kTessControl;  // Its invocations may read it.
    const bool captured = producer.symbol(output).decorations.Has(Decoration::Offset);
    if (!input && !shared && !captured) {
      ReplaceVariable(producer, output, PrivateCopy(producer, output));
      continue;
    }
    if (input) {
      const uint32_t length = std::max(producer[PerVertexType(producer, output)].count,
                                       consumer[PerVertexType(consumer, input)].count);
      output = ResizeArray(producer, output, length);
      input = ResizeArray(consumer, input, length);
      consumer.symbol(input).decorations.Set(Decoration::Location, location);
    }
    if (rasterized && varying.clamped) ClampColor(producer, output);
    producer.symbol(output).decorations.Set(Decoration::Location, location);
    location += LocationCount(producer, PerVertexType(producer, output));
  }
}

// What is left has no counterpart in the program, and no number that another program could know.
void RefuseUnplaced(Module& module, Diagnostics& diagnostics) {
  const auto is_unplaced = [&](Value global) {
    return IsUnplacedLegacy(module, global, StorageClass::Input) ||
           IsUnplacedLegacy(module, global, StorageClass::Output);
  };
  if (std::ranges::none_of(module.globals, is_unplaced)) return;
  const ValueMap<bool> used = FindUsedValues(module);
  ValueMap<Value> replacements;
  for (const Value global : module.globals) {
    if (!is_unplaced(global)) continue;
    replacements[global] = PrivateCopy(module, global);
    if (!used[global]) continue;
    diagnostics.Error(kLegacyRule, PositionOf(module, global),
                      fmt::format("'{}' connects to OpenGL's fixed function or to a stage outside "
                                  "the program, which only the 'glsl' target can express",
                                  LegacyName(module, global)));
  }
  ReplaceVariables(module, replacements);
}

void PlaceLegacyAttributes(Module& module, const Layout& layout) {
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.space != Layout::Space::kAttribute || !entry.name.starts_with("gl_")) continue;
    if (const Value attribute = FindLegacy(module, StorageClass::Input, entry.name)) {
      module.symbol(attribute).decorations.Set(Decoration::Location, entry.number);
    }
  }
}

}  // namespace

void ConvertLegacyBuiltIns(Program& program, Diagnostics& diagnostics) {
  Module* producer = nullptr;
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    FlattenLegacyBlocks(module);
    NarrowShadowLookups(module);
    if (module.stage == Stage::kVertex) PlaceLegacyAttributes(module, program.layout);
    if (module.stage == Stage::kFragment) {
      PlaceLegacyFragmentOutputs(stage, program.limits[Limit::kMaxDrawBuffers]);
      if (producer != nullptr) ReplaceFixedFunction(*producer, module, program.limits, diagnostics);
    }
    if (producer != nullptr) ConnectLegacyVaryings(*producer, module);
    producer = &module;
  }
  for (LinkedStage& stage : program.stages) RefuseUnplaced(stage.module, diagnostics);
}

void RenameLegacyBuiltIns(Module& module, std::string_view kept) {
  std::vector<std::string> kept_types;
  for (const Value global : module.globals) {
    if (!IsLegacyBuiltIn(module, global)) continue;
    std::string& name = module.symbol(global).name;
    if (IsListed(kept, name)) {
      kept_types.push_back(module[module.PointeeOf(global)].name);
    } else {
      name = WithoutReservedPrefix(std::string(LegacyName(module, global)));
    }
  }
  ChangeTypes(module, [&](TypeInfo& type) {
    if (type.members.empty() || type.members[0].decorations.Has(Decoration::BuiltIn)) return;
    if (std::ranges::find(kept_types, type.name) != kept_types.end()) return;
    type.name = WithoutReservedPrefix(type.name);
    for (StructMember& member : type.members) member.name = WithoutReservedPrefix(member.name);
  });
}

}  // namespace glsl_link::lowering
