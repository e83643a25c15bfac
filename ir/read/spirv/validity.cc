#include "ir/read/spirv/validity.h"

#include <spirv-tools/libspirv.h>

#include <memory>
#include <string_view>

namespace glsl_link::ir {

std::optional<std::string> FindInvalidity(std::span<const uint32_t> words, bool has_linkage) {
  const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
      spvContextCreate(has_linkage ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_3),
      spvContextDestroy);
  const std::unique_ptr<spv_validator_options_t, decltype(&spvValidatorOptionsDestroy)> options(
      spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  spvValidatorOptionsSetScalarBlockLayout(options.get(), true);
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic found = nullptr;
  const spv_result_t result = spvValidateWithOptions(context.get(), options.get(), &binary, &found);
  const std::unique_ptr<spv_diagnostic_t, decltype(&spvDiagnosticDestroy)> owner(
      found, spvDiagnosticDestroy);
  if (result == SPV_SUCCESS) return std::nullopt;
  const std::string_view text = found != nullptr ? found->error : "";
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace glsl_link::ir
