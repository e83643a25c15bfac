// Every machine opcode that we emit, under its name in AMD's ISA manual, and our pseudo-operations.
// Another generation is another column of numbers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glsl_link::codegen::rdna {

enum class Format : uint8_t {
  kPseudo,
  kSop1,
  kSop2,
  kSopc,
  kSopk,
  kSopp,
  kSmem,
  kVop1,
  kVop2,
  kVopc,
  kVop3,
  kInterpolation,
  kLds,
  kMemory,  // MUBUF, GLOBAL and SCRATCH share their numbers. The space gives the name's prefix.
  kImage,
  kExport,
};

enum Trait : uint16_t {
  kFloat = 1 << 0,        // Its operands take neg and abs.
  kClamps = 1 << 1,       // Its result takes clamp.
  kCommutes = 1 << 2,     // In its first two operands.
  kNoConstants = 1 << 3,  // Reads 16 or 64 bits, where a constant means something else.
  kEffect = 1 << 4,       // Is kept, and stays in order with the others.
  kCrossLane = 1 << 5,    // Depends on which lanes run: never merged, never speculated.
  kVaries = 1 << 6,       // Differs between lanes, whatever its operands.
  kControl = 1 << 7,      // Ends a straight run of code.
  kReadsScc = 1 << 8,
  kDpp = 1 << 9,    // Reads its first operand from the lane that `immediate` names.
  kBare = 1 << 10,  // Has one encoding, and no suffix that names it.
  kF32 = kFloat | kClamps,
  kOtherFloat = kFloat | kNoConstants,
};

// clang-format off
//  name                  format   gfx10.3 traits
#define GLSL_LINK_RDNA_OPCODES(X) \
  /* Structure; machine.h describes it. */ \
  X(begin_if,             Pseudo,  0,     kControl) \
  X(begin_else,           Pseudo,  0,     kControl) \
  X(begin_first_lanes,    Pseudo,  0,     kControl) \
  X(begin_whole_wave,     Pseudo,  0,     kControl) \
  X(begin_block,          Pseudo,  0,     kControl) \
  X(begin_loop,           Pseudo,  0,     kControl) \
  X(edge,                 Pseudo,  0,     kControl) \
  X(end,                  Pseudo,  0,     kControl) \
  X(end_loop,             Pseudo,  0,     kControl) \
  X(label,                Pseudo,  0,     kControl) \
  X(end_helpers,          Pseudo,  0,     kControl) /* Helper lanes stop here at the latest. */ \
  X(set_primitive,        Pseudo,  0,     kControl) /* Sets m0, which interpolation reads. */ \
  /* Values. */ \
  X(copy,                 Pseudo,  0,     0) \
  X(collect,              Pseudo,  0,     0) /* Puts its operands side by side. */ \
  X(reserve,              Pseudo,  0,     kEffect) /* Starts its result's life, with no code. */ \
  X(data_address,         Pseudo,  0,     0) /* Of the function's constant data. */ \
  X(interpolate,          Pseudo,  0,     kVaries) \
  X(ballot,               Pseudo,  0,     kCrossLane) /* A mask's running lanes, as a number. */ \
  X(lanes_of,             Pseudo,  0,     kVaries) /* A 64-bit number, as a mask. */ \
  X(is_helper,            Pseudo,  0,     kCrossLane | kVaries) \
  X(is_killed,            Pseudo,  0,     kCrossLane | kVaries) \
  X(demote,               Pseudo,  0,     kEffect) \
  X(kill,                 Pseudo,  0,     kEffect) \
  X(fence,                Pseudo,  0,     kEffect) \
  X(allocate_exports,     Pseudo,  0,     kEffect) \
  /* Memory in any space, until selection. */ \
  X(load,                 Pseudo,  0,     0) \
  X(store,                Pseudo,  0,     kEffect) \
  X(atomic,               Pseudo,  0,     kEffect | kVaries) \
  \
  X(s_mov_b32,            Sop1,    0x03,  0) \
  X(s_mov_b64,            Sop1,    0x04,  0) \
  X(s_not_b32,            Sop1,    0x07,  0) \
  X(s_not_b64,            Sop1,    0x08,  0) \
  X(s_wqm_b64,            Sop1,    0x0a,  0) \
  X(s_brev_b32,           Sop1,    0x0b,  0) \
  X(s_ff1_i32_b32,        Sop1,    0x13,  0) \
  X(s_ff1_i32_b64,        Sop1,    0x14,  0) \
  X(s_flbit_i32_b32,      Sop1,    0x15,  0) \
  X(s_getpc_b64,          Sop1,    0x1f,  0) \
  X(s_and_saveexec_b64,   Sop1,    0x24,  kControl) \
  X(s_or_saveexec_b64,    Sop1,    0x25,  kControl) \
  X(s_add_u32,            Sop2,    0x00,  0) \
  X(s_sub_u32,            Sop2,    0x01,  0) \
  X(s_addc_u32,           Sop2,    0x04,  kReadsScc) \
  X(s_min_i32,            Sop2,    0x06,  0) \
  X(s_min_u32,            Sop2,    0x07,  0) \
  X(s_max_i32,            Sop2,    0x08,  0) \
  X(s_max_u32,            Sop2,    0x09,  0) \
  X(s_cselect_b32,        Sop2,    0x0a,  kReadsScc) \
  X(s_cselect_b64,        Sop2,    0x0b,  kReadsScc) \
  X(s_and_b32,            Sop2,    0x0e,  0) \
  X(s_and_b64,            Sop2,    0x0f,  kCommutes) \
  X(s_or_b32,             Sop2,    0x10,  0) \
  X(s_or_b64,             Sop2,    0x11,  kCommutes) \
  X(s_xor_b32,            Sop2,    0x12,  0) \
  X(s_xor_b64,            Sop2,    0x13,  kCommutes) \
  X(s_andn2_b64,          Sop2,    0x15,  0) \
  X(s_orn2_b64,           Sop2,    0x17,  0) \
  X(s_lshl_b32,           Sop2,    0x1e,  0) \
  X(s_lshr_b32,           Sop2,    0x20,  0) \
  X(s_ashr_i32,           Sop2,    0x22,  0) \
  X(s_bfm_b64,            Sop2,    0x25,  0) \
  X(s_mul_i32,            Sop2,    0x26,  0) \
  X(s_bfe_u32,            Sop2,    0x27,  0) \
  X(s_bfe_i32,            Sop2,    0x28,  0) \
  X(s_mul_hi_u32,         Sop2,    0x35,  0) \
  X(s_mul_hi_i32,         Sop2,    0x36,  0) \
  X(s_cmp_i32,            Sopc,    0x00,  0) /* `variant` is a Condition. */ \
  X(s_cmp_u32,            Sopc,    0x06,  0) \
  X(s_bitcmp1_b32,        Sopc,    0x0d,  0) \
  X(s_movk_i32,           Sopk,    0x00,  0) \
  X(s_setreg_b32,         Sopk,    0x13,  kEffect) \
  X(s_waitcnt_vscnt,      Sopk,    0x17,  kEffect) \
  X(s_endpgm,             Sopp,    0x01,  kControl) \
  X(s_branch,             Sopp,    0x02,  kControl) \
  X(s_cbranch_scc0,       Sopp,    0x04,  kControl | kReadsScc) \
  X(s_cbranch_scc1,       Sopp,    0x05,  kControl | kReadsScc) \
  X(s_cbranch_vccz,       Sopp,    0x06,  kControl) \
  X(s_cbranch_vccnz,      Sopp,    0x07,  kControl) \
  X(s_cbranch_execz,      Sopp,    0x08,  kControl) \
  X(s_cbranch_execnz,     Sopp,    0x09,  kControl) \
  X(s_barrier,            Sopp,    0x0a,  kEffect) \
  X(s_waitcnt,            Sopp,    0x0c,  kEffect) \
  X(s_sendmsg,            Sopp,    0x10,  kEffect) \
  X(s_clause,             Sopp,    0x21,  kEffect) \
  X(s_load_dword,         Smem,    0x00,  0) /* The result's size gives the width. */ \
  X(s_buffer_load_dword,  Smem,    0x08,  0) \
  \
  X(v_mov_b32,            Vop1,    0x01,  0) \
  X(v_mov_b32_dpp,        Vop1,    0x01,  kDpp | kBare | kCrossLane | kVaries) \
  X(v_readfirstlane_b32,  Vop1,    0x02,  kBare | kCrossLane) \
  X(v_cvt_i32_f64,        Vop1,    0x03,  kOtherFloat) \
  X(v_cvt_f64_i32,        Vop1,    0x04,  0) \
  X(v_cvt_f32_i32,        Vop1,    0x05,  0) \
  X(v_cvt_f32_u32,        Vop1,    0x06,  0) \
  X(v_cvt_u32_f32,        Vop1,    0x07,  kFloat) \
  X(v_cvt_i32_f32,        Vop1,    0x08,  kFloat) \
  X(v_cvt_f16_f32,        Vop1,    0x0a,  kFloat) \
  X(v_cvt_f32_f16,        Vop1,    0x0b,  kOtherFloat) \
  X(v_cvt_f32_f64,        Vop1,    0x0f,  kOtherFloat) \
  X(v_cvt_f64_f32,        Vop1,    0x10,  kFloat) \
  X(v_cvt_u32_f64,        Vop1,    0x15,  kOtherFloat) \
  X(v_cvt_f64_u32,        Vop1,    0x16,  0) \
  X(v_trunc_f64,          Vop1,    0x17,  kOtherFloat) \
  X(v_ceil_f64,           Vop1,    0x18,  kOtherFloat) \
  X(v_rndne_f64,          Vop1,    0x19,  kOtherFloat) \
  X(v_floor_f64,          Vop1,    0x1a,  kOtherFloat) \
  X(v_fract_f32,          Vop1,    0x20,  kF32) \
  X(v_trunc_f32,          Vop1,    0x21,  kF32) \
  X(v_ceil_f32,           Vop1,    0x22,  kF32) \
  X(v_rndne_f32,          Vop1,    0x23,  kF32) \
  X(v_floor_f32,          Vop1,    0x24,  kF32) \
  X(v_exp_f32,            Vop1,    0x25,  kF32) \
  X(v_log_f32,            Vop1,    0x27,  kF32) \
  X(v_rcp_f32,            Vop1,    0x2a,  kF32) \
  X(v_rsq_f32,            Vop1,    0x2e,  kF32) \
  X(v_rcp_f64,            Vop1,    0x2f,  kOtherFloat) \
  X(v_rsq_f64,            Vop1,    0x31,  kOtherFloat) \
  X(v_sqrt_f32,           Vop1,    0x33,  kF32) \
  X(v_sqrt_f64,           Vop1,    0x34,  kOtherFloat) \
  X(v_sin_f32,            Vop1,    0x35,  kF32) \
  X(v_cos_f32,            Vop1,    0x36,  kF32) \
  X(v_not_b32,            Vop1,    0x37,  0) \
  X(v_bfrev_b32,          Vop1,    0x38,  0) \
  X(v_ffbh_u32,           Vop1,    0x39,  0) \
  X(v_ffbl_b32,           Vop1,    0x3a,  0) \
  X(v_frexp_exp_i32_f64,  Vop1,    0x3c,  kOtherFloat) \
  X(v_frexp_mant_f64,     Vop1,    0x3d,  kOtherFloat) \
  X(v_fract_f64,          Vop1,    0x3e,  kOtherFloat) \
  X(v_frexp_exp_i32_f32,  Vop1,    0x3f,  kFloat) \
  X(v_frexp_mant_f32,     Vop1,    0x40,  kFloat) \
  X(v_swap_b32,           Vop1,    0x65,  kBare) \
  X(v_cndmask_b32,        Vop2,    0x01,  0) \
  X(v_add_f32,            Vop2,    0x03,  kF32 | kCommutes) \
  X(v_sub_f32,            Vop2,    0x04,  kF32) \
  X(v_sub_f32_dpp,        Vop2,    0x04,  kDpp | kBare | kCrossLane | kVaries) \
  X(v_subrev_f32,         Vop2,    0x05,  kF32) \
  X(v_mul_legacy_f32,     Vop2,    0x07,  kF32 | kCommutes) \
  X(v_mul_f32,            Vop2,    0x08,  kF32 | kCommutes) \
  X(v_mul_u32_u24,        Vop2,    0x0b,  kCommutes) \
  X(v_min_f32,            Vop2,    0x0f,  kF32 | kCommutes) \
  X(v_max_f32,            Vop2,    0x10,  kF32 | kCommutes) \
  X(v_min_i32,            Vop2,    0x11,  kCommutes) \
  X(v_max_i32,            Vop2,    0x12,  kCommutes) \
  X(v_min_u32,            Vop2,    0x13,  kCommutes) \
  X(v_max_u32,            Vop2,    0x14,  kCommutes) \
  X(v_lshrrev_b32,        Vop2,    0x16,  0) \
  X(v_ashrrev_i32,        Vop2,    0x18,  0) \
  X(v_lshlrev_b32,        Vop2,    0x1a,  0) \
  X(v_and_b32,            Vop2,    0x1b,  kCommutes) \
  X(v_or_b32,             Vop2,    0x1c,  kCommutes) \
  X(v_xor_b32,            Vop2,    0x1d,  kCommutes) \
  X(v_add_nc_u32,         Vop2,    0x25,  kCommutes) \
  X(v_sub_nc_u32,         Vop2,    0x26,  0) \
  X(v_subrev_nc_u32,      Vop2,    0x27,  0) \
  X(v_fmac_f32,           Vop2,    0x2b,  kFloat) \
  X(v_fmamk_f32,          Vop2,    0x2c,  kBare) \
  X(v_fmaak_f32,          Vop2,    0x2d,  kBare) \
  X(v_add_f16,            Vop2,    0x32,  kOtherFloat | kCommutes) \
  X(v_mul_f16,            Vop2,    0x35,  kOtherFloat | kCommutes) \
  X(v_max_f16,            Vop2,    0x39,  kOtherFloat | kCommutes) \
  X(v_min_f16,            Vop2,    0x3a,  kOtherFloat | kCommutes) \
  X(v_cmp_f32,            Vopc,    0x00,  kFloat) /* `variant` is a Condition. */ \
  X(v_cmp_f64,            Vopc,    0x20,  kOtherFloat) \
  X(v_cmp_i32,            Vopc,    0x80,  0) \
  X(v_cmp_u32,            Vopc,    0xc0,  0) \
  X(v_mad_u32_u24,        Vop3,    0x143, 0) \
  X(v_cubeid_f32,         Vop3,    0x144, kFloat) \
  X(v_cubesc_f32,         Vop3,    0x145, kFloat) \
  X(v_cubetc_f32,         Vop3,    0x146, kFloat) \
  X(v_cubema_f32,         Vop3,    0x147, kFloat) \
  X(v_bfe_u32,            Vop3,    0x148, 0) \
  X(v_bfe_i32,            Vop3,    0x149, 0) \
  X(v_bfi_b32,            Vop3,    0x14a, 0) \
  X(v_fma_f32,            Vop3,    0x14b, kF32 | kCommutes) \
  X(v_fma_f64,            Vop3,    0x14c, kOtherFloat | kCommutes) \
  X(v_min3_f32,           Vop3,    0x151, kF32) \
  X(v_max3_f32,           Vop3,    0x154, kF32) \
  X(v_med3_f32,           Vop3,    0x157, kF32) \
  X(v_div_fixup_f64,      Vop3,    0x160, kOtherFloat) \
  X(v_add_f64,            Vop3,    0x164, kOtherFloat | kCommutes) \
  X(v_mul_f64,            Vop3,    0x165, kOtherFloat | kCommutes) \
  X(v_min_f64,            Vop3,    0x166, kOtherFloat | kCommutes) \
  X(v_max_f64,            Vop3,    0x167, kOtherFloat | kCommutes) \
  X(v_ldexp_f64,          Vop3,    0x168, kOtherFloat) \
  X(v_mul_lo_u32,         Vop3,    0x169, kCommutes) \
  X(v_mul_hi_u32,         Vop3,    0x16a, kCommutes) \
  X(v_mul_hi_i32,         Vop3,    0x16c, kCommutes) \
  X(v_lshl_add_u32,       Vop3,    0x346, 0) \
  X(v_fma_f16,            Vop3,    0x34b, kOtherFloat | kCommutes) \
  X(v_readlane_b32,       Vop3,    0x360, kCrossLane) \
  X(v_writelane_b32,      Vop3,    0x361, kCrossLane) \
  X(v_ldexp_f32,          Vop3,    0x362, kFloat) \
  X(v_bcnt_u32_b32,       Vop3,    0x364, 0) \
  X(v_mbcnt_lo_u32_b32,   Vop3,    0x365, kVaries) \
  X(v_mbcnt_hi_u32_b32,   Vop3,    0x366, kVaries) \
  X(v_add3_u32,           Vop3,    0x36d, 0) \
  X(v_lshl_or_b32,        Vop3,    0x36f, 0) \
  X(v_interp_p1_f32,      Interpolation, 0, kVaries) \
  X(v_interp_p2_f32,      Interpolation, 1, kVaries) \
  X(v_interp_mov_f32,     Interpolation, 2, kVaries) \
  \
  X(ds_write_b8,          Lds,     0x1e,  kEffect) \
  X(ds_write_b16,         Lds,     0x1f,  kEffect) \
  X(ds_write_b32,         Lds,     0x0d,  kEffect) \
  X(ds_write_b64,         Lds,     0x4d,  kEffect) \
  X(ds_write_b96,         Lds,     0xde,  kEffect) \
  X(ds_write_b128,        Lds,     0xdf,  kEffect) \
  X(ds_read_u8,           Lds,     0x3a,  0) \
  X(ds_read_u16,          Lds,     0x3c,  0) \
  X(ds_read_b32,          Lds,     0x36,  0) \
  X(ds_read_b64,          Lds,     0x76,  0) \
  X(ds_read_b96,          Lds,     0xfe,  0) \
  X(ds_read_b128,         Lds,     0xff,  0) \
  X(ds_atomic,            Lds,     0,     kEffect) /* `variant` is an Atomic. */ \
  X(ds_bpermute_b32,      Lds,     0xb3,  kCrossLane | kVaries) \
  X(load_ubyte,           Memory,  0x08,  0) \
  X(load_ushort,          Memory,  0x0a,  0) \
  X(load_dword,           Memory,  0x0c,  0) \
  X(load_dwordx2,         Memory,  0x0d,  0) \
  X(load_dwordx3,         Memory,  0x0f,  0) \
  X(load_dwordx4,         Memory,  0x0e,  0) \
  X(store_byte,           Memory,  0x18,  kEffect) \
  X(store_short,          Memory,  0x1a,  kEffect) \
  X(store_dword,          Memory,  0x1c,  kEffect) \
  X(store_dwordx2,        Memory,  0x1d,  kEffect) \
  X(store_dwordx3,        Memory,  0x1f,  kEffect) \
  X(store_dwordx4,        Memory,  0x1e,  kEffect) \
  X(load_format_x,        Memory,  0x00,  0) \
  X(load_format_xy,       Memory,  0x01,  0) \
  X(load_format_xyz,      Memory,  0x02,  0) \
  X(load_format_xyzw,     Memory,  0x03,  0) \
  X(store_format_xyzw,    Memory,  0x07,  kEffect) \
  X(memory_atomic,        Memory,  0,     kEffect) /* `variant` is an Atomic. */ \
  X(gl0_inv,              Memory,  0x71,  kEffect) \
  X(gl1_inv,              Memory,  0x72,  kEffect) \
  X(image_load,           Image,   0x00,  0) \
  X(image_load_mip,       Image,   0x01,  0) \
  X(image_store,          Image,   0x08,  kEffect) \
  X(image_store_mip,      Image,   0x09,  kEffect) \
  X(image_get_resinfo,    Image,   0x0e,  0) \
  X(image_atomic,         Image,   0,     kEffect | kVaries) /* `variant` is an Atomic. */ \
  X(image_sample,         Image,   0x20,  0) /* `variant` is a sum of SampleVariants. */ \
  X(image_gather4,        Image,   0x40,  0) \
  X(image_get_lod,        Image,   0x60,  0) \
  X(exp,                  Export,  0,     kEffect) /* `variant` is a sum of ExportVariants. */
// clang-format on

enum class Opcode : uint8_t {
#define GLSL_LINK_RDNA_ENUMERATOR(name, format, number, traits) name,
  GLSL_LINK_RDNA_OPCODES(GLSL_LINK_RDNA_ENUMERATOR)
#undef GLSL_LINK_RDNA_ENUMERATOR
};

struct OpcodeInfo {
  const char* name;
  Format format;
  uint16_t number;
  uint16_t traits;
};

inline constexpr OpcodeInfo kOpcodes[] = {
#define GLSL_LINK_RDNA_ROW(name, format, number, traits) {#name, Format::k##format, number, traits},
    GLSL_LINK_RDNA_OPCODES(GLSL_LINK_RDNA_ROW)
#undef GLSL_LINK_RDNA_ROW
};

inline const OpcodeInfo& InfoOf(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

// The opcode `rows` further down the table, in a family that is listed by width.
inline Opcode RowAfter(Opcode first, uint32_t rows) {
  return static_cast<Opcode>(static_cast<uint32_t>(first) + rows);
}

// A comparison holds for a set of outcomes, and this set is also its offset among VOPC's opcodes.
enum Condition : uint8_t {
  kLess = 1,
  kEqual = 2,
  kGreater = 4,
  kUnordered = 8,
  kLessEqual = kLess | kEqual,
  kNotEqual = kLess | kGreater,
  kGreaterEqual = kGreater | kEqual,
  kOrdered = kLess | kEqual | kGreater,
};

// The condition that holds with the operands exchanged.
inline uint8_t Mirrored(uint8_t condition) {
  return (condition & (kEqual | kUnordered)) | (condition & kLess) << 2 |
         (condition & kGreater) >> 2;
}

// Offsets from image_sample and image_gather4: one way to find the level, and any of the last two.
enum SampleVariant : uint8_t {
  kLodClamp = 1,  // Adds to none, kGradients and kBias.
  kGradients = 2,
  kExplicitLod = 4,
  kBias = 5,
  kLodZero = 7,
  kCompare = 8,
  kTexelOffset = 16,
};

enum ExportVariant : uint8_t { kDone = 1, kValidMask = 2 };

enum ExportTarget : uint8_t {
  kColorTarget = 0,
  kDepthTarget = 8,
  kNullTarget = 9,
  kPositionTarget = 12,
  kPrimitiveTarget = 20,
  kParameterTarget = 32,
};

enum FenceVariant : uint8_t { kFenceLds = 1, kFenceStores = 2, kFenceLoads = 4 };

enum class Atomic : uint8_t {
  kSwap,
  kCompareSwap,
  kAdd,
  kSubtract,
  kSignedMin,
  kUnsignedMin,
  kSignedMax,
  kUnsignedMax,
  kAnd,
  kOr,
  kXor,
  kFloatMin,
  kFloatMax,
};

struct AtomicInfo {
  const char* name;
  uint8_t memory_number;  // The 64-bit form is 0x20 further.
  uint8_t image_number;
  const char* lds_name;  // Without its width.
  uint8_t lds_number;    // The 64-bit form is 0x40 further.
};

inline constexpr AtomicInfo kAtomics[] = {
    {"swap", 0x30, 0x0f, "wrxchg_rtn_b", 0x2d}, {"cmpswap", 0x31, 0x10, "cmpst_rtn_b", 0x30},
    {"add", 0x32, 0x11, "add_rtn_u", 0x20},     {"sub", 0x33, 0x12, "sub_rtn_u", 0x21},
    {"smin", 0x35, 0x14, "min_rtn_i", 0x25},    {"umin", 0x36, 0x15, "min_rtn_u", 0x27},
    {"smax", 0x37, 0x16, "max_rtn_i", 0x26},    {"umax", 0x38, 0x17, "max_rtn_u", 0x28},
    {"and", 0x39, 0x18, "and_rtn_b", 0x29},     {"or", 0x3a, 0x19, "or_rtn_b", 0x2a},
    {"xor", 0x3b, 0x1a, "xor_rtn_b", 0x2b},     {"fmin", 0x3f, 0x1e, "min_rtn_f", 0x32},
    {"fmax", 0x40, 0x1f, "max_rtn_f", 0x33},
};

// Values of a DPP instruction's `immediate`.
constexpr uint32_t QuadPermute(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return a | b << 2 | c << 4 | d << 6;
}
inline constexpr uint32_t kRowShiftRight = 0x110;  // Plus the distance, within 16 lanes.
inline constexpr uint32_t kRowXor = 0x160;         // Plus the mask, within 16 lanes.

}  // namespace glsl_link::codegen::rdna
