// The command line.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "api/glsl_link.h"
#include "api/manifest.h"

namespace glsl_link::cli {

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Arguments {
  bool help = false;
  bool version = false;

  std::vector<InputFile> files;
  std::string manifest;
  Options options = {.targets = {}};
  std::string layout;

  std::string output;  // A prefix, or the folder of a batch. Empty if nothing is to be written.
  bool share_identical = false;
  bool depfiles = false;
  std::string depfile;         // One for the whole run, in place of one for each program.
  std::string depfile_target;  // In place of the outputs.

  unsigned threads = 0;  // 0 for one a core.
  LinkerSettings settings;
  bool watch = false;

  DiagnosticFormat format = DiagnosticFormat::kGcc;
  std::optional<bool> color;  // By default, on a terminal.
};

// Throws UsageError. By then `arguments` has all that came before the fault.
void ParseArguments(int count, char** words, Arguments& arguments);

std::string HelpText();

}  // namespace glsl_link::cli
