#include <algorithm>
#include <utility>

#include "codegen/rdna/scalarize/operations/memory.h"

namespace glsl_link::codegen::rdna {
namespace {

Operand SetTable(Builder& build, uint32_t set) {
  if (set < kDirectSetCount) return build.ReadInput(kFirstSet + set);
  return LoadFromTable(build, build.ReadInput(kInternalTable), kSetAddresses + 8 * set, 2);
}

// How many of these one store can write.
size_t CountContiguous(const Address& address, std::span<const PlacedDword> dwords) {
  size_t count = 1;
  while (count < std::min<size_t>(dwords.size(), 4) &&
         dwords[count].offset == dwords[0].offset + 4 * count) {
    ++count;
  }
  const uint32_t unaligned = address.alignment | (address.constant + dwords[0].offset);
  while (address.space == Space::kLds && count > 1 && unaligned % (4 * std::bit_ceil(count)) != 0) {
    --count;
  }
  return count;
}

Address AddressBehindReference(Translation& stage, const Place& place, uint16_t flags) {
  Place start = place;
  start.offset = 0;
  const Number address = ReferenceTo(stage, start);
  return {.space = Space::kGlobal,
          .base = stage.build.Collect({address.low, address.high}),
          .flags = flags};
}

Address AddressOfVariable(Translation& stage, const Place& place) {
  Builder& build = stage.build;
  const Storage storage = stage.storage[place.variable];
  Address address{.constant = storage.offset, .flags = kMutable};
  if (place.storage == ir::StorageClass::PushConstant) {
    address = {.space = Space::kTable, .base = build.ReadInput(kPushConstants)};
  } else if (storage.kind == Storage::Kind::kConstantData) {
    address = {Space::kTable, build(Opcode::data_address, {}), {}, storage.offset};
  } else if (storage.kind == Storage::Kind::kScratch) {
    address.space = Space::kScratch;
  }
  // LDS and buffers check their bounds in hardware.
  AddTerms(build, address, place.terms, address.space != Space::kLds);
  return address;
}

}  // namespace

Operand Access(Builder& build, Instruction shape, Address address, Operand data, uint32_t size) {
  constexpr uint32_t kGlobalOffsetMask = 0x7ff;
  shape.space = address.space;
  shape.alignment = address.alignment;
  shape.flags = shape.opcode == Opcode::load ? address.flags : 0;
  shape.immediate += address.constant;
  // An address in VGPRs has no offset operand that Select could add the excess to.
  if (address.space == Space::kGlobal && shape.immediate > kGlobalOffsetMask) {
    const Integers wide(build, 64);
    const Number base = wide.Add({address.base.Part(0), address.base.Part(1)},
                                 wide.Of(shape.immediate & ~kGlobalOffsetMask));
    address.base = build.Collect({base.low, base.high});
    shape.immediate &= kGlobalOffsetMask;
  }
  return build.Emit(shape, {address.base, address.offset, data, address.extra}, size);
}

Operand LoadFrom(Builder& build, const Address& address, uint32_t offset, uint32_t size) {
  return Access(build, {.opcode = Opcode::load, .immediate = offset}, address, {}, size);
}

void StoreTo(Builder& build, const Address& address, std::span<const PlacedDword> dwords) {
  while (!dwords.empty()) {
    const size_t count = CountContiguous(address, dwords);
    Operands data;
    for (const PlacedDword& dword : dwords.first(count)) data.push_back(dword.value);
    Access(build, {.opcode = Opcode::store, .immediate = dwords[0].offset}, address,
           build.Collect(data), 0);
    dwords = dwords.subspan(count);
  }
}

Operand LoadFromTable(Builder& build, Operand table, uint32_t offset, uint32_t size,
                      Operand further) {
  if (further.is_constant()) return LoadFromTable(build, table, offset + further.value, size);
  return LoadFrom(build, {.space = Space::kTable, .base = table, .offset = further}, offset, size);
}

void AddTerms(Builder& build, Address& address, std::span<const Place::Term> terms, bool clamp) {
  constexpr uint32_t kSmall = 1 << 24;
  for (const Place::Term& term : terms) {
    Operand index = term.index;
    if (index.is_constant()) {
      address.constant += index.value * term.stride;
      continue;
    }
    const bool is_bounded = term.count != 0 && term.count < kSmall && term.stride < kSmall;
    if (clamp && is_bounded) index = build(Opcode::v_min_u32, {index, Immediate(term.count - 1)});
    const Operand bytes = is_bounded ? build.Scale(index, term.stride)
                                     : build.Multiply(index, Immediate(term.stride));
    address.offset = address.offset ? build.Add(address.offset, bytes) : bytes;
    address.alignment = 1U << std::countr_zero(address.alignment | term.stride);
  }
}

Number ReferenceTo(Translation& stage, const Place& place) {
  const Integers wide(stage.build, 64);
  Number address = place.reference;
  for (const Place::Term& term : place.terms) {
    address = wide.Add(address, wide.Multiply({term.index, Immediate(0)}, wide.Of(term.stride)));
  }
  return place.offset == 0 ? address : wide.Add(address, wide.Of(place.offset));
}

const Binding& BindingOf(Translation& stage, const Place& resource) {
  const ir::Decorations& decorations = stage.module.symbol(resource.variable).decorations;
  const auto key = [](const Binding& entry) { return std::pair(entry.set, entry.binding); };
  const std::pair wanted(decorations.Get(ir::Decoration::DescriptorSet).value_or(0),
                         decorations.Get(ir::Decoration::Binding).value_or(0));
  const auto found = std::ranges::lower_bound(stage.state.bindings, wanted, {}, key);
  if (found == stage.state.bindings.end() || key(*found) != wanted)
    stage.Refuse("a resource without a binding");
  return *found;
}

Operands WithDescriptor(Translation& stage, const Place& resource, uint32_t offset, uint32_t size,
                        size_t count, bool writes, const std::function<Operands(Operand)>& code) {
  Builder& build = stage.build;
  const Binding& binding = BindingOf(stage, resource);
  Operand table = SetTable(build, binding.set);
  uint32_t start = binding.offset;
  if (binding.count == 0) table = LoadFromTable(build, table, std::exchange(start, 0), 2);
  const auto with_element = [&](Operand element) {
    const Operand further = build.Multiply(element, Immediate(binding.stride));
    return code(LoadFromTable(build, table, start + offset, size, further));
  };
  // A killed lane still runs, and its index means nothing.
  if (!resource.element.is_constant() && (resource.non_uniform || stage.has_kill)) {
    return stage.ForEachValue(resource.element, count, writes, with_element);
  }
  return with_element(build(Opcode::v_readfirstlane_b32, {resource.element}));
}

Operands WithAddress(Translation& stage, const Place& place, size_t count, bool writes,
                     const std::function<Operands(const Address&)>& code) {
  const bool is_buffer = place.storage == ir::StorageClass::Uniform ||
                         place.storage == ir::StorageClass::StorageBuffer;
  if (place.variable && !is_buffer) return code(AddressOfVariable(stage, place));
  const bool is_constant = place.is.read_only && (is_buffer || !stage.writes_references);
  const uint16_t flags = place.is.coherent ? kMutable | kCoherent : is_constant ? 0 : kMutable;
  const auto access = [&] {
    if (!is_buffer) return code(AddressBehindReference(stage, place, flags));
    return WithDescriptor(stage, place, 0, 4, count, writes, [&](Operand descriptor) {
      Address address{.space = Space::kBuffer, .base = descriptor, .flags = flags};
      AddTerms(stage.build, address, place.terms, false);
      return code(address);
    });
  };
  if (writes) return stage.Without(Opcode::is_helper, count, access);
  return is_buffer ? access() : stage.Without(Opcode::is_killed, count, access);
}

}  // namespace glsl_link::codegen::rdna
