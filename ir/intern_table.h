// A hash set of handles, for hash-consing and value numbering. The keys live in an arena, so the
// caller gives the hash and the test for equality.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace glsl_link::ir {

inline uint32_t MixHash(uint32_t hash, uint32_t word) {
  const uint64_t product = (uint64_t{hash ^ word} + 1) * 0x9e3779b97f4a7c15U;
  return static_cast<uint32_t>(product >> 32) + (hash << 7);
}

template <typename Key>
class InternTable {
 public:
  // The null handle if none matches.
  template <typename Matches>
  Key Find(uint32_t hash, const Matches& matches) const {
    if (slots_.empty()) return {};
    for (size_t at = hash & mask(); slots_[at].key; at = (at + 1) & mask()) {
      if (slots_[at].hash == hash && matches(slots_[at].key)) return slots_[at].key;
    }
    return {};
  }

  void Insert(uint32_t hash, Key key) {
    if (++count_ * 2 > slots_.size()) Grow();
    Place({hash, key});
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    Key key;
  };

  size_t mask() const { return slots_.size() - 1; }

  void Place(Slot slot) {
    size_t at = slot.hash & mask();
    while (slots_[at].key) at = (at + 1) & mask();
    slots_[at] = slot;
  }

  void Grow() {
    std::vector<Slot> old(slots_.empty() ? 64 : slots_.size() * 4);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.key) Place(slot);
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace glsl_link::ir
