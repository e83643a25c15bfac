#include "ir/opt/unroll.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/builder.h"
#include "ir/importer.h"
#include "ir/interface.h"
#include "ir/opt/fold_constants.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

constexpr uint32_t kUnrollHint = 0x1;
constexpr uint32_t kDontUnrollHint = 0x2;
constexpr uint32_t kMaxTrips = 64;
constexpr uint32_t kMaxCounterDepth = 6;
// The most instructions that a loop may become, by what is gained.
constexpr uint32_t kLoopOverhead = 8;
constexpr uint32_t kSizeForLocals = 96;
constexpr uint32_t kSizeForVaryings = 2048;

class Unroller {
 public:
  explicit Unroller(Module& module) : module_(module) {}

  bool Run() {
    RewriteInstructions(module_, [&](Value value, Builder& builder) {
      return module_[value].op != Op::Loop || !TryToUnroll(value, builder);
    });
    return importer_.has_value();
  }

 private:
  // `If c { Yield } { BreakLoop }`, or the other way round, in the loop's own body.
  struct Test {
    Value branch;
    Value leave;
    bool leaves_if_true = false;
  };

  std::optional<Test> FindOnlyTest(const Region& body) const {
    std::optional<Test> test;
    for (const Value value : body.body) {
      if (module_[value].op != Op::If || test) continue;
      const Construct& branch = module_.construct(value);
      for (const size_t arm : {0, 1}) {
        if (module_[branch.regions[arm].body[0]].op == Op::BreakLoop && branch.results.empty() &&
            module_[branch.regions[1 - arm].body[0]].op == Op::Yield) {
          test = {value, branch.regions[arm].exit(), arm == 0};
        }
      }
    }
    const bool is_simple = module_[body.exit()].op == Op::Yield && CountLoopExits(body) == 1;
    return is_simple ? test : std::nullopt;
  }

  uint32_t CountLoopExits(const Region& region) const {
    uint32_t count = 0;
    for (const Value value : region.body) {
      const Op op = module_[value].op;
      count += op == Op::BreakLoop || op == Op::Continue ? 1 : 0;
      if (op != Op::If && op != Op::Switch) continue;
      for (const Region& nested : module_.construct(value).regions) count += CountLoopExits(nested);
    }
    return count;
  }

  // The constant that `value` is in the trip that `known_` describes, or null.
  Value Evaluate(Value value, uint32_t depth = 0) {
    value = module_.Resolve(value);
    const Instruction& instruction = module_[value];
    if (Is(instruction.op, kConstant)) return value;
    if (instruction.op == Op::Parameter) return known_[value];
    if (!Is(instruction.op, kPure) || depth == kMaxCounterDepth) return {};
    std::vector<Value> args;
    for (const Value arg : instruction.args) {
      args.push_back(Evaluate(arg, depth + 1));
      if (!args.back()) return {};
    }
    return FoldConstants(module_, instruction, args);
  }

  void Know(const std::vector<Value>& parameters, Value exit) {
    std::vector<Value> values;
    for (const Value arg : module_[exit].args) values.push_back(Evaluate(arg));
    for (size_t index = 0; index < values.size(); ++index)
      known_[parameters[index]] = values[index];
  }

  std::optional<uint32_t> CountTrips(Value loop, const Test& test) {
    const std::vector<Region>& regions = module_.construct(loop).regions;
    for (uint32_t trips = 0; trips <= kMaxTrips; ++trips) {
      Know(regions[0].parameters, trips == 0 ? loop : regions[1].exit());
      const std::optional<uint64_t> truth = module_.BitsOf(Evaluate(module_[test.branch].args[0]));
      if (!truth) break;
      if ((*truth != 0) == test.leaves_if_true) return trips;
      Know(regions[1].parameters, regions[0].exit());
    }
    return std::nullopt;
  }

  // Asked while `known_` holds the loop's counters.
  uint32_t SizeAllowedBy(Value value) {
    const Instruction& chain = module_[value];
    if (!IsAccessChain(chain.op) || module_[chain.args[0]].op != Op::Variable) return 0;
    const Value root = chain.args[0];
    const auto is_counted = [&](Value index) { return !module_.BitsOf(index) && Evaluate(index); };
    if (std::ranges::none_of(chain.args.subspan(IsArrayed(module_, root) ? 2 : 1), is_counted))
      return 0;
    const StorageClass storage = module_.StorageOf(root);
    if (storage == StorageClass::Input || storage == StorageClass::Output) return kSizeForVaryings;
    return storage == StorageClass::Function ? kSizeForLocals : 0;
  }

  bool Pays(const Construct& loop, uint32_t trips) {
    uint32_t size = 0;
    uint32_t allowed = (loop.control & kUnrollHint) != 0 ? kSizeForVaryings : 0;
    for (const Region& region : loop.regions) {
      ForEachInstruction(module_, region, [&](Value value) {
        size += Is(module_[value].op, kExit) || Evaluate(value) ? 0 : 1;
        allowed = std::max(allowed, SizeAllowedBy(value));
      });
    }
    --size;  // The test.
    return size * trips <= std::max(allowed, size + kLoopOverhead);
  }

  bool TryToUnroll(Value value, Builder& builder) {
    const Construct& loop = module_.construct(value);
    const std::optional<Test> test = FindOnlyTest(loop.regions[0]);
    if (!test || (loop.control & kDontUnrollHint) != 0 ||
        module_[loop.regions[1].exit()].op != Op::Yield) {
      return false;
    }
    const std::optional<uint32_t> trips = CountTrips(value, *test);
    const bool pays = trips && Pays(loop, *trips);
    for (const Region& region : loop.regions) {
      for (const Value parameter : region.parameters) known_[parameter] = {};
    }
    if (!pays) return false;

    if (!importer_) importer_.emplace(module_, module_);
    Value from = value;
    for (uint32_t trip = 0; trip < *trips; ++trip) {
      for (const Region& region : loop.regions) {
        CopyUpTo(region.exit(), region, from, *test, builder);
        from = region.exit();
      }
    }
    CopyUpTo(test->branch, loop.regions[0], from, *test, builder);
    for (size_t index = 0; index < loop.results.size(); ++index) {
      module_.Replace(loop.results[index], importer_->Import(module_[test->leave].args[index]));
    }
    return true;
  }

  // Copies `region` without the test, as entered with the arguments of `from`.
  void CopyUpTo(Value end, const Region& region, Value from, const Test& test, Builder& builder) {
    std::vector<Value> args;
    for (const Value arg : module_[from].args) args.push_back(importer_->Import(arg));
    for (size_t index = 0; index < args.size(); ++index)
      importer_->Map(region.parameters[index], args[index]);
    for (const Value value : region.body) {
      if (value == end) return;
      if (value != test.branch) builder.Append(importer_->Copy(value));
    }
  }

  Module& module_;
  ValueMap<Value> known_;
  std::optional<Importer> importer_;
};

}  // namespace

bool UnrollLoops(Module& module) { return Unroller(module).Run(); }

}  // namespace glsl_link::ir
