// Each input matches an output of the stage before: by name, or by location where both have one.
#include <fmt/core.h>

#include <algorithm>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"
#include "linker/scope/interface.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

std::string DescribePlace(const Varying& varying) {
  if (!varying.location) return "no location";
  if (varying.component == 0) return fmt::format("location {}", *varying.location);
  return fmt::format("location {}, component {}", *varying.location, varying.component);
}

// Vulkan lets a vector be wider than the input that it feeds (Vulkan, "Interface Matching").
bool IsNarrowerVector(TypeView input, TypeView output) {
  return !input.is_array() && !output.is_array() && !HasMembers(input) && input->columns == 1 &&
         output->columns == 1 && input->kind == output->kind && input->bits == output->bits &&
         input->rows < output->rows;
}

class InterfaceChecker {
 public:
  InterfaceChecker(const StageScope& producer, const StageScope& consumer,
                   const ProgramScope& program, Diagnostics& diagnostics)
      : producer_(producer),
        consumer_(consumer),
        program_(program),
        diagnostics_(diagnostics),
        outputs_(VaryingsOf(producer, Storage::kOut)) {
    for (const Varying& output : outputs_) {
      if (!output.is_in_range()) continue;
      const std::vector<LocationTable::Cell> cells = LocationTable::CellsOf(output);
      TableOf(output).Add(output, cells);
    }
  }

  void Check(const StageGlobal& input) {
    inputs_.clear();
    AppendVaryings(input, inputs_);
    if (input.source != nullptr) {
      CheckWhole(input, *input.source);
      return;
    }
    for (const Varying& part : inputs_) {
      const size_t reported = diagnostics_.all().size();
      CheckByLocation(part);
      if (diagnostics_.all().size() > reported) return;  // Once for a block.
    }
  }

 private:
  LocationTable& TableOf(const Varying& varying) {
    return tables_[varying.qualifiers().patch ? 1 : 0];
  }

  void CheckWhole(const StageGlobal& input, const StageGlobal& output) {
    sources_.clear();
    AppendVaryings(output, sources_);
    if (!CheckPatch(inputs_[0], sources_[0])) return;
    // varying-type (GLSL 4.3.4, 4.3.9). Drivers let the names of structs differ.
    const TypeView wanted = input.PerVertexType();
    const TypeView given = output.PerVertexType();
    if (input->is_block()) {
      if (const auto difference = CompareTypes(wanted, given, Names::kOfMembers)) {
        ReportDifference("varying-type", input.origins[0], output.origins[0], *difference,
                         diagnostics_);
        return;
      }
    }
    for (size_t index = 0; index < inputs_.size(); ++index) {
      if (!CheckPair(inputs_[index], sources_[index])) return;
    }
  }

  void CheckByLocation(const Varying& input) {
    if (input.location && !input.is_in_range()) return;
    const Varying* output = nullptr;
    if (input.location) {
      const std::vector<LocationTable::Cell> cells = LocationTable::CellsOf(input);
      output = TableOf(input).FirstHolder(cells);
      if (output == nullptr && input.read()) {
        output = tables_[input.qualifiers().patch ? 0 : 1].FirstHolder(cells);
      }
    }
    if (output == nullptr) {
      CheckUnfed(input);
    } else if (CheckPatch(input, *output)) {
      CheckPair(input, *output);
    }
  }

  Diagnostic& Report(std::string_view rule, const Varying& input, const Varying& output,
                     const std::string& text, Severity severity = Severity::kError) {
    return diagnostics_
        .Add({severity, rule, input.position(), fmt::format("input '{}' {}", input.Name(), text)})
        .AddNote(output.position(), "output declared here");
  }

  // Returns whether there was no difference.
  bool ReportQualifier(std::string_view rule, const Varying& input, const Varying& output,
                       const std::optional<Difference>& difference,
                       Severity severity = Severity::kError) {
    if (!difference) return true;
    Report(rule, input, output,
           fmt::format("is {}, but the {} stage's output is {}", difference->here,
                       Name(producer_.stage), difference->there),
           severity);
    return false;
  }

  // varying-patch (GLSL 4.3.4; Vulkan, "Interface Matching").
  bool CheckPatch(const Varying& input, const Varying& output) {
    const Qualifiers& here = input.qualifiers();
    const Qualifiers& there = output.qualifiers();
    return ReportQualifier("varying-patch", input, output,
                           CompareFlags("patch", here.patch, there.patch));
  }

  // Returns whether the two agree in place and type.
  bool CheckPair(const Varying& input, const Varying& output) {
    // varying-location (GLSL 4.4.1; OpenGL 7.4.1; Vulkan, "Interface Matching").
    if (input.location != output.location || input.component != output.component) {
      Report("varying-location", input, output,
             fmt::format("has {}, but the {} stage's '{}' has {}", DescribePlace(input),
                         Name(producer_.stage), output.Name(), DescribePlace(output)));
      return false;
    }
    if (!CheckType(input, output)) return false;
    const Qualifiers& here = input.qualifiers();
    const Qualifiers& there = output.qualifiers();
    ReportQualifier("varying-patch", input, output,
                    CompareFlags("perprimitive", here.per_primitive, there.per_primitive));
    if (program_.is_opengl()) CheckOpenGlQualifiers(input, output);
    // varying-stream (GLSL 4.4.2.3).
    if (there.stream.value_or(0) != 0 && input.read()) {
      Report("varying-stream", input, output,
             fmt::format("comes from stream {}, but only stream 0 is rasterized", *there.stream));
    }
    if (!output.is_written() && NeedsValue(input)) ReportUnwritten(input, output);
    return true;
  }

  // varying-type (GLSL 4.3.4; Vulkan, "Interface Matching").
  bool CheckType(const Varying& input, const Varying& output) {
    const bool opengl = program_.is_opengl();
    const auto difference =
        CompareTypes(input.type, output.type, opengl ? Names::kOfMembers : Names::kNone);
    if (!difference || (!opengl && IsNarrowerVector(input.type, output.type))) return true;
    const bool is_whole = difference->path.empty();
    Diagnostic& error = Report(
        "varying-type", input, output,
        is_whole ? fmt::format("is {}, but the {} stage writes {}", difference->here,
                               Name(producer_.stage), difference->there)
                 : fmt::format("has another type in the {} stage: '{}' is {} here, but {} there",
                               Name(producer_.stage), difference->path.substr(1), difference->here,
                               difference->there));
    if (is_whole && input.global->is_per_vertex()) {
      error.text += " for each vertex";
    }
    return false;
  }

  void CheckOpenGlQualifiers(const Varying& input, const Varying& output) {
    const Qualifiers& here = input.qualifiers();
    const Qualifiers& there = output.qualifiers();
    const bool es = program_.version.is_es();
    // varying-interpolation (GLSL 4.30, 4.5; ESSL 9.2.1). Only ESSL takes no qualifier for smooth.
    const Interpolation least = es ? Interpolation::kSmooth : Interpolation::kDefault;
    if ((es || program_.version.number < 440) && here.interpolation != Interpolation::kPerVertex &&
        std::max(here.interpolation, least) != std::max(there.interpolation, least)) {
      ReportQualifier("varying-interpolation", input, output,
                      Difference{.here = std::string(Describe(here.interpolation)),
                                 .there = std::string(Describe(there.interpolation))});
    }
    // varying-auxiliary (GLSL 4.20, 4.3.4). Drivers let centroid differ outside blocks.
    if (program_.IsBefore(430, 310)) {
      ReportQualifier("varying-auxiliary", input, output,
                      CompareFlags("sample", here.sample, there.sample));
      ReportQualifier("varying-auxiliary", input, output,
                      CompareFlags("centroid", here.centroid, there.centroid),
                      (*input.global)->is_block() ? Severity::kError : Severity::kWarning);
    }
    // varying-invariant (GLSL 4.10, 4.6.1; ESSL 1.00, 4.6.4).
    if (program_.IsBefore(420, 300) &&
        !output.global->origins[0].unit->declarations.invariant_all) {
      ReportQualifier("varying-invariant", input, output,
                      CompareFlags("invariant", here.invariant, there.invariant));
    }
  }

  bool IsActive(const Varying& input) {
    if (active_.empty()) active_ = FindActiveGlobals(consumer_);
    return active_[input.global - consumer_.globals.data()];
  }

  // As for a driver, a read in a library counts only if `main` reaches it.
  bool NeedsValue(const Varying& input) {
    const Origin& first = input.global->origins[0];
    return input.read() && ((first.unit_index == 0 && FirstRead(*first.global)) || IsActive(input));
  }

  // Up to GLSL 1.20 a varying that is read must be written (GLSL 1.20, 4.3.6).
  bool MustBeWritten(const Varying& input) {
    return program_.is_opengl() && program_.IsBefore(130, 0) && IsActive(input);
  }

  // varying-unwritten.
  void ReportUnwritten(const Varying& input, const Varying& output) {
    diagnostics_
        .Add({MustBeWritten(input) ? Severity::kError : Severity::kWarning, "varying-unwritten",
              input.read(),
              fmt::format("input '{}' is read, but the {} stage never writes it", input.Name(),
                          Name(producer_.stage))})
        .AddNote(output.position(), "output declared here");
  }

  // varying-missing (GLSL 4.3.4; ESSL 9.1; Vulkan, "Interface Matching"). Below GLSL 4.20 drivers
  // let it pass.
  void CheckUnfed(const Varying& input) {
    if (!NeedsValue(input)) return;
    const bool fatal = program_.is_opengl()
                           ? !program_.IsBefore(420, 0) || input.location ||
                                 (*input.global)->is_block() || MustBeWritten(input)
                           : IsActive(input);
    NearMiss near_miss(input.Name(), diagnostics_);
    const std::string place = input.location ? " at " + DescribePlace(input) : " of that name";
    Diagnostic& report = diagnostics_.Add(
        {fatal ? Severity::kError : Severity::kWarning, "varying-missing", input.read(),
         fmt::format("input '{}' is read, but the {} stage has no output{}", input.Name(),
                     Name(producer_.stage), place)});
    report.AddNote(input.position(), "input declared here");
    if (!near_miss.is_looking()) return;
    for (const Varying& output : outputs_) {
      if (output.Name() == input.Name()) {
        report.AddNote(output.position(),
                       fmt::format("the output of that name has {}", DescribePlace(output)));
        return;
      }
      near_miss.Offer(output.Name(), output.position());
    }
    near_miss.AddNote(report);
  }

  const StageScope& producer_;
  const StageScope& consumer_;
  const ProgramScope& program_;
  Diagnostics& diagnostics_;
  const std::vector<Varying> outputs_;
  LocationTable tables_[2];                // Of the outputs: per vertex, per patch.
  std::vector<Varying> inputs_, sources_;  // The parts of the input in hand, and of its output.
  std::vector<bool> active_;               // Found when first needed.
};

}  // namespace

void CheckVaryings(const StageScope& producer, const StageScope& consumer,
                   const ProgramScope& program, Diagnostics& diagnostics) {
  InterfaceChecker checker(producer, consumer, program, diagnostics);
  for (const StageGlobal& global : consumer.globals) {
    if (IsUserVarying(*global, Storage::kIn)) checker.Check(global);
  }
}

}  // namespace glsl_link::linker
