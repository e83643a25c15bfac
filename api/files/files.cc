#include "api/files/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace glsl_link {
namespace {

constexpr size_t kLargestFileMebibytes = 256;
constexpr mode_t kFileMode = 0666;
constexpr mode_t kFolderMode = 0777;

std::string TemporaryNameBeside(std::string_view path) {
  uint64_t unique = 0;
  if (getentropy(&unique, sizeof unique) != 0) throw FileError("write", path, errno);
  return fmt::format("{}.glsl-link-{:016x}", FolderOf(path), unique);
}

bool Holds(const std::string& path, const struct stat& status, std::string_view bytes) {
  return static_cast<size_t>(status.st_size) == bytes.size() && access(path.c_str(), R_OK) == 0 &&
         ReadFile(path) == bytes;
}

FileDescriptor OpenUnnamed(const std::string& folder) {
  const auto open_there = [&] {
    return FileDescriptor(
        open((folder + ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kFileMode));
  };
  FileDescriptor file = open_there();
  if (file || errno != ENOENT) return file;
  MakeFolders(folder);
  return open_there();
}

bool GiveName(const FileDescriptor& file, const std::string& path) {
  const std::string handle = fmt::format("/proc/self/fd/{}", file.get());
  return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

FileError::FileError(std::string_view action, std::string_view path, std::string_view cause)
    : std::runtime_error(fmt::format("cannot {} '{}': {}", action, path, cause)) {}

FileError::FileError(std::string_view action, std::string_view path, int error_number)
    : FileError(action, path,
                error_number == EISDIR ? "it is a folder"
                                       : std::generic_category().message(error_number)) {}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) close(number_);
}

std::string FolderOf(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

void MakeFolders(const std::string& path) {
  for (size_t end = 0; end < path.size();) {
    end = std::min(path.find('/', end + 1), path.size());
    const std::string folder = path.substr(0, end);
    if (mkdir(folder.c_str(), kFolderMode) != 0 && errno != EEXIST) {
      throw FileError("make the folder", folder, errno);
    }
  }
}

std::optional<std::string> ReadFile(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw FileError("read", path, errno);
  std::string bytes;
  std::array<char, 16 << 10> buffer;
  while (const ssize_t count = read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) throw FileError("read", path, errno);
    if (bytes.size() >> 20 >= kLargestFileMebibytes) {
      throw FileError("read", path, fmt::format("it is over {} MiB", kLargestFileMebibytes));
    }
    if (count > 0) bytes.append(buffer.data(), count);
  }
  return bytes;
}

void WriteAll(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw FileError("write", name, errno);
    if (count > 0) bytes.remove_prefix(count);
  }
}

PendingFile::PendingFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), bytes_(bytes) {
  struct stat status {};
  bool exists = lstat(path_.c_str(), &status) == 0;
  const bool is_link = exists && S_ISLNK(status.st_mode);
  if (is_link) exists = stat(path_.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) throw FileError("write", path_, EISDIR);
  if (exists && !S_ISREG(status.st_mode)) {  // A device or a pipe is written, never replaced.
    const FileDescriptor device(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device) throw FileError("write", path_, errno);
    WriteAll(device.get(), bytes_, path_);
  } else if (!exists || !Holds(path_, status, bytes_)) {
    std::array<char, PATH_MAX> target;
    if (is_link && exists && realpath(path_.c_str(), target.data())) path_ = target.data();
    Stage();
  }
}

void PendingFile::Stage() {
  staged_ = OpenUnnamed(FolderOf(path_));
  if (!staged_) return StageWithName();
  WriteAll(staged_.get(), bytes_, path_);
}

void PendingFile::StageWithName() {
  const std::string name = TemporaryNameBeside(path_);
  staged_ = FileDescriptor(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kFileMode));
  if (!staged_) throw FileError("write", path_, errno);
  try {
    WriteAll(staged_.get(), bytes_, path_);
  } catch (const FileError&) {
    unlink(name.c_str());
    throw;
  }
  staged_path_ = name;
}

PendingFile::~PendingFile() {
  if (!staged_path_.empty()) unlink(staged_path_.c_str());
}

void PendingFile::Commit() {
  if (!staged_) return;
  if (staged_path_.empty()) {
    if (GiveName(staged_, path_)) return;  // There was no such file.
    const std::string name = TemporaryNameBeside(path_);
    if (GiveName(staged_, name)) {
      staged_path_ = name;
    } else {
      StageWithName();  // There is no /proc.
    }
  }
  if (rename(staged_path_.c_str(), path_.c_str()) != 0) throw FileError("write", path_, errno);
  staged_path_.clear();
}

bool ShareFile(const std::string& twin, const std::string& path) {
  if (link(twin.c_str(), path.c_str()) == 0) return true;
  struct stat first {};
  struct stat second {};
  if (lstat(twin.c_str(), &first) != 0 || lstat(path.c_str(), &second) != 0) return false;
  if (first.st_dev == second.st_dev && first.st_ino == second.st_ino) return true;
  if (!S_ISREG(first.st_mode) || !S_ISREG(second.st_mode)) return false;
  const std::string name = TemporaryNameBeside(path);
  if (link(twin.c_str(), name.c_str()) != 0) return false;
  const bool renamed = rename(name.c_str(), path.c_str()) == 0;
  if (!renamed) unlink(name.c_str());
  return renamed;
}

}  // namespace glsl_link
