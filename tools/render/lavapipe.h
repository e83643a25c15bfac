// Runs SPIR-V programs on Mesa's software Vulkan driver.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "tools/render/scene.h"

namespace glsl_link::render {

// One module for each stage, in pipeline order.
using Modules = std::vector<std::vector<uint32_t>>;

// The validation layers found fault with the program or with how it was run.
struct ValidationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Device;

class Lavapipe {
 public:
  Lavapipe();
  ~Lavapipe();

  // Compiles the program once and runs it on each scene; they differ only in their contents.
  // Throws ValidationError, or std::runtime_error if the driver lacks something.
  std::vector<Frame> Render(const Modules& modules, std::span<const Scene> scenes);

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace glsl_link::render
