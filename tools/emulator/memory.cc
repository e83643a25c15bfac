#include "tools/emulator/memory.h"

#include <fmt/core.h>

#include <cstring>

namespace glsl_link::emulator {

uint64_t Memory::Allocate(std::span<const uint32_t> words) {
  // The low half is about to carry.
  const uint64_t address = (allocations_.size() + 1) << 33 | 0xffffff00;
  allocations_[address].assign(words.begin(), words.end());
  return address;
}

std::span<uint8_t> Memory::At(uint64_t address, size_t bytes) {
  const auto above = allocations_.upper_bound(address);
  const auto found = above == allocations_.begin() ? allocations_.end() : std::prev(above);
  if (found == allocations_.end() || address + bytes > found->first + 4 * found->second.size()) {
    throw Fault(fmt::format("nothing is mapped at {:#x}", address));
  }
  return {reinterpret_cast<uint8_t*>(found->second.data()) + (address - found->first), bytes};
}

uint32_t Memory::Word(uint64_t address) {
  uint32_t word = 0;
  std::memcpy(&word, At(address, 4).data(), 4);
  return word;
}

}  // namespace glsl_link::emulator
