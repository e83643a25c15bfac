#include "codegen/spirv/target.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "codegen/refuse.h"
#include "codegen/spirv/environment.h"
#include "codegen/spirv/opengl_form.h"
#include "codegen/spirv/writer.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/legacy_built_ins.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

std::string Disassemble(const std::vector<uint32_t>& words) {
  const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  spv_text text = nullptr;
  spv_diagnostic problem = nullptr;
  spvBinaryToText(context.get(), words.data(), words.size(),
                  SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                  &text, &problem);
  std::string listing = text != nullptr ? std::string(text->str, text->length)
                                        : fmt::format("; {}\n", problem->error);
  spvTextDestroy(text);
  spvDiagnosticDestroy(problem);
  return listing;
}

std::optional<TargetOutput> WriteStages(Program& program, Environment environment,
                                        const SpirvOptions& options, Diagnostics& diagnostics) {
  TargetOutput output{.target = "spirv"};
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    if (!FitEnvironment(module, environment, diagnostics)) return std::nullopt;
    const std::vector<uint32_t> words =
        WriteSpirv(module, {.debug_info = options.debug_info}).words;
    output.stages.push_back({
        .stage = module.stage,
        .suffix = fmt::format(".{}.spv", Suffix(module.stage)),
        .bytes = {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)},
        .listing = options.listing ? Disassemble(words) : std::string(),
    });
  }
  return output;
}

}  // namespace

std::optional<TargetOutput> EmitVulkanSpirv(lowering::VulkanProgram& lowered,
                                            Environment environment, const SpirvOptions& options,
                                            Diagnostics& diagnostics) {
  return WriteStages(lowered.program, environment, options, diagnostics);
}

std::optional<TargetOutput> EmitOpenGlSpirv(Program program,
                                            std::optional<lowering::ClipSpace> assumed_clip,
                                            const SpirvOptions& options, Diagnostics& diagnostics) {
  const size_t errors = diagnostics.error_count();
  if (program.dialect == Dialect::kOpenGl) lowering::ConvertLegacyBuiltIns(program, diagnostics);
  lowering::ConvertClipSpace(program, assumed_clip, lowering::kOpenGlClip,
                             /*has_coordinate_layouts=*/true, diagnostics);
  std::vector<OpenGlUniform> uniforms = LowerToOpenGl(program, {.for_spirv = true}, diagnostics);
  if (diagnostics.error_count() != errors) return std::nullopt;
  NumberEveryUniform(uniforms);
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    if (module.stage == Stage::kVertex) lowering::ConvertVertexNumbering(module, Dialect::kOpenGl);
    if (module.Has(Capability::InputAttachment)) {
      Refuse(diagnostics, module[module.entry].position, "SPIR-V for OpenGL", "a subpass input");
      return std::nullopt;
    }
  }
  auto output = WriteStages(program, Environment::kOpenGl, options, diagnostics);
  if (!output) return std::nullopt;
  for (OpenGlUniform& uniform : uniforms) {
    uniform.placement.emitted_name = uniform.placement.name;
    output->placements.push_back(std::move(uniform.placement));
  }
  return output;
}

}  // namespace glsl_link::codegen
