// The contents of a scene.
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "tools/render/scene.h"
#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

// No one range suits every program, so seeds take turns among these.
struct Style {
  float low;
  float high;
  uint32_t largest_integer;
  bool vectors_are_rows;  // Arrays of vec4 are read as matrices.
  float perspective;      // How far w strays from 1.
  float depth_sign;
  // Some unsigned members are bit fields or zero, and some matrices take pixels to about 1.
  bool is_wild = false;
};

constexpr Style kStyles[] = {
    {0.25f, 1, 3, false, 0.1f, 1},
    {-1, 1, 3, true, 0.1f, 1},
    {0.05f, 0.5f, 1, true, 0, -1},
    {0.5f, 2, 2, false, 0, 1},
    {0.25f, 1, 255, true, 0.1f, 1, true},
    {0.01f, 0.1f, 255, true, 0, -1, true},
    {1, 8, 3, true, 0, 1},
    {-0.5f, 0.5f, 255, true, 0, -1, true},
};

class Stream {
 public:
  Stream(uint32_t seed, std::string_view name) : style(kStyles[seed % std::size(kStyles)]) {
    state_ = seed;
    for (const char letter : name) state_ = state_ * 31 + Bits() + static_cast<uint8_t>(letter);
  }

  // SplitMix64.
  uint32_t Bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return static_cast<uint32_t>(mixed >> 32);
  }

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(Bits() >> 8) / (1 << 24);
  }

  uint32_t Integer() { return Bits() % (style.largest_integer + 1); }

  float NearIdentity(uint32_t row, uint32_t column) {
    const float reach = row == 3 ? 0.05f : 0.15f;
    return (row == column ? 1.0f : 0.0f) + Between(-reach, reach);
  }

  const Style& style;

 private:
  uint64_t state_;
};

// Rounds toward zero, and takes what is too small for a normal half as zero.
uint32_t HalfBits(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  constexpr uint32_t kExponentShift = (127 - 15) << 23;
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude < kExponentShift + (1 << 23)) return 0;
  return (bits >> 31 << 15) | ((magnitude - kExponentShift) >> 13);
}

uint64_t ScalarBits(const Member& member, uint32_t row, uint32_t column, bool is_odd,
                    Stream& stream) {
  // A lone integer may count the turns of a loop, or switch a feature off.
  if (member.number == Number::kUint && is_odd) return member.is_element ? stream.Bits() : 0;
  if (member.number != Number::kFloat) return stream.Integer();
  float value = stream.Between(stream.style.low, stream.style.high);
  if (member.columns > 1) {
    value = stream.NearIdentity(row, column) / (is_odd && column < 2 ? 32.0f : 1.0f);
  } else if (member.is_element && member.rows == 4 && stream.style.vectors_are_rows) {
    value = stream.NearIdentity(member.element % 4, row);
  }
  if (member.bits == 64) return std::bit_cast<uint64_t>(static_cast<double>(value));
  return member.bits == 16 ? HalfBits(value) : std::bit_cast<uint32_t>(value);
}

void SeedBlock(const std::vector<Member>& members, bool is_wild, Stream& stream,
               std::vector<uint32_t>& words) {
  auto* bytes = reinterpret_cast<char*>(words.data());
  for (const Member& member : members) {
    const bool is_odd = is_wild && stream.Bits() % 2 == 0;
    for (uint32_t column = 0; column < member.columns; ++column) {
      for (uint32_t row = 0; row < member.rows; ++row) {
        const uint64_t bits = ScalarBits(member, row, column, is_odd, stream);
        const uint32_t at = member.offset + column * member.column_stride + row * member.row_stride;
        std::memcpy(bytes + at, &bits, member.bits / 8);
      }
    }
  }
}

uint32_t TexelWord(TexelFormat::Word kind, Stream& stream) {
  switch (kind) {
    case TexelFormat::Word::kFloat:
      return std::bit_cast<uint32_t>(stream.Between(0.05f, 1));
    case TexelFormat::Word::kTwoHalves: {
      const uint32_t low = HalfBits(stream.Between(0.05f, 1));
      return low | HalfBits(stream.Between(0.05f, 1)) << 16;
    }
    case TexelFormat::Word::kSmallInteger:
      return stream.Integer();
    default:
      return stream.Bits();
  }
}

// Any attribute may be the position, so each one's primitives are regular polygons on the screen.
// Slivers would magnify the rounding of interpolation.
void SeedPrimitive(uint32_t size, Stream& stream, uint32_t* words) {
  const float x = stream.Between(-0.45f, 0.45f);
  const float y = stream.Between(-0.45f, 0.45f);
  const float radius = stream.Between(0.3f, 0.55f);
  const float turn = (stream.Bits() % 4 == 0 ? -2.0f : 2.0f) * std::numbers::pi_v<float>;
  const float start = stream.Between(0, 1);
  for (uint32_t vertex = 0; vertex < size; ++vertex) {
    const float angle = turn * (start + static_cast<float>(vertex) / static_cast<float>(size));
    const float position[] = {x + radius * std::cos(angle), y + radius * std::sin(angle),
                              stream.style.depth_sign * stream.Between(0.2f, 0.8f),
                              1 + stream.style.perspective * stream.Between(-1, 1)};
    std::memcpy(words + size_t{4} * vertex, position, sizeof position);
  }
}

void SeedAttribute(uint32_t primitive_size, Stream& stream, Attribute& attribute) {
  for (uint32_t index = 0; index < attribute.words.size(); ++index) {
    uint32_t& word = attribute.words[index];
    if (attribute.number != Number::kFloat) {
      word = stream.Integer() % 4;
    } else if (attribute.is_matrix) {
      word = std::bit_cast<uint32_t>(stream.NearIdentity(index % 4, attribute.part % 4));
    } else if (index % (4 * primitive_size) == 0) {
      SeedPrimitive(primitive_size, stream, &word);
    }
  }
}

}  // namespace

void Seed(Scene& scene, uint32_t seed) {
  for (Attribute& attribute : scene.attributes) {
    Stream stream(seed, attribute.name + std::to_string(attribute.part));
    SeedAttribute(scene.primitive_size, stream, attribute);
  }
  for (Resource& resource : scene.resources) {
    Stream stream(seed, resource.name);
    for (std::vector<uint32_t>& words : resource.elements) {
      SeedBlock(resource.members, stream.style.is_wild && !resource.IsWritable(), stream, words);
      if (resource.image.format.empty()) continue;
      const TexelFormat::Word kind = FindTexelFormat(resource.image.format).word;
      for (uint32_t& word : words) word = TexelWord(kind, stream);
    }
  }
  Stream stream(seed, "");
  SeedBlock(scene.push_constant_members, stream.style.is_wild, stream, scene.push_constants);
}

}  // namespace glsl_link::render
