// Times Khronos's tools in one process, doing the job that glsl-link's options describe:
//
//   -O0        glslang
//   otherwise  glslang, spirv-opt -O, and SPIRV-Tools' passes that remove unread outputs
//   a source or "json" target: then SPIRV-Cross
//   gfx1030    glslang, then RADV, which optimises and links for itself
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <spirv-tools/optimizer.hpp>
#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>
#include <spirv_cross/spirv_reflect.hpp>
#include <unordered_set>

#include "tools/bench/drivers/job.h"
#include "tools/bench/drivers/radv.h"
#include "tools/bench/drivers/stopwatch.h"

namespace glsl_link::bench {
namespace {

bool IsForVulkan(const std::string& text) {
  const auto has = [&](const char* line) { return text.find(line) != std::string::npos; };
  return has("#version 450") || has("#version 460");
}

// Each stage is linked alone, since glslang's checks between stages refuse valid programs. Sources
// for OpenGL get what locations and bindings they lack.
PeerModule CompileWithGlslang(size_t stage, const std::vector<std::string>& texts) {
  constexpr EShLanguage kLanguages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                        EShLangGeometry, EShLangTask,        EShLangMesh,
                                        EShLangFragment, EShLangCompute};
  constexpr auto kMessages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const EShLanguage language = kLanguages[stage];
  std::deque<glslang::TShader> shaders;
  glslang::TProgram program;
  bool needs_numbers = false;
  for (const std::string& text : texts) {
    glslang::TShader& shader = shaders.emplace_back(language);
    const char* letters = text.c_str();
    shader.setStrings(&letters, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    if (!IsForVulkan(text)) {
      needs_numbers = true;
      shader.setAutoMapLocations(true);
      shader.setAutoMapBindings(true);
      shader.setEnvInputVulkanRulesRelaxed();
    }
    if (!shader.parse(GetDefaultResources(), 450, false, kMessages)) {
      throw std::runtime_error(shader.getInfoLog());
    }
    program.addShader(&shader);
  }
  if (!program.link(kMessages) || (needs_numbers && !program.mapIO())) {
    throw std::runtime_error(program.getInfoLog());
  }
  PeerModule module{Job::kStages[stage]};
  glslang::GlslangToSpv(*program.getIntermediate(language), module.words);
  return module;
}

class SpirvOpt : public spvtools::Optimizer {
 public:
  SpirvOpt() : Optimizer(SPV_ENV_VULKAN_1_2) {
    SetMessageConsumer([](auto&&...) {});
  }

  // A module that the passes cannot take stays as it was.
  void Apply(PeerModule& module) const {
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> words;
    if (Run(module.words.data(), module.words.size(), &words, options)) module.words.swap(words);
  }
};

void RemoveUnreadOutputs(PeerModule& producer, PeerModule& consumer) {
  if (producer.stage == "task" || producer.stage == "mesh") return;
  std::unordered_set<uint32_t> locations;
  std::unordered_set<uint32_t> built_ins;
  SpirvOpt analysis;
  analysis.RegisterPass(spvtools::CreateAnalyzeLiveInputPass(&locations, &built_ins));
  analysis.Apply(consumer);
  SpirvOpt removal;
  removal.RegisterPass(spvtools::CreateEliminateDeadOutputStoresPass(&locations, &built_ins));
  removal.RegisterPass(spvtools::CreateAggressiveDCEPass(false, true));
  removal.Apply(producer);
}

void Translate(const PeerModule& module, const std::string& target) {
  if (target.starts_with("glsl")) {
    spirv_cross::CompilerGLSL compiler(module.words);
    compiler.build_dummy_sampler_for_combined_images();
    compiler.build_combined_image_samplers();
    compiler.set_common_options({.version = 450});
    compiler.compile();
  } else if (target.starts_with("hlsl")) {
    spirv_cross::CompilerHLSL compiler(module.words);
    compiler.set_hlsl_options({.shader_model = 50, .point_size_compat = true});
    compiler.compile();
  } else if (target.starts_with("msl")) {
    spirv_cross::CompilerMSL compiler(module.words);
    spirv_cross::CompilerMSL::Options options;
    options.set_msl_version(2, 1);
    compiler.set_msl_options(options);
    compiler.compile();
  } else if (target.find("json") != std::string::npos) {
    spirv_cross::CompilerReflection(module.words).compile();
  }
}

std::vector<PeerModule> RunKhronosTools(const Job& job) {
  std::vector<PeerModule> modules;
  for (const auto& [stage, texts] : job.texts) modules.push_back(CompileWithGlslang(stage, texts));
  if (!job.optimize || job.target == "gfx1030") return modules;
  for (PeerModule& module : modules) {
    SpirvOpt optimizer;
    optimizer.RegisterPerformancePasses();
    optimizer.Apply(module);
  }
  for (size_t index = modules.size() - 1; index > 0; --index) {
    RemoveUnreadOutputs(modules[index - 1], modules[index]);
  }
  for (const PeerModule& module : modules) Translate(module, job.target);
  return modules;
}

corpus::Words TimeKhronosTools(const corpus::Words& words) {
  if (words[0] == "--version") return {RadvVersion()};
  const Job job(words);
  Stopwatch stopwatch;
  const std::vector<PeerModule> modules = stopwatch.Time([&] { return RunKhronosTools(job); });
  if (words[0] == "--statistics") return MeasureWithRadv(modules);
  if (job.target == "gfx1030") CompileWithRadv(modules, stopwatch);
  for (const PeerModule& module : modules) {
    if (job.output_prefix.empty()) break;
    std::ofstream(job.output_prefix + "." + module.stage + ".spv", std::ios::binary)
        .write(reinterpret_cast<const char*>(module.words.data()),
               static_cast<std::streamsize>(4 * module.words.size()));
  }
  return stopwatch.Answer();
}

}  // namespace
}  // namespace glsl_link::bench

int main() {
  glslang::InitializeProcess();
  return glsl_link::corpus::ServeLines(glsl_link::bench::TimeKhronosTools);
}
