#include "codegen/rdna/machine/abi.h"

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint64_t InputBit(uint32_t name) { return uint64_t{1} << name; }

// The value in PAL's user_data_reg_map: one of the host's entries, or one that PAL defines.
uint32_t UserDataEntry(uint32_t name) {
  switch (name) {
    case kBaseVertex:
      return 0x10000003;
    case kBaseInstance:
      return 0x10000004;
    case kDrawIndex:
      return 0x10000005;
    case kViewIndex:
      return 0x1000000b;
    default:
      return 2 * name;
  }
}

// The hardware hangs without a pair of barycentrics, and finds W only with a perspective one.
uint64_t RequiredPixelInputs(uint64_t enabled) {
  const uint64_t perspective = InputBit(kLinearSample) - InputBit(kPerspectiveSample);
  const uint64_t any = InputBit(kLineStipple) - InputBit(kPerspectiveSample);
  const uint64_t wanted = (enabled & InputBit(kPositionW)) != 0 ? perspective : any;
  return InputBit(kPrimitiveMask) | ((enabled & wanted) != 0 ? 0 : InputBit(kPerspectiveCenter));
}

}  // namespace

std::string_view Name(HardwareStage stage) {
  constexpr const char* kNames[] = {"hs", "gs", "ps", "cs"};
  return kNames[static_cast<size_t>(stage)];
}

std::string SymbolOf(HardwareStage stage) {
  return std::string("_amdgpu_").append(Name(stage)).append("_main");
}

uint32_t InputSize(uint32_t name) {
  const bool is_address = name <= kGroupCounts;
  const bool is_barycentric = name >= kPerspectiveSample && name <= kLinearCentroid;
  return is_address || is_barycentric ? 2 : 1;
}

void PlaceInputs(Shader& shader) {
  const bool merged = shader.function.starts_without_lanes;
  shader.enabled_inputs = InputBit(kInternalTable);
  for (const Input& input : shader.function.inputs) shader.enabled_inputs |= InputBit(input.name);
  if (shader.stage == HardwareStage::kPixel) {
    shader.enabled_inputs |= RequiredPixelInputs(shader.enabled_inputs);
  }

  uint32_t registers[kSampleCoverage + 1] = {};
  uint32_t next_sgpr = merged ? 8 : 0;
  for (uint32_t name = 0; name <= kSampleCoverage; ++name) {
    if (!shader.Uses(name)) continue;
    if (name < kMergedSgpr2) {
      registers[name] = next_sgpr;
      next_sgpr += InputSize(name);
    } else if (name < kFirstFixedVgpr) {
      registers[name] = 2 + name - kMergedSgpr2;
    } else {
      if (name < kPerspectiveSample) shader.input_vgprs = name - kFirstFixedVgpr;
      registers[name] = kFirstVgpr + shader.input_vgprs;
      shader.input_vgprs += InputSize(name);
    }
    for (uint32_t dword = 0; name < kPrimitiveMask && dword < InputSize(name); ++dword) {
      shader.user_data.push_back(UserDataEntry(name) + dword);
    }
  }
  shader.internal_table_sgpr = registers[kInternalTable];
  shader.scratch_offset_sgpr = merged ? 5 : next_sgpr++;
  shader.input_sgprs = next_sgpr;
  for (Input& input : shader.function.inputs) input.first_register = registers[input.name];
}

}  // namespace glsl_link::codegen::rdna
