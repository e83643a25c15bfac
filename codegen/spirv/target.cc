#include "codegen/spirv/target.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include <memory>
#include <string>
#include <vector>

#include "codegen/spirv/environment.h"
#include "codegen/spirv/writer.h"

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

}  // namespace glsl_link::codegen
