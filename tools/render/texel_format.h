// The formats that a scene's images can have.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

#include "tools/render/scene.h"

namespace glsl_link::render {

inline constexpr std::string_view kDepthFormat = "depth32f";

struct TexelFormat {
  // What a word must hold for the texel to be an ordinary number.
  enum class Word : uint8_t { kFloat, kTwoHalves, kSmallInteger, kAnyBits };

  std::string_view name;
  VkFormat vulkan;
  uint32_t words;
  Word word;
};

// Throws std::runtime_error if there is none of that name.
const TexelFormat& FindTexelFormat(std::string_view name);

// The name of the format with four 32-bit channels.
std::string_view WideFormat(Number number);

struct Level {
  VkExtent3D extent;
  uint32_t first_word;
};

// Where a level lies among an image's words. The one past the last begins at their end.
Level LevelOf(const ImageLayout& layout, uint32_t level);

}  // namespace glsl_link::render
