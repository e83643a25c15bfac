// A stage's inputs or outputs, as they lie in locations.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linker/scope/scope.h"

namespace glsl_link::linker {

// Locations end here, far above any device's, so that a table of them stays small.
inline constexpr uint32_t kLocationLimit = 1U << 16;

// A variable, a member of a block, or a whole array of blocks.
struct Varying {
  const StageGlobal* global = nullptr;
  const ir::Member* member = nullptr;
  TypeView type;  // Without the dimension that counts vertices.
  std::optional<uint32_t> location;
  uint32_t component = 0;

  std::string Name() const;  // "uv", "Block.uv"
  const ir::Qualifiers& qualifiers() const;
  ir::Position position() const;
  ir::Position read() const;
  bool is_written() const;
  bool is_in_range() const;  // It has a location, and ends below kLocationLimit.
};

// Of one input or output that the user declared, or of them all.
void AppendVaryings(const StageGlobal& global, std::vector<Varying>& varyings);
std::vector<Varying> VaryingsOf(const StageScope& stage, ir::Storage storage);

bool HasMemberLocations(const ir::Global& global);
// Whether the variable, or each member of the block, has a location so far.
bool HasLocation(const StageGlobal& global);

// Who holds each component of each location.
class LocationTable {
 public:
  using Holders = std::array<const Varying*, 4>;
  struct Cell {
    uint32_t location;
    uint8_t components;  // A bit each.
  };

  // The cells of a varying that is in range.
  static std::vector<Cell> CellsOf(const Varying& varying);

  Holders At(uint32_t location) const;
  const Varying* FirstHolder(std::span<const Cell> cells) const;
  void Add(const Varying& varying, std::span<const Cell> cells);

 private:
  std::vector<Holders> rows_;
};

}  // namespace glsl_link::linker
