// What a source file declares, in GLSL's own terms. SPIR-V loses what the link rules need: which
// layouts were written, static use, precision, implicit sizes and positions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/handle.h"
#include "ir/limits.h"
#include "ir/op.h"
#include "ir/source.h"

namespace glsl_link::ir {

enum class Precision : uint8_t { kNone, kLow, kMedium, kHigh };
enum class Interpolation : uint8_t { kDefault, kSmooth, kFlat, kNoPerspective, kPerVertex };
enum class Packing : uint8_t { kNone, kShared, kPacked, kStd140, kStd430, kScalar };

// Only what the source says, itself or through a default such as `layout(std140) uniform;`.
struct Qualifiers {
  std::optional<uint32_t> location, component, index;
  std::optional<uint32_t> set, binding, offset, align;
  std::optional<uint32_t> stream, xfb_buffer, xfb_offset, xfb_stride;
  Precision precision = Precision::kNone;
  Position default_precision;  // The `precision` statement that gave it, if one did.
  Interpolation interpolation = Interpolation::kDefault;
  Packing packing = Packing::kNone;
  ImageFormat format = ImageFormat::Unknown;
  bool row_major = false;
  bool centroid = false, sample = false, patch = false, per_primitive = false;
  bool invariant = false, precise = false;
  bool coherent = false, is_volatile = false, restrict = false, readonly = false, writeonly = false;
};

// Static use: anywhere in the file, reachable or not.
struct Use {
  Position read;           // The first one.
  Position written;        // The first one.
  int highest_index = -1;  // Constant, in the outermost dimension.
  bool indexed_dynamically = false;

  bool any() const { return read || written; }
};

struct Member;

struct DeclaredType {
  enum class Kind : uint8_t {
    kVoid,
    kBool,
    kInt,
    kUint,
    kFloat,
    kSampler,  // Combined, or a separate texture or sampler, or a subpass input.
    kImage,
    kAtomicCounter,
    kOtherOpaque,
    kReference,
    kStruct,
    kBlock,
  };
  static constexpr uint32_t kUnsized = 0;
  static constexpr uint32_t kSpecialized = ~0U;

  Kind kind = Kind::kVoid;
  uint8_t bits = 32;
  uint8_t rows = 1;                  // The lanes of a vector or of a matrix's column.
  uint8_t columns = 1;               // More than 1 for a matrix.
  std::string name;                  // Without dimensions: "vec3", "sampler2DShadow", "Light".
  std::vector<uint32_t> dimensions;  // Outermost first.
  std::vector<Member> members;
};

struct Member {
  std::string name;
  DeclaredType type;
  Qualifiers qualifiers;  // With those that it inherits from its block.
  Position position;
  Use use;  // For the members of a block.
};

enum class Storage : uint8_t {
  kPrivate,
  kConstant,
  kIn,
  kOut,
  kUniform,
  kBuffer,
  kPushConstant,
  kShared,
  kTaskPayload,
};

// A variable or a block at file scope. A built-in is here if the file uses or redeclares it.
struct Global {
  std::string name;  // For a block, its instance name, which may be empty.
  Storage storage = Storage::kPrivate;
  DeclaredType type;
  Qualifiers qualifiers;
  Position position;
  Use use;
  bool built_in = false;
  bool redeclared = false;  // A built-in that the file declares again.
  bool has_initializer = false;
  std::vector<uint64_t> initial_value;  // Of a constant initialiser: the bits of each scalar.
  Value variable;                       // In the unit's module. Null for a plain constant.

  bool is_block() const { return type.kind == DeclaredType::Kind::kBlock; }
  // The name that the linker and the host know it by.
  const std::string& link_name() const { return is_block() ? type.name : name; }
};

struct Parameter {
  enum class Direction : uint8_t { kIn, kConstIn, kOut, kInOut };

  DeclaredType type;
  Direction direction = Direction::kIn;
  Precision precision = Precision::kNone;
};

// A function that the file defines or has a prototype for.
struct Signature {
  std::string name;          // "shade"
  std::string mangled_name;  // Equal for equal names and parameter types.
  DeclaredType return_type;
  std::vector<Parameter> parameters;
  Position position;  // Of the definition, or else of the first prototype.
  bool defined = false;
  FunctionId function;  // In the unit's module. Null if neither defined nor called, or left out.

  struct Call {
    uint32_t callee;  // An index into Declarations::functions.
    Position position;
  };
  std::vector<Call> calls;  // The first call of each callee. Initialisers' calls count as main's.
};

// A qualifier of the whole stage, such as `max_vertices = 3`, `triangles` or
// `early_fragment_tests`.
struct StageQualifier {
  std::string name;   // What is set: "max_vertices", "input primitive", "local_size_x".
  std::string value;  // As in the source: "3", "triangles". Empty for a flag.
  Position position;
};

struct Declarations {
  Version version;
  Position version_position;
  std::vector<std::string> extensions;  // Those that the file enables.
  std::vector<Global> globals;          // In the order of their declarations.
  std::vector<Signature> functions;
  std::vector<StageQualifier> stage_qualifiers;
  Position first_derivative;  // In a compute shader: the first call that needs a derivative group.
  std::vector<Limit> limits_read;                  // Through gl_Max* constants.
  std::vector<std::string> extension_macros_read;  // Those that the source tests, defined or not.
  bool invariant_all = false;  // `#pragma STDGL invariant(all)`; each output has the qualifier too.
};

}  // namespace glsl_link::ir
