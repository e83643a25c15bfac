// The keys are PAL's, and most are the names of the hardware's registers and their fields.
#include "codegen/rdna/emit/metadata.h"

#include <algorithm>

#include "codegen/rdna/emit/message_pack.h"

namespace glsl_link::codegen::rdna {
namespace {

using Entries = std::vector<Packed::Entry>;

constexpr const char* kHardwareKeys[] = {".hs", ".gs", ".ps", ".cs"};
constexpr uint32_t kFourFloats = 9;  // SPI_SHADER_32_ABGR

Packed ArrayOf(std::span<const uint32_t> numbers) {
  return Packed::Array({numbers.begin(), numbers.end()});
}

// The highest of `count` VGPRs from `first` that the shader needs, counted from `first`.
uint32_t LastFixedVgpr(const Shader& shader, uint32_t first, uint32_t count) {
  while (--count > 0 && !shader.Uses(kFirstFixedVgpr + first + count)) {
  }
  return count;
}

Packed HardwareStageOf(const Shader& shader, const StageStatistics& statistics,
                       const PipelineState& state) {
  constexpr uint32_t kKeepsDenormalsBut32Bit = 0xc0;
  std::vector<uint32_t> user_data = shader.user_data;
  user_data.resize(32, ~0U);
  Entries entries = {{".entry_point_symbol", std::string_view(statistics.symbol)},
                     {".wavefront_size", kWaveSize},
                     {".vgpr_count", statistics.vgprs},
                     {".sgpr_count", statistics.sgprs},
                     {".lds_size", statistics.lds_bytes},
                     {".scratch_memory_size", statistics.scratch_bytes},
                     {".scratch_en", statistics.scratch_bytes != 0},
                     {".float_mode", kKeepsDenormalsBut32Bit},
                     {".ieee_mode", false},
                     {".dx10_clamp", true},
                     {".mem_ordered", true},
                     {".wgp_mode", false},
                     {".user_sgprs", static_cast<uint32_t>(shader.user_data.size())},
                     {".user_data_reg_map", ArrayOf(user_data)}};
  if (shader.stage == HardwareStage::kCompute)
    entries.emplace_back(".threadgroup_dimensions", ArrayOf(state.group_size));
  if (shader.stage <= HardwareStage::kGeometry)
    entries.emplace_back(".offchip_lds_en", state.tessellation.patches != 0);
  return Packed::Map(entries);
}

void AddHullRegisters(const Shader& shader, const PipelineState::Tessellation& state,
                      Entries& registers) {
  registers.insert(
      registers.end(),
      {{".ls_vgpr_comp_cnt", std::max(LastFixedVgpr(shader, 2, 4), 1U)},
       {".vgt_ls_hs_config",
        Packed::Map({{".num_patches", state.patches}, {".hs_num_output_cp", state.output_points}})},
       {".vgt_tf_param", Packed::Map({{".type", state.domain},
                                      {".partitioning", state.partitioning},
                                      {".topology", state.topology}})}});
}

Packed VertexOutputControl(const PipelineState::Positions& state) {
  constexpr const char* kClipKeys[] = {".clip_dist_ena_0", ".clip_dist_ena_1", ".clip_dist_ena_2",
                                       ".clip_dist_ena_3", ".clip_dist_ena_4", ".clip_dist_ena_5",
                                       ".clip_dist_ena_6", ".clip_dist_ena_7"};
  constexpr const char* kCullKeys[] = {".cull_dist_ena_0", ".cull_dist_ena_1", ".cull_dist_ena_2",
                                       ".cull_dist_ena_3", ".cull_dist_ena_4", ".cull_dist_ena_5",
                                       ".cull_dist_ena_6", ".cull_dist_ena_7"};
  const uint32_t distances = state.clip_distances + state.cull_distances;
  Entries entries = {{".use_vtx_point_size", (state.misc_channels & 1) != 0},
                     {".use_vtx_render_target_indx", (state.misc_channels & 4) != 0},
                     {".use_vtx_viewport_indx", (state.misc_channels & 8) != 0},
                     {".vs_out_misc_vec_ena", state.misc_channels != 0},
                     {".vs_out_misc_side_bus_ena", state.exports > 1},
                     {".vs_out_cc_dist0_vec_ena", distances > 0},
                     {".vs_out_cc_dist1_vec_ena", distances > 4}};
  for (uint32_t index = 0; index < distances; ++index) {
    entries.emplace_back((index < state.clip_distances ? kClipKeys : kCullKeys)[index], true);
  }
  return Packed::Map(entries);
}

void AddPrimitiveRegisters(const Shader& shader, const PipelineState& state, Entries& registers) {
  constexpr uint32_t kFourComponents = 4;
  const PipelineState::Primitives& group = state.primitives;
  const bool tessellates = state.tessellation.patches != 0;
  const bool reads_patch_id = tessellates && shader.Uses(kFirstFixedVgpr + 8);
  const uint32_t instances = group.group_per_invocation ? 1 : group.invocations;
  std::vector<uint32_t> position_formats(state.positions.exports, kFourComponents);
  position_formats.resize(5);
  registers.insert(
      registers.end(),
      {{".vgt_shader_stages_en", Packed::Map({{".ls_stage_en", uint32_t{tessellates}},
                                              {".hs_stage_en", tessellates},
                                              {".dynamic_hs", tessellates},
                                              {".es_stage_en", tessellates ? 1U : 2U},
                                              {".gs_stage_en", group.has_shader},
                                              {".primgen_en", true},
                                              {".primgen_passthru_en", group.passthrough}})},
       {".es_vgpr_comp_cnt", LastFixedVgpr(shader, 5, 4)},
       {".gs_vgpr_comp_cnt", std::min(LastFixedVgpr(shader, 0, 5), 3U)},
       {".vgt_gs_onchip_cntl",
        Packed::Map({{".es_verts_per_subgroup", group.input_vertices},
                     {".gs_prims_per_subgroup", group.input_primitives},
                     {".gs_inst_prims_per_subgrp", group.input_primitives * instances}})},
       {".max_verts_per_subgroup", group.output_vertices},
       {".ge_ngg_subgrp_cntl", Packed::Map({{".prim_amp_factor", group.max_vertices}})},
       {".vgt_esgs_ring_itemsize", group.vertex_dwords},
       {".vgt_gs_max_vert_out", group.max_vertices},
       {".vgt_primitive_id_en", group.exports_id || reads_patch_id},
       {".ngg_disable_provok_reuse", group.exports_id},
       {".spi_shader_idx_format", 1U},
       {".spi_shader_pos_format", ArrayOf(position_formats)},
       {".spi_vs_out_config",
        Packed::Map({{".no_pc_export", state.parameters.empty()},
                     {".vs_export_count", std::max<uint32_t>(state.parameters.size(), 1) - 1}})},
       {".pa_cl_vs_out_cntl", VertexOutputControl(state.positions)}});
  if (!group.has_shader) return;
  constexpr const char* kOutputTypes[] = {"PointList", "PointList", "LineStrip", "TriStrip"};
  registers.insert(
      registers.end(),
      {{".vgt_gs_out_prim_type",
        Packed::Map({{".outprim_type", kOutputTypes[group.output_corners]}})},
       {".vgt_gs_instance_cnt",
        Packed::Map({{".enable", group.invocations > 1},
                     {".count", group.invocations},
                     {".en_max_vert_out_per_gs_instance", group.group_per_invocation}})}});
}

Packed PixelInputControls(const PipelineState& state) {
  constexpr uint32_t kNoParameter = 0x20;
  std::vector<Packed> controls;
  for (const PixelInput& input : state.pixel_inputs) {
    const auto parameter = std::ranges::find(state.parameters, input.slot);
    const uint32_t offset =
        parameter == state.parameters.end() ? kNoParameter : parameter - state.parameters.begin();
    controls.push_back(Packed::Map({{".offset", offset},
                                    {".flat_shade", input.flat},
                                    {".pt_sprite_tex", input.slot == kPointCoordSlot}}));
  }
  return Packed::Array(controls);
}

void AddPixelRegisters(const Shader& shader, const PipelineState& state, Entries& registers) {
  constexpr const char* kInputKeys[] = {
      ".persp_sample_ena",  ".persp_center_ena",  ".persp_centroid_ena",  ".persp_pull_model_ena",
      ".linear_sample_ena", ".linear_center_ena", ".linear_centroid_ena", ".line_stipple_tex_ena",
      ".pos_x_float_ena",   ".pos_y_float_ena",   ".pos_z_float_ena",     ".pos_w_float_ena",
      ".front_face_ena",    ".ancillary_ena",     ".sample_coverage_ena"};
  constexpr const char* kFormatKeys[] = {".col_0_export_format", ".col_1_export_format",
                                         ".col_2_export_format", ".col_3_export_format",
                                         ".col_4_export_format", ".col_5_export_format",
                                         ".col_6_export_format", ".col_7_export_format"};
  constexpr const char* kMaskKeys[] = {".output0_enable", ".output1_enable", ".output2_enable",
                                       ".output3_enable", ".output4_enable", ".output5_enable",
                                       ".output6_enable", ".output7_enable"};
  const PipelineState::Pixels& pixels = state.pixels;
  Entries inputs;
  for (uint32_t index = 0; index < std::size(kInputKeys); ++index) {
    if (shader.Uses(kPerspectiveSample + index)) inputs.emplace_back(kInputKeys[index], true);
  }
  Entries formats;
  Entries masks;
  for (size_t target = 0; target < pixels.color_channels.size(); ++target) {
    if (pixels.color_channels[target] == 0) continue;
    formats.emplace_back(kFormatKeys[formats.size()], kFourFloats);
    masks.emplace_back(kMaskKeys[target], uint32_t{pixels.color_channels[target]});
  }
  // A wave's valid mask needs export memory to travel in.
  if (formats.empty() && pixels.kills && pixels.depth_channels == 0)
    formats.emplace_back(kFormatKeys[0], 1U);
  // Otherwise the hardware leaves the centroid's registers unwritten where it is the centre.
  const bool reads_centroid = shader.Uses(kPerspectiveCentroid) || shader.Uses(kLinearCentroid);
  const bool runs_late = pixels.writes_memory && !pixels.early_tests;
  registers.insert(
      registers.end(),
      {{".spi_ps_input_ena", Packed::Map(inputs)},
       {".spi_ps_input_addr", Packed::Map(inputs)},
       {".spi_ps_input_cntl", PixelInputControls(state)},
       {".spi_ps_in_control",
        Packed::Map({{".num_interps", static_cast<uint32_t>(state.pixel_inputs.size())},
                     {".bc_optimize_disable", reads_centroid}})},
       {".spi_baryc_cntl", Packed::Map({{".front_face_all_bits", true},
                                        {".pos_float_location", pixels.per_sample ? 2U : 0U}})},
       {".ps_iter_sample", pixels.per_sample},
       {".spi_shader_col_format", Packed::Map(formats)},
       {".cb_shader_mask", Packed::Map(masks)},
       {".spi_shader_z_format", pixels.depth_channels > 1 ? kFourFloats : pixels.depth_channels},
       {".db_shader_control",
        Packed::Map({{".z_export_enable", (pixels.depth_channels & 1) != 0},
                     {".stencil_test_val_export_enable", (pixels.depth_channels & 2) != 0},
                     {".mask_export_enable", (pixels.depth_channels & 4) != 0},
                     {".kill_enable", pixels.kills},
                     {".z_order", runs_late ? 0U : 1U},
                     {".depth_before_shader", pixels.early_tests},
                     {".pre_shader_depth_coverage_enable", pixels.covers_after_tests},
                     {".exec_on_hier_fail", runs_late},
                     {".exec_on_noop", pixels.writes_memory}})}});
}

Entries RegistersOf(std::span<const Shader> shaders, const PipelineState& state) {
  Entries registers;
  for (const Shader& shader : shaders) {
    if (shader.stage == HardwareStage::kHull)
      AddHullRegisters(shader, state.tessellation, registers);
    if (shader.stage == HardwareStage::kGeometry) AddPrimitiveRegisters(shader, state, registers);
    if (shader.stage == HardwareStage::kPixel) AddPixelRegisters(shader, state, registers);
    if (shader.stage != HardwareStage::kCompute) continue;
    registers = {{".tgid_x_en", shader.Uses(kGroupIdX)},
                 {".tgid_y_en", shader.Uses(kGroupIdY)},
                 {".tgid_z_en", shader.Uses(kGroupIdZ)},
                 {".tg_size_en", shader.Uses(kGroupInfo)},
                 {".tidig_comp_cnt", LastFixedVgpr(shader, 0, 3)}};
  }
  return registers;
}

Packed ResourceAbi(const PipelineState& state) {
  std::vector<Packed> bindings;
  for (const Binding& entry : state.bindings) {
    bindings.push_back(Packed::Map({{".set", entry.set},
                                    {".binding", entry.binding},
                                    {".offset", entry.offset},
                                    {".stride", entry.stride},
                                    {".count", entry.count}}));
  }
  std::vector<uint32_t> input_slots;
  for (const PixelInput& input : state.pixel_inputs) input_slots.push_back(input.slot);
  return Packed::Map({{".version", kAbiVersion},
                      {".bindings", Packed::Array(bindings)},
                      {".parameter_slots", ArrayOf(state.parameters)},
                      {".pixel_input_slots", ArrayOf(input_slots)}});
}

const char* PipelineType(std::span<const Shader> shaders, const PipelineState& state) {
  if (shaders[0].stage == HardwareStage::kCompute) return "Cs";
  return state.tessellation.patches != 0 ? "NggTess" : "Ngg";
}

}  // namespace

std::string WriteMetadata(std::span<const Shader> shaders,
                          std::span<const StageStatistics> statistics, const PipelineState& state) {
  constexpr const char* kApiKeys[] = {".vertex", ".hull", ".domain", ".geometry",
                                      ".task",   ".mesh", ".pixel",  ".compute"};
  Entries hardware;
  Entries api;
  for (size_t index = 0; index < shaders.size(); ++index) {
    const char* key = kHardwareKeys[static_cast<size_t>(shaders[index].stage)];
    hardware.emplace_back(key, HardwareStageOf(shaders[index], statistics[index], state));
    for (const ir::Stage stage : shaders[index].sources) {
      api.emplace_back(kApiKeys[static_cast<size_t>(stage)],
                       Packed::Map({{".hardware_mapping", Packed::Array({key})}}));
    }
  }
  const bool computes = shaders[0].stage == HardwareStage::kCompute;
  const Packed pipeline = Packed::Map({{".api", "Vulkan"},
                                       {".type", PipelineType(shaders, state)},
                                       {".shaders", Packed::Map(api)},
                                       {".hardware_stages", Packed::Map(hardware)},
                                       {computes ? ".compute_registers" : ".graphics_registers",
                                        Packed::Map(RegistersOf(shaders, state))}});
  return Packed::Map({{"amdpal.version", Packed::Array({3U, 0U})},
                      {"amdpal.pipelines", Packed::Array({pipeline})},
                      {"glsl_link.abi", ResourceAbi(state)}})
      .bytes();
}

}  // namespace glsl_link::codegen::rdna
