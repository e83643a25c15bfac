// The Vulkan device, under the validation layers, and the objects made on it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/render/scene.h"

namespace glsl_link::render {

template <typename T>
uint32_t Count(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

class Device {
 public:
  Device();
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  VkDevice handle() const { return device_; }

  // Throws if the call failed, or if the layers have found fault since the last check.
  void Check(VkResult result);

  // Records commands, runs them and waits for them.
  void Run(const std::function<void(VkCommandBuffer)>& record);

  template <typename Function>
  Function Find(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device_, name));
  }

 private:
  void CreateInstance();
  VkPhysicalDevice FindSoftwareDevice();
  void CreateDevice(VkPhysicalDevice physical);

  VkInstance instance_{};
  VkDebugUtilsMessengerEXT messenger_{};
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandPool pool_{};
  VkCommandBuffer commands_{};
  std::string complaint_;
};

struct Buffer {
  VkBuffer handle{};
  std::span<uint32_t> words;
};

// Always in the general layout. Its texels come and go through `staging`.
struct Image {
  VkImage handle{};
  VkImageView view{};
  VkFormat format{};
  VkImageSubresourceRange range{};
  Buffer staging;
  std::vector<VkBufferImageCopy> copies;  // None if it is multisampled.

  void Upload(VkCommandBuffer commands) const;
  void Download(VkCommandBuffer commands) const;
};

// Makes all that was written before visible to all that follows, the host included.
void Barrier(VkCommandBuffer commands);

// Makes objects, and destroys them all when it goes.
class Objects {
 public:
  template <typename Handle, typename Info>
  using Creator = VkResult (*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);
  template <typename Handle>
  using Destroyer = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  explicit Objects(Device& device) : device_(device) {}
  ~Objects();
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  Device& device() const { return device_; }

  template <typename Handle, typename Info>
  Handle Create(Creator<Handle, Info> create, Destroyer<Handle> destroy, const Info& info) {
    Handle handle{};
    device_.Check(create(device_.handle(), &info, nullptr, &handle));
    return Own(handle, destroy);
  }

  template <typename Handle>
  Handle Own(Handle handle, Destroyer<Handle> destroy) {
    cleanups_.emplace_back([=, this] { destroy(device_.handle(), handle, nullptr); });
    return handle;
  }

  Buffer CreateBuffer(size_t word_count, VkBufferUsageFlags usage);
  Image CreateImage(const ImageLayout& layout, VkImageUsageFlags usage);

 private:
  VkDeviceMemory Allocate(const VkMemoryRequirements& requirements);

  Device& device_;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace glsl_link::render
