// Compiled files, shared between programs and threads.
#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "api/files/archive.h"
#include "api/files/file_snapshot.h"
#include "ir/read/glsl/compile.h"

namespace glsl_link {

struct Compilation {
  // One for GLSL, one for each entry point of SPIR-V, and none if the file has errors.
  std::vector<std::shared_ptr<const ir::Unit>> units;
  ir::Diagnostics diagnostics;
  std::set<std::string> includes;  // Every path that was tried.
};

// What a file includes is known only once it is compiled, so a lookup takes two steps. The source
// and its options lead to all the paths that it has ever tried. The texts at those paths, and the
// macros that any of them names, lead to the compilation. Thus permutations share a file that does
// not name the macros in which they differ.
class UnitCache {
 public:
  explicit UnitCache(size_t budget) : budget_(budget) {}

  // Includes come from `files`, whatever the options' own reader is.
  std::shared_ptr<const Compilation> Compile(const ir::GlslSource& source,
                                             const ir::CompileOptions& options,
                                             FileSnapshot& files);

  std::shared_ptr<const Compilation> ReadSpirv(const Source& file, ir::Environment environment);

  Linker::Statistics statistics() const;

 private:
  struct Entry {
    Digest key;
    size_t bytes = 0;
    std::set<std::string> paths;                     // For the first step.
    std::shared_ptr<const Compilation> compilation;  // For the second.
  };
  class Claim;

  // These need the lock.
  const Entry* Find(Digest key);
  std::set<std::string> PathsOf(Digest source_key);
  void Insert(Entry entry);

  const size_t budget_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used first.
  std::map<Digest, std::list<Entry>::iterator> index_;
  size_t bytes_ = 0;
  std::set<Digest> compiling_;
  std::condition_variable compiled_;
  Linker::Statistics statistics_;
};

}  // namespace glsl_link
