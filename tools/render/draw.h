// A graphics pipeline, with the vertex buffers that it reads and the targets that it writes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <vector>

#include "tools/render/descriptors.h"
#include "tools/render/device.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

using StageInfos = std::vector<VkPipelineShaderStageCreateInfo>;

class Draw {
 public:
  Draw(Objects& objects, const StageInfos& stages, const Descriptors& descriptors,
       const Scene& scene);

  // Each takes a scene that differs from the constructor's only in its contents.
  void Record(VkCommandBuffer commands, const Scene& scene) const;
  void AddOutputs(const Scene& scene, Frame& frame) const;

 private:
  void CreateRenderPass(const Descriptors& descriptors, const Scene& scene);
  void CreatePipeline(const StageInfos& stages, VkPipelineLayout layout, const Scene& scene);
  void DrawVertices(VkCommandBuffer commands, const Scene& scene) const;

  Objects& objects_;
  std::vector<Image> targets_;  // The scene's, and then depth.
  uint32_t color_count_ = 0;    // One past the highest target's location.
  std::vector<Buffer> attributes_;
  std::vector<Buffer> feedback_;
  VkRenderPass pass_{};
  VkFramebuffer framebuffer_{};
  VkPipeline pipeline_{};
};

}  // namespace glsl_link::render
