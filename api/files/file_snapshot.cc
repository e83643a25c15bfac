#include "api/files/file_snapshot.h"

namespace glsl_link {

FileSnapshot::File& FileSnapshot::Load(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  File& file = entry->second;
  if (is_new) {
    file.text = reader_(path);
    if (file.text) file.digest = DigestOf(*file.text);
  }
  return file;
}

const std::optional<std::string>& FileSnapshot::Use(const std::string& path) {
  File& file = Load(path);
  file.used = true;
  return file.text;
}

std::vector<Dependency> FileSnapshot::Dependencies() const {
  std::vector<Dependency> dependencies;
  for (const auto& [path, file] : files_) {
    if (file.used) dependencies.push_back({path, file.digest});
  }
  return dependencies;
}

}  // namespace glsl_link
