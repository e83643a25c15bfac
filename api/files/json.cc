#include "api/files/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "ir/source_text.h"

namespace glsl_link {
namespace {

constexpr size_t kDeepestJson = 32;

struct JsonFault : std::runtime_error {
  JsonFault(size_t at, const std::string& message) : std::runtime_error(message), offset(at) {}

  size_t offset;
};

// From nlohmann's message, but in plain words for the mistakes that people make most.
std::string_view CauseOf(std::string_view message, std::string_view text, size_t offset) {
  const size_t last = text.substr(0, offset).find_last_not_of(" \t\n");
  const char found = offset < text.size() ? text[offset] : '\0';
  const char before = last != std::string_view::npos ? text[last] : '\0';
  if (found == '\0' && before == '\0') return "the file is empty";
  if (before == ',' && (found == ']' || found == '}')) return "a comma stands after the last item";
  const size_t dash = message.find(" - ");  // The position and the parser's state come before.
  if (dash != std::string_view::npos) message.remove_prefix(dash + 3);
  if (found == '/' && message.starts_with("invalid literal")) return "comments are not allowed";
  return message.substr(0, message.find("; last read"));
}

// nlohmann's own tree has no positions. The stream tells how far its parser has read.
class JsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonBuilder(const std::string& text) : text_(text), stream_(text) {}

  Json Build() && {
    nlohmann::json::sax_parse(stream_, this);
    return std::move(root_);
  }

  bool null() override { return Add(Json::Kind::kNull, "null"); }
  bool boolean(bool value) override { return Add(Json::Kind::kBool, value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return AddNumber(std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return AddNumber(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return AddNumber(text); }
  bool string(std::string& value) override { return Add(Json::Kind::kString, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Json::Kind::kObject); }
  bool start_array(size_t /*size*/) override { return Open(Json::Kind::kArray); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    const size_t offset = TakeToken();
    if (!open_.back().keys.insert(name).second) {
      throw JsonFault(offset, fmt::format("'{}' is given twice", name));
    }
    key_ = name;
    return true;
  }

  bool parse_error(size_t read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const size_t offset = read - 1;
    throw JsonFault(
        offset, fmt::format("this is not valid JSON: {}", CauseOf(error.what(), text_, offset)));
  }

 private:
  struct Container {
    Json* value;
    std::set<std::string> keys;
  };

  // Where the token that was just read starts.
  size_t TakeToken() {
    const size_t start = text_.find_first_not_of(" \t\n,:", read_);
    read_ = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return start;
  }

  bool Add(Json::Kind kind, const std::string& text) {
    last_ = open_.empty() ? &root_ : &open_.back().value->items.emplace_back();
    *last_ = {kind, TakeToken(), std::exchange(key_, ""), text};
    return true;
  }

  bool AddNumber(const std::string& text) { return Add(Json::Kind::kNumber, text); }

  bool Open(Json::Kind kind) {
    Add(kind, "");
    if (open_.size() == kDeepestJson) {
      last_->Fail(fmt::format("values are nested more than {} deep", kDeepestJson));
    }
    open_.push_back({last_});
    return true;
  }

  bool Close() {
    TakeToken();
    open_.pop_back();
    return true;
  }

  const std::string& text_;
  std::istringstream stream_;
  size_t read_ = 0;
  Json root_;
  Json* last_ = nullptr;
  std::vector<Container> open_;
  std::string key_;
};

[[noreturn]] void FailExpecting(const Json& value, std::string_view expected) {
  value.Fail(value.key.empty() ? fmt::format("expected {}", expected)
                               : fmt::format("'{}' must be {}", value.key, expected));
}

ir::Position PositionAt(const ir::SourceFile& file, size_t offset) {
  const std::string_view before = std::string_view(file.text).substr(0, offset);
  return {&file, static_cast<uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<uint32_t>(before.size() - (before.rfind('\n') + 1) + 1)};
}

}  // namespace

void Json::Fail(const std::string& message) const { throw JsonFault(offset, message); }

bool Json::Bool() const {
  if (kind != Kind::kBool) FailExpecting(*this, "true or false");
  return text == "true";
}

int64_t Json::Integer(int64_t least, int64_t most) const {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (kind != Kind::kNumber || result.ec != std::errc() || result.ptr != end || value < least ||
      value > most) {
    FailExpecting(*this, fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

const std::string& Json::String() const {
  if (kind != Kind::kString) FailExpecting(*this, "a string");
  if (text.find('\0') != std::string::npos) Fail("a string must not hold a NUL");
  return text;
}

const std::vector<Json>& Json::Elements() const {
  if (kind != Kind::kArray) FailExpecting(*this, "an array");
  return items;
}

const std::vector<Json>& Json::Members() const {
  if (kind != Kind::kObject) FailExpecting(*this, "an object");
  return items;
}

const Json* Json::Find(std::string_view name) const {
  const auto found = std::ranges::find(Members(), name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

const Json& Json::At(std::string_view name) const {
  const Json* member = Find(name);
  if (member == nullptr) Fail(fmt::format("this object has no '{}'", name));
  return *member;
}

void Json::AllowOnly(std::initializer_list<std::string_view> names) const {
  for (const Json& member : Members()) {
    if (std::ranges::find(names, member.key) != names.end()) continue;
    std::string known;
    for (const std::string_view name : names) {
      known += fmt::format("{}'{}'", known.empty() ? "" : ", ", name);
    }
    member.Fail(fmt::format("unknown member '{}'; this object takes {}", member.key, known));
  }
}

void Json::CheckVersion(int latest) const {
  const Json* version = Find("version");
  if (version != nullptr && version->Integer(1, INT32_MAX) > latest) {
    version->Fail(fmt::format("this file is of version {}, and glsl-link {} reads up to {}",
                              version->text, Version(), latest));
  }
}

bool ReadJson(const Source& file, std::string_view rule, ir::Diagnostics& diagnostics,
              const std::function<void(const Json&)>& read) {
  const std::shared_ptr<const ir::SourceFile> clean =
      ir::DecodeText(file.name, file.text, diagnostics);
  if (!clean) return false;
  try {
    read(JsonBuilder(clean->text).Build());
    return true;
  } catch (const JsonFault& fault) {
    diagnostics.Error(rule, PositionAt(*clean, fault.offset), fault.what());
    return false;
  }
}

std::string QuoteJson(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace glsl_link
