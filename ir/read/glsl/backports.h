// What drivers take at a lower version than glslang does, with an extension or without.
#pragma once

#include <string_view>

#include "ir/source.h"

namespace glsl_link::ir::glsl {

// Each list is separated by commas. A '*' in an element stands for any text.
struct Backport {
  std::string_view extension;  // Empty for what needs none.
  int lowest_version;          // Of GLSL, or of GLSL ES if `is_es`.
  int donor_version = 0;       // The GLSL that has the keywords and built-ins in `names`.
  std::string_view names;
  std::string_view features;  // As glslang calls them when it asks for a version.
  std::string_view implies;   // Extensions of glslang's whose rules it shares.
  std::string_view aliases;   // Each "old=new".
  bool is_es = false;
  // Only its main features are here, so its macro is not defined and a source takes its fallback.
  bool is_partial = false;
};

// Null if glslang needs no help with the extension, or if `version` cannot have it.
const Backport* FindBackport(std::string_view extension, Version version);
bool HasBackport(std::string_view extension);  // In any version.

// Removes the first element from `list`.
std::string_view TakeElement(std::string_view& list);
bool ListHas(std::string_view list, std::string_view element);

}  // namespace glsl_link::ir::glsl
