// Triangles are rasterised in homogeneous coordinates (Olano and Greer), which needs no clipping.
#include "tools/emulator/raster.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace glsl_link::emulator {
namespace {

// In pixels. Corners snap to 1/256, and again where they are clipped.
constexpr double kDoubt = 1.0 / 64;

double DotOf(const Point& a, const Point& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// `distance` is to the nearest edge, and positive inside.
void Cover(Fragment& fragment, double distance) {
  fragment.covered = distance > 0;
  fragment.doubtful = std::abs(distance) < kDoubt;
}

}  // namespace

Rasterizer::Rasterizer(const Object& object, const Primitive& primitive, uint32_t size) {
  for (const Vertex& vertex : primitive) {
    const Channels& position = vertex.at("pos0");
    const double w = AsFloat(position[3]);
    corners_.push_back({(AsFloat(position[0]) + w) * size / 2,
                        (AsFloat(position[1]) + w) * size / 2, AsFloat(position[2]), w});
  }
  const auto control = [&](const std::string& key) {
    return object.Register("pa_cl_vs_out_cntl." + key);
  };
  if (control("use_vtx_point_size") != 0)
    point_size_ = std::fmax(AsFloat(primitive[0].at("pos1")[0]), 1);
  for (uint32_t index = 0; index < 8; ++index) {
    const bool clips = control("clip_dist_ena_" + std::to_string(index)) != 0;
    if (!clips && control("cull_dist_ena_" + std::to_string(index)) == 0) continue;
    const std::string target =
        "pos" + std::to_string(1 + control("vs_out_misc_vec_ena") + index / 4);
    Point distances{};
    for (size_t corner = 0; corner < 3; ++corner)
      distances[corner] =
          AsFloat(primitive[std::min(corner, primitive.size() - 1)].at(target)[index % 4]);
    is_culled_ |= std::ranges::max(distances) < 0;
    if (clips && primitive.size() > 1) clip_distances_.push_back(distances);
  }
  if (corners_.size() != 3) return;
  for (size_t corner = 0; corner < 3; ++corner) {
    const Position& a = corners_[(corner + 1) % 3];
    const Position& b = corners_[(corner + 2) % 3];
    edges_[corner] = {a[1] * b[3] - a[3] * b[1], a[3] * b[0] - a[0] * b[3],
                      a[0] * b[1] - a[1] * b[0]};
  }
  const double determinant = DotOf(edges_[0], {corners_[0][0], corners_[0][1], corners_[0][3]});
  is_front_ = determinant < 0;
  is_culled_ |= !std::isnormal(determinant);
  for (Point& edge : edges_) {
    for (double& coefficient : edge) coefficient /= determinant;
  }
}

Fragment Rasterizer::OnTriangle(double x, double y) const {
  Fragment fragment;
  double distance = INFINITY;
  for (size_t corner = 0; corner < 3; ++corner) {
    fragment.linear[corner] = DotOf(edges_[corner], {x, y, 1}) * corners_[corner][3];
    distance = std::min(distance, DotOf(edges_[corner], {x, y, 1}) /
                                      std::hypot(edges_[corner][0], edges_[corner][1]));
  }
  for (const Point& clip : clip_distances_) {
    Point plane{};
    for (size_t index = 0; index < 3; ++index)
      plane[index] = DotOf(clip, {edges_[0][index], edges_[1][index], edges_[2][index]});
    if (std::ranges::min(clip) < 0)
      distance = std::min(distance, DotOf(plane, {x, y, 1}) / std::hypot(plane[0], plane[1]));
  }
  Cover(fragment, distance);
  return fragment;
}

// A parallelogram one pixel wide, whose ends the rules leave loose.
Fragment Rasterizer::OnLine(double x, double y) const {
  const double start_x = corners_[0][0] / corners_[0][3];
  const double start_y = corners_[0][1] / corners_[0][3];
  const double run = corners_[1][0] / corners_[1][3] - start_x;
  const double rise = corners_[1][1] / corners_[1][3] - start_y;
  const double length = std::hypot(run, rise);
  const double along = ((x - start_x) * run + (y - start_y) * rise) / length;
  const double across = std::abs((x - start_x) * rise - (y - start_y) * run) /
                        std::max(std::abs(run), std::abs(rise));
  Fragment fragment{.linear = {1 - along / length, along / length, 0}};
  const double inside = std::min(along, length - along);
  Cover(fragment, std::min(0.5 - across, inside));
  fragment.doubtful |= across < 1.5 && (std::abs(inside) < 1.5 || !clip_distances_.empty());
  return fragment;
}

Fragment Rasterizer::OnPoint(double x, double y) const {
  const Position& center = corners_[0];
  const double right = x - center[0] / center[3];
  const double down = y - center[1] / center[3];
  Fragment fragment{.perspective = {0, 0.5 + right / point_size_, 0.5 + down / point_size_},
                    .depth = center[2] / center[3],
                    .w = center[3]};
  fragment.linear = fragment.perspective;
  if (center[3] > 0) Cover(fragment, point_size_ / 2 - std::max(std::abs(right), std::abs(down)));
  return fragment;
}

bool Rasterizer::MayTouch(uint32_t x, uint32_t y) const {
  const double reach = 3 + point_size_;
  uint32_t common_sides = 15;
  for (const auto& [right, down, depth, w] : corners_) {
    common_sides &= (right > (x + reach) * w ? 1 : 0) | (right < (x - reach) * w ? 2 : 0) |
                    (down > (y + reach) * w ? 4 : 0) | (down < (y - reach) * w ? 8 : 0);
  }
  return !is_culled_ && common_sides == 0;
}

Fragment Rasterizer::At(uint32_t x, uint32_t y) const {
  if (corners_.size() == 1) return OnPoint(x + 0.5, y + 0.5);
  Fragment fragment =
      corners_.size() == 2 ? OnLine(x + 0.5, y + 0.5) : OnTriangle(x + 0.5, y + 0.5);
  for (size_t corner = 0; corner < corners_.size(); ++corner) {
    fragment.perspective[corner] = fragment.linear[corner] / corners_[corner][3];
    fragment.depth += fragment.perspective[corner] * corners_[corner][2];
  }
  fragment.w = 1 / DotOf(fragment.perspective, {1, 1, 1});
  for (double& weight : fragment.perspective) weight *= fragment.w;
  return fragment;
}

}  // namespace glsl_link::emulator
