#include "tools/emulator/check.h"

#include <algorithm>
#include <catch2/catch.hpp>
#include <fstream>
#include <numeric>
#include <sstream>

#include "tools/emulator/emulate.h"

namespace glsl_link::emulator {
namespace {

using Code = std::vector<Instruction>;
using Kind = render::Verdict::Outcome;

std::string ContentOf(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

Request RequestFor(const std::vector<std::string>& names) {
  Request request{.options = {.environment = Environment::kVulkan13}, .read_file = ContentOf};
  for (const std::string& name : names) {
    const std::string path = "tools/emulator/programs/" + name;
    request.sources.push_back({path, ContentOf(path)});
  }
  return request;
}

render::Verdict CheckTampered(const std::vector<std::string>& names,
                              const std::function<void(Object&)>& tamper,
                              bool keeps_levels = false) {
  Linker linker;
  static render::Lavapipe lavapipe;
  return CheckProgram(RequestFor(names), linker, lavapipe,
                      {.scene_count = 1, .keeps_levels = keeps_levels, .tamper = tamper});
}

// Each instruction of the last function whose text starts with `start` is changed.
std::function<void(Object&)> Changing(const std::string& start,
                                      const std::function<void(Instruction&)>& change) {
  return [=](Object& object) {
    Code& code = object.symbols.rbegin()->second.code;
    const auto matches = [&](const Instruction& instruction) {
      return instruction.text.starts_with(start);
    };
    INFO(start);
    REQUIRE(std::ranges::any_of(code, matches));
    for (Instruction& instruction : code) {
      if (matches(instruction)) change(instruction);
    }
  };
}

void Remove(Instruction& instruction) { instruction.name = "s_nop"; }

TEST_CASE("the emulator runs LLVM's code as lavapipe runs the same program") {
  const Object theirs = ReadObject(ContentOf("tools/emulator/llvm_code.o"));
  const render::Verdict verdict = CheckTampered({"llvm_code.comp"}, [&](Object& object) {
    object.text = theirs.text;
    object.symbols = theirs.symbols;
    object.numbers[".hardware_stages.cs.vgpr_count"] =
        object.numbers[".hardware_stages.cs.sgpr_count"] = 64;
  });
  INFO(verdict.detail);
  CHECK(verdict.outcome == Kind::kSame);
}

TEST_CASE("implicit levels of detail are lavapipe's, where no device has to approximate them") {
  const std::vector<std::string> program = {"pixels.vert", "levels.frag"};
  const render::Verdict verdict = CheckTampered(
      program, [](Object&) {}, true);
  INFO(verdict.detail);
  CHECK(verdict.outcome == Kind::kSame);
  const auto take_first_level = [](Instruction& sample) { sample.name = "image_sample_lz"; };
  CHECK(CheckTampered(program, Changing("image_sample ", take_first_level), true).outcome ==
        Kind::kDiffers);
}

TEST_CASE("planted faults are caught") {
  const std::vector<std::string> pixels = {"pixels.vert", "pixels.frag"};
  const std::vector<std::string> branches = {"branches.comp"};
  const std::vector<std::string> memory = {"memory.comp"};
  const auto wait_for_less = [](Instruction& wait) {
    wait.modifiers["vmcnt"] = std::to_string(*wait.Number("vmcnt") + 1);
  };
  const auto write_elsewhere = [](Instruction& instruction) { instruction.operands[0].first ^= 1; };
  const auto write_first = [](Instruction& instruction) { instruction.operands[0].first = kVgpr0; };
  const struct {
    std::vector<std::string> program;
    std::function<void(Object&)> fault;
    std::string symptom;
  } cases[] = {
      {pixels, Changing("s_waitcnt vmcnt", wait_for_less), "nothing has waited for the load of v"},
      {pixels, Changing("s_waitcnt lgkmcnt", Remove), "nothing has waited for the load of s"},
      {pixels, Changing("s_wqm_b64", Remove), "without its helper lanes"},
      {pixels, Changing("s_mov_b64 exec", Remove), ""},
      {pixels, Changing("s_mov_b32 m0", Remove), "unwritten"},
      {pixels, Changing("v_interp_p1_f32", write_elsewhere), "unwritten"},
      {branches, Changing("s_and_b64 exec", Remove), "differs"},
      {branches, Changing("s_or_b64 exec", Remove), "differs"},
      {branches, Changing("v_xor_b32", write_first), ""},
      {memory, Changing("s_barrier", Remove), "differs"},
      {memory, Changing("s_setreg_b32", Remove), "FLAT_SCRATCH"},
  };
  for (const auto& planted : cases) {
    const render::Verdict verdict = CheckTampered(planted.program, planted.fault);
    CAPTURE(&planted - cases);
    CHECK(verdict.outcome == Kind::kDiffers);
    CHECK_THAT(verdict.detail, Catch::Contains(planted.symptom));
  }
}

TEST_CASE("programs that lavapipe cannot run pass their own checks") {
  Request request =
      RequestFor({GENERATE(as<std::string>(), "subgroups.comp", "references.comp", "long.comp")});
  request.options.targets = {"gfx1030"};
  request.options.vgpr_limit = GENERATE(256, 16);
  if (request.options.vgpr_limit == 16) request.options.sgpr_limit = 40;
  const Result result = Linker().Link(request);
  INFO(request.sources[0].name << glsl_link::Format(result.diagnostics));
  REQUIRE(result.ok());

  Memory memory;
  std::vector<uint32_t> heap(1024);
  std::iota(heap.begin(), heap.end(), 0);
  const uint64_t address = memory.Allocate(heap);
  const auto storage = render::Resource::Kind::kStorageBuffer;
  const render::Scene scene{
      .group_count = 1,
      .resources = {{.kind = storage, .elements = {{0, 0, 0}}},
                    {.kind = storage, .binding = 1, .elements = {{0, 0}, {10, 0}, {20, 0}}},
                    {.kind = render::Resource::Kind::kCombinedSampler,
                     .set = 1,
                     .image = {.format = "r32ui", .width = 2, .height = 2},
                     .elements = {{0, 1, 2, 3}, {4, 5, 6, 7}}},
                    {.kind = render::Resource::Kind::kSampledImage,
                     .set = 1,
                     .binding = 1,
                     .image = {.format = "r32ui", .width = 2, .height = 2},
                     .elements = {{0, 1, 2, 3}}},
                    {.kind = render::Resource::Kind::kSampler, .binding = 2, .elements = {{0}}}},
      .push_constants = {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)}};
  const Emulation emulation = Emulate(ReadObject(result.Find("gfx1030")->bytes), scene, {}, memory);
  CHECK(emulation.frame[0].words == std::vector<uint32_t>{128, 0, 0});
}

}  // namespace
}  // namespace glsl_link::emulator
