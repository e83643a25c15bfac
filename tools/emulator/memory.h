// The device's address space.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

namespace glsl_link::emulator {

// The code did something that the hardware or the ABI does not allow.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What memory holds before it is written: a NaN, and a large index.
inline constexpr uint32_t kGarbage = 0x7fc0dead;

class Memory {
 public:
  // Each allocation lies alone, above 4 GiB, so that a stray or truncated address faults.
  uint64_t Allocate(std::span<const uint32_t> words);
  uint64_t AllocateGarbage(size_t words) { return Allocate(std::vector(words, kGarbage)); }

  std::span<uint8_t> At(uint64_t address, size_t bytes);
  uint32_t Word(uint64_t address);
  const std::vector<uint32_t>& AllocationAt(uint64_t address) const {
    return allocations_.at(address);
  }

 private:
  std::map<uint64_t, std::vector<uint32_t>> allocations_;
};

}  // namespace glsl_link::emulator
