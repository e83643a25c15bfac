// What the code expects of the hardware and of its host. docs/rdna.md is the specification.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codegen/rdna/machine/machine.h"
#include "ir/program.h"

namespace glsl_link::codegen::rdna {

inline constexpr uint32_t kAbiVersion = 1;

enum class HardwareStage : uint8_t { kHull, kGeometry, kPixel, kCompute };

std::string_view Name(HardwareStage stage);  // "hs"
std::string SymbolOf(HardwareStage stage);   // "_amdgpu_hs_main"

// What a register may hold when a wave starts.
enum InputName : uint8_t {
  // User SGPRs, which the host sets.
  kInternalTable,
  kFirstSet,
  kPushConstants = kFirstSet + 4,
  kAttributeTable,
  kGroupCounts,
  kInstanceRates,
  kPatchControlPoints,
  kBaseVertex,
  kBaseInstance,
  kDrawIndex,
  kViewIndex,
  // SGPRs that the hardware sets after those, where they are enabled.
  kPrimitiveMask,
  kGroupIdX,
  kGroupIdY,
  kGroupIdZ,
  kGroupInfo,
  // A merged stage's s2 to s4.
  kMergedSgpr2,
  kMergedWaveInfo,
  kMergedSgpr4,
  // v0 to v8, in all but the pixel stage.
  kFirstFixedVgpr,
  // The pixel stage's VGPRs, in the order of the bits of SPI_PS_INPUT_ENA.
  kPerspectiveSample = kFirstFixedVgpr + 9,
  kPerspectiveCenter,
  kPerspectiveCentroid,
  kPullModel,
  kLinearSample,
  kLinearCenter,
  kLinearCentroid,
  kLineStipple,
  kPositionX,
  kPositionY,
  kPositionZ,
  kPositionW,
  kFrontFace,
  kAncillary,
  kSampleCoverage,
};

uint32_t InputSize(uint32_t name);

inline constexpr uint32_t kDirectSetCount = kPushConstants - kFirstSet;
inline constexpr uint32_t kMaxSets = 32;

// Byte offsets in the internal table.
enum InternalOffset : uint8_t {
  kScratchAddress = 0,
  kTessFactorRing = 16,
  kTessOutputRing = 32,
  kSamplePositions = 64,  // Sixteen pairs of floats.
  kSetAddresses = 192,
};

inline constexpr uint32_t kImageDescriptorBytes = 32;
inline constexpr uint32_t kSmallDescriptorBytes = 16;  // Of a buffer or a sampler.

// Where a binding's descriptors lie in its set's table.
struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t offset = 0;
  uint32_t stride = 0;
  uint32_t count = 0;  // 0 for an unsized array: at `offset` is the address of its own table.
};

// A slot is four dwords that pass between stages: a location, or one of these.
enum Slot : uint8_t {
  kLocationCount = 64,
  kPositionSlot = kLocationCount,
  kMiscSlot,  // Point size, shading rate, layer, viewport.
  kClipSlot,
  kCullSlot = kClipSlot + 2,
  kPrimitiveIdSlot = kCullSlot + 2,
  kPointCoordSlot,
  kOuterLevelSlot,
  kInnerLevelSlot,
  kDepthSlot,  // Depth, stencil, sample mask.
  kSlotCount,
};

struct PixelInput {
  uint32_t slot = 0;
  uint32_t channels = 0;
  bool flat = false;
};

// The fixed-function state that the code was compiled for.
struct PipelineState {
  std::vector<Binding> bindings;     // In the order of their sets and numbers.
  std::vector<uint32_t> parameters;  // The slot of each exported parameter.
  std::vector<PixelInput> pixel_inputs;

  struct Tessellation {
    uint32_t patches = 0;  // In a group. 0 without tessellation.
    uint32_t output_points = 0;
    uint32_t domain = 0;  // These three as in VGT_TF_PARAM.
    uint32_t partitioning = 0;
    uint32_t topology = 0;
  } tessellation;

  struct Primitives {
    bool passthrough = true;
    bool has_shader = false;
    bool exports_id = false;
    bool group_per_invocation = false;
    uint32_t input_vertices = kWaveSize;  // In a group, at most.
    uint32_t input_primitives = kWaveSize;
    uint32_t output_vertices = kWaveSize;
    uint32_t vertex_dwords = 1;
    uint32_t invocations = 1;
    uint32_t max_vertices = 1;
    uint32_t output_corners = 0;  // Of a geometry shader's primitives.
  } primitives;

  struct Positions {
    uint32_t exports = 1;
    uint32_t misc_channels = 0;
    uint32_t clip_distances = 0;
    uint32_t cull_distances = 0;
  } positions;

  struct Pixels {
    std::array<uint8_t, 8> color_channels{};
    uint32_t depth_channels = 0;
    bool kills = false;
    bool writes_memory = false;
    bool early_tests = false;
    bool covers_after_tests = false;  // What gl_SampleMaskIn gives.
    bool per_sample = false;
  } pixels;

  std::array<uint32_t, 3> group_size{1, 1, 1};
};

// One function of the ELF.
struct Shader {
  HardwareStage stage = HardwareStage::kGeometry;
  std::vector<ir::Stage> sources;
  Function function;
  uint32_t lds_bytes = 0;
  uint32_t group_threads = kWaveSize;

  // PlaceInputs sets these.
  std::vector<uint32_t> user_data;  // What each user SGPR holds, as PAL names it.
  uint64_t enabled_inputs = 0;      // A bit for each InputName.
  uint32_t internal_table_sgpr = 0;
  uint32_t scratch_offset_sgpr = 0;
  uint32_t input_sgprs = 0;  // Those that the hardware writes, read or not.
  uint32_t input_vgprs = 0;

  bool Uses(uint32_t name) const { return (enabled_inputs >> name & 1) != 0; }
};

// Gives each input that the code still uses its register.
void PlaceInputs(Shader& shader);

}  // namespace glsl_link::codegen::rdna
