#include "codegen/rdna/scalarize/stages/stages.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

// gl_PerVertex declares these whether or not they are used. A use brings its capability.
bool IsUnusedBuiltIn(const ir::Module& module, uint32_t offset) {
  using enum ir::Capability;
  const uint32_t slot = offset / kSlotBytes;
  if (offset == kMiscSlot * kSlotBytes)
    return !module.Has(TessellationPointSize) && !module.Has(GeometryPointSize);
  if (slot == kClipSlot || slot == kClipSlot + 1) return !module.Has(ClipDistance);
  return (slot == kCullSlot || slot == kCullSlot + 1) && !module.Has(CullDistance);
}

}  // namespace

SlotLayout::SlotLayout(Translation& stage, ir::StorageClass storage, bool patch,
                       const std::function<bool(ir::Value)>& wanted) {
  const ir::Module& module = stage.module;
  const ir::ValueMap<bool> used = ir::FindUsedValues(module);
  for (const ir::Value variable : module.globals) {
    if (module[variable].op != ir::Op::Variable || module.StorageOf(variable) != storage ||
        !used[variable] || (wanted && !wanted(variable))) {
      continue;
    }
    stage.build.position = module[variable].position;
    Place place = PlaceOfVariable(stage, variable);
    if (place.takes_element) Descend(stage, place, Immediate(0));
    ForEachScalar(stage, place, [&](const Place& scalar) {
      if (scalar.system_value || scalar.is.patch != patch || IsUnusedBuiltIn(module, scalar.offset))
        return;
      if (scalar.offset >= 4 * kOutputCells) stage.Refuse("a location this high");
      Add(scalar.offset);
      if (stage.BitsOf(scalar.type) == 64) Add(scalar.offset + 4);
    });
  }
  stage.build.position = {};
}

void SlotLayout::Add(uint32_t offset) {
  dwords_.set(offset / 4);
  slots_.set(offset / kSlotBytes);
}

uint32_t SlotLayout::OffsetOf(uint32_t offset) const {
  return kSlotBytes * (slots_ << (kSlotCount - offset / kSlotBytes)).count() + offset % kSlotBytes;
}

std::vector<PlacedDword> SlotLayout::Gather(const Builder& build) const {
  std::vector<PlacedDword> dwords;
  for (uint32_t cell = 0; cell < kOutputCells; ++cell) {
    if (dwords_[cell])
      dwords.push_back({OffsetOf(4 * cell), build.cells[cell] ? build.cells[cell] : Immediate(0)});
  }
  return dwords;
}

Operand SlotLayout::Read(Builder& build, Address address, const Place& place) const {
  if (!Has(place.offset)) return Immediate(0);
  AddTerms(build, address, place.terms, false);
  return LoadFrom(build, address, OffsetOf(place.offset));
}

void SynchronizeLds(Builder& build, const Shader& shader) {
  build.Emit({.opcode = Opcode::fence, .variant = kFenceLds}, {});
  if (shader.group_threads > kWaveSize) build.Emit({.opcode = Opcode::s_barrier}, {});
}

}  // namespace glsl_link::codegen::rdna
