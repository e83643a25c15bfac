#include "codegen/spirv/writer.h"

#include <algorithm>
#include <utility>

#include "codegen/spirv/global_writer.h"
#include "ir/exit_targets.h"

namespace glsl_link::codegen {

using namespace ir;

namespace {

// A block that exits go to, and the edges that have so far.
struct Landing {
  struct Edge {
    uint32_t block;
    std::vector<uint32_t> values;
  };

  uint32_t label = 0;
  std::span<const Value> receivers;
  std::vector<Edge> edges;
};

using Landings = ExitTargets<Landing*>;

// Regions become blocks, and the arguments of exits become phis.
class FunctionWriter {
 public:
  FunctionWriter(const Module& module, const WriterOptions& options, SpirvModule& out)
      : module_(module), options_(options), out_(out), globals_(module, options, out) {}

  void Run() {
    for (const FunctionId id : module_.functions) WriteFunction(id);
    globals_.Finish(code_);
  }

 private:
  void WriteFunction(FunctionId id) {
    const Function& function = module_[id];
    code_.Write(Op::Function, {globals_.Id(function.return_type), globals_.Id(id), 0,
                               globals_.FunctionTypeId(function)});
    globals_.DecorateWithFlags(globals_.Id(id), function.flags & kRelaxed);
    for (const Value parameter : function.region.parameters) {
      code_.Write(Op::FunctionParameter, {globals_.Id(module_.TypeOf(parameter)),
                                          globals_.DefineSymbol(parameter, options_.debug_info)});
    }
    StartBlock(globals_.NewId());
    for (const Value local : function.locals) {
      globals_.WriteInstruction(code_, local, globals_.DefineSymbol(local, options_.debug_info));
    }
    WriteBody(function.region.body, {});
    code_.Write(Op::FunctionEnd, {});
  }

  void StartBlock(uint32_t label) {
    code_.Write(Op::Label, {label});
    block_ = label;
    line_ = {};
  }

  void WriteLine(Value value) {
    const Position& position = module_[value].position;
    if (!options_.debug_info || position.line == 0 || position.file == nullptr) return;
    if (position.file == line_.file && position.line == line_.line) return;
    line_ = position;
    code_.Write(Op::Line, {globals_.Id(position.file), position.line, position.column});
  }

  // Stops after a construct that nothing leaves by its end.
  void WriteBody(std::span<const Value> body, const Landings& landings) {
    for (const Value value : body) {
      const Op op = module_[value].op;
      if (Landing* landing = landings.Of(op)) {
        code_.Write(Op::Branch, {AddEdge(*landing, value)});
      } else if (op == Op::Unreachable) {
        WriteUnreachable(landings);
      } else if (!Is(op, kConstruct)) {
        WriteOperation(value);
      } else if (landings.yield == landings.continue_loop && IsLoopTest(value)) {
        WriteLoopTest(value, landings);
      } else {
        WriteLine(value);
        Landing merge{globals_.NewId(), module_.construct(value).results};
        if (op == Op::Loop) {
          WriteLoop(value, merge);
        } else {
          WriteSelection(value, merge, landings);
        }
        Land(merge);
        if (merge.edges.empty()) return WriteUnreachable(landings);
      }
    }
  }

  // Every block of a continue construct must lead to the back edge, even one that never runs.
  void WriteUnreachable(const Landings& landings) {
    if (continuing_depth_ == 0) return code_.Write(Op::Unreachable, {});
    Landing::Edge& edge = landings.yield->edges.emplace_back(Landing::Edge{block_});
    for (const Value receiver : landings.yield->receivers)
      edge.values.push_back(globals_.UndefId(module_.TypeOf(receiver)));
    code_.Write(Op::Branch, {landings.yield->label});
  }

  void WriteOperation(Value value) {
    const Instruction& instruction = module_[value];
    // An OpSampledImage must stand in its user's block.
    if (instruction.op == Op::SampledImage) return;
    WriteLine(value);
    for (const Value arg : instruction.args) {
      if (module_[arg].op != Op::SampledImage) continue;
      globals_.WriteInstruction(code_, arg, globals_.Define(arg));
    }
    const uint32_t id = GrammarOf(instruction.op).has_result ? globals_.Define(value) : 0;
    globals_.WriteInstruction(code_, value, id);
  }

  // From the current block, with the arguments of `exit`. Returns the label to branch to.
  uint32_t AddEdge(Landing& landing, Value exit) {
    Landing::Edge& edge = landing.edges.emplace_back(Landing::Edge{block_});
    for (const Value arg : module_[exit].args) edge.values.push_back(globals_.Id(arg));
    return landing.label;
  }

  void Land(const Landing& landing) {
    StartBlock(landing.label);
    if (landing.edges.empty()) return;
    for (size_t index = 0; index < landing.receivers.size(); ++index) {
      const Value receiver = landing.receivers[index];
      const uint32_t first = landing.edges[0].values[index];
      std::vector<uint32_t> pairs;
      bool is_choice = false;
      for (const Landing::Edge& edge : landing.edges) {
        pairs.insert(pairs.end(), {edge.values[index], edge.block});
        is_choice |= edge.values[index] != first;
      }
      if (is_choice) {
        code_.Write(Op::Phi, {globals_.Id(module_.TypeOf(receiver)), globals_.Define(receiver)},
                    pairs);
      } else {
        out_.value_ids[receiver] = first;
      }
    }
  }

  bool IsOnly(const Region& region, Op exit) const { return module_[region.body[0]].op == exit; }

  void WriteSelection(Value value, Landing& merge, const Landings& outer) {
    const Construct& construct = module_.construct(value);
    const Value selector = module_[value].args[0];
    const bool is_switch = module_[value].op == Op::Switch;
    const Landings landings = outer.InSelection(module_[value].op, &merge);

    // One empty region needs no block. Two would be the same edge, which a phi cannot tell apart.
    std::vector<uint32_t> labels(construct.regions.size());
    for (size_t index = labels.size(); index-- > 0;) {
      const Region& region = construct.regions[index];
      const bool is_direct =
          merge.edges.empty() && IsOnly(region, Op::Yield) && (!is_switch || region.labels.empty());
      labels[index] = is_direct ? AddEdge(merge, region.exit()) : globals_.NewId();
    }
    code_.Write(Op::SelectionMerge, {merge.label, construct.control});
    if (is_switch) {
      code_.Write(Op::Switch, {globals_.Id(selector), labels.back()},
                  CaseOperands(construct, module_[module_.TypeOf(selector)], labels));
    } else {
      code_.Write(Op::BranchConditional, {globals_.Id(selector)}, labels);
    }
    for (size_t index = 0; index < labels.size(); ++index) {
      if (labels[index] == merge.label) continue;
      StartBlock(labels[index]);
      WriteBody(construct.regions[index].body, landings);
    }
  }

  static std::vector<uint32_t> CaseOperands(const Construct& construct, const TypeInfo& selector,
                                            const std::vector<uint32_t>& labels) {
    std::vector<uint32_t> operands;
    const int spare = selector.is_signed ? 64 - selector.bits : 0;
    for (size_t index = 0; index < labels.size(); ++index) {
      for (const uint64_t label : construct.regions[index].labels) {
        const int64_t extended = static_cast<int64_t>(label << spare) >> spare;
        operands.push_back(static_cast<uint32_t>(extended));
        if (selector.bits == 64) operands.push_back(static_cast<uint32_t>(label >> 32));
        operands.push_back(labels[index]);
      }
    }
    return operands;
  }

  // An If that only breaks or goes on. In a loop's own body it needs no merge block.
  bool IsLoopTest(Value value) const {
    if (module_[value].op != Op::If) return false;
    const Construct& test = module_.construct(value);
    const auto is = [&](Op first, Op second) {
      return IsOnly(test.regions[0], first) && IsOnly(test.regions[1], second);
    };
    return test.results.empty() && (is(Op::Yield, Op::BreakLoop) || is(Op::BreakLoop, Op::Yield));
  }

  void WriteLoopTest(Value value, const Landings& landings) {
    const uint32_t next = globals_.NewId();
    const auto target = [&](const Region& region) {
      return IsOnly(region, Op::Yield) ? next : AddEdge(*landings.break_loop, region.exit());
    };
    const Construct& test = module_.construct(value);
    code_.Write(Op::BranchConditional, {globals_.Id(module_[value].args[0]),
                                        target(test.regions[0]), target(test.regions[1])});
    StartBlock(next);
  }

  void WriteLoop(Value value, Landing& merge) {
    const Construct& loop = module_.construct(value);
    const Region& body = loop.regions[0];
    Landing header{globals_.NewId(), body.parameters};
    Landing continuing{globals_.NewId(), loop.regions[1].parameters};
    const Landings landings = Landings::InLoopBody(&continuing, &merge);

    code_.Write(Op::Branch, {AddEdge(header, value)});
    StartBlock(header.label);
    constexpr size_t kPhiLength = 7;
    const size_t phis = code_.words.size();
    for (size_t index = 0; index < body.parameters.size(); ++index) {
      const Value parameter = body.parameters[index];
      const Landing::Edge& entry = header.edges[0];
      code_.Write(Op::Phi,
                  {globals_.Id(module_.TypeOf(parameter)), globals_.Define(parameter),
                   entry.values[index], entry.block, entry.values[index], continuing.label});
    }

    // The header holds the loop's test, if only straight code comes before that.
    const auto first_branch = std::ranges::find_if(body.body, [&](Value each) {
      return Is(module_[each].op, kConstruct) || Is(module_[each].op, kExit);
    });
    const bool has_test = IsLoopTest(*first_branch);
    const auto rest = has_test ? first_branch : body.body.begin();
    WriteBody({body.body.begin(), rest}, landings);
    code_.Write(Op::LoopMerge, {merge.label, continuing.label, loop.control},
                loop.control_parameters);
    if (!has_test) {
      const uint32_t start = globals_.NewId();
      code_.Write(Op::Branch, {start});
      StartBlock(start);
    }
    WriteBody({rest, body.body.end()}, landings);

    Land(continuing);
    if (continuing.edges.empty()) return code_.Write(Op::Branch, {header.label});
    ++continuing_depth_;
    WriteBody(loop.regions[1].body, {.yield = &header});
    --continuing_depth_;
    for (size_t index = 0; index < body.parameters.size(); ++index) {
      uint32_t* back_edge = &code_.words[phis + (index + 1) * kPhiLength - 2];
      back_edge[0] = header.edges.back().values[index];
      back_edge[1] = header.edges.back().block;
    }
  }

  const Module& module_;
  const WriterOptions& options_;
  SpirvModule& out_;
  GlobalWriter globals_;
  Section code_;
  uint32_t block_ = 0;
  uint32_t continuing_depth_ = 0;
  Position line_;
};

}  // namespace

SpirvModule WriteSpirv(const Module& module, const WriterOptions& options) {
  SpirvModule out;
  FunctionWriter(module, options, out).Run();
  return out;
}

}  // namespace glsl_link::codegen
