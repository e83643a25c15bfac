#include "linker/varyings/pack.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "ir/interface.h"
#include "ir/opt/liveness.h"
#include "linker/varyings/pins.h"
#include "lowering/move_lanes.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

struct Tenant {
  Varying* varying;
  uint32_t lane;
};

// One vector, or one array of them, and the lanes that it takes in.
struct Bin {
  std::vector<Tenant> tenants;
  bool becomes_flat = false;
};

using Homes = ValueMap<std::optional<lowering::LaneHomes>>;
using Classes = std::map<VaryingClass, std::vector<Varying*>>;

size_t WidthOf(const Varying* varying) {
  return static_cast<size_t>(std::popcount(varying->needed));
}

void AddLanes(Varying* varying, const auto& bin_for_next) {
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (HasLane(varying->needed, lane)) bin_for_next().tenants.push_back({varying, lane});
  }
}

class Packer {
 public:
  explicit Packer(Boundary& boundary)
      : boundary_(boundary), producer_(boundary.producer), consumer_(boundary.consumer) {}

  Packing Run(bool may_flatten, uint32_t limit) {
    Classes classes;
    std::vector<Varying*> whole;
    for (Varying& varying : boundary_.varyings) {
      if (varying.pin) {
        Keep(varying);
        continue;
      }
      if (varying.read == 0) Retire(retired_inputs_, varying.input);
      if (varying.needed == 0) {
        Retire(retired_outputs_, varying.output);
      } else if (varying.read != 0 && IsPlain(boundary_, varying)) {
        classes[ClassOf(boundary_, varying)].push_back(&varying);
      } else if (varying.read != 0 && varying.has_movable_lanes) {
        Bin& bin = bins_.emplace_back();
        AddLanes(&varying, [&]() -> Bin& { return bin; });
      } else {
        whole.push_back(&varying);
      }
    }
    if (may_flatten) FlattenUniformVaryings(classes);
    for (auto& [kind, members] : classes) Fill(kind, members);
    std::ranges::stable_sort(bins_, {}, [](const Bin& bin) { return bin.tenants[0].varying; });
    // Older validators take a patch and a vertex at one location for a clash, so that comes last.
    patches_are_apart_ = SlotsInAll(whole) > limit;
    for (const Bin& bin : bins_) Settle(bin);
    for (Varying* varying : whole) {
      varying->place =
          PlaceText(Locate(varying->output, varying->read != 0 ? varying->input : Value{}));
    }
    Finish(producer_, output_homes_, retired_outputs_, new_outputs_);
    Finish(consumer_, input_homes_, retired_inputs_, new_inputs_);
    return std::move(packing_);
  }

 private:
  static void Retire(ValueMap<bool>& retired, Value variable) { retired[variable] = true; }

  void Keep(Varying& varying) {
    const Module& module = varying.output ? producer_ : consumer_;
    const Value variable = varying.output ? varying.output : varying.input;
    for (const Cell& cell : CellsOf(module, variable)) taken_.insert(cell.location);
    const uint32_t location = LocationOf(module, variable).value_or(0);
    varying.place = PlaceText(location);
    if (HasSpecializedSize(module, PerVertexType(module, variable))) KeepRoomAfter(location);
    if (!varying.input) return;
    // An input that only a capture keeps company takes a slot for nothing.
    const bool is_for_capture = varying.output && IsCaptured(producer_, varying.output);
    if (varying.read == 0 && is_for_capture) Retire(retired_inputs_, varying.input);
    if (!is_for_capture) consumer_.symbol(varying.input).pinned = true;
  }

  // The host may make a specialised array as long as the room that the source left it.
  void KeepRoomAfter(uint32_t location) {
    constexpr uint32_t kMostRoom = 64;
    uint32_t end = location + kMostRoom;
    for (const Value output : UserInterface(producer_, StorageClass::Output)) {
      const uint32_t other = LocationOf(producer_, output).value_or(0);
      if (other > location) end = std::min(end, other);
    }
    while (location < end) taken_.insert(location++);
  }

  static std::string PlaceText(uint32_t location) { return fmt::format("location {}", location); }

  size_t CapacityOf(const VaryingClass& kind) const {
    return producer_[kind.lane].bits == 64 ? 2 : 4;
  }

  size_t SlotCount(const VaryingClass& kind, const std::vector<Varying*>& members) const {
    size_t lanes = 0;
    for (const Varying* member : members) lanes += WidthOf(member);
    return (lanes + CapacityOf(kind) - 1) / CapacityOf(kind);
  }

  // All uniform varyings of a class become flat, or all but those that fill its last slot, or none.
  void FlattenUniformVaryings(Classes& classes) const {
    std::vector<VaryingClass> kinds;
    for (const auto& entry : classes) kinds.push_back(entry.first);
    for (const VaryingClass& kind : kinds) {
      if (kind.is_flat || kind.decorations != 0) continue;
      VaryingClass flat_kind = kind;
      flat_kind.is_flat = true;
      std::vector<Varying*>& smooth = classes[kind];
      std::vector<Varying*>& flat = classes[flat_kind];
      const size_t before = SlotCount(kind, smooth) + SlotCount(kind, flat);
      for (const bool fills_first : {false, true}) {
        std::vector<Varying*> staying, moving = flat;
        std::ranges::copy_if(smooth, std::back_inserter(staying),
                             [](const Varying* each) { return !each->is_uniform; });
        const size_t room = SlotCount(kind, staying);
        for (Varying* member : smooth) {
          if (!member->is_uniform) continue;
          staying.push_back(member);
          if (fills_first && SlotCount(kind, staying) == room) continue;
          staying.pop_back();
          moving.push_back(member);
        }
        if (SlotCount(kind, staying) + SlotCount(kind, moving) > before) continue;
        smooth = std::move(staying);
        flat = std::move(moving);
        break;
      }
    }
  }

  // The widest first, each whole if there is room; the rest lane by lane into what is left.
  void Fill(const VaryingClass& kind, std::vector<Varying*>& members) {
    std::ranges::stable_sort(members, std::greater{}, WidthOf);
    const size_t capacity = CapacityOf(kind);
    std::vector<Bin> bins(SlotCount(kind, members), {.becomes_flat = kind.is_flat});
    std::array<size_t, 5> first_with_room{};  // For each width.
    const auto bin_with_room = [&](size_t width) {
      size_t& at = first_with_room[width];
      while (at < bins.size() && bins[at].tenants.size() + width > capacity) ++at;
      return at < bins.size() ? &bins[at] : nullptr;
    };
    std::vector<Varying*> homeless;
    for (Varying* member : members) {
      if (Bin* bin = bin_with_room(WidthOf(member))) {
        AddLanes(member, [&]() -> Bin& { return *bin; });
      } else {
        homeless.push_back(member);
      }
    }
    for (Varying* member : homeless) AddLanes(member, [&]() -> Bin& { return *bin_with_room(1); });
    bins_.insert(bins_.end(), bins.begin(), bins.end());
  }

  uint32_t LengthOf(Value output) const {
    return LocationCount(producer_, PerVertexType(producer_, output));
  }

  size_t SlotsInAll(const std::vector<Varying*>& whole) const {
    size_t slots = taken_.size();
    for (const Bin& bin : bins_) slots += LengthOf(bin.tenants[0].varying->output);
    for (const Varying* varying : whole) slots += LengthOf(varying->output);
    return slots;
  }

  uint32_t Locate(Value output, Value input) {
    const bool is_apart = patches_are_apart_ && IsDecorated(producer_, output, Decoration::Patch);
    uint32_t& next = is_apart ? next_patch_ : next_;
    const uint32_t count = LengthOf(output);
    for (auto held = taken_.lower_bound(next); held != taken_.end() && *held < next + count;
         ++held) {
      next = *held + 1;
    }
    producer_.symbol(output).decorations.Set(Decoration::Location, next);
    if (input) consumer_.symbol(input).decorations.Set(Decoration::Location, next);
    return std::exchange(next, next + count);
  }

  // Whether the bin holds one varying, all of it, and both stages declare no more.
  bool IsUnchanged(const Bin& bin) const {
    const Varying* only = bin.tenants[0].varying;
    return std::ranges::count(bin.tenants, only, &Tenant::varying) == std::ssize(bin.tenants) &&
           bin.tenants.size() == WidthOf(only) &&
           only->needed == AllContent(producer_, only->output) &&
           only->needed == AllContent(consumer_, only->input);
  }

  void Settle(const Bin& bin) {
    Varying& first = *bin.tenants[0].varying;
    const bool is_unchanged = IsUnchanged(bin);
    const auto width = static_cast<uint32_t>(bin.tenants.size());
    const Value output =
        is_unchanged ? first.output : lowering::AddVariableLike(producer_, first.output, width);
    const Value input =
        is_unchanged ? first.input : lowering::AddVariableLike(consumer_, first.input, width);
    const uint32_t location = Locate(output, input);
    const bool turns_flat =
        bin.becomes_flat && !consumer_.symbol(input).decorations.Has(Decoration::Flat);
    for (Symbol* symbol : {&producer_.symbol(output), &consumer_.symbol(input)}) {
      symbol->decorations.Remove(Decoration::Component);
      if (turns_flat) symbol->decorations.Set(Decoration::Flat);
    }
    if (is_unchanged) {
      first.place = PlaceText(location) + (turns_flat ? ", flat" : "");
      return;
    }
    new_outputs_.push_back(output);
    new_inputs_.push_back(input);
    std::string name;
    for (uint32_t index = 0; index < width; ++index) {
      const auto [varying, lane] = bin.tenants[index];
      MoveLane(*varying, lane, output, input, index);
      const bool is_new_tenant = index == 0 || varying != bin.tenants[index - 1].varying;
      if (is_new_tenant) {
        name += (index == 0 ? "" : "_") + producer_.symbol(varying->output).name;
        varying->place += (varying->place.empty() ? "" : " and ") + PlaceText(location) + ".";
      }
      varying->place += "xyzw"[index];
    }
    if (name == producer_.symbol(first.output).name && WidthOf(&first) == width) return;
    for (const Tenant& tenant : bin.tenants) tenant.varying->is_packed = true;
    for (Symbol* symbol : {&producer_.symbol(output), &consumer_.symbol(input)}) {
      symbol->name = PackedName(name, location);
      symbol->declaration = nullptr;
    }
  }

  // An identifier, with no double underscore, which GLSL reserves.
  static std::string PackedName(const std::string& parts, uint32_t location) {
    constexpr size_t kMaxLength = 60;
    std::string name = fmt::format("packed{}_", location);
    for (const char letter : parts.substr(0, kMaxLength)) {
      const bool is_plain = std::isalnum(static_cast<uint8_t>(letter)) != 0;
      if (is_plain || name.back() != '_') name += is_plain ? letter : '_';
    }
    return name;
  }

  void MoveLane(const Varying& varying, uint32_t lane, Value output, Value input, uint32_t index) {
    const auto move = [&](Homes& homes, Value from, Value to) {
      if (!homes[from]) homes[from].emplace();
      (*homes[from])[lane] = {to, index};
    };
    move(output_homes_, varying.output, output);
    move(input_homes_, varying.input, input);
    Retire(retired_outputs_, varying.output);
    Retire(retired_inputs_, varying.input);
    producer_[output].flags &= producer_[varying.output].flags;
    packing_.names[output][index] =
        producer_.symbol(varying.output).name +
        SwizzleText(producer_, producer_.PointeeOf(varying.output), LaneBit(lane));
    packing_.has_moved_lanes = true;
  }

  void Finish(Module& module, const Homes& homes, const ValueMap<bool>& retired,
              const std::vector<Value>& added) const {
    if (packing_.has_moved_lanes) lowering::MoveLanes(module, homes);
    std::erase_if(module.globals, [&](Value global) { return retired[global]; });
    module.globals.insert(module.globals.end(), added.begin(), added.end());
  }

  Boundary& boundary_;
  Module& producer_;
  Module& consumer_;
  std::vector<Bin> bins_;
  std::set<uint32_t> taken_;
  uint32_t next_ = 0;
  uint32_t next_patch_ = 0;  // If patches are apart, and so numbered from 0 too.
  bool patches_are_apart_ = false;
  Homes output_homes_, input_homes_;
  ValueMap<bool> retired_outputs_, retired_inputs_;
  std::vector<Value> new_outputs_, new_inputs_;
  Packing packing_;
};

}  // namespace

Packing PackVaryings(Boundary& boundary, bool may_flatten, uint32_t limit) {
  return Packer(boundary).Run(may_flatten, limit);
}

}  // namespace glsl_link::linker::varyings
