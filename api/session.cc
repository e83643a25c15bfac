#include "api/session.h"

#include <exception>

#include "api/files/files.h"
#include "api/link/large_stack.h"

namespace glsl_link {
namespace {

// Calls the caller's reader on the caller's stack, and keeps its exceptions out of the parser.
class GuardedReader {
 public:
  explicit GuardedReader(const FileReader& reader) : reader_(reader) {}

  std::optional<std::string> operator()(const std::string& path) {
    std::optional<std::string> text;
    RunOnCallersStack([&] {
      try {
        if (reader_) text = reader_(path);
      } catch (const std::exception& error) {
        faults_[path] = error.what();
      } catch (...) {
        faults_[path] = FileError("read", path, "the reader threw an exception").what();
      }
    });
    return text;
  }

  const std::string* FaultAt(const std::string& path) const {
    const auto found = faults_.find(path);
    return found == faults_.end() ? nullptr : &found->second;
  }

 private:
  const FileReader& reader_;
  std::map<std::string, std::string> faults_;
};

}  // namespace

Session::Session(const LinkerSettings& settings) : unit_cache_(settings.memory_budget) {
  if (!settings.cache_folder.empty()) {
    result_cache_.emplace(settings.cache_folder, settings.cache_budget);
  }
}

Outcome Session::Run(const Task& task) {
  GuardedReader reader(task.request.read_file);
  FileSnapshot files(std::ref(reader));
  Outcome outcome;
  try {
    RunOnLargeStack([&] {
      outcome =
          result_cache_ ? RunThroughCache(task, files) : LinkProgram(task, files, unit_cache_);
    });
  } catch (const std::bad_alloc&) {
    outcome = {UsageFailure("memory", "out of memory")};
  } catch (const std::exception& error) {
    outcome = {UsageFailure("internal", error.what())};
  }

  const std::vector<Dependency> dependencies = files.Dependencies();
  for (const Dependency& file : dependencies) {
    if (const std::string* fault = reader.FaultAt(file.path)) {
      outcome = {UsageFailure("file", *fault)};
    }
  }
  for (const Dependency& file : dependencies) {
    (file.digest ? outcome.result.files_read : outcome.result.files_missing).push_back(file.path);
  }
  return outcome;
}

Outcome Session::RunThroughCache(const Task& task, FileSnapshot& files) {
  const Digest key = result_cache_->KeyOf(task);
  if (std::optional<Outcome> cached = result_cache_->Find(key, files)) {
    if (!task.declare_only) ++results_from_cache_;
    return std::move(*cached);
  }
  Outcome outcome = LinkProgram(task, files, unit_cache_);
  try {
    if (outcome.repeatable) result_cache_->Store(key, {files.Dependencies(), outcome});
  } catch (const FileError& error) {
    if (task.request.options.warnings) {
      outcome.result.diagnostics.push_back({Severity::kWarning, "cache", {}, error.what()});
    }
  }
  return outcome;
}

Linker::Statistics Session::statistics() const {
  Linker::Statistics statistics = unit_cache_.statistics();
  statistics.results_from_cache = results_from_cache_;
  return statistics;
}

Result UsageFailure(std::string rule, std::string text) {
  return {Status::kUsageError, {{Severity::kError, std::move(rule), {}, std::move(text)}}};
}

}  // namespace glsl_link
