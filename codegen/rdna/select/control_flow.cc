// A uniform construct becomes branches. In a divergent one the wave runs every region, with exec
// holding the lanes that belong there. A lane that takes a divergent edge leaves exec, and comes
// back at the end of the edge's construct.
//
// Code never runs with an empty exec, since its scalar instructions could then loop or fault:
// wherever exec may have emptied, a branch skips to the end of the region.
#include <utility>

#include "codegen/rdna/select/select.h"

namespace glsl_link::codegen::rdna {
namespace {

class ControlFlowLowering {
 public:
  explicit ControlFlowLowering(Function& function)
      : function_(function), emit_{function}, states_(function.constructs.size()) {}

  void Run() {
    Survey();
    if (function_.starts_without_lanes) SetExec(MaskConstant(true));
    StartHelpers();
    function_.prologue_end = emit_(Opcode::reserve);
    for (index_ = 0; index_ < function_.code.size(); ++index_) {
      Instruction& instruction = *function_.code[index_];
      emit_.position = instruction.position;
      if (open_.empty() && index_ >= helpers_end_ && has_helpers_) {
        SetExec(living_);
        has_helpers_ = false;
      }
      Lower(instruction);
    }
    emit_.position = {};
    emit_(Opcode::s_endpgm);
    if (kills_) EmitEarlyExit();
    function_.code = std::move(emit_.code);
  }

 private:
  struct State {
    uint32_t region_end = 0;  // The label that an empty exec skips to.
    uint32_t target = 0;      // The label that its edges lead to.
    Operand saved;            // The lanes that run again at the end of the region.
    bool has_else = false;
    size_t else_index = 0;
  };

  void Survey() {
    for (size_t index = 0; index < function_.code.size(); ++index) {
      const Instruction& instruction = *function_.code[index];
      const Opcode opcode = instruction.opcode;
      if (instruction.has(kNeedsHelpers)) helpers_end_ = index + 1;
      kills_ |= opcode == Opcode::kill || opcode == Opcode::demote;
      has_whole_wave_ |= opcode == Opcode::begin_whole_wave;
      if (opcode == Opcode::is_killed && !killed_) killed_ = function_.NewMask();
      if ((kills_ || helpers_end_ != 0 || opcode == Opcode::is_helper) && !living_) {
        living_ = function_.NewMask();
      }
      if (opcode == Opcode::begin_else) {
        states_[instruction.immediate].has_else = !IsIdleEdge(index + 1, instruction.immediate);
        states_[instruction.immediate].else_index = index;
      }
    }
  }

  // Whether the instruction at `index` goes to the end of `construct` and moves nothing.
  bool IsIdleEdge(size_t index, uint32_t construct) const {
    const Instruction& edge = *function_.code[index];
    if (edge.opcode != Opcode::edge || edge.immediate != construct) return false;
    const Construct& target = function_.constructs[construct];
    for (size_t at = 0; at < target.results.size(); ++at) {
      const bool idle = function_.IsMerged(target, target.results[at])
                            ? edge.operands[at].is(0)
                            : edge.operands[at] == target.results[at];
      if (!idle) return false;
    }
    return true;
  }

  uint32_t NewLabel() { return function_.label_count++; }
  void Place(uint32_t label) { emit_(Opcode::label, {}, {}, label); }
  void Branch(Opcode opcode, uint32_t label) { emit_(opcode, {}, {}, label); }
  void SetExec(Operand mask) { emit_(Opcode::s_mov_b64, kExecMask, {mask}); }
  Operand Make(Opcode opcode, List<Operand> operands) {
    return emit_(opcode, function_.NewMask(), operands)->result;
  }
  void SkipIfEmpty() { Branch(Opcode::s_cbranch_execz, states_[open_.back()].region_end); }

  void Lower(Instruction& instruction) {
    switch (instruction.opcode) {
      case Opcode::begin_if:
        return BeginIf(instruction);
      case Opcode::begin_else:
        return BeginElse(instruction.immediate);
      case Opcode::begin_first_lanes:
        return BeginFirstLanes(instruction);
      case Opcode::begin_whole_wave:
        Open(instruction.immediate).saved = Make(Opcode::s_or_saveexec_b64, {MaskConstant(true)});
        return;
      case Opcode::begin_block:
        return BeginBlock(instruction.immediate);
      case Opcode::begin_loop:
        emit_.code.push_back(&instruction);
        return Place(Open(instruction.immediate).target);
      case Opcode::edge:
        return LowerEdge(instruction);
      case Opcode::end:
        return End(instruction.immediate);
      case Opcode::end_loop:
        return EndLoop(instruction);
      case Opcode::end_helpers:
        return;
      case Opcode::is_helper:
        emit_(Opcode::s_not_b64, instruction.result, {living_});
        return;
      case Opcode::is_killed:
        emit_(Opcode::copy, instruction.result, {killed_});
        return;
      case Opcode::demote:
      case Opcode::kill:
        return Demote(instruction);
      default:
        emit_.code.push_back(&instruction);
    }
  }

  State& Open(uint32_t id) {
    const Construct& construct = function_.constructs[id];
    for (const Operand result : construct.results) {
      if (function_.IsMerged(construct, result)) emit_(Opcode::copy, result, {MaskConstant(false)});
    }
    open_.push_back(id);
    states_[id].region_end = NewLabel();
    states_[id].target = NewLabel();
    return states_[id];
  }

  void BeginIf(const Instruction& marker) {
    const Construct& construct = function_.constructs[marker.immediate];
    if (construct.divergent && LeavesLoopAtOnce(marker.immediate)) {
      emit_(Opcode::s_andn2_b64, kExecMask, {kExecMask, marker.operands[0]});
      index_ = states_[marker.immediate].else_index + 2;
      return SkipIfEmpty();
    }
    State& state = Open(marker.immediate);
    if (!construct.divergent) return Branch(Opcode::s_cbranch_scc0, state.target);
    if (construct.loses_lanes) {
      state.saved = Make(Opcode::s_andn2_b64, {kExecMask, marker.operands[0]});
      emit_(Opcode::s_and_b64, kExecMask, {kExecMask, marker.operands[0]});
    } else {
      state.saved = Make(Opcode::s_and_saveexec_b64, {marker.operands[0]});
    }
    SkipIfEmpty();
  }

  bool LeavesLoopAtOnce(uint32_t id) const {
    const Instruction& first = *function_.code[index_ + 1];
    return first.opcode == Opcode::edge && function_.constructs[first.immediate].holds_loop &&
           IsIdleEdge(index_ + 1, first.immediate) && !states_[id].has_else &&
           function_.constructs[id].results.empty();
  }

  void BeginElse(uint32_t id) {
    const Construct& construct = function_.constructs[id];
    State& state = states_[id];
    if (!construct.divergent) {
      Branch(Opcode::s_branch, state.region_end);
      return Place(std::exchange(state.target, NewLabel()));
    }
    if (!state.has_else) return;
    Place(std::exchange(state.region_end, NewLabel()));
    if (construct.loses_lanes) {
      SetExec(std::exchange(state.saved, Make(Opcode::s_mov_b64, {kExecMask})));
    } else {
      emit_(Opcode::s_andn2_b64, kExecMask, {state.saved, kExecMask});
    }
    SkipIfEmpty();
  }

  // s_bfm_b64 takes its count modulo 64.
  void BeginFirstLanes(const Instruction& marker) {
    Open(marker.immediate).saved = MaskConstant(true);
    const Operand some = Make(Opcode::s_bfm_b64, {marker.operands[0], Immediate(0)});
    emit_(Opcode::s_bitcmp1_b32, {}, {marker.operands[0], Immediate(6)});
    emit_(Opcode::s_cselect_b64, kExecMask, {MaskConstant(true), some});
    SkipIfEmpty();
  }

  // All the lanes that enter a loop come out at its end. Other blocks collect theirs.
  void BeginBlock(uint32_t id) {
    const Construct& construct = function_.constructs[id];
    State& state = Open(id);
    if (!construct.divergent) return;
    state.saved = Make(Opcode::s_mov_b64, {construct.holds_loop ? kExecMask : MaskConstant(false)});
    // Whole-wave code also writes the lanes that have left, so their results keep their registers.
    if (!has_whole_wave_ || !construct.holds_loop) return;
    for (const Operand result : construct.results) {
      if (function_.IsVector(result)) emit_(Opcode::reserve, result);
    }
  }

  void LowerEdge(const Instruction& edge) {
    const Construct& target = function_.constructs[edge.immediate];
    const State& state = states_[edge.immediate];
    MoveValues(edge, target);
    if (target.kind != Opcode::begin_block || open_.back() == edge.immediate) return;
    if (!edge.has(kDivergent)) return Branch(Opcode::s_branch, state.target);
    if (!target.holds_loop) emit_(Opcode::s_or_b64, state.saved, {state.saved, kExecMask});
    SetExec(MaskConstant(false));
  }

  // The values move at once: a result is written only when nothing still reads it.
  void MoveValues(const Instruction& edge, const Construct& target) {
    std::vector<std::pair<Operand, Operand>> moves;
    for (size_t index = 0; index < target.results.size(); ++index) {
      const Operand result = target.results[index];
      const Operand value = edge.operands[index];
      if (!function_.IsMerged(target, result)) {
        if (value != result) moves.emplace_back(result, value);
      } else if (!value.is(0)) {
        const Operand lanes =
            value.is_constant() ? kExecMask : Make(Opcode::s_and_b64, {value, kExecMask});
        emit_(Opcode::s_or_b64, result, {result, lanes});
      }
    }
    for (auto move = moves.begin(); move != moves.end(); ++move) {
      const Operand result = move->first;
      Operand earlier;
      for (auto later = move + 1; later != moves.end(); ++later) {
        Operand& value = later->second;
        if (!value.is_temporary() || function_[value].first != result.value) continue;
        if (!earlier) {
          earlier = function_.NewTemporary(result.size, function_[result].bank);
          emit_(Opcode::copy, earlier, {result});
        }
        value = earlier.Part(value.value - result.value, value.size);
      }
      emit_(Opcode::copy, result, {move->second});
    }
  }

  void End(uint32_t id) {
    const Construct& construct = function_.constructs[id];
    const State& state = states_[id];
    Place(state.region_end);
    Place(state.target);
    open_.pop_back();
    // Where no lane comes out of an `if`'s only region, the waiting lanes are all that is left.
    const bool collects =
        construct.kind == Opcode::begin_block
            ? !construct.holds_loop
            : construct.loses_lanes && (state.has_else || construct.edges.size() > 1);
    if (state.saved && collects) {
      emit_(Opcode::s_or_b64, kExecMask, {kExecMask, state.saved});
    } else if (state.saved) {
      SetExec(state.saved);
    }
    if (construct.loses_lanes) SkipIfEmpty();
  }

  void EndLoop(Instruction& marker) {
    const State& state = states_[marker.immediate];
    open_.pop_back();
    const bool divergent = function_.constructs[open_.back()].divergent;
    Branch(divergent ? Opcode::s_cbranch_execnz : Opcode::s_branch, state.target);
    emit_.code.push_back(&marker);
    Place(state.region_end);
  }

  void StartHelpers() {
    if (living_) emit_(Opcode::s_mov_b64, living_, {kExecMask});
    if (killed_) emit_(Opcode::copy, killed_, {MaskConstant(false)});
    if (helpers_end_ != 0) emit_(Opcode::s_wqm_b64, kExecMask, {kExecMask});
    has_helpers_ = helpers_end_ != 0;
    exit_label_ = NewLabel();
  }

  // The lanes run on as helpers, so that their neighbours' derivatives stay right.
  void Demote(const Instruction& instruction) {
    Operand lanes = instruction.operands[0];
    if (!open_.empty()) {
      lanes = lanes.is(~0U) ? kExecMask : Make(Opcode::s_and_b64, {lanes, kExecMask});
    }
    if (killed_ && instruction.opcode == Opcode::kill) {
      emit_(Opcode::s_or_b64, killed_, {killed_, lanes});
    }
    emit_(Opcode::s_andn2_b64, living_, {living_, lanes});
    Branch(Opcode::s_cbranch_scc0, exit_label_);
    has_helpers_ = true;
  }

  void EmitEarlyExit() {
    Place(exit_label_);
    SetExec(MaskConstant(false));
    emit_(Opcode::exp, {}, {{}, {}, {}, {}}, kNullTarget)->variant = kDone | kValidMask;
    emit_(Opcode::s_endpgm);
  }

  Function& function_;
  Emitter emit_;
  std::vector<State> states_;  // By construct.
  std::vector<uint32_t> open_;
  size_t index_ = 0;

  Operand living_;  // The lanes that are not helpers.
  Operand killed_;
  size_t helpers_end_ = 0;    // The index after the last instruction that needs them.
  bool has_helpers_ = false;  // Whether exec may hold some.
  bool kills_ = false;
  bool has_whole_wave_ = false;
  uint32_t exit_label_ = 0;
};

}  // namespace

void LowerControlFlow(Function& function) { ControlFlowLowering(function).Run(); }

}  // namespace glsl_link::codegen::rdna
