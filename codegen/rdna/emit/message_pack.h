// Writes the part of MessagePack that PAL's metadata uses.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glsl_link::codegen::rdna {

// One value, already encoded.
class Packed {
 public:
  Packed(bool value) : bytes_(1, static_cast<char>(value ? 0xc3 : 0xc2)) {}
  Packed(uint32_t value);
  Packed(std::string_view text);
  Packed(const char* text) : Packed(std::string_view(text)) {}

  using Entry = std::pair<std::string_view, Packed>;
  static Packed Array(const std::vector<Packed>& elements);
  static Packed Map(const std::vector<Entry>& entries);

  const std::string& bytes() const { return bytes_; }

 private:
  Packed() = default;
  // `small` is the first byte of the form that holds a count below `limit` itself, and `large` that
  // of the form with 32 bits.
  void PutCount(uint32_t count, uint8_t small, uint32_t limit, uint8_t large);
  void PutText(std::string_view text);

  std::string bytes_;
};

}  // namespace glsl_link::codegen::rdna
