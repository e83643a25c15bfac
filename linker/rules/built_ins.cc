// Built-in variables and blocks: those that must be written, those that exclude each other, and
// the redeclarations that must agree.
#include <fmt/core.h>

#include <algorithm>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

Position WriteOf(const StageScope& stage, std::string_view name) {
  const std::optional<BuiltInVariable> output = FindBuiltIn(stage, Storage::kOut, name);
  return output ? output->use->written : Position{};
}

const StageGlobal* FindPerVertexBlock(const StageScope& stage, Storage storage) {
  for (const StageGlobal& global : stage.globals) {
    if (global->built_in && global->storage == storage && global->type.name == "gl_PerVertex") {
      return &global;
    }
  }
  return nullptr;
}

// position-unwritten (GLSL 1.30, 7.1; ESSL 1.00, 7.1, where the position is only undefined).
void CheckPositionWritten(const StageScope& vertex, const ProgramScope& program,
                          Diagnostics& diagnostics) {
  if (!program.IsBefore(140, 300) || !vertex.entry || WriteOf(vertex, "gl_Position")) return;
  diagnostics.Add({program.version.is_es() ? Severity::kWarning : Severity::kError,
                   "position-unwritten", PositionOf(vertex),
                   fmt::format("a vertex stage of version {} must write gl_Position",
                               Describe(program.version))});
}

// built-in-exclusive (GLSL 7.1.7).
void CheckExclusive(std::string_view name, Position position, std::string_view other,
                    Position other_position, Diagnostics& diagnostics) {
  if (!position || !other_position) return;
  diagnostics
      .Error("built-in-exclusive", position,
             fmt::format("a stage cannot write both {} and {}", name, other))
      .AddNote(other_position, fmt::format("{} is written here", other));
}

void CheckFragmentOutputs(const StageScope& stage, Diagnostics& diagnostics) {
  const Position color = WriteOf(stage, "gl_FragColor");
  const Position data = WriteOf(stage, "gl_FragData");
  CheckExclusive("gl_FragColor", color, "gl_FragData", data, diagnostics);
  for (const StageGlobal& global : stage.globals) {
    if (!IsUserVarying(*global, Storage::kOut) || !global->use.written || (!color && !data))
      continue;
    CheckExclusive(color ? "gl_FragColor" : "gl_FragData", color ? color : data, Describe(*global),
                   global->use.written, diagnostics);
    return;
  }
}

// clip-distances (GLSL 7.1.1).
void CheckClipping(const StageScope& stage, const ProgramScope& program, Diagnostics& diagnostics) {
  uint32_t total = 0;
  Position last;
  for (const std::string_view name : {"gl_ClipDistance", "gl_CullDistance"}) {
    const std::optional<BuiltInVariable> output = FindBuiltIn(stage, Storage::kOut, name);
    if (!output || !output->use->written) continue;
    last = output->use->written;
    total += ElementCount(*output->type);
    CheckExclusive("gl_ClipVertex", WriteOf(stage, "gl_ClipVertex"), name, last, diagnostics);
  }
  const int64_t limit = (*program.limits)[Limit::kMaxCombinedClipAndCullDistances];
  const bool both = WriteOf(stage, "gl_ClipDistance") && WriteOf(stage, "gl_CullDistance");
  if (!both || total <= limit) return;
  diagnostics.Error(
      "clip-distances", last,
      fmt::format("gl_ClipDistance and gl_CullDistance have {} elements together, but "
                  "gl_MaxCombinedClipAndCullDistances is {}",
                  total, limit));
}

// The file's layout for gl_FragCoord or gl_FragDepth, in words.
std::string DescribeRedeclaration(const Origin& origin) {
  if (!origin.global->redeclared) return "not redeclared";
  const bool is_depth = origin.global->storage == Storage::kOut;
  std::vector<std::string_view> words;
  for (const StageQualifier& qualifier : origin.unit->declarations.stage_qualifiers) {
    if (is_depth && qualifier.name == "depth layout") words.emplace_back(qualifier.value);
    if (!is_depth &&
        (qualifier.name == "origin_upper_left" || qualifier.name == "pixel_center_integer")) {
      words.emplace_back(qualifier.name);
    }
  }
  if (words.empty()) return "redeclared without a layout";
  std::ranges::sort(words);
  return words.front() == words.back() ? std::string(words[0])
                                       : fmt::format("{} and {}", words.front(), words.back());
}

// fragment-redeclaration (GLSL 4.4.1.3, 4.4.2.4): if one file redeclares gl_FragCoord or
// gl_FragDepth, each that uses it does, and alike.
void CheckFragmentRedeclaration(const StageGlobal& global, Diagnostics& diagnostics) {
  const auto first = std::ranges::find_if(
      global.origins, [](const Origin& origin) { return origin.global->redeclared; });
  if (first == global.origins.end()) return;
  for (const Origin& origin : global.origins) {
    const Use& use = origin.global->use;
    const bool takes_part =
        origin.global->redeclared || use.written || (use.read && global->storage == Storage::kIn);
    const Difference difference{.here = DescribeRedeclaration(origin),
                                .there = DescribeRedeclaration(*first)};
    if (takes_part && difference.here != difference.there) {
      ReportDifference("fragment-redeclaration", origin, *first, difference, diagnostics);
    }
  }
}

// The built-in block's own members vary with the version and the extensions.
bool RedeclaresAll(const Global& redeclared, const Global& built_in) {
  return std::ranges::all_of(built_in.type.members, [&](const Member& member) {
    const bool is_basic = member.name == "gl_Position" || member.name == "gl_PointSize" ||
                          member.name == "gl_ClipDistance";
    const std::vector<Member>& members = redeclared.type.members;
    return (!is_basic && !member.use.any()) ||
           std::ranges::find(members, member.name, &Member::name) != members.end();
  });
}

// per-vertex-redeclaration (GLSL 7.5): all that use the block redeclare it alike, or none does.
void ComparePerVertexBlocks(const Origin& here, const Origin& there, Diagnostics& diagnostics) {
  const Global& one = *here.global;
  const Global& other = *there.global;
  std::optional<Difference> difference;
  if (one.redeclared && other.redeclared) {
    difference =
        CompareTypes(TypeView(one.type).WithoutArrays(), TypeView(other.type).WithoutArrays());
  } else if (one.redeclared != other.redeclared) {
    const Global& redeclared = one.redeclared ? one : other;
    const Global& built_in = one.redeclared ? other : one;
    if (FirstUse(built_in) && !RedeclaresAll(redeclared, built_in)) {
      difference = CompareFlags("redeclared", one.redeclared, other.redeclared);
    }
  }
  if (difference)
    ReportDifference("per-vertex-redeclaration", here, there, *difference, diagnostics);
}

// The declaration that speaks for the stage.
const Origin& LeadingOrigin(const StageGlobal& block) {
  return *std::ranges::max_element(block.origins, {}, [](const Origin& origin) {
    return origin.global->redeclared ? 2 : FirstUse(*origin.global) ? 1 : 0;
  });
}

void CheckPerVertexWithinStage(const StageScope& stage, Diagnostics& diagnostics) {
  for (const Storage storage : {Storage::kIn, Storage::kOut}) {
    const StageGlobal* block = FindPerVertexBlock(stage, storage);
    if (block == nullptr) continue;
    const Origin& leader = LeadingOrigin(*block);
    for (const Origin& origin : block->origins) {
      if (&origin != &leader) ComparePerVertexBlocks(origin, leader, diagnostics);
    }
  }
}

// per-vertex-separable (OpenGL 7.4.1).
void CheckRedeclaredForSeparable(const StageGlobal* block, Diagnostics& diagnostics) {
  if (block == nullptr || (*block)->redeclared || !FirstUse(**block)) return;
  diagnostics.Error("per-vertex-separable", FirstUse(**block),
                    fmt::format("a separable program must redeclare the {} before it uses it",
                                Describe(**block)));
}

void CheckPerVertexBetween(const StageScope& producer, const StageScope& consumer,
                           const ProgramScope& program, Diagnostics& diagnostics) {
  const StageGlobal* output = FindPerVertexBlock(producer, Storage::kOut);
  const StageGlobal* input = FindPerVertexBlock(consumer, Storage::kIn);
  if (program.options->separable && !program.version.is_es() && program.version.number >= 150) {
    CheckRedeclaredForSeparable(output, diagnostics);
    CheckRedeclaredForSeparable(input, diagnostics);
  }
  if (output != nullptr && input != nullptr) {
    ComparePerVertexBlocks(LeadingOrigin(*input), LeadingOrigin(*output), diagnostics);
  }
}

// color-interpolation (GLSL 4.5.1).
void CheckColor(const StageScope& producer, const StageScope& fragment, std::string_view name,
                Diagnostics& diagnostics) {
  const std::string input_name = fmt::format("gl_{}", name);
  const std::optional<BuiltInVariable> input = FindBuiltIn(fragment, Storage::kIn, input_name);
  if (!input || !input->use->read) return;
  for (const std::string_view face : {"Front", "Back"}) {
    const std::string output_name = fmt::format("gl_{}{}", face, name);
    const std::optional<BuiltInVariable> output = FindBuiltIn(producer, Storage::kOut, output_name);
    const Interpolation wanted = input->qualifiers->interpolation;
    if (!output || !output->use->written || output->qualifiers->interpolation == wanted) continue;
    diagnostics
        .Error("color-interpolation", input->position,
               fmt::format("{} is {}, but {} is {}", input_name, Describe(wanted), output_name,
                           Describe(output->qualifiers->interpolation)))
        .AddNote(output->position, fmt::format("{} is here", output_name));
  }
}

// built-in-invariant (ESSL 1.00, 4.6.4).
void CheckInvariantSource(const StageScope& vertex, std::string_view output_name,
                          const StageScope& fragment, std::string_view input_name,
                          Diagnostics& diagnostics) {
  const std::optional<BuiltInVariable> input = FindBuiltIn(fragment, Storage::kIn, input_name);
  const std::optional<BuiltInVariable> output = FindBuiltIn(vertex, Storage::kOut, output_name);
  if (!input || !input->qualifiers->invariant || vertex.units[0]->declarations.invariant_all ||
      (output && output->qualifiers->invariant)) {
    return;
  }
  diagnostics
      .Error("built-in-invariant", input->position ? input->position : PositionOf(fragment),
             fmt::format("{} is invariant, but {} is not", input_name, output_name))
      .AddNote(PositionOf(vertex), fmt::format("this stage needs 'invariant {};'", output_name));
}

void CheckBetweenStages(const StageScope& producer, const StageScope& consumer,
                        const ProgramScope& program, Diagnostics& diagnostics) {
  CheckPerVertexBetween(producer, consumer, program, diagnostics);
  if (consumer.stage != Stage::kFragment) return;
  if (program.version.is_es()) {
    if (program.version.number > 100) return;
    CheckInvariantSource(producer, "gl_Position", consumer, "gl_FragCoord", diagnostics);
    CheckInvariantSource(producer, "gl_PointSize", consumer, "gl_PointCoord", diagnostics);
  } else if (program.version.number >= 130) {
    CheckColor(producer, consumer, "Color", diagnostics);
    CheckColor(producer, consumer, "SecondaryColor", diagnostics);
  }
}

}  // namespace

void CheckBuiltIns(const ProgramScope& program, Diagnostics& diagnostics) {
  for (const StageScope& stage : program.stages) {
    if (stage.units.size() > 1) CheckPerVertexWithinStage(stage, diagnostics);
    if (stage.stage == Stage::kFragment) {
      CheckFragmentOutputs(stage, diagnostics);
      for (const StageGlobal& global : stage.globals) {
        if (global.origins.size() > 1 &&
            (global->name == "gl_FragCoord" || global->name == "gl_FragDepth")) {
          CheckFragmentRedeclaration(global, diagnostics);
        }
      }
    } else {
      CheckClipping(stage, program, diagnostics);
    }
    if (!program.is_opengl()) continue;
    if (stage.stage == Stage::kVertex) CheckPositionWritten(stage, program, diagnostics);
    if (const StageScope* producer = program.ProducerOf(stage)) {
      CheckBetweenStages(*producer, stage, program, diagnostics);
    }
  }
}

}  // namespace glsl_link::linker
