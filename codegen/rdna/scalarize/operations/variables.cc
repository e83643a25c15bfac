#include <fmt/core.h>

#include <algorithm>

#include "codegen/rdna/scalarize/operations/memory.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

using ir::StorageClass;

// Above this an indexed local is cheaper in memory than behind a chain of selections.
constexpr uint32_t kMostBytesInCells = 128;
constexpr uint32_t kMostConstantBytesInCells = 32;
constexpr uint32_t kMostScratchBytes = 128 * 1024;

bool IsInRegisters(Translation& stage, const Place& place) {
  return place.layout == Place::Layout::kSlots ||
         (place.variable && stage.storage[place.variable].kind == Storage::Kind::kCells);
}

// Outside buffers a scalar takes whole dwords. Between stages a narrow one is converted.
Number ToStoredForm(Translation& stage, const Place& place, Number value) {
  const ir::TypeInfo& type = stage.module[place.type];
  if (type.is_bool()) return stage.build.AsBit(value.low);
  if (place.layout != Place::Layout::kSlots || type.bits >= 32) return value;
  return type.is_float() ? Floats(stage.build, type.bits).Resize(value, 32)
                         : Integers(stage.build, type.bits, type.is_signed).Resize(value, 32);
}

Number FromStoredForm(Translation& stage, const Place& place, Number value) {
  const ir::TypeInfo& type = stage.module[place.type];
  if (type.is_bool()) return stage.build.IsNonZero(value.low);
  if (place.layout != Place::Layout::kSlots || type.bits >= 32) return value;
  return type.is_float() ? Floats(stage.build, 32).Resize(value, type.bits)
                         : Integers(stage.build, 32).Resize(value, type.bits);
}

// 0 for whole dwords.
uint8_t NarrowBytes(Translation& stage, const Place& scalar) {
  const uint32_t bits = stage.BitsOf(scalar.type);
  return scalar.layout == Place::Layout::kExplicit && bits < 32 ? bits / 8 : 0;
}

Operand& CellAt(Translation& stage, const Place& place, uint32_t offset) {
  const bool is_output = place.layout == Place::Layout::kSlots;
  if (is_output && offset >= 4 * kOutputCells) stage.Refuse("an output location this high");
  return stage.build.cells[(stage.storage[place.variable].offset + offset) / 4];
}

Operand ReadSystemValue(Translation& stage, ir::BuiltIn built_in, uint32_t component) {
  Operand value = ReadSubgroupValue(stage.build, built_in, component);
  if (built_in == ir::BuiltIn::ViewIndex) value = stage.build.ReadInput(kViewIndex);
  if (built_in == ir::BuiltIn::DeviceIndex) value = Immediate(0);
  if (!value) value = stage.ports->ReadSystemValue(built_in, component);
  if (!value) stage.Refuse(fmt::format("the built-in input {}", ir::Name(built_in)));
  return value;
}

Operand ReadRegister(Translation& stage, const Place& place) {
  if (place.storage == StorageClass::Input && !place.system_value)
    return stage.ports->ReadInput(place);
  if (place.storage == StorageClass::Output) {
    if (const Operand shared = stage.ports->ReadSharedOutput(place)) return shared;
  }
  return SelectCandidate(stage.build, place, [&](uint32_t offset) {
    if (place.system_value) return ReadSystemValue(stage, *place.system_value, offset / 4);
    const Operand cell = CellAt(stage, place, offset);
    return cell ? cell : Immediate(0);
  });
}

Numbers LoadFromRegisters(Translation& stage, const Place& place) {
  Numbers value;
  ForEachScalar(stage, place, [&](const Place& scalar) {
    Number stored = ReadRegister(stage, scalar);
    if (stage.BitsOf(scalar.type) == 64) {
      Place upper = scalar;
      upper.offset += 4;
      stored.high = ReadRegister(stage, upper);
    }
    value.push_back(stored.low.size == 2 ? stored : FromStoredForm(stage, scalar, stored));
  });
  return value;
}

void StoreToCells(Translation& stage, const Place& place, std::span<const PlacedDword> dwords) {
  Builder& build = stage.build;
  ForEachCandidate(build, place, [&](Operand condition, uint32_t offset) {
    for (const PlacedDword& dword : dwords) {
      Operand& cell = CellAt(stage, place, dword.offset + offset - place.offset);
      cell = build.Plain(build.Select(condition, dword.value, cell ? cell : Immediate(0)));
    }
  });
}

void PlaceConstantTable(Translation& stage, ir::Value variable, uint32_t bytes) {
  std::vector<uint32_t>& data = stage.build.function().data;
  const auto first = static_cast<uint32_t>(data.size());
  stage.storage[variable] = {Storage::Kind::kConstantData, 4 * first};
  data.resize(first + bytes / 4);
  auto next = stage[stage.module[variable].args[0]].begin();
  ForEachScalar(stage, PlaceOfVariable(stage, variable), [&](const Place& scalar) {
    data[first + scalar.offset / 4] = next->low.value;
    if (next->high) data[first + scalar.offset / 4 + 1] = next->high.value;
    ++next;
  });
}

void PlaceVariable(Translation& stage, ir::Value variable, bool is_written) {
  const ir::Module& module = stage.module;
  Function& function = stage.build.function();
  const std::span<const ir::Value> initial = module[variable].args;
  const StorageClass storage_class = module.StorageOf(variable);
  if (!module.types.IsData(module.PointeeOf(variable))) return;
  const uint32_t bytes = PackedBytes(stage, module.PointeeOf(variable));
  Storage& storage = stage.storage[variable];
  if (storage_class == StorageClass::Workgroup) {
    if (!initial.empty()) stage.Refuse("initial values in shared memory");
    storage = {Storage::Kind::kLds, stage.shader.lds_bytes};
    stage.shader.lds_bytes += (bytes + 15) & ~15U;
    if (storage.offset + bytes > kLdsBytes) stage.Refuse("more than 64 KiB of shared memory");
    return;
  }
  if (!is_written && !initial.empty() && bytes > kMostConstantBytesInCells &&
      AreConstant(stage[initial[0]])) {
    return PlaceConstantTable(stage, variable, bytes);
  }
  if (bytes <= kMostBytesInCells) {
    storage = {Storage::Kind::kCells, static_cast<uint32_t>(4 * stage.build.cells.size())};
    stage.build.cells.resize(stage.build.cells.size() + bytes / 4);
  } else {
    storage = {Storage::Kind::kScratch, function.scratch_bytes};
    function.scratch_bytes += bytes;
    if (function.scratch_bytes > kMostScratchBytes)
      stage.Refuse("more than 128 KiB of local arrays");
  }
  if (!initial.empty()) Store(stage, PlaceOfVariable(stage, variable), stage[initial[0]]);
}

Operand RuntimeArrayLength(Translation& stage, const ir::Instruction& instruction) {
  Builder& build = stage.build;
  Place array = PlaceOf(stage, instruction.args[0]);
  if (!array.variable) stage.Refuse("the length of an array behind a buffer reference");
  Descend(stage, array, Immediate(instruction.literals[0]));
  const Operand bytes = WithDescriptor(stage, array, 8, 1, 1, false,
                                       [](Operand records) { return Operands{records}; })[0];
  const Operand start = build(Opcode::v_min_u32, {bytes, Immediate(array.offset)});
  const uint32_t stride =
      stage.module[array.type].decorations.Get(ir::Decoration::ArrayStride).value_or(1);
  return Integers(build, 32).Divide(build.Subtract(bytes, start), Immediate(stride)).low;
}

}  // namespace

void PlaceVariables(Translation& stage) {
  const ir::Module& module = stage.module;
  enum class Use : uint8_t { kNone, kRead, kWritten };
  ir::ValueMap<Use> uses(module.value_count());
  ir::ForEachInstruction(module, module[module.entry].region, [&](ir::Value value) {
    const ir::Instruction& instruction = module[value];
    if (ir::IsAccessChain(instruction.op)) return;
    for (const ir::Value arg : instruction.args) {
      if (module[arg].op != ir::Op::Variable && !ir::IsAccessChain(module[arg].op)) continue;
      Use& use = uses[ir::RootOf(module, arg)];
      use = std::max(use, instruction.op == ir::Op::Load ? Use::kRead : Use::kWritten);
    }
  });
  stage.build.cells.resize(std::max<size_t>(stage.build.cells.size(), kOutputCells));
  for (const std::vector<ir::Value>* list : {&module.globals, &module[module.entry].locals}) {
    for (const ir::Value variable : *list) {
      if (module[variable].op != ir::Op::Variable) continue;
      const StorageClass storage = module.StorageOf(variable);
      const bool is_own = storage == StorageClass::Function || storage == StorageClass::Private ||
                          storage == StorageClass::Workgroup;
      if (is_own && uses[variable] != Use::kNone) {
        PlaceVariable(stage, variable, uses[variable] == Use::kWritten);
      } else if (storage == StorageClass::Output && !module[variable].args.empty()) {
        Store(stage, PlaceOfVariable(stage, variable), stage[module[variable].args[0]]);
      }
    }
  }
}

Numbers Load(Translation& stage, const Place& place) {
  const uint32_t count = stage.ScalarCount(place.type);
  if (IsInRegisters(stage, place)) return LoadFromRegisters(stage, place);
  std::vector<Place> scalars;
  scalars.reserve(count);
  Place whole = place;
  size_t dword_count = 0;
  ForEachScalar(stage, place, [&](const Place& scalar) {
    scalars.push_back(scalar);
    whole.is.coherent |= scalar.is.coherent;
    dword_count += stage.BitsOf(scalar.type) == 64 ? 2 : 1;
  });
  const Operands dwords =
      WithAddress(stage, whole, dword_count, false, [&](const Address& address) {
        Operands loaded;
        for (const Place& scalar : scalars) {
          const Instruction shape{.opcode = Opcode::load,
                                  .variant = NarrowBytes(stage, scalar),
                                  .immediate = scalar.offset};
          loaded.push_back(Access(stage.build, shape, address, {}, 1));
          if (stage.BitsOf(scalar.type) == 64)
            loaded.push_back(LoadFrom(stage.build, address, scalar.offset + 4));
        }
        return loaded;
      });
  Numbers value;
  auto next = dwords.begin();
  for (const Place& scalar : scalars) {
    Number stored = *next++;
    if (stage.BitsOf(scalar.type) == 64) stored.high = *next++;
    value.push_back(FromStoredForm(stage, scalar, stored));
  }
  return value;
}

void Store(Translation& stage, const Place& place, const Numbers& value) {
  std::vector<PlacedDword> dwords;
  std::vector<std::pair<PlacedDword, uint8_t>> narrow;
  auto next = value.begin();
  ForEachScalar(stage, place, [&](const Place& scalar) {
    const Number stored = ToStoredForm(stage, scalar, *next++);
    if (const uint8_t bytes = NarrowBytes(stage, scalar)) {
      narrow.push_back({{scalar.offset, stored.low}, bytes});
      return;
    }
    dwords.push_back({scalar.offset, stored.low});
    if (stored.high) dwords.push_back({scalar.offset + 4, stored.high});
  });
  std::ranges::sort(dwords, {}, &PlacedDword::offset);
  if (place.storage == StorageClass::Output && stage.ports->WriteSharedOutput(place, dwords))
    return;
  if (IsInRegisters(stage, place)) return StoreToCells(stage, place, dwords);
  WithAddress(stage, place, 0, true, [&](const Address& address) {
    StoreTo(stage.build, address, dwords);
    for (const auto& [part, bytes] : narrow) {
      Access(stage.build, {.opcode = Opcode::store, .variant = bytes, .immediate = part.offset},
             address, part.value, 0);
    }
    return Operands{};
  });
}

std::optional<Numbers> TranslateMemory(Translation& stage, const ir::Instruction& instruction) {
  // Volatile and MakePointerVisible.
  constexpr uint32_t kCoherentAccess = 0x1 | 0x10;
  switch (instruction.op) {
    case ir::Op::Load: {
      Place place = PlaceOf(stage, instruction.args[0]);
      place.is.coherent |=
          !instruction.literals.empty() && (instruction.literals[0] & kCoherentAccess) != 0;
      place.non_uniform |= (instruction.flags & ir::kNonUniform) != 0;
      return Load(stage, place);
    }
    case ir::Op::Store:
      Store(stage, PlaceOf(stage, instruction.args[0]), stage[instruction.args[1]]);
      return Numbers{};
    case ir::Op::CopyMemory: {
      const Numbers value = Load(stage, PlaceOf(stage, instruction.args[1]));
      Store(stage, PlaceOf(stage, instruction.args[0]), value);
      return Numbers{};
    }
    case ir::Op::ArrayLength:
      return Numbers{RuntimeArrayLength(stage, instruction)};
    default:
      return std::nullopt;
  }
}

}  // namespace glsl_link::codegen::rdna
