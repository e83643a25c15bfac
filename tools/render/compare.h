// Decides whether two runs of a program gave the same result.
#pragma once

#include <optional>
#include <string>

#include "tools/render/scene.h"

namespace glsl_link::render {

struct Tolerance {
  // Floats agree within this share of the larger of their magnitude and 1.
  float rounding = 1e-3f;
  // The share of an output's pixels that may disagree. Real programs have thresholds, at which a
  // difference in rounding becomes a large one.
  float outliers = 0;
};

// Says where the frames differ, if they do.
std::optional<std::string> FindDifference(const Frame& expected, const Frame& actual,
                                          const Tolerance& tolerance = {});

// Clears each channel of `frame` in which any pixel of `first` differs from `second`, or is not
// finite. A buffer is one channel.
void ClearChannelsThatDiffer(const Frame& first, const Frame& second, Frame& frame);

// Whether the frame could show a fault: some colour target holds several finite values beside the
// background or, where the program writes memory or has no target, what it wrote varies.
bool Varies(const Scene& scene, const Frame& frame);

}  // namespace glsl_link::render
