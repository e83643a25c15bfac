// The files that one link sees. Each is read once, so that a file saved during the link cannot
// give two stages, or a cache's key and its entry, different texts.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/files/archive.h"
#include "api/glsl_link.h"

namespace glsl_link {

// A path that a link asked for, and what was there.
struct Dependency {
  std::string path;
  std::optional<Digest> digest;
};

class FileSnapshot {
 public:
  struct File {
    std::optional<std::string> text;
    std::optional<Digest> digest;
    bool used = false;
  };

  explicit FileSnapshot(FileReader reader) : reader_(std::move(reader)) {}

  // For a cache, to see if an entry still holds. The link does not depend on the file for that.
  const File& Peek(const std::string& path) { return Load(path); }
  const std::optional<std::string>& Use(const std::string& path);

  std::vector<Dependency> Dependencies() const;  // The used files, by path.

 private:
  File& Load(const std::string& path);

  FileReader reader_;
  std::map<std::string, File> files_;
};

}  // namespace glsl_link
