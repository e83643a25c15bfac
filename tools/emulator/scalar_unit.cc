#include <algorithm>

#include "tools/emulator/integer_operations.h"
#include "tools/emulator/wave.h"

namespace glsl_link::emulator {
namespace {

bool StartsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

// Nothing for an instruction that leaves SCC alone.
std::optional<bool> SccAfter(std::string_view name, uint64_t a, uint64_t b, uint64_t result,
                             uint32_t bits) {
  if (StartsWithAny(name, {"s_mov", "s_cselect", "s_mul", "s_bfm", "s_brev", "s_ff1", "s_flbit"}))
    return std::nullopt;
  if (StartsWithAny(name, {"s_add", "s_sub"})) return result >> 32 != 0;
  if (name.starts_with("s_min")) return NumberType(name).ValueOf(a) < NumberType(name).ValueOf(b);
  if (name.starts_with("s_max")) return NumberType(name).ValueOf(a) > NumberType(name).ValueOf(b);
  return (result & FirstLanes(bits)) != 0;
}

void RunArithmetic(Wave& wave, const Instruction& instruction, IntegerOperation operation) {
  const std::string& name = instruction.name;
  const Operand& result = instruction.operands[0];
  const uint32_t source_bits = name.ends_with("64") ? 64 : 32;
  const bool saves_exec = name.find("saveexec") != std::string::npos;
  uint64_t sources[3] = {};
  bool follows_data = saves_exec && wave.follows_data[kExec];
  for (size_t index = 1; index < instruction.operands.size(); ++index) {
    const Operand& source = instruction.operands[index];
    sources[index - 1] = wave.Read(source, 0, source_bits);
    follows_data |= source.is_register() && wave.follows_data[source.first];
  }
  if (StartsWithAny(name, {"s_cselect", "s_addc"})) sources[2] = wave.Scalar(kScc);
  if (saves_exec) {
    wave.SetScalar(result.first, sources[1] = wave.exec(), 2);
    wave.follows_data[result.first] = wave.follows_data[kExec];
  }
  const uint64_t value = operation(sources[0], sources[1], sources[2]);
  wave.SetScalar(saves_exec ? kExec : result.first, value, result.count);
  wave.follows_data[saves_exec ? kExec : result.first] = follows_data;
  wave.has_enabled_helpers |= name == "s_wqm_b64";
  if (const std::optional<bool> scc = SccAfter(name, sources[0], sources[1], value, source_bits)) {
    wave.SetScalar(kScc, *scc ? 1 : 0);
  }
}

}  // namespace

void ExecuteScalar(Wave& wave, const Instruction& instruction) {
  const std::string& name = instruction.name;
  const std::vector<Operand>& operands = instruction.operands;
  if (const IntegerOperation operation = FindIntegerOperation(name)) {
    RunArithmetic(wave, instruction, operation);
  } else if (name.starts_with("s_cmp_")) {
    wave.SetScalar(kScc, Comparison(name).Holds(NumberType(name).ValueOf(wave.Read(operands[0])),
                                                NumberType(name).ValueOf(wave.Read(operands[1])))
                             ? 1
                             : 0);
  } else if (name == "s_bitcmp1_b32") {
    wave.SetScalar(kScc, wave.Read(operands[0]) >> (wave.Read(operands[1]) & 31) & 1);
  } else if (name == "s_getpc_b64") {
    wave.SetScalar(operands[0].first, wave.group.code_address + instruction.next, 2);
  } else if (name == "s_setreg_b32" && operands[0].text.starts_with("hwreg(HW_REG_FLAT_SCR_")) {
    wave.flat_scratch[operands[0].text.ends_with("HI)") ? 1 : 0] = wave.Read(operands[1]);
  } else if (name == "s_sendmsg" && operands[0].text == "sendmsg(MSG_GS_ALLOC_REQ)") {
    if (wave.group.export_allocation) throw Fault("the group allocates its exports twice");
    wave.group.export_allocation = wave.Scalar(kM0);
  } else if (!StartsWithAny(name, {"s_clause", "s_nop", "s_waitcnt_vscnt", "s_inst_prefetch"})) {
    throw Fault("the emulator lacks this instruction");
  }
}

}  // namespace glsl_link::emulator
