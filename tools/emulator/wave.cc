#include "tools/emulator/wave.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/emulator/formats.h"

namespace glsl_link::emulator {
namespace {

constexpr size_t kMostSteps = 4'000'000;

std::string RegisterName(uint32_t number) {
  return number >= kVgpr0 ? fmt::format("v{}", number - kVgpr0) : fmt::format("s{}", number);
}

}  // namespace

Wave::Wave(Group& shared)
    : group(shared),
      scratch(size_t{kLanes} * shared.scratch_bytes / 4),
      values_(kVgpr0 + shared.vgpr_count) {}

void Wave::CheckAccess(uint32_t number, bool writes) const {
  constexpr uint32_t kSpareSgprs = 104;  // The ABI does not count s104 and s105.
  if (number >= values_.size() || (number >= group.sgpr_count && number < kSpareSgprs)) {
    throw Fault(RegisterName(number) + " is beyond the registers that the note asks for");
  }
  if (loading_[number] != 0)
    throw Fault("nothing has waited for the load of " + RegisterName(number));
  if (writes && exporting_[number] != 0)
    throw Fault("nothing has waited for the export of " + RegisterName(number));
}

std::optional<uint32_t> Wave::Peek(uint32_t number, uint32_t lane) {
  if (number == kNull) return 0;
  CheckAccess(number, false);
  if (number < kVgpr0) lane = 0;
  if ((written_[number] >> lane & 1) == 0) return std::nullopt;
  return values_[number][lane];
}

void Wave::Put(uint32_t number, uint32_t lane, std::optional<uint32_t> value) {
  if (number == kNull) return;
  CheckAccess(number, true);
  values_[number][lane] = value.value_or(kGarbage);
  written_[number] = (written_[number] & ~(uint64_t{1} << lane)) | uint64_t{value.has_value()}
                                                                       << lane;
}

uint32_t Wave::Vector(uint32_t number, uint32_t lane) {
  const std::optional<uint32_t> value = Peek(number, lane);
  if (!value) throw Fault(fmt::format("{} is unwritten in lane {}", RegisterName(number), lane));
  return *value;
}

void Wave::SetVector(uint32_t number, uint32_t lane, uint32_t value) { Put(number, lane, value); }

uint64_t Wave::Scalar(uint32_t first, uint32_t count) {
  return Vector(first, 0) |
         (count > 1 && first != kNull ? uint64_t{Vector(first + 1, 0)} << 32 : 0);
}

void Wave::SetScalar(uint32_t first, uint64_t value, uint32_t count) {
  Put(first, 0, value);
  if (count > 1 && first != kNull) Put(first + 1, 0, value >> 32);
}

uint64_t Wave::Read(const Operand& operand, uint32_t lane, uint32_t bits) {
  switch (operand.kind) {
    case Operand::Kind::kRegister:
      return Vector(operand.first, lane) |
             (operand.count > 1 ? uint64_t{Vector(operand.first + 1, lane)} << 32 : 0);
    case Operand::Kind::kInteger:
      return bits == 64 ? operand.integer : static_cast<uint32_t>(operand.integer);
    case Operand::Kind::kFloat:
      return EncodeFloat(operand.real, bits);
    default:
      throw Fault("the operand " + operand.text + " has no value");
  }
}

void Wave::Issue(Queue queue, uint32_t first, uint32_t count) {
  queues_[static_cast<size_t>(queue)].push_back({first, count});
  for (uint32_t index = 0; index < count; ++index)
    ++(queue == Queue::kExports ? exporting_ : loading_)[first + index];
}

void Wave::Retire(Queue queue, size_t remaining) {
  std::deque<Outstanding>& outstanding = queues_[static_cast<size_t>(queue)];
  // Scalar loads and exports finish in any order.
  if (queue >= Queue::kScalarLoads && remaining != 0) return;
  for (; outstanding.size() > remaining; outstanding.pop_front()) {
    for (uint32_t index = 0; index < outstanding.front().count; ++index) {
      --(queue == Queue::kExports ? exporting_ : loading_)[outstanding.front().first + index];
    }
  }
}

void Wave::Wait(const Instruction& instruction) {
  const std::pair<const char*, Queue> counters[] = {{"vmcnt", Queue::kVectorLoads},
                                                    {"lgkmcnt", Queue::kLds},
                                                    {"lgkmcnt", Queue::kScalarLoads},
                                                    {"expcnt", Queue::kExports}};
  for (const auto& [counter, queue] : counters) {
    if (const std::optional<int64_t> remaining = instruction.Number(counter))
      Retire(queue, *remaining);
  }
}

uint64_t Wave::NeedWholeQuads() {
  uint64_t split = 0;
  for (uint32_t first = 0; first < kLanes; first += 4) {
    if ((exec() >> first & 15) != 15) split |= exec() & uint64_t{15} << first;
  }
  if (split != 0 && !(has_enabled_helpers && follows_data[kExec]))
    throw Fault("a quad runs without its helper lanes");
  return split;
}

void Wave::RecordExport(const Instruction& instruction) {
  const auto [entry, is_new] = exports.try_emplace(instruction.modifiers.at("target"));
  if (!is_new) throw Fault("a target is exported twice");
  if (!pixel && !group.export_allocation) throw Fault("an export comes before its allocation");
  Export& record = entry->second;
  record = {.lanes = exec(), .done = instruction.Has("done"), .valid_mask = instruction.Has("vm")};
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const Operand& source = instruction.operands[channel];
    if (!source.is_register()) continue;
    record.channel_mask |= 1 << channel;
    ForEachLane(record.lanes,
                [&](uint32_t lane) { record.values[lane][channel] = Vector(source.first, lane); });
    Issue(Queue::kExports, source.first, 1);
  }
}

bool Wave::TakesBranch(const std::string& name) {
  if (name == "s_branch") return true;
  const uint64_t tested = name.starts_with("s_cbranch_scc")   ? Scalar(kScc)
                          : name.starts_with("s_cbranch_vcc") ? Scalar(kVcc, 2)
                                                              : exec();
  return (tested != 0) == (name.ends_with("nz") || name.ends_with('1'));
}

// Returns whether the wave goes straight on.
bool Wave::Step(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name.starts_with("v_")) {
    ExecuteVector(*this, instruction);
  } else if (name.starts_with("image_")) {
    ExecuteImage(*this, instruction);
  } else if (name == "exp") {
    RecordExport(instruction);
  } else if (!name.starts_with("s_") || name.find("load_dword") != std::string::npos) {
    ExecuteMemory(*this, instruction);
  } else if (name == "s_waitcnt") {
    Wait(instruction);
  } else if (name == "s_branch" || name.starts_with("s_cbranch")) {
    if (!TakesBranch(name)) return true;
    const uint32_t target =
        instruction.next + 4 * static_cast<int16_t>(instruction.operands[0].integer);
    next_ =
        std::ranges::lower_bound(group.code, target, {}, &Instruction::offset) - group.code.begin();
    if (next_ == group.code.size() || group.code[next_].offset != target)
      throw Fault("the branch leads to no instruction");
  } else if (name == "s_barrier") {
    if (!queues_[static_cast<size_t>(Queue::kLds)].empty())
      throw Fault("nothing has waited for LDS before the barrier");
    return false;
  } else if (name != "s_endpgm") {
    ExecuteScalar(*this, instruction);
  }
  return name != "s_endpgm";
}

bool Wave::Run() {
  while (true) {
    if (next_ == group.code.size()) throw Fault("the wave runs off the end of its function");
    const Instruction& instruction = group.code[next_++];
    try {
      if (++steps_ > kMostSteps) throw Fault("the wave does not end");
      if (!Step(instruction)) return instruction.name == "s_barrier";
    } catch (const Fault& fault) {
      throw Fault(fmt::format("{:#x} {}: {}", instruction.offset, instruction.text, fault.what()));
    }
  }
}

void RunGroup(std::deque<Wave>& waves) {
  std::vector<Wave*> running;
  for (Wave& wave : waves) running.push_back(&wave);
  while (!running.empty()) std::erase_if(running, [](Wave* wave) { return !wave->Run(); });
}

}  // namespace glsl_link::emulator
