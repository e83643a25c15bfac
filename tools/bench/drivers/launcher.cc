// Runs a command and says what it cost. A child's peak memory counts its parent's, so the parent
// must be as small as this.
//
// Takes a folder, a limit in CPU seconds and the command, whose output goes to "log" in the folder.
// Answers as a Stopwatch does, with the exit status, or minus the signal, in place of "ok".
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <vector>

#include "tools/bench/drivers/stopwatch.h"

namespace glsl_link::bench {
namespace {

[[noreturn]] void BecomeCommand(const char* folder, rlim_t seconds, char** command) {
  const rlimit limit{seconds, seconds};
  if (chdir(folder) == 0 && setrlimit(RLIMIT_CPU, &limit) == 0) {
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(open("log", O_WRONLY | O_CREAT | O_TRUNC, 0666), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    execv(command[0], command);
  }
  _exit(127);
}

corpus::Words Launch(corpus::Words words) {
  std::vector<char*> command;
  for (size_t index = 2; index < words.size(); ++index) command.push_back(words[index].data());
  command.push_back(nullptr);
  const rlim_t seconds = std::stoul(words.at(1));

  const int64_t start = Nanoseconds(CLOCK_MONOTONIC);
  const pid_t child = fork();
  if (child == 0) BecomeCommand(words[0].c_str(), seconds, command.data());
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) throw std::runtime_error("cannot fork");
  const int64_t wall = Nanoseconds(CLOCK_MONOTONIC) - start;

  int64_t cpu = 0;
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    cpu += (int64_t{time.tv_sec} * 1'000'000 + time.tv_usec) * 1000;
  }
  return {std::to_string(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)),
          std::to_string(cpu), std::to_string(wall), std::to_string(usage.ru_maxrss)};
}

}  // namespace
}  // namespace glsl_link::bench

int main() { return glsl_link::corpus::ServeLines(glsl_link::bench::Launch); }
