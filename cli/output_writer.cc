#include "cli/output_writer.h"

#include <algorithm>
#include <list>
#include <string_view>

#include "api/files/files.h"

namespace glsl_link::cli {
namespace {

bool WouldReplaceUsersFile(const OutputFile& file) {
  if (!file.is_signed) return false;
  const std::string old = ReadFile(file.path).value_or("");
  return !old.empty() &&
         !old.starts_with(std::string_view(file.bytes).substr(0, file.bytes.find('\n')));
}

}  // namespace

void OutputWriter::Write(const std::vector<OutputFile>& files) {
  for (const OutputFile& file : files) {
    if (inputs_.Contains(file.path)) throw FileError("write", file.path, "it is an input");
    if (WouldReplaceUsersFile(file)) {
      throw FileError("write", file.path, "a file that glsl-link did not write has that name");
    }
    if (std::ranges::count(files, file.path, &OutputFile::path) > 1) {
      throw FileError("write", file.path, "two outputs have that name");
    }
  }
  std::list<PendingFile> pending;
  for (const OutputFile& file : files) pending.emplace_back(file.path, file.bytes);
  std::unique_lock lock(mutex_, std::defer_lock);
  if (share_identical_) lock.lock();  // A twin is in place before another thread looks for it.
  for (const OutputFile& file : files) {
    if (!share_identical_ || !LinkToTwin(file)) pending.front().Commit();
    pending.pop_front();
  }
}

bool OutputWriter::LinkToTwin(const OutputFile& file) {
  const auto [twin, is_new] = first_paths_.try_emplace(DigestOf(file.bytes), file.path);
  // The twin's own commit may have failed.
  if (!is_new && ReadFile(twin->second) == file.bytes && ShareFile(twin->second, file.path)) {
    return true;
  }
  twin->second = file.path;
  return false;
}

}  // namespace glsl_link::cli
