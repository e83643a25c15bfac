#include "tools/bench/drivers/radv.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>
#include <spirv_cross/spirv_cross.hpp>
#include <stdexcept>

namespace glsl_link::bench {
namespace {

void Require(VkResult result) {
  if (result < 0) throw std::runtime_error("RADV returned " + std::to_string(result));
}

template <typename T>
uint32_t SizeOf(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

// The environment chooses the driver and the chip.
struct Radv {
  Radv() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    VkInstance instance{};
    Require(vkCreateInstance(&instance_info, nullptr, &instance));
    uint32_t count = 1;
    VkPhysicalDevice physical{};
    Require(vkEnumeratePhysicalDevices(instance, &count, &physical));
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    vkGetPhysicalDeviceProperties2(physical, &properties);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue,
                                         .enabledExtensionCount = 1,
                                         .ppEnabledExtensionNames = &extension};
    Require(vkCreateDevice(physical, &device_info, nullptr, &device));
  }

  static const Radv& Get() {
    static const Radv kRadv;
    return kRadv;
  }

  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkDevice device{};
};

// The least state that a pipeline needs: 32-bit attributes and targets, and nothing else.
class RadvPipeline {
 public:
  explicit RadvPipeline(const std::vector<PeerModule>& modules) {
    for (const PeerModule& module : modules) AddStage(module);
    for (const auto& set : bindings_) {
      std::vector<VkDescriptorSetLayoutBinding> list;
      for (const auto& [number, binding] : set) list.push_back(binding);
      const VkDescriptorSetLayoutCreateInfo info{
          .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .bindingCount = SizeOf(list),
          .pBindings = list.data()};
      Require(vkCreateDescriptorSetLayout(device_, &info, nullptr, &sets_.emplace_back()));
    }
    const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, 256};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = SizeOf(sets_),
                                          .pSetLayouts = sets_.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
    Require(vkCreatePipelineLayout(device_, &info, nullptr, &layout_));
  }

  ~RadvPipeline() {
    vkDestroyPipeline(device_, pipeline_, nullptr);
    vkDestroyPipelineLayout(device_, layout_, nullptr);
    for (VkDescriptorSetLayout set : sets_) vkDestroyDescriptorSetLayout(device_, set, nullptr);
    for (const auto& stage : stages_) vkDestroyShaderModule(device_, stage.module, nullptr);
  }

  VkResult Compile(VkPipelineCreateFlags flags = 0) {
    if (stages_[0].stage != VK_SHADER_STAGE_COMPUTE_BIT) return CompileGraphics(flags);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = flags,
                                           .stage = stages_[0],
                                           .layout = layout_};
    return vkCreateComputePipelines(device_, {}, 1, &info, nullptr, &pipeline_);
  }

  std::vector<std::string> Statistics() {
    Require(Compile(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR));
    const auto list = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutablePropertiesKHR"));
    const auto measure = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableStatisticsKHR"));
    const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline_};
    uint32_t stages = 0;
    Require(list(device_, &whole, &stages, nullptr));
    std::vector<std::string> figures;
    for (uint32_t stage = 0; stage < stages; ++stage) {
      const VkPipelineExecutableInfoKHR part{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                             nullptr, pipeline_, stage};
      uint32_t count = 64;
      std::vector<VkPipelineExecutableStatisticKHR> all(
          count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
      Require(measure(device_, &part, &count, all.data()));
      for (const std::string name : {"Code size", "Subgroups per SIMD"}) {
        for (const auto& statistic : all) {
          if (statistic.name == name) figures.push_back(std::to_string(statistic.value.u64));
        }
      }
    }
    return figures;
  }

 private:
  using Resources = spirv_cross::SmallVector<spirv_cross::Resource>;

  static uint32_t LengthOf(const spirv_cross::SPIRType& type) {
    return type.array.empty()                            ? 1
           : type.array_size_literal[0] && type.array[0] ? type.array[0]
                                                         : 16;
  }

  void AddStage(const PeerModule& module) {
    const spirv_cross::Compiler reader(module.words);
    const spirv_cross::ShaderResources resources = reader.get_shader_resources();
    const auto model = reader.get_execution_model();
    if (model > spv::ExecutionModelGLCompute || !resources.acceleration_structures.empty()) {
      throw std::runtime_error("glsl-link's back end has no meshes or rays either");
    }
    AddBindings(reader, resources.uniform_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    AddBindings(reader, resources.storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    AddBindings(reader, resources.sampled_images, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    AddBindings(reader, resources.separate_images, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
    AddBindings(reader, resources.separate_samplers, VK_DESCRIPTOR_TYPE_SAMPLER);
    AddBindings(reader, resources.storage_images, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    AddBindings(reader, resources.subpass_inputs, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
    if (module.stage == "vert") AddAttributes(reader, resources.stage_inputs);
    if (module.stage == "tesc") topology_ = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    for (const auto& output : module.stage == "frag" ? resources.stage_outputs : Resources{}) {
      const uint32_t location = reader.get_decoration(output.id, spv::DecorationLocation);
      target_count_ = std::max(target_count_, location + LengthOf(reader.get_type(output.type_id)));
    }
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = 4 * module.words.size(),
                                        .pCode = module.words.data()};
    stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                       .stage = static_cast<VkShaderStageFlagBits>(1u << model),
                       .pName = "main"});
    Require(vkCreateShaderModule(device_, &info, nullptr, &stages_.back().module));
  }

  void AddBindings(const spirv_cross::Compiler& reader, const Resources& resources,
                   VkDescriptorType type) {
    for (const spirv_cross::Resource& resource : resources) {
      const uint32_t set = reader.get_decoration(resource.id, spv::DecorationDescriptorSet);
      const uint32_t binding = reader.get_decoration(resource.id, spv::DecorationBinding);
      bindings_.resize(std::max(SizeOf(bindings_), set + 1));
      bindings_[set][binding] = {binding, type, LengthOf(reader.get_type(resource.type_id)),
                                 VK_SHADER_STAGE_ALL};
    }
  }

  void AddAttributes(const spirv_cross::Compiler& reader, const Resources& inputs) {
    for (const spirv_cross::Resource& input : inputs) {
      const spirv_cross::SPIRType& type = reader.get_type(input.type_id);
      const VkFormat format = type.basetype == spirv_cross::SPIRType::Float
                                  ? VK_FORMAT_R32G32B32A32_SFLOAT
                                  : VK_FORMAT_R32G32B32A32_UINT;
      const uint32_t first = reader.get_decoration(input.id, spv::DecorationLocation);
      for (uint32_t location = first; location < first + type.columns * LengthOf(type);
           ++location) {
        attributes_.push_back({location, 0, format, 16 * SizeOf(attributes_)});
      }
    }
  }

  VkResult CompileGraphics(VkPipelineCreateFlags flags) {
    const VkVertexInputBindingDescription buffer{.stride = 16 * SizeOf(attributes_)};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &buffer,
        SizeOf(attributes_),
        attributes_.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topology_};
    const VkPipelineTessellationStateCreateInfo patch{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 4};
    const VkViewport viewport{0, 0, 1, 1, 0, 1};
    const VkRect2D scissor{{}, {1, 1}};
    const VkPipelineViewportStateCreateInfo view{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &viewport,
        1,
        &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const std::vector<VkPipelineColorBlendAttachmentState> writes(target_count_,
                                                                  {.colorWriteMask = 0xf});
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = target_count_,
        .pAttachments = writes.data()};
    const std::vector<VkFormat> formats(target_count_, VK_FORMAT_R32G32B32A32_SFLOAT);
    const VkPipelineRenderingCreateInfo targets{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = target_count_,
        .pColorAttachmentFormats = formats.data()};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &targets,
                                            flags,
                                            SizeOf(stages_),
                                            stages_.data(),
                                            &input,
                                            &assembly,
                                            &patch,
                                            &view,
                                            &raster,
                                            &samples,
                                            nullptr,
                                            &blend,
                                            nullptr,
                                            layout_};
    return vkCreateGraphicsPipelines(device_, {}, 1, &info, nullptr, &pipeline_);
  }

  VkDevice device_ = Radv::Get().device;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  std::vector<std::map<uint32_t, VkDescriptorSetLayoutBinding>> bindings_;
  std::vector<VkDescriptorSetLayout> sets_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  VkPrimitiveTopology topology_ = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  uint32_t target_count_ = 0;
  VkPipelineLayout layout_{};
  VkPipeline pipeline_{};
};

}  // namespace

void CompileWithRadv(const std::vector<PeerModule>& modules, Stopwatch& stopwatch) {
  RadvPipeline pipeline(modules);
  Require(stopwatch.Time([&] { return pipeline.Compile(); }));
}

std::vector<std::string> MeasureWithRadv(const std::vector<PeerModule>& modules) {
  return RadvPipeline(modules).Statistics();
}

std::string RadvVersion() { return Radv::Get().driver.driverInfo; }

}  // namespace glsl_link::bench
