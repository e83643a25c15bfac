#include "tools/render/check.h"

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace glsl_link::render {
namespace {

using Instruction = std::span<uint32_t>;  // Its first word holds the opcode.

spv::Op OpOf(Instruction instruction) {
  return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

std::vector<Instruction> InstructionsOf(std::vector<uint32_t>& module) {
  std::vector<Instruction> instructions;
  for (size_t at = 5; at < module.size(); at += instructions.back().size()) {
    instructions.emplace_back(&module[at], module[at] >> spv::WordCountShift);
  }
  return instructions;
}

std::vector<Instruction> Find(std::vector<uint32_t>& module, spv::Op op) {
  std::vector<Instruction> found = InstructionsOf(module);
  std::erase_if(found, [&](Instruction instruction) { return OpOf(instruction) != op; });
  REQUIRE(!found.empty());
  return found;
}

Verdict Check(
    const std::string& vertex, const std::string& fragment,
    const std::function<void(Modules&)>& plant = [](Modules&) {}) {
  Linker linker;
  Lavapipe lavapipe;
  const CheckOptions options{
      .scene_count = 1, .may_be_undefined = true, .tamper = [&](int level, Modules& modules) {
        if (level == 1) plant(modules);
      }};
  return CheckProgram({.sources = {{"a.vert", vertex}, {"a.frag", fragment}}}, linker, lavapipe,
                      options);
}

// Each optimisation has something to do here. The two stages are modules 0 and 1.
constexpr const char* kVertexStage = R"(#version 450
in vec4 position;
in vec4 data;
out vec2 near;
out vec2 far;
out float gain;
layout(xfb_offset = 0) out float captured;
void main() {
  gl_Position = position;
  near = data.xy;
  far = position.yx;
  gain = 0.75;
  captured = data.z - data.y;
})";

constexpr const char* kFragmentStage = R"(#version 450
in vec2 near;
in vec2 far;
in float gain;
out vec4 color;
float Fade(inout float level) {
  if (level < 0.0) return 0.0;
  level = sin(level);
  return level;
}
void main() {
  float level = near.x;
  float faded = Fade(level);
  color = vec4(faded - level, cos(near.y), sin(far * gain));
})";

// The consumer takes a varying from the lanes of its neighbour in the slot.
void MisplaceLanes(Modules& modules) {
  Instruction shuffle = Find(modules[1], spv::OpVectorShuffle)[0];
  for (uint32_t& lane : shuffle.subspan(5)) lane ^= 2;
}

void ForwardAnotherConstant(Modules& modules) {
  for (Instruction constant : Find(modules[1], spv::OpConstant)) {
    if (constant[3] == std::bit_cast<uint32_t>(0.75f)) constant[3] = std::bit_cast<uint32_t>(0.74f);
  }
}

// The inlined body runs on past its early return, and returns where it should have run on.
void InvertEarlyReturn(Modules& modules) {
  Instruction test = Find(modules[1], spv::OpFOrdLessThan)[0];
  std::swap(test[3], test[4]);
}

void CaptureAnotherValue(Modules& modules) {
  Instruction difference = Find(modules[0], spv::OpFSub)[0];
  std::swap(difference[3], difference[4]);
}

TEST_CASE("A planted fault is a difference") {
  const Verdict sound = Check(kVertexStage, kFragmentStage);
  CAPTURE(sound.detail);
  CHECK(sound.outcome == Verdict::Outcome::kSame);
  CHECK(sound.reference == "glslang");

  const auto [plant, place] = GENERATE(table<void (*)(Modules&), std::string>({
      {MisplaceLanes, "color 0"},
      {ForwardAnotherConstant, "color 0"},
      {InvertEarlyReturn, "color 0"},
      {CaptureAnotherValue, "feedback 0"},
  }));
  const Verdict verdict = Check(kVertexStage, kFragmentStage, plant);
  CHECK(verdict.outcome == Verdict::Outcome::kDiffers);
  CHECK_THAT(verdict.detail, Catch::StartsWith("-O1: in scene 0, " + place));
}

TEST_CASE("The validation layers catch stages that do not fit") {
  const Verdict verdict = Check(kVertexStage, kFragmentStage, [](Modules& modules) {
    for (Instruction decoration : Find(modules[0], spv::OpDecorate)) {
      if (decoration[2] == spv::DecorationLocation) decoration[3] += 8;
    }
  });
  CHECK(verdict.outcome == Verdict::Outcome::kInvalid);
}

TEST_CASE("A picture that does not vary does not count") {
  const std::string vertex = "#version 450\nin vec4 at; void main() { gl_Position = at; }";
  const std::string one_color = "#version 450\nout vec4 c; void main() { c = vec4(0.5); }";
  CHECK(Check(vertex, one_color).outcome == Verdict::Outcome::kBlank);
  const std::string discarded = "#version 450\nout vec4 c; void main() { discard; }";
  CHECK(Check(vertex, discarded).outcome == Verdict::Outcome::kBlank);
}

TEST_CASE("Only the channels that depend on an undefined value are left out") {
  const auto outcome_with = [](const std::string& color) {
    const std::string vertex =
        "#version 450\nin vec4 at; out vec2 near; void main() { gl_Position = at; near = at.xy; }";
    const std::string fragment = R"(#version 450
      in vec2 near;
      out vec4 color;
      layout(binding = 0) uniform Table { vec4 rows[2]; vec4 beyond; };
      void main() {
        float past_the_end = rows[2 + int(near.x)].x;
        float unsure;
        if (near.x > 0.0) unsure = near.y;
        color = )" + color + "; }";
    return Check(vertex, fragment, ForwardAnotherConstant).outcome;
  };
  CHECK(outcome_with("vec4(unsure + near.x * 0.75)") == Verdict::Outcome::kUndefined);
  CHECK(outcome_with("vec4(past_the_end + near.x * 0.75)") == Verdict::Outcome::kUndefined);
  CHECK(outcome_with("vec4(unsure + near.x * 0.75, near, 1.0)") == Verdict::Outcome::kSame);
  CHECK(outcome_with("vec4(unsure, near * 0.75, 1.0)") == Verdict::Outcome::kDiffers);
}

TEST_CASE("Mesa's OpenGL is the reference for legacy sources") {
  const std::string vertex = R"(#version 120
    uniform vec2 shift;
    void main() { gl_Position = ftransform(); gl_TexCoord[0].xy = gl_MultiTexCoord0.xy - shift; })";
  const std::string fragment = R"(#version 120
    uniform sampler2D picture;
    void main() { gl_FragColor = texture2D(picture, gl_TexCoord[0].xy); })";
  const Verdict sound = Check(vertex, fragment);
  CAPTURE(sound.detail);
  CHECK(sound.outcome == Verdict::Outcome::kSame);
  CHECK(sound.reference == "OpenGL");
  CHECK(Check(vertex, fragment, CaptureAnotherValue).outcome == Verdict::Outcome::kDiffers);
}

TEST_CASE("Nested arrays of resources are one array, last index fastest") {
  const std::string vertex = "#version 430\nin vec4 at; void main() { gl_Position = at; }";
  const std::string fragment = R"(#version 430
    struct Layer { float gain; sampler2D maps[2]; };
    uniform Layer layers[3];
    uniform sampler2D grid[2][3];
    uniform Tint { float levels[2]; } tints[2][2];
    out vec4 color;
    void main() {
      vec2 at = gl_FragCoord.xy / 32.0;
      color = vec4(texture(layers[2].maps[0], at).x * layers[1].gain, texture(grid[1][0], at).x,
                   texture(grid[0][2], at).x, tints[1][0].levels[1]);
    })";
  const Verdict verdict = Check(vertex, fragment);
  CAPTURE(verdict.detail);
  CHECK(verdict.outcome == Verdict::Outcome::kSame);
  CHECK(verdict.reference == "OpenGL");
}

// Writes out how a value is computed, with no ids, so that two modules can be compared.
class Derivations {
 public:
  explicit Derivations(std::vector<uint32_t>& module) {
    for (Instruction instruction : InstructionsOf(module)) {
      const spv::Op op = OpOf(instruction);
      if (op == spv::OpName) {
        names_[instruction[1]] = reinterpret_cast<const char*>(&instruction[2]);
      } else if (op == spv::OpDecorate && instruction[2] == spv::DecorationNoContraction) {
        names_[instruction[1]] = "unfused";
      } else if (op == spv::OpStore) {
        stored_.push_back(texts_[instruction[1]] + " = " + texts_[instruction[2]]);
      } else if (op >= spv::OpExtInst && op < spv::OpPhi && instruction.size() > 3 &&
                 (op < spv::OpMemoryModel || op >= spv::OpConstant) && op != spv::OpDecorate &&
                 op != spv::OpMemberDecorate) {
        Describe(instruction);
      }
    }
  }

  std::string Of(const std::string& variable) const {
    const auto is_it = [&](const std::string& store) {
      return store.substr(0, store.find(" = ")).find(variable) != std::string::npos;
    };
    const auto found = std::ranges::find_if(stored_, is_it);
    REQUIRE(found != stored_.end());
    return found->substr(found->find(" = "));
  }

 private:
  void Describe(Instruction instruction) {
    const spv::Op op = OpOf(instruction);
    const size_t first_literal = op == spv::OpConstant || op == spv::OpVariable ? 3
                                 : op == spv::OpCompositeExtract                ? 4
                                 : op == spv::OpVectorShuffle                   ? 5
                                                              : instruction.size();
    std::string text = std::to_string(op) + names_[instruction[2]] + "(";
    for (size_t at = 3; at < instruction.size(); ++at) {
      const bool is_literal = at >= first_literal || (op == spv::OpExtInst && at == 4);
      text += (is_literal ? std::to_string(instruction[at]) : texts_[instruction[at]]) + ",";
    }
    texts_[instruction[2]] = text + ")";
  }

  std::map<uint32_t, std::string> names_;
  std::map<uint32_t, std::string> texts_;
  std::vector<std::string> stored_;
};

TEST_CASE("An invariant position has the same instructions whichever fragment stage follows") {
  const Source vertex{"a.vert", R"(#version 450
    layout(binding = 0) uniform Scene { mat4 model; mat4 view; vec4 wind; float scale; };
    in vec4 position;
    invariant gl_Position;
    out vec4 world;
    out vec4 swayed;
    out float depth;
    vec4 Sway(vec4 at) { return at * scale + wind * sin(at.y) * 0.5 * 0.25; }
    void main() {
      world = model * position;
      swayed = Sway(world);
      gl_Position = view * swayed;
      depth = gl_Position.z * 2.0 + swayed.w;
    })"};
  const int level = GENERATE(1, 2);
  const auto position_with = [&](const std::string& color) {
    const Source fragment{"a.frag", R"(#version 450
      layout(binding = 0) uniform Scene { mat4 model; mat4 view; vec4 wind; float scale; };
      in vec4 world; in vec4 swayed; in float depth; out vec4 color;
      void main() { color = )" + color + "; }"};
    const Result result =
        Linker().Link({.sources = {vertex, fragment}, .options = {.optimization = level}});
    REQUIRE(result.ok());
    return Derivations(ModulesOf(result)[0]).Of("gl_Position");
  };
  const std::string alone = position_with("vec4(1.0)");
  CHECK_THAT(alone, Catch::Contains("position"));
  CHECK(position_with("world * scale + swayed * depth") == alone);
  CHECK(position_with("vec4(swayed.xy * 3.0, world.z, depth + 1.0)") == alone);
}

}  // namespace
}  // namespace glsl_link::render
