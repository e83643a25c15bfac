#include "ir/read/glsl/preprocess/lexer.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace glsl_link::ir::glsl {
namespace {

constexpr std::string_view kContinuation = "\\\n";

enum CharacterClass : uint8_t { kLetter = 1, kDigit = 2, kBlank = 4 };

constexpr auto kCharacterClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int letter = 0; letter < 26; ++letter)
    classes['a' + letter] = classes['A' + letter] = kLetter;
  for (int digit = '0'; digit <= '9'; ++digit) classes[digit] = kDigit;
  for (const char blank : {' ', '\t', '\v', '\f'}) classes[blank] = kBlank;
  classes['_'] = kLetter;
  return classes;
}();

// For each character, the first punctuation that starts with it.
constexpr auto kFirstPunctuation = [] {
  std::array<TokenKind, 256> first{};
  first.fill(TokenKind::kStray);
  for (size_t kind = std::size(kPunctuation); kind-- > 0;) {
    first[kPunctuation[kind][0]] = static_cast<TokenKind>(kind);
  }
  return first;
}();

bool IsOf(char character, uint8_t classes) {
  return (kCharacterClasses[static_cast<uint8_t>(character)] & classes) != 0;
}

const char* SkipAll(const char* next, uint8_t classes) {
  while (IsOf(*next, classes)) ++next;
  return next;
}

const char* FindByte(const char* begin, const char* end, char byte) {
  const void* found = std::memchr(begin, byte, end - begin);
  return found != nullptr ? static_cast<const char*>(found) : end;
}

}  // namespace

Lexer::Lexer(const std::string& text, const SourceFile* file, Words& words)
    : words_(&words), file_(file) {
  std::string spliced;
  std::string_view rest = text;
  for (size_t at = rest.find(kContinuation); at != std::string_view::npos;
       at = rest.find(kContinuation)) {
    spliced.append(rest.substr(0, at));
    splices_.push_back(static_cast<uint32_t>(spliced.size()));
    rest.remove_prefix(at + kContinuation.size());
  }
  const std::string& whole = splices_.empty() ? text : words.Keep(std::move(spliced.append(rest)));
  begin_ = next_ = line_start_ = whole.data();
  end_ = begin_ + whole.size();
}

void Lexer::StartLine(const char* start) {
  ++line_;
  line_start_ = std::max(line_start_, start);
}

void Lexer::PassSplices() {
  while (splices_passed_ < splices_.size() && begin_ + splices_[splices_passed_] <= next_) {
    StartLine(begin_ + splices_[splices_passed_++]);
  }
}

void Lexer::Renumber(const SourceFile* file, uint32_t line) {
  file_ = file;
  line_ = line;
}

size_t Lexer::offset() const { return (next_ - begin_) + splices_passed_ * kContinuation.size(); }

bool Lexer::SkipBlockComment() {
  const std::string_view rest(next_, end_ - next_);
  const size_t close = rest.find("*/", 2);
  if (close == std::string_view::npos) return false;
  const char* end = next_ + close + 2;
  while ((next_ = FindByte(next_, end, '\n')) != end) StartLine(++next_);
  return true;
}

bool Lexer::SkipBlanks() {
  while (true) {
    next_ = SkipAll(next_, kBlank);
    if (*next_ != '/') return true;
    if (next_[1] == '/') next_ = FindByte(next_, end_, '\n');
    if (*next_ != '/' || next_[1] != '*') return true;
    if (!SkipBlockComment()) return false;
  }
}

// Takes any letters and digits that follow, so that a bad suffix is an error in one token.
void Lexer::SkipNumber() {
  next_ = SkipAll(next_, kDigit);
  if (*next_ == '.') next_ = SkipAll(next_ + 1, kDigit);
  const bool exponent = *next_ == 'e' || *next_ == 'E';
  if (exponent && (next_[1] == '+' || next_[1] == '-')) next_ += 2;
  next_ = SkipAll(next_, kLetter | kDigit);
}

void Lexer::SkipString() {
  for (++next_; next_ != end_ && *next_ != '\n'; ++next_) {
    if (*next_ == '"') {
      ++next_;
      return;
    }
    if (*next_ == '\\' && (next_[1] == '"' || next_[1] == '\\')) ++next_;
  }
}

TokenKind Lexer::ReadPunctuation() {
  auto longest = static_cast<size_t>(kFirstPunctuation[static_cast<uint8_t>(*next_)]);
  const std::string_view rest(next_, end_ - next_);
  for (size_t kind = longest + 1; kind < std::size(kPunctuation); ++kind) {
    if (kPunctuation[kind][0] != *next_) break;
    if (rest[1] == kPunctuation[kind][1] && rest.starts_with(kPunctuation[kind])) longest = kind;
  }
  next_ += kPunctuation[longest].size();
  return static_cast<TokenKind>(longest);
}

Token Lexer::Next() {
  const char* before = next_;
  const bool closed = SkipBlanks();
  PassSplices();
  const char* start = next_;
  Token token{.follows_space = start != before,
              .position = {file_, line_, static_cast<uint32_t>(start - line_start_ + 1)}};
  if (IsOf(*start, kLetter)) {
    token.kind = TokenKind::kIdentifier;
    next_ = SkipAll(next_, kLetter | kDigit);
  } else if (IsOf(*start, kDigit) || (*start == '.' && IsOf(start[1], kDigit))) {
    token.kind = TokenKind::kNumber;
    SkipNumber();
  } else if (!closed || start == end_) {
    token.kind = closed ? TokenKind::kEnd : TokenKind::kOpenComment;
    next_ = end_;
    return token;
  } else if (kFirstPunctuation[static_cast<uint8_t>(*start)] != TokenKind::kStray) {
    token.kind = ReadPunctuation();
    return token;
  } else if (*start == '\n') {
    token.kind = TokenKind::kNewline;
    StartLine(++next_);
    return token;
  } else if (*start == '"') {
    token.kind = TokenKind::kString;
    SkipString();
  } else {
    token.kind = TokenKind::kStray;
    ++next_;
    while ((*next_ & 0xC0) == 0x80) ++next_;  // The rest of a UTF-8 character.
  }
  token.word = words_->Intern({start, static_cast<size_t>(next_ - start)});
  return token;
}

std::string_view Lexer::RestOfLine() {
  const char* start = SkipAll(next_, kBlank);
  const char* end = next_ = FindByte(start, end_, '\n');
  while (end != start && IsOf(end[-1], kBlank)) --end;
  return {start, static_cast<size_t>(end - start)};
}

void Lexer::SkipToDirective() {
  while (SkipBlanks() && *next_ != '#' && next_ != end_) {
    const char* end = FindByte(next_, end_, '\n');
    while ((next_ = FindByte(next_, end, '/')) != end) {
      const char* slash = next_;
      if (!SkipBlanks()) return;
      if (next_ == slash) ++next_;
      if (next_ > end) end = FindByte(next_, end_, '\n');
    }
    if (next_ != end_) StartLine(++next_);
  }
}

}  // namespace glsl_link::ir::glsl
