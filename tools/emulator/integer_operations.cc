#include "tools/emulator/integer_operations.h"

#include <algorithm>
#include <bit>
#include <map>
#include <string>

#include "tools/emulator/formats.h"
#include "tools/emulator/memory.h"

namespace glsl_link::emulator {
namespace {

int64_t Signed(uint64_t value, uint32_t bits = 32) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}
uint64_t Low(uint64_t value, uint64_t bits) { return value & ((uint64_t{1} << bits) - 1); }
uint64_t SignedField(uint64_t value, uint64_t first, uint64_t count) {
  return count == 0 ? 0 : Signed(Signed(value) >> first, count);
}
uint64_t Reversed(uint64_t value) {
  uint64_t reversed = 0;
  for (uint32_t bit = 0; bit < 32; ++bit) reversed |= (value >> bit & 1) << (31 - bit);
  return reversed;
}

// clang-format off
#define OPERATION(result) \
  []([[maybe_unused]] uint64_t a, [[maybe_unused]] uint64_t b, [[maybe_unused]] uint64_t c) -> uint64_t { return result; }

// Several names may share one row.
const std::pair<std::string_view, IntegerOperation> kIntegerOperations[] = {
  {"s_mov_b32 s_mov_b64 v_mov_b32", OPERATION(a)},
  {"s_movk_i32", OPERATION(Signed(a, 16))},
  {"s_add_u32 s_add_i32 s_addc_u32 v_add_nc_u32 v_add3_u32", OPERATION(a + b + c)},
  {"s_sub_u32 s_sub_i32 v_sub_nc_u32", OPERATION(a - b)},
  {"v_subrev_nc_u32", OPERATION(b - a)},
  {"s_mul_i32 v_mul_lo_u32", OPERATION(a * b)},
  {"s_mul_hi_u32 v_mul_hi_u32", OPERATION(a * b >> 32)},
  {"s_mul_hi_i32 v_mul_hi_i32", OPERATION(Signed(a) * Signed(b) >> 32)},
  {"v_mul_u32_u24 v_mad_u32_u24", OPERATION(Low(a, 24) * Low(b, 24) + c)},
  {"s_min_u32 v_min_u32", OPERATION(std::min(a, b))},
  {"s_max_u32 v_max_u32", OPERATION(std::max(a, b))},
  {"s_min_i32 v_min_i32", OPERATION(std::min(Signed(a), Signed(b)))},
  {"s_max_i32 v_max_i32", OPERATION(std::max(Signed(a), Signed(b)))},
  {"s_and_b32 s_and_b64 v_and_b32 s_and_saveexec_b64", OPERATION(a & b)},
  {"s_or_b32 s_or_b64 v_or_b32 v_or3_b32 s_or_saveexec_b64", OPERATION(a | b | c)},
  {"s_xor_b32 s_xor_b64 v_xor_b32 v_xor3_b32", OPERATION(a ^ b ^ c)},
  {"s_andn2_b32 s_andn2_b64 s_andn2_saveexec_b64", OPERATION(a & ~b)},
  {"s_orn2_b64", OPERATION(a | ~b)},
  {"s_not_b32 s_not_b64 v_not_b32", OPERATION(~a)},
  {"s_cselect_b32 s_cselect_b64", OPERATION(c != 0 ? a : b)},
  {"s_lshl_b32 v_lshl_add_u32", OPERATION((a << (b & 31)) + c)},
  {"v_lshl_or_b32", OPERATION(a << (b & 31) | c)},
  {"v_add_lshl_u32", OPERATION((a + b) << (c & 31))},
  {"v_and_or_b32", OPERATION((a & b) | c)},
  {"s_lshr_b32", OPERATION(a >> (b & 31))},
  {"s_ashr_i32", OPERATION(Signed(a) >> (b & 31))},
  {"v_lshlrev_b32", OPERATION(b << (a & 31))},
  {"v_lshrrev_b32", OPERATION(b >> (a & 31))},
  {"v_ashrrev_i32", OPERATION(Signed(b) >> (a & 31))},
  {"v_bfe_u32", OPERATION(Low(a >> (b & 31), c & 31))},
  {"v_bfe_i32", OPERATION(SignedField(a, b & 31, c & 31))},
  {"s_bfe_u32", OPERATION(Low(a >> (b & 31), b >> 16 & 63))},
  {"s_bfe_i32", OPERATION(SignedField(a, b & 31, b >> 16 & 63))},
  {"s_bfm_b64", OPERATION(Low(~uint64_t{0}, a & 63) << (b & 63))},
  {"v_bfi_b32", OPERATION((a & b) | (~a & c))},
  {"s_brev_b32 v_bfrev_b32", OPERATION(Reversed(a))},
  {"v_bcnt_u32_b32", OPERATION(std::popcount(a) + b)},
  {"s_ff1_i32_b32 s_ff1_i32_b64 v_ffbl_b32", OPERATION(a == 0 ? -1 : std::countr_zero(a))},
  {"s_flbit_i32_b32 v_ffbh_u32", OPERATION(a == 0 ? -1 : std::countl_zero(a) - 32)},
  {"s_wqm_b64", OPERATION(((a | a >> 1 | a >> 2 | a >> 3) & 0x1111111111111111) * 15)},
};
#undef OPERATION
// clang-format on

}  // namespace

IntegerOperation FindIntegerOperation(std::string_view name) {
  static const auto kByName = [] {
    std::map<std::string_view, IntegerOperation> by_name;
    for (auto [names, operation] : kIntegerOperations) {
      for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = names.find(' ', start);
        by_name[names.substr(start, end - start)] = operation;
      }
    }
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

Comparison::Comparison(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kOutcomes = {
      {"lt", "1000"},  {"eq", "0100"},  {"le", "1100"},  {"gt", "0010"},  {"lg", "1010"},
      {"ne", "1010"},  {"ge", "0110"},  {"o", "1110"},   {"u", "0001"},   {"nlt", "0111"},
      {"neq", "1011"}, {"nle", "0011"}, {"ngt", "1101"}, {"nlg", "0101"}, {"nge", "1001"}};
  name.remove_suffix(4);
  const auto found = kOutcomes.find(name.substr(name.rfind('_') + 1));
  if (found == kOutcomes.end()) throw Fault("the emulator lacks this comparison");
  outcomes_ = found->second;
}

long double NumberType::ValueOf(uint64_t bits) const {
  if (kind == 'f') return DecodeFloat(bits, width);
  return kind == 'i' ? static_cast<long double>(Signed(bits, width)) : bits;
}

}  // namespace glsl_link::emulator
