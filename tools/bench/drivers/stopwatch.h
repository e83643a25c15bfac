// How every driver measures its work, and answers.
#pragma once

#include <cstdint>
#include <ctime>
#include <fstream>
#include <string>

#include "tools/corpus/serve.h"

namespace glsl_link::bench {

inline int64_t Nanoseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// Unlike getrusage, this leaves out what the parent held when it started this process.
inline std::string PeakKibibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  status >> word;
  return word;
}

class Stopwatch {
 public:
  template <typename Work>
  auto Time(const Work& work) {
    wall_ -= Nanoseconds(CLOCK_MONOTONIC);
    cpu_ -= Nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    auto result = work();
    cpu_ += Nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    wall_ += Nanoseconds(CLOCK_MONOTONIC);
    return result;
  }

  // "ok", the CPU and wall time of all that was timed, and the process's peak memory.
  corpus::Words Answer() const {
    return {"ok", std::to_string(cpu_), std::to_string(wall_), PeakKibibytes()};
  }

 private:
  int64_t cpu_ = 0;
  int64_t wall_ = 0;
};

}  // namespace glsl_link::bench
