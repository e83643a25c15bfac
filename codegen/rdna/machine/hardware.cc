#include "codegen/rdna/machine/hardware.h"

#include <algorithm>
#include <utility>

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint32_t kVgprsOfSimd = 512;
constexpr uint32_t kVgprGranule = 8;

constexpr std::pair<Opcode, Opcode> kScalarTwins[] = {
    {Opcode::v_add_nc_u32, Opcode::s_add_u32},      {Opcode::v_sub_nc_u32, Opcode::s_sub_u32},
    {Opcode::v_mul_lo_u32, Opcode::s_mul_i32},      {Opcode::v_mul_u32_u24, Opcode::s_mul_i32},
    {Opcode::v_mul_hi_u32, Opcode::s_mul_hi_u32},   {Opcode::v_mul_hi_i32, Opcode::s_mul_hi_i32},
    {Opcode::v_min_i32, Opcode::s_min_i32},         {Opcode::v_min_u32, Opcode::s_min_u32},
    {Opcode::v_max_i32, Opcode::s_max_i32},         {Opcode::v_max_u32, Opcode::s_max_u32},
    {Opcode::v_and_b32, Opcode::s_and_b32},         {Opcode::v_or_b32, Opcode::s_or_b32},
    {Opcode::v_xor_b32, Opcode::s_xor_b32},         {Opcode::v_not_b32, Opcode::s_not_b32},
    {Opcode::v_lshlrev_b32, Opcode::s_lshl_b32},    {Opcode::v_lshrrev_b32, Opcode::s_lshr_b32},
    {Opcode::v_ashrrev_i32, Opcode::s_ashr_i32},    {Opcode::v_bfrev_b32, Opcode::s_brev_b32},
    {Opcode::v_ffbl_b32, Opcode::s_ff1_i32_b32},    {Opcode::v_ffbh_u32, Opcode::s_flbit_i32_b32},
    {Opcode::v_bfe_u32, Opcode::s_bfe_u32},         {Opcode::v_bfe_i32, Opcode::s_bfe_i32},
    {Opcode::v_cndmask_b32, Opcode::s_cselect_b32}, {Opcode::v_cmp_i32, Opcode::s_cmp_i32},
    {Opcode::v_cmp_u32, Opcode::s_cmp_u32},
};

}  // namespace

uint32_t WavesFor(uint32_t vgprs) {
  const uint32_t granules = std::max(1U, (vgprs + kVgprGranule - 1) / kVgprGranule);
  return std::clamp(kVgprsOfSimd / (granules * kVgprGranule), 1U, kMaxWaves);
}

uint32_t VgprsFor(uint32_t waves) { return kVgprsOfSimd / waves / kVgprGranule * kVgprGranule; }

Opcode ScalarTwin(const Instruction& instruction) {
  if (instruction.has(kFloat)) return instruction.opcode;
  const bool is_field =
      instruction.opcode == Opcode::v_bfe_u32 || instruction.opcode == Opcode::v_bfe_i32;
  if (is_field &&
      !(instruction.operands[1].is_constant() && instruction.operands[2].is_constant())) {
    return instruction.opcode;
  }
  for (const auto& [vector, scalar] : kScalarTwins) {
    if (vector == instruction.opcode) return scalar;
  }
  return instruction.opcode;
}

}  // namespace glsl_link::codegen::rdna
