// Which pixels a primitive covers, and where they lie on it.
#pragma once

#include <array>
#include <vector>

#include "tools/emulator/geometry.h"
#include "tools/emulator/texture.h"

namespace glsl_link::emulator {

struct Fragment {
  bool covered = false;
  bool doubtful = false;  // So near an edge that Vulkan lets rasterisers disagree.
  Point perspective{};    // The weight of each corner.
  Point linear{};
  double depth = 0;
  double w = 1;
};

class Rasterizer {
 public:
  Rasterizer(const Object& object, const Primitive& primitive, uint32_t size);

  // The pixel need not be covered. On a point, the second and third weights are its coordinates.
  Fragment At(uint32_t x, uint32_t y) const;
  // False only if the pixel is far from the primitive.
  bool MayTouch(uint32_t x, uint32_t y) const;
  bool is_front() const { return is_front_; }

 private:
  using Position = std::array<double, 4>;  // x and y are in pixels, times w.

  Fragment OnTriangle(double x, double y) const;
  Fragment OnLine(double x, double y) const;
  Fragment OnPoint(double x, double y) const;

  std::vector<Position> corners_;
  std::array<Point, 3> edges_{};  // Each gives a corner's weight over w, from x, y and 1.
  std::vector<Point> clip_distances_;
  double point_size_ = 1;
  bool is_culled_ = false;
  bool is_front_ = true;
};

}  // namespace glsl_link::emulator
