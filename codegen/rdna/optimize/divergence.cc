// A value is uniform if it is the same in all the lanes that run its definition. The analysis
// starts from "uniform and scalar", and only ever moves away from that, so it ends.
#include <algorithm>

#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {
namespace {

class DivergenceAnalysis {
 public:
  explicit DivergenceAnalysis(Function& function) : function_(function) {}

  void Run() {
    do {
      loop_changed_ = false;
      for (Instruction* instruction : function_.code) {
        if (instruction->has(kControl)) {
          VisitMarker(*instruction);
        } else if (instruction->result) {
          VisitValue(*instruction);
        }
      }
    } while (loop_changed_);
  }

 private:
  struct Open {
    uint32_t construct = 0;
    bool has_waiting_lanes = false;  // That will run again in it, or at its end.
  };

  void VisitMarker(Instruction& marker) {
    switch (marker.opcode) {
      case Opcode::begin_if: {
        const bool divergent = function_.IsDivergent(marker.operands[0]);
        function_.constructs[marker.immediate].divergent = divergent;
        return open_.push_back({marker.immediate, divergent});
      }
      case Opcode::begin_first_lanes:
      case Opcode::begin_whole_wave:
      case Opcode::begin_block:
      case Opcode::begin_loop:
        return open_.push_back({marker.immediate});
      case Opcode::edge:
        return VisitEdge(marker);
      case Opcode::end:
        Join(function_.constructs[marker.immediate]);
        return open_.pop_back();
      case Opcode::end_loop:
        return open_.pop_back();
      default:
        return;
    }
  }

  void VisitEdge(Instruction& edge) {
    Construct& target = function_.constructs[edge.immediate];
    if (target.kind == Opcode::begin_loop) {
      const bool changed = Flow(edge, target);
      loop_changed_ |= changed && &edge != target.edges.front();
      return;
    }
    const auto reached = std::find_if(open_.rbegin(), open_.rend(), [&](const Open& open) {
      return open.construct == edge.immediate;
    });
    if (std::none_of(open_.rbegin(), reached,
                     [](const Open& open) { return open.has_waiting_lanes; })) {
      return;
    }
    edge.flags |= kDivergent;
    target.divergent = reached->has_waiting_lanes = true;
    for (auto left = open_.rbegin(); left != reached; ++left) {
      function_.constructs[left->construct].loses_lanes = true;
    }
  }

  void Join(const Construct& construct) {
    for (const Instruction* edge : construct.edges) Flow(*edge, construct);
  }

  bool Flow(const Instruction& edge, const Construct& construct) {
    bool changed = false;
    for (size_t index = 0; index < construct.results.size(); ++index) {
      const Operand value = edge.operands[index];
      changed |= Raise(construct.results[index], function_.IsVector(value),
                       construct.divergent || function_.IsDivergent(value));
    }
    return changed;
  }

  void VisitValue(const Instruction& instruction) {
    bool reads_vector = false;
    bool divergent = instruction.has(kVaries) || instruction.has(kNeedsHelpers);
    for (const Operand operand : instruction.operands) {
      reads_vector |= function_.IsVector(operand);
      divergent |= function_.IsDivergent(operand);
    }
    switch (instruction.opcode) {
      case Opcode::ballot:
      case Opcode::v_readfirstlane_b32:
      case Opcode::v_readlane_b32:
      case Opcode::data_address:
      case Opcode::s_ff1_i32_b64:
        return;
      case Opcode::copy:
      case Opcode::collect:
        Raise(instruction.result, reads_vector, divergent);
        return;
      case Opcode::load:
        Raise(instruction.result, !FitsScalarCache(instruction),
              divergent || instruction.space == Space::kScratch);
        return;
      default:
        Raise(instruction.result, reads_vector || ScalarTwin(instruction) == instruction.opcode,
              divergent);
    }
  }

  // The scalar cache reads whole dwords, and does not see what shaders write.
  static bool FitsScalarCache(const Instruction& load) {
    return (load.space == Space::kTable || load.space == Space::kBuffer) && !load.has(kMutable) &&
           load.variant == 0;
  }

  bool Raise(Operand temporary, bool vector, bool divergent) {
    const Unit before = function_[temporary];
    divergent |= before.divergent;
    vector = !before.is_mask && (vector || divergent || before.bank == Bank::kVector);
    const Bank bank = vector ? Bank::kVector : Bank::kScalar;
    function_.Classify(temporary, bank, divergent);
    return bank != before.bank || divergent != before.divergent;
  }

  Function& function_;
  std::vector<Open> open_;
  bool loop_changed_ = false;
};

// Leaves the loop that `block` holds in the lanes that `condition` names, with zeros for results.
void EmitWayOut(Emitter& emit, Operand condition, uint32_t block) {
  std::vector<Construct>& constructs = emit.function.constructs;
  std::vector<Operand> zeros;
  for (const Operand result : constructs[block].results) {
    zeros.push_back(Immediate(0).Part(0, result.size));
  }
  const auto test = static_cast<uint32_t>(constructs.size());
  constructs.push_back({.kind = Opcode::begin_if});
  emit(Opcode::begin_if, {}, {condition}, test);
  constructs[block].edges.push_back(emit(Opcode::edge, {}, zeros, block));
  emit(Opcode::begin_else, {}, {}, test);
  constructs[test].edges.push_back(emit(Opcode::edge, {}, {}, test));
  emit(Opcode::end, {}, {}, test);
}

// A uniform mask: whether `mask` holds in every running lane.
Operand EmitInAllLanes(Emitter& emit, Operand mask) {
  Function& function = emit.function;
  const Operand others = emit(Opcode::s_not_b64, function.NewMask(), {mask})->result;
  const Operand bits = emit(Opcode::ballot, function.NewTemporary(2), {others})->result;
  const Operand first = emit(Opcode::s_ff1_i32_b64, function.NewTemporary(1), {bits})->result;
  Instruction* none = emit(Opcode::v_cmp_u32, function.NewMask(), {first, Immediate(~0U)});
  none->variant = kEqual;
  return none->result;
}

// The first instruction that can run after a kill: the kill, or the outermost loop around it.
Code::const_iterator FirstAfterKill(const Code& code) {
  auto outermost_loop = code.end();
  uint32_t depth = 0;
  for (auto at = code.begin(); at != code.end(); ++at) {
    if ((*at)->opcode == Opcode::begin_loop && depth++ == 0) outermost_loop = at;
    if ((*at)->opcode == Opcode::end_loop) --depth;
    if ((*at)->opcode == Opcode::kill) return depth == 0 ? at : outermost_loop;
  }
  return code.end();
}

// A killed lane runs on as a helper, and may then never meet a loop's own condition. So it leaves a
// divergent loop at once. It stays in a uniform one, for the sake of derivatives, until no living
// lane is there. Outside divergent constructs one always is, or the wave has ended.
bool LetKilledLanesLeaveLoops(Function& function) {
  const auto first = FirstAfterKill(function.code);
  if (first == function.code.end()) return false;
  Emitter emit{function};
  uint32_t block = 0;
  uint32_t divergent_depth = 0;
  for (auto at = function.code.cbegin(); at != function.code.cend(); ++at) {
    const Opcode opcode = (*at)->opcode;
    emit.code.push_back(*at);
    if (opcode == Opcode::begin_block) block = (*at)->immediate;
    if (opcode == Opcode::begin_block || opcode == Opcode::begin_if || opcode == Opcode::end) {
      if (!function.constructs[(*at)->immediate].divergent) continue;
      divergent_depth += opcode == Opcode::end ? -1 : 1;
    } else if (opcode == Opcode::begin_loop && at >= first && divergent_depth != 0) {
      const Operand killed = emit(Opcode::is_killed, function.NewMask())->result;
      const bool divergent = function.constructs[block].divergent;
      EmitWayOut(emit, divergent ? killed : EmitInAllLanes(emit, killed), block);
    }
  }
  const bool changed = emit.code.size() != function.code.size();
  function.code = std::move(emit.code);
  return changed;
}

}  // namespace

void AnalyzeDivergence(Function& function) {
  DivergenceAnalysis(function).Run();
  if (LetKilledLanesLeaveLoops(function)) DivergenceAnalysis(function).Run();
}

}  // namespace glsl_link::codegen::rdna
