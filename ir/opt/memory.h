// What is known of memory while a function is simplified from top to bottom.
#pragma once

#include "ir/opt/folder.h"

namespace glsl_link::ir {

inline constexpr uint32_t kVolatileAccess = 0x1;  // In the memory-access mask of a load.

// Whether the memory under `root` may change between two loads with nothing in between.
bool IsVolatile(const Module& module, Value root);

// Whether every load through `pointer` gives the same value for as long as an invocation runs.
bool IsReadOnly(const Module& module, Value pointer);

class Memory {
 public:
  Memory(Folder& folder, const Function& function);

  // Each places the instruction if it is needed. Load returns what stands for it.
  Value Load(Value load);
  void Store(Value store);

  // Whether a load may stand here though the source has it in a branch.
  bool CanReadEarly(Value pointer) const;

  // After an operation with unknown effects, and where control flow comes round.
  void Forget();

 private:
  struct Fact {
    Value value;
    uint32_t scope = 0;
    uint32_t time = 0;
  };

  void CountWrites(const Function& function);
  bool IsSurelyBound(Value root) const;
  Value LoadReadOnly(Value load);
  Value LoadFromCopy(Value load, Value content);
  Value TableFor(Value constant);
  uint32_t& LastWrite(Value root);

  Folder& folder_;
  Module& module_;
  ValueMap<uint32_t> writes_;  // To each variable.
  ValueMap<Fact> facts_;       // By pointer.
  ValueMap<Value> tables_;     // By constant.
  uint32_t now_ = 1;
  uint32_t last_forgetting_ = 0;
  uint32_t last_shared_write_ = 0;
  ValueMap<uint32_t> last_local_write_;
};

}  // namespace glsl_link::ir
