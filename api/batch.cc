// Jobs that share a layout can be linked only once all that they declare is known, and that takes
// compiling them all. Thousands of compiled files do not fit in memory, but their results do. So a
// batch guesses the layout from a sample, links every job with the guess, and holds the results
// back. Only if some job declares more are they thrown away and linked again.
#include "api/batch.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <map>
#include <system_error>
#include <thread>
#include <utility>

#include "api/files/files.h"
#include "api/files/layout_file.h"
#include "api/link/report.h"
#include "api/session.h"
#include "linker/link.h"

namespace glsl_link {
namespace {

constexpr size_t kJobsPerWave = 256;  // Or more, since a program's jobs are never parted.
constexpr size_t kMostHeldBytes = size_t{96} << 20;
constexpr size_t kMostSampledValues = 16;

void ForEachInParallel(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < std::min<size_t>(threads, count)) helpers.emplace_back(drain);
  } catch (const std::system_error&) {
    // The threads that did start do all the work.
  }
  drain();
}

// The permutation with each macro's first value, that with each one's second, and so on.
void AddSample(const ProgramPlan& program, std::vector<Job>& sample) {
  size_t most_values = 1;
  for (const ProgramPlan::Axis& axis : program.axes) {
    most_values = std::max(most_values, axis.values.size());
  }
  for (size_t value = 0; value < std::min(most_values, kMostSampledValues); ++value) {
    size_t permutation = 0;
    for (const ProgramPlan::Axis& axis : program.axes) {
      permutation = permutation * axis.values.size() + std::min(value, axis.values.size() - 1);
    }
    sample.push_back({&program, permutation});
  }
}

size_t HeldBytesOf(const Result& result) {
  constexpr size_t kBytesPerRecord = 512;
  size_t bytes = result.explanation.size() + result.ir_dump.size() +
                 kBytesPerRecord * (2 + result.diagnostics.size() + result.timings.size() / 8);
  for (const Output& output : result.outputs) bytes += kBytesPerRecord + output.bytes.capacity();
  return bytes;
}

ir::Layout Numbered(ir::Layout layout) {
  linker::NumberLayout(layout);
  return layout;
}

}  // namespace

class Batch::State {
 public:
  explicit State(BatchSettings settings) : settings_(std::move(settings)), session_(settings_) {}

  Result GrowLayout(std::span<const Job> jobs, const Source& layout_file) {
    ir::Diagnostics diagnostics;
    held_.clear();
    stored_layout_ = ParseLayout(layout_file, diagnostics);
    if (!stored_layout_) return {Status::kUsageError, Report(diagnostics)};
    ir::Layout grown = *stored_layout_;
    // The guess is that the file has it all, unless it is new.
    const ir::Layout* guess = layout_file.text.empty() ? nullptr : StoredLayout();
    for (const ir::Layout& declared : TryGuesses(jobs, [&](const Job&) { return guess; })) {
      linker::MergeLayout(declared, grown);
    }
    const Source grown_file = {layout_file.name,
                               GrownLayoutText(layout_file, *stored_layout_, Numbered(grown))};
    if (grown_file.text != layout_file.text) held_.clear();
    // The links use the layout as the next run will read it, so that both give the same.
    stored_layout_ = ParseLayout(grown_file, diagnostics);
    if (!stored_layout_) return {Status::kUsageError, Report(diagnostics)};
    return {.layout = grown_file.text};
  }

  void Link(std::span<const Job> jobs, const std::function<void(size_t, Result)>& done) {
    for (size_t first = 0, end = 0; first < jobs.size(); first = end) {
      end = std::min(first + kJobsPerWave, jobs.size());
      while (end < jobs.size() && jobs[end].program == jobs[end - 1].program) ++end;
      const std::span<const Job> wave = jobs.subspan(first, end - first);
      const Layouts layouts = stored_layout_ ? Layouts() : NumberPermutations(wave);
      ForEachInParallel(wave.size(), settings_.threads, [&](size_t index) {
        const Job& job = wave[index];
        const auto held = held_.find(job);
        const auto own = layouts.find(job.program);
        const ir::Layout* layout = own != layouts.end() ? &own->second : StoredLayout();
        done(first + index, held != held_.end() && held->second ? std::move(*held->second)
                                                                : LinkJob(job, layout).result);
      });
      for (const Job& job : wave) held_.erase(job);
    }
  }

  Linker::Statistics statistics() const { return session_.statistics(); }

 private:
  using Layouts = std::map<const ProgramPlan*, ir::Layout>;

  const ir::Layout* StoredLayout() const { return stored_layout_ ? &*stored_layout_ : nullptr; }

  // The layout of each program that has permutations.
  Layouts NumberPermutations(std::span<const Job> wave) {
    std::vector<Job> jobs;
    std::ranges::copy_if(wave, std::back_inserter(jobs),
                         [](const Job& job) { return job.program->permutation_count() > 1; });
    Layouts merged, guesses;
    std::vector<Job> sample;
    for (const Job& job : jobs) {
      if (job.permutation == 0) AddSample(*job.program, sample);
    }
    std::vector<ir::Layout> sampled(sample.size());
    ForEachInParallel(sample.size(), settings_.threads,
                      [&](size_t index) { sampled[index] = Declare(sample[index]); });
    for (size_t index = 0; index < sample.size(); ++index) {
      linker::MergeLayout(sampled[index], merged[sample[index].program]);
    }
    for (const auto& [program, layout] : merged) guesses[program] = Numbered(layout);

    const std::vector<ir::Layout> declared =
        TryGuesses(jobs, [&](const Job& job) { return &guesses.at(job.program); });
    for (size_t index = 0; index < jobs.size(); ++index) {
      linker::MergeLayout(declared[index], merged[jobs[index].program]);
    }
    for (auto& [program, layout] : merged) linker::NumberLayout(layout);
    for (const Job& job : jobs) {
      if (merged[job.program] != guesses[job.program]) held_.erase(job);
    }
    return merged;
  }

  // Links each job with its guess and holds the result, while there is room. Gives what each job
  // declares, or nothing for one that is known to add nothing to its guess.
  std::vector<ir::Layout> TryGuesses(std::span<const Job> jobs,
                                     const std::function<const ir::Layout*(const Job&)>& guess_of) {
    for (const Job& job : jobs) held_[job];
    std::atomic<size_t> held_bytes = 0;
    std::vector<ir::Layout> declared(jobs.size());
    ForEachInParallel(jobs.size(), settings_.threads, [&](size_t index) {
      const Job& job = jobs[index];
      if (const ir::Layout* guess = guess_of(job); guess && held_bytes < kMostHeldBytes) {
        Outcome outcome = LinkJob(job, guess);
        held_bytes += HeldBytesOf(outcome.result);
        held_.at(job) = std::move(outcome.result);
        if (outcome.fits_layout) return;
      }
      declared[index] = Declare(job);
    });
    return declared;
  }

  ir::Layout Declare(const Job& job) {
    return Run(job, StoredLayout(), /*declare_only=*/true).layout;
  }

  Outcome LinkJob(const Job& job, const ir::Layout* layout) {
    Outcome outcome = Run(job, layout, /*declare_only=*/false);
    settings_.on_link();
    return outcome;
  }

  Outcome Run(const Job& job, const ir::Layout* layout, bool declare_only) {
    const std::string name = job.program->NameOf(job.permutation);
    Request request = {.options = job.program->OptionsOf(job.permutation),
                       .read_file = settings_.read_file,
                       .name = name.substr(FolderOf(name).size())};
    try {
      for (const InputFile& file : job.program->files) {
        std::optional<std::string> text = settings_.read_file(file.path);
        if (!text) throw FileError("read", file.path, ENOENT);
        request.sources.push_back({file.path, std::move(*text), file.stage});
      }
    } catch (const std::exception& error) {
      return {UsageFailure("file", error.what())};
    }
    return session_.Run({request, layout, stored_layout_.has_value(), declare_only});
  }

  BatchSettings settings_;
  Session session_;
  std::optional<ir::Layout> stored_layout_;
  std::map<Job, std::optional<Result>> held_;
};

void AddJobs(const ProgramPlan& program, std::vector<Job>& jobs) {
  for (size_t index = 0; index < program.permutation_count(); ++index) {
    jobs.push_back({&program, index});
  }
}

Batch::Batch(BatchSettings settings) : state_(std::make_unique<State>(std::move(settings))) {}

Batch::~Batch() = default;

Result Batch::GrowLayout(std::span<const Job> jobs, const Source& layout_file) {
  return state_->GrowLayout(jobs, layout_file);
}

void Batch::Link(std::span<const Job> jobs, const std::function<void(size_t, Result)>& done) {
  state_->Link(jobs, done);
}

Linker::Statistics Batch::statistics() const { return state_->statistics(); }

}  // namespace glsl_link
