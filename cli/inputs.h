// The files that a run reads, and how each was when it first did.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace glsl_link::cli {

// Any thread may use it.
class Inputs {
 public:
  // Nothing if there is no such file. Throws FileError.
  std::optional<std::string> Read(const std::string& path);

  // For a file that is yet to be read, or is read in another way.
  void Note(const std::string& path);

  // Whether the file at `path` is one of them, under any name.
  bool Contains(const std::string& path);

  // Those that have been saved, made or removed. They will be read afresh.
  std::set<std::string> TakeChanged();

 private:
  using Identity = std::pair<uint64_t, uint64_t>;

  struct Stamp {
    static std::optional<Stamp> Of(const std::string& path);

    Identity identity;
    int64_t size = 0;
    int64_t changed_nanoseconds = 0;

    bool operator==(const Stamp&) const = default;
  };

  struct File {
    std::optional<Stamp> stamp;
    bool kept = false;  // What was read is kept while there is room.
    std::optional<std::string> text;
  };

  File& Find(const std::string& path);

  std::mutex mutex_;
  std::map<std::string, File> files_;
  std::set<Identity> identities_;
  size_t kept_bytes_ = 0;
};

}  // namespace glsl_link::cli
