// The conventions that differ between APIs around the rasteriser, and the code that bridges them.
#pragma once

#include <optional>

#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::lowering {

struct ClipSpace {
  bool depth_from_zero = false;  // Else from -1.
  bool y_down = false;
  bool origin_upper_left = false;  // Of the window.
};

inline constexpr ClipSpace kOpenGlClip{};
inline constexpr ClipSpace kVulkanClip{true, true, true};
inline constexpr ClipSpace kDirect3dClip{true, false, true};  // Also Metal's.

// A loose float uniform, which the host sets to the height of the framebuffer in pixels.
inline constexpr char kFramebufferHeightName[] = "glsl_link_FramebufferHeight";

// Makes shaders that assume `assumed` draw the same picture in `target`. With or without it, a
// layout that the source declares for gl_FragCoord holds: through execution modes if the target
// `has_coordinate_layouts`, else through arithmetic, which may need the height uniform.
void ConvertClipSpace(ir::Program& program, std::optional<ClipSpace> assumed, ClipSpace target,
                      bool has_coordinate_layouts, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
