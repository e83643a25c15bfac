// One pass over some jobs: what becomes of their results.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "api/batch.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/output_writer.h"

namespace glsl_link::cli {

// What the last links of a program read and wrote.
struct Footprint {
  std::set<std::string> inputs;
  std::set<std::string> missing;
  std::vector<std::string> outputs;
  bool failed = false;
};
using Footprints = std::map<const ProgramPlan*, Footprint>;

class Round {
 public:
  Round(const Arguments& arguments, std::span<const Job> jobs, Inputs& inputs, Console& console,
        Footprints& footprints);

  // From any thread. It writes the outputs at once, and prints in the order of the jobs.
  void Accept(size_t job, Result result);

  Status status() const { return status_; }  // Of the first job that failed.
  size_t failures() const { return failures_; }
  const std::vector<Timing>& timings() const { return timings_; }

 private:
  struct Finished {
    Result result;
    std::set<std::string> inputs;
    std::vector<std::string> outputs;
  };

  void WriteOutputs(const Job& job, Finished& finished);
  void Announce(const Job& job, Finished& finished);
  void AddTimings(const std::vector<Timing>& timings);

  const Arguments& arguments_;
  std::span<const Job> jobs_;
  Console& console_;
  Footprints& footprints_;
  OutputWriter writer_;

  std::mutex mutex_;
  std::map<size_t, Finished> waiting_;  // For an earlier job.
  size_t announced_ = 0;
  size_t failures_ = 0;
  Status status_ = Status::kOk;
  std::vector<Timing> timings_;
};

}  // namespace glsl_link::cli
