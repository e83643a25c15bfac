#include "ir/read/glsl/version.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "ir/read/glsl/built_ins/table.h"
#include "ir/read/glsl/compile.h"
#include "ir/read/glsl/preprocess/lexer.h"
#include "ir/source_text.h"

namespace glsl_link::ir {
namespace {

// The next word or sign of bytes that have not been cleaned. Empty at the end of a line, unless
// `cross_lines`.
std::string_view TakeWord(std::string_view& text, bool cross_lines) {
  const auto skip_to = [&](size_t offset) { text.remove_prefix(std::min(offset, text.size())); };
  while (true) {
    skip_to(text.find_first_not_of(cross_lines ? " \t\v\f\r\n" : " \t\v\f"));
    if (text.starts_with("//")) {
      skip_to(text.find_first_of("\r\n"));
    } else if (text.starts_with("/*")) {
      skip_to(text.find("*/", 2));
      skip_to(2);
    } else {
      break;
    }
  }
  const auto is_in_word = [](unsigned char character) { return std::isalnum(character) != 0; };
  const size_t length = std::ranges::find_if_not(text, is_in_word) - text.begin();
  const std::string_view word = text.substr(0, text.starts_with('#') ? 1 : length);
  skip_to(word.size());
  return word;
}

struct StageVersions {
  std::string_view name_in_pragma;
  int desktop;  // The lowest, with the help of an extension.
  int es;
};
constexpr StageVersions kStageVersions[kStageCount] = {
    {"vertex", 110, 100}, {"tesscontrol", 150, 310}, {"tesseval", 150, 310}, {"geometry", 150, 310},
    {"task", 450, 320},   {"mesh", 450, 320},        {"fragment", 110, 100}, {"compute", 140, 310},
};

}  // namespace

std::optional<Version> ScanVersion(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (TakeWord(text, true) != "#" || TakeWord(text, false) != "version") return std::nullopt;
  Version version;
  const std::string_view number = TakeWord(text, false);
  std::from_chars(number.begin(), number.end(), version.number);
  const std::string_view profile = TakeWord(text, false);
  if (profile == "compatibility") {
    version.profile = Profile::kCompatibility;
  } else if (profile == "core" || (profile != "es" && version.number >= 150)) {
    version.profile = Profile::kCore;
  } else if (profile == "es" || version.number == 100) {
    version.profile = Profile::kEs;
  }
  return version;
}

std::optional<Stage> ScanStagePragma(std::string_view text) {
  if (text.find("shader_stage") == std::string_view::npos) return std::nullopt;
  Diagnostics ignored;
  const std::shared_ptr<const SourceFile> file = DecodeText("", text, ignored);
  if (!file) return std::nullopt;
  glsl::Words words;
  glsl::Lexer lexer(file->text, nullptr, words);
  std::string line;
  for (glsl::Token token = lexer.Next(); token.kind != glsl::TokenKind::kEnd;
       token = lexer.Next()) {
    line += words.Spelling(token);
    if (token.kind != glsl::TokenKind::kNewline) continue;
    for (size_t stage = 0; stage < kStageCount; ++stage) {
      if (line == fmt::format("#pragmashader_stage({})", kStageVersions[stage].name_in_pragma)) {
        return static_cast<Stage>(stage);
      }
    }
    line.clear();
    lexer.SkipToDirective();
  }
  return std::nullopt;
}

std::string glsl::Name(Version version) {
  return fmt::format("GLSL {}{}.{:02}", version.is_es() ? "ES " : "", version.number / 100,
                     version.number % 100);
}

void glsl::CheckLanguage(const Language& language, Position position, Report& report) {
  const Version version = language.version;
  const StageVersions& stage = kStageVersions[static_cast<size_t>(language.stage)];
  const Version lowest{version.is_es() ? stage.es : stage.desktop, version.profile};
  if (FlavorBit(version, Dialect::kOpenGl) == 0) {
    const bool needs_es = FlavorBit({version.number, Profile::kEs}, Dialect::kOpenGl) != 0;
    const bool exists = FlavorBit({version.number, Profile::kCore}, Dialect::kOpenGl) != 0 ||
                        FlavorBit({version.number, Profile::kNone}, Dialect::kOpenGl) != 0;
    report.Fatal("version", position,
                 fmt::format(fmt::runtime(needs_es ? "version {} needs the profile 'es'"
                                          : exists ? "version {} does not have this profile"
                                                   : "there is no version {} of GLSL"),
                             version.number));
  } else if (FlavorBit(version, language.dialect) == 0) {
    report.Fatal("version", position,
                 version.profile == Profile::kCompatibility
                     ? "the Vulkan dialect has no compatibility profile"
                     : fmt::format("the Vulkan dialect needs '#version 140', '#version 310 es' or "
                                   "later, but this is {}",
                                   Name(version)));
  } else if (version.number < lowest.number) {
    report.Fatal("version", position,
                 fmt::format("a {} shader needs {} or later, but this is {}",
                             ir::Name(language.stage), Name(lowest), Name(version)));
  }
}

}  // namespace glsl_link::ir
