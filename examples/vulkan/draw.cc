// Links the forward example, draws a lit ball with it, and writes a PNG. It knows the shaders'
// names and nothing else: every location, binding, offset and range comes from the reflection.
//
//   draw examples/forward ball.png
#include <png.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <stdexcept>
#include <string>

#include "examples/vulkan/gpu.h"
#include "glsl_link.h"

namespace {

using nlohmann::json;
using NamedValues = std::map<std::string, std::vector<float>>;

constexpr uint32_t kImageSide = 256;

std::optional<std::string> ReadWholeFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

glsl_link::Result LinkForward(const std::string& folder) {
  glsl_link::Request request = {.options = {.targets = {"spirv", "json"}},
                                .read_file = ReadWholeFile};
  for (const char* name : {"/forward.vert", "/forward.frag", "/lighting.glsl"}) {
    const std::optional<std::string> text = ReadWholeFile(folder + name);
    if (!text) throw std::runtime_error("cannot read " + folder + name);
    request.sources.push_back({folder + name, *text});
  }
  glsl_link::Result result = glsl_link::Linker().Link(request);
  if (!result.ok()) throw std::runtime_error(glsl_link::Format(result.diagnostics));
  return result;
}

NamedValues SceneUniforms() {
  return {{"model", {.8, 0, 0, 0, 0, .8, 0, 0, 0, 0, .8, 0, 0, 0, 0, 1}},
          {"viewProjection", {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -.5, 0, 0, 0, .5, 1}},
          {"eye", {0, 0, 5, 1}},
          {"lights[0].position", {-2, 2, 3, 20}},
          {"lights[0].color", {1.3, 1.2, 1, 1}},
          {"lights[1].position", {3, -1, 1, 10}},
          {"lights[1].color", {.2, .4, 1, 1}}};
}

// The half of a ball that faces the eye, as triangles.
NamedValues BallAttributes() {
  constexpr int kSteps = 32;
  constexpr std::array<std::array<int, 2>, 6> kCorners = {
      {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}}};
  std::vector<float> points, uvs;
  for (int cell = 0; cell < kSteps * kSteps; ++cell) {
    for (const auto& [across, down] : kCorners) {
      const int column = cell % kSteps + across, row = cell / kSteps + down;
      const float u = static_cast<float>(column) / kSteps, v = static_cast<float>(row) / kSteps;
      const float around = std::numbers::pi_v<float> * u, from_pole = std::numbers::pi_v<float> * v;
      points.insert(points.end(), {std::sin(from_pole) * std::cos(around), std::cos(from_pole),
                                   std::sin(from_pole) * std::sin(around)});
      uvs.insert(uvs.end(), {u, v});
    }
  }
  return {{"inPosition", points}, {"inNormal", points}, {"inUv", uvs}};
}

void FillMembers(const json& members, const std::string& prefix, const NamedValues& values,
                 std::span<std::byte> block) {
  for (const json& member : members) {
    const std::string name = prefix + member["name"].get<std::string>();
    const std::span<std::byte> place = block.subspan(member["offset"]);
    if (member.contains("members")) {  // An array of structs.
      for (size_t i = 0; i < member["dimensions"][0]; ++i) {
        FillMembers(member["members"], name + "[" + std::to_string(i) + "].", values,
                    place.subspan(i * member["array_strides"][0].get<size_t>()));
      }
    } else if (const auto value = values.find(name); value != values.end()) {
      std::memcpy(place.data(), value->second.data(), value->second.size() * sizeof(float));
    }
  }
}

VkShaderStageFlags StageFlags(const json& stages) {
  VkShaderStageFlags flags = 0;
  for (const json& stage : stages) {
    flags |= stage == "vert" ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
  }
  return flags;
}

class BallRenderer {
 public:
  explicit BallRenderer(const glsl_link::Result& program)
      : program_(program), reflection_(json::parse(program.Find("json")->bytes)) {}

  std::span<const std::byte> Draw() {
    const Gpu::Image target = gpu_.MakeImage(kImageSide);
    MakeLayout();
    BindResources();
    PushConstants();
    const uint32_t vertex_count = BindVertices();
    BindPipeline();
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = target.view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .clearValue = {{{0, 0, 0, 1}}}};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea = {{}, {kImageSide, kImageSide}},
                                       .layerCount = 1,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &color};
    vkCmdBeginRendering(gpu_.commands(), &rendering);
    vkCmdDraw(gpu_.commands(), vertex_count, 1, 0, 0);
    vkCmdEndRendering(gpu_.commands());
    return gpu_.Download(target);
  }

 private:
  static VkDescriptorType TypeOf(const json& resource) {
    return resource["kind"] == "uniform_buffer" ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }

  void MakeLayout() {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const json& resource : reflection_["resources"]) {
      bindings.push_back({resource["binding"], TypeOf(resource), resource["count"],
                          StageFlags(resource["stages"])});
      sizes.push_back({TypeOf(resource), resource["count"]});
    }
    std::vector<VkPushConstantRange> ranges;
    for (const json& range : reflection_["push_constants"]) {
      ranges.push_back({StageFlags(range["stage"]), range["offset"], range["size"]});
    }
    VkDescriptorSetLayout set_layout =
        gpu_.Make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                   .bindingCount = static_cast<uint32_t>(bindings.size()),
                   .pBindings = bindings.data()});
    layout_ = gpu_.Make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = 1,
                         .pSetLayouts = &set_layout,
                         .pushConstantRangeCount = static_cast<uint32_t>(ranges.size()),
                         .pPushConstantRanges = ranges.data()});
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = gpu_.Make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                     .pPoolSizes = sizes.data()}),
        .descriptorSetCount = 1,
        .pSetLayouts = &set_layout};
    Check(vkAllocateDescriptorSets(gpu_.device(), &set, &set_));
  }

  VkDescriptorImageInfo MakeChequers() {
    constexpr uint32_t kSide = 8, kOrange = 0xff2080f0, kWhite = 0xfff0f0f0;
    std::vector<uint32_t> pixels;
    for (uint32_t i = 0; i < kSide * kSide; ++i) {
      pixels.push_back((i + i / kSide) % 2 == 0 ? kOrange : kWhite);
    }
    const Gpu::Image image = gpu_.MakeImage(kSide);
    gpu_.Upload(pixels, image);
    return {gpu_.Make(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}),
            image.view, VK_IMAGE_LAYOUT_GENERAL};
  }

  void BindResources() {
    const VkDescriptorImageInfo image = MakeChequers();
    for (const json& resource : reflection_["resources"]) {
      VkDescriptorBufferInfo buffer = {};
      if (resource.contains("members")) {
        const Gpu::Buffer block = gpu_.MakeBuffer(resource["size"]);
        FillMembers(resource["members"], "", SceneUniforms(), block.bytes);
        buffer = {block.handle, 0, VK_WHOLE_SIZE};
      }
      const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set_,
                                          .dstBinding = resource["binding"],
                                          .descriptorCount = 1,
                                          .descriptorType = TypeOf(resource),
                                          .pImageInfo = &image,
                                          .pBufferInfo = &buffer};
      vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    vkCmdBindDescriptorSets(gpu_.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_,
                            0, nullptr);
  }

  void PushConstants() {
    for (const json& range : reflection_["push_constants"]) {
      const uint32_t offset = range["offset"], size = range["size"];
      std::vector<std::byte> block(offset + size);
      FillMembers(range["members"], "", SceneUniforms(), block);
      vkCmdPushConstants(gpu_.commands(), layout_, StageFlags(range["stage"]), offset, size,
                         &block[offset]);
    }
  }

  // The link has found that inTangent feeds nothing, so the ball need not have it.
  uint32_t BindVertices() {
    constexpr VkFormat kFormats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT,
                                     VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};
    const NamedValues ball = BallAttributes();
    for (const json& attribute : reflection_["attributes"]) {
      if (!attribute["used"]) continue;
      const uint32_t location = attribute["location"], rows = attribute["rows"];
      const std::vector<float>& values = ball.at(attribute["name"]);
      const Gpu::Buffer buffer = gpu_.MakeBuffer(values.size() * sizeof(float));
      std::memcpy(buffer.bytes.data(), values.data(), buffer.bytes.size());
      const VkDeviceSize start = 0;
      vkCmdBindVertexBuffers(gpu_.commands(), location, 1, &buffer.handle, &start);
      streams_.push_back({location, static_cast<uint32_t>(rows * sizeof(float))});
      attributes_.push_back({location, location, kFormats[rows - 1]});
    }
    return ball.at("inUv").size() / 2;
  }

  VkPipelineShaderStageCreateInfo MakeStage(glsl_link::Stage stage, VkShaderStageFlagBits flag) {
    const std::string& code = program_.Find("spirv", stage)->bytes;
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = flag,
            .module = gpu_.Make(vkCreateShaderModule, vkDestroyShaderModule,
                                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                 .codeSize = code.size(),
                                 .pCode = reinterpret_cast<const uint32_t*>(code.data())}),
            .pName = "main"};
  }

  void BindPipeline() {
    const std::array stages = {
        MakeStage(glsl_link::Stage::kVertex, VK_SHADER_STAGE_VERTEX_BIT),
        MakeStage(glsl_link::Stage::kFragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    const auto count = static_cast<uint32_t>(attributes_.size());
    VkPipeline pipeline =
        gpu_.MakePipeline(stages, layout_, kImageSide,
                          {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0,
                           count, streams_.data(), count, attributes_.data()});
    vkCmdBindPipeline(gpu_.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  }

  const glsl_link::Result& program_;
  const json reflection_;
  Gpu gpu_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::vector<VkVertexInputBindingDescription> streams_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
};

}  // namespace

int main(int count, char** words) try {
  if (count != 3) throw std::runtime_error("usage: draw SHADER_FOLDER OUTPUT.png");
  const glsl_link::Result program = LinkForward(words[1]);
  BallRenderer renderer(program);
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = kImageSide,
                   .height = kImageSide,
                   .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&png, words[2], 0, renderer.Draw().data(), 0, nullptr)) {
    throw std::runtime_error(png.message);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
