// What a program is run on, and what comes of it: plain data that any renderer can take and give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glsl_link::render {

enum class Number : uint8_t { kFloat, kInt, kUint };

// One location's vertex data: four 32-bit words a vertex, however many the shader reads.
struct Attribute {
  std::string name;
  uint32_t location = 0;
  Number number = Number::kFloat;
  std::vector<uint32_t> words;
  uint32_t part = 0;  // Which of the variable's locations this is.
  bool is_matrix = false;
  bool per_instance = false;
};

enum class Shape : uint8_t { k1D, k2D, k3D, kCube, kBuffer };

// The part of a uniform or buffer block that one name stands for.
struct Member {
  std::string name;  // As OpenGL spells it: "lights[1].color", "weights[3]".
  Number number = Number::kFloat;
  uint32_t bits = 32;
  uint32_t element = 0;  // Its index, if it is in an array.
  bool is_element = false;
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t offset = 0;
  uint32_t row_stride = 4;
  uint32_t column_stride = 0;
};

struct ImageLayout {
  Shape shape = Shape::k2D;
  bool arrayed = false;
  bool multisampled = false;  // Four samples, which all hold the image's first texel.
  bool rectangle = false;     // OpenGL's: it has one level, and its sampler clamps to the edge.
  // A GLSL format qualifier, or "depth32f". What is only sampled is "rgba32f", "rgba32i",
  // "rgba32ui" or "depth32f".
  std::string format;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t layers = 1;  // Six for each cube.
  uint32_t levels = 1;
};

// One binding. Samplers repeat, and filter linearly within and between levels; those of integer
// images take the nearest texel. Those of depth images compare with "less or equal".
struct Resource {
  enum class Kind : uint8_t {
    kUniformBuffer,
    kStorageBuffer,
    kCombinedSampler,
    kSampledImage,
    kSampler,
    kStorageImage,
    kUniformTexelBuffer,
    kStorageTexelBuffer,
    kInputAttachment,
  };

  std::string name;
  Kind kind = Kind::kUniformBuffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t attachment_index = 0;
  bool is_default_block = false;  // It holds OpenGL's loose uniforms.
  bool compares = false;          // Of a sampler.
  std::vector<Member> members;    // Of a buffer.
  ImageLayout image;
  // The contents of each descriptor. An image's texels are packed, level after level, and within
  // a level layer after layer.
  std::vector<std::vector<uint32_t>> elements;

  bool IsWritable() const {
    return kind == Kind::kStorageBuffer || kind == Kind::kStorageImage ||
           kind == Kind::kStorageTexelBuffer;
  }
};

// A colour attachment of four 32-bit channels.
struct Target {
  std::string name;
  uint32_t location = 0;
  Number number = Number::kFloat;
  uint32_t components = 4;  // The channels past these read back as 0.
};

enum class Topology : uint8_t {
  kPoints,
  kLines,
  kLinesAdjacency,
  kTriangles,
  kTrianglesAdjacency,
  kPatches,
};

// One draw, without indices, or one dispatch. The viewport is the whole target,
// with depths from 0 to 1. Nothing is culled or blended; depth is clamped, not clipped, always
// passes and is written. Counter-clockwise faces, by Vulkan's rule, are the front. Colour and depth
// start as zero bits. Specialisation constants keep their defaults.
struct Scene {
  bool is_opengl = false;  // The sources' dialect.
  uint32_t size = 0;       // The targets' width and height.
  Topology topology = Topology::kTriangles;
  uint32_t patch_size = 0;
  uint32_t primitive_size = 0;  // In vertices.
  uint32_t vertex_count = 0;
  uint32_t first_vertex = 0;
  uint32_t instance_count = 1;
  uint32_t first_instance = 0;
  uint32_t group_count = 0;  // Along x, for compute and mesh programs.
  std::vector<Attribute> attributes;
  std::vector<Resource> resources;
  std::vector<Member> push_constant_members;
  std::vector<uint32_t> push_constants;
  std::vector<Target> targets;
  std::vector<uint32_t> feedback_buffers;  // The numbers of those that are written.
};

// One thing that a program wrote.
struct Output {
  // "color N" (four words a pixel, row after row), "depth" (one), "feedback N", or
  // "binding SET.BINDING[ELEMENT]" for a writable resource.
  std::string name;
  uint32_t words_per_item = 1;
  bool is_integer =
      false;  // Compared exactly. Otherwise words may differ as floats that are close.
  std::vector<uint32_t> words;
  uint32_t packed_bits = 0;  // If words hold narrow channels, each of which may be a step off.
};

using Frame = std::vector<Output>;

std::string OutputName(const Resource& resource, size_t element);

// The output of a target, from its four words a pixel.
Output TargetOutput(const Target& target, std::vector<uint32_t> words);

struct SceneOptions {
  uint32_t seed = 0;
  uint32_t size = 32;
  uint32_t primitive_count = 12;
  uint32_t texture_levels = 3;
};

// Builds a scene from the `json` target's text alone. Every declared resource is there, used or
// not. Throws std::runtime_error for a program that needs what a scene cannot hold.
Scene MakeScene(std::string_view reflection, const SceneOptions& options = {});

// Gives the scene the contents that follow from `seed` and each thing's name. Matrices are near the
// identity, so that most programs draw something. Other ranges change with the seed: for seeds 0 to
// 3, integers are at most 3 and floats at most 2; the next four are wilder, and so on in turn.
void Seed(Scene& scene, uint32_t seed);

}  // namespace glsl_link::render
