#include "tools/render/texel_format.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace glsl_link::render {
namespace {

using enum TexelFormat::Word;

constexpr TexelFormat kTexelFormats[] = {
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, 4, kFloat},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, 4, kSmallInteger},
    {"rgba32ui", VK_FORMAT_R32G32B32A32_UINT, 4, kSmallInteger},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, 2, kFloat},
    {"rg32i", VK_FORMAT_R32G32_SINT, 2, kSmallInteger},
    {"rg32ui", VK_FORMAT_R32G32_UINT, 2, kSmallInteger},
    {"r32f", VK_FORMAT_R32_SFLOAT, 1, kFloat},
    {"r32i", VK_FORMAT_R32_SINT, 1, kSmallInteger},
    {"r32ui", VK_FORMAT_R32_UINT, 1, kSmallInteger},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, 2, kTwoHalves},
    {"rgba16", VK_FORMAT_R16G16B16A16_UNORM, 2, kAnyBits},
    {"rgba16i", VK_FORMAT_R16G16B16A16_SINT, 2, kAnyBits},
    {"rgba16ui", VK_FORMAT_R16G16B16A16_UINT, 2, kAnyBits},
    {"rg16f", VK_FORMAT_R16G16_SFLOAT, 1, kTwoHalves},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 1, kAnyBits},
    {"rgba8_snorm", VK_FORMAT_R8G8B8A8_SNORM, 1, kAnyBits},
    {"rgba8i", VK_FORMAT_R8G8B8A8_SINT, 1, kAnyBits},
    {"rgba8ui", VK_FORMAT_R8G8B8A8_UINT, 1, kAnyBits},
    {kDepthFormat, VK_FORMAT_D32_SFLOAT, 1, kFloat},
};

}  // namespace

const TexelFormat& FindTexelFormat(std::string_view name) {
  for (const TexelFormat& format : kTexelFormats) {
    if (format.name == name) return format;
  }
  throw std::runtime_error("a scene has no images of format " + std::string(name));
}

std::string_view WideFormat(Number number) {
  return kTexelFormats[static_cast<size_t>(number)].name;
}

Level LevelOf(const ImageLayout& layout, uint32_t level) {
  const uint32_t words_per_texel = FindTexelFormat(layout.format).words;
  Level found{{layout.width, layout.height, layout.depth}, 0};
  for (VkExtent3D& extent = found.extent; level > 0; --level) {
    found.first_word +=
        extent.width * extent.height * extent.depth * layout.layers * words_per_texel;
    for (uint32_t* side : {&extent.width, &extent.height, &extent.depth}) {
      *side = std::max(*side / 2, 1u);
    }
  }
  return found;
}

}  // namespace glsl_link::render
