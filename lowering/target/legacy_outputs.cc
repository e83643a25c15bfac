#include "lowering/target/legacy_outputs.h"

#include <algorithm>
#include <string>
#include <vector>

#include "lowering/redirect.h"
#include "lowering/target/fixed_function.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

constexpr int32_t kMostDrawBuffers = 8;  // What OpenGL 3 promises.

bool IsSecondary(const Symbol& output) { return output.name.starts_with("gl_Secondary"); }

uint32_t DrawBuffersWritten(const Module& module, Value output) {
  const uint32_t declared = module[module.PointeeOf(output)].count;
  const Global* declaration = module.symbol(output).declaration;
  if (declaration == nullptr || declaration->use.indexed_dynamically ||
      declaration->use.highest_index < 0) {
    return std::min<uint32_t>(declared, kMostDrawBuffers);
  }
  return static_cast<uint32_t>(declaration->use.highest_index) + 1;
}

// ESSL 1.00 broadcasts only with an extension, and dual-source blending has one draw buffer.
bool BroadcastsColor(const LinkedStage& fragment) {
  const auto has_draw_buffers = [](const std::string& name) {
    return name.ends_with("_draw_buffers");
  };
  const auto is_secondary = [&](Value global) {
    return IsSecondary(fragment.module.symbol(global));
  };
  return (!fragment.version.is_es() ||
          std::ranges::any_of(fragment.extensions, has_draw_buffers)) &&
         std::ranges::none_of(fragment.module.globals, is_secondary);
}

// A stage writes only one of gl_FragColor, gl_FragData and its own outputs, but may name the
// others, whose locations would then clash with that one's.
void RemoveUnwrittenRivals(Module& module) {
  const auto is_written = [&](Value output) {
    const Global* declaration = module.symbol(output).declaration;
    return declaration == nullptr || declaration->use.written;
  };
  std::vector<Value> colors = module.globals;
  std::erase_if(colors, [&](Value global) {
    return !IsVariableIn(module, global, StorageClass::Output) || IsBuiltIn(module, global);
  });
  const bool writes_legacy = std::ranges::any_of(
      colors, [&](Value color) { return IsLegacyBuiltIn(module, color) && is_written(color); });
  for (const Value color : colors) {
    if (is_written(color) || !(writes_legacy || IsLegacyBuiltIn(module, color))) continue;
    ReplaceVariable(module, color, PrivateCopy(module, color));
  }
}

}  // namespace

void PlaceLegacyFragmentOutputs(LinkedStage& fragment, int32_t draw_buffers) {
  Module& module = fragment.module;
  RemoveUnwrittenRivals(module);
  for (Value output : std::vector(module.globals)) {
    if (!IsVariableIn(module, output, StorageClass::Output) || !IsLegacyBuiltIn(module, output)) {
      continue;
    }
    if (module[module.PointeeOf(output)].is_array()) {
      output = ResizeArray(module, output, DrawBuffersWritten(module, output));
    } else if (BroadcastsColor(fragment)) {
      output = BroadcastColor(module, output, std::clamp(draw_buffers, 1, kMostDrawBuffers));
    }
    Symbol& symbol = module.symbol(output);
    symbol.decorations.Set(Decoration::Location, 0);
    if (IsSecondary(symbol)) symbol.decorations.Set(Decoration::Index, 1);
  }
}

}  // namespace glsl_link::lowering
