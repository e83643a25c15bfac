#include "codegen/rdna/scalarize/builder/builder.h"

#include <algorithm>
#include <utility>

#include "codegen/rdna/machine/abi.h"

namespace glsl_link::codegen::rdna {
namespace {

bool MakesMask(const Instruction& shape) {
  switch (shape.opcode) {
    case Opcode::s_and_b64:
    case Opcode::s_or_b64:
    case Opcode::s_xor_b64:
    case Opcode::s_not_b64:
    case Opcode::lanes_of:
    case Opcode::is_helper:
    case Opcode::is_killed:
      return true;
    default:
      return shape.format() == Format::kVopc;
  }
}

uint32_t ResultSize(Opcode opcode, List<Operand> operands) {
  switch (opcode) {
    case Opcode::v_cvt_f64_i32:
    case Opcode::v_cvt_f64_u32:
    case Opcode::v_cvt_f64_f32:
    case Opcode::data_address:
      return 2;
    case Opcode::v_cvt_i32_f64:
    case Opcode::v_cvt_u32_f64:
    case Opcode::v_cvt_f32_f64:
    case Opcode::v_frexp_exp_i32_f64:
    case Opcode::s_ff1_i32_b64:
      return 1;
    default:
      return operands.empty() ? 1 : operands[0].size;
  }
}

bool IsRepeatable(const Instruction& shape) {
  return !shape.has(kEffect) && !shape.has(kCrossLane) && !shape.has(kMutable) &&
         !shape.has(kNeedsHelpers) && !shape.has(kControl);
}

uint64_t ShapeKey(const Instruction& shape) {
  return static_cast<uint64_t>(shape.opcode) | shape.variant << 8 | uint64_t{shape.flags} << 16 |
         uint64_t{shape.immediate} << 32;
}

// An unwritten cell reads as zero.
Operand OrZero(Operand cell) { return cell ? cell : Immediate(0); }

}  // namespace

Builder::Builder(Function& function) : function_(function), known_(256) {}

void Builder::Finish() { std::erase(function_.code, nullptr); }

Operand Builder::operator()(Opcode opcode, List<Operand> operands, uint8_t variant) {
  return Emit({.opcode = opcode, .variant = variant}, operands, ResultSize(opcode, operands));
}

Operand Builder::Emit(Instruction shape, List<Operand> given, uint32_t size) {
  Operand storage[kFirstAddress + 13];
  const std::span<Operand> operands(storage, given.size());
  const bool takes_modifiers = shape.has(kFloat) && !shape.has(kNoConstants);
  for (size_t index = 0; index < given.size(); ++index) {
    operands[index] = takes_modifiers ? given[index] : Plain(given[index]);
  }
  if (exact && shape.has(kFloat)) shape.flags |= kExact;
  // Constants come last, and the rest in a fixed order.
  if (shape.has(kCommutes) && std::pair(operands[0].is_constant(), operands[0].value) >
                                  std::pair(operands[1].is_constant(), operands[1].value)) {
    std::swap(operands[0], operands[1]);
  }
  if (const std::optional<Operand> folded = Fold(*this, shape, operands)) return *folded;

  Known* known = nullptr;
  if (IsRepeatable(shape)) {
    if (2 * known_count_ > known_.size()) GrowKnown();
    known = &FindKnown(shape, operands);
    if (known->instruction == nullptr) {
      ++known_count_;
    } else if (scope_is_open_[known->scope] != 0 && known->scope >= first_visible_scope_ &&
               known->instruction->result.size == (MakesMask(shape) ? 2 : size)) {
      return known->instruction->result;
    }
  }
  if (size != 0)
    shape.result = MakesMask(shape) ? function_.NewMask() : function_.NewTemporary(size);
  Instruction* instruction = Append(shape, std::span<const Operand>(operands));
  if (known != nullptr) *known = {instruction, scope_};
  return shape.result;
}

Instruction* Builder::Append(const Instruction& shape, List<Operand> operands) {
  function_.code.push_back(function_.New(shape, operands));
  function_.code.back()->position = position;
  return function_.code.back();
}

Builder::Known& Builder::FindKnown(const Instruction& shape, std::span<const Operand> operands) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t hash = ShapeKey(shape) * kOdd;
  for (const Operand operand : operands) {
    hash = (std::rotl(hash, 23) ^ std::bit_cast<uint64_t>(operand)) * kOdd;
  }
  for (size_t slot = hash >> 32;; ++slot) {
    Known& known = known_[slot & (known_.size() - 1)];
    const Instruction* other = known.instruction;
    if (other == nullptr ||
        (ShapeKey(*other) == ShapeKey(shape) && other->channels == shape.channels &&
         other->dimension == shape.dimension && std::ranges::equal(other->operands, operands))) {
      return known;
    }
  }
}

void Builder::GrowKnown() {
  for (const Known& old : std::exchange(known_, std::vector<Known>(4 * known_.size()))) {
    if (old.instruction != nullptr) FindKnown(*old.instruction, old.instruction->operands) = old;
  }
}

Operand Builder::ReadInput(uint32_t name) {
  const auto found = std::ranges::find(function_.inputs, name, &Input::name);
  if (found != function_.inputs.end()) return found->temporary;
  const Operand input = function_.NewTemporary(InputSize(name));
  if (name >= kFirstFixedVgpr) function_.Classify(input, Bank::kVector, true);
  function_.inputs.push_back({name, input});
  return input;
}

Operand Builder::Plain(Operand operand) {
  if (!operand.has_modifiers()) return operand;
  if (!operand.negate) return BitAnd(operand.Plain(), Immediate(~kSignBit));
  return (*this)(operand.absolute ? Opcode::v_or_b32 : Opcode::v_xor_b32,
                 {operand.Plain(), Immediate(kSignBit)});
}

Operand Builder::Collect(List<Operand> dwords) {
  if (dwords.size() == 1) return dwords[0];
  // Parts that already lie side by side need no copy, if they are aligned as SGPRs must be.
  const Operand first = dwords[0];
  bool adjacent = first.is_temporary() && (first.value - function_[first].first) % 2 == 0;
  for (uint32_t index = 0; adjacent && index < dwords.size(); ++index) {
    adjacent = dwords[index] == first.Part(index) &&
               function_[dwords[index]].first == function_[first].first;
  }
  if (adjacent) return first.Part(0, dwords.size());
  return Emit({.opcode = Opcode::collect}, dwords, dwords.size());
}

Operand Builder::Select(Operand condition, Operand if_true, Operand if_false) {
  if (if_true == if_false) return if_true;
  if (if_true.size == 1) return (*this)(Opcode::v_cndmask_b32, {if_false, if_true, condition});
  if (if_true.is(~0U)) return Or(condition, if_false);
  if (if_false.is(~0U)) return Or(Not(condition), if_true);
  const Operand taken = And(condition, if_true);
  return Or(taken, And(Not(condition), if_false));
}

Operand Builder::Scale(Operand index, uint32_t stride) {
  const bool needs_product = !index.is_constant() && !std::has_single_bit(stride) && stride != 0;
  return needs_product ? (*this)(Opcode::v_mul_u32_u24, {index, Immediate(stride)})
                       : Multiply(index, Immediate(stride));
}

Operand Builder::LaneIndex() {
  const Operand low = (*this)(Opcode::v_mbcnt_lo_u32_b32, {Immediate(~0U), Immediate(0)});
  return (*this)(Opcode::v_mbcnt_hi_u32_b32, {Immediate(~0U), low});
}

uint32_t Builder::Begin(Opcode kind, List<Operand> operands) {
  const auto id = static_cast<uint32_t>(function_.constructs.size());
  function_.constructs.push_back({.kind = kind});
  open_.push_back({id, function_.code.size(), function_.units.size()});
  Append({.opcode = kind, .immediate = id}, operands);
  return id;
}

// Ends the region with an edge to its own construct, if the code gets that far.
Operands Builder::InScope(const Region& region) {
  const uint32_t outer = std::exchange(scope_, scope_is_open_.size());
  scope_is_open_.push_back(1);
  reachable_ = true;
  Operands values = region();
  if (reachable_) Leave(open_.back().id, values);
  scope_is_open_[std::exchange(scope_, outer)] = 0;
  return values;
}

void Builder::Leave(uint32_t block, const Operands& values) {
  Arrival arrival{.value_count = values.size()};
  arrival.values.reserve(values.size() + cells.size());
  for (const Operand value : values) arrival.values.push_back(Plain(value));
  arrival.values.insert(arrival.values.end(), cells.begin(), cells.end());
  arrival.edge = Append({.opcode = Opcode::edge, .immediate = block}, {});
  const auto is_target = [&](const OpenConstruct& open) { return open.id == block; };
  std::find_if(open_.rbegin(), open_.rend(), is_target)->arrivals.push_back(std::move(arrival));
  reachable_ = false;
}

Builder::OpenConstruct Builder::Close() {
  OpenConstruct closed = std::move(open_.back());
  open_.pop_back();
  reachable_ = !closed.arrivals.empty();
  return closed;
}

Operand Builder::NewResult(Operand like) {
  return like.size == 2 ? function_.NewMask() : function_.NewTemporary(1);
}

// A value needs a result unless every edge brings the same one, from before the construct.
Operands Builder::End() {
  const OpenConstruct closed = Close();
  Append({.opcode = Opcode::end, .immediate = closed.id}, {});
  if (!reachable_) return {};
  Construct& construct = function_.constructs[closed.id];
  Operands joined = closed.arrivals[0].values;
  std::vector<Operands> brought(closed.arrivals.size());
  for (size_t index = 0; index < joined.size(); ++index) {
    const auto agrees = [&](const Arrival& arrival) {
      return arrival.values[index] == joined[index];
    };
    const bool is_older = !joined[index].is_temporary() || joined[index].value < closed.first_unit;
    if (is_older && std::ranges::all_of(closed.arrivals, agrees)) continue;
    construct.results.push_back(joined[index] = NewResult(joined[index]));
    for (size_t edge = 0; edge < brought.size(); ++edge) {
      brought[edge].push_back(OrZero(closed.arrivals[edge].values[index]));
    }
  }
  for (size_t edge = 0; edge < brought.size(); ++edge) {
    construct.edges.push_back(closed.arrivals[edge].edge);
    construct.edges.back()->operands = function_.Keep(brought[edge]);
  }
  std::ranges::copy(std::span(joined).last(cells.size()), cells.begin());
  joined.resize(closed.arrivals[0].value_count);
  return joined;
}

Operands Builder::If(Operand condition, const Region& then, const Region& otherwise) {
  if (condition.is_constant()) return condition.is(0) ? otherwise() : then();
  const Operands before = cells;
  const uint32_t id = Begin(Opcode::begin_if, {condition});
  InScope(then);
  cells = before;
  Append({.opcode = Opcode::begin_else, .immediate = id}, {});
  InScope(otherwise);
  return IsCheap(open_.back()) ? Flatten(condition) : End();
}

void Builder::If(Operand condition, const std::function<void()>& then) {
  const auto region = [&] {
    then();
    return Operands{};
  };
  If(condition, region, [] { return Operands{}; });
}

// Whether running both regions, and selecting, costs no more than branching.
bool Builder::IsCheap(const OpenConstruct& construct) const {
  constexpr size_t kMostInstructions = 8;
  if (construct.arrivals.size() != 2) return false;
  size_t count = 0;
  for (size_t index = construct.first_instruction; index < function_.code.size(); ++index) {
    const Instruction* instruction = function_.code[index];
    if (instruction == nullptr ||
        (instruction->has(kControl) && instruction->immediate == construct.id)) {
      continue;
    }
    const Opcode opcode = instruction->opcode;
    const bool is_uniform_read = opcode == Opcode::load && instruction->space <= Space::kBuffer &&
                                 !instruction->operands[kOffset];
    const bool is_safe =
        instruction->format() < Format::kLds && (opcode != Opcode::load || is_uniform_read);
    if (opcode != Opcode::kill && opcode != Opcode::demote &&
        !(is_safe && IsRepeatable(*instruction))) {
      return false;
    }
    if (!is_uniform_read && ++count > kMostInstructions) return false;
  }
  return true;
}

Operands Builder::Flatten(Operand condition) {
  const OpenConstruct closed = Close();
  const Code inside(function_.code.begin() + static_cast<ptrdiff_t>(closed.first_instruction),
                    function_.code.end());
  function_.code.resize(closed.first_instruction);
  bool in_else = false;
  for (Instruction* instruction : inside) {
    if (instruction == nullptr) continue;
    in_else |= instruction->opcode == Opcode::begin_else;
    if (instruction->has(kEffect)) {
      instruction->operands[0] =
          And(instruction->operands[0], in_else ? Not(condition) : condition);
    }
    if (!instruction->has(kControl)) function_.code.push_back(instruction);
  }
  Operands joined = closed.arrivals[0].values;
  for (size_t index = 0; index < joined.size(); ++index) {
    const Operand other = closed.arrivals[1].values[index];
    if (joined[index] != other)
      joined[index] = Select(condition, OrZero(joined[index]), OrZero(other));
  }
  std::ranges::copy(std::span(joined).last(cells.size()), cells.begin());
  joined.resize(closed.arrivals[0].value_count);
  return joined;
}

Operands Builder::Block(const std::function<Operands(uint32_t)>& body) {
  const uint32_t id = Begin(Opcode::begin_block);
  bool falls_through = false;
  Operands values = InScope([&] {
    Operands yielded = body(id);
    falls_through = reachable_;
    return yielded;
  });
  if (!falls_through || open_.back().arrivals.size() > 1) return End();
  function_.code[Close().first_instruction] = nullptr;  // Nothing jumps: it is no block at all.
  function_.code.pop_back();
  return values;
}

Operands Builder::Loop(const Operands& initial,
                       const std::function<Operands(uint32_t, const Operands&)>& body) {
  Operands entering;
  for (const Operand value : initial) entering.push_back(Plain(value));
  const Operands cells_before = cells;
  for (const Operand cell : cells) entering.push_back(OrZero(cell));
  const uint32_t exit = Begin(Opcode::begin_block);
  function_.constructs[exit].holds_loop = true;
  const uint32_t id = exit + 1;
  Instruction* entry = Append({.opcode = Opcode::edge, .immediate = id}, entering);
  Begin(Opcode::begin_loop);

  Operands parameters;
  for (const Operand value : entering) parameters.push_back(NewResult(value));
  function_.constructs[id].results = parameters;
  function_.constructs[id].edges = {entry};
  const std::span<const Operand> carried = std::span(parameters).last(cells.size());
  std::ranges::copy(carried, cells.begin());
  InScope([&] {
    return body(exit, {parameters.begin(), parameters.begin() + std::ssize(initial)});
  });

  const OpenConstruct loop = Close();
  Append({.opcode = Opcode::end_loop, .immediate = id}, {});
  for (const Arrival& back : loop.arrivals) {
    back.edge->operands = function_.Keep(back.values);
    function_.constructs[id].edges.push_back(back.edge);
  }
  // A cell that comes round unchanged leaves as it entered.
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (reachable_ && loop.arrivals[0].values[initial.size() + cell] != carried[cell]) continue;
    for (Arrival& leaving : open_.back().arrivals) {
      Operand& value = leaving.values[leaving.value_count + cell];
      if (value == carried[cell]) value = cells_before[cell];
    }
  }
  return End();
}

Operands Builder::WholeWave(const Region& body) {
  Begin(Opcode::begin_whole_wave);
  const uint32_t visible = std::exchange(first_visible_scope_, scope_is_open_.size());
  InScope(body);
  first_visible_scope_ = visible;
  return End();
}

void Builder::OnFirstLanes(Operand count, const std::function<void()>& body) {
  Begin(Opcode::begin_first_lanes, {count});
  InScope([&] {
    body();
    cells.clear();
    return Operands{};
  });
  cells.clear();
  End();
  reachable_ = true;
}

}  // namespace glsl_link::codegen::rdna
