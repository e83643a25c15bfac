#include "tools/emulator/host.h"

#include <algorithm>

#include "tools/emulator/texture.h"
#include "tools/render/texel_format.h"

namespace glsl_link::emulator {
namespace {

using ResourceKind = render::Resource::Kind;
using Dwords = std::vector<uint32_t>;

constexpr uint64_t kScratchBase = 0x7fffffff000;

// Without a format it is raw, and its records are bytes.
Dwords DescribeBuffer(uint64_t address, size_t bytes, const Format* format = nullptr) {
  const uint32_t stride = format != nullptr ? format->bytes() : 0;
  const Format& read_as = format != nullptr ? *format : FormatNamed("r32f");
  const uint32_t bounds_check = format != nullptr ? 1 : 3;
  return {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32) | stride << 16,
          static_cast<uint32_t>(bytes / std::max(stride, 1U)),
          read_as.Swizzle() | read_as.number << 12 | 1 << 24 | bounds_check << 28};
}

uint32_t TypeOfImage(const render::Resource& resource) {
  const render::ImageLayout& image = resource.image;
  if (image.shape == render::Shape::kCube)
    return resource.kind == ResourceKind::kStorageImage ? kImage2DArray : kImageCube;
  if (image.shape == render::Shape::k3D) return kImage3D;
  if (image.shape == render::Shape::k1D) return image.arrayed ? kImage1DArray : kImage1D;
  if (image.multisampled) return image.arrayed ? kImage2DMultisampledArray : kImage2DMultisampled;
  return image.arrayed ? kImage2DArray : kImage2D;
}

Dwords DescribeImage(uint64_t address, const render::Resource& resource) {
  const render::ImageLayout& image = resource.image;
  const Format& format = FormatNamed(image.format);
  const uint32_t last_level = image.multisampled ? 2 : image.levels - 1;
  return {static_cast<uint32_t>(address >> 8),
          static_cast<uint32_t>(address >> 40) | format.number << 20 | (image.width - 1) << 30,
          (image.width - 1) >> 2 | (image.height - 1) << 14 | 1U << 31,
          format.Swizzle() | last_level << 16 | TypeOfImage(resource) << 28,
          image.depth * image.layers - 1,
          0,
          0,
          0};
}

Dwords DescribeSampler(const render::Resource& resource) {
  constexpr uint32_t kClampToEdge = 2 | 2 << 3 | 2 << 6;
  constexpr uint32_t kLessOrEqual = 3 << 12;
  constexpr uint32_t kLinear = 1 << 20 | 1 << 22 | 2 << 24 | 2 << 26;
  constexpr uint32_t kNearest = 1 << 24 | 1 << 26;
  const bool is_integer =
      resource.kind != ResourceKind::kSampler && FormatNamed(resource.image.format).is_integer();
  return {(resource.image.rectangle ? kClampToEdge : 0) | (resource.compares ? kLessOrEqual : 0),
          0xf00 << 12, is_integer ? kNearest : kLinear, 0};
}

void Place(Dwords& table, size_t byte, const Dwords& words) {
  table.resize(std::max(table.size(), byte / 4 + words.size()), kGarbage);
  std::ranges::copy(words, table.begin() + static_cast<ptrdiff_t>(byte / 4));
}

Dwords Halves(uint64_t address) {
  return {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
}

}  // namespace

Host::Host(const Object& program, const render::Scene& drawn, Memory initial)
    : object(program),
      scene(drawn),
      memory(std::move(initial)),
      text_(AllocateTable(program.text)) {
  if (object.Number("glsl_link.abi.version") != 1)
    throw Fault("the ELF has another version of the ABI");
  BindInternalTable(BindResources());
  BindAttributes();
  SetPointer(10, AllocateTable(scene.push_constants));
  SetPointer(14, AllocateTable({scene.group_count, 1, 1}));
  user_data_[18] = scene.patch_size;
  user_data_[0x10000003] = scene.first_vertex;
  user_data_[0x10000004] = scene.first_instance;
  user_data_[0x10000005] = user_data_[0x1000000b] = 0;  // The draw and the view.
}

void Host::SetPointer(uint32_t entry, uint64_t address) {
  user_data_[entry] = address;
  user_data_[entry + 1] = address >> 32;
}

// A wide load may read 32 bytes past what it needs.
uint64_t Host::AllocateTable(Dwords words) {
  words.resize(words.size() + 8, kGarbage);
  return memory.Allocate(words);
}

Dwords Host::Describe(const render::Resource& resource, size_t element) {
  if (resource.kind == ResourceKind::kSampler) return DescribeSampler(resource);
  Dwords content = resource.elements[element];
  if (resource.image.multisampled) {
    const size_t texel = FormatNamed(resource.image.format).bytes() / 4;
    for (size_t index = texel; index < content.size(); ++index)
      content[index] = content[index % texel];
  }
  const uint64_t address = memory.Allocate(content);
  if (resource.IsWritable()) written_[render::OutputName(resource, element)] = address;
  if (resource.kind <= ResourceKind::kStorageBuffer)
    return DescribeBuffer(address, 4 * content.size());
  if (resource.image.shape == render::Shape::kBuffer)
    return DescribeBuffer(address, 4 * content.size(), &FormatNamed(resource.image.format));
  Dwords words = DescribeImage(address, resource);
  if (resource.kind == ResourceKind::kCombinedSampler) Place(words, 32, DescribeSampler(resource));
  return words;
}

std::map<uint32_t, uint64_t> Host::BindResources() {
  std::map<uint32_t, Dwords> tables;
  for (size_t index = 0; object.Has("glsl_link.abi.bindings." + std::to_string(index) + ".set");
       ++index) {
    const auto field = [&](const char* key) {
      return object.Number("glsl_link.abi.bindings." + std::to_string(index) + key);
    };
    for (const render::Resource& resource : scene.resources) {
      if (resource.set != field(".set") || resource.binding != field(".binding")) continue;
      Dwords array;
      for (size_t element = 0; element < resource.elements.size(); ++element)
        Place(array, element * field(".stride"), Describe(resource, element));
      Place(tables[resource.set], field(".offset"),
            field(".count") == 0 ? Halves(AllocateTable(array)) : array);
    }
  }
  std::map<uint32_t, uint64_t> sets;
  for (const auto& [set, table] : tables) {
    sets[set] = AllocateTable(table);
    if (set < 4) SetPointer(2 + 2 * set, sets[set]);
  }
  return sets;
}

void Host::BindAttributes() {
  Dwords table;
  uint32_t& instance_rates = user_data_[16];
  for (const render::Attribute& attribute : scene.attributes) {
    if (attribute.per_instance) instance_rates |= 1U << attribute.location;
    Place(table, size_t{16} * attribute.location,
          DescribeBuffer(memory.Allocate(attribute.words), 4 * attribute.words.size(),
                         &FormatNamed(render::WideFormat(attribute.number))));
  }
  SetPointer(12, AllocateTable(table));
}

void Host::BindInternalTable(const std::map<uint32_t, uint64_t>& sets) {
  Dwords table;
  Place(table, 0, Halves(kScratchBase));
  factor_ring = memory.AllocateGarbage(kRingBytes / 4);
  Place(table, 16, DescribeBuffer(factor_ring, kRingBytes));
  Place(table, 32, DescribeBuffer(memory.AllocateGarbage(kRingBytes / 4), kRingBytes));
  Place(table, 64, Dwords(32, AsBits(0.5)));
  for (const auto& [set, address] : sets) Place(table, 192 + 8 * set, Halves(address));
  SetPointer(0, AllocateTable(table));
}

Group Host::StartGroup(const std::string& stage) {
  const Symbol& symbol = object.symbols.at("_amdgpu_" + stage + "_main");
  Group group{.memory = memory,
              .code = symbol.code,
              .code_address = text_ + symbol.offset,
              .vgpr_count = object.OfStage(stage, "vgpr_count"),
              .sgpr_count = object.OfStage(stage, "sgpr_count"),
              .scratch_bytes = object.OfStage(stage, "scratch_memory_size")};
  for (uint32_t byte = 0; byte < object.OfStage(stage, "lds_size"); ++byte)
    group.lds.push_back(kGarbage >> (8 * (byte % 4)));
  return group;
}

Wave& Host::StartWave(const std::string& stage, Group& group, std::deque<Wave>& waves,
                      std::span<const uint32_t> system_sgprs) {
  const bool is_merged = stage == "hs" || stage == "gs";
  Wave& wave = waves.emplace_back(group);
  uint32_t next = is_merged ? 8 : 0;
  for (uint32_t index = 0; index < object.OfStage(stage, "user_sgprs"); ++index) {
    const auto entry =
        user_data_.find(object.OfStage(stage, "user_data_reg_map." + std::to_string(index)));
    if (entry == user_data_.end())
      throw Fault("the note asks for user data that the ABI does not have");
    wave.SetScalar(next++, entry->second);
  }
  if (is_merged) next = 2;
  for (const uint32_t value : system_sgprs) wave.SetScalar(next++, value);
  if (object.OfStage(stage, "scratch_en") != 0) {
    const uint32_t wave_offset = 0x1000 * waves.size();
    wave.SetScalar(is_merged ? 5 : next, wave_offset);
    wave.scratch_address = kScratchBase + wave_offset;
  }
  return wave;
}

void Host::ReadBack(render::Frame& frame) const {
  for (const auto& [name, address] : written_)
    frame.push_back({.name = name, .words = memory.AllocationAt(address)});
}

}  // namespace glsl_link::emulator
