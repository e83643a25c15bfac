// Gives a location or a binding to every declaration that lacks one, once for the whole program.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/layout.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

// Hands out the lowest free run of numbers.
class NumberPool {
 public:
  void Reserve(uint32_t first, uint32_t count);
  uint32_t Take(uint32_t count);
  uint32_t TakeLast(uint32_t count, uint32_t alignment);  // After all that is taken.

 private:
  std::map<uint32_t, uint32_t> taken_;  // From the start of a run to its end. No two runs touch.
};

// What one declaration asks of the layout.
struct Claim {
  ir::Layout::Entry entry;
  const ir::Global* declaration = nullptr;  // Null for the default block.
  std::vector<StageGlobal*> globals;        // Those that get the number.
};

// Which of OpenGL's separate spaces a resource's binding lies in: "texture unit" and so on.
std::string_view OpenGlBindingSpace(const ir::Global& resource);

// In order of declaration.
std::vector<Claim> CollectClaims(ProgramScope& program, bool with_outer_varyings);

// Adds the claims to `layout`, and returns the index of each one's entry.
std::vector<size_t> EnterClaims(const std::vector<Claim>& claims, ir::Layout& layout);

// Reports the claims that contradict what a numbered layout pins. `entries` holds the index of each
// claim's entry.
void CheckPins(const std::vector<Claim>& claims, std::span<const size_t> entries,
               const ir::Layout& layout, ir::Diagnostics& diagnostics);

// Needs: the rules hold. Leaves: every StageGlobal has its numbers. Reports a source that
// contradicts the layout given in the options, and returns that layout, extended.
ir::Layout AssignNumbers(ProgramScope& program, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::linker
