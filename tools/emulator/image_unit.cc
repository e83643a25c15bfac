#include <algorithm>
#include <cmath>

#include "tools/emulator/texture.h"
#include "tools/emulator/wave.h"

namespace glsl_link::emulator {
namespace {

template <size_t kCount>
std::array<uint32_t, kCount> ReadDescriptor(Wave& wave, const Operand& operand) {
  std::array<uint32_t, kCount> words;
  for (uint32_t index = 0; index < kCount; ++index)
    words[index] = wave.Scalar(operand.first + index);
  return words;
}

const Operand& ResourceOf(const Instruction& instruction) {
  return *std::ranges::find_if(instruction.operands,
                               [](const Operand& operand) { return !operand.is_vgpr(); });
}

class ImageInstruction {
 public:
  ImageInstruction(Wave& wave, const Instruction& instruction)
      : wave_(wave),
        instruction_(instruction),
        name_(instruction.name),
        data_(instruction.operands[0]),
        texture_(wave.group.memory, ReadDescriptor<8>(wave, ResourceOf(instruction))),
        channels_(instruction.Number("dmask").value_or(0)) {
    constexpr const char* kDimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                           "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    if (instruction.modifiers.at("dim") !=
        std::string("SQ_RSRC_IMG_") + kDimensions[texture_.type() - kImage1D]) {
      throw Fault("the image has other dimensions");
    }
    for (const Operand* operand = &data_ + 1; operand->is_vgpr(); ++operand) {
      for (uint32_t index = 0; index < operand->count; ++index)
        address_.push_back(operand->first + index);
    }
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = name_.find('_', start);
      words_.push_back(std::string_view(name_).substr(start, end - start));
    }
    const uint32_t type = texture_.type();
    is_layered_ = type == kImageCube || type == kImage1DArray || type == kImage2DArray ||
                  type == kImage2DMultisampledArray;
  }

  void Run() {
    const bool samples = &ResourceOf(instruction_) != &instruction_.operands.back();
    if (samples && !Has("l") && !Has("lz") && !Has("d")) {
      const uint64_t split = wave_.NeedWholeQuads();
      if (texture_.levels() > 1 || name_ == "image_get_lod") wave_.undefined_lanes |= split;
    }
    std::array<Channels, kLanes> results;
    ForEachLane(wave_.exec(), [&](uint32_t lane) {
      results[lane] = samples ? SampleLane(lane) : AccessLane(lane);
    });
    if (Has("store") || (Has("atomic") && !instruction_.Has("glc"))) return;
    ForEachLane(wave_.exec(), [&](uint32_t lane) {
      uint32_t next = data_.first;
      ForEachLane(Has("gather4") ? 15 : channels_,
                  [&](uint32_t channel) { wave_.SetVector(next++, lane, results[lane][channel]); });
      if (instruction_.Has("tfe")) wave_.SetVector(next, lane, 0);  // Every texel is resident.
    });
    wave_.Issue(Wave::Queue::kVectorLoads, data_.first, data_.count);
  }

 private:
  // Whether `part` is one of the words of the instruction's name.
  bool Has(std::string_view part) const { return std::ranges::count(words_, part) != 0; }

  uint32_t AddressWord(size_t index, uint32_t lane) const {
    if (index >= address_.size()) throw Fault("the address is too short");
    return wave_.Vector(address_[index], lane);
  }

  Channels AccessLane(uint32_t lane) const {
    if (Has("resinfo")) {
      const Texel size = texture_.SizeOf(AddressWord(0, lane));
      return {static_cast<uint32_t>(size[0]), static_cast<uint32_t>(size[1]),
              static_cast<uint32_t>(size[2]), texture_.levels()};
    }
    Texel texel{};
    const uint32_t count = texture_.axes() + (is_layered_ ? 1 : 0);
    for (uint32_t axis = 0; axis < count; ++axis) texel[axis] = AddressWord(axis, lane);
    // A scene's samples are all alike.
    if (texture_.type() >= kImage2DMultisampled) AddressWord(count, lane);
    const uint32_t level = Has("mip") ? AddressWord(count, lane) : 0;
    if (Has("load")) return texture_.Fetch(texel, level);
    Channels data{};
    for (uint32_t index = 0; index < data_.count; ++index)
      data[index] = wave_.Vector(data_.first + index, lane);
    const std::span<uint8_t> bytes = texture_.BytesOf(texel, level);
    if (Has("atomic")) return {static_cast<uint32_t>(ApplyAtomic(name_, bytes, data[0], data[1]))};
    texture_.format().Pack(data, bytes);
    return {};
  }

  // The address is: offset, bias, reference, gradients, coordinates, layer, level or clamp.
  Channels SampleLane(uint32_t lane) const {
    const Sampler sampler(ReadDescriptor<4>(wave_, instruction_.operands.back()));
    size_t next = 0;
    const auto take = [&]() -> double { return AsFloat(AddressWord(next++, lane)); };
    Lookup lookup;
    const uint32_t offsets = Has("o") ? AddressWord(next++, lane) : 0;
    for (uint32_t axis = 0; axis < 3; ++axis)
      lookup.offset[axis] = static_cast<int32_t>(offsets << (26 - 8 * axis)) >> 26;
    const double bias = Has("b") ? take() : 0;
    if (Has("c")) lookup.reference = take();
    Point gradients[2] = {};
    for (Point& gradient : gradients) {
      for (uint32_t axis = 0; Has("d") && axis < texture_.axes(); ++axis) gradient[axis] = take();
    }
    for (uint32_t axis = 0; axis < texture_.axes(); ++axis) {
      for (uint32_t step = 1; step <= 2 && !Has("d"); ++step)
        gradients[step - 1][axis] = Difference(next, lane, step);
      lookup.point[axis] = take() - (texture_.type() == kImageCube ? 1 : 0);
    }
    if (is_layered_ && name_ != "image_get_lod") lookup.layer = LayerOf(take());
    double lod = Has("lz") ? 0 : Has("l") ? take() : LodOf(gradients) + bias;
    if (Has("cl")) lod = std::fmax(lod, take());
    if (name_ == "image_get_lod")
      return {AsBits(std::fmin(std::fmax(lod, 0), texture_.levels() - 1)), AsBits(lod)};
    return Has("gather4") ? texture_.Gather(sampler, lookup, std::countr_zero(channels_))
                          : texture_.Sample(sampler, lookup, lod);
  }

  // A cube's is its face plus eight times its number.
  int64_t LayerOf(double coordinate) const {
    const auto layer = static_cast<int64_t>(std::fmin(std::fmax(coordinate, 0), 1e9));
    if (texture_.type() != kImageCube) return layer;
    return std::min(layer / 8, texture_.SizeOf(0)[2] / 6 - 1) * 6 + std::min<int64_t>(layer % 8, 5);
  }

  double Difference(size_t index, uint32_t lane, uint32_t step) const {
    const auto in = [&](uint32_t other) {
      return AsFloat(wave_.Peek(address_.at(index), other).value_or(0));
    };
    return in(lane / 4 * 4 + step) - in(lane / 4 * 4);
  }

  double LodOf(std::span<const Point> gradients) const {
    const Texel size = texture_.SizeOf(0);
    double longest = 0;
    for (const auto& [x, y, z] : gradients) {
      longest = std::max(
          longest, std::hypot(x * static_cast<double>(size[0]), y * static_cast<double>(size[1]),
                              z * static_cast<double>(size[2])));
    }
    return std::log2(longest);
  }

  Wave& wave_;
  const Instruction& instruction_;
  const std::string& name_;
  const Operand& data_;
  Texture texture_;
  uint32_t channels_;
  std::vector<std::string_view> words_;
  std::vector<uint32_t> address_;  // Its registers.
  bool is_layered_ = false;
};

}  // namespace

void ExecuteImage(Wave& wave, const Instruction& instruction) {
  ImageInstruction(wave, instruction).Run();
}

}  // namespace glsl_link::emulator
