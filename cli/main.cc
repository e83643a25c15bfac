#include <fmt/core.h>
#include <malloc.h>

#include <csignal>
#include <exception>

#include "api/glsl_link.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/console.h"

namespace glsl_link::cli {
namespace {

Status Main(int count, char** words) {
  Arguments arguments;
  try {
    ParseArguments(count, words, arguments);
    Console console(arguments);
    Status status = Status::kOk;
    if (arguments.help) {
      console.Print(HelpText());
    } else if (arguments.version) {
      console.Print(fmt::format("glsl-link {}\n", Version()));
    } else {
      status = RunCommand(arguments, console);
    }
    const Status printing = console.Finish();
    return status != Status::kOk ? status : printing;
  } catch (const UsageError& error) {
    Diagnostic diagnostic = ErrorOf("option", error);
    diagnostic.notes.push_back({{}, "glsl-link --help lists the options"});
    Console(arguments).Report({diagnostic});
  } catch (const std::exception& error) {
    Console(arguments).Report({ErrorOf("internal", error)});
  }
  return Status::kUsageError;
}

}  // namespace
}  // namespace glsl_link::cli

int main(int count, char** words) {
  // A closed pipe and a file over its size limit are errors to report, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A large program frees a million small blocks at once, and the fast bins would visit each twice.
  mallopt(M_MXFAST, 0);
  mallopt(M_TOP_PAD, 4 << 20);
  return static_cast<int>(glsl_link::cli::Main(count, words));
}
