// One walk keeps each local's current value. Where paths join, the locals that were written on the
// way and are still alive become arguments of the exits.
#include "ir/opt/promote.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/exit_targets.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

// Times count instructions in program order.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// Finds which locals can be promoted, and when each is alive.
class Lifetimes {
 public:
  struct Local {
    bool is_promoted = false;
    bool is_seen = false;
    uint32_t first_region = 0;
    // From a store that comes before every other access on every path, or else from the start of
    // the function; to the last read, or to the end of a loop that may read it again.
    Span life;
  };
  struct Extent {
    Span time;
    Span stores;  // In `stored`.
  };

  Lifetimes(const Module& module, const Function& function)
      : locals(module.value_count()), module_(module) {
    for (const Value local : function.locals) {
      locals[local].is_promoted = module.types.IsData(module.PointeeOf(local));
    }
    Walk(function.region, 0);
    for (const Read& read : reads_) {
      Span& life = locals[read.local].life;
      life.end = std::max(life.end, read.time);
      for (uint32_t loop = read.loop; loop != 0 && loops_[loop].time.begin > life.begin;
           loop = loops_[loop].parent) {
        life.end = std::max(life.end, loops_[loop].time.end);
      }
    }
  }

  ValueMap<Local> locals;
  std::vector<Extent> constructs;  // In program order.
  std::vector<Value> stored;       // The local of each store, in program order.

 private:
  struct Read {
    Value local;
    uint32_t time;
    uint32_t loop;
  };
  struct LoopSpan {
    Span time;
    uint32_t parent = 0;
  };

  void Walk(const Region& region, uint32_t loop) {
    const auto number = static_cast<uint32_t>(is_open_.size());
    is_open_.push_back(true);
    for (const Value value : region.body) {
      ++now_;
      const Instruction& instruction = module_[value];
      for (size_t index = 0; index < instruction.args.size(); ++index) {
        const Value root = RootOf(module_, instruction.args[index]);
        if (locals[root].is_promoted) Note(value, index, root, number, loop);
      }
      if (Is(instruction.op, kConstruct)) WalkConstruct(value, loop);
    }
    is_open_[number] = false;
  }

  void WalkConstruct(Value value, uint32_t loop) {
    const size_t index = constructs.size();
    constructs.push_back({{now_}, {static_cast<uint32_t>(stored.size())}});
    const bool is_loop = module_[value].op == Op::Loop;
    if (is_loop) {
      loops_.push_back({{now_}, loop});
      loop = static_cast<uint32_t>(loops_.size() - 1);
    }
    for (const Region& nested : module_.construct(value).regions) Walk(nested, loop);
    constructs[index].time.end = ++now_;
    constructs[index].stores.end = static_cast<uint32_t>(stored.size());
    if (is_loop) loops_[loop].time.end = now_;
  }

  void Note(Value user, size_t position, Value root, uint32_t region, uint32_t loop) {
    const Instruction& instruction = module_[user];
    Local& local = locals[root];
    if (IsAccessChain(instruction.op)) {
      local.is_promoted = HasKnownPath(instruction);
      return;
    }
    const bool is_store = instruction.op == Op::Store && position == 0;
    local.is_promoted = is_store || instruction.op == Op::Load;
    const bool is_overwritten = is_store && instruction.args[0] == root;
    if (!std::exchange(local.is_seen, true) && is_overwritten) {
      local.life.begin = now_;
      local.first_region = region;
    }
    if (!is_open_[local.first_region]) local.life.begin = 0;
    if (is_store) stored.push_back(root);
    if (!is_overwritten) reads_.push_back({root, now_, loop});
  }

  bool HasKnownPath(const Instruction& chain) const {
    Type type = module_.PointeeOf(chain.args[0]);
    for (const Value index : chain.args.subspan(1)) {
      if (module_[type].is_vector()) return true;
      const uint64_t part = module_.BitsOf(index).value_or(~0U);
      if (part >= module_.types.PartCount(type)) return false;
      type = module_.types.Part(type, static_cast<uint32_t>(part));
    }
    return true;
  }

  const Module& module_;
  uint32_t now_ = 0;
  std::vector<bool> is_open_;
  std::vector<Read> reads_;
  std::vector<LoopSpan> loops_{{}};
};

class Promoter {
 public:
  Promoter(Module& module, Function& function)
      : module_(module), function_(function), lifetimes_(module, function) {}

  bool Run() {
    if (std::erase_if(function_.locals, [&](Value local) { return IsPromoted(local); }) == 0) {
      return false;
    }
    Rewrite(function_.region, {});
    return true;
  }

 private:
  struct Binding {
    Value local;
    Value value;
  };
  struct Edge {
    Value exit;
    std::vector<Binding> written;
  };
  // A place where paths join.
  struct Join {
    size_t log_mark = 0;
    uint32_t time = 0;  // Only locals that are alive after this matter.
    std::vector<Edge> edges;
  };
  using Joins = ExitTargets<Join*>;

  bool IsPromoted(Value value) const { return lifetimes_.locals[value].is_promoted; }

  Value Current(Value local) {
    return current_[local] ? current_[local] : module_.Undef(module_.PointeeOf(local));
  }

  void Bind(Value local, Value value) {
    log_.push_back({local, current_[local]});
    current_[local] = value;
  }

  // Every exit reads the log, so it gets only what leaving the region must undo: a local's first
  // store there, unless the local lives nowhere else.
  void Write(Value local, Value value, uint32_t region) {
    const Lifetimes::Local& known = lifetimes_.locals[local];
    const bool is_own = known.life.begin != 0 && known.first_region == region;
    if (!is_own && std::exchange(last_logged_in_[local], region + 1) != region + 1)
      return Bind(local, value);
    current_[local] = value;
  }

  void UndoTo(size_t mark) {
    for (; log_.size() > mark; log_.pop_back()) current_[log_.back().local] = log_.back().value;
  }

  // Whether `local` is met for the first time since `++visit_`.
  bool IsFirstVisit(Value local) { return std::exchange(visits_[local], visit_) != visit_; }

  void Rewrite(Region& region, const Joins& joins) {
    const size_t mark = log_.size();
    const uint32_t number = next_region_++;
    const std::vector<Value> old = std::exchange(region.body, {});
    region.body.reserve(old.size());
    Builder builder(module_, region.body);
    for (const Value value : old) {
      Instruction& instruction = module_[value];
      for (Value& arg : instruction.args) arg = module_.Resolve(arg);
      if (!instruction.args.empty() && IsPromoted(RootOf(module_, instruction.args[0]))) {
        builder.Imitate(value);
        if (!IsAccessChain(instruction.op)) RewriteAccess(value, number, builder);
        continue;
      }
      builder.Append(value);
      if (Is(instruction.op, kConstruct)) RewriteConstruct(value, joins);
      if (Is(instruction.op, kExit)) NoteExit(value, joins);
    }
    UndoTo(mark);
  }

  void RewriteAccess(Value access, uint32_t region, Builder& builder) {
    const Instruction& instruction = module_[access];
    const Value local = RootOf(module_, instruction.args[0]);
    builder.flags = module_[local].flags & kRelaxed;
    std::vector<uint32_t> path;
    Value lane;  // Of a vector, if it is not known.
    Type type = module_.PointeeOf(local);
    for (const Value index : IndicesOf(module_, instruction.args[0])) {
      const uint64_t part = module_.BitsOf(index).value_or(~0U);
      if (part >= module_.types.PartCount(type)) {
        lane = index;
      } else {
        path.push_back(static_cast<uint32_t>(part));
        type = module_.types.Part(type, path.back());
      }
    }
    if (instruction.op == Op::Load) {
      const Value part = builder.Extract(Current(local), path);
      return module_.Replace(
          access,
          lane ? builder.Emit(Op::VectorExtractDynamic, instruction.type, {part, lane}) : part);
    }
    Value part = instruction.args[1];
    if (lane) {
      part = builder.Emit(Op::VectorInsertDynamic, type,
                          {builder.Extract(Current(local), path), part, lane});
    }
    Write(local, builder.Insert(part, Current(local), path), region);
  }

  void NoteExit(Value exit, const Joins& joins) {
    Join* join = joins.Of(module_[exit].op);
    if (join == nullptr) return;
    Edge& edge = join->edges.emplace_back(Edge{exit});
    ++visit_;
    for (size_t at = join->log_mark; at < log_.size(); ++at) {
      const Value local = log_[at].local;
      if (lifetimes_.locals[local].life.end > join->time && IsFirstVisit(local)) {
        edge.written.push_back({local, current_[local]});
      }
    }
  }

  void RewriteConstruct(Value value, const Joins& joins) {
    const Lifetimes::Extent extent = lifetimes_.constructs[next_construct_++];
    Construct& construct = module_.construct(value);
    Join after{log_.size(), extent.time.end};
    if (module_[value].op == Op::Loop) {
      RewriteLoop(value, extent, after);
    } else {
      for (Region& region : construct.regions)
        Rewrite(region, joins.InSelection(module_[value].op, &after));
    }
    std::vector<Value> written;
    ++visit_;
    for (const Edge& edge : after.edges) {
      for (const Binding& binding : edge.written) {
        if (IsFirstVisit(binding.local)) written.push_back(binding.local);
      }
    }
    Pass(written, after.edges);
    Receive(written, Op::Result, construct.results);
  }

  void RewriteLoop(Value value, const Lifetimes::Extent& extent, Join& after) {
    std::vector<Value> carried;
    ++visit_;
    for (uint32_t at = extent.stores.begin; at < extent.stores.end; ++at) {
      const Value local = lifetimes_.stored[at];
      const Span life = lifetimes_.locals[local].life;
      if (IsPromoted(local) && life.begin < extent.time.begin && life.end > extent.time.begin &&
          IsFirstVisit(local)) {
        carried.push_back(local);
      }
    }
    Pass(carried, {{value}});
    for (Region& region : module_.construct(value).regions) {
      Join next{after.log_mark, extent.time.begin};
      Receive(carried, Op::Parameter, region.parameters);
      Rewrite(region, Joins::InLoopBody(&next, &after));
      UndoTo(after.log_mark);
      Pass(carried, next.edges);
    }
  }

  // Adds the values of `locals` on each edge to the arguments of its exit.
  void Pass(const std::vector<Value>& locals, const std::vector<Edge>& edges) {
    if (locals.empty()) return;
    for (const Edge& edge : edges) {
      const size_t mark = log_.size();
      for (const Binding& binding : edge.written) Bind(binding.local, binding.value);
      std::vector<Value> args(module_[edge.exit].args.begin(), module_[edge.exit].args.end());
      for (const Value local : locals) args.push_back(Current(local));
      module_.SetArgs(edge.exit, args);
      UndoTo(mark);
    }
  }

  void Receive(const std::vector<Value>& locals, Op op, std::vector<Value>& receivers) {
    for (const Value local : locals) {
      receivers.push_back(module_.Add(op, module_.PointeeOf(local)));
      module_[receivers.back()].flags = module_[local].flags & kRelaxed;
      Bind(local, receivers.back());
    }
  }

  Module& module_;
  Function& function_;
  const Lifetimes lifetimes_;
  size_t next_construct_ = 0;
  uint32_t next_region_ = 0;
  ValueMap<Value> current_;
  std::vector<Binding> log_;           // What each Bind replaced.
  ValueMap<uint32_t> last_logged_in_;  // 1 more than the number of a region.
  ValueMap<uint32_t> visits_;
  uint32_t visit_ = 0;
};

}  // namespace

bool PromoteLocals(Module& module) {
  Function& function = module[module.entry];
  return !function.locals.empty() && Promoter(module, function).Run();
}

}  // namespace glsl_link::ir
