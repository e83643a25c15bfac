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

// A killed lane runs on as a helper, and may then never meet a loop's own condition. A uniform
// loop ends when the living lanes leave it. A divergent one gets a way out for the killed.
bool LetKilledLanesLeaveLoops(Function& function) {
  const auto kills = [](const Instruction* instruction) {
    return instruction->opcode == Opcode::kill;
  };
  if (std::ranges::none_of(function.code, kills)) return false;
  Emitter emit{function};
  uint32_t block = 0;
  for (Instruction* instruction : function.code) {
    emit.code.push_back(instruction);
    if (instruction->opcode == Opcode::begin_block) block = instruction->immediate;
    if (instruction->opcode != Opcode::begin_loop || !function.constructs[block].divergent)
      continue;
    std::vector<Operand> zeros;
    for (const Operand result : function.constructs[block].results) {
      zeros.push_back(Immediate(0).Part(0, result.size));
    }
    const auto test = static_cast<uint32_t>(function.constructs.size());
    function.constructs.push_back({.kind = Opcode::begin_if});
    const Operand killed = emit(Opcode::is_killed, function.NewMask())->result;
    emit(Opcode::begin_if, {}, {killed}, test);
    function.constructs[block].edges.push_back(emit(Opcode::edge, {}, zeros, block));
    emit(Opcode::begin_else, {}, {}, test);
    function.constructs[test].edges.push_back(emit(Opcode::edge, {}, {}, test));
    emit(Opcode::end, {}, {}, test);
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
