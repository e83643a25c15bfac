#include "ir/read/spirv/region_reader.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace glsl_link::ir::spirv {
namespace {

constexpr uint32_t kMaxNesting = 2000;

struct Block {
  uint32_t label = 0;
  Words code;  // Without the merge instruction and the branch.
  RawInstruction merge, branch;
  bool has_conditional_back_edge = false;
  bool is_reached = false;
  bool is_read = false;
  const Block* case_of = nullptr;
};

// The labels that end the region that is being read.
struct Exits {
  uint32_t yield = 0;
  uint32_t break_loop = 0;
  uint32_t continue_loop = 0;
  uint32_t break_switch = 0;
  // In a case, a branch to another case of the same switch is a Yield, noted in `falls_to`.
  const Block* switch_header = nullptr;
  uint32_t* falls_to = nullptr;
  // In a continuing region, which cannot break: whether the loop goes round again.
  Value again;
  bool* has_continue = nullptr;
  uint32_t depth = 0;
};

struct Case {
  uint32_t label = 0;
  Region region;
  uint32_t falls_to = 0;
  bool is_default = false;
  bool is_fallen_into = false;
};

class RegionReader {
 public:
  RegionReader(Module& module, Ids& ids, BlockReader& block_reader)
      : module_(module), ids_(ids), block_reader_(block_reader) {}

  void Run(Words& words, uint32_t label, Function& function) {
    SplitIntoBlocks(words, label);
    block_reader_.BeginFunction(function);
    ReadRegion(function.region, label, {});
    block_reader_.EndFunction();
  }

 private:
  void SplitIntoBlocks(Words& words, uint32_t label) {
    while (label != 0) {
      Block& block = blocks_.emplace_back(Block{.label = label, .code = words});
      ids_[label].block = static_cast<uint32_t>(blocks_.size());
      const uint32_t* end = words.rest().data();
      for (block.branch = TakeInstruction(words); !EndsBlock(block.branch.op);
           block.branch = TakeInstruction(words)) {
        if (block.branch.op == Op::SelectionMerge || block.branch.op == Op::LoopMerge) {
          block.merge = block.branch;
        } else if (block.merge.op == Op::Nop) {
          end = words.rest().data();
        }
      }
      block.code = Words({block.code.rest().data(), end});
      if (block.branch.op == Op::BranchConditional) {
        for (const uint32_t target : Words(block.branch.operands).Take(3).subspan(1)) {
          if (ids_[target].block != 0) BlockAt(target).has_conditional_back_edge = true;
        }
      }
      label = TakeNextLabel(words);
    }
  }

  static bool EndsBlock(Op op) {
    if (op == Op::Label || op == Op::FunctionEnd) Malformed("a block has no branch");
    return Is(op, kExit) || op == Op::Branch || op == Op::BranchConditional || op == Op::Switch;
  }

  static uint32_t TakeNextLabel(Words& words) {
    while (true) {
      auto [op, operands] = TakeInstruction(words);
      if (op == Op::Label) return operands.Take();
      if (op == Op::FunctionEnd) return 0;
      if (op != Op::Line && op != Op::NoLine) Malformed("an instruction is outside all blocks");
    }
  }

  Block& BlockAt(uint32_t label) {
    const uint32_t number = ids_[label].block;
    if (number == 0 || number > blocks_.size()) Malformed("a branch has no target");
    return blocks_[number - 1];
  }

  Builder BuilderFor(Region& region) {
    Builder builder(module_, region.body);
    builder.position = block_reader_.position;
    return builder;
  }

  // Op::Nop if a branch to `label` goes on in the same region.
  Op ExitTo(uint32_t label, const Exits& exits) {
    if (label == exits.yield) return Op::Yield;
    if (label == exits.break_loop) return Op::BreakLoop;
    if (label == exits.continue_loop) return Op::Continue;
    if (label == exits.break_switch) return Op::BreakSwitch;
    const bool falls =
        exits.switch_header != nullptr && BlockAt(label).case_of == exits.switch_header;
    return falls ? Op::Yield : Op::Nop;
  }

  void ReadRegion(Region& region, uint32_t label, Exits exits) {
    if (++exits.depth > kMaxNesting) Unsupported("control flow that is nested this deeply");
    block_reader_.OpenRegion();
    ReadBlocks(region, label, exits);
    block_reader_.CloseRegion();
  }

  // Reads on from a branch to `label` until the region has its exit. A label of 0 says that it has.
  void ReadBlocks(Region& region, uint32_t label, const Exits& exits) {
    while (label != 0) {
      const Op exit = ExitTo(label, exits);
      if (exit == Op::Nop) {
        label = ReadBlock(region, BlockAt(label), exits);
        continue;
      }
      if (exit == Op::Continue) *exits.has_continue = true;
      if (exit == Op::Yield && label != exits.yield) *exits.falls_to = label;
      BuilderFor(region).Emit(exit, {});
      return;
    }
  }

  // Returns the label at which the region goes on.
  uint32_t ReadBlock(Region& region, Block& block, const Exits& exits) {
    if (std::exchange(block.is_read, true)) Malformed("control flow is not structured");
    if (block.merge.op == Op::LoopMerge) return ReadLoop(region, block, exits);
    return ReadCodeAndBranch(region, block, exits);
  }

  uint32_t ReadCodeAndBranch(Region& region, const Block& block, const Exits& exits) {
    Builder builder = BuilderFor(region);
    if (region.body.empty()) region.body.reserve(block.code.rest().size() / 4 + 1);
    for (Words code = block.code; !code.empty();)
      block_reader_.Read(TakeInstruction(code), builder);
    switch (block.branch.op) {
      case Op::Branch:
        return TakeEdge(block, Words(block.branch.operands).Take(), builder);
      case Op::BranchConditional:
        return ReadConditional(region, block, exits);
      case Op::Switch:
        return ReadSwitch(region, block, exits);
      default:
        block_reader_.Read(block.branch, builder);
        return 0;
    }
  }

  uint32_t TakeEdge(const Block& from, uint32_t label, Builder& builder) {
    Block& target = BlockAt(label);
    target.is_reached = true;
    block_reader_.FeedPhis(target.code, from.label, builder);
    return label;
  }

  uint32_t GoOnAfter(Region& region, uint32_t merge) {
    if (BlockAt(merge).is_reached) return merge;
    BuilderFor(region).Emit(Op::Unreachable, {});
    return 0;
  }

  uint32_t ReadConditional(Region& region, const Block& block, Exits exits) {
    Builder builder = BuilderFor(region);
    Words operands = block.branch.operands;
    const Value condition = block_reader_.Use(operands.Take(), builder);
    const uint32_t targets[] = {TakeEdge(block, operands.Take(), builder),
                                TakeEdge(block, operands.Take(), builder)};
    const bool has_merge = block.merge.op == Op::SelectionMerge;
    if (targets[0] == targets[1] && !has_merge) return targets[0];
    if (exits.again && !has_merge) {
      const bool repeats_if_true = targets[0] == exits.yield;
      builder.Store(exits.again,
                    repeats_if_true
                        ? condition
                        : builder.Emit(Op::LogicalNot, module_.TypeOf(condition), {condition}));
      return exits.yield;
    }
    Construct& branch = module_.construct(builder.If(condition));
    if (has_merge) {
      Words merge = block.merge.operands;
      exits.yield = merge.Take();
      exits.switch_header = nullptr;
      branch.control = merge.Take();
      ReadRegion(branch.regions[0], targets[0], exits);
      ReadRegion(branch.regions[1], targets[0] == targets[1] ? exits.yield : targets[1], exits);
      if (targets[0] == targets[1]) module_[region.body.back()].args[0] = module_.Bool(true);
      return GoOnAfter(region, exits.yield);
    }
    // Without a merge, a side that breaks or continues stands alone, and the other goes on after
    // it.
    for (const size_t side : {0, 1}) {
      const Op exit = ExitTo(targets[side], exits);
      if (exit == Op::Nop || exit == Op::Yield) continue;
      ReadRegion(branch.regions[side], targets[side], exits);
      BuilderFor(branch.regions[1 - side]).Emit(Op::Yield, {});
      return targets[1 - side];
    }
    for (const size_t side : {0, 1}) ReadRegion(branch.regions[side], targets[side], exits);
    builder.Emit(Op::Yield, {});
    return 0;
  }

  // A continuing region cannot break. So where the back edge has a condition, the continue
  // construct joins the body if nothing continues, and otherwise sets a flag that the body tests.
  uint32_t ReadLoop(Region& region, const Block& header, const Exits& outer) {
    Words operands = header.merge.operands;
    const uint32_t merge = operands.Take();
    const uint32_t continuing = operands.Take();
    const Value value = module_.Add(Op::Loop, {});
    module_[value].position = block_reader_.position;
    Construct& loop = module_.construct(value);
    loop.control = operands.Take();
    loop.control_parameters.assign(operands.rest().begin(), operands.rest().end());
    loop.regions.resize(2);
    Region& body = loop.regions[0];

    bool has_continue = false;
    Exits exits{continuing, merge, continuing};
    exits.has_continue = &has_continue;
    exits.depth = outer.depth + 1;
    block_reader_.OpenRegion();
    ReadBlocks(body, ReadCodeAndBranch(body, header, exits), exits);
    bool is_left = continuing != header.label && BlockAt(continuing).is_reached;
    if (is_left && header.has_conditional_back_edge && !has_continue) {
      body.body.pop_back();
      exits.yield = exits.continue_loop = header.label;
      ReadBlocks(body, continuing, exits);
      is_left = false;
    }
    block_reader_.CloseRegion();

    exits = {.yield = header.label, .depth = exits.depth};
    if (is_left && header.has_conditional_back_edge) exits.again = AddAgainFlag(region, body);
    ReadRegion(loop.regions[1], is_left ? continuing : header.label, exits);
    region.body.push_back(value);
    return GoOnAfter(region, merge);
  }

  Value AddAgainFlag(Region& before, Region& body) {
    const Value again = block_reader_.AddLocal(module_.types.Bool());
    BuilderFor(before).Store(again, module_.Bool(true));
    Region head;
    Builder builder = BuilderFor(head);
    Construct& test = module_.construct(builder.If(builder.Load(again)));
    BuilderFor(test.regions[0]).Emit(Op::Yield, {});
    BuilderFor(test.regions[1]).Emit(Op::BreakLoop, {});
    body.body.insert(body.body.begin(), head.body.begin(), head.body.end());
    return again;
  }

  uint32_t ReadSwitch(Region& region, const Block& header, Exits exits) {
    if (header.merge.op != Op::SelectionMerge) Malformed("a switch has no merge block");
    Builder builder = BuilderFor(region);
    Words merge = header.merge.operands;
    Words operands = header.branch.operands;
    const Value selector = block_reader_.Use(operands.Take(), builder);
    exits.yield = 0;
    exits.break_switch = merge.Take();
    exits.switch_header = &header;

    std::vector<Case> cases;
    std::unordered_map<uint32_t, size_t> case_at;
    const auto case_for = [&](uint32_t label) -> Case& {
      if (case_at.emplace(label, cases.size()).second) {
        cases.push_back({TakeEdge(header, label, builder)});
        if (ExitTo(label, exits) == Op::Nop) BlockAt(label).case_of = &header;
      }
      return cases[case_at[label]];
    };
    case_for(operands.Take()).is_default = true;
    const uint8_t bits = module_[module_.TypeOf(selector)].bits;
    while (!operands.empty()) {
      uint64_t label = operands.Take();
      if (bits == 64) label |= uint64_t{operands.Take()} << 32;
      if (bits < 32) label &= (1U << bits) - 1;
      case_for(operands.Take()).region.labels.push_back(label);
    }

    const Value value = builder.Emit(Op::Switch, {}, {selector});
    for (Case& each : cases) {
      exits.falls_to = &each.falls_to;
      const Block* case_of = std::exchange(BlockAt(each.label).case_of, nullptr);
      ReadRegion(each.region, each.label, exits);
      BlockAt(each.label).case_of = case_of;
      if (each.falls_to != 0) cases[case_at[each.falls_to]].is_fallen_into = true;
    }
    Construct& construct = module_.construct(value);
    construct.control = merge.Take();
    Region fallback;
    size_t joined = 0;
    for (Case& first : cases) {
      if (first.is_fallen_into) continue;
      std::vector<Case*> chain{&first};
      while (chain.back()->falls_to != 0 && joined + chain.size() <= cases.size()) {
        chain.push_back(&cases[case_at[chain.back()->falls_to]]);
      }
      joined += chain.size();
      if (joined > cases.size()) break;
      Region whole = JoinCases(chain, selector);
      (whole.labels.empty() ? fallback : construct.regions.emplace_back()) = std::move(whole);
    }
    if (joined != cases.size()) Malformed("cases fall through in a ring, or two into one");
    construct.regions.push_back(std::move(fallback));
    return GoOnAfter(region, exits.break_switch);
  }

  // One region for cases that fall through, each into the next. All but the last stand in an If
  // that asks whether the switch entered at that case or before it.
  Region JoinCases(const std::vector<Case*>& chain, Value selector) {
    Region whole;
    Builder builder = BuilderFor(whole);
    const Type boolean = module_.types.Bool();
    const auto or_matches = [&](Value so_far, const Case& each) {
      for (const uint64_t label : each.region.labels) {
        const Value equal = builder.Emit(
            Op::IEqual, boolean, {selector, module_.Scalar(module_.TypeOf(selector), label)});
        so_far = so_far ? builder.Emit(Op::LogicalOr, boolean, {so_far, equal}) : equal;
      }
      return so_far;
    };
    const auto fallback =
        static_cast<size_t>(std::ranges::find(chain, true, &Case::is_default) - chain.begin());
    std::vector<Value> enters(chain.size());
    Value matches;
    for (size_t at = 0; at < std::min(fallback, chain.size() - 1); ++at) {
      enters[at] = matches = or_matches(matches, *chain[at]);
    }
    matches = {};
    for (size_t at = chain.size() - 1; at > fallback; --at) {
      matches = or_matches(matches, *chain[at]);
      enters[at - 1] = builder.Emit(Op::LogicalNot, boolean, {matches});
    }
    for (size_t at = 0; at < chain.size(); ++at) {
      Region& part = chain[at]->region;
      if (fallback == chain.size()) {
        whole.labels.insert(whole.labels.end(), part.labels.begin(), part.labels.end());
      }
      if (!enters[at]) {
        whole.body.insert(whole.body.end(), part.body.begin(), part.body.end());
        continue;
      }
      Construct& guard = module_.construct(builder.If(enters[at]));
      guard.regions[0].body = std::move(part.body);
      BuilderFor(guard.regions[1]).Emit(Op::Yield, {});
    }
    return whole;
  }

  Module& module_;
  Ids& ids_;
  BlockReader& block_reader_;
  std::vector<Block> blocks_;
};

}  // namespace

void ReadBody(Words& words, uint32_t label, Function& function, Module& module, Ids& ids,
              BlockReader& block_reader) {
  RegionReader(module, ids, block_reader).Run(words, label, function);
}

}  // namespace glsl_link::ir::spirv
