// Floats are computed as doubles and rounded once. 32-bit denormals are flushed, as the note's
// float mode asks.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "tools/emulator/formats.h"
#include "tools/emulator/integer_operations.h"
#include "tools/emulator/texture.h"
#include "tools/emulator/wave.h"

namespace glsl_link::emulator {
namespace {

using FloatOperation = double (*)(double a, double b, double c);

double Median(double a, double b, double c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return std::fmin(std::fmin(a, b), c);
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}
std::pair<double, int> SplitFloat(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  return {mantissa, std::isfinite(value) ? exponent : 0};
}

// clang-format off
#define OPERATION(result) \
  []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return result; }

// By name, without "v_" and the types.
const std::pair<std::string_view, FloatOperation> kFloatOperations[] = {
  {"add", OPERATION(a + b)},
  {"sub", OPERATION(a - b)},
  {"subrev", OPERATION(b - a)},
  {"mul", OPERATION(a * b)},
  {"mul_legacy", OPERATION(a == 0 || b == 0 ? 0 : a * b)},
  {"fma", OPERATION(std::fma(a, b, c))},
  {"fmac", OPERATION(std::fma(a, b, c))},
  {"fmamk", OPERATION(std::fma(a, b, c))},
  {"fmaak", OPERATION(std::fma(a, b, c))},
  {"min", OPERATION(std::fmin(a, b))},
  {"max", OPERATION(std::fmax(a, b))},
  {"min3", OPERATION(std::fmin(std::fmin(a, b), c))},
  {"max3", OPERATION(std::fmax(std::fmax(a, b), c))},
  {"med3", OPERATION(Median(a, b, c))},
  {"trunc", OPERATION(std::trunc(a))},
  {"ceil", OPERATION(std::ceil(a))},
  {"floor", OPERATION(std::floor(a))},
  {"rndne", OPERATION(std::nearbyint(a))},
  {"fract", OPERATION(a - std::floor(a))},
  {"exp", OPERATION(std::exp2(a))},
  {"log", OPERATION(std::log2(a))},
  {"rcp", OPERATION(1 / a)},
  {"rcp_iflag", OPERATION(1 / a)},
  {"rsq", OPERATION(1 / std::sqrt(a))},
  {"sqrt", OPERATION(std::sqrt(a))},
  {"sin", OPERATION(std::sin(2 * std::numbers::pi * a))},
  {"cos", OPERATION(std::cos(2 * std::numbers::pi * a))},
  {"ldexp", OPERATION(std::ldexp(a, static_cast<int>(b)))},
  {"frexp_mant", OPERATION(SplitFloat(a).first)},
  {"frexp_exp", OPERATION(SplitFloat(a).second)},
  {"div_fixup", OPERATION(std::isnormal(c / b) ? a : c / b)},
  {"cvt", OPERATION(a)},
  {"cubeid", OPERATION(FaceOf({a, b, c}).face)},
  {"cubesc", OPERATION(FaceOf({a, b, c}).s)},
  {"cubetc", OPERATION(FaceOf({a, b, c}).t)},
  {"cubema", OPERATION(2 * FaceOf({a, b, c}).major)},
};
#undef OPERATION
// clang-format on

double Flushed(double value, NumberType type) {
  return type.width == 32 && std::abs(value) < 0x1p-126 ? std::copysign(0.0, value) : value;
}

uint64_t Encoded(double value, NumberType type) {
  if (type.kind == 'f') return EncodeFloat(Flushed(value, type), type.width);
  const bool is_signed = type.kind == 'i';
  if (std::isnan(value)) return 0;
  return static_cast<int64_t>(
      std::clamp(value, is_signed ? -0x1p31 : 0, is_signed ? 0x1p31 - 1 : 0x1p32 - 1));
}

class VectorInstruction {
 public:
  VectorInstruction(Wave& wave, const Instruction& instruction)
      : wave_(wave),
        instruction_(instruction),
        name_(instruction.name),
        operands_(instruction.operands) {
    if (instruction.Has("row_mask")) ReadDppPattern();
  }

  void Run() {
    if (name_.starts_with("v_cmp")) return RunComparison();
    if (name_.starts_with("v_interp")) return Interpolate();
    if (name_.find("lane_b32") != std::string_view::npos) return MoveBetweenUnits();
    if (name_ == "v_mov_b32" && operands_[1].is_register() && dpp_sources_.empty()) return Move();
    if (name_ == "v_swap_b32") return Move();
    if (name_ == "v_cndmask_b32") {
      const uint64_t mask = wave_.Read(operands_[3], 0, 64);
      return Write([&](uint32_t lane) { return Bits(1 + (mask >> lane & 1), lane, 32); });
    }
    if (name_ == "v_add_co_ci_u32" && operands_[1].first == kNull) {
      const uint64_t carries = wave_.Read(operands_[4], 0, 64);
      return Write([&](uint32_t lane) {
        return Bits(2, lane, 32) + Bits(3, lane, 32) + (carries >> lane & 1);
      });
    }
    if (name_.starts_with("v_mbcnt")) {
      const uint32_t shift = name_ == "v_mbcnt_hi_u32_b32" ? 32 : 0;
      return Write([&](uint32_t lane) {
        return std::popcount(Bits(1, lane, 32) << shift & FirstLanes(lane)) + Bits(2, lane, 32);
      });
    }
    const IntegerOperation operation = FindIntegerOperation(name_);
    if (operation == nullptr) return RunFloat();
    Write([&](uint32_t lane) {
      return operation(Bits(1, lane, 32), Bits(2, lane, 32), Bits(3, lane, 32));
    });
  }

 private:
  static constexpr uint32_t kNoLane = kLanes;

  void ReadDppPattern() {
    if (!instruction_.Has("bound_ctrl") || instruction_.Number("row_mask") != 15 ||
        instruction_.Number("bank_mask") != 15) {
      throw Fault("the emulator lacks DPP that leaves lanes unwritten");
    }
    const bool in_quad = instruction_.Has("quad_perm");
    if (in_quad && wave_.pixel) wave_.undefined_lanes |= wave_.NeedWholeQuads();
    const auto shift = static_cast<uint32_t>(instruction_.Number("row_shr").value_or(0));
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      uint32_t source = lane % 16 < shift
                            ? kNoLane
                            : (lane - shift) ^ instruction_.Number("row_xmask").value_or(0);
      if (in_quad)
        source = lane / 4 * 4 + instruction_.modifiers.at("quad_perm")[1 + 2 * (lane % 4)] - '0';
      dpp_sources_.push_back(source != kNoLane && (wave_.exec() >> source & 1) != 0 ? source
                                                                                    : kNoLane);
    }
  }

  uint64_t Bits(size_t index, uint32_t lane, uint32_t width) const {
    if (index >= operands_.size()) return 0;
    if (index == 1 && !dpp_sources_.empty()) lane = dpp_sources_[lane];
    const Operand& operand = operands_[index];
    uint64_t bits = lane == kNoLane ? 0 : wave_.Read(operand, lane, width);
    const uint64_t sign = uint64_t{1} << (width - 1);
    if (operand.absolute) bits &= ~sign;
    return operand.negate ? bits ^ sign : bits;
  }

  double Real(size_t index, uint32_t lane, NumberType type) const {
    return Flushed(static_cast<double>(type.ValueOf(Bits(index, lane, type.width))), type);
  }

  // Every lane reads before any writes.
  template <typename Compute>
  void Write(const Compute& compute) const {
    std::array<uint64_t, kLanes> results{};
    const uint64_t running = wave_.exec();
    ForEachLane(running, [&](uint32_t lane) { results[lane] = compute(lane); });
    for (uint32_t dword = 0; dword < operands_[0].count; ++dword) {
      ForEachLane(running, [&](uint32_t lane) {
        wave_.SetVector(operands_[0].first + dword, lane, results[lane] >> (32 * dword));
      });
    }
  }

  void RunFloat() const {
    const NumberType source_type(name_);
    std::string_view stem = name_.substr(2, name_.size() - 6);
    NumberType result_type = source_type;
    if (stem.starts_with("cvt_") || stem.starts_with("frexp_exp_")) {
      result_type = NumberType(stem);
      stem.remove_suffix(4);
    }
    const auto* row =
        std::ranges::find(kFloatOperations, stem, [](const auto& known) { return known.first; });
    if (row == std::end(kFloatOperations) ||
        !(source_type.kind == 'f' || result_type.kind == 'f')) {
      throw Fault("the emulator lacks this instruction");
    }
    const double scale = static_cast<double>(instruction_.Number("mul").value_or(1)) /
                         static_cast<double>(instruction_.Number("div").value_or(1));
    const bool has_domain = stem == "log" || stem == "sqrt" || stem == "rsq";
    const bool clamps = instruction_.Has("clamp");
    const NumberType second_type(stem == "ldexp" ? "i32" : name_);
    const size_t third = stem == "fmac" ? 0 : 3;
    const double below_one = stem == "fract" && result_type.width == 32 ? 1 - 0x1p-24 : INFINITY;
    // The upper half of a 16-bit result's register is not cleared.
    const uint64_t upper_half = result_type.width == 16 ? kGarbage & 0xffff0000 : 0;
    Write([&](uint32_t lane) {
      double value = scale * row->second(Real(1, lane, source_type), Real(2, lane, second_type),
                                         Real(third, lane, source_type));
      if (has_domain && !(Real(1, lane, source_type) > 0))
        wave_.out_of_domain_lanes |= uint64_t{1} << lane;
      if (clamps) value = std::fmin(std::fmax(value, 0), 1);
      return Encoded(value > below_one ? below_one : value, result_type) | upper_half;
    });
  }

  void RunComparison() const {
    const bool writes_exec = name_.starts_with("v_cmpx");
    const size_t first = writes_exec ? 0 : 1;
    const Comparison comparison(name_);
    const NumberType type(name_);
    uint64_t mask = 0;
    ForEachLane(wave_.exec(), [&](uint32_t lane) {
      if (comparison.Holds(Real(first, lane, type), Real(first + 1, lane, type)))
        mask |= uint64_t{1} << lane;
    });
    wave_.SetScalar(writes_exec ? kExec : operands_[0].first, mask, 2);
    wave_.follows_data[writes_exec ? kExec : operands_[0].first] = true;
  }

  void Move() const {
    ForEachLane(wave_.exec(), [&](uint32_t lane) {
      const std::optional<uint32_t> value = wave_.Peek(operands_[1].first, lane);
      if (name_ == "v_swap_b32")
        wave_.Put(operands_[1].first, lane, wave_.Peek(operands_[0].first, lane));
      wave_.Put(operands_[0].first, lane, value);
    });
  }

  // These ignore exec. What passes through a lane may be a spilled mask.
  void MoveBetweenUnits() const {
    const uint32_t lane =
        (operands_.size() > 2 ? wave_.Read(operands_[2]) : std::countr_zero(wave_.exec())) % kLanes;
    if (name_ == "v_writelane_b32")
      return wave_.Put(operands_[0].first, lane, wave_.Peek(operands_[1].first));
    wave_.Put(operands_[0].first, 0, wave_.Peek(operands_[1].first, lane));
    wave_.follows_data[operands_[0].first] = true;
  }

  void Interpolate() const {
    if (!wave_.pixel || wave_.Scalar(kM0) != wave_.pixel->primitive_mask)
      throw Fault("m0 is not the primitive mask");
    const std::string& attribute = operands_[2].text;  // "attr3.y"
    const std::array<uint32_t, 3> parameter = wave_.pixel->parameter(
        std::stoul(attribute.substr(4)), std::string_view("xyzw").find(attribute.back()));
    const NumberType type(name_);
    const bool is_first = name_ == "v_interp_p1_f32";
    Write([&](uint32_t lane) {
      if (name_ == "v_interp_mov_f32")
        return parameter[operands_[1].text == "p0" ? 0 : operands_[1].text == "p10" ? 1 : 2];
      return AsBits(AsFloat(parameter[is_first ? 1 : 2]) * Real(1, lane, type) +
                    (is_first ? AsFloat(parameter[0]) : Real(0, lane, type)));
    });
  }

  Wave& wave_;
  const Instruction& instruction_;
  std::string_view name_;
  const std::vector<Operand>& operands_;
  std::vector<uint32_t> dpp_sources_;  // By lane.
};

}  // namespace

void ExecuteVector(Wave& wave, const Instruction& instruction) {
  VectorInstruction(wave, instruction).Run();
}

}  // namespace glsl_link::emulator
