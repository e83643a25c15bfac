// What a layout file pins stays put: a source that contradicts it is an error.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "linker/numbers/numbers.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

std::string DescribeNumber(const Layout::Entry& entry) {
  const uint32_t number = entry.number.value_or(0);
  switch (entry.space) {
    case Layout::Space::kBinding:
      return entry.set == 0 ? fmt::format("binding {}", number)
                            : fmt::format("set {}, binding {}", entry.set, number);
    case Layout::Space::kUniformOffset:
      return fmt::format("offset {}", number);
    default:
      return fmt::format("location {}", number);
  }
}

void ReportPinConflict(const Claim& claim, std::string text, Diagnostics& diagnostics) {
  const Position position = claim.declaration != nullptr ? claim.declaration->position : Position{};
  diagnostics.Error("layout-conflict", position, std::move(text));
}

// layout-conflict: a name has another number than the one that is pinned.
void CheckMovedNames(const std::vector<Claim>& claims, std::span<const size_t> entries,
                     const Layout& layout, Diagnostics& diagnostics) {
  std::unordered_multimap<std::string_view, const Layout::Entry*> pinned;
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.pinned) pinned.emplace(entry.name, &entry);
  }
  for (size_t index = 0; index < claims.size(); ++index) {
    const Claim& claim = claims[index];
    const Layout::Entry& entry = layout.entries[entries[index]];
    const std::string& name = entry.preferred ? claim.declaration->link_name() : entry.name;
    if (entry.number.value_or(0) % entry.alignment != 0) {
      ReportPinConflict(claim,
                        fmt::format("'{}' needs an alignment of {}, but the layout pins it at {}",
                                    name, entry.alignment, DescribeNumber(entry)),
                        diagnostics);
    }
    const Layout::Entry* elsewhere = nullptr;
    bool is_pinned_here = entry.pinned;
    for (auto [at, end] = pinned.equal_range(name); at != end; ++at) {
      const Layout::Entry* pin = at->second;
      if (pin->space != entry.space) continue;
      is_pinned_here = is_pinned_here || (pin->set == entry.set && pin->number == entry.number);
      if (elsewhere == nullptr || pin < elsewhere) elsewhere = pin;
    }
    if (elsewhere == nullptr || is_pinned_here) continue;
    ReportPinConflict(claim,
                      fmt::format("'{}' has {}, but the layout pins it at {}", name,
                                  DescribeNumber(entry), DescribeNumber(*elsewhere)),
                      diagnostics);
  }
}

// layout-conflict: two names of the program overlap, and the sources did not write both numbers; or
// a new name takes what the layout has assigned to another.
void CheckOverlappingNames(const std::vector<Claim>& claims, std::span<const size_t> entries,
                           const Layout& layout, Diagnostics& diagnostics) {
  std::vector<const Claim*> claim_of(layout.entries.size());
  for (size_t index = 0; index < claims.size(); ++index) claim_of[entries[index]] = &claims[index];
  const auto intrudes = [&](size_t own, size_t other) {
    const Layout::Entry& one = layout.entries[own];
    const Layout::Entry& two = layout.entries[other];
    // The elements of an OpenGL array take further bindings only in their own binding space.
    const bool apart = one.number != two.number && (one.preferred || two.preferred);
    if (claim_of[own] == nullptr || one.name == two.name || apart) return false;
    if (claim_of[other] == nullptr) return !one.pinned && !two.written;
    const bool is_newer = !one.pinned || two.pinned;
    return is_newer && !(claim_of[own]->entry.written && claim_of[other]->entry.written);
  };
  const auto start = [&](size_t index) {
    const Layout::Entry& entry = layout.entries[index];
    return std::tuple(entry.space, entry.set, uint64_t{entry.number.value_or(0)});
  };

  std::vector<size_t> order(layout.entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, start);
  for (auto first = order.begin(); first != order.end(); ++first) {
    auto end = start(*first);
    std::get<2>(end) += layout.entries[*first].size;
    for (auto second = first + 1; second != order.end() && start(*second) < end; ++second) {
      const bool blames_first = intrudes(*first, *second);
      if (!blames_first && !intrudes(*second, *first)) continue;
      const size_t own = blames_first ? *first : *second;
      const Layout::Entry& other = layout.entries[blames_first ? *second : *first];
      ReportPinConflict(*claim_of[own],
                        fmt::format("'{}' at {} overlaps '{}', which the layout has at {}",
                                    layout.entries[own].name, DescribeNumber(layout.entries[own]),
                                    other.name, DescribeNumber(other)),
                        diagnostics);
    }
  }
}

}  // namespace

void CheckPins(const std::vector<Claim>& claims, std::span<const size_t> entries,
               const Layout& layout, Diagnostics& diagnostics) {
  CheckMovedNames(claims, entries, layout, diagnostics);
  CheckOverlappingNames(claims, entries, layout, diagnostics);
}

}  // namespace glsl_link::linker
