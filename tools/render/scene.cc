#include "tools/render/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

using Json = nlohmann::json;

constexpr uint32_t kTextureSize = 8;
constexpr uint32_t kArrayLayers = 3;
constexpr uint32_t kRuntimeArrayLength = 64;
constexpr uint32_t kRuntimeDescriptorCount = 4;
constexpr uint32_t kGroupCount = 2;

// The reflection leaves out a key that has no value.
const Json& Field(const Json& object, const char* key) {
  static const Json kAbsent = Json::object();
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

uint32_t Unsigned(const Json& object, const char* key, uint32_t otherwise = 0) {
  return object.value(key, otherwise);
}

std::string Text(const Json& object, const char* key) { return object.value(key, ""); }

// The enumerator that stands at the same place as `name` does among `names`.
template <typename Enum>
Enum EnumeratorOf(const std::string& name, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::runtime_error("a scene holds no " + name);
  return static_cast<Enum>(found - names.begin());
}

Number NumberOf(const Json& shape) {
  const std::string scalar = Text(shape, "scalar");
  return scalar == "bool" ? Number::kUint : EnumeratorOf<Number>(scalar, {"float", "int", "uint"});
}

Member MemberAt(const Json& shape, Member place) {
  place.number = NumberOf(shape);
  place.bits = Unsigned(shape, "bits", 32);
  place.rows = Unsigned(shape, "rows", 1);
  place.columns = Unsigned(shape, "columns", 1);
  place.row_stride = place.bits / 8;
  place.column_stride = Unsigned(shape, "matrix_stride");
  if (place.columns > 1 && shape.value("row_major", false)) {
    std::swap(place.row_stride, place.column_stride);
  }
  return place;
}

void AddMembers(const Json& block, const Member& place, std::vector<Member>& members);

void AddElements(const Json& shape, size_t dimension, const Member& place,
                 std::vector<Member>& members) {
  const Json& dimensions = Field(shape, "dimensions");
  if (dimension < dimensions.size()) {
    const uint32_t length = dimensions[dimension];
    const uint32_t stride = shape["array_strides"][dimension];
    for (uint32_t index = 0; index < (length > 0 ? length : kRuntimeArrayLength); ++index) {
      const Member element{.name = fmt::format("{}[{}]", place.name, index),
                           .element = index,
                           .is_element = true,
                           .offset = place.offset + index * stride};
      AddElements(shape, dimension + 1, element, members);
    }
  } else if (shape.contains("members")) {
    AddMembers(shape, {.name = place.name + ".", .offset = place.offset}, members);
  } else {
    members.push_back(MemberAt(shape, place));
  }
}

void AddMembers(const Json& block, const Member& place, std::vector<Member>& members) {
  for (const Json& member : Field(block, "members")) {
    const Member inner{.name = place.name + Text(member, "name"),
                       .offset = place.offset + Unsigned(member, "offset")};
    AddElements(member, 0, inner, members);
  }
}

// In whole vectors of four, which is how drivers check bounds.
size_t WordsFor(const std::vector<Member>& members) {
  uint32_t end = 1;
  for (const Member& member : members) {
    end = std::max(end, member.offset + (member.rows - 1) * member.row_stride +
                            (member.columns - 1) * member.column_stride + member.bits / 8);
  }
  return size_t{end + 15} / 16 * 4;
}

// "Rgba8Snorm" is "rgba8_snorm".
std::string FormatOf(const Json& image) {
  if (image.value("shadow", false)) return std::string(kDepthFormat);
  const std::string name = Text(image, "format");
  if (name.empty() || name == "Unknown") return std::string(WideFormat(NumberOf(image)));
  std::string format;
  for (const char letter : name) {
    if (letter == 'S') format += '_';
    format += static_cast<char>(std::tolower(letter));
  }
  return format;
}

ImageLayout LayOutImage(const Json& json, const Resource& resource, const SceneOptions& options) {
  const Json& image = json["image"];
  const bool is_attachment = resource.kind == Resource::Kind::kInputAttachment;
  ImageLayout layout{
      .shape = is_attachment
                   ? Shape::k2D
                   : EnumeratorOf<Shape>(Text(image, "dim"), {"1d", "2d", "3d", "cube", "buffer"}),
      .arrayed = image.value("arrayed", false),
      .multisampled = image.value("multisampled", false),
      .rectangle = Text(json, "origin") == "rectangle_texture",
      .format = FormatOf(image)};
  // What is fetched by pixel is as large as the targets, so that no fetch is out of bounds.
  const bool is_filtered = !(is_attachment || layout.multisampled || layout.rectangle ||
                             resource.IsWritable() || layout.shape == Shape::kBuffer);
  layout.width = is_filtered ? kTextureSize : options.size;
  if (layout.shape != Shape::k1D && layout.shape != Shape::kBuffer) layout.height = layout.width;
  if (layout.shape == Shape::k3D) layout.depth = kTextureSize;
  layout.layers = (layout.shape == Shape::kCube ? 6 : 1) * (layout.arrayed ? kArrayLayers : 1);
  if (is_filtered) layout.levels = options.texture_levels;
  return layout;
}

Resource LayOutResource(const Json& json, const SceneOptions& options) {
  Resource resource{
      .name = Text(json, "name"),
      .kind = EnumeratorOf<Resource::Kind>(
          Text(json, "kind"),
          {"uniform_buffer", "storage_buffer", "combined_image_sampler", "sampled_image", "sampler",
           "storage_image", "uniform_texel_buffer", "storage_texel_buffer", "input_attachment"}),
      .set = Unsigned(json, "set"),
      .binding = Unsigned(json, "binding"),
      .attachment_index = Unsigned(json, "input_attachment_index"),
      .is_default_block = Text(json, "origin") == "default_block"};
  AddMembers(json, {}, resource.members);
  size_t word_count = WordsFor(resource.members);
  if (json.contains("image") && resource.kind != Resource::Kind::kSampler) {
    resource.image = LayOutImage(json, resource, options);
    resource.compares = resource.image.format == kDepthFormat;
    word_count = LevelOf(resource.image, resource.image.levels).first_word;
  }
  const uint32_t count = Unsigned(json, "count", 1);
  resource.elements.assign(count > 0 ? count : kRuntimeDescriptorCount,
                           std::vector<uint32_t>(word_count));
  return resource;
}

// Stages may declare different parts of one buffer.
void AddResource(Resource resource, Scene& scene) {
  for (Resource& other : scene.resources) {
    if (other.set != resource.set || other.binding != resource.binding) continue;
    other.members.insert(other.members.end(), resource.members.begin(), resource.members.end());
    if (resource.elements[0].size() > other.elements[0].size()) other.elements = resource.elements;
    return;
  }
  scene.resources.push_back(std::move(resource));
}

// Returns how many vertices a primitive has.
uint32_t ChooseTopology(const Json& stages, Scene& scene) {
  struct GeometryInput {
    const char* mode;
    Topology topology;
    uint32_t vertices;
  };
  constexpr GeometryInput kGeometryInputs[] = {
      {"InputPoints", Topology::kPoints, 1},
      {"InputLines", Topology::kLines, 2},
      {"InputLinesAdjacency", Topology::kLinesAdjacency, 4},
      {"InputTrianglesAdjacency", Topology::kTrianglesAdjacency, 6}};
  for (const Json& stage : stages) {
    const std::string name = Text(stage, "stage");
    const Json& modes = Field(stage, "modes");
    if (name == "comp" || name == "mesh") scene.group_count = kGroupCount;
    if (name == "tesc") {
      scene.topology = Topology::kPatches;
      scene.patch_size = std::max(modes.value("OutputVertices", Json{3})[0].get<uint32_t>(), 3u);
      return scene.patch_size;
    }
    for (const GeometryInput& input : kGeometryInputs) {
      if (!modes.contains(input.mode)) continue;
      scene.topology = input.topology;
      return input.vertices;
    }
  }
  return 3;
}

void AddAttributes(const Json& variable, Scene& scene) {
  if (Unsigned(variable, "bits", 32) == 64) {
    throw std::runtime_error("a scene holds no 64-bit attribute");
  }
  for (uint32_t part = 0; part < Unsigned(variable, "locations", 1); ++part) {
    const uint32_t location = Unsigned(variable, "location") + part;
    if (std::ranges::count(scene.attributes, location, &Attribute::location) > 0) continue;
    scene.attributes.push_back({.name = Text(variable, "name"),
                                .location = location,
                                .number = NumberOf(variable),
                                .words = std::vector<uint32_t>(size_t{4} * scene.vertex_count),
                                .part = part,
                                .is_matrix = Unsigned(variable, "columns") > 1});
  }
}

void AddTargets(const Json& variable, Scene& scene) {
  if (Unsigned(variable, "index") > 0) return;
  const uint32_t components = Unsigned(variable, "component") + Unsigned(variable, "rows", 1);
  for (uint32_t part = 0; part < Unsigned(variable, "locations", 1); ++part) {
    const uint32_t location = Unsigned(variable, "location") + part;
    const auto shared = std::ranges::find(scene.targets, location, &Target::location);
    if (shared == scene.targets.end()) {
      scene.targets.push_back({Text(variable, "name"), location, NumberOf(variable), components});
    } else {
      shared->components = std::max(shared->components, components);
    }
  }
}

}  // namespace

Scene MakeScene(std::string_view reflection, const SceneOptions& options) {
  const Json json = Json::parse(reflection);
  Scene scene{.is_opengl = Text(json, "dialect") == "opengl", .size = options.size};
  const uint32_t vertices = ChooseTopology(json.at("stages"), scene);
  const std::string first_stage = Text(json["stages"].at(0), "stage");
  if (first_stage != "vert" && scene.group_count == 0) {
    throw std::runtime_error("a program that begins with " + first_stage + " cannot run");
  }
  scene.primitive_size = vertices;
  scene.vertex_count = vertices * options.primitive_count;
  for (const Json& variable : Field(json, "attributes")) AddAttributes(variable, scene);
  for (const Json& variable : Field(json, "fragment_outputs")) AddTargets(variable, scene);
  for (const Json& resource : Field(json, "resources")) {
    AddResource(LayOutResource(resource, options), scene);
  }
  for (const Json& block : Field(json, "push_constants")) {
    AddMembers(block, {}, scene.push_constant_members);
    scene.push_constants.resize(WordsFor(scene.push_constant_members));
  }
  for (const Json& buffer : Field(json, "transform_feedback")) {
    scene.feedback_buffers.push_back(Unsigned(buffer, "buffer"));
  }
  Seed(scene, options.seed);
  return scene;
}

std::string OutputName(const Resource& resource, size_t element) {
  return fmt::format("binding {}.{}[{}]", resource.set, resource.binding, element);
}

Output TargetOutput(const Target& target, std::vector<uint32_t> words) {
  for (size_t index = 0; index < words.size(); ++index) {
    if (index % 4 >= target.components) words[index] = 0;
  }
  return {.name = fmt::format("color {}", target.location),
          .words_per_item = 4,
          .is_integer = target.number != Number::kFloat,
          .words = std::move(words)};
}

}  // namespace glsl_link::render
