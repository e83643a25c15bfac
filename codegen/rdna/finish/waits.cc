// The hardware counts unfinished operations, and a wait lets at most so many of a kind remain.
// Vector loads finish in order, and so do LDS operations. Scalar loads and exports do not.
#include <algorithm>
#include <optional>

#include "codegen/rdna/finish/finish.h"

namespace glsl_link::codegen::rdna {
namespace {

enum class Queue : uint8_t { kVectorLoads, kLds, kScalarLoads, kExports };

struct Pending {
  Operand registers;
  Queue queue = Queue::kVectorLoads;
  uint32_t followers = 0;  // At least so many in its queue finish after it.
  size_t issued_at = 0;
};

struct Wait {
  static constexpr uint32_t kLargest = 63;

  uint32_t vector = kLargest;
  uint32_t lds_and_scalar = kLargest;
  uint32_t exports = kLargest;

  uint32_t& For(Queue queue) {
    return queue == Queue::kVectorLoads ? vector
           : queue == Queue::kExports   ? exports
                                        : lds_and_scalar;
  }
  void Include(const Pending& pending) {
    For(pending.queue) = std::min({For(pending.queue), pending.followers, kLargest - 1});
  }
  uint32_t Encoded() const {
    return (vector & 15) | (exports & 7) << 4 | lds_and_scalar << 8 | (vector >> 4) << 14;
  }
};

bool Overlap(Operand a, Operand b) {
  return a.is_register() && a.value < b.value + b.size && b.value < a.value + a.size;
}

class WaitInserter {
 public:
  explicit WaitInserter(Function& function)
      : function_(function), emit_{function}, labels_(function.label_count) {}

  void Run() {
    for (Instruction* instruction : function_.code) {
      emit_.position = instruction->position;
      if (instruction->opcode == Opcode::fence) {
        Fence(instruction->variant);
        continue;
      }
      if (instruction->opcode == Opcode::label) Arrive(labels_[instruction->immediate]);
      Emit(WaitBefore(*instruction));
      emit_.code.push_back(instruction);
      Issue(*instruction);
    }
    function_.code = std::move(emit_.code);
  }

 private:
  struct Label {
    std::vector<Pending> pending;  // At the branches to it so far.
    std::optional<size_t> place;
  };

  void Arrive(Label& label) {
    label.place = emit_.code.size();
    for (const Pending& arriving : label.pending) {
      const auto same = std::ranges::find_if(pending_, [&](const Pending& known) {
        return known.issued_at == arriving.issued_at && known.registers == arriving.registers;
      });
      if (same == pending_.end()) {
        pending_.push_back(arriving);
      } else {
        same->followers = std::min(same->followers, arriving.followers);
      }
    }
  }

  Wait WaitBefore(const Instruction& instruction) const {
    // A loop's start knows only what was pending on the way in, so the way back adds nothing.
    const size_t loop = instruction.is_branch()
                            ? labels_[instruction.immediate].place.value_or(SIZE_MAX)
                            : SIZE_MAX;
    Wait wait;
    for (const Pending& pending : pending_) {
      const auto touches = [&](Operand operand) { return Overlap(operand, pending.registers); };
      const bool only_read =
          pending.queue == Queue::kExports && instruction.opcode != Opcode::v_swap_b32;
      if (touches(instruction.result) || pending.issued_at > loop ||
          (only_read ? instruction.writes_exec()
                     : std::ranges::any_of(instruction.operands, touches))) {
        wait.Include(pending);
      }
    }
    return wait;
  }

  void Emit(Wait wait) {
    if (wait.Encoded() == Wait{}.Encoded()) return;
    emit_(Opcode::s_waitcnt, {}, {}, wait.Encoded());
    std::erase_if(pending_, [&](const Pending& pending) {
      return wait.For(pending.queue) != Wait::kLargest &&
             pending.followers >= wait.For(pending.queue);
    });
  }

  void Fence(uint8_t variant) {
    Wait wait{.lds_and_scalar = 0};
    if ((variant & (kFenceStores | kFenceLoads)) != 0) wait.vector = 0;
    Emit(wait);
    if ((variant & kFenceStores) != 0) emit_(Opcode::s_waitcnt_vscnt, Fixed(kNull));
    if ((variant & kFenceLoads) != 0) {
      emit_(Opcode::gl0_inv)->space = Space::kBuffer;
      emit_(Opcode::gl1_inv)->space = Space::kBuffer;
    }
  }

  void Issue(const Instruction& instruction) {
    switch (instruction.format()) {
      case Format::kMemory:
      case Format::kImage:
        if (instruction.result) Add(Queue::kVectorLoads, instruction.result);
        return;
      case Format::kLds:
        return Add(Queue::kLds, instruction.result);
      case Format::kSmem:
        return Add(Queue::kScalarLoads, instruction.result);
      case Format::kExport:
        for (const Operand operand : instruction.operands) Add(Queue::kExports, operand);
        return;
      default:
        return Leave(instruction);
    }
  }

  void Leave(const Instruction& instruction) {
    if (instruction.is_branch()) {
      std::vector<Pending>& arriving = labels_[instruction.immediate].pending;
      arriving.insert(arriving.end(), pending_.begin(), pending_.end());
    }
    if (instruction.opcode == Opcode::s_branch || instruction.opcode == Opcode::s_endpgm) {
      pending_.clear();
    }
  }

  void Add(Queue queue, Operand registers) {
    for (Pending& pending : pending_) {
      if (pending.queue == queue && queue <= Queue::kLds) ++pending.followers;
    }
    if (registers) pending_.push_back({registers, queue, 0, emit_.code.size()});
  }

  Function& function_;
  Emitter emit_;
  std::vector<Label> labels_;
  std::vector<Pending> pending_;
};

// Loads of one kind, through one descriptor, are likely to share cache lines.
bool ShareClause(const Instruction& a, const Instruction& b) {
  const auto loads = [](const Instruction& instruction) {
    return (instruction.format() == Format::kMemory || instruction.format() == Format::kImage) &&
           !instruction.has(kEffect);
  };
  return loads(a) && loads(b) && a.format() == b.format() && a.space == b.space &&
         a.operands[kBase] == b.operands[kBase] &&
         (a.format() != Format::kImage || a.operands[kSampler] == b.operands[kSampler]);
}

void MarkClauses(Function& function) {
  constexpr size_t kLongestClause = 63;
  Emitter emit{function};
  const Code& code = function.code;
  for (size_t first = 0, end = 0; first < code.size(); first = end) {
    end = first + 1;
    while (end < code.size() && end - first < kLongestClause &&
           ShareClause(*code[first], *code[end])) {
      ++end;
    }
    emit.position = code[first]->position;
    if (end - first > 1) emit(Opcode::s_clause, {}, {}, end - first - 1);
    for (size_t index = first; index < end; ++index) emit.code.push_back(code[index]);
  }
  function.code = std::move(emit.code);
}

}  // namespace

void InsertWaits(Function& function) {
  WaitInserter(function).Run();
  MarkClauses(function);
}

}  // namespace glsl_link::codegen::rdna
