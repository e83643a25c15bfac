// The options of a link by name, as the command, manifests and the C interface spell them.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace glsl_link {

struct OptionName {
  std::string_view name;
  std::string_view value;  // Stands for its value in the help. Empty if it takes none.
  std::string_view help;
};

// All that SetOption takes.
std::span<const OptionName> OptionNames();

// With one dash, as in glslc, or with two: "-O", "-MF", "--target".
std::string FlagOf(std::string_view name);

std::string BadValueMessage(const OptionName& option, std::string_view value);

}  // namespace glsl_link
