#include "ir/read/spirv/ids.h"

namespace glsl_link::ir::spirv {
namespace {

uint16_t FlagFor(Decoration kind) {
  switch (kind) {
    case Decoration::RelaxedPrecision:
      return kRelaxed;
    case Decoration::NoContraction:
      return kPrecise;
    case Decoration::NonUniform:
      return kNonUniform;
    default:
      return 0;
  }
}

// These only describe HLSL source, for other tools' reflection.
bool IsRemark(Decoration kind) {
  return kind == Decoration::UserSemantic || kind == Decoration::UserTypeGOOGLE ||
         kind == Decoration::CounterBuffer;
}

}  // namespace

Type Ids::TypeOf(uint32_t id) {
  const Type type = (*this)[id].type;
  if (!type) Malformed("id " + std::to_string(id) + " is not a type");
  return type;
}

FunctionId Ids::FunctionOf(uint32_t id) {
  FunctionId& function = (*this)[id].function;
  if (!function) function = module_.AddFunction({});
  return function;
}

Value Ids::ValueOf(uint32_t id) {
  const Entry& entry = (*this)[id];
  if (entry.value) return entry.value;
  if (entry.type) return module_.Undef(entry.type);
  if (entry.text_op == Op::Nop) Malformed("id " + std::to_string(id) + " is not defined");
  std::vector<uint32_t> text;
  AppendLiteralString(text, entry.name);
  return module_.Intern(entry.text_op, {}, {}, text);
}

void Ids::Annotate(RawInstruction instruction) {
  const Op op = instruction.op;
  Words& operands = instruction.operands;
  Entry& target = (*this)[operands.Take()];
  Annotation annotation{.previous = target.annotation};
  if (op == Op::MemberName || op == Op::MemberDecorate || op == Op::MemberDecorateString) {
    annotation.member = operands.Take();
  }
  if (op == Op::MemberName) {
    annotation.name = operands.TakeString();
  } else {
    const Decoration kind{operands.Take()};
    if (IsRemark(kind)) return;
    if (kind == Decoration::LinkageAttributes) {
      target.name = operands.TakeString();
      return;
    }
    if ((op != Op::Decorate && op != Op::MemberDecorate) || operands.rest().size() > 1 ||
        kind == Decoration::FPRoundingMode) {
      Unsupported("the SPIR-V decoration " + std::string(Name(kind)));
    }
    annotation.decoration = {kind,
                             operands.empty() ? std::nullopt : std::optional(operands.Take())};
  }
  target.annotation = static_cast<uint32_t>(annotations_.size());
  annotations_.push_back(annotation);
}

void Ids::DescribeType(uint32_t id, TypeInfo& info) {
  if (info.is_struct()) info.name = (*this)[id].name;
  for (uint32_t at = (*this)[id].annotation; at != 0; at = annotations_[at].previous) {
    const Annotation& annotation = annotations_[at];
    const bool is_whole = annotation.member == kWhole;
    if (!is_whole && annotation.member >= info.members.size()) Malformed("no such member");
    if (annotation.decoration) {
      (is_whole ? info.decorations : info.members[annotation.member].decorations)
          .Set(annotation.decoration->kind, annotation.decoration->value);
    } else if (!is_whole) {
      info.members[annotation.member].name = annotation.name;
    }
  }
}

void Ids::DescribeSymbol(uint32_t id, Value value) {
  Entry& entry = (*this)[id];
  entry.value = value;
  module_[value].flags = FlagsOf(id);
  Symbol& symbol = module_.symbol(value);
  symbol.name = entry.name;
  for (uint32_t at = entry.annotation; at != 0; at = annotations_[at].previous) {
    const std::optional<Decorations::Entry>& decoration = annotations_[at].decoration;
    if (decoration && FlagFor(decoration->kind) == 0) {
      symbol.decorations.Set(decoration->kind, decoration->value);
    }
  }
}

uint16_t Ids::FlagsOf(uint32_t id) {
  uint16_t flags = 0;
  for (uint32_t at = (*this)[id].annotation; at != 0; at = annotations_[at].previous) {
    if (const auto& decoration = annotations_[at].decoration) flags |= FlagFor(decoration->kind);
  }
  return flags;
}

}  // namespace glsl_link::ir::spirv
