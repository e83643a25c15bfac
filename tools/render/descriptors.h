// A scene's resources on the device, and the pipeline layout that reaches them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <vector>

#include "tools/render/device.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

class Descriptors {
 public:
  Descriptors(Objects& objects, const Scene& scene);

  VkPipelineLayout layout() const { return layout_; }
  // By attachment index; null where there is none.
  const std::vector<const Image*>& input_attachments() const { return input_attachments_; }

  // Each takes a scene that differs from the constructor's only in its contents.
  void Upload(VkCommandBuffer commands, const Scene& scene) const;
  void Bind(VkCommandBuffer commands, VkPipelineBindPoint point, const Scene& scene) const;
  void Download(VkCommandBuffer commands, const Scene& scene) const;
  void AddOutputs(const Scene& scene, Frame& frame) const;

 private:
  // What one descriptor points at. A buffer is an image's staging buffer without the image.
  using Element = Image;

  void CreateSets(const Scene& scene);
  Element CreateElement(const Resource& resource, uint32_t index);
  VkSampler CreateSampler(const Resource& resource);

  Objects& objects_;
  VkPipelineLayout layout_{};
  std::vector<VkDescriptorSet> sets_;
  std::vector<std::vector<Element>> elements_;  // For each of the scene's resources.
  std::vector<const Image*> input_attachments_;
};

}  // namespace glsl_link::render
