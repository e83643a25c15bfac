// JSON files that people write, with the position of each value for messages.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "api/glsl_link.h"
#include "ir/diagnostics.h"

namespace glsl_link {

// The accessors end the reading with an error if the value is of another kind.
struct Json {
  enum class Kind : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  size_t offset = 0;
  std::string key;          // If it is a member of an object.
  std::string text;         // A string's contents, or how a number or a bool is spelled.
  std::vector<Json> items;  // Elements or members, in the file's order.

  [[noreturn]] void Fail(const std::string& message) const;

  bool Bool() const;
  int64_t Integer(int64_t least, int64_t most) const;
  const std::string& String() const;
  const std::vector<Json>& Elements() const;
  const std::vector<Json>& Members() const;

  const Json* Find(std::string_view name) const;
  const Json& At(std::string_view name) const;
  // So that a misspelt member is not ignored.
  void AllowOnly(std::initializer_list<std::string_view> names) const;
  // A file without a "version" is of version 1.
  void CheckVersion(int latest) const;
};

// Parses the file and calls `read` with its value. Reports the first fault under `rule`.
bool ReadJson(const Source& file, std::string_view rule, ir::Diagnostics& diagnostics,
              const std::function<void(const Json&)>& read);

// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string QuoteJson(std::string_view text);

}  // namespace glsl_link
