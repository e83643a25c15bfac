#include "codegen/rdna/emit/syntax.h"

#include <fmt/core.h>

#include "codegen/rdna/emit/encode.h"

namespace glsl_link::codegen::rdna {
namespace {

std::string RegisterText(Operand operand) {
  if (operand.value == kVcc) return operand.size == 2 ? "vcc" : "vcc_lo";
  if (operand.value == kVcc + 1) return "vcc_hi";
  if (operand.value == kExec) return "exec";
  if (operand.value == kM0) return "m0";
  if (operand.value == kNull) return "null";
  const char bank = operand.is_vgpr() ? 'v' : 's';
  const uint32_t first = operand.value % kFirstVgpr;
  if (operand.size == 1) return fmt::format("{}{}", bank, first);
  return fmt::format("{}[{}:{}]", bank, first, first + operand.size - 1);
}

std::string ConstantText(uint32_t bits) {
  constexpr const char* kFloats[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                     "-2.0", "4.0",  "-4.0", "0.15915494"};
  const uint32_t code = ConstantCode(bits);
  if (code == kLiteralCode) return fmt::format("{:#x}", bits);
  return code >= 240 ? kFloats[code - 240] : std::to_string(static_cast<int32_t>(bits));
}

std::string OperandText(Operand operand) {
  if (!operand) return "off";
  if (operand.is_constant()) return ConstantText(operand.value);
  const char* bar = operand.absolute ? "|" : "";
  return fmt::format("{}{}{}{}", operand.negate ? "-" : "", bar, RegisterText(operand), bar);
}

std::string Joined(List<Operand> operands) {
  std::string text;
  for (const Operand operand : operands) {
    text.append(text.empty() ? "" : ", ").append(OperandText(operand));
  }
  return text;
}

// Leaves out the operands that are absent.
std::string Present(Operand result, List<Operand> operands) {
  std::vector<Operand> present(operands.begin(), operands.end());
  present.insert(present.begin(), result);
  std::erase(present, Operand{});
  return Joined(present);
}

std::string CompareName(const Instruction& instruction) {
  constexpr const char* kConditions[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                         "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  const std::string_view name = InfoOf(instruction.opcode).name;
  const bool says_ne =
      instruction.variant == kNotEqual && instruction.is_vector_alu() && !instruction.has(kFloat);
  return fmt::format("{}{}{}", name.substr(0, 6), says_ne ? "ne" : kConditions[instruction.variant],
                     name.substr(5));
}

std::string Mnemonic(const Instruction& instruction) {
  constexpr const char* kLevels[] = {"", "_cl", "_d", "_d_cl", "_l", "_b", "_b_cl", "_lz"};
  const uint8_t variant = instruction.variant;
  std::string name = InfoOf(instruction.opcode).name;
  switch (instruction.opcode) {
    case Opcode::s_cmp_i32:
    case Opcode::s_cmp_u32:
      return CompareName(instruction);
    case Opcode::s_load_dword:
    case Opcode::s_buffer_load_dword:
      return instruction.result.size == 1 ? name
                                          : fmt::format("{}x{}", name, instruction.result.size);
    case Opcode::ds_atomic:
      return fmt::format("ds_{}{}", kAtomics[variant].lds_name, 32 * AtomicSize(instruction));
    case Opcode::memory_atomic:
      return fmt::format("atomic_{}{}", kAtomics[variant].name,
                         AtomicSize(instruction) == 2 ? "_x2" : "");
    case Opcode::image_atomic:
      return fmt::format("{}_{}", name, kAtomics[variant].name);
    case Opcode::image_sample:
    case Opcode::image_gather4:
      return fmt::format("{}{}{}{}", name, (variant & kCompare) != 0 ? "_c" : "",
                         kLevels[variant & 7], (variant & kTexelOffset) != 0 ? "_o" : "");
    default:
      return instruction.format() == Format::kVopc ? CompareName(instruction) : name;
  }
}

std::string OffsetText(const Instruction& instruction) {
  return instruction.immediate == 0 ? "" : fmt::format(" offset:{}", instruction.immediate);
}

const char* CacheText(const Instruction& instruction) {
  return instruction.has(kCoherent) ? " glc dlc" : IsGloballyCoherent(instruction) ? " glc" : "";
}

std::string WaitText(uint32_t bits) {
  const uint32_t vector = (bits & 15) | (bits >> 14) << 4;
  std::string text = "s_waitcnt";
  if (vector != 63) text += fmt::format(" vmcnt({})", vector);
  if ((bits >> 4 & 7) != 7) text += fmt::format(" expcnt({})", bits >> 4 & 7);
  if ((bits >> 8 & 63) != 63) text += fmt::format(" lgkmcnt({})", bits >> 8 & 63);
  return text;
}

std::string ScalarText(const Instruction& instruction) {
  const std::string name = Mnemonic(instruction);
  const std::string operands = Present(instruction.result, instruction.operands);
  switch (instruction.opcode) {
    case Opcode::s_waitcnt:
      return WaitText(instruction.immediate);
    case Opcode::s_sendmsg:
      return name + " sendmsg(MSG_GS_ALLOC_REQ)";
    case Opcode::s_clause:
      return fmt::format("{} {}", name, instruction.immediate);
    case Opcode::s_setreg_b32:
      return fmt::format("{} hwreg(HW_REG_FLAT_SCR_{}), {}", name,
                         instruction.immediate % 2 == 0 ? "LO" : "HI", operands);
    case Opcode::s_movk_i32:
    case Opcode::s_waitcnt_vscnt:
      return fmt::format("{} {}, {:#x}", name, operands, instruction.immediate);
    default:
      return operands.empty() ? name : fmt::format("{} {}", name, operands);
  }
}

std::string DppText(uint32_t control) {
  const std::string pattern = control >= kRowXor ? fmt::format("row_xmask:{}", control - kRowXor)
                              : control >= kRowShiftRight
                                  ? fmt::format("row_shr:{}", control - kRowShiftRight)
                                  : fmt::format("quad_perm:[{},{},{},{}]", control & 3,
                                                control >> 2 & 3, control >> 4 & 3, control >> 6);
  return fmt::format(" {} row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1", pattern);
}

std::string VectorText(const Instruction& instruction) {
  const bool has_one_encoding = instruction.has(kBare) || instruction.format() == Format::kVop3;
  const char* suffix = has_one_encoding ? "" : instruction.has(kShort) ? "_e32" : "_e64";
  const std::span<const Operand> operands = instruction.operands;
  return fmt::format(
      "{}{} {}{}{}", Mnemonic(instruction), suffix,
      Present(instruction.result,
              instruction.opcode == Opcode::v_fmac_f32 ? operands.first(2) : operands),
      instruction.has(kClamp) ? " clamp" : "",
      instruction.has(kDpp) ? DppText(instruction.immediate) : "");
}

std::string MemoryText(const Instruction& instruction) {
  const std::span<const Operand> operands = instruction.operands;
  const std::string name = Mnemonic(instruction);
  if (operands.empty()) return "buffer_" + name;
  const std::string controls = OffsetText(instruction) + CacheText(instruction);
  const Operand base = operands[kBase];
  if (instruction.space == Space::kBuffer) {
    const char* mode = !operands[kOffset] ? "" : instruction.has(kIndexed) ? " idxen" : " offen";
    return fmt::format(
        "buffer_{} {}{}{}", name,
        Joined({instruction.result ? instruction.result : operands[kData], operands[kOffset], base,
                operands[kExtra] ? operands[kExtra] : Immediate(0)}),
        mode, controls);
  }
  std::vector<Operand> listed = {base.is_vgpr() ? base : operands[kOffset]};
  if (instruction.result) listed.insert(listed.begin(), instruction.result);
  if (operands[kData]) listed.push_back(operands[kData]);
  listed.push_back(base.is_vgpr() ? Operand{} : base);
  return fmt::format("{}_{} {}{}", instruction.space == Space::kGlobal ? "global" : "scratch", name,
                     Joined(listed), controls);
}

std::string ImageText(const Instruction& instruction) {
  constexpr const char* kDimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                         "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
  const std::span<const Operand> operands = instruction.operands;
  const std::span<const Operand> address = operands.subspan(kFirstAddress);
  return fmt::format(
      "{} {}, {}, {} dmask:{:#x} dim:SQ_RSRC_IMG_{}{}{}{}", Mnemonic(instruction),
      OperandText(instruction.result ? instruction.result : operands[kData]),
      HasScatteredAddress(instruction) ? fmt::format("[{}]", Joined(address))
                                       : OperandText(address[0].Part(0, address.size())),
      Present({}, operands.first(2)), instruction.channels,
      kDimensions[static_cast<size_t>(instruction.dimension)], operands[kSampler] ? "" : " unorm",
      CacheText(instruction), instruction.has(kSparse) ? " tfe" : "");
}

std::string TargetText(uint32_t target) {
  if (target >= kParameterTarget) return fmt::format("param{}", target - kParameterTarget);
  if (target == kPrimitiveTarget) return "prim";
  if (target >= kPositionTarget) return fmt::format("pos{}", target - kPositionTarget);
  if (target == kNullTarget) return "null";
  return target == kDepthTarget ? "mrtz" : fmt::format("mrt{}", target);
}

}  // namespace

std::string AssemblyText(const Instruction& instruction, std::string_view label_prefix) {
  const std::span<const Operand> operands = instruction.operands;
  const uint32_t immediate = instruction.immediate;
  if (instruction.is_branch()) {
    return fmt::format("{} {}{}", Mnemonic(instruction), label_prefix, immediate);
  }
  switch (instruction.format()) {
    case Format::kPseudo:
      return fmt::format("{}{}:", label_prefix, immediate);
    case Format::kSmem:
      return fmt::format("{} {}{}{:#x}", Mnemonic(instruction),
                         Present(instruction.result, operands),
                         operands[kOffset] ? " offset:" : ", ", immediate);
    case Format::kInterpolation:
      return fmt::format("{}_e32 {}, {}, attr{}.{}", Mnemonic(instruction),
                         OperandText(instruction.result),
                         operands.empty() ? "p0" : OperandText(operands[0]), immediate / 4,
                         std::string_view("xyzw")[immediate % 4]);
    case Format::kLds:
      return fmt::format("{} {}{}", Mnemonic(instruction), Present(instruction.result, operands),
                         OffsetText(instruction));
    case Format::kMemory:
      return MemoryText(instruction);
    case Format::kImage:
      return ImageText(instruction);
    case Format::kExport:
      return fmt::format("exp {} {}{}{}", TargetText(immediate), Joined(operands),
                         (instruction.variant & kDone) != 0 ? " done" : "",
                         (instruction.variant & kValidMask) != 0 ? " vm" : "");
    default:
      return instruction.is_vector_alu() ? VectorText(instruction) : ScalarText(instruction);
  }
}

}  // namespace glsl_link::codegen::rdna
