#include "tools/render/lavapipe.h"

#include <optional>
#include <spirv/unified1/spirv.hpp>

#include "tools/render/descriptors.h"
#include "tools/render/device.h"
#include "tools/render/draw.h"

// Mesa leaks, and is unloaded before LeakSanitizer could tell its leaks from ours.
extern "C" int __lsan_is_turned_off() { return 1; }  // NOLINT(bugprone-reserved-identifier)

namespace glsl_link::render {
namespace {

VkShaderStageFlagBits StageOfModule(const std::vector<uint32_t>& words) {
  size_t at = 5;
  while ((words.at(at) & spv::OpCodeMask) != spv::OpEntryPoint) {
    at += words[at] >> spv::WordCountShift;
  }
  const uint32_t model = words.at(at + 1);
  if (model == spv::ExecutionModelTaskEXT) return VK_SHADER_STAGE_TASK_BIT_EXT;
  if (model == spv::ExecutionModelMeshEXT) return VK_SHADER_STAGE_MESH_BIT_EXT;
  if (model > spv::ExecutionModelGLCompute) throw std::runtime_error("a scene has no such stage");
  return static_cast<VkShaderStageFlagBits>(1u << model);
}

StageInfos CreateStages(Objects& objects, const Modules& modules) {
  StageInfos stages;
  for (const std::vector<uint32_t>& words : modules) {
    VkShaderModule module = objects.Create(vkCreateShaderModule, vkDestroyShaderModule,
                                           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = 4 * words.size(),
                                            .pCode = words.data()});
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = StageOfModule(words),
                      .module = module,
                      .pName = "main"});
  }
  return stages;
}

VkPipeline CreateComputePipeline(Objects& objects, const VkPipelineShaderStageCreateInfo& stage,
                                 VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout};
  Device& device = objects.device();
  VkPipeline pipeline{};
  device.Check(vkCreateComputePipelines(device.handle(), {}, 1, &info, nullptr, &pipeline));
  return objects.Own(pipeline, vkDestroyPipeline);
}

}  // namespace

Lavapipe::Lavapipe() : device_(std::make_unique<Device>()) {}
Lavapipe::~Lavapipe() = default;

std::vector<Frame> Lavapipe::Render(const Modules& modules, std::span<const Scene> scenes) {
  Objects objects(*device_);
  const StageInfos stages = CreateStages(objects, modules);
  const Descriptors descriptors(objects, scenes.front());
  std::optional<Draw> draw;
  VkPipeline compute{};
  if (stages.at(0).stage == VK_SHADER_STAGE_COMPUTE_BIT) {
    compute = CreateComputePipeline(objects, stages[0], descriptors.layout());
  } else {
    draw.emplace(objects, stages, descriptors, scenes.front());
  }

  std::vector<Frame> frames;
  for (const Scene& scene : scenes) {
    device_->Run([&](VkCommandBuffer commands) {
      descriptors.Upload(commands, scene);
      Barrier(commands);
      if (draw) {
        descriptors.Bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene);
        draw->Record(commands, scene);
      } else {
        descriptors.Bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, scene);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute);
        vkCmdDispatch(commands, scene.group_count, 1, 1);
        Barrier(commands);
      }
      descriptors.Download(commands, scene);
      Barrier(commands);
    });
    Frame& frame = frames.emplace_back();
    if (draw) draw->AddOutputs(scene, frame);
    descriptors.AddOutputs(scene, frame);
  }
  return frames;
}

}  // namespace glsl_link::render
