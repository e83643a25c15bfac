// Outcomes of links on disk, by content.
//
// An entry is one file, named by a digest of the task and of this build of the library. It holds
// the last few outcomes of that task, each with the files that it depended on. Entries are replaced
// in one step and carry a checksum, so processes need no lock, and a damaged entry is a miss.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/archive.h"
#include "api/files/file_snapshot.h"
#include "api/link/link_program.h"

namespace glsl_link {

struct CachedOutcome {
  std::vector<Dependency> dependencies;
  Outcome outcome;
};

// The newest comes first. Bytes that are damaged, or were made for another key, give none.
std::string EncodeCacheEntry(Digest key, const std::vector<CachedOutcome>& outcomes);
std::vector<CachedOutcome> DecodeCacheEntry(Digest key, std::string_view bytes);

class ResultCache {
 public:
  ResultCache(std::string folder, uint64_t budget);

  Digest KeyOf(const Task& task) const;

  // On a hit, `files` has used what the outcome depends on.
  std::optional<Outcome> Find(Digest key, FileSnapshot& files) const;

  // Throws FileError.
  void Store(Digest key, CachedOutcome outcome) const;

 private:
  std::string PathOf(Digest key) const;
  std::vector<CachedOutcome> Load(Digest key) const;

  std::string folder_;
  uint64_t shard_budget_;
  std::string build_;
};

}  // namespace glsl_link
