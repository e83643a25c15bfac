// Files on disk, for the cache and the command.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace glsl_link {

// Says "cannot ACTION 'PATH': CAUSE". Everything here reports a failure with it.
class FileError : public std::runtime_error {
 public:
  FileError(std::string_view action, std::string_view path, std::string_view cause);
  FileError(std::string_view action, std::string_view path, int error_number);
};

class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// With its last slash, or empty.
std::string FolderOf(std::string_view path);

void MakeFolders(const std::string& path);

// Nothing if there is no such file.
std::optional<std::string> ReadFile(const std::string& path);

// `name` is for the message.
void WriteAll(int descriptor, std::string_view bytes, std::string_view name);

// New contents for a file. They are on disk once this is constructed, and take the file's place in
// one step when it is committed. Until then they have no name, where the file system allows that,
// so a process that is killed leaves nothing behind. A file that holds them already is not touched.
class PendingFile {
 public:
  // `bytes` must last until the commit.
  PendingFile(std::string path, std::string_view bytes);
  PendingFile(const PendingFile&) = delete;
  ~PendingFile();

  void Commit();

 private:
  void Stage();
  void StageWithName();

  std::string path_;
  std::string_view bytes_;
  FileDescriptor staged_;
  std::string staged_path_;  // Empty while it has no name.
};

// Makes `path` another name of the file `twin`, in one step. False if that cannot be done.
bool ShareFile(const std::string& twin, const std::string& path);

}  // namespace glsl_link
