// Macro definitions, and their expansion as in C.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/read/glsl/preprocess/tokens.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

class Macros {
 public:
  class Source {
   public:
    // The next token outside directives and skipped groups.
    virtual Token NextInFile() = 0;
    // The value of a macro that the language defines. It is asked once for each name that is looked
    // up, so that no preamble has to be read, and each time for __LINE__ and __FILE__.
    virtual std::optional<int64_t> Predefined(const Token& name) = 0;

   protected:
    ~Source() = default;
  };

  Macros(Source& source, Words& words, Report& report)
      : source_(source), words_(words), report_(report) {}

  // `line` is what follows `#define`, and starts with an identifier.
  void Define(std::span<const Token> line);
  void Undefine(const Token& name);
  bool IsDefined(const Token& name) { return Find(name) != nullptr; }

  // The source's next token, after expansion. A macro's own tokens get the position of its use.
  Token Next();
  // Expands a directive's line. `defined` gives 0 or 1.
  std::vector<Token> ExpandLine(std::span<const Token> line);

 private:
  struct Definition {
    Position position;
    std::vector<uint32_t> parameters;
    std::vector<Token> body;
    bool takes_arguments = false;
    bool is_dynamic = false;  // __LINE__ and __FILE__.
    bool expanding = false;
  };
  struct Slot {
    Definition* definition = nullptr;
    bool asked = false;  // Whether it is predefined.
  };
  using Tokens = std::vector<Token>;

  Slot& SlotOf(const Token& name);
  Definition* Find(const Token& name);
  bool ReadParameters(std::span<const Token>& line, Definition& definition);
  Token MakeNumber(int64_t value, Position position);

  Token NextUnexpanded();
  void PushBack(std::span<const Token> tokens);
  bool Expand(const Token& name, Definition& definition);
  std::optional<std::vector<Tokens>> ReadArguments(const Token& name, const Definition& definition);
  Tokens ExpandArgument(const Token& name, const Tokens& argument);
  Tokens Substitute(const Token& name, const Definition& definition,
                    std::span<const Tokens> arguments);
  void Paste(Token& left, const Token& right);
  Token EvaluateDefined(const Token& keyword);
  bool Spend(const Token& name, size_t tokens);

  Source& source_;
  Words& words_;
  Report& report_;
  std::deque<Definition> definitions_;
  std::vector<Slot> slots_;              // By word.
  Tokens pending_;                       // To be read before the source, last first.
  std::vector<Definition*> expansions_;  // One for each kEndOfMacro that is pending.
  size_t depth_ = 0;
  size_t tokens_made_ = 0;
};

}  // namespace glsl_link::ir::glsl
