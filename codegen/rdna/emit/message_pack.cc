#include "codegen/rdna/emit/message_pack.h"

namespace glsl_link::codegen::rdna {

Packed::Packed(uint32_t value) { PutCount(value, 0, 128, 0xce); }

Packed::Packed(std::string_view text) { PutText(text); }

Packed Packed::Array(const std::vector<Packed>& elements) {
  Packed array;
  array.PutCount(elements.size(), 0x90, 16, 0xdd);
  for (const Packed& element : elements) array.bytes_ += element.bytes_;
  return array;
}

Packed Packed::Map(const std::vector<Entry>& entries) {
  Packed map;
  map.PutCount(entries.size(), 0x80, 16, 0xdf);
  for (const auto& [key, value] : entries) {
    map.PutText(key);
    map.bytes_ += value.bytes_;
  }
  return map;
}

void Packed::PutCount(uint32_t count, uint8_t small, uint32_t limit, uint8_t large) {
  bytes_ += static_cast<char>(count < limit ? small + count : large);
  for (int shift = 24; count >= limit && shift >= 0; shift -= 8)
    bytes_ += static_cast<char>(count >> shift);
}

void Packed::PutText(std::string_view text) {
  PutCount(text.size(), 0xa0, 32, 0xdb);
  bytes_ += text;
}

}  // namespace glsl_link::codegen::rdna
