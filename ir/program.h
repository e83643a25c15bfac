// A linked program: what the linker makes and every back end reads.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/declarations.h"
#include "ir/layout.h"
#include "ir/limits.h"
#include "ir/module.h"
#include "ir/unit.h"

namespace glsl_link::ir {

// The module has an entry point and no imports. Every input and output has a Location, on itself
// or on its members, or is a built-in; an input and the output that feeds it have the same Location
// and Component. OpenGL's legacy built-ins are plain variables, named "gl_...", with neither.
// Every resource has its binding.
struct LinkedStage {
  Module module;
  Version version;                      // The highest of its files.
  std::vector<std::string> extensions;  // GLSL's, of all its files.
};

// What became of one varying, for --explain.
struct VaryingFate {
  enum class Kind : uint8_t { kKept, kShrunk, kRemoved, kReplaced, kMerged, kPacked };

  std::string name;
  std::string type;
  Position position;
  Kind kind = Kind::kKept;
  std::string reason;
};

// Who holds each component of one location; empty where nobody does.
struct SlotUse {
  uint32_t location = 0;
  bool patch = false;
  std::string components[4];
};

// The varyings between two neighbouring stages.
struct InterfaceReport {
  Stage producer = Stage::kVertex;
  Stage consumer = Stage::kFragment;
  std::vector<VaryingFate> varyings;
  std::vector<SlotUse> before, after;
};

struct Program {
  Dialect dialect = Dialect::kVulkan;
  bool separable = false;
  std::vector<LinkedStage> stages;  // In pipeline order.
  std::vector<InterfaceReport> interfaces;
  Layout layout;
  Limits limits;  // Those that it was linked under.

  // These keep alive what positions and Symbol::declaration point at.
  std::vector<std::shared_ptr<const Unit>> units;
  std::vector<std::shared_ptr<const Global>> merged_declarations;

  Program Clone() const;
};

}  // namespace glsl_link::ir
