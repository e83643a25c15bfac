#include "cli/round.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "cli/depfile.h"

namespace glsl_link::cli {

Round::Round(const Arguments& arguments, std::span<const Job> jobs, Inputs& inputs,
             Console& console, Footprints& footprints)
    : arguments_(arguments),
      jobs_(jobs),
      console_(console),
      footprints_(footprints),
      writer_(inputs, arguments.share_identical) {
  for (const Job& job : jobs) {
    if (job.permutation != 0) continue;
    footprints[job.program] = {};
    for (const InputFile& file : job.program->files) inputs.Note(file.path);
    if (const std::string& limits = job.program->options.limits; !limits.empty())
      inputs.Note(limits);
  }
}

void Round::Accept(size_t job, Result result) {
  Finished finished = {std::move(result)};
  finished.inputs.insert(finished.result.files_read.begin(), finished.result.files_read.end());
  for (const InputFile& file : jobs_[job].program->files) finished.inputs.insert(file.path);
  for (const std::string* path : {&arguments_.manifest, &arguments_.layout}) {
    if (!path->empty()) finished.inputs.insert(*path);
  }
  try {
    if (finished.result.ok() && !arguments_.output.empty()) WriteOutputs(jobs_[job], finished);
  } catch (const std::exception& error) {
    finished.result.status = Status::kUsageError;
    finished.result.diagnostics.push_back(ErrorOf("file", error));
  }
  finished.result.outputs.clear();

  const std::lock_guard lock(mutex_);
  waiting_.emplace(job, std::move(finished));
  while (auto next = waiting_.extract(announced_)) Announce(jobs_[announced_++], next.mapped());
}

void Round::WriteOutputs(const Job& job, Finished& finished) {
  std::string prefix = arguments_.output;
  if (!arguments_.manifest.empty()) {
    prefix += (prefix.ends_with('/') ? "" : "/") + job.program->NameOf(job.permutation);
  }
  std::vector<OutputFile> files;
  for (Output& output : finished.result.outputs) {
    files.push_back({prefix + output.suffix, std::move(output.bytes), output.target == "header"});
    finished.outputs.push_back(files.back().path);
  }
  // A batch writes its one depfile when all its jobs are done.
  if (arguments_.depfiles && (arguments_.depfile.empty() || arguments_.manifest.empty())) {
    files.push_back({arguments_.depfile.empty() ? prefix + ".d" : arguments_.depfile,
                     DepfileText(arguments_.depfile_target, finished.outputs, finished.inputs)});
  }
  writer_.Write(files);
}

void Round::Announce(const Job& job, Finished& finished) {
  Result& result = finished.result;
  const std::string name = arguments_.manifest.empty() ? "" : job.program->NameOf(job.permutation);
  console_.Report(std::move(result.diagnostics), name);
  const std::string text = result.ir_dump + result.explanation;
  console_.Print(name.empty() || text.empty() ? text : fmt::format("== {}\n{}\n", name, text));
  AddTimings(result.timings);

  Footprint& footprint = footprints_[job.program];
  footprint.inputs.merge(finished.inputs);
  footprint.missing.insert(result.files_missing.begin(), result.files_missing.end());
  std::ranges::move(finished.outputs, std::back_inserter(footprint.outputs));
  if (result.ok()) return;
  footprint.failed = true;
  if (failures_++ == 0) status_ = result.status;
}

void Round::AddTimings(const std::vector<Timing>& timings) {
  for (const Timing& timing : timings) {
    const auto sum = std::ranges::find(timings_, timing.phase, &Timing::phase);
    if (sum == timings_.end()) {
      timings_.push_back(timing);
    } else {
      sum->nanoseconds += timing.nanoseconds;
      sum->runs += timing.runs;
    }
  }
}

}  // namespace glsl_link::cli
