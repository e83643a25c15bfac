// What lasts from one link to the next, and all that surrounds a link: the caches, the stack and
// the caller's reader. Both Linker and Batch are thin layers on it.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "api/glsl_link.h"
#include "api/link/link_program.h"
#include "api/link/unit_cache.h"
#include "api/result_cache.h"

namespace glsl_link {

class Session {
 public:
  explicit Session(const LinkerSettings& settings);

  // Any number of threads may call it at once.
  Outcome Run(const Task& task);

  Linker::Statistics statistics() const;

 private:
  Outcome RunThroughCache(const Task& task, FileSnapshot& files);

  UnitCache unit_cache_;
  std::optional<ResultCache> result_cache_;
  std::atomic<uint64_t> results_from_cache_ = 0;
};

// A failure that has no position.
Result UsageFailure(std::string rule, std::string text);

}  // namespace glsl_link
