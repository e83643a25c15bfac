// Writes all that stands outside functions, each thing when its id is first asked for.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "codegen/spirv/writer.h"

namespace glsl_link::codegen {

class Section {
 public:
  Section() { words.reserve(256); }

  void Write(ir::Op op, ir::List<uint32_t> operands, ir::List<uint32_t> more = {});
  void WriteText(ir::Op op, ir::List<uint32_t> operands, std::string_view text,
                 ir::List<uint32_t> more = {});

  std::vector<uint32_t> words;
};

class GlobalWriter {
 public:
  GlobalWriter(const ir::Module& module, const WriterOptions& options, SpirvModule& out);

  uint32_t NewId() { return bound_++; }
  uint32_t Id(ir::Type type);
  uint32_t Id(ir::Value value);  // A value in a function must have been defined.
  uint32_t Id(ir::FunctionId function);
  uint32_t Id(const ir::SourceFile* file);
  uint32_t FunctionTypeId(const ir::Function& function);
  uint32_t UndefId(ir::Type type);

  // Gives `value` a new id, with its flags as decorations.
  uint32_t Define(ir::Value value);
  uint32_t DefineSymbol(ir::Value value, bool with_name);
  void DecorateWithFlags(uint32_t id, uint16_t flags);
  void WriteInstruction(Section& section, ir::Value value, uint32_t id);

  void Finish(const Section& functions);

 private:
  uint32_t UintType();
  uint32_t UintConstant(uint32_t value);
  uint32_t DeclareType(ir::Type type);
  std::vector<uint32_t> TypeOperands(const ir::TypeInfo& info);
  void DeclareReferences();
  uint32_t DeclareValue(ir::Value value);
  uint32_t Import(std::string_view set);
  void AppendOperands(std::vector<uint32_t>& words, ir::Op op, std::span<const ir::Value> args,
                      std::span<const uint32_t> literals);
  void Decorate(ir::Op op, ir::List<uint32_t> target, const ir::Decorations& decorations);
  Section EntryPoint();

  const ir::Module& module_;
  SpirvModule& out_;
  uint32_t bound_ = 1;
  Section imports_, strings_, names_, decorations_, globals_;
  ir::FunctionMap<uint32_t> function_ids_;
  ir::TypeMap<uint32_t> undef_ids_;
  uint32_t uint_type_ = 0;
  uint32_t type_depth_ = 0;
  std::vector<ir::Type> unfinished_references_;
  std::unordered_map<uint32_t, uint32_t> uint_constants_;
  std::map<std::vector<uint32_t>, uint32_t> function_types_;
  std::map<std::string_view, uint32_t> import_ids_, file_ids_;
};

}  // namespace glsl_link::codegen
