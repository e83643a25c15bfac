// Finds and reads the files of one compile.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/read/glsl/compile.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

class FileSet {
 public:
  // Each file that is read is added to `files`, once.
  FileSet(const CompileOptions& options, std::vector<std::shared_ptr<const SourceFile>>& files,
          Report& report)
      : options_(options), files_(files), report_(report) {}

  // These give null after a fatal error.
  const SourceFile* Add(std::string_view name, std::string_view bytes);
  // Looks beside `includer`, if there is one, and then in the include folders.
  const SourceFile* Include(std::string_view name, const SourceFile* includer, Position position);

 private:
  std::string JoinPath(std::string_view folder, std::string_view name) const;
  const SourceFile* Read(const std::string& path);
  bool Count(size_t bytes, Position position);

  const CompileOptions& options_;
  std::vector<std::shared_ptr<const SourceFile>>& files_;
  Report& report_;
  std::unordered_map<std::string, const SourceFile*> by_path_;
  size_t bytes_ = 0;
  size_t includes_ = 0;
};

}  // namespace glsl_link::ir::glsl
