// The hardware stages, and the pieces that they share.
#pragma once

#include <array>
#include <bitset>
#include <functional>

#include "codegen/rdna/scalarize/operations/memory.h"
#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {

// Null for a stage that the program lacks.
struct Modules {
  const ir::Module* vertex = nullptr;
  const ir::Module* control = nullptr;
  const ir::Module* evaluation = nullptr;
  const ir::Module* geometry = nullptr;
  const ir::Module* fragment = nullptr;
};

void BuildCompute(const ir::Module& module, Shader& shader, PipelineState& state);
// Comes first: the stage before it exports what it reads.
void BuildPixel(const ir::Module& module, Shader& shader, PipelineState& state);
void BuildHull(const Modules& modules, Shader& shader, PipelineState& state);
// The primitive shader (NGG): the vertex or evaluation stage, and any geometry stage.
void BuildPrimitiveShader(const Modules& modules, Shader& shader, PipelineState& state);

// How the slots that one stage reads, or writes, lie in memory: in order, without the unused ones.
class SlotLayout {
 public:
  SlotLayout() = default;
  // Of the variables that `wanted` picks, among those that the stage uses.
  SlotLayout(Translation& stage, ir::StorageClass storage, bool patch,
             const std::function<bool(ir::Value)>& wanted = nullptr);

  void Add(uint32_t offset);
  bool Has(uint32_t offset) const { return offset / 4 < kOutputCells && dwords_[offset / 4]; }
  uint32_t OffsetOf(uint32_t offset) const;
  uint32_t bytes() const { return kSlotBytes * slots_.count(); }

  // Its dwords among the builder's output cells. An unwritten one is zero.
  std::vector<PlacedDword> Gather(const Builder& build) const;
  // `address` is that of the layout's start.
  Operand Read(Builder& build, Address address, const Place& place) const;

 private:
  std::bitset<kOutputCells> dwords_;
  std::bitset<kSlotCount> slots_;
};

inline Operand FixedVgpr(Builder& build, uint32_t number) {
  return build.ReadInput(kFirstFixedVgpr + number);
}
// How many of the wave's lanes run the first (0) or second (1) part of a merged stage.
inline Operand LanesOfPart(Builder& build, uint32_t part) {
  return build.Field(build.ReadInput(kMergedWaveInfo), 8 * part, 8);
}
// Makes the LDS writes so far visible to the whole group.
void SynchronizeLds(Builder& build, const Shader& shader);

// The vertex stage's inputs. Its vertex and instance numbers are in the VGPRs given.
class VertexPorts : public Ports {
 public:
  VertexPorts(Translation& stage, uint32_t vertex_vgpr, uint32_t instance_vgpr)
      : stage_(stage), vertex_vgpr_(vertex_vgpr), instance_vgpr_(instance_vgpr) {}

  Operand ReadInput(const Place& place) override;
  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t component) override;

 private:
  Translation& stage_;
  uint32_t vertex_vgpr_;
  uint32_t instance_vgpr_;
};

// Runs the evaluation stage, and leaves its outputs in the builder's cells.
void RunEvaluation(Translation& stage);

// Exports one vertex's position and parameters. `outputs` is by dword.
void ExportVertex(Builder& build, std::span<const Operand> outputs, bool has_fragment,
                  PipelineState& state);

}  // namespace glsl_link::codegen::rdna
