#include "linker/rules/qualification.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

struct FlagField {
  std::string_view name;
  bool Qualifiers::*value;
};
constexpr FlagField kVaryingFlags[] = {
    {"centroid", &Qualifiers::centroid},   {"sample", &Qualifiers::sample},
    {"patch", &Qualifiers::patch},         {"perprimitive", &Qualifiers::per_primitive},
    {"invariant", &Qualifiers::invariant},
};
constexpr FlagField kMemoryFlags[] = {
    {"coherent", &Qualifiers::coherent},   {"volatile", &Qualifiers::is_volatile},
    {"restrict", &Qualifiers::restrict},   {"readonly", &Qualifiers::readonly},
    {"writeonly", &Qualifiers::writeonly},
};

std::optional<Difference> CompareFlagFields(std::span<const FlagField> fields,
                                            const Qualifiers& here, const Qualifiers& there) {
  for (const FlagField& field : fields) {
    if (auto difference = CompareFlags(field.name, here.*field.value, there.*field.value)) {
      return difference;
    }
  }
  return std::nullopt;
}

std::string DescribeFormat(ImageFormat format) {
  if (format == ImageFormat::Unknown) return "without a format";
  return fmt::format("in format {}", Name(format));
}

class QualifierComparer {
 public:
  QualifierComparer(const Origin& here, const Origin& there, const ProgramScope& program)
      : here_(here),
        there_(there),
        memory_counts_(
            here.unit->stage() == there.unit->stage() ||
            (program.is_opengl() && (here.global->is_block() || program.version.is_es()))) {}

  std::optional<Difference> Compare() const {
    const Global& here = *here_.global;
    const Global& there = *there_.global;
    if (!here.is_block()) return CompareQualifiers(here.qualifiers, there.qualifiers);
    if (auto difference = ComparePacking(here, there)) return difference;
    for (size_t index = 0; index < here.type.members.size(); ++index) {
      const Member& left = here.type.members[index];
      const Member& right = there.type.members[index];
      std::optional<Difference> difference = CompareMember(left, right, index);
      if (!difference) continue;
      return Difference{"." + left.name, difference->here, difference->there, left.position,
                        right.position};
    }
    return std::nullopt;
  }

 private:
  std::optional<Difference> CompareQualifiers(const Qualifiers& here,
                                              const Qualifiers& there) const {
    if (std::max(here.interpolation, Interpolation::kSmooth) !=
        std::max(there.interpolation, Interpolation::kSmooth)) {
      return Difference{.here = std::string(Describe(here.interpolation)),
                        .there = std::string(Describe(there.interpolation))};
    }
    if (here.format != there.format) {
      return Difference{.here = DescribeFormat(here.format), .there = DescribeFormat(there.format)};
    }
    if (auto difference = CompareFlagFields(kVaryingFlags, here, there)) return difference;
    return memory_counts_ ? CompareFlagFields(kMemoryFlags, here, there) : std::nullopt;
  }

  std::optional<Difference> ComparePacking(const Global& here, const Global& there) const {
    const auto packing = [&](const Global& block) {
      constexpr const char* kNames[] = {"shared", "shared", "packed", "std140", "std430", "scalar"};
      return std::string(kNames[static_cast<size_t>(PackingOf(block, here_.unit->dialect))]);
    };
    if (packing(here) == packing(there)) return std::nullopt;
    return Difference{.here = packing(here), .there = packing(there)};
  }

  static std::optional<uint32_t> OffsetOf(const Origin& origin, size_t member) {
    const Module& module = origin.unit->module;
    const Type block = module.InnermostOf(origin.global->variable);
    return module[block].members[member].decorations.Get(Decoration::Offset);
  }

  std::optional<Difference> CompareMember(const Member& left, const Member& right,
                                          size_t index) const {
    const Qualifiers& here = left.qualifiers;
    const Qualifiers& there = right.qualifiers;
    if (here.row_major != there.row_major) {
      const auto order = [](bool rows) { return rows ? "row_major" : "column_major"; };
      return Difference{.here = order(here.row_major), .there = order(there.row_major)};
    }
    const auto numbers = [](std::string_view name, std::optional<uint32_t> one,
                            std::optional<uint32_t> other) -> std::optional<Difference> {
      if (one == other) return std::nullopt;
      return Difference{.here = DescribeNumberField(name, one),
                        .there = DescribeNumberField(name, other)};
    };
    std::optional<Difference> difference = numbers("location", here.location, there.location);
    if (!difference) difference = numbers("component", here.component, there.component);
    if (!difference && (here.offset || there.offset || here.align || there.align)) {
      difference = numbers("offset", OffsetOf(here_, index), OffsetOf(there_, index));
    }
    return difference ? difference : CompareQualifiers(here, there);
  }

  const Origin& here_;
  const Origin& there_;
  bool memory_counts_;  // Desktop stages may each use an image in their own way.
};

std::optional<Difference> CompareInstanceNames(const Global& here, const Global& there) {
  const bool is_varying = here.storage == Storage::kIn || here.storage == Storage::kOut;
  if (here.name == there.name || (!is_varying && here.name.empty() == there.name.empty())) {
    return std::nullopt;
  }
  const auto say = [](const Global& block) {
    return block.name.empty() ? "without an instance name" : fmt::format("named '{}'", block.name);
  };
  return Difference{.here = say(here), .there = say(there)};
}

}  // namespace

std::string DescribeNumberField(std::string_view name, std::optional<uint32_t> value) {
  return value ? fmt::format("at {} {}", name, *value) : fmt::format("without a {}", name);
}

std::optional<Difference> CompareQualification(const Origin& here, const Origin& there,
                                               const ProgramScope& program) {
  if (auto difference = QualifierComparer(here, there, program).Compare()) return difference;
  const bool names_count = program.is_opengl() || here.unit->stage() == there.unit->stage();
  if (!here.global->is_block() || !names_count) return std::nullopt;
  return CompareInstanceNames(*here.global, *there.global);
}

}  // namespace glsl_link::linker
