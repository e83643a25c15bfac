// The machine IR: one list of scalar instructions for each hardware stage.
//
// Until LowerControlFlow it is in SSA form, and markers give it structure. Each marker's
// `immediate` is its Construct:
//
//   begin_if condition ... begin_else ... end
//   begin_first_lanes count ... end     one part of a merged stage, on its first `count` lanes
//   begin_whole_wave ... end            every lane runs, active or not
//   begin_block ... end                 code inside may jump to the end
//   begin_loop ... end_loop             endless; stands alone in the block that is its way out
//
// An `edge` ends its region. It gives its operands to its construct's results, and goes to the
// construct's end; for a loop, to its start. Afterwards there are labels and branches, and a
// temporary may be written more than once; begin_loop and end_loop stay, for liveness.
//
// Until Select, arithmetic has the vector unit's opcodes, with any kind of operand. A boolean is
// always a mask, which is right in the lanes that ran its definition.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "codegen/rdna/machine/opcodes.h"
#include "ir/module.h"
#include "ir/source.h"

namespace glsl_link::codegen::rdna {

using ir::List;

// Thrown below Compile, which reports it.
struct Unsupported {
  std::string feature;
  ir::Position position;
};

inline constexpr uint32_t kWaveSize = 64;
inline constexpr uint32_t kSignBit = 0x80000000;

// Registers are numbered as source operands are encoded.
enum Register : uint32_t {
  kSpareSgprs = 104,  // A pair that is never allocated, for sequences made after allocation.
  kVcc = 106,
  kM0 = 124,
  kNull = 125,
  kExec = 126,
  kFirstVgpr = 256,
  kFirstLaneSlot = 512,         // A spilled SGPR, in one lane of a VGPR.
  kFirstScratchSlot = 1 << 20,  // A spilled VGPR.
};

enum class Bank : uint8_t { kScalar, kVector, kLaneSlot, kScratchSlot };

struct Operand {
  enum class Kind : uint8_t { kNone, kConstant, kTemporary, kRegister };

  uint32_t value = 0;  // The bits, the first Unit or the first Register.
  Kind kind = Kind::kNone;
  uint8_t size = 1;  // In dwords. A constant of two is sign-extended.
  bool negate = false;
  bool absolute = false;  // Comes before `negate`.

  explicit operator bool() const { return kind != Kind::kNone; }
  bool is_constant() const { return kind == Kind::kConstant; }
  bool is_temporary() const { return kind == Kind::kTemporary; }
  bool is_register() const { return kind == Kind::kRegister; }
  bool is_vgpr() const { return is_register() && value >= kFirstVgpr; }
  bool is(uint32_t bits) const { return is_constant() && value == bits; }
  bool has_modifiers() const { return negate || absolute; }
  bool operator==(const Operand&) const = default;

  Operand Part(uint32_t first, uint32_t count = 1) const {
    return {is_constant() ? value : value + first, kind, static_cast<uint8_t>(count)};
  }
  Operand Plain() const { return {value, kind, size}; }
};

constexpr Operand Immediate(uint32_t bits) { return {bits, Operand::Kind::kConstant}; }
constexpr Operand FloatConstant(float value) { return Immediate(std::bit_cast<uint32_t>(value)); }
constexpr Operand MaskConstant(bool value) {
  return {value ? ~0U : 0, Operand::Kind::kConstant, 2};
}
constexpr Operand Fixed(uint32_t first, uint32_t size = 1) {
  return {first, Operand::Kind::kRegister, static_cast<uint8_t>(size)};
}
inline constexpr Operand kExecMask = Fixed(kExec, 2);

inline constexpr uint32_t kLiteralCode = 255;
// How a 32-bit constant is encoded as a source operand: inline, or kLiteralCode.
uint32_t ConstantCode(uint32_t bits);
inline bool IsLiteral(Operand operand) {
  return operand.is_constant() && ConstantCode(operand.value) == kLiteralCode;
}

enum class Space : uint8_t {
  kTable,  // Read-only memory at a uniform address.
  kBuffer,
  kGlobal,
  kLds,
  kScratch,
};

// The operands of memory instructions. `immediate` is a further offset in bytes.
enum MemoryOperand : uint8_t {
  kBase,    // A descriptor or an address.
  kOffset,  // In bytes; with kIndexed, in elements.
  kData,
  kExtra,  // A buffer's scalar offset; what an LDS compare-and-swap stores.
};
// Those of image instructions: kBase, kSampler, kData, then one for each dword of the address.
inline constexpr uint8_t kSampler = 1;
inline constexpr uint8_t kFirstAddress = 3;

enum Flag : uint16_t {
  kExact = 1 << 0,  // Must not be fused.
  kClamp = 1 << 1,
  kMutable = 1 << 2,   // Reads memory that may change.
  kCoherent = 1 << 3,  // Reads past the caches that other compute units do not see.
  kIndexed = 1 << 4,
  kSparse = 1 << 5,  // One more dword of result says whether the texels were resident.
  kNeedsHelpers = 1 << 6,
  kDivergent = 1 << 7,   // An edge that other lanes, which are waiting, do not take.
  kShort = 1 << 8,       // A vector instruction in its 32-bit encoding.
  kDataOffset = 1 << 9,  // Its last operand becomes the distance to the constant data.
};

enum class ImageDimension : uint8_t {
  k1D,
  k2D,
  k3D,
  kCube,
  k1DArray,
  k2DArray,
  k2DMultisampled,
  k2DMultisampledArray,
};

struct Instruction {
  Opcode opcode = Opcode::copy;
  uint8_t variant = 0;  // For `load` and `store`, the bytes of an access smaller than a dword.
  Space space = Space::kTable;
  ImageDimension dimension = ImageDimension::k1D;
  uint8_t channels = 0;   // The mask of an image instruction.
  uint8_t alignment = 4;  // Of a memory instruction's offset operand, in bytes, up to 16.
  uint16_t flags = 0;
  uint32_t immediate = 0;
  Operand result;
  std::span<Operand> operands;
  ir::Position position;

  Format format() const { return InfoOf(opcode).format; }
  bool has(Trait trait) const { return (InfoOf(opcode).traits & trait) != 0; }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool is_vector_alu() const { return format() >= Format::kVop1 && format() <= Format::kVop3; }
  bool is_scalar_alu() const { return format() >= Format::kSop1 && format() <= Format::kSopk; }
  bool is_branch() const {
    return opcode >= Opcode::s_branch && opcode <= Opcode::s_cbranch_execnz;
  }
  bool writes_exec() const {
    return result == kExecMask || (has(kControl) && format() == Format::kSop1);
  }
  // Whether it must keep its place among the others of which this is true.
  bool is_ordered() const {
    return has(kEffect) || has(kMutable) || (has(kCrossLane) && !has(kDpp));
  }
  // The operand whose register the result must take, or null.
  Operand* tied_operand() const;
};

using Code = std::vector<Instruction*>;

// One dword of a temporary. Each lives and dies alone.
struct Unit {
  uint32_t first = 0;  // The temporary's first unit, which stands for it.
  uint8_t size = 1;    // The temporary's.
  Bank bank = Bank::kScalar;
  bool is_mask = false;
  bool divergent = false;
  Instruction* definition = nullptr;  // Null for an input and for a construct's result.
};

struct Construct {
  Opcode kind = Opcode::begin_block;
  std::vector<Operand> results;
  std::vector<Instruction*> edges;
  bool holds_loop = false;   // A block that is a loop's way out.
  bool divergent = false;    // Lanes reach its end at different times.
  bool loses_lanes = false;  // A divergent edge leaves it for an outer construct.
};

// A register that holds something when the wave starts.
struct Input {
  uint32_t name = 0;  // An abi.h InputName.
  Operand temporary;
  uint32_t first_register = 0;
};

class Function {
 public:
  Code code;
  std::vector<Unit> units;
  std::vector<Construct> constructs;
  std::vector<Input> inputs;
  std::vector<uint32_t> data;  // Constant tables, which follow the code.
  uint32_t label_count = 0;
  uint32_t scratch_bytes = 0;
  const Instruction* prologue_end = nullptr;  // After it, exec holds every lane that has inputs.
  bool starts_without_lanes = false;          // The hardware does not set exec for a merged stage.

  Operand NewTemporary(uint32_t size, Bank bank = Bank::kScalar);
  Operand NewMask();
  // The instruction stands in no list yet.
  Instruction* New(const Instruction& shape, List<Operand> operands);
  Instruction* New(Opcode opcode, Operand result = {}, List<Operand> operands = {},
                   uint32_t immediate = 0);
  std::span<Operand> Keep(List<Operand> operands);

  const Unit& operator[](Operand temporary) const { return units[temporary.value]; }
  bool IsVector(Operand operand) const {
    return operand.is_temporary() && (*this)[operand].bank == Bank::kVector;
  }
  bool IsDivergent(Operand operand) const {
    return operand.is_temporary() && (*this)[operand].divergent;
  }
  // A mask that lanes bring at different times starts empty, and each edge adds its own.
  bool IsMerged(const Construct& construct, Operand result) const {
    return construct.divergent && !IsVector(result);
  }
  Instruction* DefinitionOf(Operand operand) const {
    return operand.is_temporary() ? (*this)[operand].definition : nullptr;
  }
  void Classify(Operand temporary, Bank bank, bool divergent);

 private:
  std::unique_ptr<std::pmr::monotonic_buffer_resource> arena_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>(16384);
};

// Appends to a list that a pass is rebuilding, with the position of the instruction at hand.
struct Emitter {
  Function& function;
  Code code;
  ir::Position position;

  Instruction* operator()(Opcode opcode, Operand result = {}, List<Operand> operands = {},
                          uint32_t immediate = 0);
};

// Calls `visit(unit)` for each unit of a temporary, and for nothing else.
template <typename Visit>
void ForEachUnit(Operand operand, const Visit& visit) {
  if (!operand.is_temporary()) return;
  for (uint32_t unit = operand.value; unit < operand.value + operand.size; ++unit) visit(unit);
}

// Gives units other names, in every operand, result and input.
class Renaming {
 public:
  explicit Renaming(Function& function) : function_(function) {}

  void Add(Operand from, Operand to);
  void Apply();

 private:
  Function& function_;
  std::vector<uint32_t> names_;  // Empty until something is renamed.
};

}  // namespace glsl_link::codegen::rdna
