// Plain data to bytes and back, for the keys and entries of caches. The bytes are good for one
// build of the library only. A struct takes part through an overload of Fields.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace glsl_link {

struct Digest {
  uint64_t low = 0, high = 0;

  auto operator<=>(const Digest&) const = default;
};

Digest DigestOf(std::string_view bytes);

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Digest>;

class ArchiveWriter {
 public:
  template <typename... Values>
  ArchiveWriter& operator()(const Values&... values) {
    (Write(values), ...);
    return *this;
  }

  const std::string& bytes() const { return bytes_; }
  Digest digest() const { return DigestOf(bytes_); }

 private:
  template <typename T>
  void Write(const T& value) {
    if constexpr (Scalar<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      Write(value.size());
      bytes_ += value;
    } else {
      Fields(*this, const_cast<T&>(value));  // Fields serves the reader too.
    }
  }

  template <typename T>
  void Write(const std::optional<T>& value) {
    Write(value.has_value());
    if (value) Write(*value);
  }

  template <typename T>
  void Write(const std::vector<T>& values) {
    Write(values.size());
    for (const T& value : values) Write(value);
  }

  template <typename Key, typename T>
  void Write(const std::map<Key, T>& values) {
    Write(values.size());
    for (const auto& [key, value] : values) (*this)(key, value);
  }

  std::string bytes_;
};

// Takes any bytes. Past their end it gives zeros, and `ok` is false.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (Read(values), ...);
  }

  bool ok() const { return ok_; }

 private:
  std::string_view Take(size_t size) {
    ok_ = ok_ && size <= rest_.size();
    const std::string_view taken = rest_.substr(0, ok_ ? size : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename T>
  T Next() {
    T value{};
    const std::string_view bytes = Take(sizeof value);
    if (ok_) std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  void Read(bool& value) { value = Next<uint8_t>() != 0; }
  void Read(std::string& value) { value = Take(Next<size_t>()); }

  template <typename T>
  void Read(T& value) {
    if constexpr (Scalar<T>) {
      value = Next<T>();
    } else {
      Fields(*this, value);
    }
  }

  template <typename T>
  void Read(std::optional<T>& value) {
    if (Next<uint8_t>() != 0) Read(value.emplace());
  }

  template <typename T>
  void Read(std::vector<T>& values) {
    for (auto count = Next<size_t>(); count > 0 && ok_; --count) Read(values.emplace_back());
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace glsl_link
