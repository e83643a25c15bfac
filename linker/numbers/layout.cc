// Keeps the layout table: enters what programs declare, and numbers what they leave open.
#include <algorithm>
#include <functional>
#include <set>
#include <tuple>
#include <unordered_map>

#include "linker/link.h"
#include "linker/numbers/numbers.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using NumberSpace = std::pair<Layout::Space, uint32_t>;  // With the set.

NumberSpace SpaceOf(const Layout::Entry& entry) { return {entry.space, entry.set}; }

// Finds a layout's entries by name, while it grows by at most `growth` of them.
class LayoutIndex {
 public:
  LayoutIndex(Layout& layout, size_t growth) : entries_(layout.entries) {
    entries_.reserve(entries_.size() + growth);  // The keys point into the entries.
    by_name_.reserve(entries_.size() + growth);
    for (size_t index = 0; index < entries_.size(); ++index) {
      by_name_.emplace(entries_[index].name, index);
    }
  }

  // The first entry of the same name and space that `accepts`.
  template <typename Predicate>
  std::optional<size_t> Find(const Layout::Entry& like, const Predicate& accepts) const {
    std::optional<size_t> first;
    for (auto [at, end] = by_name_.equal_range(like.name); at != end; ++at) {
      const Layout::Entry& entry = entries_[at->second];
      if (SpaceOf(entry) != SpaceOf(like) || !accepts(entry)) continue;
      first = std::min(first.value_or(at->second), at->second);
    }
    return first;
  }

  size_t Enter(const Layout::Entry& wanted) {
    std::optional<size_t> same = Find(wanted, [&](const Layout::Entry& entry) {
      return wanted.written ? entry.number == wanted.number && (entry.written || entry.pinned)
                            : !entry.written;
    });
    if (!same && !wanted.written) same = Find(wanted, std::mem_fn(&Layout::Entry::pinned));
    if (!same) {
      entries_.push_back(wanted);
      by_name_.emplace(entries_.back().name, entries_.size() - 1);
      return entries_.size() - 1;
    }
    Layout::Entry& entry = entries_[*same];
    entry.size = std::max(entry.size, wanted.size);
    entry.alignment = std::max(entry.alignment, wanted.alignment);
    entry.stages |= wanted.stages;
    entry.preferred = wanted.preferred;
    return *same;
  }

 private:
  std::vector<Layout::Entry>& entries_;
  std::unordered_multimap<std::string_view, size_t> by_name_;
};

// A name that one program numbers and another leaves open has that number in both. It does not
// where the number is also another name's, unless the other half of an interface relies on it.
void AdoptWrittenNumbers(Layout& layout) {
  const LayoutIndex index(layout, 0);
  std::map<std::pair<NumberSpace, uint32_t>, int> users;
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.number) ++users[{SpaceOf(entry), *entry.number}];
  }
  for (Layout::Entry& entry : layout.entries) {
    if (entry.number) continue;
    const std::optional<size_t> written = index.Find(entry, [&](const Layout::Entry& other) {
      if (!other.written || !other.number) return false;
      return other.space == Layout::Space::kVarying ||
             (entry.size <= other.size && users[{SpaceOf(other), *other.number}] == 1);
    });
    if (written) entry.number = layout.entries[*written].number;
  }
}

void GrantPreferredNumbers(Layout& layout) {
  std::set<std::pair<NumberSpace, uint32_t>> starts;
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.number && entry.space == Layout::Space::kBinding) {
      starts.emplace(SpaceOf(entry), *entry.number);
    }
  }
  for (Layout::Entry& entry : layout.entries) {
    if (!entry.number && entry.preferred &&
        starts.emplace(SpaceOf(entry), *entry.preferred).second) {
      entry.number = entry.preferred;
    }
  }
}

}  // namespace

void NumberPool::Reserve(uint32_t first, uint32_t count) {
  first = Clamp(first);
  const uint32_t end = Clamp(uint64_t{first} + count);
  auto run = taken_.upper_bound(first);
  if (run != taken_.begin() && std::prev(run)->second >= first) {
    --run;
    run->second = std::max(run->second, end);
  } else {
    run = taken_.emplace_hint(run, first, end);
  }
  for (auto next = std::next(run); next != taken_.end() && next->first <= run->second;) {
    run->second = std::max(run->second, next->second);
    next = taken_.erase(next);
  }
}

uint32_t NumberPool::Take(uint32_t count) {
  uint32_t first = 0;
  for (const auto& [start, end] : taken_) {
    if (start - first >= count) break;
    first = end;
  }
  Reserve(first, count);
  return first;
}

uint32_t NumberPool::TakeLast(uint32_t count, uint32_t alignment) {
  const uint32_t end = taken_.empty() ? 0 : taken_.rbegin()->second;
  const uint32_t first = RoundUp(end, alignment);
  Reserve(end, first - end + count);
  return first;
}

std::vector<size_t> EnterClaims(const std::vector<Claim>& claims, Layout& layout) {
  LayoutIndex index(layout, claims.size());
  std::vector<size_t> entries;
  entries.reserve(claims.size());
  for (const Claim& claim : claims) entries.push_back(index.Enter(claim.entry));
  return entries;
}

void MergeLayout(const Layout& declared, Layout& layout) {
  LayoutIndex index(layout, declared.entries.size());
  for (const Layout::Entry& entry : declared.entries) index.Enter(entry);
}

void NumberLayout(Layout& layout) {
  const auto is_open = [](const Layout::Entry& entry) { return !entry.number; };
  if (std::ranges::none_of(layout.entries, is_open)) return;
  if (std::ranges::any_of(layout.entries, &Layout::Entry::written)) AdoptWrittenNumbers(layout);
  GrantPreferredNumbers(layout);

  std::map<NumberSpace, NumberPool> pools;
  for (const Layout::Entry& entry : layout.entries) {
    if (entry.number) pools[SpaceOf(entry)].Reserve(*entry.number, entry.size);
  }
  for (Layout::Entry& entry : layout.entries) {
    if (entry.number) continue;
    NumberPool& pool = pools[SpaceOf(entry)];
    entry.number = entry.space == Layout::Space::kUniformOffset
                       ? pool.TakeLast(entry.size, entry.alignment)
                       : pool.Take(entry.size);
  }
}

}  // namespace glsl_link::linker
