// The SPIR-V decorations of a variable, a member or a type.
#pragma once

#include <optional>
#include <vector>

#include "ir/op.h"

namespace glsl_link::ir {

// Sorted by kind, so that equal sets compare equal.
class Decorations {
 public:
  struct Entry {
    Decoration kind;
    std::optional<uint32_t> value;

    bool operator==(const Entry&) const = default;
  };

  bool Has(Decoration kind) const;
  std::optional<uint32_t> Get(Decoration kind) const;
  std::optional<BuiltIn> built_in() const;

  void Set(Decoration kind, std::optional<uint32_t> value = std::nullopt);
  void Remove(Decoration kind);
  // Where both have a decoration, `other` wins.
  void Merge(const Decorations& other);

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const Decorations&) const = default;

 private:
  std::vector<Entry> entries_;
};

}  // namespace glsl_link::ir
