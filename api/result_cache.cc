#include "api/result_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "api/build_id.h"
#include "api/files/files.h"

namespace glsl_link {

// Binding every member by name means that a new one cannot be left out of a key or an entry.

void Fields(auto& archive, Options& options) {
  auto& [targets, environment, dialect, optimization, defines, include_paths, separable, captured,
         keep, clip, limits, vgpr_limit, sgpr_limit, syntax_only, debug_info, listings, warnings,
         warnings_are_errors, explain, dump_ir, time_phases, validate_ir] = options;
  archive(targets, environment, dialect, optimization, defines, include_paths, separable, captured,
          keep, clip, limits, vgpr_limit, sgpr_limit, syntax_only, debug_info, listings, warnings,
          warnings_are_errors, explain, dump_ir, validate_ir);  // No timings are stored.
}

void Fields(auto& archive, Location& location) {
  auto& [file, line, column, source_line] = location;
  archive(file, line, column, source_line);
}

void Fields(auto& archive, Diagnostic::Note& note) {
  auto& [location, text] = note;
  archive(location, text);
}

void Fields(auto& archive, Diagnostic& diagnostic) {
  auto& [severity, rule, location, text, notes] = diagnostic;
  archive(severity, rule, location, text, notes);
}

void Fields(auto& archive, Output& output) {
  auto& [target, stage, suffix, bytes] = output;
  archive(target, stage, suffix, bytes);
}

void Fields(auto& archive, ir::Layout::Entry& entry) {
  auto& [space, name, set, number, size, stages, written, pinned, alignment, preferred] = entry;
  archive(space, name, set, number, size, stages, written, pinned, alignment, preferred);
}

void Fields(auto& archive, Dependency& dependency) { archive(dependency.path, dependency.digest); }

void Fields(auto& archive, CachedOutcome& cached) {
  Result& result = cached.outcome.result;
  archive(cached.dependencies, result.status, result.diagnostics, result.outputs,
          result.explanation, result.ir_dump, cached.outcome.layout.entries,
          cached.outcome.fits_layout);
}

namespace {

constexpr size_t kOutcomesPerEntry = 4;
constexpr uint64_t kShardCount = 16;
constexpr size_t kEntryNameLength = 32;
constexpr uint64_t kBlockBytes = 4096;

uint64_t BytesOnDisk(uint64_t size) { return (size + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

// Removes the least recently used entries until the rest fit. It leaves any other file alone.
void TrimShard(const std::string& folder, uint64_t budget) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) return;
  std::vector<std::tuple<time_t, int64_t, uint64_t, std::string>> entries;
  while (const dirent* file = readdir(listing.get())) {
    const std::string_view name = file->d_name;
    struct stat status {};
    if (name.size() == kEntryNameLength &&
        name.find_first_not_of("0123456789abcdef") == name.npos &&
        fstatat(dirfd(listing.get()), file->d_name, &status, 0) == 0) {
      entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, name);
    }
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [seconds, nanoseconds, size, name] : entries) {
    total += BytesOnDisk(size);
    if (total > budget) unlinkat(dirfd(listing.get()), name.c_str(), 0);
  }
}

}  // namespace

std::string EncodeCacheEntry(Digest key, const std::vector<CachedOutcome>& outcomes) {
  ArchiveWriter body;
  body(key, outcomes);
  return ArchiveWriter()(body.digest()).bytes() + body.bytes();
}

std::vector<CachedOutcome> DecodeCacheEntry(Digest key, std::string_view bytes) {
  ArchiveReader archive(bytes);
  Digest checksum, stored_key;
  archive(checksum, stored_key);
  if (!archive.ok() || stored_key != key || checksum != DigestOf(bytes.substr(sizeof checksum))) {
    return {};
  }
  std::vector<CachedOutcome> outcomes;
  archive(outcomes);
  if (!archive.ok()) outcomes.clear();
  return outcomes;
}

ResultCache::ResultCache(std::string folder, uint64_t budget)
    : folder_(std::move(folder)), shard_budget_(budget / kShardCount), build_(BuildId()) {}

Digest ResultCache::KeyOf(const Task& task) const {
  const Request& request = task.request;
  ArchiveWriter key;
  key(Version(), build_, request.name, request.options, task.layout_is_stored, task.declare_only,
      request.sources.size());
  for (const Source& source : request.sources) {
    key(source.name, DigestOf(source.text), source.stage);
  }
  if (task.layout) key(task.layout->entries);
  return key.digest();
}

std::string ResultCache::PathOf(Digest key) const {
  return fmt::format("{}/{:x}/{:016x}{:016x}", folder_, key.high % kShardCount, key.high, key.low);
}

std::vector<CachedOutcome> ResultCache::Load(Digest key) const {
  try {
    return DecodeCacheEntry(key, ReadFile(PathOf(key)).value_or(""));
  } catch (const FileError&) {
    return {};
  }
}

std::optional<Outcome> ResultCache::Find(Digest key, FileSnapshot& files) const {
  const auto holds = [&](const Dependency& file) {
    return files.Peek(file.path).digest == file.digest;
  };
  for (CachedOutcome& cached : Load(key)) {
    if (!std::ranges::all_of(cached.dependencies, holds)) continue;
    for (const Dependency& file : cached.dependencies) files.Use(file.path);
    utimensat(AT_FDCWD, PathOf(key).c_str(), nullptr, 0);  // It is now the most recently used.
    return std::move(cached.outcome);
  }
  return std::nullopt;
}

void ResultCache::Store(Digest key, CachedOutcome outcome) const {
  std::vector<CachedOutcome> outcomes = Load(key);
  outcomes.insert(outcomes.begin(), std::move(outcome));
  outcomes.resize(std::min(outcomes.size(), kOutcomesPerEntry));
  const std::string bytes = EncodeCacheEntry(key, outcomes);
  const std::string path = PathOf(key);
  PendingFile(path, bytes).Commit();

  // Listing a shard is slow. The checksum serves as a die, so that it is done about once for each
  // sixteenth of the budget that is stored, with no count that processes would have to share.
  const uint64_t slack = shard_budget_ / 4;
  if (DigestOf(bytes).low % (slack / 4 + 1) < BytesOnDisk(bytes.size())) {
    TrimShard(FolderOf(path), shard_budget_ - slack);
  }
}

}  // namespace glsl_link
