#include "api/link/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

namespace glsl_link {
namespace {

using Row = std::vector<std::string>;

std::string Align(const std::vector<Row>& rows) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string FateTable(const std::vector<ir::VaryingFate>& fates) {
  constexpr const char* kKinds[] = {"kept", "shrunk", "removed", "replaced", "merged", "packed"};
  std::vector<Row> rows;
  for (const ir::VaryingFate& fate : fates) {
    const ir::Position where = fate.position;
    rows.push_back({where ? fmt::format("{}:{}", where.file->name, where.line) : "",
                    fmt::format("{} {}", fate.type, fate.name),
                    kKinds[static_cast<size_t>(fate.kind)], fate.reason});
  }
  return Align(rows);
}

// Such as "normal.xyz uv.x". A component that is free before a used one is "-".
std::string Holders(const ir::SlotUse& slot) {
  std::string text;
  std::string_view last_vector;
  for (const std::string_view holder : slot.components) {
    const bool is_lane = holder.size() > 2 && holder[holder.size() - 2] == '.';
    const std::string_view vector = is_lane ? holder.substr(0, holder.size() - 2) : "";
    if (is_lane && vector == last_vector) {
      text += holder.back();
    } else {
      text += fmt::format("{}{}", text.empty() ? "" : " ", holder.empty() ? "-" : holder);
    }
    last_vector = vector;
  }
  return text.erase(text.find_last_not_of(" -") + 1);
}

std::string SlotTable(const ir::InterfaceReport& report) {
  std::map<std::pair<bool, uint32_t>, Row> slots;
  const auto fill = [&](const std::vector<ir::SlotUse>& uses, size_t column) {
    for (const ir::SlotUse& use : uses) {
      Row& row = slots[{use.patch, use.location}];
      row.resize(3);
      row[0] = fmt::format("{}{}", use.patch ? "patch " : "", use.location);
      row[column] = Holders(use);
    }
  };
  fill(report.before, 1);
  fill(report.after, 2);
  if (slots.empty()) return "";
  std::vector<Row> rows = {{"slot", "before", "after"}};
  for (const auto& [location, row] : slots) rows.push_back(row);
  return '\n' + Align(rows);
}

}  // namespace

std::string Explain(std::span<const ir::InterfaceReport> interfaces) {
  std::string text;
  for (const ir::InterfaceReport& report : interfaces) {
    text += fmt::format("{}{} -> {}: {} slot{} before, {} after\n", text.empty() ? "" : "\n",
                        ir::Name(report.producer), ir::Name(report.consumer), report.before.size(),
                        report.before.size() == 1 ? "" : "s", report.after.size());
    text += FateTable(report.varyings) + SlotTable(report);
  }
  return text;
}

std::string Explain(std::span<const codegen::rdna::StageStatistics> stages) {
  std::string text;
  for (const codegen::rdna::StageStatistics& stage : stages) {
    std::string names;
    for (const ir::Stage merged : stage.stages) {
      names += fmt::format("{}{}", names.empty() ? "" : " and ", ir::Name(merged));
    }
    const codegen::rdna::InstructionMix& mix = stage.mix;
    text += fmt::format(
        "{}gfx1030 {} ({}): {} instructions, {} bytes, {} waves\n"
        "  registers  {} vector, {} scalar; spilled {} and {}\n"
        "  memory     {} bytes of LDS, {} of scratch a lane\n"
        "  ALU        {} vector, {} scalar, {} interpolation\n"
        "  accesses   {} vector, {} scalar, {} LDS, {} export\n"
        "  control    {} branch, {} wait, {} other\n",
        text.empty() ? "" : "\n", names, stage.symbol, stage.instructions, stage.code_bytes,
        stage.waves, stage.vgprs, stage.sgprs, stage.spilled_vgprs, stage.spilled_sgprs,
        stage.lds_bytes, stage.scratch_bytes, mix.vector_alu, mix.scalar_alu, mix.interpolation,
        mix.vector_memory, mix.scalar_memory, mix.lds, mix.exports, mix.branches, mix.waits,
        mix.other);
  }
  return text;
}

}  // namespace glsl_link
