// What drivers take at a lower version than glslang does, with an extension or without.
#pragma once

#include <string_view>

#include "ir/read/glsl/name_list.h"
#include "ir/source.h"

namespace glsl_link::ir::glsl {

// The lists are those of name_list.h.
struct Backport {
  std::string_view extension;  // Empty for what needs none.
  int lowest_version;          // Of GLSL, or of GLSL ES if `is_es`.
  int donor_version = 0;       // The GLSL that has the keywords and built-ins in `names`.
  std::string_view names;
  std::string_view features;  // As glslang calls them, or its whole complaint of one.
  std::string_view implies;   // Extensions of glslang's whose rules it shares.
  std::string_view aliases;   // Each "old=new".
  bool is_es = false;
  // It lends the texture functions under names that have the sampler's shape: texelFetch2DOffset.
  bool has_shaped_lookups = false;
  // The source's own version could not express it as a target, so one that tests the macro had
  // better take its fallback.
  bool hides_macro = false;
};

// Null if glslang needs no help with the extension, or if `version` cannot have it.
const Backport* FindBackport(std::string_view extension, Version version);
bool HasBackport(std::string_view extension);  // In any version.

}  // namespace glsl_link::ir::glsl
