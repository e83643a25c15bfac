// Typed 32-bit handles, the arenas that they index, and dense side tables.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

namespace glsl_link::ir {

// A default handle names nothing, and is false.
template <typename Tag>
struct Handle {
  uint32_t index = 0;

  explicit operator bool() const { return index != 0; }
  auto operator<=>(const Handle&) const = default;
};

using Value = Handle<struct ValueTag>;
using Type = Handle<struct TypeTag>;
using FunctionId = Handle<struct FunctionTag>;

// Grows without moving its elements, so a reference stays good while a pass adds more.
// The null handle names a default element.
template <typename Key, typename T, uint32_t kChunkSize = 32>
class Arena {
 public:
  Arena() { Add({}); }
  Arena(const Arena& other) {
    for (uint32_t index = 0; index < other.size_; ++index) Add(other[Key{index}]);
  }
  Arena(Arena&&) noexcept = default;
  Arena& operator=(Arena&&) noexcept = default;
  Arena& operator=(const Arena&) = delete;
  ~Arena() = default;

  Key Add(T element) {
    if (size_ % kChunkSize == 0) chunks_.push_back(std::make_unique<T[]>(kChunkSize));
    const Key key{size_++};
    (*this)[key] = std::move(element);
    return key;
  }
  T& operator[](Key key) { return chunks_[key.index / kChunkSize][key.index % kChunkSize]; }
  const T& operator[](Key key) const {
    return chunks_[key.index / kChunkSize][key.index % kChunkSize];
  }
  uint32_t size() const { return size_; }

 private:
  std::vector<std::unique_ptr<T[]>> chunks_;
  uint32_t size_ = 0;
};

// A side table with a default element for every handle. It grows for a handle made after it,
// which moves its elements.
template <typename Key, typename T>
class HandleMap {
 public:
  explicit HandleMap(uint32_t size = 0) : cells_(size) {}

  T& operator[](Key key) {
    if (key.index >= cells_.size()) [[unlikely]] {
      cells_.resize(key.index + key.index / 2 + 1);
    }
    return cells_[key.index].element;
  }
  const T& operator[](Key key) const {
    static const T kDefault{};
    return key.index < cells_.size() ? cells_[key.index].element : kDefault;
  }

 private:
  struct Cell {  // Keeps std::vector<bool> away.
    T element{};
  };
  std::vector<Cell> cells_;
};

template <typename T>
using ValueMap = HandleMap<Value, T>;
template <typename T>
using TypeMap = HandleMap<Type, T>;
template <typename T>
using FunctionMap = HandleMap<FunctionId, T>;

}  // namespace glsl_link::ir
