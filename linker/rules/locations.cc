// The locations that one stage writes on its inputs, or on its outputs.
#include <fmt/core.h>

#include <algorithm>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"
#include "linker/scope/interface.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// What two varyings in one location may not differ in. Signedness is not such a thing.
std::string_view FindAliasingFault(const Varying& left, const Varying& right, bool interpolated) {
  const auto is_float = [](TypeView type) { return type->kind == DeclaredType::Kind::kFloat; };
  if (is_float(left.type) != is_float(right.type)) return "numeric type";
  if (left.type->bits != right.type->bits) return "width";
  const Qualifiers& one = left.qualifiers();
  const Qualifiers& other = right.qualifiers();
  if (!interpolated) return {};
  if (std::max(one.interpolation, Interpolation::kSmooth) !=
      std::max(other.interpolation, Interpolation::kSmooth)) {
    return "interpolation";
  }
  const bool same =
      one.centroid == other.centroid && one.sample == other.sample && one.patch == other.patch;
  return same ? "" : "auxiliary storage";
}

class LocationChecker {
 public:
  LocationChecker(const StageScope& stage, Storage storage, const ProgramScope& program,
                  Diagnostics& diagnostics)
      : program_(program),
        diagnostics_(diagnostics),
        noun_(storage == Storage::kIn ? "input" : "output"),
        are_attributes_(stage.stage == Stage::kVertex && storage == Storage::kIn),
        are_colors_(stage.stage == Stage::kFragment && storage == Storage::kOut) {}

  void Check(const Varying& varying) {
    if (!varying.location) {
      CheckSizeIsKnown(varying);
      return;
    }
    if (!varying.is_in_range()) {  // location-range (GLSL 4.4.1).
      diagnostics_.Error("location-range", varying.position(),
                         fmt::format("{} '{}' does not end below location {}", noun_,
                                     varying.Name(), kLocationLimit));
      return;
    }
    // Each index of a fragment output has its own locations, and for Vulkan so have patches.
    const Qualifiers& qualifiers = varying.qualifiers();
    const bool second =
        qualifiers.index.value_or(0) != 0 || (qualifiers.patch && !program_.is_opengl());
    LocationTable& table = tables_[second ? 1 : 0];
    std::vector<LocationTable::Cell> cells = LocationTable::CellsOf(varying);
    // For OpenGL a dvec4 attribute takes one location, not two.
    if (are_attributes_ && program_.is_opengl() && ColumnWidth(*varying.type.base) > 4) {
      cells.resize(cells.size() / 2);
    }
    if (const Varying* holder = table.FirstHolder(cells)) {
      ReportOverlap(varying, *holder);
      return;
    }
    CheckNeighbours(varying, cells, table);
    table.Add(varying, cells);
  }

 private:
  // location-missing: no run of locations is surely long enough for a specialised array.
  void CheckSizeIsKnown(const Varying& varying) {
    if (std::ranges::count(varying.type.dimensions, DeclaredType::kSpecialized) == 0) return;
    diagnostics_.Error(
        "location-missing", varying.position(),
        fmt::format("{} '{}' needs a location, as a specialization constant gives its size", noun_,
                    varying.Name()));
  }

  // location-overlap (GLSL 4.4.1, 4.4.2; Vulkan, "Location Assignment"). Desktop OpenGL lets
  // attributes alias, if no path through the shader reads both.
  void ReportOverlap(const Varying& varying, const Varying& holder) {
    const bool allowed = are_attributes_ && program_.is_opengl() && !program_.version.is_es();
    diagnostics_
        .Add({allowed ? Severity::kWarning : Severity::kError, "location-overlap",
              varying.position(),
              fmt::format("{} '{}' overlaps '{}' at location {}", noun_, varying.Name(),
                          holder.Name(), std::max(*varying.location, *holder.location))})
        .AddNote(holder.position(), fmt::format("'{}' is declared here", holder.Name()));
  }

  // location-sharing (GLSL 4.4.1).
  void CheckNeighbours(const Varying& varying, std::span<const LocationTable::Cell> cells,
                       const LocationTable& table) {
    for (const LocationTable::Cell cell : cells) {
      for (const Varying* neighbour : table.At(cell.location)) {
        if (neighbour == nullptr) continue;
        const std::string_view fault =
            FindAliasingFault(varying, *neighbour, !are_attributes_ && !are_colors_);
        if (fault.empty()) continue;
        diagnostics_
            .Error("location-sharing", varying.position(),
                   fmt::format("{} '{}' shares location {} with '{}', but differs from it in {}",
                               noun_, varying.Name(), cell.location, neighbour->Name(), fault))
            .AddNote(neighbour->position(),
                     fmt::format("'{}' is declared here", neighbour->Name()));
        return;
      }
    }
  }

  const ProgramScope& program_;
  Diagnostics& diagnostics_;
  std::string_view noun_;
  bool are_attributes_;
  bool are_colors_;
  LocationTable tables_[2];
};

// location-missing (ESSL 4.4.2).
void CheckColorsAreLocated(const std::vector<Varying>& outputs, Diagnostics& diagnostics) {
  for (const Varying& output : outputs) {
    if (outputs.size() == 1 || output.location) continue;
    diagnostics.Error("location-missing", output.position(),
                      fmt::format("output '{}' needs a location, as the stage has several outputs",
                                  output.Name()));
  }
}

// outer-varying-location: two halves of a program that are linked apart must not disagree silently.
void CheckOuterVaryings(const StageScope& stage, Storage storage, Diagnostics& diagnostics) {
  for (const StageGlobal& global : stage.globals) {
    if (!IsUserVarying(*global, storage) || HasLocation(global)) continue;
    diagnostics.Error("outer-varying-location", global->position,
                      fmt::format("{} needs a location or --layout: the stage {} is linked apart, "
                                  "and the target matches by number",
                                  Describe(*global),
                                  storage == Storage::kIn ? "that writes it" : "that reads it"));
  }
}

}  // namespace

void CheckLocations(const StageScope& stage, const ProgramScope& program,
                    Diagnostics& diagnostics) {
  for (const Storage storage : {Storage::kIn, Storage::kOut}) {
    const std::vector<Varying> varyings = VaryingsOf(stage, storage);
    LocationChecker checker(stage, storage, program, diagnostics);
    for (const Varying& varying : varyings) checker.Check(varying);

    const bool is_input = storage == Storage::kIn;
    if (stage.stage == (is_input ? Stage::kVertex : Stage::kFragment)) {
      // With dual-source blending the host may bind the locations.
      if (!is_input && program.is_opengl() && program.version.is_es() &&
          !stage.Enables("GL_EXT_blend_func_extended")) {
        CheckColorsAreLocated(varyings, diagnostics);
      }
    } else if (program.options->outer_varyings_need_locations &&
               (is_input ? program.ProducerOf(stage) : program.ConsumerOf(stage)) == nullptr) {
      CheckOuterVaryings(stage, storage, diagnostics);
    }
  }
}

}  // namespace glsl_link::linker
