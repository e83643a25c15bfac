#include "cli/command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "api/batch.h"
#include "api/files/files.h"
#include "cli/depfile.h"
#include "cli/inputs.h"
#include "cli/round.h"

namespace glsl_link::cli {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(100);

BatchSettings SettingsFor(const Arguments& arguments, Inputs& inputs, Console& console) {
  BatchSettings settings = {arguments.settings};
  if (!arguments.manifest.empty()) {
    settings.threads = arguments.threads ? arguments.threads : std::thread::hardware_concurrency();
  } else if (arguments.layout.empty() && !arguments.watch) {
    settings.memory_budget = 0;  // No file is compiled twice.
  }
  settings.read_file = [&](const std::string& path) { return inputs.Read(path); };
  settings.on_link = [&] { console.AdvanceProgress(); };
  return settings;
}

// A build may run several links on one layout file at once. The file itself is replaced when it
// grows, so the lock is on its folder.
FileDescriptor LockFolderOf(const std::string& path) {
  const std::string folder = FolderOf(path) + ".";
  MakeFolders(folder);
  FileDescriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) throw FileError("lock the folder of", path, errno);
  return lock;
}

class Command {
 public:
  Command(const Arguments& arguments, Console& console)
      : arguments_(arguments),
        console_(console),
        batch_(SettingsFor(arguments, inputs_, console)) {}

  Status Run() {
    // Without a manifest its path is empty, and the command line gives the one program.
    const Status status = Update({arguments_.manifest});
    while (arguments_.watch && console_.Finish() == Status::kOk) {
      std::this_thread::sleep_for(kWatchInterval);
      const std::set<std::string> changed = inputs_.TakeChanged();
      if (!changed.empty()) Update(changed);
    }
    return status;
  }

 private:
  // Links the programs that the changed files affect, and those that have never been linked.
  Status Update(const std::set<std::string>& changed) {
    console_.ForgetDiagnostics();
    before_ = batch_.statistics();
    try {
      if (changed.contains(arguments_.manifest) && !LoadPrograms()) return Status::kUsageError;
      std::vector<Job> jobs = JobsAffectedBy(changed);
      if (!arguments_.manifest.empty()) console_.StartProgress(jobs.size());
      if (!arguments_.layout.empty()) {
        const std::string before = layout_;
        if (!GrowLayout(jobs)) return Status::kUsageError;
        if (layout_ != before) jobs = JobsAffectedBy({arguments_.layout});
      }
      return jobs.empty() && arguments_.watch ? Status::kOk : Link(jobs);
    } catch (const FileError& error) {
      console_.Report({ErrorOf("file", error)});
      return Status::kUsageError;
    }
  }

  bool LoadPrograms() {
    footprints_.clear();
    programs_.clear();
    if (arguments_.manifest.empty()) {
      const std::string name = arguments_.output.empty() ? Request().name : arguments_.output;
      programs_ = {{name, arguments_.files, arguments_.options}};
      return true;
    }
    const std::optional<std::string> text = inputs_.Read(arguments_.manifest);
    if (!text) throw FileError("read", arguments_.manifest, ENOENT);
    std::vector<Diagnostic> diagnostics;
    auto programs = ParseManifest({arguments_.manifest, *text}, arguments_.options, diagnostics);
    console_.Report(std::move(diagnostics));
    if (programs) programs_ = std::move(*programs);
    return programs.has_value();
  }

  std::vector<Job> JobsAffectedBy(const std::set<std::string>& changed) const {
    std::vector<Job> jobs;
    for (const ProgramPlan& program : programs_) {
      const auto last = footprints_.find(&program);
      const auto affects = [&](const std::string& path) {
        return last->second.inputs.contains(path) || last->second.missing.contains(path);
      };
      if (last == footprints_.end() || std::ranges::any_of(changed, affects)) {
        AddJobs(program, jobs);
      }
    }
    return jobs;
  }

  // The file is saved before any output that relies on it.
  bool GrowLayout(std::span<const Job> jobs) {
    const std::string& path = arguments_.layout;
    const FileDescriptor lock = LockFolderOf(path);
    const Source file = {path, ReadFile(path).value_or("")};
    Result result = batch_.GrowLayout(jobs, file);
    console_.Report(std::move(result.diagnostics));
    if (result.ok() && result.layout != file.text) PendingFile(path, result.layout).Commit();
    inputs_.Note(path);
    layout_ = std::move(result.layout);
    return result.ok();
  }

  Status Link(std::span<const Job> jobs) {
    Round round(arguments_, jobs, inputs_, console_, footprints_);
    batch_.Link(jobs, [&](size_t job, Result result) { round.Accept(job, std::move(result)); });
    if (arguments_.options.time_phases || !round.timings().empty()) {
      console_.PrintTimings(round.timings());
    }
    if (!arguments_.manifest.empty() || arguments_.watch) {
      const Linker::Statistics after = batch_.statistics();
      console_.Print(fmt::format(
          "{} linked, {} failed, {} from the cache; {} units compiled\n",
          jobs.size() - round.failures(), round.failures(),
          std::min<size_t>(after.results_from_cache - before_.results_from_cache, jobs.size()),
          after.units_compiled - before_.units_compiled));
    }
    if (!arguments_.manifest.empty() && !arguments_.depfile.empty()) WriteBatchDepfile();
    return round.status();
  }

  void WriteBatchDepfile() {
    Footprint all;
    for (const auto& [program, footprint] : footprints_) {
      if (footprint.failed) return;
      all.inputs.insert(footprint.inputs.begin(), footprint.inputs.end());
      all.outputs.insert(all.outputs.end(), footprint.outputs.begin(), footprint.outputs.end());
    }
    const std::string text = DepfileText(arguments_.depfile_target, all.outputs, all.inputs);
    OutputWriter(inputs_, /*share_identical=*/false).Write({{arguments_.depfile, text}});
  }

  const Arguments& arguments_;
  Console& console_;
  Inputs inputs_;
  Batch batch_;
  std::vector<ProgramPlan> programs_;
  Footprints footprints_;
  std::string layout_;
  Linker::Statistics before_;  // As the running update began.
};

}  // namespace

Status RunCommand(const Arguments& arguments, Console& console) {
  return Command(arguments, console).Run();
}

}  // namespace glsl_link::cli
