// Source files, positions in them, and the language that they are written in.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace glsl_link::ir {

struct SourceFile {
  std::string name;
  std::string text;
  uint32_t first_line = 1;  // The number of the first line of `text`, which #line can change.
};

// The file belongs to a Unit. Lines and columns count from 1; 0 means unknown.
struct Position {
  const SourceFile* file = nullptr;
  uint32_t line = 0;
  uint32_t column = 0;

  explicit operator bool() const { return file != nullptr; }
};

// In pipeline order.
enum class Stage : uint8_t {
  kVertex,
  kTessControl,
  kTessEvaluation,
  kGeometry,
  kTask,
  kMesh,
  kFragment,
  kCompute,
};
inline constexpr size_t kStageCount = 8;

std::string_view Name(Stage stage);    // "tessellation control"
std::string_view Suffix(Stage stage);  // "tesc"

enum class Dialect : uint8_t { kVulkan, kOpenGl };

enum class Profile : uint8_t { kNone, kCore, kCompatibility, kEs };

struct Version {
  int number = 0;
  Profile profile = Profile::kNone;

  bool is_es() const { return profile == Profile::kEs; }
  bool operator==(const Version&) const = default;
};

// Where the SPIR-V will run.
enum class Environment : uint8_t { kVulkan10, kVulkan11, kVulkan12, kVulkan13, kOpenGl };

// The version word of the SPIR-V that is written for `environment`, such as 0x10500.
uint32_t SpirvVersion(Environment environment);

}  // namespace glsl_link::ir
