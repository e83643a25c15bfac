// A source after preprocessing, and the questions that its tokens can answer.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/read/glsl/preprocess/tokens.h"
#include "ir/read/glsl/report.h"
#include "ir/read/glsl/version.h"

namespace glsl_link::ir::glsl {

// An #extension or a #pragma, which takes effect where it stands.
struct Directive {
  size_t next_token = 0;
  bool is_extension = false;
  Position position;
  std::vector<std::string_view> words;  // Of an extension: its name and its behaviour.
};

struct TokenizedSource {
  Language language;
  Position version_position;
  Words words;
  std::vector<Token> tokens;  // The last one is kEnd.
  std::vector<Directive> directives;
  std::vector<std::string> extension_macros_read;
  std::vector<std::shared_ptr<const SourceFile>> files;     // The source, then its includes.
  std::vector<std::shared_ptr<const SourceFile>> excerpts;  // See Unit::excerpts.

  std::string_view Spelling(size_t token) const { return words.Spelling(tokens[token]); }
  // The first token after the ';', '{' or '}' before `token`.
  size_t StatementStart(size_t token) const;
  // Whether one of `keywords` qualifies the declaration that `token` is in.
  bool StatementHas(size_t token, std::initializer_list<std::string_view> keywords) const;
  // The name before the parentheses that `close` ends. `close` itself if it is no ')'.
  size_t CalleeBefore(size_t close) const;
};

bool IsControlKeyword(std::string_view word);  // `if`, `return` and so on.

// Bounds the depth of the tree that parsing would build, which every later step recurses over.
void CheckDepth(const TokenizedSource& source, Report& report);

}  // namespace glsl_link::ir::glsl
