#include "tools/emulator/geometry.h"

#include <algorithm>
#include <utility>

namespace glsl_link::emulator {
namespace {

// The VGPRs of one thread, by number.
using ThreadInputs = std::map<uint32_t, uint32_t>;

// The threads of a merged stage's two parts.
struct MergedThreads {
  std::vector<ThreadInputs> first, second;
};

uint32_t ThreadsInWave(size_t threads, size_t wave) {
  return std::min<size_t>(threads - std::min(threads, wave * kLanes), kLanes);
}

// `sgpr2` and `sgpr4` are the same for the whole group. Exec is not set.
std::deque<Wave> RunMerged(Host& host, const std::string& stage, Group& group,
                           const MergedThreads& threads, size_t thread_count, uint32_t sgpr2,
                           uint32_t sgpr4) {
  std::deque<Wave> waves;
  const uint32_t wave_count =
      (std::max({thread_count, threads.first.size(), threads.second.size()}) + kLanes - 1) / kLanes;
  for (uint32_t index = 0; index < wave_count; ++index) {
    const uint32_t info = ThreadsInWave(threads.first.size(), index) |
                          ThreadsInWave(threads.second.size(), index) << 8 | index << 24 |
                          wave_count << 28;
    host.StartWave(stage, group, waves, std::array{sgpr2, info, sgpr4});
  }
  for (const std::vector<ThreadInputs>* part : {&threads.first, &threads.second}) {
    for (size_t thread = 0; thread < part->size(); ++thread) {
      for (const auto& [vgpr, value] : (*part)[thread]) {
        if (vgpr < group.vgpr_count)
          waves[thread / kLanes].SetVector(kVgpr0 + vgpr, thread % kLanes, value);
      }
    }
  }
  RunGroup(waves);
  return waves;
}

class GeometryEngine {
 public:
  explicit GeometryEngine(Host& host) : host_(host), object_(host.object), scene_(host.scene) {}

  std::vector<Primitive> Run(const Tessellator& tessellator) {
    for (instance_ = 0; instance_ < scene_.instance_count; ++instance_) RunInstance(tessellator);
    return std::move(primitives_);
  }

 private:
  static constexpr uint32_t kFactorOffset = 0x200;
  static constexpr uint32_t kOutputOffset = 0x400;

  void RunInstance(const Tessellator& tessellator) {
    if (object_.HasStage("hs")) {
      const uint32_t patches = scene_.vertex_count / scene_.patch_size;
      const uint32_t step = object_.Register("vgt_ls_hs_config.num_patches");
      for (uint32_t first = 0; first < patches; first += step)
        RunPatches(first, std::min(step, patches - first), tessellator);
    } else {
      std::vector<ThreadInputs> vertices;
      std::vector<uint32_t> ids;
      for (uint32_t vertex = 0; vertex < scene_.vertex_count; ++vertex) {
        vertices.push_back(Enabled({{5, vertex}, {8, instance_}}, 5, "es_vgpr_comp_cnt"));
        ids.push_back(vertex / scene_.primitive_size);
      }
      RunPrimitives(vertices, ids, scene_.primitive_size);
    }
  }

  // Only as many VGPRs after `first` are loaded as the register of that name asks for.
  ThreadInputs Enabled(ThreadInputs inputs, uint32_t first, const std::string& count) const {
    inputs.erase(inputs.upper_bound(first + object_.Register(count)), inputs.end());
    return inputs;
  }

  void RunPatches(uint32_t first, uint32_t count, const Tessellator& tessellator) {
    MergedThreads threads;
    for (uint32_t patch = 0; patch < count; ++patch) {
      for (uint32_t point = 0; point < scene_.patch_size; ++point) {
        const uint32_t relative = patch * scene_.patch_size + point;
        threads.first.push_back(
            Enabled({{2, first * scene_.patch_size + relative}, {3, relative}, {5, instance_}}, 2,
                    "ls_vgpr_comp_cnt"));
      }
      for (uint32_t point = 0; point < object_.Register("vgt_ls_hs_config.hs_num_output_cp");
           ++point) {
        threads.second.push_back({{0, first + patch}, {1, patch | point << 8}});
      }
    }
    Group group = host_.StartGroup("hs");
    RunMerged(host_, "hs", group, threads, 0, kOutputOffset, kFactorOffset);

    TessellatorInput input{object_.Register("vgt_tf_param.type"),
                           object_.Register("vgt_tf_param.partitioning"),
                           object_.Register("vgt_tf_param.topology")};
    input.factors.resize(count, std::vector<uint32_t>(2 + 2 * input.domain));
    uint64_t address = host_.factor_ring + kFactorOffset;
    for (std::vector<uint32_t>& factors : input.factors) {
      for (uint32_t& factor : factors)
        factor = host_.memory.Word(std::exchange(address, address + 4));
    }
    std::vector<ThreadInputs> vertices;
    std::vector<uint32_t> ids;
    for (const DomainPoint& point : tessellator(input)) {
      vertices.push_back(
          Enabled({{5, point.u}, {6, point.v}, {7, point.patch}, {8, first + point.patch}}, 5,
                  "es_vgpr_comp_cnt"));
      ids.push_back(first + point.patch);
    }
    RunPrimitives(vertices, ids, std::min(input.topology + 1, 3U));
  }

  // `ids` gives each vertex's primitive number. No vertex is shared.
  void RunPrimitives(std::span<const ThreadInputs> vertices, std::span<const uint32_t> ids,
                     uint32_t corners) {
    const size_t step =
        corners * std::min(object_.Register("vgt_gs_onchip_cntl.gs_prims_per_subgroup"),
                           object_.Register("vgt_gs_onchip_cntl.es_verts_per_subgroup") / corners);
    const uint32_t invocations = std::max(object_.Register("vgt_gs_instance_cnt.count"), 1U);
    const bool runs_apart =
        object_.Register("vgt_gs_instance_cnt.en_max_vert_out_per_gs_instance") != 0;
    for (size_t first = 0; first < vertices.size(); first += step) {
      const std::span<const ThreadInputs> own =
          vertices.subspan(first, std::min(step, vertices.size() - first));
      MergedThreads threads{{own.begin(), own.end()}, {}};
      for (uint32_t corner = 0; corner < own.size(); corner += corners) {
        for (uint32_t invocation = 0; invocation < invocations; ++invocation) {
          threads.second.push_back(
              PrimitiveInputs(corner, corners, ids[first + corner], invocation));
          if (runs_apart)
            RunPrimitiveGroup({threads.first, std::exchange(threads.second, {})}, corners);
        }
      }
      if (!runs_apart) RunPrimitiveGroup(threads, corners);
    }
  }

  ThreadInputs PrimitiveInputs(uint32_t first, uint32_t corners, uint32_t id,
                               uint32_t invocation) const {
    ThreadInputs inputs = {{0, 0}, {1, 0}, {2, id}, {3, invocation}, {4, 0}};
    for (uint32_t corner = 0; corner < corners; ++corner) {
      if (object_.Register("vgt_shader_stages_en.primgen_passthru_en") != 0) {
        inputs[0] |= (first + corner) << (10 * corner);
      } else {
        inputs[corner < 4 ? corner / 2 : 4] |=
            (first + corner) * object_.Register("vgt_esgs_ring_itemsize") << (16 * (corner % 2));
      }
    }
    return object_.Register("gs_vgpr_comp_cnt") == 3 ? inputs
                                                     : Enabled(inputs, 0, "gs_vgpr_comp_cnt");
  }

  void RunPrimitiveGroup(const MergedThreads& threads, uint32_t corners) {
    uint32_t vertex_count = threads.first.size();
    const auto type = object_.strings.find(".graphics_registers.vgt_gs_out_prim_type.outprim_type");
    if (type != object_.strings.end()) {
      vertex_count = threads.second.size() * object_.Register("ge_ngg_subgrp_cntl.prim_amp_factor");
      corners = type->second == "PointList" ? 1 : type->second == "LineStrip" ? 2 : 3;
    }
    Group group = host_.StartGroup("gs");
    const std::deque<Wave> waves =
        RunMerged(host_, "gs", group, threads, vertex_count,
                  vertex_count << 12 | threads.second.size() << 22, kOutputOffset);
    const uint32_t allocation = group.export_allocation.value_or(0);
    if ((allocation & 0xfff) > object_.Register("max_verts_per_subgroup"))
      throw Fault("the group allocates too many vertices");
    std::vector<Vertex> vertices;
    for (uint32_t thread = 0; thread < (allocation & 0xfff); ++thread)
      vertices.push_back(VertexOf(waves.at(thread / kLanes), thread % kLanes));
    for (uint32_t thread = 0; thread < allocation >> 12; ++thread) {
      const uint32_t packed = Exported(waves.at(thread / kLanes), "prim", thread % kLanes)[0];
      if (packed >> 31 != 0) continue;
      Primitive& primitive = primitives_.emplace_back();
      for (uint32_t corner = 0; corner < corners; ++corner) {
        const uint32_t index = packed >> (10 * corner) & 0x1ff;
        if (index >= vertices.size())
          throw Fault("a primitive names a vertex that is not allocated");
        primitive.push_back(vertices[index]);
      }
    }
  }

  static Channels Exported(const Wave& wave, const std::string& target, uint32_t lane) {
    const auto found = wave.exports.find(target);
    if (found == wave.exports.end() || (found->second.lanes >> lane & 1) == 0)
      throw Fault("a lane does not export " + target);
    Channels values = found->second.values[lane];
    ForEachLane(~found->second.channel_mask & 15,
                [&](uint32_t channel) { values[channel] = kGarbage; });
    return values;
  }

  Vertex VertexOf(const Wave& wave, uint32_t lane) const {
    Vertex vertex;
    std::string last;
    for (uint32_t index = 0;
         object_.Register("spi_shader_pos_format." + std::to_string(index)) != 0; ++index) {
      last = "pos" + std::to_string(index);
      vertex[last] = Exported(wave, last, lane);
    }
    if (!wave.exports.at(last).done) throw Fault("the last position export is not marked done");
    const uint32_t parameters = object_.Register("spi_vs_out_config.vs_export_count") + 1 -
                                object_.Register("spi_vs_out_config.no_pc_export");
    for (uint32_t index = 0; index < parameters; ++index) {
      const std::string target = "param" + std::to_string(index);
      vertex[target] = Exported(wave, target, lane);
    }
    return vertex;
  }

  Host& host_;
  const Object& object_;
  const render::Scene& scene_;
  uint32_t instance_ = 0;
  std::vector<Primitive> primitives_;
};

}  // namespace

std::vector<Primitive> RunGeometry(Host& host, const Tessellator& tessellator) {
  return GeometryEngine(host).Run(tessellator);
}

}  // namespace glsl_link::emulator
