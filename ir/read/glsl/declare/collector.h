// Builds a file's Declarations: from what the parser meets, and then from the finished tree.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/declarations.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/preprocess/tokenized_source.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

class Collector {
 public:
  // What the tree does not keep of a global.
  struct Note {
    size_t token = 0;
    bool has_initializer = false;
    const glslang::TIntermConstantUnion* initial_value = nullptr;  // Of a variable that can change.
    glslang::TLayoutPacking packing = glslang::ElpNone;
  };

  Collector(const TokenizedSource& source, Report& report) : source_(source), report_(report) {}

  // Later notes of one variable are dropped.
  void NoteGlobal(const glslang::TSymbol& symbol, const Note& note);
  void NoteFunction(const glslang::TFunction& function, size_t token, bool is_definition);
  void NoteStageQualifiers(const glslang::TShaderQualifiers& qualifiers, bool is_output,
                           size_t token);
  void NoteStageQualifier(std::string name, std::string value, size_t token);
  void NoteDerivative(size_t token);  // In a compute shader.
  void NotePrecisionStatement(size_t token) { precision_statements_.push_back(token); }

  // For the messages. Null if the declaration is not at file scope.
  Position PositionOf(const glslang::TFunction& function) const;
  Position EarlierDeclaration(const glslang::TSymbol* variable, std::string_view name) const;

  // For FindUses. The first gives null for a local, and a pointer that is good until its next call.
  Global* FindGlobal(glslang::TIntermSymbol& symbol);
  void NoteCall(std::string_view caller, const glslang::TIntermAggregate& call);

  // Adds the globals, their uses and the calls. It then leaves `tree` ready for GlslangToSpv:
  // each implicitly sized array has a size, and each function that is called has a definition.
  void Finish(std::span<glslang::TSymbol* const> globals, glslang::TIntermediate& tree);
  void RemoveUnreachableFunctions(glslang::TIntermediate& tree);

  Declarations declarations;
  bool needs_aggregate_copies = false;  // See CopyAggregates.

 private:
  // glslang changes the high bits of a built-in's id when it is redeclared.
  static long long IdOf(long long id) { return id & glslang::TSymbolTable::uniqueIdMask; }

  Global& AddGlobal(long long id, const glslang::TString& name, const glslang::TType& type);
  Position FindDefaultPrecision(const Global& global, size_t token) const;

  const TokenizedSource& source_;
  Report& report_;
  std::unordered_map<long long, Note> notes_;
  std::unordered_map<long long, uint32_t> globals_by_id_;
  std::vector<const glslang::TType*> global_types_;
  std::unordered_map<std::string_view, uint32_t> functions_by_name_;
  std::vector<glslang::TIntermAggregate*> stand_ins_;  // For each function, until it is called.
  std::vector<TIntermNode*> needed_stand_ins_;
  std::vector<TIntermNode*> built_in_uses_;  // The first of each that no declaration names.
  std::unordered_set<uint64_t> calls_;       // Pairs of a caller and a callee.
  std::vector<size_t> precision_statements_;
};

}  // namespace glsl_link::ir::glsl
