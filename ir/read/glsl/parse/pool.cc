#include "ir/read/glsl/parse/pool.h"

#include "ir/read/glsl/glslang.h"
// These rely on the header above.
#include <glslang/Include/InitializeGlobals.h>
#include <glslang/MachineIndependent/ScanContext.h>

#include <memory>
#include <mutex>
#include <utility>

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

class CountingPool : public TPoolAllocator {
 public:
  static constexpr int kPageBytes = 64 << 10;
  static constexpr size_t kBytesToKeep = 16 << 20;  // For the thread's next compile.

  CountingPool() : TPoolAllocator(kPageBytes) { totalBytes = 0; }
  using TPoolAllocator::totalBytes;
};

std::unique_ptr<CountingPool>& ThreadPool() {
  thread_local std::unique_ptr<CountingPool> pool;
  return pool;
}

}  // namespace

PoolScope::PoolScope() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializePoolIndex();
    TScanContext::fillInKeywordMap();
  });
  std::unique_ptr<CountingPool>& pool = ThreadPool();
  if (!pool) pool = std::make_unique<CountingPool>();
  SetThreadPoolAllocator(pool.get());
  pool->push();
}

PoolScope::~PoolScope() {
  std::unique_ptr<CountingPool>& pool = ThreadPool();
  pool->popAll();
  if (std::exchange(pool->totalBytes, 0) > CountingPool::kBytesToKeep) pool.reset();
}

size_t PoolScope::BytesInUse() { return ThreadPool()->totalBytes; }

}  // namespace glsl_link::ir::glsl
