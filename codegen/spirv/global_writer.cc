#include "codegen/spirv/global_writer.h"

#include <utility>

#include "ir/literal_string.h"

namespace glsl_link::codegen {

using namespace ir;

namespace {

uint32_t FirstWord(Op op, size_t length) {
  return static_cast<uint32_t>(length << 16) | GrammarOf(op).opcode;
}

bool IsUint(const TypeInfo& info) { return info.is_int() && info.bits == 32 && !info.is_signed; }

ExecutionModel ModelOf(const Module& module) {
  using enum ExecutionModel;
  const bool is_nv =
      module.Has(Capability::MeshShadingNV) && !module.Has(Capability::MeshShadingEXT);
  const ExecutionModel models[kStageCount] = {Vertex,
                                              TessellationControl,
                                              TessellationEvaluation,
                                              Geometry,
                                              is_nv ? TaskNV : TaskEXT,
                                              is_nv ? MeshNV : MeshEXT,
                                              Fragment,
                                              GLCompute};
  return models[static_cast<size_t>(module.stage)];
}

}  // namespace

void Section::Write(Op op, List<uint32_t> operands, List<uint32_t> more) {
  words.push_back(FirstWord(op, 1 + operands.size() + more.size()));
  for (const uint32_t word : operands) words.push_back(word);
  for (const uint32_t word : more) words.push_back(word);
}

void Section::WriteText(Op op, List<uint32_t> operands, std::string_view text,
                        List<uint32_t> more) {
  const size_t start = words.size();
  Write(op, operands);
  AppendLiteralString(words, text);
  words.insert(words.end(), more.begin(), more.end());
  words[start] = FirstWord(op, words.size() - start);
}

GlobalWriter::GlobalWriter(const Module& module, const WriterOptions& options, SpirvModule& out)
    : module_(module), out_(out) {
  out_.value_ids = ValueMap<uint32_t>(module.value_count());
  out_.type_ids = TypeMap<uint32_t>(module.types.size());
  for (const Value global : module.globals) {
    if (options.keep_unused_globals || module[global].op != Op::Variable ||
        module.symbol(global).pinned || module.StorageOf(global) == StorageClass::Output) {
      Id(global);
    }
  }
}

uint32_t GlobalWriter::UintType() {
  if (uint_type_ == 0) globals_.Write(Op::TypeInt, {uint_type_ = NewId(), 32, 0});
  return uint_type_;
}

uint32_t GlobalWriter::UintConstant(uint32_t value) {
  uint32_t& id = uint_constants_[value];
  if (id == 0) globals_.Write(Op::Constant, {UintType(), id = NewId(), value});
  return id;
}

uint32_t GlobalWriter::Id(Type type) {
  if (out_.type_ids[type] != 0) return out_.type_ids[type];
  ++type_depth_;
  const uint32_t id = DeclareType(type);
  out_.type_ids[type] = id;
  if (type_depth_ == 1) DeclareReferences();
  --type_depth_;
  return id;
}

uint32_t GlobalWriter::DeclareType(Type type) {
  const TypeInfo& info = module_[type];
  if (IsUint(info)) return UintType();
  const uint32_t id = NewId();
  if (info.is_pointer() && !info.name.empty()) {
    globals_.Write(Op::TypeForwardPointer, {id, static_cast<uint32_t>(info.storage)});
    unfinished_references_.push_back(type);
    return id;
  }
  globals_.Write(info.op, {id}, TypeOperands(info));
  if (!info.name.empty()) names_.WriteText(Op::Name, {id}, info.name);
  Decorate(Op::Decorate, {id}, info.decorations);
  for (uint32_t index = 0; index < info.members.size(); ++index) {
    const StructMember& member = info.members[index];
    if (!member.name.empty()) names_.WriteText(Op::MemberName, {id, index}, member.name);
    Decorate(Op::MemberDecorate, {id, index}, member.decorations);
  }
  return id;
}

std::vector<uint32_t> GlobalWriter::TypeOperands(const TypeInfo& info) {
  if (info.is_int()) return {info.bits, info.is_signed ? 1U : 0U};
  if (info.is_float()) return {info.bits};
  if (info.is_pointer()) return {static_cast<uint32_t>(info.storage), Id(info.element)};
  if (info.op == Op::TypeImage) {
    const ImageShape& image = info.image;
    return {Id(info.element),
            static_cast<uint32_t>(image.dim),
            image.depth,
            image.arrayed ? 1U : 0U,
            image.multisampled ? 1U : 0U,
            image.sampled,
            static_cast<uint32_t>(image.format)};
  }
  std::vector<uint32_t> operands;
  if (info.element) operands.push_back(Id(info.element));
  if (info.count != 0) operands.push_back(info.is_array() ? UintConstant(info.count) : info.count);
  for (const Value size : info.sizes) operands.push_back(Id(size));
  for (const StructMember& member : info.members) operands.push_back(Id(member.type));
  return operands;
}

// A reference may point at a struct that was being declared when it was met.
void GlobalWriter::DeclareReferences() {
  while (!unfinished_references_.empty()) {
    const Type reference = unfinished_references_.back();
    unfinished_references_.pop_back();
    globals_.Write(Op::TypePointer, {Id(reference)}, TypeOperands(module_[reference]));
  }
}

uint32_t GlobalWriter::Id(Value value) {
  if (out_.value_ids[value] == 0) {
    const uint32_t id = DeclareValue(value);
    out_.value_ids[value] = id;
  }
  return out_.value_ids[value];
}

uint32_t GlobalWriter::DeclareValue(Value value) {
  const Instruction& instruction = module_[value];
  if (instruction.op == Op::Undef) return UndefId(instruction.type);
  if (instruction.op == Op::ExtInstImport) return Import(LiteralString(instruction.literals));
  if (instruction.op == Op::Constant && IsUint(module_[instruction.type])) {
    return UintConstant(instruction.literals[0]);
  }
  const uint32_t id = DefineSymbol(value, true);
  WriteInstruction(instruction.op == Op::String ? strings_ : globals_, value, id);
  return id;
}

uint32_t GlobalWriter::UndefId(Type type) {
  if (undef_ids_[type] == 0) {
    const uint32_t id = NewId();
    globals_.Write(Op::Undef, {Id(type), id});
    undef_ids_[type] = id;
  }
  return undef_ids_[type];
}

uint32_t GlobalWriter::Import(std::string_view set) {
  uint32_t& id = import_ids_[set];
  if (id == 0) imports_.WriteText(Op::ExtInstImport, {id = NewId()}, set);
  return id;
}

uint32_t GlobalWriter::Id(const SourceFile* file) {
  uint32_t& id = file_ids_[file->name];
  if (id == 0) strings_.WriteText(Op::String, {id = NewId()}, file->name);
  return id;
}

uint32_t GlobalWriter::Id(FunctionId function) {
  uint32_t& id = function_ids_[function];
  if (id == 0) {
    const std::string& name = module_[function].name;
    names_.WriteText(Op::Name, {id = NewId()}, function == module_.entry ? "main" : name);
  }
  return id;
}

uint32_t GlobalWriter::FunctionTypeId(const Function& function) {
  std::vector<uint32_t> types{Id(function.return_type)};
  for (const Value each : function.region.parameters) types.push_back(Id(module_.TypeOf(each)));
  uint32_t& id = function_types_[types];
  if (id == 0) globals_.Write(Op::TypeFunction, {id = NewId()}, types);
  return id;
}

uint32_t GlobalWriter::Define(Value value) {
  const uint32_t id = NewId();
  out_.value_ids[value] = id;
  const Instruction& instruction = module_[value];
  const bool is_arithmetic = (instruction.op >= Op::SNegate && instruction.op <= Op::Dot) ||
                             GrammarOf(instruction.op).glsl_number != 0;
  DecorateWithFlags(id, is_arithmetic ? instruction.flags : instruction.flags & ~kPrecise);
  return id;
}

uint32_t GlobalWriter::DefineSymbol(Value value, bool with_name) {
  const uint32_t id = Define(value);
  const Symbol& symbol = module_.symbol(value);
  if (with_name && module_[value].detail != 0) names_.WriteText(Op::Name, {id}, symbol.name);
  Decorate(Op::Decorate, {id}, symbol.decorations);
  // A variable that holds references must say whether they alias.
  if (module_[value].op == Op::Variable && !symbol.decorations.Has(Decoration::AliasedPointer) &&
      !symbol.decorations.Has(Decoration::RestrictPointer) &&
      module_[module_.InnermostOf(value)].is_pointer()) {
    decorations_.Write(Op::Decorate, {id, static_cast<uint32_t>(Decoration::AliasedPointer)});
  }
  return id;
}

void GlobalWriter::DecorateWithFlags(uint32_t id, uint16_t flags) {
  constexpr std::pair<Flag, Decoration> kDecorations[] = {{kPrecise, Decoration::NoContraction},
                                                          {kRelaxed, Decoration::RelaxedPrecision},
                                                          {kNonUniform, Decoration::NonUniform}};
  for (const auto& [flag, decoration] : kDecorations) {
    if ((flags & flag) != 0)
      decorations_.Write(Op::Decorate, {id, static_cast<uint32_t>(decoration)});
  }
}

void GlobalWriter::Decorate(Op op, List<uint32_t> target, const Decorations& decorations) {
  for (const Decorations::Entry& entry : decorations) {
    const uint32_t words[] = {static_cast<uint32_t>(entry.kind), entry.value.value_or(0)};
    decorations_.Write(op, target, {words, entry.value ? 2U : 1U});
  }
}

void GlobalWriter::AppendOperands(std::vector<uint32_t>& words, Op op, std::span<const Value> args,
                                  std::span<const uint32_t> literals) {
  if (op == Op::CooperativeMatrixLengthNV) return words.push_back(Id(module_.TypeOf(args[0])));
  size_t arg = 0;
  size_t literal = 0;
  for (const char* shape = GrammarOf(op).operands; *shape != '\0'; ++shape) {
    // A memory-access mask comes last, and its literals before its values.
    const bool takes_all = *shape != 'v' && *shape != 'l';
    if (*shape != 'v' && *shape != 'V') {
      const size_t end = takes_all ? literals.size() : std::min(literal + 1, literals.size());
      while (literal < end) words.push_back(literals[literal++]);
    }
    if (*shape != 'l' && *shape != 'L') {
      const size_t end = takes_all ? args.size() : std::min(arg + 1, args.size());
      while (arg < end) words.push_back(Id(args[arg++]));
    }
  }
}

void GlobalWriter::WriteInstruction(Section& section, Value value, uint32_t id) {
  const Instruction& instruction = module_[value];
  const OpGrammar& grammar = GrammarOf(instruction.op);
  // What the instruction needs is declared first, as that may go into the same section.
  const uint32_t type = grammar.has_type ? Id(instruction.type) : 0;
  if (&section == &globals_) {
    for (const Value arg : instruction.args) Id(arg);
  }
  std::vector<uint32_t>& words = section.words;
  const size_t start = words.size();
  words.push_back(0);
  if (grammar.has_type) words.push_back(type);
  if (grammar.has_result) words.push_back(id);
  Op op = instruction.op;
  std::span<const uint32_t> literals = instruction.literals;
  if (grammar.glsl_number != 0) {
    words.push_back(Import("GLSL.std.450"));
    words.push_back(grammar.glsl_number);
  } else if (op == Op::FunctionCall) {
    words.push_back(Id(module_.CalleeOf(value)));
  } else if (op == Op::Variable) {
    words.push_back(static_cast<uint32_t>(module_.StorageOf(value)));
  } else if (op == Op::SpecConstantOp) {
    words.push_back(literals[0]);
    op = OpFromSpirv(literals[0]);
    literals = literals.subspan(1);
  }
  AppendOperands(words, op, instruction.args, literals);
  words[start] = FirstWord(instruction.op, words.size() - start);
}

Section GlobalWriter::EntryPoint() {
  Section section;
  std::vector<uint32_t> interface;
  for (const Value global : module_.globals) {
    if (module_[global].op != Op::Variable || out_.value_ids[global] == 0) continue;
    const StorageClass storage = module_.StorageOf(global);
    if (module_.spirv_version >= 0x10400 || storage == StorageClass::Input ||
        storage == StorageClass::Output) {
      interface.push_back(Id(global));
    }
  }
  const uint32_t entry = Id(module_.entry);
  section.WriteText(Op::EntryPoint, {static_cast<uint32_t>(ModelOf(module_)), entry}, "main",
                    interface);
  for (const Mode& mode : module_.modes) {
    std::vector<uint32_t> operands = mode.literals;
    for (const Value arg : mode.args) operands.push_back(Id(arg));
    section.Write(mode.args.empty() ? Op::ExecutionMode : Op::ExecutionModeId,
                  {entry, static_cast<uint32_t>(mode.kind)}, operands);
  }
  return section;
}

void GlobalWriter::Finish(const Section& functions) {
  constexpr uint32_t kLogical = 0, kPhysicalStorageBuffer64 = 5348, kGlsl450 = 1, kVulkan = 3;
  const Section entry = EntryPoint();
  Section head;
  head.words = {0x07230203, module_.spirv_version, 0, bound_, 0};
  for (const Capability capability : module_.capabilities) {
    head.Write(Op::Capability, {static_cast<uint32_t>(capability)});
  }
  for (const std::string& extension : module_.extensions)
    head.WriteText(Op::Extension, {}, extension);
  imports_.Write(Op::MemoryModel,
                 {module_.Has(Capability::PhysicalStorageBufferAddresses) ? kPhysicalStorageBuffer64
                                                                          : kLogical,
                  module_.Has(Capability::VulkanMemoryModel) ? kVulkan : kGlsl450});
  out_.words = std::move(head.words);
  const std::initializer_list<const Section*> sections = {
      &imports_, &entry, &strings_, &names_, &decorations_, &globals_, &functions};
  size_t size = out_.words.size();
  for (const Section* section : sections) size += section->words.size();
  out_.words.reserve(size);
  for (const Section* section : sections) {
    out_.words.insert(out_.words.end(), section->words.begin(), section->words.end());
  }
}

}  // namespace glsl_link::codegen
