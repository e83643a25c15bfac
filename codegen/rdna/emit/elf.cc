// The constants are those of LLVM's "User Guide for AMDGPU Backend", section "ELF Code Object".
#include "codegen/rdna/emit/elf.h"

#include <elf.h>

#include <cstring>

namespace glsl_link::codegen::rdna {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint8_t kOsAbiPal = 65;
constexpr uint32_t kMachineGfx1030 = 0x36;
constexpr uint32_t kMetadataNote = 32;
constexpr size_t kFunctionAlignment = 256;

enum Section : uint8_t { kText = 1, kNote, kSymbols, kStrings, kSectionCount };

class ElfWriter {
 public:
  std::vector<uint8_t> Write(std::span<const ElfFunction> functions, std::string_view metadata) {
    bytes_.resize(sizeof(Elf64_Ehdr));
    WriteText(functions);
    WriteNote(metadata);
    WriteSection(kSymbols, ".symtab", SHT_SYMTAB, 8, std::as_bytes(std::span(symbols_)));
    sections_[kSymbols].sh_link = kStrings;
    sections_[kSymbols].sh_info = 1;
    sections_[kSymbols].sh_entsize = sizeof(Elf64_Sym);
    const uint32_t own_name = AddString(".strtab");
    WriteSection(kStrings, {}, SHT_STRTAB, 1, std::as_bytes(std::span(strings_)));
    sections_[kStrings].sh_name = own_name;
    WriteHeader(Append(8, std::as_bytes(std::span(sections_))));
    return std::move(bytes_);
  }

 private:
  uint32_t AddString(std::string_view text) {
    if (text.empty()) return 0;
    strings_.append(text).push_back('\0');
    return strings_.size() - text.size() - 1;
  }

  size_t Append(size_t alignment, std::span<const std::byte> data) {
    const size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
    bytes_.resize(offset + data.size());
    std::memcpy(&bytes_[offset], data.data(), data.size());
    return offset;
  }

  void WriteSection(Section section, std::string_view name, uint32_t type, size_t alignment,
                    std::span<const std::byte> data) {
    sections_[section] = {.sh_name = AddString(name),
                          .sh_type = type,
                          .sh_offset = Append(alignment, data),
                          .sh_size = data.size(),
                          .sh_addralign = alignment};
  }

  void WriteText(std::span<const ElfFunction> functions) {
    std::vector<uint32_t> text;
    for (const auto& [symbol, encoding] : functions) {
      while (4 * text.size() % kFunctionAlignment != 0) text.push_back(kCodeEnd);
      symbols_.push_back({.st_name = AddString(symbol),
                          .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                          .st_shndx = kText,
                          .st_value = 4 * text.size(),
                          .st_size = size_t{4} * encoding.code_words});
      text.insert(text.end(), encoding.words.begin(), encoding.words.end());
    }
    WriteSection(kText, ".text", SHT_PROGBITS, kFunctionAlignment, std::as_bytes(std::span(text)));
    sections_[kText].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
  }

  void WriteNote(std::string_view metadata) {
    const struct {
      Elf64_Nhdr header;
      char owner[8];
    } start = {{sizeof "AMDGPU", static_cast<uint32_t>(metadata.size()), kMetadataNote}, "AMDGPU"};
    std::string note(sizeof start, '\0');
    std::memcpy(note.data(), &start, sizeof start);
    note.append(metadata).resize((sizeof start + metadata.size() + 3) / 4 * 4);
    WriteSection(kNote, ".note", SHT_NOTE, 4, std::as_bytes(std::span(note)));
  }

  void WriteHeader(size_t section_table) {
    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT, kOsAbiPal},
                               .e_type = ET_REL,
                               .e_machine = EM_AMDGPU,
                               .e_version = EV_CURRENT,
                               .e_shoff = section_table,
                               .e_flags = kMachineGfx1030,
                               .e_ehsize = sizeof(Elf64_Ehdr),
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = kSectionCount,
                               .e_shstrndx = kStrings};
    std::memcpy(bytes_.data(), &header, sizeof header);
  }

  std::vector<uint8_t> bytes_;
  std::string strings_ = std::string(1, '\0');
  std::vector<Elf64_Sym> symbols_ = {Elf64_Sym{}};
  Elf64_Shdr sections_[kSectionCount] = {};
};

}  // namespace

std::vector<uint8_t> WriteElf(std::span<const ElfFunction> functions, std::string_view metadata) {
  return ElfWriter().Write(functions, metadata);
}

}  // namespace glsl_link::codegen::rdna
