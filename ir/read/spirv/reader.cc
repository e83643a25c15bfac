#include "ir/read/spirv/reader.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "ir/importer.h"
#include "ir/read/spirv/region_reader.h"

namespace glsl_link::ir {
namespace spirv {
namespace {

constexpr uint32_t kMaxBound = 0x3fffff;  // SPIR-V's universal limit.

Stage StageFor(ExecutionModel model) {
  switch (model) {
    case ExecutionModel::Vertex:
      return Stage::kVertex;
    case ExecutionModel::TessellationControl:
      return Stage::kTessControl;
    case ExecutionModel::TessellationEvaluation:
      return Stage::kTessEvaluation;
    case ExecutionModel::Geometry:
      return Stage::kGeometry;
    case ExecutionModel::Fragment:
      return Stage::kFragment;
    case ExecutionModel::GLCompute:
      return Stage::kCompute;
    case ExecutionModel::TaskNV:
    case ExecutionModel::TaskEXT:
      return Stage::kTask;
    case ExecutionModel::MeshNV:
    case ExecutionModel::MeshEXT:
      return Stage::kMesh;
    default:
      Unsupported("the stage " + std::string(Name(model)));
  }
}

class ModuleReader {
 public:
  ModuleReader(uint32_t bound, const SourceFile* file, const FileFinder& find_file)
      : ids_(module_, bound), block_reader_(module_, ids_), find_file_(find_file) {
    block_reader_.position.file = file;
  }

  std::vector<Module> Run(uint32_t version, Words words) {
    module_.spirv_version = version;

    while (!words.empty()) {
      const RawInstruction instruction = TakeInstruction(words);
      if (instruction.op == Op::Function) {
        ReadFunction(instruction.operands, words);
      } else if (instruction.op == Op::TypeForwardPointer) {
        ReadForwardPointer(instruction.operands, words);
      } else {
        ReadGlobalInstruction(instruction);
      }
    }
    if (defined_.size() != module_.functions.size()) Malformed("a call has no callee");
    module_.functions = std::move(defined_);
    std::vector<Module> stages;
    for (const EntryPoint& entry : entries_) {
      Enter(entry);
      if (entries_.size() > 1) stages.push_back(CopyStage(entry));
    }
    if (stages.empty()) stages.push_back(std::move(module_));
    return stages;
  }

 private:
  struct EntryPoint {
    Stage stage;
    uint32_t function;
    Words interface;
  };

  void ReadGlobalInstruction(RawInstruction instruction) {
    auto [op, operands] = instruction;
    switch (op) {
      case Op::Capability:
        if (const Capability capability{operands.Take()}; capability != Capability::Linkage) {
          module_.Require(capability);
        }
        return;
      case Op::Extension:
        return module_.RequireExtension(operands.TakeString());
      case Op::EntryPoint:
        entries_.push_back({StageFor(ExecutionModel{operands.Take()}), operands.Take()});
        operands.TakeString();
        entries_.back().interface = operands;
        return;
      case Op::ExecutionMode:
      case Op::ExecutionModeId:
        return modes_.push_back(instruction);
      case Op::Name:
      case Op::String:
      case Op::ExtInstImport:
        return ReadText(op, operands);
      case Op::MemberName:
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString:
      case Op::MemberDecorate:
      case Op::MemberDecorateString:
        return ids_.Annotate(instruction);

      case Op::Line:
        if (const SourceFile* file = ids_[operands.Take()].file) {
          block_reader_.position = {file, operands.Take(), operands.Take()};
        }
        return;
      case Op::Nop:
      case Op::NoLine:
      case Op::MemoryModel:
      case Op::Source:
      case Op::SourceContinued:
      case Op::SourceExtension:
      case Op::ModuleProcessed:
      case Op::TypeFunction:
      case Op::ExtInst:  // Only debug information stands outside functions.
        return;
      default:
        if (Name(op).starts_with("Type")) return ReadType(op, operands);
        return ReadGlobalValue(op, operands);
    }
  }

  void ReadText(Op op, Words operands) {
    Ids::Entry& entry = ids_[operands.Take()];
    entry.name = operands.TakeString();
    if (op != Op::Name) entry.text_op = op;
    if (op == Op::String) entry.file = find_file_(entry.name);
  }

  // A reference is known by its block's name.
  void ReadForwardPointer(Words forward, Words ahead) {
    const uint32_t id = forward.Take();
    while (ids_[id].pointee == 0) {
      auto [op, operands] = TakeInstruction(ahead);
      if (op != Op::TypePointer) continue;
      const std::span<const uint32_t> pointer = operands.Take(3);
      ids_[pointer[0]].pointee = pointer[2];
    }
    std::string name(ids_[ids_[id].pointee].name);
    if (name.empty()) name = "Reference";
    while (!reference_names_.insert(name).second) name += "_" + std::to_string(id);
    ids_[id].type = module_.types.Reference(name);
  }

  void ReadType(Op op, Words operands) {
    const uint32_t id = operands.Take();
    const auto take_type = [&] { return ids_.TypeOf(operands.Take()); };
    const auto take_byte = [&] { return static_cast<uint8_t>(operands.Take()); };
    TypeInfo info{.op = op};
    if (info.is_int() || info.is_float()) {
      info.bits = take_byte();
      info.is_signed = info.is_int() && operands.Take() != 0;
      if (info.bits < 8 || info.bits > 64) Malformed("a number has an impossible width");
    } else if (info.is_struct()) {
      while (!operands.empty()) info.members.push_back({take_type()});
    } else if (info.is_pointer()) {
      info.storage = StorageClass{operands.Take()};
      info.element = take_type();
      if (ids_[id].type) return module_.types.SetPointee(ids_[id].type, info.element);
    } else if (!operands.empty()) {
      if (GrammarOf(op).operands[0] != 'v') Unsupported("the type Op" + std::string(Name(op)));
      info.element = take_type();
    }
    if (info.is_vector() || info.is_matrix()) {
      info.count = operands.Take();
      if (info.count < 2 || info.count > 4) Unsupported("a vector or a matrix of that size");
    } else if (op == Op::TypeImage) {
      info.image = {Dim{operands.Take()}, take_byte(), take_byte() != 0,
                    take_byte() != 0,     take_byte(), ImageFormat{operands.Take()}};
    } else {
      while (!operands.empty()) info.sizes.push_back(ids_.ValueOf(operands.Take()));
    }
    if (op == Op::TypeArray && info.sizes.size() == 1) {
      if (const std::optional<uint64_t> length = module_.BitsOf(info.sizes[0])) {
        info.count = static_cast<uint32_t>(*length);
        info.sizes.clear();
      }
    }
    ids_.DescribeType(id, info);
    ids_[id].type = module_.types.Intern(std::move(info));
  }

  void ReadGlobalValue(Op op, Words words) {
    if (op != Op::Variable && op != Op::Undef && !Is(op, kConstant) && !Is(op, kSpecConstant)) {
      Unsupported("Op" + std::string(Name(op)) + " outside a function");
    }
    const Type type = ids_.TypeOf(words.Take());
    const uint32_t id = words.Take();
    const uint32_t computed = op == Op::SpecConstantOp ? words.Take() : 0;
    operands_.Take(computed != 0 ? OpFromSpirv(computed) : op, words,
                   [&](uint32_t arg) { return ids_.ValueOf(arg); });
    auto& [args, literals] = operands_;
    if (computed != 0) literals.insert(literals.begin(), computed);
    if (op == Op::Variable) literals.clear();
    if (op == Op::Variable && !module_[type].is_pointer()) Malformed("a variable is no pointer");
    if ((op == Op::Constant || op == Op::SpecConstant) &&
        literals.size() != (module_[type].bits + 31U) / 32) {
      Malformed("a constant has the wrong width");
    }

    TypeInfo annotations;
    if (op != Op::Variable) ids_.DescribeType(id, annotations);
    const bool is_size = annotations.decorations.built_in() == BuiltIn::WorkgroupSize;
    if (op == Op::Variable ||
        (Is(op, kSpecConstant) && (is_size || annotations.decorations.Has(Decoration::SpecId)))) {
      const Value global = module_.globals.emplace_back(module_.Add(op, type, args, literals));
      module_[global].position = block_reader_.position;
      return ids_.DescribeSymbol(id, global);
    }
    ids_[id].value =
        op == Op::ConstantNull ? module_.Zero(type) : module_.Intern(op, type, args, literals);
    if (is_size) workgroup_size_ = args;
  }

  void ReadFunction(Words header, Words& words) {
    const Type return_type = ids_.TypeOf(header.Take());
    const uint32_t id = header.Take();
    if (module_[ids_.FunctionOf(id)].return_type) Malformed("a function is defined twice");
    Function& function = module_[defined_.emplace_back(ids_.FunctionOf(id))];
    function = {.name = std::string(ids_[id].name),
                .return_type = return_type,
                .flags = ids_.FlagsOf(id),
                .position = block_reader_.position};
    while (true) {
      auto [op, operands] = TakeInstruction(words);
      if (op == Op::FunctionEnd) return;
      if (op == Op::Label) {
        return ReadBody(words, operands.Take(), function, module_, ids_, block_reader_);
      }
      if (op != Op::FunctionParameter) continue;
      const Value parameter = module_.Add(Op::Parameter, ids_.TypeOf(operands.Take()));
      ids_.DescribeSymbol(operands.Take(), parameter);
      function.region.parameters.push_back(parameter);
    }
  }

  void Enter(const EntryPoint& entry) {
    module_.stage = entry.stage;
    module_.entry = ids_[entry.function].function;
    if (!module_.entry) Malformed("an entry point has no function");
    module_.modes.clear();
    for (auto [op, operands] : modes_) {
      if (operands.Take() != entry.function) continue;
      Mode& mode = module_.modes.emplace_back(Mode{ExecutionMode{operands.Take()}});
      for (const uint32_t word : operands.rest()) {
        if (op == Op::ExecutionModeId) {
          mode.args.push_back(ids_.ValueOf(word));
        } else {
          mode.literals.push_back(word);
        }
      }
      // A constant that is decorated as the workgroup size overrules the mode.
      if (mode.kind != ExecutionMode::LocalSize || workgroup_size_.empty()) continue;
      mode.literals.clear();
      for (const Value size : workgroup_size_) {
        mode.literals.push_back(static_cast<uint32_t>(module_.BitsOf(size).value_or(1)));
      }
    }
  }

  Module CopyStage(const EntryPoint& entry) {
    Module stage;
    stage.stage = entry.stage;
    Importer importer(module_, stage);
    importer.ImportRequirements();
    for (const uint32_t id : entry.interface.rest()) importer.Import(ids_.ValueOf(id));
    for (const Value global : module_.globals) {
      if (Is(module_[global].op, kSpecConstant)) importer.Import(global);
    }
    stage.entry = importer.Declare(module_.entry);
    std::vector<std::pair<FunctionId, FunctionId>> pending{{module_.entry, stage.entry}};
    for (; !pending.empty(); pending = importer.TakeDeclared()) {
      for (const auto& [original, copy] : pending) importer.ImportBody(original, copy);
    }
    return stage;
  }

  Module module_;
  Ids ids_;
  BlockReader block_reader_;
  const FileFinder& find_file_;
  Operands operands_;
  std::vector<FunctionId> defined_;
  std::vector<EntryPoint> entries_;
  std::vector<RawInstruction> modes_;
  std::vector<Value> workgroup_size_;
  std::unordered_set<std::string> reference_names_;
};

}  // namespace
}  // namespace spirv

std::vector<Module> ReadSpirvStages(std::span<const uint32_t> words, const SourceFile* file,
                                    const FileFinder& find_file, Diagnostics& diagnostics) {
  try {
    if (words.size() < spirv::kHeaderWords || words[0] != spirv::kMagicNumber) {
      spirv::Malformed("it does not start with SPIR-V's header");
    }
    if (words[3] > spirv::kMaxBound) spirv::Malformed("it has too many ids");
    return spirv::ModuleReader(words[3], file, find_file)
        .Run(words[1], spirv::Words(words.subspan(spirv::kHeaderWords)));
  } catch (spirv::ReadError& error) {
    diagnostics.Error(error.rule, {file}, std::move(error.text));
    return {};
  }
}

std::optional<Module> ReadSpirv(std::span<const uint32_t> words, const SourceFile* file,
                                const FileFinder& find_file, Diagnostics& diagnostics) {
  std::vector<Module> stages = ReadSpirvStages(words, file, find_file, diagnostics);
  if (stages.empty()) return std::nullopt;
  return std::move(stages.front());
}

}  // namespace glsl_link::ir
