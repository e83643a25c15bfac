// One wave of 64 lanes. It throws Fault when the code reads a register that nothing has written,
// touches one that a load or an export still owns, or takes a derivative without helper lanes.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tools/emulator/decode.h"
#include "tools/emulator/memory.h"

namespace glsl_link::emulator {

inline constexpr uint32_t kLanes = 64;
using Channels = std::array<uint32_t, 4>;

inline float AsFloat(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
inline uint32_t AsBits(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }
inline uint64_t FirstLanes(size_t count) {
  return count >= kLanes ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

template <typename Visit>
void ForEachLane(uint64_t mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<uint32_t>(std::countr_zero(mask)));
}

// What the waves of a group share.
struct Group {
  Memory& memory;
  std::span<const Instruction> code;
  uint64_t code_address = 0;
  uint32_t vgpr_count = 0;
  uint32_t sgpr_count = 0;
  std::vector<uint8_t> lds;
  uint32_t scratch_bytes = 0;                 // For each lane.
  std::optional<uint32_t> export_allocation;  // m0 of the message that asks for it.
};

struct Export {
  uint64_t lanes = 0;
  uint32_t channel_mask = 0;
  bool done = false;
  bool valid_mask = false;
  std::array<Channels, kLanes> values{};
};

// What only a pixel wave has. It shades one primitive.
struct PixelSetup {
  uint32_t primitive_mask = 0;  // What m0 must hold.
  // P0, P10 and P20 of an attribute's channel.
  std::function<std::array<uint32_t, 3>(uint32_t attribute, uint32_t channel)> parameter;
};

class Wave {
 public:
  explicit Wave(Group& shared);

  Group& group;
  std::optional<PixelSetup> pixel;
  uint64_t scratch_address = 0;  // What the code must put in FLAT_SCRATCH.
  std::map<std::string, Export> exports;
  // Lanes that took a derivative where control flow had split their quad, which is undefined.
  uint64_t undefined_lanes = 0;
  // Lanes that took the root or the logarithm of what is not positive, where GLSL leaves much
  // undefined.
  uint64_t out_of_domain_lanes = 0;

  // Runs to the next barrier. Returns false once the wave has ended.
  bool Run();

  uint64_t exec() { return Scalar(kExec, 2); }
  uint64_t Scalar(uint32_t first, uint32_t count = 1);
  void SetScalar(uint32_t first, uint64_t value, uint32_t count = 1);
  uint32_t Vector(uint32_t number, uint32_t lane);
  void SetVector(uint32_t number, uint32_t lane, uint32_t value);
  // A move may carry what is unwritten, which then stays so.
  std::optional<uint32_t> Peek(uint32_t number, uint32_t lane = 0);
  void Put(uint32_t number, uint32_t lane, std::optional<uint32_t> value);
  // The operand's bits. A constant is taken as a number of `bits`.
  uint64_t Read(const Operand& operand, uint32_t lane = 0, uint32_t bits = 32);

  enum class Queue : uint8_t { kVectorLoads, kLds, kScalarLoads, kExports };
  // The registers belong to the operation until a wait retires it.
  void Issue(Queue queue, uint32_t first = 0, uint32_t count = 0);
  // Returns the running lanes whose quads are not whole. It is a fault unless data has split them.
  uint64_t NeedWholeQuads();

  // Whether each scalar register's value follows from a comparison of vectors.
  std::bitset<kVgpr0> follows_data;
  bool has_enabled_helpers = false;
  std::array<uint32_t, 2> flat_scratch{};
  std::vector<std::optional<uint32_t>> scratch;

 private:
  static constexpr uint32_t kRegisters = 512;
  struct Outstanding {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  void CheckAccess(uint32_t number, bool writes) const;
  bool Step(const Instruction& instruction);
  bool TakesBranch(const std::string& name);
  void Wait(const Instruction& instruction);
  void Retire(Queue queue, size_t remaining);
  void RecordExport(const Instruction& instruction);

  std::vector<std::array<uint32_t, kLanes>> values_;  // A scalar is in lane 0.
  std::array<uint64_t, kRegisters> written_{};
  std::array<uint8_t, kRegisters> loading_{};
  std::array<uint8_t, kRegisters> exporting_{};
  std::array<std::deque<Outstanding>, 4> queues_;
  size_t next_ = 0;
  size_t steps_ = 0;
};

void ExecuteScalar(Wave& wave, const Instruction& instruction);
void ExecuteVector(Wave& wave, const Instruction& instruction);
void ExecuteMemory(Wave& wave, const Instruction& instruction);
void ExecuteImage(Wave& wave, const Instruction& instruction);

// Changes `target` as the atomic operation of that name does, and returns what it held.
uint64_t ApplyAtomic(std::string_view name, std::span<uint8_t> target, uint64_t data,
                     uint64_t expected);

// Runs the waves in turn, each to its next barrier, until all have ended.
void RunGroup(std::deque<Wave>& waves);

}  // namespace glsl_link::emulator
