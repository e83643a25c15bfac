#include "codegen/rdna/scalarize/operations/translation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codegen/rdna/scalarize/operations/memory.h"
#include "ir/literal_string.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

using ir::Op;

constexpr uint64_t kMostScalars = 1 << 16;

bool IsKill(Op op) { return op == Op::Kill || op == Op::TerminateInvocation; }

bool MayWriteReference(const ir::Module& module, const ir::Instruction& instruction) {
  if (ir::Is(instruction.op, ir::kRemovable) || instruction.op == Op::Load) return false;
  return std::ranges::any_of(instruction.args, [&](ir::Value arg) {
    return module[module.TypeOf(arg)].is_pointer() &&
           module.StorageOf(arg) == ir::StorageClass::PhysicalStorageBuffer;
  });
}

// Subgroup operations give booleans as integers, and so does glslang where it copies a block's
// array of them.
void MakeMasks(Builder& build, Numbers& booleans) {
  for (Number& lane : booleans) {
    if (lane.low.size == 1) lane = build.IsNonZero(lane.low);
  }
}

}  // namespace

Operand Ports::ReadInput(const Place&) { return Immediate(0); }
Operand Ports::ReadSharedOutput(const Place&) { return {}; }
bool Ports::WriteSharedOutput(const Place&, std::span<const PlacedDword>) { return false; }
std::optional<Numbers> Ports::Translate(const ir::Instruction&) { return std::nullopt; }

Translation::Translation(Builder& builder, const ir::Module& source, Shader& target,
                         PipelineState& pipeline)
    : build(builder),
      module(source),
      shader(target),
      state(pipeline),
      values_(source.value_count()) {}

void Translation::Run(Ports& stage_ports) {
  ports = &stage_ports;
  shader.sources.push_back(module.stage);
  const ir::Function& entry = module[module.entry];
  ir::ForEachInstruction(module, entry.region, [&](ir::Value value) {
    has_kill |= IsKill(module[value].op);
    writes_references |= MayWriteReference(module, module[value]);
  });
  build.position = entry.position;
  PlaceVariables(*this);
  TranslateRegion(entry.region, {});
  build.position = {};
  build.exact = false;
}

void Translation::Refuse(std::string feature) const {
  throw Unsupported{std::move(feature), build.position};
}

// What is not a plain constant is made anew for each use, since the last may be out of reach.
const Numbers& Translation::operator[](ir::Value value) {
  Numbers& numbers = values_[value.index];
  const ir::Instruction& instruction = module[value];
  if (ir::IsAccessChain(instruction.op)) {
    numbers = {ReferenceTo(*this, PlaceOf(*this, value))};
  } else if (ir::Is(instruction.op, ir::kSpecConstant) || ir::Is(instruction.op, ir::kConstant) ||
             instruction.op == Op::Undef) {
    if (!numbers.empty() && AreConstant(numbers)) return numbers;
    const Numbers made = TranslateConstant(instruction);
    numbers.assign(made.begin(), made.end());
  } else if (numbers.empty()) {
    Refuse("a pointer or an opaque handle used as a value");
  }
  return numbers;
}

Numbers Translation::TranslateConstant(const ir::Instruction& instruction) {
  ir::Instruction operation = instruction;
  switch (instruction.op) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue:
      return {MaskConstant(true)};
    case Op::Constant:
    case Op::SpecConstant:
      return {Integers(build, BitsOf(instruction.type))
                  .Of(instruction.literals[0] | uint64_t{instruction.literals.back()} << 32)};
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      operation.op = Op::CompositeConstruct;
      return TranslateOperation(operation);
    case Op::SpecConstantOp:
      operation.op = ir::OpFromSpirv(instruction.literals[0]);
      operation.literals = instruction.literals.subspan(1);
      return TranslateOperation(operation);
    default:
      return Zero(instruction.type);
  }
}

Operand Translation::Index(ir::Value value) {
  const bool is_signed = ScalarOf(module.TypeOf(value)).is_signed;
  return Integers(build, BitsOf(value), is_signed).Resize((*this)[value][0], 32).low;
}

uint32_t Translation::Known(ir::Value value) {
  const Operand known = Index(value);
  if (!known.is_constant()) Refuse("a size or a scope that is not a constant");
  return known.value;
}

const ir::TypeInfo& Translation::ScalarOf(ir::Type type) const {
  while (module[type].is_vector() || module[type].is_matrix()) type = module[type].element;
  return module[type];
}

uint32_t Translation::BitsOf(ir::Type type) const {
  const ir::TypeInfo& scalar = ScalarOf(type);
  return scalar.is_pointer() ? 64 : scalar.is_bool() ? 32 : scalar.bits;
}

uint32_t Translation::PartCount(ir::Type type) {
  const ir::TypeInfo& info = module[type];
  return info.is_array() && !info.sizes.empty() ? Known(info.sizes[0])
                                                : module.types.PartCount(type);
}

uint32_t Translation::ScalarCount(ir::Type type) {
  if (scalar_counts_[type] != 0) return scalar_counts_[type];
  const ir::TypeInfo& info = module[type];
  uint64_t count = info.is_struct() ? 0 : 1;
  for (const ir::StructMember& member : info.members) count += ScalarCount(member.type);
  if (info.is_vector() || info.is_matrix() || info.is_array()) {
    count = uint64_t{PartCount(type)} * ScalarCount(info.element);
  }
  if (count > kMostScalars) Refuse(fmt::format("a value of more than {} scalars", kMostScalars));
  return scalar_counts_[type] = count;
}

Numbers Translation::Zero(ir::Type type) {
  const ir::TypeInfo& info = module[type];
  if (info.is_bool()) return {MaskConstant(false)};
  if (info.is_scalar() || info.is_pointer()) return {Integers(build, BitsOf(type)).Of(0)};
  Numbers zero;
  zero.reserve(ScalarCount(type));
  for (uint32_t index = 0; index < PartCount(type); ++index) {
    const Numbers part = Zero(module.types.Part(type, index));
    zero.insert(zero.end(), part.begin(), part.end());
  }
  return zero;
}

Operands Translation::Gather(std::span<const ir::Value> values) {
  Operands dwords;
  for (const ir::Value value : values) {
    const Operands part = DwordsOf((*this)[value]);
    dwords.insert(dwords.end(), part.begin(), part.end());
  }
  return dwords;
}

void Translation::Bind(std::span<const ir::Value> values, std::span<const Operand> dwords) {
  for (const ir::Value value : values) {
    values_[value.index] = TakeNumbers(dwords, Zero(module.TypeOf(value)));
  }
}

// Returns what the region yields to `receivers`.
Operands Translation::TranslateRegion(const ir::Region& region,
                                      std::span<const ir::Value> receivers) {
  for (const ir::Value value : region.body) {
    const ir::Instruction& instruction = module[value];
    if (instruction.position) build.position = instruction.position;
    build.exact = (instruction.flags & (ir::kPrecise | ir::kInvariant)) != 0;
    if (ir::Is(instruction.op, ir::kExit)) return TranslateExit(instruction, receivers);
    if (!ir::Is(instruction.op, ir::kConstruct)) {
      // Pointers and handles are followed from where they are used.
      if (!instruction.type || module[instruction.type].op == Op::TypeVoid ||
          (module.types.IsData(instruction.type) && !ir::IsAccessChain(instruction.op))) {
        values_[value.index] = TranslateOperation(instruction);
        if (ScalarOf(instruction.type).is_bool()) MakeMasks(build, values_[value.index]);
      }
      continue;
    }
    const Operands results = instruction.op == Op::If       ? TranslateIf(value)
                             : instruction.op == Op::Switch ? TranslateSwitch(value)
                                                            : TranslateLoop(value);
    if (!build.reachable()) break;
    Bind(module.construct(value).results, results);
  }
  return {};
}

Operands Translation::TranslateExit(const ir::Instruction& exit,
                                    std::span<const ir::Value> receivers) {
  Operands values = Gather(exit.args);
  if (exit.op == Op::BreakLoop) build.Leave(targets_.loop_exit, values);
  if (exit.op == Op::Continue) build.Leave(targets_.loop_body, values);
  if (exit.op == Op::BreakSwitch) build.Leave(targets_.switch_end, values);
  if (IsKill(exit.op)) build.Emit({.opcode = Opcode::kill}, {MaskConstant(true)});
  if (!IsKill(exit.op) && exit.op != Op::Unreachable) return values;
  for (const ir::Value receiver : receivers) {
    const Operands zero = DwordsOf(Zero(module.TypeOf(receiver)));
    values.insert(values.end(), zero.begin(), zero.end());
  }
  return values;
}

Operands Translation::TranslateIf(ir::Value value) {
  const ir::Construct& construct = module.construct(value);
  Operand condition = Dword(module[value].args[0]);
  const ir::Region* first = &construct.regions[0];
  const ir::Region* second = &construct.regions[1];
  const auto yields = [&](const ir::Region* region) {
    return module[region->exit()].op == Op::Yield;
  };
  if (yields(first) && (!yields(second) || (first->body.size() == 1 && second->body.size() > 1))) {
    std::swap(first, second);
    condition = build.Not(condition);
  }
  const auto translate_second = [&] { return TranslateRegion(*second, construct.results); };
  if (yields(first)) {
    return build.If(
        condition, [&] { return TranslateRegion(*first, construct.results); }, translate_second);
  }
  // Lanes that take the first region do not come back, or come back as helpers. So the second need
  // not be nested, and gives its values to them all.
  build.If(condition, [&] {
    const Operands cells = build.cells;
    TranslateRegion(*first, {});
    build.cells = cells;
  });
  return build.reachable() ? translate_second() : Operands{};
}

Operands Translation::TranslateSwitch(ir::Value value) {
  const ir::Construct& construct = module.construct(value);
  const ir::Value selector = module[value].args[0];
  const Integers integers(build, BitsOf(selector));
  const Targets outer = targets_;
  Operands results = build.Block([&](uint32_t end) {
    targets_.switch_end = end;
    for (const ir::Region& region :
         std::span(construct.regions).first(construct.regions.size() - 1)) {
      Operand chosen = MaskConstant(false);
      for (const uint64_t label : region.labels) {
        chosen =
            build.Or(chosen, integers.Compare(kEqual, (*this)[selector][0], integers.Of(label)));
      }
      build.If(chosen, [&] {
        const Operands yielded = TranslateRegion(region, construct.results);
        if (build.reachable()) build.Leave(end, yielded);
      });
      if (!build.reachable()) return Operands{};
    }
    return TranslateRegion(construct.regions.back(), construct.results);
  });
  targets_ = outer;
  return results;
}

Operands Translation::TranslateLoop(ir::Value value) {
  const ir::Region& body = module.construct(value).regions[0];
  const ir::Region& continuing = module.construct(value).regions[1];
  const Targets outer = targets_;
  Operands results =
      build.Loop(Gather(module[value].args), [&](uint32_t exit, const Operands& parameters) {
        targets_.loop_exit = exit;
        Bind(body.parameters, parameters);
        const Operands passed = build.Block([&](uint32_t end) {
          targets_.loop_body = end;
          return TranslateRegion(body, continuing.parameters);
        });
        if (!build.reachable()) return Operands{};
        Bind(continuing.parameters, passed);
        return TranslateRegion(continuing, body.parameters);
      });
  targets_ = outer;
  return results;
}

Numbers Translation::TranslateOperation(const ir::Instruction& instruction) {
  for (const auto translate :
       {TranslateComposite, TranslateLanewise, TranslateMemory, TranslateAlgebra, TranslateImage,
        TranslateAtomic, TranslateSubgroup}) {
    if (std::optional<Numbers> result = translate(*this, instruction)) return std::move(*result);
  }
  if (instruction.op == Op::ExtInst) {
    const std::string_view set = ir::LiteralString(module[instruction.args[0]].literals);
    if (set.starts_with("NonSemantic.")) return {};
    Refuse(fmt::format("the instruction set {}", set));
  }
  if (ports != nullptr) {
    if (std::optional<Numbers> result = ports->Translate(instruction)) return std::move(*result);
  }
  const std::string_view name = ir::Name(instruction.op);
  Refuse(name.starts_with("RayQuery") ? "ray queries" : fmt::format("the operation Op{}", name));
}

Operands Translation::Without(Opcode excluded, size_t count, const Builder::Region& code) {
  const bool may_exclude =
      excluded == Opcode::is_killed ? has_kill : module.stage == ir::Stage::kFragment;
  if (!may_exclude) return code();
  return build.If(build.Not(build(excluded, {})), code,
                  [&] { return Operands(count, Immediate(0)); });
}

Operands Translation::ForEachValue(Operand index, size_t count, bool has_effect,
                                   const std::function<Operands(Operand)>& code) {
  const Operand wanted = has_kill ? build.Not(build(Opcode::is_killed, {})) : MaskConstant(true);
  Operands initial(count, Immediate(0));
  initial.push_back(wanted);
  return build.Loop(initial, [&](uint32_t exit, const Operands& parameters) {
    Operands results(parameters.begin(), parameters.end() - 1);
    const Operand waiting = build(Opcode::ballot, {parameters.back()});
    const Operand lane = build(Opcode::s_ff1_i32_b64, {waiting});
    build.If(build.Compare(kEqual, lane, Immediate(~0U)), [&] { build.Leave(exit, results); });
    const Operand chosen = build(Opcode::v_readlane_b32, {index, lane});
    const Operand served = build.Compare(kEqual, index, chosen);
    if (has_effect) {
      results = build.If(
          served, [&] { return code(chosen); }, [&] { return results; });
    } else {
      const Operands found = code(chosen);
      for (size_t at = 0; at < count; ++at)
        results[at] = build.Select(served, found[at], results[at]);
    }
    results.push_back(build.And(parameters.back(), build.Not(served)));
    return results;
  });
}

}  // namespace glsl_link::codegen::rdna
