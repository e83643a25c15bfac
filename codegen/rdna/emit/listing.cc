#include "codegen/rdna/emit/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <map>

#include "codegen/rdna/emit/syntax.h"

namespace glsl_link::codegen::rdna {
namespace {

using RegisterSet = std::bitset<kFirstLaneSlot>;

void SetRegisters(RegisterSet& set, Operand operand, bool live) {
  if (!operand.is_register() || (operand.value > kVcc + 1 && !operand.is_vgpr())) return;
  for (uint32_t index = 0; index < operand.size; ++index) set[operand.value + index] = live;
}

// After each instruction, the registers that the wave reads before it next writes them.
std::vector<RegisterSet> FindLiveRegisters(const Function& function) {
  std::vector<RegisterSet> after(function.code.size());
  std::vector<RegisterSet> at_label(function.label_count);
  for (bool changed = true; changed;) {
    changed = false;
    RegisterSet live;
    for (size_t index = function.code.size(); index-- > 0;) {
      const Instruction& instruction = *function.code[index];
      const Opcode opcode = instruction.opcode;
      if (opcode == Opcode::s_branch || opcode == Opcode::s_endpgm) live.reset();
      if (instruction.is_branch()) live |= at_label[instruction.immediate];
      if (opcode == Opcode::label) {
        changed |= at_label[instruction.immediate] != live;
        at_label[instruction.immediate] = live;
      }
      after[index] = live;
      if (opcode != Opcode::v_writelane_b32) SetRegisters(live, instruction.result, false);
      for (const Operand operand : instruction.operands) SetRegisters(live, operand, true);
    }
  }
  return after;
}

// Users' text must not end its comment.
std::string CommentText(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  std::string line(text.substr(0, 160));
  std::ranges::replace_if(
      line, [](unsigned char byte) { return byte < ' '; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

class SourceLines {
 public:
  // Nothing if the line is the same as the last one.
  std::string CommentFor(ir::Position position) {
    if (!position || (position.file == last_.file && position.line == last_.line)) return "";
    last_ = position;
    std::vector<std::string_view>& lines = files_[position.file];
    for (std::string_view rest = lines.empty() ? position.file->text : std::string_view();
         !rest.empty();) {
      lines.push_back(rest.substr(0, rest.find('\n')));
      rest.remove_prefix(std::min(rest.size(), lines.back().size() + 1));
    }
    return fmt::format(
        "; {}:{}: {}\n", CommentText(position.file->name), position.line,
        CommentText(position.line - 1 < lines.size() ? lines[position.line - 1] : ""));
  }

 private:
  std::map<const ir::SourceFile*, std::vector<std::string_view>> files_;
  ir::Position last_;
};

std::string Heading(const StageStatistics& statistics) {
  std::string stages;
  for (const ir::Stage stage : statistics.stages) {
    stages.append(stages.empty() ? "" : " and ").append(ir::Name(stage));
  }
  return fmt::format(
      "; {1}: {2} VGPRs, {3} SGPRs, {4} waves, {5} bytes\n"
      "\t.text\n\t.globl {0}\n\t.p2alignl 8, {6:#x}\n\t.type {0},@function\n{0}:\n",
      statistics.symbol, stages, statistics.vgprs, statistics.sgprs, statistics.waves,
      statistics.code_bytes, kCodeEnd);
}

}  // namespace

std::string WriteListing(const Shader& shader, const Encoding& encoding,
                         const StageStatistics& statistics) {
  const Function& function = shader.function;
  const std::string label_prefix = fmt::format(".L{}_", Name(shader.stage));
  const std::vector<RegisterSet> live = FindLiveRegisters(function);
  SourceLines source;
  std::string text = Heading(statistics);
  for (size_t index = 0; index < function.code.size(); ++index) {
    const Instruction& instruction = *function.code[index];
    const std::string line = AssemblyText(instruction, label_prefix);
    if (instruction.opcode == Opcode::label) {
      text += line + '\n';
      continue;
    }
    const size_t vgprs = (live[index] >> kFirstVgpr).count();
    text += source.CommentFor(instruction.position);
    text += fmt::format("\t{:<72} ; {:3}v {:3}s\n", line, vgprs, live[index].count() - vgprs);
  }
  text += fmt::format("\t.size {0}, .-{0}\n\t.fill {1}, 4, {2:#x}\n", statistics.symbol,
                      encoding.words.size() - encoding.code_words - function.data.size(), kCodeEnd);
  for (const uint32_t word : function.data) text += fmt::format("\t.long {:#010x}\n", word);
  return text;
}

}  // namespace glsl_link::codegen::rdna
