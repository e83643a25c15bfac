#include "tools/render/device.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "tools/render/lavapipe.h"
#include "tools/render/mesa_settings.h"
#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

// Returning true keeps the faulty call from the driver, which might not survive it.
VkBool32 KeepComplaint(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                       const VkDebugUtilsMessengerCallbackDataEXT* message, void* complaint) {
  auto& first = *static_cast<std::string*>(complaint);
  if (first.empty()) first = message->pMessage;
  return VK_TRUE;
}

VkImageViewType ViewType(const ImageLayout& layout) {
  switch (layout.shape) {
    case Shape::k1D:
      return layout.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case Shape::k3D:
      return VK_IMAGE_VIEW_TYPE_3D;
    case Shape::kCube:
      return layout.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
      return layout.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

}  // namespace

Device::Device() {
  ConfigureMesa();
  CreateInstance();
  CreateDevice(FindSoftwareDevice());
  vkGetDeviceQueue(device_, 0, 0, &queue_);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  Check(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool_,
      .commandBufferCount = 1};
  Check(vkAllocateCommandBuffers(device_, &commands, &commands_));
}

Device::~Device() {
  vkDestroyCommandPool(device_, pool_, nullptr);
  vkDestroyDevice(device_, nullptr);
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Device::CreateInstance() {
  const VkValidationFeatureDisableEXT needless[] = {
      VK_VALIDATION_FEATURE_DISABLE_THREAD_SAFETY_EXT,
      VK_VALIDATION_FEATURE_DISABLE_UNIQUE_HANDLES_EXT,
      VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT};
  const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .disabledValidationFeatureCount = std::size(needless),
                                           .pDisabledValidationFeatures = needless};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pNext = &validation,
                                      .pApplicationInfo = &application,
                                      .enabledLayerCount = 1,
                                      .ppEnabledLayerNames = &layer,
                                      .enabledExtensionCount = 1,
                                      .ppEnabledExtensionNames = &extension};
  if (vkCreateInstance(&instance, nullptr, &instance_) != VK_SUCCESS) {
    throw std::runtime_error("rendering needs mesa-vulkan-drivers and vulkan-validationlayers");
  }
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = KeepComplaint,
      .pUserData = &complaint_};
  Check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance_, "vkCreateDebugUtilsMessengerEXT"))(instance_, &messenger, nullptr, &messenger_));
}

VkPhysicalDevice Device::FindSoftwareDevice() {
  uint32_t count = 0;
  Check(vkEnumeratePhysicalDevices(instance_, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  Check(vkEnumeratePhysicalDevices(instance_, &count, devices.data()));
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
  }
  throw std::runtime_error("found no lavapipe device");
}

// Turns on every feature that a shader may ask for, and robust access.
void Device::CreateDevice(VkPhysicalDevice physical) {
  uint32_t count = 0;
  Check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
  std::vector<VkExtensionProperties> available(count);
  Check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, available.data()));

  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  std::vector<const char*> extensions;
  const auto enable = [&](const char* name, auto&... extension_features) {
    const auto is_it = [&](const auto& it) { return std::string_view(it.extensionName) == name; };
    if (std::none_of(available.begin(), available.end(), is_it)) return;
    extensions.push_back(name);
    ((extension_features.pNext = std::exchange(features.pNext, &extension_features)), ...);
  };
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  enable(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, feedback);
  enable(VK_EXT_MESH_SHADER_EXTENSION_NAME, mesh);
  enable(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, atomics);
  enable(VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME);
  enable(VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME);
  vkGetPhysicalDeviceFeatures2(physical, &features);
  mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = Count(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
  Check(vkCreateDevice(physical, &device, nullptr, &device_));
}

void Device::Check(VkResult result) {
  if (!complaint_.empty()) throw ValidationError(std::exchange(complaint_, {}));
  if (result < 0) throw std::runtime_error("a Vulkan call returned " + std::to_string(result));
}

void Device::Run(const std::function<void(VkCommandBuffer)>& record) {
  Check(vkResetCommandPool(device_, pool_, 0));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  Check(vkBeginCommandBuffer(commands_, &begin));
  record(commands_);
  Check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
  Check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE));
  Check(vkQueueWaitIdle(queue_));
}

void Barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
}

void Image::Upload(VkCommandBuffer commands) const {
  const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = handle,
                                        .subresourceRange = range};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       0, 0, nullptr, 0, nullptr, 1, &transition);
  if (copies.empty()) {
    VkClearColorValue color;
    std::copy_n(staging.words.begin(), 4, color.uint32);
    vkCmdClearColorImage(commands, handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
  } else {
    vkCmdCopyBufferToImage(commands, staging.handle, handle, VK_IMAGE_LAYOUT_GENERAL, Count(copies),
                           copies.data());
  }
}

void Image::Download(VkCommandBuffer commands) const {
  if (copies.empty()) return;
  vkCmdCopyImageToBuffer(commands, handle, VK_IMAGE_LAYOUT_GENERAL, staging.handle, Count(copies),
                         copies.data());
}

Objects::~Objects() {
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
}

// Lavapipe has one type of memory, which the host sees.
VkDeviceMemory Objects::Allocate(const VkMemoryRequirements& requirements) {
  return Create(
      vkAllocateMemory, vkFreeMemory,
      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = requirements.size});
}

Buffer Objects::CreateBuffer(size_t word_count, VkBufferUsageFlags usage) {
  VkBuffer buffer = Create(
      vkCreateBuffer, vkDestroyBuffer,
      {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4 * word_count, .usage = usage});
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device_.handle(), buffer, &requirements);
  VkDeviceMemory memory = Allocate(requirements);
  device_.Check(vkBindBufferMemory(device_.handle(), buffer, memory, 0));
  void* mapped = nullptr;
  device_.Check(vkMapMemory(device_.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  return {buffer, {static_cast<uint32_t*>(mapped), word_count}};
}

Image Objects::CreateImage(const ImageLayout& layout, VkImageUsageFlags usage) {
  constexpr VkImageCreateFlags kCube = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  const VkImageAspectFlags aspect =
      layout.format == kDepthFormat ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  Image image{.format = FindTexelFormat(layout.format).vulkan,
              .range = {aspect, 0, layout.levels, 0, layout.layers}};
  image.handle =
      Create(vkCreateImage, vkDestroyImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              .flags = layout.shape == Shape::kCube ? kCube : 0,
              .imageType = layout.shape == Shape::k1D   ? VK_IMAGE_TYPE_1D
                           : layout.shape == Shape::k3D ? VK_IMAGE_TYPE_3D
                                                        : VK_IMAGE_TYPE_2D,
              .format = image.format,
              .extent = LevelOf(layout, 0).extent,
              .mipLevels = layout.levels,
              .arrayLayers = layout.layers,
              .samples = layout.multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device_.handle(), image.handle, &requirements);
  device_.Check(vkBindImageMemory(device_.handle(), image.handle, Allocate(requirements), 0));
  image.view = Create(vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image.handle,
                       .viewType = ViewType(layout),
                       .format = image.format,
                       .subresourceRange = image.range});
  image.staging = CreateBuffer(LevelOf(layout, layout.levels).first_word,
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  for (uint32_t index = 0; index < layout.levels && !layout.multisampled; ++index) {
    const Level level = LevelOf(layout, index);
    image.copies.push_back({.bufferOffset = VkDeviceSize{4} * level.first_word,
                            .imageSubresource = {aspect, index, 0, layout.layers},
                            .imageExtent = level.extent});
  }
  return image;
}

}  // namespace glsl_link::render
