#pragma once

#include <cstdint>
#include <vector>

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

inline constexpr uint32_t kCodeEnd = 0xbf9f0000;  // s_code_end

struct Encoding {
  // The code, then s_code_end as far as instructions are prefetched, then the constant data.
  std::vector<uint32_t> words;
  uint32_t code_words = 0;
};

// Also writes into the function the distances to its constant data.
Encoding Encode(Function& function);

// Whether an image instruction lists each of its address registers, which takes more words.
bool HasScatteredAddress(const Instruction& image);

// Whether a memory or image instruction has its GLC bit set.
bool IsGloballyCoherent(const Instruction& instruction);

// The dwords of the value that an atomic operation changes.
uint32_t AtomicSize(const Instruction& atomic);

}  // namespace glsl_link::codegen::rdna
