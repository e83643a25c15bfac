#include "api/batch.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <map>
#include <system_error>
#include <thread>

#include "api/files.h"
#include "api/layout_file.h"
#include "api/report.h"
#include "api/session.h"
#include "linker/link.h"

namespace glsl_link {
namespace {

// Numbering needs the declarations of all of a program's permutations before any is linked. Taking
// the jobs in waves of about this many keeps their units in memory between the two passes.
constexpr size_t kJobsPerWave = 256;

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

}  // namespace

class Batch::State {
 public:
  State(const LinkerSettings& settings, unsigned threads, FileReader read_file)
      : session_(settings), threads_(threads), read_file_(std::move(read_file)) {}

  Result GrowLayout(std::span<const Job> jobs, const Source& layout_file) {
    ir::Diagnostics diagnostics;
    stored_layout_ = ParseLayout(layout_file, diagnostics);
    if (!stored_layout_) return {Status::kUsageError, Report(diagnostics)};
    ir::Layout grown = *stored_layout_;
    for (const ir::Layout& declared : Declare(jobs)) linker::MergeLayout(declared, grown);
    linker::NumberLayout(grown);
    // The links use the layout as the next run will read it, so that both give the same.
    const Source text = {layout_file.name, GrownLayoutText(layout_file, *stored_layout_, grown)};
    stored_layout_ = ParseLayout(text, diagnostics);
    if (!stored_layout_) return {Status::kUsageError, Report(diagnostics)};
    return {.layout = text.text};
  }

  void Link(std::span<const Job> jobs, const std::function<void(size_t, Result)>& done) {
    for (size_t first = 0, end = 0; first < jobs.size(); first = end) {
      end = std::min(first + kJobsPerWave, jobs.size());
      while (end < jobs.size() && jobs[end].program == jobs[end - 1].program) ++end;
      const std::span<const Job> wave = jobs.subspan(first, end - first);
      const std::map<const ProgramPlan*, ir::Layout> layouts = NumberPermutations(wave);
      ForEachInParallel(wave.size(), threads_, [&](size_t index) {
        const auto own = layouts.find(wave[index].program);
        const ir::Layout* layout = own != layouts.end() ? &own->second : StoredLayout();
        done(first + index, Run(wave[index], layout, /*declare_only=*/false).result);
      });
    }
  }

  Linker::Statistics statistics() const { return session_.statistics(); }

 private:
  const ir::Layout* StoredLayout() const { return stored_layout_ ? &*stored_layout_ : nullptr; }

  std::vector<ir::Layout> Declare(std::span<const Job> jobs) {
    std::vector<ir::Layout> declared(jobs.size());
    ForEachInParallel(jobs.size(), threads_, [&](size_t index) {
      declared[index] = Run(jobs[index], StoredLayout(), /*declare_only=*/true).layout;
    });
    return declared;
  }

  std::map<const ProgramPlan*, ir::Layout> NumberPermutations(std::span<const Job> wave) {
    std::map<const ProgramPlan*, ir::Layout> layouts;
    if (stored_layout_) return layouts;
    std::vector<Job> jobs;
    std::ranges::copy_if(wave, std::back_inserter(jobs),
                         [](const Job& job) { return job.program->permutation_count() > 1; });
    const std::vector<ir::Layout> declared = Declare(jobs);
    for (size_t index = 0; index < jobs.size(); ++index) {
      linker::MergeLayout(declared[index], layouts[jobs[index].program]);
    }
    for (auto& [program, layout] : layouts) linker::NumberLayout(layout);
    return layouts;
  }

  Outcome Run(const Job& job, const ir::Layout* layout, bool declare_only) {
    const std::string name = job.program->NameOf(job.permutation);
    Request request = {.options = job.program->OptionsOf(job.permutation),
                       .read_file = read_file_,
                       .name = name.substr(FolderOf(name).size())};
    try {
      for (const InputFile& file : job.program->files) {
        std::optional<std::string> text = read_file_(file.path);
        if (!text) throw FileError("read", file.path, ENOENT);
        request.sources.push_back({file.path, std::move(*text), file.stage});
      }
    } catch (const std::exception& error) {
      return {UsageFailure("file", error.what())};
    }
    return session_.Run({request, layout, stored_layout_.has_value(), declare_only});
  }

  Session session_;
  unsigned threads_;
  FileReader read_file_;
  std::optional<ir::Layout> stored_layout_;
};

void AddJobs(const ProgramPlan& program, std::vector<Job>& jobs) {
  for (size_t index = 0; index < program.permutation_count(); ++index) {
    jobs.push_back({&program, index});
  }
}

Batch::Batch(const LinkerSettings& settings, unsigned threads, FileReader read_file)
    : state_(std::make_unique<State>(settings, threads, std::move(read_file))) {}

Batch::~Batch() = default;

Result Batch::GrowLayout(std::span<const Job> jobs, const Source& layout_file) {
  return state_->GrowLayout(jobs, layout_file);
}

void Batch::Link(std::span<const Job> jobs, const std::function<void(size_t, Result)>& done) {
  state_->Link(jobs, done);
}

Linker::Statistics Batch::statistics() const { return state_->statistics(); }

}  // namespace glsl_link
