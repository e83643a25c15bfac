// With --clip=opengl, lavapipe draws the picture that OpenGL's rules define. opengl_test.py checks
// the other direction.
#include <bit>
#include <catch2/catch.hpp>
#include <cstring>
#include <string>
#include <vector>

#include "api/glsl_link.h"
#include "tools/render/check.h"

namespace glsl_link::render {
namespace {

// A counter-clockwise triangle over the lower left half, whose depth is 0.25 in OpenGL.
constexpr char kVertex[] = R"(#version 400
void main() {
  const vec2 corners[3] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1));
  gl_Position = 2.0 * vec4(corners[gl_VertexID % 3], -0.5, 1.0);
})";

constexpr char kControl[] = R"(#version 400
layout(vertices = 3) out;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
  gl_TessLevelInner = float[](1.0, 1.0);
})";

constexpr char kEvaluation[] = R"(#version 400
layout(triangles, ccw) in;
void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
})";

constexpr char kGeometry[] = R"(#version 400
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position;
    EmitVertex();
  }
})";

constexpr char kFragment[] = R"(#version 400
out vec4 color;
void main() { color = vec4(gl_FragCoord.yz, dFdy(gl_FragCoord.y), gl_FrontFacing); })";

TEST_CASE("An OpenGL program draws its own picture in Vulkan") {
  Request request = {.sources = {{"a.vert", kVertex}, {"a.frag", kFragment}},
                     .options = {.targets = {"spirv", "json"}, .clip = Dialect::kOpenGl}};
  SECTION("from the vertex stage") {}
  SECTION("through a geometry stage") { request.sources.push_back({"a.geom", kGeometry}); }
  SECTION("through the tessellator") {
    request.sources.push_back({"a.tesc", kControl});
    request.sources.push_back({"a.tese", kEvaluation});
  }
  const Result result = Linker().Link(request);
  INFO(Format(result.diagnostics));
  REQUIRE(result.ok());
  Scene scene = MakeScene(result.Find("json")->bytes);
  Seed(scene, 0);
  const auto height = static_cast<float>(scene.size);
  scene.resources.at(0).elements.at(0).at(0) = std::bit_cast<uint32_t>(height);

  const Frame frame = Lavapipe().Render(ModulesOf(result), {&scene, 1}).at(0);
  const auto pixel = [&](size_t left, size_t top) {
    std::vector<float> channels(4);
    std::memcpy(channels.data(), &frame.at(0).words.at(4 * (top * scene.size + left)), 16);
    return channels;
  };
  CHECK(pixel(scene.size - 8, scene.size - 3) == std::vector<float>{2.5, 0.25, 1, 1});
  CHECK(pixel(scene.size - 8, 2) == std::vector<float>{0, 0, 0, 0});
}

}  // namespace
}  // namespace glsl_link::render
