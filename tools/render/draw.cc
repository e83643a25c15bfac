#include "tools/render/draw.h"

#include <algorithm>
#include <string>

#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

constexpr size_t kFeedbackWords = 4096;

VkPrimitiveTopology VulkanTopology(Topology topology) {
  constexpr VkPrimitiveTopology kTopologies[] = {
      VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
      VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
      VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
      VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
  };
  return kTopologies[static_cast<size_t>(topology)];
}

std::vector<uint32_t> Contents(const Buffer& buffer) {
  return {buffer.words.begin(), buffer.words.end()};
}

// Each attribute has a buffer of its own.
struct VertexInput {
  explicit VertexInput(const Scene& scene) {
    for (const Attribute& attribute : scene.attributes) {
      const VkFormat format = FindTexelFormat(WideFormat(attribute.number)).vulkan;
      attributes.push_back({attribute.location, Count(bindings), format, 0});
      bindings.push_back(
          {Count(bindings), 16,
           attribute.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
    }
    state = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
             .vertexBindingDescriptionCount = Count(bindings),
             .pVertexBindingDescriptions = bindings.data(),
             .vertexAttributeDescriptionCount = Count(attributes),
             .pVertexAttributeDescriptions = attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPipelineVertexInputStateCreateInfo state{};
};

constexpr VkPipelineRasterizationStateCreateInfo kRasterization{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .depthClampEnable = VK_TRUE,
    .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo kOneSample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr VkPipelineDepthStencilStateCreateInfo kDepthAlwaysPasses{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_ALWAYS};

}  // namespace

Draw::Draw(Objects& objects, const StageInfos& stages, const Descriptors& descriptors,
           const Scene& scene)
    : objects_(objects) {
  ImageLayout layout{.width = scene.size, .height = scene.size};
  for (const Target& target : scene.targets) {
    layout.format = WideFormat(target.number);
    targets_.push_back(objects.CreateImage(layout, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
    color_count_ = std::max(color_count_, target.location + 1);
  }
  layout.format = kDepthFormat;
  targets_.push_back(objects.CreateImage(layout, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT));
  for (const Attribute& attribute : scene.attributes) {
    attributes_.push_back(
        objects.CreateBuffer(attribute.words.size(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
  }
  while (feedback_.size() < scene.feedback_buffers.size()) {
    feedback_.push_back(
        objects.CreateBuffer(kFeedbackWords, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT));
  }
  CreateRenderPass(descriptors, scene);
  CreatePipeline(stages, descriptors.layout(), scene);
}

void Draw::CreateRenderPass(const Descriptors& descriptors, const Scene& scene) {
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkImageView> views;
  const auto attach = [&](const Image* image) {
    if (image == nullptr) return VkAttachmentReference{VK_ATTACHMENT_UNUSED};
    attachments.push_back({.format = image->format,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    views.push_back(image->view);
    return VkAttachmentReference{Count(views) - 1, VK_IMAGE_LAYOUT_GENERAL};
  };
  std::vector<VkAttachmentReference> colors(color_count_, attach(nullptr));
  for (size_t index = 0; index < scene.targets.size(); ++index) {
    colors[scene.targets[index].location] = attach(&targets_[index]);
  }
  const VkAttachmentReference depth = attach(&targets_.back());
  std::vector<VkAttachmentReference> inputs;
  for (const Image* image : descriptors.input_attachments()) inputs.push_back(attach(image));

  const VkSubpassDescription subpass{.inputAttachmentCount = Count(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = Count(colors),
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = &depth};
  pass_ = objects_.Create(vkCreateRenderPass, vkDestroyRenderPass,
                          {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                           .attachmentCount = Count(attachments),
                           .pAttachments = attachments.data(),
                           .subpassCount = 1,
                           .pSubpasses = &subpass});
  framebuffer_ = objects_.Create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                 {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                  .renderPass = pass_,
                                  .attachmentCount = Count(views),
                                  .pAttachments = views.data(),
                                  .width = scene.size,
                                  .height = scene.size,
                                  .layers = 1});
}

void Draw::CreatePipeline(const StageInfos& stages, VkPipelineLayout layout, const Scene& scene) {
  const VertexInput input(scene);
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VulkanTopology(scene.topology)};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = scene.patch_size};
  const auto size = static_cast<float>(scene.size);
  const VkViewport viewport{0, 0, size, size, 0, 1};
  const VkRect2D scissor{{}, {scene.size, scene.size}};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  const std::vector<VkPipelineColorBlendAttachmentState> colors(color_count_,
                                                                {.colorWriteMask = 0xf});
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = color_count_,
      .pAttachments = colors.data()};
  const VkGraphicsPipelineCreateInfo pipeline{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = Count(stages),
      .pStages = stages.data(),
      .pVertexInputState = &input.state,
      .pInputAssemblyState = &assembly,
      .pTessellationState = scene.topology == Topology::kPatches ? &tessellation : nullptr,
      .pViewportState = &viewports,
      .pRasterizationState = &kRasterization,
      .pMultisampleState = &kOneSample,
      .pDepthStencilState = &kDepthAlwaysPasses,
      .pColorBlendState = &blend,
      .layout = layout,
      .renderPass = pass_};
  Device& device = objects_.device();
  device.Check(vkCreateGraphicsPipelines(device.handle(), {}, 1, &pipeline, nullptr, &pipeline_));
  objects_.Own(pipeline_, vkDestroyPipeline);
}

void Draw::Record(VkCommandBuffer commands, const Scene& scene) const {
  for (const Image& target : targets_) {
    std::ranges::fill(target.staging.words, 0);
    target.Upload(commands);
  }
  Barrier(commands);
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = {{}, {scene.size, scene.size}}};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  if (scene.group_count > 0) {
    const auto draw = objects_.device().Find<PFN_vkCmdDrawMeshTasksEXT>("vkCmdDrawMeshTasksEXT");
    draw(commands, scene.group_count, 1, 1);
  } else {
    DrawVertices(commands, scene);
  }
  vkCmdEndRenderPass(commands);
  Barrier(commands);
  for (const Image& target : targets_) target.Download(commands);
}

void Draw::DrawVertices(VkCommandBuffer commands, const Scene& scene) const {
  const Device& device = objects_.device();
  const VkDeviceSize start = 0;
  for (uint32_t index = 0; index < attributes_.size(); ++index) {
    std::ranges::copy(scene.attributes[index].words, attributes_[index].words.begin());
    vkCmdBindVertexBuffers(commands, index, 1, &attributes_[index].handle, &start);
  }
  for (size_t index = 0; index < feedback_.size(); ++index) {
    std::ranges::fill(feedback_[index].words, 0);
    device.Find<PFN_vkCmdBindTransformFeedbackBuffersEXT>("vkCmdBindTransformFeedbackBuffersEXT")(
        commands, scene.feedback_buffers[index], 1, &feedback_[index].handle, &start, nullptr);
  }
  const auto switch_feedback = [&](const char* command) {
    if (feedback_.empty()) return;
    device.Find<PFN_vkCmdBeginTransformFeedbackEXT>(command)(commands, 0, 0, nullptr, nullptr);
  };
  switch_feedback("vkCmdBeginTransformFeedbackEXT");
  vkCmdDraw(commands, scene.vertex_count, scene.instance_count, scene.first_vertex,
            scene.first_instance);
  switch_feedback("vkCmdEndTransformFeedbackEXT");
}

void Draw::AddOutputs(const Scene& scene, Frame& frame) const {
  for (size_t index = 0; index < scene.targets.size(); ++index) {
    frame.push_back(TargetOutput(scene.targets[index], Contents(targets_[index].staging)));
  }
  frame.push_back({.name = "depth", .words = Contents(targets_.back().staging)});
  for (size_t index = 0; index < feedback_.size(); ++index) {
    frame.push_back({.name = "feedback " + std::to_string(scene.feedback_buffers[index]),
                     .words = Contents(feedback_[index])});
  }
}

}  // namespace glsl_link::render
