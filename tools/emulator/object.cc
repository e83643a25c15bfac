#include "tools/emulator/object.h"

#include <elf.h>

#include <cstring>

#include "tools/emulator/memory.h"

namespace glsl_link::emulator {
namespace {

template <typename T>
T ReadAt(std::string_view bytes, size_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw Fault("the ELF is cut short");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// Reads MessagePack.
class NoteReader {
 public:
  NoteReader(std::string_view bytes, Object& object) : rest_(bytes), object_(object) {}

  void Read(std::string path) {
    if (path == "amdpal.pipelines.0") path.clear();
    const uint32_t tag = Take(1);
    if (tag < 0x80 || (tag >= 0xcc && tag <= 0xcf)) {
      object_.numbers[path] = tag < 0x80 ? tag : Take(1 << (tag - 0xcc));
    } else if (tag == 0xc2 || tag == 0xc3) {
      object_.numbers[path] = tag - 0xc2;
    } else if (tag < 0x90 || tag == 0xde || tag == 0xdf) {
      for (uint32_t left = tag < 0x90 ? tag & 15 : Take(2 << (tag - 0xde)); left > 0; --left)
        Read(path + Text(Take(1)));
    } else if (tag < 0xa0 || tag == 0xdc || tag == 0xdd) {
      const uint32_t count = tag < 0xa0 ? tag & 15 : Take(2 << (tag - 0xdc));
      for (uint32_t index = 0; index < count; ++index) Read(path + "." + std::to_string(index));
    } else {
      object_.strings[path] = Text(tag);
    }
  }

 private:
  uint32_t Take(size_t bytes) {
    uint32_t value = 0;
    for (size_t index = 0; index < bytes; ++index)
      value = value << 8 | ReadAt<uint8_t>(rest_, index);
    rest_.remove_prefix(bytes);
    return value;
  }

  std::string Text(uint32_t tag) {
    std::string text;
    for (uint32_t left = tag < 0xc0 ? tag & 31 : Take(1 << (tag - 0xd9)); left > 0; --left) {
      text += static_cast<char>(Take(1));
    }
    return text;
  }

  std::string_view rest_;
  Object& object_;
};

}  // namespace

Object ReadObject(std::string_view elf) {
  const auto header = ReadAt<Elf64_Ehdr>(elf, 0);
  if (header.e_machine != EM_AMDGPU) throw Fault("the ELF is not for an AMD GPU");
  const auto section = [&](size_t index) {
    return ReadAt<Elf64_Shdr>(elf, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  Object object;
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr own = section(index);
    const std::string_view content = elf.substr(own.sh_offset, own.sh_size);
    if (own.sh_type == SHT_NOTE && ReadAt<Elf64_Nhdr>(content, 0).n_type == 32) {
      NoteReader(content.substr(sizeof(Elf64_Nhdr) + 8), object).Read("");
    }
    for (size_t at = 0; own.sh_type == SHT_SYMTAB && at < content.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = ReadAt<Elf64_Sym>(content, at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      const Elf64_Shdr text = section(symbol.st_shndx);
      object.text.resize(text.sh_size / 4);
      std::memcpy(object.text.data(), elf.substr(text.sh_offset).data(), text.sh_size);
      object.symbols[elf.substr(section(own.sh_link).sh_offset + symbol.st_name).data()] = {
          static_cast<uint32_t>(symbol.st_value),
          Decode(std::span(object.text).subspan(symbol.st_value / 4, symbol.st_size / 4))};
    }
  }
  return object;
}

}  // namespace glsl_link::emulator
