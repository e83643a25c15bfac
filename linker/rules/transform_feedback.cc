// Transform feedback: what the source declares or the host names fits its buffers.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "linker/rules/capture_plan.h"
#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

const StageScope* FindCapturingStage(const ProgramScope& program) {
  for (const Stage stage : {Stage::kGeometry, Stage::kTessEvaluation, Stage::kVertex}) {
    if (const StageScope* scope = program.Find(stage)) return scope;
  }
  return nullptr;
}

// Takes a number off the front of `text`.
std::optional<uint32_t> TakeNumber(std::string_view& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::string_view TakeIdentifier(std::string_view& text) {
  const std::string_view identifier = text.substr(0, text.find_first_of(".["));
  text.remove_prefix(identifier.size());
  return identifier;
}

bool TakeCharacter(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(1);
  return true;
}

// Follows `rest`, such as "[2].color", from `type`. Returns whether it leads to something that can
// be captured.
bool FollowPath(std::string_view rest, TypeView type, Capture& capture) {
  while (!rest.empty()) {
    if (TakeCharacter(rest, '[')) {
      const std::optional<uint32_t> element = TakeNumber(rest);
      if (!element || !TakeCharacter(rest, ']') || !type.is_array() ||
          *element >= type.dimensions[0]) {
        return false;
      }
      capture.path.push_back({.element = *element});
      type = type.Element();
      continue;
    }
    if (!TakeCharacter(rest, '.') || type.is_array()) return false;
    const auto member = std::ranges::find(type->members, TakeIdentifier(rest), &Member::name);
    if (member == type->members.end()) return false;
    capture.path.push_back({member->name});
    capture.stream = member->qualifiers.stream.value_or(capture.stream);
    type = member->type;
  }
  capture.extent = TightExtent(type);
  return !HasMembers(type);
}

class CapturePlanner {
 public:
  CapturePlanner(const ProgramScope& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), plan_{FindCapturingStage(program)} {}

  CapturePlan Run() {
    const std::vector<std::string>& names = program_.options->xfb;
    if (plan_.stage != nullptr) AddDeclared();
    if (!names.empty() && plan_.stage == nullptr) {  // xfb-stage (OpenGL 11.1.2.1).
      diagnostics_.Error("xfb-stage", PositionOf(program_.stages[0]),
                         "--xfb needs a vertex, tessellation evaluation or geometry stage");
    } else if (!names.empty() && !plan_.captures.empty()) {  // xfb-ignored (OpenGL 11.1.2.1).
      diagnostics_.Warning("xfb-ignored", plan_.captures[0].position,
                           "--xfb is ignored, as the source itself declares what is captured");
    } else if (!names.empty()) {
      AddNamed(names);
    }
    CheckBuffers();
    return std::move(plan_);
  }

 private:
  struct Stride {
    uint32_t bytes = 0;
    Position position;
  };

  void AddDeclared() {
    const std::vector<StageGlobal>& globals = plan_.stage->globals;
    for (size_t index = 0; index < globals.size(); ++index) {
      const Global& global = *globals[index];
      if (global.storage != Storage::kOut) continue;
      for (const Origin& origin : globals[index].origins) DeclareStride(*origin.global, 0);
      if (!global.is_block()) AddDeclaredPart(index, global, {});
      for (const Member& member : global.type.members) {
        if (!global.is_block()) break;
        DeclareStride(member, global.qualifiers.xfb_buffer.value_or(0));
        AddDeclaredPart(index, member, {{member.name}});
      }
    }
    for (const Unit* unit : plan_.stage->units) {
      for (const StageQualifier& qualifier : unit->declarations.stage_qualifiers) {
        constexpr std::string_view kPrefix = "xfb_stride ";
        if (!qualifier.name.starts_with(kPrefix)) continue;
        std::string_view buffer = std::string_view(qualifier.name).substr(kPrefix.size());
        std::string_view bytes = qualifier.value;
        SetStride(TakeNumber(buffer).value_or(0),
                  {TakeNumber(bytes).value_or(0), qualifier.position});
      }
    }
  }

  template <typename Declaration>
  void AddDeclaredPart(size_t index, const Declaration& part, std::vector<Capture::Step> path) {
    const Qualifiers& qualifiers = part.qualifiers;
    if (!qualifiers.xfb_offset) return;
    const Global& global = *plan_.stage->globals[index];
    plan_.captures.push_back(
        {.name = part.name,
         .position = part.position,
         .global = index,
         .path = std::move(path),
         .buffer = qualifiers.xfb_buffer.value_or(global.qualifiers.xfb_buffer.value_or(0)),
         .buffer_count = global.is_block() ? ElementCount(global.type) : 1,
         .offset = *qualifiers.xfb_offset,
         .extent = TightExtent(part.type),
         .stream = qualifiers.stream.value_or(0)});
  }

  template <typename Declaration>
  void DeclareStride(const Declaration& declaration, uint32_t default_buffer) {
    const Qualifiers& qualifiers = declaration.qualifiers;
    if (!qualifiers.xfb_stride) return;
    SetStride(qualifiers.xfb_buffer.value_or(default_buffer),
              {*qualifiers.xfb_stride, declaration.position});
  }

  // xfb-stride (GLSL 4.4.2.1).
  void SetStride(uint32_t buffer, Stride stride) {
    const Stride first = declared_strides_.try_emplace(buffer, stride).first->second;
    if (first.bytes == stride.bytes) return;
    diagnostics_
        .Error("xfb-stride", stride.position,
               fmt::format("buffer {} has a stride of {}, but of {} elsewhere", buffer,
                           stride.bytes, first.bytes))
        .AddNote(first.position, "the other stride is declared here");
  }

  std::optional<Capture> FindNamed(const std::string& name) const {
    std::string_view rest = name;
    const std::string_view first = TakeIdentifier(rest);
    const std::vector<StageGlobal>& globals = plan_.stage->globals;
    for (size_t index = 0; index < globals.size(); ++index) {
      const Global& global = *globals[index];
      if (global.storage != Storage::kOut || globals[index].block) continue;
      Capture capture{.name = name,
                      .position = PositionOf(globals[index].origins[0]),
                      .global = index,
                      .stream = global.qualifiers.stream.value_or(0)};
      // The members of a block without an instance name go by their own names.
      const bool is_anonymous = global.is_block() && global.name.empty();
      if (is_anonymous ? !FollowPath("." + name, global.type, capture)
                       : first != global.link_name() || !FollowPath(rest, global.type, capture)) {
        continue;
      }
      capture.needs_copy = capture.path.size() > (global.is_block() ? 1 : 0);
      return capture;
    }
    return std::nullopt;
  }

  // xfb-name (OpenGL 11.1.2.1).
  void ReportUnknownName(const std::string& name) {
    NearMiss near_miss(name, diagnostics_);
    for (const StageGlobal& global : plan_.stage->globals) {
      if (global->storage != Storage::kOut) continue;
      if (!global->is_block()) near_miss.Offer(global->name, global->position);
      for (const Member& member : global->type.members) {
        const std::string prefix = global->name.empty() ? "" : global->link_name() + ".";
        near_miss.Offer(prefix + member.name, member.position);
      }
    }
    near_miss.AddNote(diagnostics_.Error(
        "xfb-name", PositionOf(*plan_.stage),
        fmt::format(
            "--xfb names '{}', but the {} stage has no such output of a basic or array type", name,
            Name(plan_.stage->stage))));
  }

  // xfb-repeated (OpenGL 11.1.2.1): neither a name twice, nor an array and its element.
  void CheckNotRepeated(const Capture& capture) {
    const std::string whole = capture.name.substr(0, capture.name.rfind('['));
    const bool is_element = capture.name.ends_with(']');
    const auto element = names_.lower_bound(capture.name + "[");
    if (names_.contains(capture.name) || (is_element && names_.contains(whole)) ||
        (element != names_.end() && element->starts_with(capture.name + "["))) {
      diagnostics_.Error(
          "xfb-repeated", capture.position,
          fmt::format("--xfb captures '{}' twice", is_element ? capture.name : whole));
    }
    names_.insert(capture.name);
  }

  void AddNamed(const std::vector<std::string>& names) {
    constexpr std::string_view kSkip = "gl_SkipComponents";
    std::map<size_t, uint32_t> buffer_of_global;  // The members of a block go to one buffer.
    uint32_t buffer = 0;
    uint32_t offset = 0;
    declared_strides_.clear();
    for (const std::string& name : names) {
      if (name == "gl_NextBuffer") {
        ++buffer;
        offset = 0;
        continue;
      }
      if (name.size() == kSkip.size() + 1 && name.starts_with(kSkip) && name.back() >= '1' &&
          name.back() <= '4') {
        offset += 4 * (name.back() - '0');
      } else if (std::optional<Capture> capture = FindNamed(name)) {
        CheckNotRepeated(*capture);
        capture->needs_copy =
            capture->needs_copy ||
            buffer_of_global.try_emplace(capture->global, buffer).first->second != buffer;
        capture->buffer = buffer;
        capture->offset = offset;
        offset = Clamp(uint64_t{offset} + capture->extent.size);
        plan_.captures.push_back(std::move(*capture));
      } else {
        ReportUnknownName(name);
      }
      plan_.strides[buffer] = offset;
    }
  }

  void CheckBuffers() {
    const int64_t limit = (*program_.limits)[Limit::kMaxTransformFeedbackBuffers];
    std::map<uint32_t, std::vector<const Capture*>> by_buffer;
    for (const Capture& capture : plan_.captures) {
      const int64_t end = int64_t{capture.buffer} + capture.buffer_count;
      if (end > limit) {  // xfb-buffer (GLSL 4.4.2.1).
        diagnostics_.Error("xfb-buffer", capture.position,
                           fmt::format("'{}' is captured in buffer {}, but "
                                       "gl_MaxTransformFeedbackBuffers is {}",
                                       capture.name, end - 1, limit));
        continue;
      }
      for (uint32_t buffer = capture.buffer; buffer < end; ++buffer)
        by_buffer[buffer].push_back(&capture);
    }
    for (auto& [buffer, captures] : by_buffer) {
      std::ranges::stable_sort(captures, {}, &Capture::offset);
      CheckStride(buffer, CheckPlaces(buffer, captures), *captures.back());
    }
  }

  // xfb-overlap and xfb-stream (GLSL 4.4.2.1; OpenGL 11.1.2.1). Returns the room that they need.
  Extent CheckPlaces(uint32_t buffer, const std::vector<const Capture*>& captures) {
    Extent whole;
    const Capture* previous = nullptr;
    for (const Capture* capture : captures) {
      const auto report = [&](std::string_view rule, std::string_view fault) {
        diagnostics_
            .Error(rule, capture->position,
                   fmt::format("in buffer {}, '{}' {} '{}'", buffer, capture->name, fault,
                               previous->name))
            .AddNote(previous->position, fmt::format("'{}' is declared here", previous->name));
      };
      if (previous != nullptr && capture->offset < whole.size) report("xfb-overlap", "overlaps");
      if (previous != nullptr && capture->stream != previous->stream) {
        report("xfb-stream", "comes from another stream than");
      }
      whole.size = std::max(whole.size, Clamp(uint64_t{capture->offset} + capture->extent.size));
      whole.alignment = std::max(whole.alignment, capture->extent.alignment);
      previous = capture;
    }
    return whole;
  }

  // xfb-stride (GLSL 4.4.2.1).
  void CheckStride(uint32_t buffer, Extent needed, const Capture& last) {
    const auto declared = declared_strides_.find(buffer);
    if (declared == declared_strides_.end()) {
      plan_.strides.try_emplace(buffer, RoundUp(needed.size, needed.alignment));
    } else {
      const Stride stride = declared->second;
      plan_.strides[buffer] = stride.bytes;
      if (stride.bytes < needed.size) {
        diagnostics_
            .Error("xfb-stride", last.position,
                   fmt::format("'{}' ends at byte {}, past buffer {}'s stride of {}", last.name,
                               needed.size, buffer, stride.bytes))
            .AddNote(stride.position, "the stride is declared here");
      } else if (stride.bytes % needed.alignment != 0) {
        diagnostics_.Error("xfb-stride", stride.position,
                           fmt::format("buffer {}'s stride of {} is not a multiple of {}", buffer,
                                       stride.bytes, needed.alignment));
      }
    }
    constexpr Limit kLimit = Limit::kMaxTransformFeedbackInterleavedComponents;
    CheckLimit(program_, kLimit, plan_.strides[buffer] / 4, last.position,
               fmt::format("components in buffer {}", buffer), diagnostics_);
  }

  const ProgramScope& program_;
  Diagnostics& diagnostics_;
  CapturePlan plan_;
  std::map<uint32_t, Stride> declared_strides_;  // By buffer.
  std::set<std::string> names_;
};

}  // namespace

CapturePlan PlanCapture(const ProgramScope& program, Diagnostics& diagnostics) {
  return CapturePlanner(program, diagnostics).Run();
}

}  // namespace glsl_link::linker
