// Variables and memory of every kind.
#pragma once

#include <functional>
#include <span>

#include "codegen/rdna/machine/hardware.h"
#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {

inline constexpr uint32_t kOutputCells = 4 * kSlotCount;

// Gives each local, private and shared variable its storage, and its initial value.
void PlaceVariables(Translation& stage);

Numbers Load(Translation& stage, const Place& place);
void Store(Translation& stage, const Place& place, const Numbers& value);
// The 64-bit address of a place behind a buffer reference.
Number ReferenceTo(Translation& stage, const Place& place);

// Emits a load, a store or an atomic operation, whose result has `size` dwords.
Operand Access(Builder& build, Instruction shape, Address address, Operand data, uint32_t size);
Operand LoadFrom(Builder& build, const Address& address, uint32_t offset, uint32_t size = 1);
// With as few stores as the offsets, which ascend, allow.
void StoreTo(Builder& build, const Address& address, std::span<const PlacedDword> dwords);
Operand LoadFromTable(Builder& build, Operand table, uint32_t offset, uint32_t size,
                      Operand further = {});
// Adds the place's run-time indices to the address.
void AddTerms(Builder& build, Address& address, std::span<const Place::Term> terms, bool clamp);

// Calls `code` with the place's address, where it is in memory, and returns its `count` dwords.
// Offsets from that address are those of the place and its scalars.
Operands WithAddress(Translation& stage, const Place& place, size_t count, bool writes,
                     const std::function<Operands(const Address&)>& code);

const Binding& BindingOf(Translation& stage, const Place& resource);
// Calls `code` with the `size` dwords at `offset` in the resource's descriptor, in SGPRs.
Operands WithDescriptor(Translation& stage, const Place& resource, uint32_t offset, uint32_t size,
                        size_t count, bool writes, const std::function<Operands(Operand)>& code);

}  // namespace glsl_link::codegen::rdna
