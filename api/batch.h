// Many programs and permutations on several threads. The outputs never depend on how many.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "api/glsl_link.h"
#include "api/manifest.h"

namespace glsl_link {

struct Job {
  const ProgramPlan* program;
  size_t permutation;

  auto operator<=>(const Job&) const = default;
};

// Any thread may call the callbacks.
struct BatchSettings : LinkerSettings {
  unsigned threads = 1;
  FileReader read_file;           // For the sources as well as the includes.
  std::function<void()> on_link;  // For a progress bar. A job may be linked twice.
};

// Each permutation of the program.
void AddJobs(const ProgramPlan& program, std::vector<Job>& jobs);

class Batch {
 public:
  explicit Batch(BatchSettings settings);
  ~Batch();

  // Adds what the jobs declare to the layout file, whose new text is the result's `layout`. Every
  // later link keeps those numbers. The next call of Link must include these jobs.
  Result GrowLayout(std::span<const Job> jobs, const Source& layout_file);

  // Without a layout file, the permutations of one program share their numbers; they must stand
  // together in `jobs`. `done` is called once a job, on any thread, and must not throw.
  void Link(std::span<const Job> jobs, const std::function<void(size_t job, Result)>& done);

  Linker::Statistics statistics() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace glsl_link
