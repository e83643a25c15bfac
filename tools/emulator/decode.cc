#include "tools/emulator/decode.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "tools/emulator/memory.h"

// LLVM's stable C interface. Its headers come only with the whole development package.
extern "C" {
void LLVMInitializeAMDGPUTargetInfo();
void LLVMInitializeAMDGPUTargetMC();
void LLVMInitializeAMDGPUDisassembler();
void* LLVMCreateDisasmCPUFeatures(const char* triple, const char* cpu, const char* features,
                                  void* info, int tag_type, void* get_operand_info,
                                  void* look_up_symbol);
size_t LLVMDisasmInstruction(void* context, const void* bytes, uint64_t size, uint64_t address,
                             char* text, size_t text_size);
}

namespace glsl_link::emulator {
namespace {

void* Disassembler() {
  static void* const kContext = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    return LLVMCreateDisasmCPUFeatures("amdgcn--amdpal", "gfx1030", "+wavefrontsize64", nullptr, 0,
                                       nullptr, nullptr);
  }();
  return kContext;
}

bool ParseRegister(const std::string& text, Operand& operand) {
  const std::tuple<const char*, uint32_t, uint32_t> named[] = {
      {"vcc", kVcc, 2},      {"vcc_lo", kVcc, 1},       {"vcc_hi", kVcc + 1, 1},
      {"m0", kM0, 1},        {"null", kNull, 1},        {"exec", kExec, 2},
      {"exec_lo", kExec, 1}, {"exec_hi", kExec + 1, 1}, {"src_scc", kScc, 1}};
  for (const auto& [name, first, count] : named) {
    if (text != name) continue;
    operand.first = first;
    operand.count = count;
    return true;
  }
  if ((text[0] != 's' && text[0] != 'v') || text.find_first_of("[0123456789") != 1) return false;
  const bool is_range = text[1] == '[';
  const uint32_t first = std::stoul(text.substr(is_range ? 2 : 1));
  operand.first = first + (text[0] == 'v' ? kVgpr0 : 0);
  if (is_range) operand.count = std::stoul(text.substr(text.find(':') + 1)) - first + 1;
  return true;
}

Operand ParseOperand(std::string text) {
  Operand operand{.text = text};
  if (text.starts_with('[')) text.erase(0, 1);
  if (text.ends_with(']') && text.find('[') == std::string::npos) text.pop_back();
  if (text.starts_with("neg(")) {
    operand.negate = true;
    text = text.substr(4, text.size() - 5);
  } else if (text[0] == '-' && std::isdigit(text[1]) == 0) {
    operand.negate = true;
    text.erase(0, 1);
  }
  operand.absolute = text[0] == '|';
  if (operand.absolute) text = text.substr(1, text.size() - 2);
  if (ParseRegister(text, operand)) {
    operand.kind = Operand::Kind::kRegister;
  } else if (text[0] == '-' || std::isdigit(text[0]) != 0) {
    operand.kind =
        text.find('.') == std::string::npos ? Operand::Kind::kInteger : Operand::Kind::kFloat;
    operand.real = std::stod(text);
    operand.integer = std::stoll(text, nullptr, 0);
  }
  return operand;
}

Instruction Parse(const std::string& text) {
  Instruction instruction{.text = text.substr(text.find_first_not_of(" \t"))};
  std::istringstream words(text);
  words >> instruction.name;
  for (const std::string_view suffix : {"_e32", "_e64", "_dpp"}) {
    if (instruction.name.ends_with(suffix)) instruction.name.resize(instruction.name.size() - 4);
  }
  bool expects_operand = instruction.name != "s_waitcnt";
  if (std::string target; instruction.name == "exp" && words >> target)
    instruction.modifiers["target"] = target;
  for (std::string word; words >> word;) {
    if (expects_operand) {
      expects_operand = word.ends_with(',');
      instruction.operands.push_back(
          ParseOperand(word.substr(0, word.size() - (expects_operand ? 1 : 0))));
    } else {
      const size_t end = std::min(word.find_first_of(":("), word.size());
      instruction.modifiers[word.substr(0, end)] = word.substr(std::min(end + 1, word.size()));
    }
  }
  return instruction;
}

}  // namespace

std::optional<int64_t> Instruction::Number(std::string_view modifier) const {
  const auto found = modifiers.find(modifier);
  if (found == modifiers.end()) return std::nullopt;
  return std::stoll(found->second, nullptr, 0);
}

std::vector<Instruction> Decode(std::span<const uint32_t> words) {
  std::vector<Instruction> instructions;
  for (uint32_t offset = 0; offset < words.size_bytes(); offset = instructions.back().next) {
    char text[256];
    const size_t size = LLVMDisasmInstruction(
        Disassembler(), &words[offset / 4], words.size_bytes() - offset, offset, text, sizeof text);
    if (size == 0 || std::string_view(text).find("/*") != std::string_view::npos) {
      throw Fault(fmt::format("the word {:#x} at {:#x} starts no valid instruction",
                              words[offset / 4], offset));
    }
    instructions.push_back(Parse(text));
    instructions.back().offset = offset;
    instructions.back().next = offset + size;
  }
  return instructions;
}

}  // namespace glsl_link::emulator
