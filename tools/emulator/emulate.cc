#include "tools/emulator/emulate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/emulator/raster.h"

namespace glsl_link::emulator {
namespace {

void Dispatch(Host& host) {
  const Object& object = host.object;
  const auto control = [&](const std::string& key) {
    return object.Number(".compute_registers." + key);
  };
  const auto side = [&](uint32_t axis) {
    return object.OfStage("cs", "threadgroup_dimensions." + std::to_string(axis));
  };
  const uint32_t threads = side(0) * side(1) * side(2);
  for (uint32_t number = 0; number < host.scene.group_count; ++number) {
    Group group = host.StartGroup("cs");
    std::deque<Wave> waves;
    for (uint32_t first = 0; first < threads; first += kLanes) {
      const uint32_t index = first / kLanes;
      const std::pair<const char*, uint32_t> offered[] = {
          {"tgid_x_en", number},
          {"tgid_y_en", 0},
          {"tgid_z_en", 0},
          {"tg_size_en", (threads + kLanes - 1) / kLanes | index << 6 | index << 20}};
      std::vector<uint32_t> sgprs;
      for (const auto& [key, value] : offered) {
        if (control(key) != 0) sgprs.push_back(value);
      }
      Wave& wave = host.StartWave("cs", group, waves, sgprs);
      wave.SetScalar(kExec, FirstLanes(threads - first), 2);
      ForEachLane(wave.exec(), [&](uint32_t lane) {
        for (uint32_t axis = 0, rest = first + lane;
             axis <= control("tidig_comp_cnt") && axis < group.vgpr_count; rest /= side(axis++)) {
          wave.SetVector(kVgpr0 + axis, lane, rest % side(axis));
        }
      });
    }
    RunGroup(waves);
  }
}

class PixelEngine {
 public:
  explicit PixelEngine(Host& host) : host_(host), object_(host.object), size_(host.scene.size) {
    for (const render::Target& target : host.scene.targets) {
      emulation_.frame.push_back(
          render::TargetOutput(target, std::vector<uint32_t>(size_t{4} * size_ * size_)));
    }
    emulation_.frame.push_back(
        {.name = "depth", .words = std::vector<uint32_t>(size_t{size_} * size_)});
    for (const render::Output& output : emulation_.frame)
      emulation_.unspecified[output.name].resize(output.words.size());
  }

  void Draw(const Primitive& primitive) {
    const Rasterizer rasterizer(object_, primitive, size_);
    std::vector<Pixel> pixels;
    for (uint32_t quad = 0; quad < size_ * size_ / 4; ++quad) {
      const uint32_t left = 2 * quad % size_;
      const uint32_t top = 2 * quad / size_ * 2;
      if (!rasterizer.MayTouch(left, top)) continue;
      for (uint32_t lane = 0; lane < 4; ++lane) {
        const uint32_t x = left + lane % 2;
        const uint32_t y = top + lane / 2;
        pixels.push_back({rasterizer.At(x, y), x, y, rasterizer.is_front()});
        if (pixels.back().doubtful) LeaveOpen(pixels.back());
      }
      if (std::ranges::none_of(std::span(pixels).last(4), &Pixel::covered))
        pixels.resize(pixels.size() - 4);
      if (pixels.size() == kLanes) Shade(primitive, std::exchange(pixels, {}));
    }
    if (!pixels.empty()) Shade(primitive, pixels);
  }

  Emulation Finish() { return std::move(emulation_); }

 private:
  struct Pixel : Fragment {
    uint32_t x = 0, y = 0;
    bool is_front = true;
  };
  static constexpr uint32_t kPrimitiveMask = 0x1234;

  void LeaveOpen(const Pixel& pixel) {
    for (const render::Output& output : emulation_.frame) {
      const size_t first = size_t{pixel.y * size_ + pixel.x} * output.words_per_item;
      for (size_t word = 0; word < output.words_per_item; ++word)
        emulation_.unspecified[output.name][first + word] = true;
    }
  }

  std::array<uint32_t, 3> ParameterOf(const Primitive& primitive, uint32_t attribute,
                                      uint32_t channel) const {
    const auto control = [&](const char* key) {
      return object_.Register("spi_ps_input_cntl." + std::to_string(attribute) + key);
    };
    if (attribute >= object_.Register("spi_ps_in_control.num_interps"))
      throw Fault("the attribute is not set up");
    if (control(".pt_sprite_tex") != 0)
      return {0, channel == 0 ? AsBits(1) : 0, channel == 1 ? AsBits(1) : 0};
    const std::string target = "param" + std::to_string(control(".offset"));
    std::array<uint32_t, 3> parameter = {primitive[0].at(target)[channel]};
    for (size_t corner = 1; corner < primitive.size() && control(".flat_shade") == 0; ++corner) {
      parameter[corner] =
          AsBits(AsFloat(primitive[corner].at(target)[channel]) - AsFloat(parameter[0]));
    }
    return parameter;
  }

  // One sample a pixel, so the centre, the centroid and the sample are one place.
  void LoadInputs(Wave& wave, const std::vector<Pixel>& pixels) const {
    constexpr const char* kInputs[] = {
        "persp_sample",    "persp_center", "persp_centroid", "linear_sample", "linear_center",
        "linear_centroid", "pos_x_float",  "pos_y_float",    "pos_z_float",   "pos_w_float",
        "front_face",      "ancillary",    "sample_coverage"};
    uint32_t next = kVgpr0;
    for (size_t input = 0; input < std::size(kInputs); ++input) {
      if (object_.Register(std::string("spi_ps_input_ena.") + kInputs[input] + "_ena") == 0)
        continue;
      // Where the centroid is the centre, the hardware only sends it if it is told to.
      const bool is_sent = !std::string_view(kInputs[input]).ends_with("centroid") ||
                           object_.Register("spi_ps_in_control.bc_optimize_disable") != 0;
      for (uint32_t lane = 0; is_sent && lane < pixels.size(); ++lane) {
        const Pixel& pixel = pixels[lane];
        const Point& weights = input < 3 ? pixel.perspective : pixel.linear;
        const uint32_t others[] = {AsBits(pixel.x + 0.5),    AsBits(pixel.y + 0.5),
                                   AsBits(pixel.depth),      AsBits(pixel.w),
                                   pixel.is_front ? 1U : 0U, 0,
                                   pixel.covered ? 1U : 0U};
        wave.SetVector(next, lane, input < 6 ? AsBits(weights[1]) : others[input - 6]);
        if (input < 6) wave.SetVector(next + 1, lane, AsBits(weights[2]));
      }
      next += input < 6 ? 2 : 1;
    }
  }

  void Shade(const Primitive& primitive, const std::vector<Pixel>& pixels) {
    uint64_t covered = 0;
    for (size_t lane = 0; lane < pixels.size(); ++lane)
      covered |= uint64_t{pixels[lane].covered} << lane;
    Group group = host_.StartGroup("ps");
    std::deque<Wave> waves;
    Wave& wave = host_.StartWave("ps", group, waves, std::array{kPrimitiveMask});
    wave.pixel = {kPrimitiveMask, [&](uint32_t attribute, uint32_t channel) {
                    return ParameterOf(primitive, attribute, channel);
                  }};
    wave.SetScalar(kExec, covered, 2);
    LoadInputs(wave, pixels);
    RunGroup(waves);

    const auto last = std::ranges::find_if(wave.exports, [](const auto& entry) {
      return entry.second.done && entry.second.valid_mask;
    });
    if (last == wave.exports.end()) throw Fault("no export is marked done, with the valid mask");
    const uint64_t valid = last->second.lanes;
    if ((valid & ~covered) != 0) throw Fault("a helper lane is exported");
    if (valid != covered && object_.Register("db_shader_control.kill_enable") == 0)
      throw Fault("pixels are killed without kill_enable");
    if (object_.Register("db_shader_control.depth_before_shader") != 0) {
      ForEachLane(covered, [&](uint32_t lane) { WriteDepth(pixels[lane], pixels[lane].depth); });
    }
    ForEachLane(valid, [&](uint32_t lane) { WritePixel(wave, lane, pixels[lane]); });
    ForEachLane(covered & wave.undefined_lanes, [&](uint32_t lane) { LeaveOpen(pixels[lane]); });
  }

  void WriteDepth(const Pixel& pixel, double depth) {
    emulation_.frame.back().words[pixel.y * size_ + pixel.x] = AsBits(std::clamp(depth, 0.0, 1.0));
  }

  void WritePixel(const Wave& wave, uint32_t lane, const Pixel& pixel) {
    const auto enabled = [&](const std::string& key) {
      return object_.Register("db_shader_control." + key) != 0;
    };
    if (enabled("mask_export_enable") && (wave.exports.at("mrtz").values[lane][2] & 1) == 0) return;
    if (!enabled("depth_before_shader"))
      WriteDepth(pixel, enabled("z_export_enable")
                            ? AsFloat(wave.exports.at("mrtz").values[lane][0])
                            : pixel.depth);
    for (size_t index = 0; index < host_.scene.targets.size(); ++index) {
      const render::Target& target = host_.scene.targets[index];
      render::Output& output = emulation_.frame[index];
      // Exports are numbered among the targets that are written.
      const auto mask = [&](uint32_t location) {
        return object_.Register("cb_shader_mask.output" + std::to_string(location) + "_enable");
      };
      uint32_t rank = 0;
      for (uint32_t lower = 0; lower < target.location; ++lower) rank += mask(lower) != 0 ? 1 : 0;
      const uint32_t written = mask(target.location);
      for (uint32_t channel = 0; channel < target.components; ++channel) {
        const size_t word = size_t{4} * (pixel.y * size_ + pixel.x) + channel;
        const bool is_written = (written >> channel & 1) != 0;
        if (is_written)
          output.words[word] = wave.exports.at("mrt" + std::to_string(rank)).values[lane][channel];
        if (!is_written || ((wave.out_of_domain_lanes >> lane & 1) != 0 &&
                            !std::isfinite(AsFloat(output.words[word])))) {
          emulation_.unspecified[output.name][word] = true;
        }
      }
    }
  }

  Host& host_;
  const Object& object_;
  uint32_t size_;
  Emulation emulation_;
};

}  // namespace

Emulation Emulate(const Object& object, const render::Scene& scene, const Tessellator& tessellator,
                  Memory memory) {
  Host host(object, scene, std::move(memory));
  Emulation emulation;
  if (object.HasStage("cs")) {
    Dispatch(host);
  } else {
    PixelEngine engine(host);
    for (const Primitive& primitive : RunGeometry(host, tessellator)) engine.Draw(primitive);
    emulation = engine.Finish();
  }
  host.ReadBack(emulation.frame);
  return emulation;
}

}  // namespace glsl_link::emulator
