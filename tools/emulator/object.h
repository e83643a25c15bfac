// An AMDGPU ELF, which is all that the emulator knows of a program.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tools/emulator/decode.h"

namespace glsl_link::emulator {

struct Symbol {
  uint32_t offset = 0;  // In the text, in bytes.
  std::vector<Instruction> code;
};

struct Object {
  std::vector<uint32_t> text;
  std::map<std::string, Symbol> symbols;
  // The note's leaves by their paths, such as "glsl_link.abi.bindings.0.set". PAL's pipeline has
  // the empty path, so its keys look like ".hardware_stages.ps.vgpr_count".
  std::map<std::string, uint32_t> numbers;
  std::map<std::string, std::string> strings;

  bool Has(const std::string& path) const { return numbers.contains(path); }
  uint32_t Number(const std::string& path) const { return Has(path) ? numbers.at(path) : 0; }
  uint32_t Register(const std::string& path) const { return Number(".graphics_registers." + path); }
  // `stage` is "hs", "gs", "ps" or "cs".
  uint32_t OfStage(const std::string& stage, const std::string& key) const {
    return Number(".hardware_stages." + stage + "." + key);
  }
  bool HasStage(const std::string& stage) const {
    return symbols.contains("_amdgpu_" + stage + "_main");
  }
};

Object ReadObject(std::string_view elf);

}  // namespace glsl_link::emulator
