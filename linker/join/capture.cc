// Decorates the outputs that transform feedback captures, and copies those that SPIR-V cannot name.
#include <algorithm>
#include <utility>

#include "ir/builder.h"
#include "ir/interface.h"
#include "linker/join/join.h"
#include "linker/scope/interface.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

void RemoveCaptureDecorations(Decorations& decorations) {
  for (const Decoration kind : {Decoration::Offset, Decoration::XfbBuffer, Decoration::XfbStride}) {
    decorations.Remove(kind);
  }
}

class CaptureApplier {
 public:
  CaptureApplier(const CapturePlan& plan, const StageScope& stage, uint32_t first_free_location,
                 JoinedStage& joined)
      : plan_(plan),
        stage_(stage),
        next_location_(first_free_location),
        module_(joined.module),
        variables_(joined.variables) {}

  void Run() {
    std::vector<std::vector<const Capture*>> in_place(variables_.size());
    const bool captures = plan_.stage == &stage_ && !plan_.captures.empty();
    for (const Capture& capture : plan_.captures) {
      if (captures && !capture.needs_copy) in_place[capture.global].push_back(&capture);
    }
    for (size_t index = 0; index < variables_.size(); ++index) {
      if (variables_[index] && stage_.globals[index]->storage == Storage::kOut) {
        Decorate(variables_[index], in_place[index]);
      }
    }

    std::erase_if(module_.modes, [](const Mode& mode) { return mode.kind == ExecutionMode::Xfb; });
    std::erase(module_.capabilities, Capability::TransformFeedback);
    if (!captures) return;
    module_.modes.push_back({ExecutionMode::Xfb});
    module_.Require(Capability::TransformFeedback);
    AddCopies();
  }

 private:
  void SetBuffer(Decorations& decorations, const Capture& capture) const {
    decorations.Set(Decoration::XfbBuffer, capture.buffer);
    decorations.Set(Decoration::XfbStride, plan_.strides.at(capture.buffer));
  }

  void Decorate(Value& variable, const std::vector<const Capture*>& captures) {
    Decorations& decorations = module_.symbol(variable).decorations;
    RemoveCaptureDecorations(decorations);
    TypeInfo block = module_[module_.InnermostOf(variable)];
    for (StructMember& member : block.members) RemoveCaptureDecorations(member.decorations);
    for (const Capture* capture : captures) {
      SetBuffer(decorations, *capture);
      if (capture->path.empty()) decorations.Set(Decoration::Offset, capture->offset);
      for (StructMember& member : block.members) {
        if (capture->path.empty() || member.name != capture->path[0].member) continue;
        member.decorations.Set(Decoration::Offset, capture->offset);
      }
    }
    if (!block.is_block()) return;
    const Type before = module_.PointeeOf(variable);
    const Type after = module_.types.WithInnermost(before, module_.types.Intern(std::move(block)));
    if (after == before) return;
    const Value retyped = lowering::CopyVariable(module_, variable, StorageClass::Output, after);
    lowering::ReplaceVariable(module_, std::exchange(variable, retyped), retyped);
  }

  struct Copy {
    Value from;
    std::vector<Value> indices;
    Value to;
  };

  Copy DeclareCopy(const Capture& capture) {
    Copy copy{variables_[capture.global]};
    Type type = module_.PointeeOf(copy.from);
    for (const Capture::Step& step : capture.path) {
      const std::vector<StructMember>& members = module_[type].members;
      const uint32_t index =
          step.member.empty()
              ? step.element
              : std::ranges::find(members, step.member, &StructMember::name) - members.begin();
      copy.indices.push_back(module_.Int(static_cast<int32_t>(index)));
      type = module_.types.Part(type, index);
    }
    // The host still names the part in the original, on a target that captures by name.
    module_.symbol(copy.from).pinned = true;
    copy.to = module_.AddVariable(StorageClass::Output, type, capture.name);
    module_.globals.push_back(copy.to);
    Decorations& decorations = module_.symbol(copy.to).decorations;
    SetBuffer(decorations, capture);
    decorations.Set(Decoration::Offset, capture.offset);
    decorations.Set(Decoration::Location, next_location_);
    if (capture.stream != 0) decorations.Set(Decoration::Stream, capture.stream);
    next_location_ += ir::LocationCount(module_, type);
    return copy;
  }

  // Each copy is made wherever a vertex is complete.
  void AddCopies() {
    std::vector<Copy> copies;
    for (const Capture& capture : plan_.captures) {
      if (capture.needs_copy) copies.push_back(DeclareCopy(capture));
    }
    if (copies.empty()) return;
    lowering::AtEachHandOver(module_, [&](Value, Builder& builder) {
      for (const Copy& copy : copies) {
        builder.Store(copy.to, builder.Load(builder.AccessChain(copy.from, copy.indices)));
      }
      return true;
    });
  }

  const CapturePlan& plan_;
  const StageScope& stage_;
  uint32_t next_location_;
  Module& module_;
  std::vector<Value>& variables_;
};

uint32_t EndOfLocations(const StageScope* stage, Storage storage) {
  uint32_t end = 0;
  if (stage == nullptr) return end;
  for (const Varying& varying : VaryingsOf(*stage, storage)) {
    end = std::max(end, varying.location.value_or(0) + LocationCount(varying.type));
  }
  return end;
}

}  // namespace

void ApplyCapture(const CapturePlan& plan, const StageScope& stage, const ProgramScope& program,
                  JoinedStage& joined) {
  const bool captures = plan.stage == &stage && !plan.captures.empty();
  if (!captures && joined.module.FindMode(ExecutionMode::Xfb) == nullptr) return;
  const uint32_t first_free_location =
      std::max(EndOfLocations(&stage, Storage::kOut),
               EndOfLocations(program.ConsumerOf(stage), Storage::kIn));
  CaptureApplier(plan, stage, first_free_location, joined).Run();
}

}  // namespace glsl_link::linker
