// The words that the rules' messages share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/diagnostics.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

std::string_view Noun(const ir::Global& global);  // "uniform block", "input"
std::string Describe(const ir::Global& global);   // "uniform 'tint'"
std::string_view Describe(ir::Interpolation interpolation);
std::string Describe(ir::Version version);  // "330", "300 es"

// Where to point when a whole stage is at fault: at `main`, or else at its first file.
ir::Position PositionOf(const StageScope& stage);
// A built-in that is not redeclared stands where it is used.
ir::Position PositionOf(const Origin& origin);

// "uniform 'a' is vec3, but vec4 in the vertex stage", with a note at `there`.
ir::Diagnostic& ReportDifference(std::string_view rule, const Origin& here, const Origin& there,
                                 const Difference& difference, ir::Diagnostics& diagnostics,
                                 ir::Severity severity = ir::Severity::kError);

// A difference in a qualifier that a declaration has or lacks: "centroid", but "not centroid".
std::optional<Difference> CompareFlags(std::string_view name, bool here, bool there);

// Picks, of the names offered, the one that `wanted` is most likely a slip for.
class NearMiss {
 public:
  // It stops looking once there are many diagnostics, so that errors cost linear time.
  NearMiss(std::string_view wanted, const ir::Diagnostics& diagnostics);

  void Offer(std::string_view name, ir::Position position);
  bool is_looking() const { return best_distance_ > 0; }
  void AddNote(ir::Diagnostic& diagnostic) const;

 private:
  std::string wanted_;
  size_t best_distance_;
  std::string best_;
  ir::Position best_position_;
};

}  // namespace glsl_link::linker
