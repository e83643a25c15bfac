// The numbers by which the host, or another program, reaches what a program declares. One table
// serves a single link, all the permutations of a batch, and a --layout file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/source.h"

namespace glsl_link::ir {

struct Layout {
  enum class Space : uint8_t {
    kBinding,          // Vulkan's. In the OpenGL dialect it may differ from the written one.
    kAttribute,        // Locations.
    kFragmentOutput,   // Locations.
    kVarying,          // Locations of the outer interfaces of a partial program.
    kUniformLocation,  // OpenGL's, of uniforms outside blocks.
    kUniformOffset,    // Bytes in the default block, by std140 with opaque members left out.
  };

  // The binding of the block that holds OpenGL's loose uniforms, if there are any.
  static constexpr std::string_view kDefaultBlock = "gl_DefaultUniformBlock";

  struct Entry {
    Space space = Space::kBinding;
    // A block's is its block name. A binding that an OpenGL source writes is known by its space and
    // its number, as in "texture unit 2".
    std::string name;
    uint32_t set = 0;                // Of a binding.
    std::optional<uint32_t> number;  // The first one. Absent until it is assigned.
    uint32_t size = 1;               // How many numbers it takes.
    uint8_t stages = 0;              // Bit `Stage` for each stage that declares it.
    bool written = false;            // A source gave the number. Then a name may have several.
    bool pinned = false;             // Read from a file: a source that contradicts it is an error.

    // These two only guide the assignment, so a file need not keep them.
    uint32_t alignment = 1;
    std::optional<uint32_t> preferred;

    bool operator==(const Entry&) const = default;
  };

  std::vector<Entry> entries;  // In order of first declaration. None is ever removed.

  bool operator==(const Layout&) const = default;
};

}  // namespace glsl_link::ir
