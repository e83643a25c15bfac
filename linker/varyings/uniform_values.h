// Values that do not depend on the vertex or the fragment, and so may be worked out in either
// stage.
#pragma once

#include <optional>

#include "ir/builder.h"
#include "ir/importer.h"
#include "ir/opt/lanes.h"

namespace glsl_link::linker::varyings {

// Whether a value is the same at all the vertices of a primitive.
class Uniformity {
 public:
  explicit Uniformity(const ir::Module& module) : module_(module) {}

  bool IsUniform(ir::Value value);

 private:
  const ir::Module& module_;
  ir::ValueMap<std::optional<bool>> known_;
};

// Copies expressions of constants and uniforms from one stage into another.
class UniformMover {
 public:
  enum class Reach : uint8_t {
    kNone,     // Only constants.
    kShared,   // What `to` already uses: the host tells Vulkan which stages see a resource.
    kProgram,  // Any uniform that fits: in OpenGL, uniforms belong to the program.
  };

  UniformMover(const ir::Module& from, ir::Module& to, Reach reach);

  // Whether `lane` is a finite constant, or such an expression and cheap.
  bool CanMove(ir::Lane lane);
  // `lane`, as a scalar of `to`. `builder` must stand before all that uses an earlier copy.
  ir::Value Move(ir::Lane lane, ir::Builder& builder);

 private:
  uint32_t CostOf(ir::Value value, uint32_t depth);
  bool IsInReach(ir::Value pointer);
  bool HasFreeNames(ir::Value uniform);
  bool Admit(ir::Value uniform);
  ir::Value FindTwin(ir::Value uniform) const;
  bool ReadsPushConstant(ir::Value block, ir::Value member) const;
  ir::Value Copy(ir::Value value, ir::Builder& builder);

  const ir::Module& from_;
  ir::Module& to_;
  const Reach reach_;
  ir::Importer importer_;
  std::optional<ir::ValueMap<bool>> used_;  // In `to`.
  ir::ValueMap<uint32_t> costs_;
  ir::ValueMap<std::optional<bool>> is_admitted_;
  ir::ValueMap<bool> is_copied_;
  uint32_t new_vectors_ = 0;
};

}  // namespace glsl_link::linker::varyings
