#include "api/link/large_stack.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <exception>
#include <new>
#include <stdexcept>
#include <utility>

#include "ir/read/glsl/compile.h"

// Null unless AddressSanitizer is linked, which must be told of each switch.
#pragma weak __asan_unpoison_memory_region
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace glsl_link {
namespace {

constexpr size_t kGuardBytes = size_t{64} << 10;

// A coroutine that lives as long as its thread, and runs one piece of work after another.
class LargeStack {
 public:
  static LargeStack& OfThisThread() {
    thread_local LargeStack stack;
    return stack;
  }

  LargeStack(const LargeStack&) = delete;
  ~LargeStack() {
    if (__asan_unpoison_memory_region) {  // The frames of Serve, which never returns.
      __asan_unpoison_memory_region(
          static_cast<char*>(memory_) + ir::kCompileStackBytes - kGuardBytes, kGuardBytes);
    }
    munmap(memory_, ir::kCompileStackBytes);
  }

  void Run(const std::function<void()>& work) {
    if (running_) throw std::logic_error("Link was called from a callback of another link");
    running_ = true;
    task_ = &work;
    Switch(caller_, own_);
    while (task_ != nullptr) {
      RunTask();
      Switch(caller_, own_);
    }
    running_ = false;
    Rethrow();
  }

  void CallBack(const std::function<void()>& callback) {
    task_ = &callback;
    Switch(own_, caller_);
    Rethrow();
  }

 private:
  struct Side {
    ucontext_t context{};
    const void* bottom = nullptr;
    size_t size = 0;
  };

  LargeStack()
      : memory_(mmap(nullptr, ir::kCompileStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    mprotect(memory_, kGuardBytes, PROT_NONE);
    madvise(memory_, ir::kCompileStackBytes, MADV_NOHUGEPAGE);  // Most links touch a few pages.
    own_.bottom = memory_;
    own_.size = ir::kCompileStackBytes;
    getcontext(&own_.context);
    own_.context.uc_stack = {.ss_sp = memory_, .ss_size = own_.size};
    makecontext(
        &own_.context, [] { OfThisThread().Serve(); }, 0);
  }

  [[noreturn]] void Serve() {
    Arrive(nullptr, caller_);
    while (true) {
      RunTask();
      Switch(own_, caller_);
    }
  }

  void RunTask() {
    try {
      (*std::exchange(task_, nullptr))();
    } catch (...) {
      exception_ = std::current_exception();
    }
  }

  void Rethrow() {
    if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
  }

  static void Switch(Side& from, Side& to) {
    void* saved = nullptr;
    volatile bool has_left = false;
    getcontext(&from.context);  // AddressSanitizer prints a warning on swapcontext.
    if (has_left) return Arrive(saved, to);
    has_left = true;
    if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, to.bottom, to.size);
    setcontext(&to.context);
  }

  static void Arrive(void* saved, Side& from) {
    if (__sanitizer_finish_switch_fiber) {
      __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.size);
    }
  }

  void* memory_;
  Side own_, caller_;
  const std::function<void()>* task_ = nullptr;  // For the side that is switched to.
  std::exception_ptr exception_;
  bool running_ = false;
};

}  // namespace

void RunOnLargeStack(const std::function<void()>& work) { LargeStack::OfThisThread().Run(work); }

void RunOnCallersStack(const std::function<void()>& callback) {
  LargeStack::OfThisThread().CallBack(callback);
}

}  // namespace glsl_link
