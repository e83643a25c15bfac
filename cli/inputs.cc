#include "cli/inputs.h"

#include <sys/stat.h>

#include "api/files/files.h"

namespace glsl_link::cli {

std::optional<Inputs::Stamp> Inputs::Stamp::Of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Stamp{{status.st_dev, status.st_ino},
               status.st_size,
               status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

Inputs::File& Inputs::Find(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  File& file = entry->second;
  if (is_new) file.stamp = Stamp::Of(path);
  if (is_new && file.stamp) identities_.insert(file.stamp->identity);
  return file;
}

std::optional<std::string> Inputs::Read(const std::string& path) {
  constexpr size_t kMostKeptBytes = size_t{32} << 20;
  const std::lock_guard lock(mutex_);
  File& file = Find(path);
  if (file.kept) return file.text;
  std::optional<std::string> text = ReadFile(path);
  file.kept = kept_bytes_ < kMostKeptBytes;
  if (file.kept && text) {
    file.text = text;
    kept_bytes_ += text->size();
  }
  return text;
}

void Inputs::Note(const std::string& path) {
  const std::lock_guard lock(mutex_);
  Find(path);
}

bool Inputs::Contains(const std::string& path) {
  const std::optional<Stamp> stamp = Stamp::Of(path);
  const std::lock_guard lock(mutex_);
  return stamp && identities_.contains(stamp->identity);
}

std::set<std::string> Inputs::TakeChanged() {
  const std::lock_guard lock(mutex_);
  std::set<std::string> changed;
  identities_.clear();
  for (auto& [path, file] : files_) {
    const std::optional<Stamp> stamp = Stamp::Of(path);
    if (stamp) identities_.insert(stamp->identity);
    if (stamp == file.stamp) continue;
    changed.insert(path);
    if (file.text) kept_bytes_ -= file.text->size();
    file = {stamp};
  }
  return changed;
}

}  // namespace glsl_link::cli
