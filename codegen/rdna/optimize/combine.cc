#include <algorithm>

#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {
namespace {

// outer(inner(a, b), c) is fused(a, b, c).
struct Fusion {
  Opcode outer;
  Opcode inner;
  Opcode fused;
};

constexpr Fusion kFusions[] = {
    {Opcode::v_add_f32, Opcode::v_mul_f32, Opcode::v_fma_f32},
    {Opcode::v_add_f64, Opcode::v_mul_f64, Opcode::v_fma_f64},
    {Opcode::v_add_f16, Opcode::v_mul_f16, Opcode::v_fma_f16},
    {Opcode::v_min_f32, Opcode::v_min_f32, Opcode::v_min3_f32},
    {Opcode::v_max_f32, Opcode::v_max_f32, Opcode::v_max3_f32},
    {Opcode::v_add_nc_u32, Opcode::v_lshlrev_b32, Opcode::v_lshl_add_u32},
    {Opcode::v_add_nc_u32, Opcode::v_mul_u32_u24, Opcode::v_mad_u32_u24},
    {Opcode::v_add_nc_u32, Opcode::v_add_nc_u32, Opcode::v_add3_u32},
    {Opcode::v_or_b32, Opcode::v_lshlrev_b32, Opcode::v_lshl_or_b32},
};

class Combiner {
 public:
  explicit Combiner(Function& function)
      : function_(function), uses_(function.units.size()), run_of_(function.units.size()) {}

  void Run() {
    for (const Instruction* instruction : function_.code) {
      for (const Operand operand : instruction->operands) {
        ForEachUnit(operand, [&](uint32_t unit) { ++uses_[unit]; });
      }
    }
    for (Instruction* instruction : function_.code) {
      if (instruction->has(kControl)) ++run_;
      if (!instruction->result.is_temporary()) continue;
      run_of_[instruction->result.value] = run_;
      FoldNot(*instruction);
      if (!function_.IsVector(instruction->result)) continue;
      FoldClamp(*instruction);
      for (const Fusion& fusion : kFusions) {
        if (fusion.outer == instruction->opcode) Fuse(*instruction, fusion);
      }
    }
  }

 private:
  // The vector instruction that makes `operand` for this use alone. It is in the same straight
  // run, or its operands would have to live through a construct.
  const Instruction* SoleSource(Operand operand) const {
    if (!function_.IsVector(operand) || uses_[operand.value] != 1) return nullptr;
    const Instruction* source = function_.DefinitionOf(operand);
    const bool fits = source != nullptr && source->is_vector_alu() && !source->has(kClamp) &&
                      run_of_[operand.value] == run_ && source->result == operand.Plain();
    return fits ? source : nullptr;
  }

  void Fuse(Instruction& outer, const Fusion& fusion) {
    // With two candidates the later one is taken, so that the earlier one's operands can die.
    const size_t later = outer.operands[1].value > outer.operands[0].value ? 1 : 0;
    for (const size_t side : {later, 1 - later}) {
      const Operand link = outer.operands[side];
      const Instruction* inner = SoleSource(link);
      if (inner == nullptr || inner->opcode != fusion.inner || link.absolute) continue;
      const bool is_product = outer.has(kFloat) && fusion.inner != fusion.outer;
      if (is_product ? outer.has(kExact) || inner->has(kExact) : link.negate) continue;
      Operand operands[] = {inner->operands[0], inner->operands[1], outer.operands[1 - side]};
      if (fusion.inner == Opcode::v_lshlrev_b32) std::swap(operands[0], operands[1]);
      if (link.negate) NegateProduct(operands[0], operands[1], fusion.inner);
      if (std::ranges::count_if(operands, IsLiteral) > 1) continue;
      outer.opcode = fusion.fused;
      outer.operands = function_.Keep(operands);
      return;
    }
  }

  static void NegateProduct(Operand& a, Operand& b, Opcode multiply) {
    if (multiply == Opcode::v_mul_f32 && (a.is_constant() || b.is_constant())) {
      (a.is_constant() ? a : b).value ^= kSignBit;
    } else {
      Operand& factor = a.is_constant() || b.negate ? b : a;
      factor.negate = !factor.negate;
    }
  }

  void FoldClamp(Instruction& instruction) {
    if (instruction.opcode != Opcode::v_med3_f32 || !instruction.operands[1].is(0) ||
        instruction.operands[2] != FloatConstant(1) || instruction.operands[0].has_modifiers()) {
      return;
    }
    const Instruction* source = SoleSource(instruction.operands[0]);
    if (source == nullptr || !source->has(kClamps)) return;
    instruction.opcode = source->opcode;
    instruction.flags = source->flags | kClamp;
    instruction.operands = function_.Keep(source->operands);
  }

  void FoldNot(Instruction& instruction) const {
    const bool is_and = instruction.opcode == Opcode::s_and_b64;
    if (!is_and && instruction.opcode != Opcode::s_or_b64) return;
    for (const size_t side : {0, 1}) {
      const Instruction* source = function_.DefinitionOf(instruction.operands[side]);
      if (source == nullptr || source->opcode != Opcode::s_not_b64) continue;
      instruction.opcode = is_and ? Opcode::s_andn2_b64 : Opcode::s_orn2_b64;
      instruction.operands[0] = instruction.operands[1 - side];
      instruction.operands[1] = source->operands[0];
      return;
    }
  }

  Function& function_;
  std::vector<uint32_t> uses_;
  std::vector<uint32_t> run_of_;  // The straight run that defines each temporary.
  uint32_t run_ = 0;
};

}  // namespace

void Combine(Function& function) { Combiner(function).Run(); }

}  // namespace glsl_link::codegen::rdna
