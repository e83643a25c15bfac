#include "tools/emulator/tessellator.h"

#include <algorithm>

#include "tools/render/check.h"

namespace glsl_link::emulator {
namespace {

constexpr size_t kMostPatches = 8;
constexpr size_t kLevelWords = 6;
constexpr size_t kMostPoints = 30'000;

constexpr const char* kEmptySource = "#version 450\nvoid main() {}";
constexpr const char* kControlSource = R"(#version 450
layout(vertices = 1) out;
layout(binding = 0) readonly buffer Levels { float levels[]; };
void main() {
  for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = levels[6 * gl_PrimitiveID + i];
  for (int i = 0; i < 2; ++i) gl_TessLevelInner[i] = levels[6 * gl_PrimitiveID + 4 + i];
})";
constexpr const char* kEvaluationSource = R"(#version 450
layout(DOMAIN, SPACING, ORDER) in;
layout(location = 0) out vec3 point;
void main() { point = vec3(gl_PrimitiveID, gl_TessCoord.xy); })";
constexpr const char* kGeometrySource = R"(#version 450
layout(PRIMITIVE) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec3 point[];
layout(binding = 1) buffer Points { uint count; float words[]; };
void main() {
  uint first = atomicAdd(count, 3 * point.length());
  for (int i = 0; i < 3 * point.length(); ++i) words[first + i] = point[i / 3][i % 3];
  gl_PointSize = 1;
  EmitVertex();
})";

Request RecordingProgram(const TessellatorInput& input) {
  constexpr const char* kDomains[] = {"isolines", "triangles", "quads"};
  constexpr const char* kSpacings[] = {"equal_spacing", "", "fractional_odd_spacing",
                                       "fractional_even_spacing"};
  constexpr const char* kOrders[] = {"point_mode", "ccw", "cw", "ccw"};
  constexpr const char* kPrimitives[] = {"points", "lines", "triangles", "triangles"};
  return {.sources = {{"a.vert", kEmptySource},
                      {"a.tesc", kControlSource},
                      {"a.tese", kEvaluationSource},
                      {"a.geom", kGeometrySource},
                      {"a.frag", kEmptySource}},
          .options = {.targets = {"spirv", "json"},
                      .defines = {{"DOMAIN", kDomains[input.domain]},
                                  {"SPACING", kSpacings[input.partitioning]},
                                  {"ORDER", kOrders[input.topology]},
                                  {"PRIMITIVE", kPrimitives[input.topology]}}}};
}

// Four outer levels and two inner ones for each patch.
std::vector<uint32_t> LevelsOf(const TessellatorInput& input) {
  std::vector<uint32_t> levels;
  for (std::vector<uint32_t> factors : input.factors) {
    if (input.domain == 0) std::swap(factors[0], factors[1]);
    if (input.domain == 1) factors.insert(factors.begin() + 3, 0);
    factors.resize(kLevelWords);
    levels.insert(levels.end(), factors.begin(), factors.end());
  }
  levels.resize(kMostPatches * kLevelWords);
  return levels;
}

}  // namespace

std::vector<DomainPoint> TessellateWithLavapipe(const TessellatorInput& input, Linker& linker,
                                                render::Lavapipe& lavapipe) {
  const Result result = linker.Link(RecordingProgram(input));
  if (!result.ok()) throw std::runtime_error(glsl_link::Format(result.diagnostics));
  render::Scene scene = render::MakeScene(
      result.Find("json")->bytes, {.primitive_count = static_cast<uint32_t>(input.factors.size())});
  for (render::Resource& resource : scene.resources) {
    resource.elements[0] =
        resource.binding == 0 ? LevelsOf(input) : std::vector<uint32_t>(1 + 3 * kMostPoints);
  }
  const render::Frame frame = lavapipe.Render(render::ModulesOf(result), {&scene, 1})[0];
  const std::string name =
      render::OutputName(*std::ranges::find(scene.resources, 1, &render::Resource::binding), 0);
  const std::vector<uint32_t>& words = std::ranges::find(frame, name, &render::Output::name)->words;
  if (words[0] >= words.size())
    throw std::runtime_error("the patches have too many triangles to emulate");
  std::vector<DomainPoint> points;
  for (size_t at = 1; at <= words[0]; at += 3)
    points.push_back({static_cast<uint32_t>(AsFloat(words[at])), words[at + 1], words[at + 2]});
  return points;
}

}  // namespace glsl_link::emulator
