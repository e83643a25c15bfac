// Atomic operations and barriers.
#include <algorithm>

#include "codegen/rdna/scalarize/operations/image.h"
#include "codegen/rdna/scalarize/operations/memory.h"

namespace glsl_link::codegen::rdna {
namespace {

struct AtomicOperation {
  ir::Op op;
  Atomic operation;
  uint32_t implied_data = 0;  // Where it has no operand for that.
};

constexpr AtomicOperation kAtomicOperations[] = {
    {ir::Op::AtomicExchange, Atomic::kSwap},
    {ir::Op::AtomicCompareExchange, Atomic::kCompareSwap},
    {ir::Op::AtomicIAdd, Atomic::kAdd},
    {ir::Op::AtomicISub, Atomic::kSubtract},
    {ir::Op::AtomicIIncrement, Atomic::kAdd, 1},
    {ir::Op::AtomicIDecrement, Atomic::kSubtract, 1},
    {ir::Op::AtomicSMin, Atomic::kSignedMin},
    {ir::Op::AtomicUMin, Atomic::kUnsignedMin},
    {ir::Op::AtomicSMax, Atomic::kSignedMax},
    {ir::Op::AtomicUMax, Atomic::kUnsignedMax},
    {ir::Op::AtomicAnd, Atomic::kAnd},
    {ir::Op::AtomicOr, Atomic::kOr},
    {ir::Op::AtomicXor, Atomic::kXor},
    {ir::Op::AtomicFMinEXT, Atomic::kFloatMin},
    {ir::Op::AtomicFMaxEXT, Atomic::kFloatMax},
    {ir::Op::AtomicFAddEXT, Atomic::kAdd},
    {ir::Op::AtomicLoad, Atomic::kOr},
    {ir::Op::AtomicStore, Atomic::kSwap},
};

// Bits of SPIR-V's memory semantics.
constexpr uint32_t kAcquires = 0x2 | 0x8 | 0x10;
constexpr uint32_t kReleases = 0x4 | 0x8 | 0x10;
constexpr uint32_t kOrdersDeviceMemory = 0x40 | 0x200 | 0x400 | 0x800;  // All but shared memory.

// `side` is kFenceStores before what releases, and kFenceLoads after what acquires.
void Fence(Builder& build, uint32_t semantics, FenceVariant side) {
  if ((semantics & (side == kFenceStores ? kReleases : kAcquires)) == 0) return;
  build.Emit({.opcode = Opcode::fence,
              .variant = (semantics & kOrdersDeviceMemory) != 0 ? side : kFenceLds},
             {});
}

void Barrier(Translation& stage, const ir::Instruction& instruction) {
  constexpr uint32_t kWorkgroupScope = 2;
  const uint32_t semantics = stage.Known(instruction.args.back());
  const bool joins_waves = instruction.op == ir::Op::ControlBarrier &&
                           stage.Known(instruction.args[0]) == kWorkgroupScope &&
                           stage.shader.group_threads > kWaveSize;
  // A tessellation control barrier orders the outputs without saying so.
  Fence(stage.build, joins_waves ? semantics | kReleases : semantics, kFenceStores);
  stage.build.Emit(
      {.opcode = joins_waves ? Opcode::s_barrier : Opcode::fence, .variant = kFenceLds}, {});
  if ((semantics & kOrdersDeviceMemory) != 0) Fence(stage.build, semantics, kFenceLoads);
}

// Returns the old value.
Number Update(Translation& stage, ir::Value pointer, Atomic operation, Number value,
              Number expected = {}) {
  Builder& build = stage.build;
  const Operands data = DwordsOf(expected.low ? Numbers{value, expected} : Numbers{value});
  if (stage.module[pointer].op == ir::Op::ImageTexelPointer) {
    return EmitImageAtomic(stage, stage.module[pointer], operation, build.Collect(data));
  }
  const Place place = PlaceOf(stage, pointer);
  const uint32_t size = value.high ? 2 : 1;
  if (place.layout != Place::Layout::kExplicit && place.storage != ir::StorageClass::Workgroup) {
    stage.Refuse("an atomic operation on an invocation's own memory");
  }
  const Operands old = WithAddress(stage, place, size, true, [&](Address address) {
    std::span<const Operand> given = data;
    if (address.space == Space::kLds && expected.low) {
      address.extra = build.Collect(given.first(size));
      given = given.last(size);
    }
    const Instruction shape{.opcode = Opcode::atomic,
                            .variant = static_cast<uint8_t>(operation),
                            .immediate = place.offset};
    // A buffer returns the old value in the registers of all its data.
    const Operand result = Access(build, shape, address, build.Collect(given),
                                  address.space == Space::kBuffer ? given.size() : size);
    return size == 1 ? Operands{result.Part(0)} : Operands{result.Part(0), result.Part(1)};
  });
  return {old[0], size == 2 ? old[1] : Operand{}};
}

// The hardware has no atomic addition of floats.
Number AddBySwapping(Translation& stage, ir::Value pointer, Number term, uint32_t bits) {
  Builder& build = stage.build;
  const Integers integers(build, bits);
  const auto number = [](const Operands& dwords) {
    return Number(dwords[0], dwords.size() > 1 ? dwords[1] : Operand{});
  };
  return number(
      build.Loop(DwordsOf(Numbers{integers.Of(0)}), [&](uint32_t exit, const Operands& guess) {
        const Number sum = Floats(build, bits).Add(number(guess), term);
        const Number old = Update(stage, pointer, Atomic::kCompareSwap, sum, number(guess));
        build.If(integers.Compare(kEqual, old, number(guess)), [&] { build.Leave(exit, guess); });
        return DwordsOf(Numbers{old});
      }));
}

}  // namespace

std::optional<Numbers> TranslateAtomic(Translation& stage, const ir::Instruction& instruction) {
  const std::span<const ir::Value> args = instruction.args;
  if (instruction.op == ir::Op::ControlBarrier || instruction.op == ir::Op::MemoryBarrier) {
    Barrier(stage, instruction);
    return Numbers{};
  }
  const AtomicOperation* found =
      std::ranges::find(kAtomicOperations, instruction.op, &AtomicOperation::op);
  if (found == std::end(kAtomicOperations)) return std::nullopt;
  const uint32_t bits = stage.BitsOf(stage.module.PointeeOf(args[0]));
  if (bits < 32) stage.Refuse("16-bit atomic operations");
  const bool compares = found->operation == Atomic::kCompareSwap;
  const Number value = args.size() > 3 ? stage[args[compares ? 4 : 3]][0]
                                       : Integers(stage.build, bits).Of(found->implied_data);
  const uint32_t semantics = stage.Known(args[2]);
  Fence(stage.build, semantics, kFenceStores);
  const Number old = instruction.op == ir::Op::AtomicFAddEXT
                         ? AddBySwapping(stage, args[0], value, bits)
                         : Update(stage, args[0], found->operation, value,
                                  compares ? stage[args[5]][0] : Number{});
  Fence(stage.build, semantics, kFenceLoads);
  return Numbers{old};
}

}  // namespace glsl_link::codegen::rdna
