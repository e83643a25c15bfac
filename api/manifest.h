// Programs by the paths of their files, as a command line or the manifest of a batch gives them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/glsl_link.h"

namespace glsl_link {

struct InputFile {
  // Takes "FILE" or "STAGE:FILE".
  static InputFile Parse(std::string_view argument);

  std::string path;
  std::optional<Stage> stage;
};

struct ProgramPlan {
  struct Axis {
    std::string macro;
    std::vector<std::optional<std::string>> values;  // Without one, the macro is not defined.
  };

  std::string name;
  std::vector<InputFile> files;
  Options options;
  std::vector<Axis> axes;

  // Permutations are numbered with the last axis changing fastest.
  size_t permutation_count() const;
  std::string NameOf(size_t permutation) const;  // Such as "forward.FOG-0.SKIN-1".
  Options OptionsOf(size_t permutation) const;
};

// Each program's options start as `defaults`. Every permutation has a name of its own, which is a
// path that stays inside the folder of the outputs.
std::optional<std::vector<ProgramPlan>> ParseManifest(const Source& file, const Options& defaults,
                                                      std::vector<Diagnostic>& diagnostics);

}  // namespace glsl_link
