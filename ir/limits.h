// What a device can do: the gl_Max* values and the extensions that sources see, and the bounds
// that the linker checks.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/limit_table.h"

namespace glsl_link::ir {

inline constexpr int32_t kUnlimited = std::numeric_limits<int32_t>::max();

// Limit::kMaxVertexAttribs, Limit::kMaxVaryingSlots, and so on.
enum class Limit : uint8_t {
#define X(name, ...) k##name,
  GLSL_LINK_COMPILER_LIMITS(X) GLSL_LINK_LINKER_LIMITS(X)
#undef X
      kCount
};
inline constexpr size_t kLimitCount = static_cast<size_t>(Limit::kCount);

std::string_view Name(Limit limit);  // "MaxVertexAttribs"
std::optional<Limit> LimitFromName(std::string_view name);

class Limits {
 public:
  // glslc's values, 32 varying slots, and every extension.
  Limits();
  // The least that every device of an API offers.
  static std::optional<Limits> FromProfile(std::string_view name);
  static std::span<const std::string_view> ProfileNames();

  int32_t operator[](Limit limit) const { return values_[static_cast<size_t>(limit)]; }
  void Set(Limit limit, int32_t value);
  // Whether a profile or a file gave the value. glslc's values are there for sources to read, and
  // describe no device: it offers a vertex shader no image, for one.
  bool IsSet(Limit limit) const { return set_[static_cast<size_t>(limit)]; }

  bool Supports(std::string_view extension) const;
  bool operator==(const Limits&) const = default;

  // The GLSL extensions that the device has, such as "GL_OES_standard_derivatives". Without a list
  // it has all of them.
  std::optional<std::vector<std::string>> extensions;

 private:
  std::array<int32_t, kLimitCount> values_;
  std::array<bool, kLimitCount> set_{};
};

}  // namespace glsl_link::ir
