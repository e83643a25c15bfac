// Runs the phases of a link: times them, dumps the IR and, when asked, validates it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace glsl_link::ir {

class PassRunner {
 public:
  struct Options {
    bool time = false;
    bool dump = false;      // After each pass.
    bool validate = false;  // After each pass; a broken module throws std::logic_error.
  };
  struct Timing {
    std::string_view name;
    int64_t nanoseconds = 0;
    uint32_t runs = 0;
  };

  PassRunner() = default;
  explicit PassRunner(Options options) : options_(options) {}

  // Returns `phase()`. `name` is a string literal. A nested phase's time is only its own.
  template <typename Phase>
  decltype(auto) Time(std::string_view name, const Phase& phase) {
    const Scope scope(*this, name);
    return phase();
  }

  // Returns `pass(module, args...)`.
  template <typename Pass, typename... Args>
  auto Run(std::string_view name, const Pass& pass, Module& module, Args&&... args) {
    const auto run = [&] { return pass(module, std::forward<Args>(args)...); };
    if constexpr (std::is_void_v<decltype(run())>) {
      Time(name, run);
      Inspect(name, module);
    } else {
      auto result = Time(name, run);
      Inspect(name, module);
      return result;
    }
  }

  // Dumps and validates a module that `name` has just made or changed.
  void Inspect(std::string_view name, const Module& module);

  const std::vector<Timing>& timings() const { return timings_; }  // In order of first use.
  const std::string& dump() const { return dump_; }

 private:
  class Scope {
   public:
    Scope(PassRunner& runner, std::string_view name);
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    PassRunner& runner_;
  };

  void ChargeRunningPhase();

  Options options_;
  std::vector<Timing> timings_;
  std::vector<size_t> running_;  // Indices into timings_, innermost last.
  int64_t last_charge_ = 0;
  std::string dump_;
};

}  // namespace glsl_link::ir
