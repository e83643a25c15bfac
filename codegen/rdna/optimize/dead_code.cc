#include <algorithm>

#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {
namespace {

class DeadCodeRemover {
 public:
  explicit DeadCodeRemover(Function& function)
      : function_(function), used_(function.units.size()), renaming_(function) {}

  void Run() {
    // One sweep backwards finds everything but what a loop carries round.
    while (Mark()) {
    }
    Sweep();
    std::erase_if(function_.inputs, [&](const Input& input) { return !IsUsed(input.temporary); });
    for (Construct& construct : function_.constructs) DropResults(construct);
    renaming_.Apply();
  }

 private:
  bool IsUsed(Operand operand) const {
    bool used = false;
    ForEachUnit(operand, [&](uint32_t unit) { used |= used_[unit] != 0; });
    return used;
  }

  void Use(Operand operand) {
    ForEachUnit(operand, [&](uint32_t unit) { used_[unit] = 1; });
  }

  // Returns whether a loop's back edge has an operand that is needed and not yet marked.
  bool Mark() {
    needed_.assign(function_.code.size(), 0);
    bool needs_scc = false;
    for (size_t index = function_.code.size(); index-- > 0;) {
      const Instruction& instruction = *function_.code[index];
      if (instruction.opcode == Opcode::edge) {
        needed_[index] = 1;
        MarkEdge(instruction);
        continue;
      }
      const bool is_test =
          instruction.format() == Format::kSopc || instruction.result == Fixed(kNull, 2);
      if (is_test ? !needs_scc : !IsNeeded(instruction)) continue;
      needed_[index] = 1;
      if (is_test) needs_scc = false;
      needs_scc |= instruction.has(kReadsScc) || instruction.opcode == Opcode::begin_if;
      for (const Operand operand : instruction.operands) Use(operand);
    }
    bool changed = false;
    for (const Construct& construct : function_.constructs) {
      if (construct.kind == Opcode::begin_loop) changed |= MarkEdge(*construct.edges.back());
    }
    return changed;
  }

  bool IsNeeded(const Instruction& instruction) const {
    return instruction.has(kEffect) || instruction.has(kControl) ||
           instruction.result.is_register() || IsUsed(instruction.result);
  }

  bool MarkEdge(const Instruction& edge) {
    const std::vector<Operand>& results = function_.constructs[edge.immediate].results;
    bool changed = false;
    for (size_t index = 0; index < results.size(); ++index) {
      if (!IsUsed(results[index])) continue;
      changed |= edge.operands[index].is_temporary() && !IsUsed(edge.operands[index]);
      Use(edge.operands[index]);
    }
    return changed;
  }

  void Sweep() {
    size_t kept = 0;
    for (size_t index = 0; index < needed_.size(); ++index) {
      if (needed_[index] == 0) continue;
      function_.code[kept] = function_.code[index];
      Narrow(*function_.code[kept++]);
    }
    function_.code.resize(kept);
  }

  void DropResults(Construct& construct) const {
    size_t kept = 0;
    for (size_t index = 0; index < construct.results.size(); ++index) {
      if (!IsUsed(construct.results[index])) continue;
      for (const Instruction* edge : construct.edges) edge->operands[kept] = edge->operands[index];
      construct.results[kept++] = construct.results[index];
    }
    construct.results.resize(kept);
    for (Instruction* edge : construct.edges) edge->operands = edge->operands.first(kept);
  }

  void Narrow(Instruction& instruction) {
    const Operand result = instruction.result;
    if (instruction.opcode == Opcode::atomic || instruction.opcode == Opcode::image_atomic) {
      if (!IsUsed(result)) instruction.result = {};
    } else if (result.size == 1 || instruction.has(kSparse)) {
      return;
    } else if (instruction.opcode == Opcode::load_format_xyzw) {
      uint32_t size = result.size;
      while (!IsUsed(result.Part(size - 1))) --size;
      instruction.opcode = RowAfter(Opcode::load_format_x, size - 1);
      Resize(instruction, size);
    } else if (instruction.format() == Format::kImage &&
               instruction.opcode != Opcode::image_gather4) {
      NarrowChannels(instruction);
    }
  }

  void NarrowChannels(Instruction& instruction) {
    const Operand result = instruction.result;
    uint32_t seen = 0;
    uint32_t kept = 0;
    for (uint32_t channel = 1; channel < 16; channel <<= 1) {
      if ((instruction.channels & channel) == 0) continue;
      const Operand part = result.Part(seen++);
      if (!IsUsed(part)) {
        instruction.channels &= ~channel;
      } else if (++kept != seen) {
        renaming_.Add(part, result.Part(kept - 1));
      }
    }
    Resize(instruction, kept);
  }

  void Resize(Instruction& instruction, uint32_t size) {
    instruction.result.size = size;
    ForEachUnit(instruction.result, [&](uint32_t unit) { function_.units[unit].size = size; });
  }

  Function& function_;
  std::vector<uint8_t> used_;    // By unit.
  std::vector<uint8_t> needed_;  // By place in the code.
  Renaming renaming_;
};

}  // namespace

void RemoveDeadCode(Function& function) { DeadCodeRemover(function).Run(); }

}  // namespace glsl_link::codegen::rdna
