// Writes the data that table.h describes. Usage: generate_table OUTPUT.cc
#include "ir/read/glsl/glslang.h"
// The rest of glslang's headers rely on the one above.
#include <glslang/Include/InitializeGlobals.h>
#include <glslang/MachineIndependent/Initialize.h>
#include <glslang/MachineIndependent/ScanContext.h>
#include <glslang/MachineIndependent/preprocessor/PpContext.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "ir/limit_table.h"
#include "ir/read/glsl/built_ins/missing.h"
#include "ir/read/glsl/built_ins/table.h"

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

constexpr uint8_t kAllStages = 0xFF;
constexpr uint8_t kFragmentStage = 1 << static_cast<int>(Stage::kFragment);

[[noreturn]] void Fail(const char* what, const char* detail) {
  std::fprintf(stderr, "%s: %s\n", what, detail);
  std::exit(1);
}

// These open up what glslang keeps to itself.
struct OpenTable : TSymbolTable {
  using TSymbolTable::table;
};
struct OpenLevel : TSymbolTableLevel {
  static const auto& SymbolsOf(const TSymbolTableLevel& level) { return level.*&OpenLevel::level; }
};
struct OpenContext : TParseContext {
  using TParseContext::extensionBehavior;
  using TParseContext::TParseContext;
};
struct OpenBuiltIns : TBuiltIns {
  using TBuiltIns::commonBuiltins;
  using TBuiltIns::stageBuiltins;
};

TOperator OperatorOf(const TFunction& function) {
  return function.getBuiltInOp() != EOpNull ? function.getBuiltInOp()
                                            : MissingOperator(View(function.getName()));
}

class TableWriter {
 public:
  TableWriter() { String(""); }

  void SetFlavor(const Flavor& flavor) { flavor_ = FlavorBit(flavor.version, flavor.dialect); }
  void AddLevel(const OpenTable& table, uint8_t level, uint8_t stages);
  void Add(std::string_view name, BuiltInSymbol symbol);
  int32_t Record(const std::vector<int32_t>& record);
  void Write(std::FILE* file) const;

 private:
  using Key = std::tuple<BuiltInSymbol::Kind, uint8_t, uint32_t, uint32_t>;

  int32_t String(std::string_view text);
  int32_t Extensions(int count, const char* const* names);
  int32_t Qualifier(const TType& type);
  int32_t Type(const TType& type);
  int32_t Function(const TFunction& function);
  int32_t Variable(const TVariable& variable);

  uint64_t flavor_ = 0;
  std::string strings_;
  std::vector<int32_t> records_;
  std::map<std::string, int32_t, std::less<>> string_offsets_;
  std::map<std::vector<int32_t>, int32_t> record_offsets_;
  // For each name and symbol, the flavors that have it in each stage.
  std::map<std::string, std::map<Key, std::array<uint64_t, kStageCount>>> symbols_;
};

int32_t TableWriter::String(std::string_view text) {
  const auto [entry, is_new] = string_offsets_.emplace(text, strings_.size());
  if (is_new) strings_.append(text).push_back('\0');
  return entry->second;
}

int32_t TableWriter::Record(const std::vector<int32_t>& record) {
  const auto [entry, is_new] = record_offsets_.try_emplace(record, records_.size());
  if (is_new) records_.insert(records_.end(), record.begin(), record.end());
  return entry->second;
}

int32_t TableWriter::Extensions(int count, const char* const* names) {
  std::vector<int32_t> record = {count};
  for (int index = 0; index < count; ++index) record.push_back(String(names[index]));
  return Record(record);
}

int32_t TableWriter::Qualifier(const TType& type) {
  TType original;
  original.getQualifier() = type.getQualifier();
  original.getQualifier().smooth = false;  // It is the default, and no source has written it.
  TType copy;
  std::vector<int32_t> record;
#define X(field) record.push_back(copy.getQualifier().field = original.getQualifier().field);
  GLSL_LINK_QUALIFIER_FIELDS(X)
#undef X
  if (copy.getCompleteString() != original.getCompleteString()) {
    Fail("GLSL_LINK_QUALIFIER_FIELDS lacks a field of", original.getCompleteString().c_str());
  }
  return Record(record);
}

int32_t TableWriter::Type(const TType& type) {
  TSampler sampler;
  sampler.clear();
  if (type.getBasicType() == EbtSampler) sampler = type.getSampler();
#define X(field) sampler.field,
  std::vector<int32_t> record = {type.getBasicType(),  type.getVectorSize(),
                                 type.getMatrixCols(), type.getMatrixRows(),
                                 type.isCoopMat(),     Record({GLSL_LINK_SAMPLER_FIELDS(X)}),
                                 Qualifier(type)};
#undef X
  const int dimensions = type.isArray() ? type.getArraySizes()->getNumDims() : 0;
  record.push_back(dimensions);
  for (int index = 0; index < dimensions; ++index)
    record.push_back(type.getArraySizes()->getDimSize(index));

  const TTypeList none;
  const TTypeList& members =
      type.isStruct() && type.getStruct() != nullptr ? *type.getStruct() : none;
  record.push_back(String(members.empty() ? "" : View(type.getTypeName())));
  record.push_back(static_cast<int32_t>(members.size()));
  for (const TTypeLoc& member : members) {
    record.insert(record.end(), {String(View(member.type->getFieldName())), Type(*member.type)});
  }
  return Record(record);
}

int32_t TableWriter::Function(const TFunction& function) {
  const int count = function.getNumExtensions();
  std::vector<int32_t> record = {OperatorOf(function),
                                 Extensions(count, count > 0 ? function.getExtensions() : nullptr),
                                 Type(function.getType()), function.getParamCount()};
  for (int index = 0; index < function.getParamCount(); ++index)
    record.push_back(Type(*function[index].type));
  return Record(record);
}

int32_t TableWriter::Variable(const TVariable& variable) {
  const int count = variable.getNumExtensions();
  const TConstUnionArray& values = variable.getConstArray();
  std::vector<int32_t> record = {
      String(IsAnonymous(variable.getName()) ? "" : View(variable.getName())),
      variable.isUserType(), Extensions(count, count > 0 ? variable.getExtensions() : nullptr),
      Type(variable.getType()), values.size()};
  for (int index = 0; index < values.size(); ++index) record.push_back(values[index].getIConst());
  const int members =
      variable.hasMemberExtensions() ? static_cast<int>(variable.getType().getStruct()->size()) : 0;
  record.push_back(members);
  for (int member = 0; member < members; ++member) {
    record.push_back(
        Extensions(variable.getNumMemberExtensions(member), variable.getMemberExtensions(member)));
  }
  return Record(record);
}

void TableWriter::Add(std::string_view name, BuiltInSymbol symbol) {
  String(name);
  auto& flavors =
      symbols_[std::string(name)][{symbol.kind, symbol.level, symbol.record, symbol.parameters}];
  for (size_t stage = 0; stage < kStageCount; ++stage) {
    if ((symbol.stages >> stage & 1) != 0) flavors[stage] |= flavor_;
  }
}

void TableWriter::AddLevel(const OpenTable& table, uint8_t level, uint8_t stages) {
  for (const auto& [key, found] : OpenLevel::SymbolsOf(*table.table[level])) {
    BuiltInSymbol symbol{.kind = BuiltInSymbol::kVariable, .stages = stages, .level = level};
    if (const TFunction* function = found->getAsFunction()) {
      if (OperatorOf(*function) == EOpNull) continue;
      symbol.kind = BuiltInSymbol::kFunction;
      symbol.record = Function(*function);
      symbol.parameters = String(View(key).substr(key.find('(') + 1));
    } else if (const TAnonMember* member = found->getAsAnonMember()) {
      symbol.record = Variable(member->getAnonContainer());
    } else {
      symbol.record = Variable(*found->getAsVariable());
    }
    Add(View(found->getName()), symbol);
  }
}

void TableWriter::Write(std::FILE* file) const {
  std::ostringstream names;
  std::ostringstream symbols;
  size_t count = 0;
  for (const auto& [name, overloads] : symbols_) {
    const size_t first = count;
    for (const auto& [key, flavors_by_stage] : overloads) {
      std::map<uint64_t, int> stages_by_flavors;
      for (size_t stage = 0; stage < kStageCount; ++stage)
        stages_by_flavors[flavors_by_stage[stage]] |= 1 << stage;
      stages_by_flavors.erase(0);
      const auto [kind, level, record, parameters] = key;
      for (const auto& [flavors, stages] : stages_by_flavors) {
        symbols << '{' << flavors << ',' << record << ',' << parameters << ",Kind(" << int{kind}
                << ")," << stages << ',' << int{level} << "},\n";
        ++count;
      }
    }
    names << '{' << string_offsets_.at(name) << ',' << first << ',' << count - first << "},\n";
  }
  std::ostringstream out;
  out << "#include \"ir/read/glsl/built_ins/table.h\"\nnamespace glsl_link::ir::glsl {\n"
      << "using Kind = BuiltInSymbol::Kind;\n"
      << "constexpr BuiltInName kNames[] = {\n"
      << names.str() << "};\n"
      << "constinit const std::span<const BuiltInName> kBuiltInNames = kNames;\n"
      << "const BuiltInSymbol kBuiltInSymbols[] = {\n"
      << symbols.str() << "};\n"
      << "const int32_t kBuiltInRecords[] = {\n";
  for (const int32_t word : records_) out << word << ",\n";
  out << "};\nconst char kBuiltInStrings[] =\n\"";
  for (const char character : strings_) character == '\0' ? out << "\\0\"\n\"" : out << character;
  out << "\";\n}\n";
  std::fputs(out.str().c_str(), file);
}

// Takes glslang through the steps of its own ShaderLang.cpp, for one flavor.
class FlavorReader {
 public:
  FlavorReader(const Flavor& flavor, TableWriter& writer)
      : flavor_(flavor),
        version_(flavor.version.number),
        profile_(ToGlslang(flavor.version.profile)),
        rules_(RulesOf(flavor.dialect, EShTargetSpv_1_0)),
        writer_(writer) {}

  void Read();

 private:
  bool Has(EShLanguage language) const;
  void Parse(const TString& text, EShLanguage language, TSymbolTable& table);
  void ReadLimitedBuiltIns(Stage stage, OpenTable& table);
  void ReadMacros(Stage stage);

  Flavor flavor_;
  int version_;
  EProfile profile_;
  SpvVersion rules_;
  TableWriter& writer_;
};

bool FlavorReader::Has(EShLanguage language) const {
  const bool es = profile_ == EEsProfile;
  if (language == EShLangVertex || language == EShLangFragment) return true;
  if (language == EShLangCompute) return version_ >= (es ? 310 : 420);
  if (language == EShLangTask || language == EShLangMesh) return version_ >= (es ? 320 : 450);
  if (language > EShLangCompute) return !es && version_ >= 450;
  return version_ >= (es ? 310 : 150);
}

void FlavorReader::Parse(const TString& text, EShLanguage language, TSymbolTable& table) {
  table.push();
  if (text.empty()) return;
  TInfoSink log;
  TIntermediate tree(language, version_, profile_);
  tree.setSource(EShSourceGlsl);
  TParseContext context(table, tree, true, version_, profile_, rules_, language, log, true);
  TShader::ForbidIncluder includer;
  TPpContext preprocessor(context, "", includer);
  TScanContext scanner(context);
  context.setScanContext(&scanner);
  context.setPpContext(&preprocessor);
  const char* start = text.c_str();
  size_t length = text.size();
  TInputScanner input(1, &start, &length);
  if (!context.parseShaderStrings(preprocessor, input))
    Fail("cannot parse the built-ins", log.info.c_str());
}

void FlavorReader::ReadLimitedBuiltIns(Stage stage, OpenTable& table) {
  TBuiltInResource resources{};
  int32_t next_value = kFirstLimitValue;
#define X(name, field, value) resources.field = next_value++;
  GLSL_LINK_COMPILER_LIMITS(X)
#undef X
  TBuiltIns built_ins;
  built_ins.initialize(resources, version_, profile_, rules_, ToGlslang(stage));
  Parse(built_ins.getCommonString(), ToGlslang(stage), table);
  built_ins.identifyBuiltIns(version_, profile_, rules_, ToGlslang(stage), table, resources);
}

void FlavorReader::ReadMacros(Stage stage) {
  const uint8_t stages = 1 << static_cast<int>(stage);
  TSymbolTable table;
  TInfoSink log;
  TIntermediate tree(ToGlslang(stage), version_, profile_);
  OpenContext context(table, tree, false, version_, profile_, rules_, ToGlslang(stage), log);
  context.initializeExtensionBehavior();
  for (const auto& [name, behavior] : context.extensionBehavior) {
    writer_.Add(View(name), {.kind = BuiltInSymbol::kExtension, .stages = stages});
  }
  std::string preamble;
  context.getPreamble(preamble);
  std::istringstream lines(preamble);
  std::string define;
  std::string name;
  for (int32_t value = 0; lines >> define >> name >> value;) {
    writer_.Add(name, {.record = static_cast<uint32_t>(writer_.Record({value})),
                       .kind = BuiltInSymbol::kMacro,
                       .stages = stages});
  }
}

void FlavorReader::Read() {
  writer_.SetFlavor(flavor_);
  OpenBuiltIns built_ins;
  built_ins.initialize(version_, profile_, rules_);
  AddMissingText(flavor_, built_ins.commonBuiltins, built_ins.stageBuiltins);

  // ES has other default precisions in the fragment stage, so its common built-ins differ there.
  const bool es = profile_ == EEsProfile;
  OpenTable common[2];
  Parse(built_ins.commonBuiltins, EShLangVertex, common[0]);
  if (es) Parse(built_ins.commonBuiltins, EShLangFragment, common[1]);
  // Each stage adds facts to the common symbols too, so all come before any is written.
  OpenTable tables[EShLangCount];
  for (int index = 0; index < EShLangCount; ++index) {
    const auto language = static_cast<EShLanguage>(index);
    if (!Has(language)) continue;
    tables[index].adoptLevels(common[es && language == EShLangFragment ? 1 : 0]);
    Parse(built_ins.stageBuiltins[index], language, tables[index]);
    built_ins.identifyBuiltIns(version_, profile_, rules_, language, tables[index]);
    IdentifyMissing(flavor_, tables[index]);
  }
  writer_.AddLevel(common[0], 0, es ? kAllStages & ~kFragmentStage : kAllStages);
  if (es) writer_.AddLevel(common[1], 0, kFragmentStage);

  for (size_t index = 0; index < kStageCount; ++index) {
    const auto stage = static_cast<Stage>(index);
    OpenTable& table = tables[ToGlslang(stage)];
    if (!Has(ToGlslang(stage))) {  // An extension may give it, with a later version's built-ins.
      table.adoptLevels(common[0]);
      table.push();
    }
    ReadLimitedBuiltIns(stage, table);
    writer_.AddLevel(table, 1, 1 << index);
    writer_.AddLevel(table, 2, 1 << index);
    ReadMacros(stage);
  }
}

}  // namespace
}  // namespace glsl_link::ir::glsl

int main(int argc, char** argv) {
  using namespace glsl_link::ir::glsl;
  glslang::InitializePoolIndex();
  glslang::TScanContext::fillInKeywordMap();
  TableWriter writer;
  for (const Flavor& flavor : kFlavors) {
    glslang::TPoolAllocator pool;
    glslang::SetThreadPoolAllocator(&pool);
    FlavorReader(flavor, writer).Read();
  }
  std::FILE* file = argc == 2 ? std::fopen(argv[1], "w") : nullptr;
  if (file == nullptr) Fail("usage", "generate_table OUTPUT.cc");
  writer.Write(file);
  return std::fclose(file) == 0 ? 0 : 1;
}
