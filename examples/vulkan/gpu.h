// The part of the example that has nothing to do with glsl-link: a Vulkan 1.3 device, one command
// buffer, and buffers and images.
#pragma once

#include <vulkan/vulkan.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Throws unless the call succeeded.
void Check(VkResult result);

class Gpu {
 public:
  static constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;

  struct Buffer {
    VkBuffer handle;
    std::span<std::byte> bytes;
  };
  struct Image {
    VkImage handle;
    VkImageView view;
    uint32_t side;
  };

  Gpu();
  Gpu(const Gpu&) = delete;
  ~Gpu();

  VkDevice device() const { return device_; }
  VkCommandBuffer commands() const { return commands_; }

  // Makes an object that lives as long as the device.
  template <typename Info, typename Handle>
  Handle Make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle;
    Check(create(device_, &info, nullptr, &handle));
    Defer([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }
  void Defer(std::function<void()> cleanup) { cleanups_.push_back(std::move(cleanup)); }

  // Draws triangles over a whole image, with no culling, depth test or blending.
  VkPipeline MakePipeline(std::span<const VkPipelineShaderStageCreateInfo> stages,
                          VkPipelineLayout layout, uint32_t side,
                          const VkPipelineVertexInputStateCreateInfo& input);
  Buffer MakeBuffer(size_t size);
  Image MakeImage(uint32_t side);  // Square, and in the general layout.

  void Upload(std::span<const uint32_t> pixels, const Image& image);
  // Runs all the commands first.
  std::span<const std::byte> Download(const Image& image);

 private:
  VkDeviceMemory Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);
  void Barrier(const VkImageMemoryBarrier* image = nullptr);

  VkInstance instance_ = nullptr;
  VkPhysicalDevice physical_ = nullptr;
  VkDevice device_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
  std::vector<std::function<void()>> cleanups_;
};
