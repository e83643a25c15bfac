// The varyings between two neighbouring stages.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"
#include "ir/opt/liveness.h"
#include "linker/varyings/cells.h"

namespace glsl_link::linker::varyings {

// An output, an input, or the two that meet at one location.
struct Varying {
  ir::Value output;
  ir::Value input;
  // Why it stays exactly as it is declared. Its input may still go, if nothing reads it.
  std::optional<std::string> pin;
  // It is a scalar, a vector or arrays of one, and both stages name its lanes with constants.
  bool has_movable_lanes = false;

  ir::LaneMask read = 0;      // By the later stage.
  ir::LaneMask needed = 0;    // By either stage.
  ir::LaneMask replaced = 0;  // The later stage works these out for itself.
  ir::LaneMask merged = 0;    // The later stage takes these from another varying.
  bool is_uniform = false;    // It has one value at all the vertices of a primitive.
  std::string origin;         // Of the replaced and the merged lanes, in words.
  std::string place;          // Where it ends up, in words.
  bool is_packed = false;

  void AddOrigin(const std::string& words);
};

struct Boundary {
  ir::Module& producer;
  ir::Module& consumer;
  std::vector<Varying> varyings;

  // Sets each varying's `read`, from what is alive in the consumer.
  void NoteReads(const ir::Liveness& liveness);
};

// Pairs by location and component. What overlaps in any other way than whole on whole, or a wider
// vector on a narrower one, is pinned.
std::vector<Varying> MatchVaryings(const ir::Module& producer, const ir::Module& consumer);

// Whether the varying is a scalar or a vector for each vertex, and free to change.
bool IsPlain(const Boundary& boundary, const Varying& varying);

// Equal for varyings that may share a vector.
struct VaryingClass {
  ir::Type lane;  // In the producer.
  uint32_t decorations = 0;
  bool is_flat = false;
  bool is_relaxed = false;

  auto operator<=>(const VaryingClass&) const = default;
};
VaryingClass ClassOf(const Boundary& boundary, const Varying& varying);

// ".xz", or nothing for all the lanes of `type`.
std::string SwizzleText(const ir::Module& module, ir::Type type, ir::LaneMask lanes);

}  // namespace glsl_link::linker::varyings
