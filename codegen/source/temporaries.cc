#include "codegen/source/temporaries.h"

#include <algorithm>
#include <utility>

#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

class TemporaryFinder {
 public:
  explicit TemporaryFinder(const Module& module) : module_(module), reads_(module.value_count()) {}

  // Backwards, so that all the reads of a value are known when it is reached.
  void Visit(const Region& region, uint32_t loop_depth) {
    for (size_t index = region.body.size(); index-- > 0;) {
      const Value value = region.body[index];
      const Instruction& instruction = module_[value];
      if (Is(instruction.op, kConstruct)) {
        for (const Region& nested : module_.construct(value).regions) {
          Visit(nested, loop_depth + (instruction.op == Op::Loop ? 1 : 0));
        }
      }
      Reads passed{1, loop_depth};
      const Reads own = reads_[value];
      if (IsWrittenInPlace(instruction)) {
        passed = own;
      } else if (instruction.type && module_.types.IsData(instruction.type) &&
                 (own.count > 1 || own.loop_depth > loop_depth)) {
        temporaries.push_back(value);
      }
      CountReads(instruction, passed);
    }
  }

  std::vector<Value> temporaries;

 private:
  struct Reads {
    uint32_t count = 0;
    uint32_t loop_depth = 0;  // The deepest.
  };

  static bool IsSwizzle(const Instruction& instruction) {
    return instruction.op == Op::VectorShuffle && instruction.args[0] == instruction.args[1];
  }

  // These are repeated freely, and their operands with them.
  static bool IsWrittenInPlace(const Instruction& instruction) {
    return instruction.op == Op::Load || instruction.op == Op::CompositeExtract ||
           IsAccessChain(instruction.op) || IsSwizzle(instruction);
  }

  void Read(Value value, Reads reads) {
    reads_[value].count = std::min(reads_[value].count + reads.count, 2U);
    reads_[value].loop_depth = std::max(reads_[value].loop_depth, reads.loop_depth);
  }

  void CountReads(const Instruction& instruction, Reads reads) {
    const std::span<const Value> args = instruction.args;
    const bool is_splat = instruction.op == Op::CompositeConstruct &&
                          std::ranges::all_of(args, [&](Value arg) { return arg == args[0]; });
    if (IsSwizzle(instruction) || is_splat) {
      Read(args[0], reads);
    } else if (instruction.op == Op::VectorShuffle) {
      const uint32_t first_count = module_.types.LaneCount(module_.TypeOf(args[0]));
      for (const uint32_t lane : instruction.literals)
        Read(args[lane < first_count ? 0 : 1], reads);
    } else {
      for (const Value arg : args) Read(arg, reads);
    }
  }

  const Module& module_;
  ValueMap<Reads> reads_;
};

}  // namespace

std::vector<Value> FindTemporaries(const Module& module) {
  TemporaryFinder finder(module);
  for (const FunctionId id : module.functions) finder.Visit(module[id].region, 0);
  return std::move(finder.temporaries);
}

}  // namespace glsl_link::codegen
