// Scalar loads, buffers, global memory, scratch and LDS.
#include <algorithm>
#include <cstring>

#include "tools/emulator/formats.h"
#include "tools/emulator/integer_operations.h"
#include "tools/emulator/wave.h"

namespace glsl_link::emulator {
namespace {

using Bytes = std::span<uint8_t>;  // Empty if out of range.

bool Mentions(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

// AMD's "RDNA 2" Instruction Set Architecture, "Buffer Resource".
struct BufferDescriptor {
  BufferDescriptor(Wave& wave, uint32_t first)
      : base(wave.Scalar(first, 2) & FirstLanes(48)),
        stride(wave.Scalar(first + 1) >> 16 & 0x3fff),
        records(wave.Scalar(first + 2)),
        control(wave.Scalar(first + 3)) {
    if (control >> 30 != 0 || (control >> 24 & 1) == 0)
      throw Fault("the registers hold no buffer descriptor");
  }

  Bytes At(Memory& memory, uint64_t index, uint64_t offset, uint64_t scalar_offset,
           uint32_t size) const {
    const bool is_inside = stride != 0 ? index < records : offset + size <= records;
    return is_inside ? memory.At(base + scalar_offset + index * stride + offset, size) : Bytes{};
  }

  uint64_t base;
  uint32_t stride;
  uint32_t records;
  uint32_t control;
};

uint32_t WordOf(Bytes bytes) {
  uint32_t word = 0;
  if (!bytes.empty()) std::memcpy(&word, bytes.data(), bytes.size());
  return word;
}

void LoadScalars(Wave& wave, const Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  const uint64_t offset =
      (wave.Read(operands[2]) + instruction.Number("offset").value_or(0)) & ~uint64_t{3};
  std::vector<uint32_t> words;
  for (uint64_t at = offset; words.size() < operands[0].count; at += 4) {
    words.push_back(
        instruction.name.starts_with("s_buffer")
            ? WordOf(BufferDescriptor(wave, operands[1].first).At(wave.group.memory, 0, at, 0, 4))
            : wave.group.memory.Word(wave.Read(operands[1]) + at));
  }
  for (uint32_t index = 0; index < words.size(); ++index)
    wave.SetScalar(operands[0].first + index, words[index]);
  wave.Issue(Wave::Queue::kScalarLoads, operands[0].first, operands[0].count);
}

class VectorAccess {
 public:
  VectorAccess(Wave& wave, const Instruction& instruction)
      : wave_(wave),
        instruction_(instruction),
        name_(instruction.name),
        offset_(instruction.Number("offset").value_or(0)) {
    const std::vector<Operand>& operands = instruction.operands;
    const bool loads = Mentions(name_, "load") || Mentions(name_, "read");
    is_atomic_ = Mentions(name_, "atomic") || Mentions(name_, "rtn");
    const bool returns = loads || Mentions(name_, "rtn") || Mentions(name_, "permute") ||
                         (is_atomic_ && instruction.Has("glc"));
    if (returns) result_ = operands.data();
    if (name_.starts_with("buffer")) {
      address_ = &operands[1];
      data_ = loads ? nullptr : operands.data();
    } else {
      address_ = &operands[returns ? 1 : 0];
      data_ = loads ? nullptr : address_ + 1;
    }
    if (Mentions(name_, "byte") || name_.ends_with('8')) piece_ = name_.ends_with("128") ? 4 : 1;
    if (Mentions(name_, "short") || name_.ends_with("16")) piece_ = 2;
  }

  void Run() {
    std::vector<std::pair<uint32_t, std::array<std::optional<uint32_t>, 4>>> results;
    ForEachLane(wave_.exec(), [&](uint32_t lane) { results.emplace_back(lane, RunLane(lane)); });
    for (const auto& [lane, words] : results) {
      for (uint32_t index = 0; result_ != nullptr && index < result_->count; ++index)
        wave_.Put(result_->first + index, lane, words[index]);
    }
    const Wave::Queue queue =
        name_.starts_with("ds_") ? Wave::Queue::kLds : Wave::Queue::kVectorLoads;
    if (result_ != nullptr) {
      wave_.Issue(queue, result_->first, result_->count);
    } else if (queue == Wave::Queue::kLds) {
      wave_.Issue(queue);
    }
  }

 private:
  using Words = std::array<std::optional<uint32_t>, 4>;

  uint64_t Address(uint32_t lane) const {
    return address_->is_register() ? wave_.Read(*address_, lane) : 0;
  }
  uint64_t ScalarBase() const {
    const Operand& last = instruction_.operands.back();
    return last.kind == Operand::Kind::kWord ? 0 : wave_.Read(last);
  }

  Bytes Locate(uint32_t lane, uint32_t further, uint32_t size) const {
    Group& group = wave_.group;
    if (name_.starts_with("global"))
      return group.memory.At(ScalarBase() + Address(lane) + offset_ + further, size);
    const uint64_t offset =
        static_cast<uint32_t>((instruction_.Has("idxen") ? 0 : Address(lane)) + offset_ + further);
    if (name_.starts_with("buffer")) {
      return BufferDescriptor(wave_, instruction_.operands[2].first)
          .At(group.memory, instruction_.Has("idxen") ? Address(lane) : 0, offset, ScalarBase(),
              size);
    }
    const uint32_t whole = piece_ * std::bit_ceil((result_ != nullptr ? result_ : data_)->count);
    if ((offset - further) % whole != 0) throw Fault("the LDS address is not aligned");
    return offset + size <= group.lds.size() ? Bytes(group.lds).subspan(offset, size) : Bytes{};
  }

  Words RunLane(uint32_t lane) const {
    if (name_.starts_with("scratch")) return AccessScratch(lane);
    if (Mentions(name_, "format")) return AccessTexel(lane);
    if (is_atomic_) return Update(lane);
    if (name_ == "ds_bpermute_b32") {
      const uint32_t source = (lane & 32) | ((Address(lane) + offset_) / 4 & 31);
      return {(wave_.exec() >> source & 1) != 0 ? wave_.Vector(data_->first, source) : 0};
    }
    Words words;
    for (uint32_t index = 0; index < (data_ != nullptr ? data_ : result_)->count; ++index) {
      const Bytes bytes = Locate(lane, 4 * index, piece_);
      words[index] = data_ != nullptr ? wave_.Vector(data_->first + index, lane) : WordOf(bytes);
      if (data_ != nullptr && !bytes.empty()) std::memcpy(bytes.data(), &*words[index], piece_);
    }
    return words;
  }

  // A spill may carry what is unwritten.
  Words AccessScratch(uint32_t lane) const {
    if ((wave_.flat_scratch[0] | uint64_t{wave_.flat_scratch[1]} << 32) != wave_.scratch_address) {
      throw Fault("FLAT_SCRATCH is not the wave's scratch memory");
    }
    Words words;
    for (uint32_t index = 0; index < (data_ != nullptr ? data_ : result_)->count; ++index) {
      const uint64_t dword = (ScalarBase() + Address(lane) + offset_) / 4 + index;
      if (4 * dword >= wave_.group.scratch_bytes)
        throw Fault("the access is beyond the scratch memory that the note asks for");
      std::optional<uint32_t>& cell = wave_.scratch[dword * kLanes + lane];
      if (data_ != nullptr) cell = wave_.Peek(data_->first + index, lane);
      words[index] = cell;
    }
    return words;
  }

  Words AccessTexel(uint32_t lane) const {
    const uint32_t control = BufferDescriptor(wave_, instruction_.operands[2].first).control;
    const Format& format = FormatNumbered(control >> 12 & 0x7f);
    const Bytes texel = Locate(lane, 0, format.bytes());
    Channels values = format.Unpack(texel, control);
    if (data_ != nullptr) {
      for (uint32_t index = 0; index < data_->count; ++index)
        values[index] = wave_.Vector(data_->first + index, lane);
      format.Pack(values, texel);
    }
    return {values[0], values[1], values[2], values[3]};
  }

  Words Update(uint32_t lane) const {
    const uint32_t dwords = name_.ends_with("x2") || name_.ends_with("64") ? 2 : 1;
    Operand data = *data_;
    data.count = dwords;
    Operand expected = data;
    if (Mentions(name_, "cmpswap")) expected.first += dwords;
    if (Mentions(name_, "cmpst")) data = data_[1];
    const uint64_t old = ApplyAtomic(name_, Locate(lane, 0, 4 * dwords), wave_.Read(data, lane),
                                     wave_.Read(expected, lane));
    return {old, old >> 32};
  }

  Wave& wave_;
  const Instruction& instruction_;
  std::string_view name_;
  int64_t offset_;
  const Operand* result_ = nullptr;
  const Operand* address_ = nullptr;
  const Operand* data_ = nullptr;
  uint32_t piece_ = 4;  // The bytes that one register holds.
  bool is_atomic_ = false;
};

uint64_t AtomicResult(std::string_view name, bool is_wide, uint64_t old, uint64_t data,
                      uint64_t expected) {
  if (Mentions(name, "cmp")) return old == expected ? data : old;
  if (Mentions(name, "swap") || Mentions(name, "xchg")) return data;
  if (Mentions(name, "_add")) return old + data;
  if (Mentions(name, "_sub")) return old - data;
  if (Mentions(name, "_and")) return old & data;
  if (Mentions(name, "_or")) return old | data;
  if (Mentions(name, "_xor")) return old ^ data;
  const char kind = Mentions(name, "_f")                            ? 'f'
                    : Mentions(name, "_sm") || Mentions(name, "_i") ? 'i'
                                                                    : 'u';
  const NumberType type(kind + std::string(is_wide ? "64" : "32"));
  return (type.ValueOf(data) < type.ValueOf(old)) == Mentions(name, "min") ? data : old;
}

}  // namespace

uint64_t ApplyAtomic(std::string_view name, std::span<uint8_t> target, uint64_t data,
                     uint64_t expected) {
  uint64_t old = 0;
  if (target.empty()) return old;
  std::memcpy(&old, target.data(), target.size());
  const uint64_t updated = AtomicResult(name, target.size() == 8, old, data, expected);
  std::memcpy(target.data(), &updated, target.size());
  return old;
}

void ExecuteMemory(Wave& wave, const Instruction& instruction) {
  if (instruction.name.starts_with("s_")) return LoadScalars(wave, instruction);
  if (!instruction.name.ends_with("_inv")) VectorAccess(wave, instruction).Run();
}

}  // namespace glsl_link::emulator
