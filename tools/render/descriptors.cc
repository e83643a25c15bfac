#include "tools/render/descriptors.h"

#include <algorithm>

#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

struct DescriptorKind {
  VkDescriptorType type;
  VkBufferUsageFlags buffer_usage = 0;
  VkImageUsageFlags image_usage = 0;
};

DescriptorKind KindOf(const Resource& resource) {
  constexpr DescriptorKind kKinds[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 0, VK_IMAGE_USAGE_SAMPLED_BIT},
      {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 0, VK_IMAGE_USAGE_SAMPLED_BIT},
      {VK_DESCRIPTOR_TYPE_SAMPLER},
      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 0, VK_IMAGE_USAGE_STORAGE_BIT},
      {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT},
      {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT},
      {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 0, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT},
  };
  return kKinds[static_cast<size_t>(resource.kind)];
}

uint32_t PackedBits(const std::string& format) {
  if (format.find("16") != std::string::npos) return 16;
  return format.find('8') != std::string::npos ? 8 : 0;
}

}  // namespace

Descriptors::Descriptors(Objects& objects, const Scene& scene) : objects_(objects) {
  CreateSets(scene);
  elements_.reserve(scene.resources.size());
  for (const Resource& resource : scene.resources) {
    std::vector<Element>& elements = elements_.emplace_back(resource.elements.size());
    for (uint32_t index = 0; index < elements.size(); ++index) {
      elements[index] = CreateElement(resource, index);
      if (resource.kind != Resource::Kind::kInputAttachment) continue;
      const uint32_t attachment = resource.attachment_index + index;
      input_attachments_.resize(std::max(Count(input_attachments_), attachment + 1));
      input_attachments_[attachment] = &elements[index];
    }
  }
}

void Descriptors::CreateSets(const Scene& scene) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(1);
  std::vector<VkDescriptorPoolSize> pool_sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
  for (const Resource& resource : scene.resources) {
    const VkDescriptorType type = KindOf(resource).type;
    const VkShaderStageFlags stages = type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                          ? VK_SHADER_STAGE_FRAGMENT_BIT
                                          : VK_SHADER_STAGE_ALL;
    bindings.resize(std::max(Count(bindings), resource.set + 1));
    bindings[resource.set].push_back({resource.binding, type, Count(resource.elements), stages});
    pool_sizes.push_back({type, Count(resource.elements)});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(bindings.size());
  for (const auto& set : bindings) {
    layouts.push_back(objects_.Create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = Count(set),
                                       .pBindings = set.data()}));
  }
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, 4 * Count(scene.push_constants)};
  layout_ = objects_.Create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                            {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                             .setLayoutCount = Count(layouts),
                             .pSetLayouts = layouts.data(),
                             .pushConstantRangeCount = range.size > 0 ? 1u : 0u,
                             .pPushConstantRanges = &range});
  const VkDescriptorSetAllocateInfo sets{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = objects_.Create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                         .maxSets = Count(layouts),
                                         .poolSizeCount = Count(pool_sizes),
                                         .pPoolSizes = pool_sizes.data()}),
      .descriptorSetCount = Count(layouts),
      .pSetLayouts = layouts.data()};
  sets_.resize(layouts.size());
  Device& device = objects_.device();
  device.Check(vkAllocateDescriptorSets(device.handle(), &sets, sets_.data()));
}

VkSampler Descriptors::CreateSampler(const Resource& resource) {
  const bool integer = resource.image.format.ends_with('i');
  const VkFilter filter = integer ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  const VkSamplerAddressMode address = resource.image.rectangle
                                           ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                                           : VK_SAMPLER_ADDRESS_MODE_REPEAT;
  return objects_.Create(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = filter,
       .minFilter = filter,
       .mipmapMode = integer ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
       .addressModeU = address,
       .addressModeV = address,
       .addressModeW = address,
       .compareEnable = resource.compares,
       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
       .maxLod = VK_LOD_CLAMP_NONE});
}

Descriptors::Element Descriptors::CreateElement(const Resource& resource, uint32_t index) {
  const DescriptorKind kind = KindOf(resource);
  Element element;
  if (kind.image_usage != 0) element = objects_.CreateImage(resource.image, kind.image_usage);
  if (kind.buffer_usage != 0) {
    element.staging = objects_.CreateBuffer(resource.elements[index].size(), kind.buffer_usage);
  }
  VkBufferView texels{};
  if (resource.image.shape == Shape::kBuffer) {
    texels = objects_.Create(vkCreateBufferView, vkDestroyBufferView,
                             {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                              .buffer = element.staging.handle,
                              .format = FindTexelFormat(resource.image.format).vulkan,
                              .range = VK_WHOLE_SIZE});
  }
  VkDescriptorImageInfo image{.imageView = element.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (kind.type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    image.sampler = CreateSampler(resource);
  }
  const VkDescriptorBufferInfo buffer{element.staging.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_[resource.set],
                                   .dstBinding = resource.binding,
                                   .dstArrayElement = index,
                                   .descriptorCount = 1,
                                   .descriptorType = kind.type,
                                   .pImageInfo = &image,
                                   .pBufferInfo = &buffer,
                                   .pTexelBufferView = &texels};
  vkUpdateDescriptorSets(objects_.device().handle(), 1, &write, 0, nullptr);
  return element;
}

void Descriptors::Upload(VkCommandBuffer commands, const Scene& scene) const {
  for (size_t resource = 0; resource < elements_.size(); ++resource) {
    for (size_t index = 0; index < elements_[resource].size(); ++index) {
      const Element& element = elements_[resource][index];
      const std::vector<uint32_t>& words = scene.resources[resource].elements[index];
      if (element.staging.words.empty()) continue;  // A sampler.
      std::copy(words.begin(), words.end(), element.staging.words.begin());
      if (element.handle != VK_NULL_HANDLE) element.Upload(commands);
    }
  }
}

void Descriptors::Bind(VkCommandBuffer commands, VkPipelineBindPoint point,
                       const Scene& scene) const {
  vkCmdBindDescriptorSets(commands, point, layout_, 0, Count(sets_), sets_.data(), 0, nullptr);
  if (scene.push_constants.empty()) return;
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, 4 * Count(scene.push_constants),
                     scene.push_constants.data());
}

void Descriptors::Download(VkCommandBuffer commands, const Scene& scene) const {
  for (size_t resource = 0; resource < elements_.size(); ++resource) {
    if (!scene.resources[resource].IsWritable()) continue;
    for (const Element& element : elements_[resource]) element.Download(commands);
  }
}

void Descriptors::AddOutputs(const Scene& scene, Frame& frame) const {
  for (size_t index = 0; index < elements_.size(); ++index) {
    const Resource& resource = scene.resources[index];
    if (!resource.IsWritable()) continue;
    for (size_t element = 0; element < elements_[index].size(); ++element) {
      const std::span<uint32_t> words = elements_[index][element].staging.words;
      frame.push_back({.name = OutputName(resource, element),
                       .is_integer = resource.image.format.ends_with('i'),
                       .words = {words.begin(), words.end()},
                       .packed_bits = PackedBits(resource.image.format)});
    }
  }
}

}  // namespace glsl_link::render
