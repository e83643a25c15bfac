#include "api/build_id.h"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace glsl_link {
namespace {

int AppendNotesIfOurs(dl_phdr_info* object, size_t /*size*/, void* notes) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const uintptr_t code = reinterpret_cast<uintptr_t>(&BuildId) - object->dlpi_addr;
  const auto holds_code = [&](const auto& segment) {
    return segment.p_type == PT_LOAD && code - segment.p_vaddr < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_code)) return 0;
  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* bytes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    static_cast<std::string*>(notes)->append(bytes, segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::string BuildId() {
  std::string notes;
  dl_iterate_phdr(AppendNotesIfOurs, &notes);
  return notes;
}

}  // namespace glsl_link
