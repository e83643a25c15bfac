// Memory is read a dword at a time until here, so that unused dwords and repeated ones disappear
// like any other value.
#include <algorithm>
#include <tuple>

#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {
namespace {

struct PlacedLoad {
  Instruction* load = nullptr;
  uint32_t place = 0;  // In the code.
  uint32_t era = 0;    // Between the same two stores, if it can see them.

  // Loads with equal keys differ only in their constant offsets.
  // Addresses and descriptors join only their like, so that their registers stay aligned.
  auto key() const {
    const auto bits = [&](size_t index) { return std::bit_cast<uint64_t>(load->operands[index]); };
    return std::tuple(bits(kBase), bits(kOffset), bits(kExtra), era, load->space, load->flags,
                      std::min<uint8_t>(load->result.size, 4));
  }
  uint32_t end() const { return load->immediate + 4 * load->result.size; }
};

// The loads are in the order of their offsets.
uint32_t DwordsSpanned(std::span<const PlacedLoad> loads) {
  return (std::ranges::max(loads, {}, &PlacedLoad::end).end() - loads[0].load->immediate) / 4;
}

class LoadMerger {
 public:
  explicit LoadMerger(Function& function) : function_(function) {}

  void Run() {
    uint32_t era = 1;
    for (uint32_t place = 0; place < function_.code.size(); ++place) {
      Instruction& instruction = *function_.code[place];
      if (instruction.has(kControl)) MergeRun();
      if (instruction.has(kEffect)) ++era;
      if (instruction.opcode == Opcode::load && instruction.variant == 0) {
        loads_.push_back({&instruction, place, instruction.has(kMutable) ? era : 0});
      }
    }
    MergeRun();
    std::erase(function_.code, nullptr);
    renaming_.Apply();
  }

 private:
  // Loads further apart than this would hold their registers for too long.
  static constexpr uint32_t kScalarReach = 160;
  static constexpr uint32_t kVectorReach = 48;

  void MergeRun() {
    std::ranges::sort(loads_, [](const PlacedLoad& a, const PlacedLoad& b) {
      return std::tuple(a.key(), a.load->immediate, a.place) <
             std::tuple(b.key(), b.load->immediate, b.place);
    });
    for (std::span<const PlacedLoad> rest = loads_; !rest.empty();) {
      const size_t count = CountMergeable(rest);
      if (count > 1) Merge(rest.first(count));
      rest = rest.subspan(count);
    }
    loads_.clear();
  }

  size_t CountMergeable(std::span<const PlacedLoad> loads) const {
    const Instruction& first = *loads[0].load;
    const bool scalar = !function_.IsVector(first.result);
    uint32_t earliest = loads[0].place;
    uint32_t latest = earliest;
    uint32_t used = first.result.size;
    size_t best = 1;
    for (size_t index = 1; index < loads.size() && loads[index].key() == loads[0].key(); ++index) {
      const uint32_t dwords = DwordsSpanned(loads.first(index + 1));
      earliest = std::min(earliest, loads[index].place);
      latest = std::max(latest, loads[index].place);
      used += loads[index].load->result.size;
      if (dwords > (scalar ? 16 : 4) ||
          latest - earliest > (scalar ? kScalarReach : kVectorReach)) {
        break;
      }
      const bool fits =
          scalar ? 2 * used >= std::bit_ceil(dwords) : FitsVector(first, dwords, used);
      if (fits) best = index + 1;
    }
    return best;
  }

  static bool FitsVector(const Instruction& first, uint32_t dwords, uint32_t used) {
    const uint32_t alignment = 4 * std::bit_ceil(dwords);
    const bool aligned = first.alignment >= alignment && first.immediate % alignment == 0;
    return used >= dwords && (first.space != Space::kLds || aligned);
  }

  void Merge(std::span<const PlacedLoad> loads) {
    const Instruction& first = *loads[0].load;
    const Unit kind = function_[first.result];
    const uint32_t dwords = DwordsSpanned(loads);
    Instruction shape = first;
    shape.result =
        function_.NewTemporary(kind.bank == Bank::kScalar ? std::bit_ceil(dwords) : dwords);
    function_.Classify(shape.result, kind.bank, kind.divergent);
    uint32_t earliest = loads[0].place;
    for (const PlacedLoad& part : loads) {
      earliest = std::min(earliest, part.place);
      renaming_.Add(part.load->result,
                    shape.result.Part((part.load->immediate - first.immediate) / 4));
      function_.code[part.place] = nullptr;
    }
    function_.code[earliest] = function_.New(shape, first.operands);
  }

  Function& function_;
  std::vector<PlacedLoad> loads_;  // Of one straight run.
  Renaming renaming_{function_};
};

}  // namespace

void MergeLoads(Function& function) { LoadMerger(function).Run(); }

}  // namespace glsl_link::codegen::rdna
