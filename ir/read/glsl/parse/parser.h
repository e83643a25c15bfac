// glslang's parser, fed with our tokens.
//
// Its grammar calls the members of TParseContext. Parser overrides those that are virtual, and
// hooks some that are not (hook.h). Its definitions are in a file for each concern.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/read/glsl/built_ins/symbol_table.h"
#include "ir/read/glsl/compile.h"
#include "ir/read/glsl/declare/collector.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/hook.h"
#include "ir/read/glsl/parse/block_cutter.h"
#include "ir/read/glsl/parse/recovery.h"
#include "ir/read/glsl/parse/scanner.h"
#include "ir/read/glsl/parse/size_limits.h"
#include "ir/read/glsl/parse/wording.h"
#include "ir/read/glsl/preprocess/tokenized_source.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

// Needs a PoolScope. Leaves in `tree` what GlslangToSpv can translate, unless `report` has failed.
Declarations Parse(const TokenizedSource& source, const CompileOptions& options,
                   glslang::TIntermediate& tree, Recovery& recovery, Report& report);

class Parser final : public glslang::TParseContext {
 public:
  Parser(const TokenizedSource& source, const CompileOptions& options, SymbolTable& symbols,
         glslang::TIntermediate& tree, TInfoSink& log, Recovery& recovery, Report& report);
  Declarations Run();

  int Lex(YYSTYPE& value);  // The grammar's next token.

 private:
  using Location = glslang::TSourceLoc;
  using Expression = glslang::TIntermTyped;

  struct Word {
    std::string_view name;  // As glslang knows it. Empty unless the source has it as an identifier.
    int donor = 0;          // See SymbolTable::DonorOf.
    bool is_plain = false;  // See Scanner::Identifier.
    // Its declaration is missing or faulty, and that has been reported.
    bool is_distrusted = false;
  };

  // parser.cc: before and after the parse.
  void DeclareNamedVariables();
  void FinishTree();
  void TrackRequalifiedBuiltIns();

  // scanner.cc: from our tokens to the grammar's.
  void ApplyDirectives();
  bool ApplyRepair();
  int LexIdentifier(YYSTYPE& value, const Token& token);
  int LexNumber(YYSTYPE& value, const Token& token);
  int LexPunctuation(const Token& token);

  // features.cc: what the version, the extensions and the pragmas allow.
  GLSL_LINK_HOOK(void, ProfileRequires, const Location& location, int profiles, int lowest_version,
                 const char* extension, const char* feature);
  GLSL_LINK_HOOK(void, ProfileRequiresAny, const Location& location, int profiles,
                 int lowest_version, int count, const char* const extensions[],
                 const char* feature);
  glslang::TExtensionBehavior getExtensionBehavior(const char* extension) override;
  void updateExtensionBehavior(const char* extension,
                               glslang::TExtensionBehavior behavior) override;
  void requireExtensions(const Location& location, int count, const char* const extensions[],
                         const char* feature) override;
  void requireSpv(const Location& location, const char* feature) override;
  void checkDeprecated(const Location&, int, int, const char*) override {}
  void fullIntegerCheck(const Location& location, const char* feature) override;
  void Enable(const Backport& backport, const char* behavior);
  void ApplyExtension(const Directive& directive);
  void ApplyPragma(const Directive& directive);
  void ReportUnavailable(const Directive& directive);
  void ReportMissingFeature(const Location& location, const char* feature, int lowest_version,
                            std::span<const char* const> extensions);
  bool IsBackported(std::string_view feature) const;

  // declaration_hooks.cc: checks that glslang lacks, and what the collector needs to know.
  GLSL_LINK_HOOK(glslang::TFunction*, HandleFunctionDeclarator, const Location& location,
                 glslang::TFunction& function, bool is_prototype);
  GLSL_LINK_HOOK(TIntermNode*, DeclareVariable, const Location& location, glslang::TString& name,
                 const glslang::TPublicType& type, glslang::TArraySizes* sizes,
                 Expression* initializer);
  GLSL_LINK_HOOK(void, DeclareBlock, const Location& location, glslang::TTypeList& members,
                 const glslang::TString* instance, glslang::TArraySizes* sizes);
  GLSL_LINK_HOOK(void, UpdateStandaloneQualifierDefaults, const Location& location,
                 const glslang::TPublicType& type);
  GLSL_LINK_HOOK(void, StructArrayCheck, const Location& location, const glslang::TType& type);
  GLSL_LINK_HOOK(void, ArraySizeCheck, const Location& location, Expression* expression,
                 glslang::TArraySize& size, const char* what);
  const char* FindVariableFault(const glslang::TPublicType& type, const glslang::TArraySizes* sizes,
                                Expression* initializer) const;
  TIntermNode* DeclareGlobal(const Location& location, glslang::TString& name,
                             const glslang::TPublicType& type, glslang::TArraySizes* sizes,
                             Expression* initializer);
  void CheckMemberNames(const glslang::TTypeList& members);
  const char* FindBlockFault(const glslang::TTypeList& members, const glslang::TString* instance);
  void CheckOverlap(const glslang::TTypeList& members);
  void CheckInterfaceMembers(const glslang::TTypeList& members);
  glslang::TLayoutPacking ChoosePacking(bool has_offsets);

  // expression_hooks.cc: where glslang gives a wrong result, crashes or is slow.
  GLSL_LINK_HOOK(Expression*, HandleFunctionCall, const Location& location,
                 glslang::TFunction* call, TIntermNode* arguments);
  GLSL_LINK_HOOK(Expression*, HandleBinaryMath, const Location& location, const char* sign,
                 glslang::TOperator op, Expression* left, Expression* right);
  GLSL_LINK_HOOK(Expression*, AddAssign, const Location& location, glslang::TOperator op,
                 Expression* left, Expression* right);
  GLSL_LINK_HOOK(Expression*, HandleDotDereference, const Location& location, Expression* base,
                 const glslang::TString& field);
  GLSL_LINK_HOOK(Expression*, HandleBracketDereference, const Location& location, Expression* base,
                 Expression* index);
  GLSL_LINK_HOOK(void, WrapupSwitchSubsequence, glslang::TIntermAggregate* statements,
                 TIntermNode* label);
  bool lValueErrorCheck(const Location& location, const char* sign, Expression* place) override;
  void RequireArithmetic(const Location& location, const Expression& operand);
  bool CheckReferent(const Location& location, const Expression& operand);
  Expression* Construct(const Location& location, glslang::TFunction& call, TIntermNode* arguments);
  Expression* Ftransform(const Location& location);
  Expression* FitDerivative(const Location& location, Expression* call);
  void NoteDerivatives(const Location& location, Expression& call);

  // intrinsics.cc: the checks that GL_EXT_spirv_intrinsics lacks.
  GLSL_LINK_HOOK(glslang::TSpirvRequirement*, MakeSpirvRequirement, const Location& location,
                 const glslang::TString& name, const glslang::TIntermAggregate* strings,
                 const glslang::TIntermAggregate* numbers);
  void CheckDespiteIntrinsics(const Location& location, const glslang::TSymbol& symbol);

  // messages.cc: from glslang's complaints to diagnostics, each fault once.
  void error(const Location& location, const char* reason, const char* subject, const char* format,
             ...) override;
  void warn(const Location& location, const char* reason, const char* subject, const char* format,
            ...) override;
  void ReportComplaint(size_t token, Complaint complaint);
  size_t TokenAt(const Location& location) const;
  Position PositionAt(const Location& location) const;
  bool ReportLaterKeyword(size_t token);
  void ReportUnknownType(size_t token);
  void ReportUndeclared(size_t token, std::string_view name);
  void ReportBadCall(size_t close, bool is_ambiguous);
  std::string NearMiss(std::string_view name, bool is_type);
  bool IsAllowed(const Complaint& complaint) const;
  bool IsFollowOn(size_t token);
  void Distrust(size_t token);

  // syntax_errors.cc: what to say when the grammar stops, and how to go on (recovery.h).
  GLSL_LINK_HOOK(void, ParserError, const char* message);
  std::optional<size_t> FindUnknownType(size_t token);
  bool ReportMissingSemicolon(size_t token, std::string_view expected);
  void ReportUnexpected(size_t token, std::string_view expected);
  void RepairByOmission(size_t token);

  const TokenizedSource& source_;
  const CompileOptions& options_;
  SymbolTable& symbols_;
  Recovery& recovery_;
  Report& report_;
  Collector collector_{source_, report_};
  SizeLimits size_limits_{report_};
  BlockCutter block_cutter_{*this};
  Scanner scanner_{*this};

  std::vector<Word> words_;
  std::vector<std::string_view> built_in_names_;
  std::vector<std::string> enabled_extensions_;
  std::vector<const Backport*> backports_;
  // Each label with its switch.
  std::set<std::pair<const glslang::TIntermSequence*, int64_t>> case_labels_;
  std::set<long long> written_opaque_parameters_;  // See CopyWrittenMembers.

  size_t next_token_ = 0;
  size_t next_directive_ = 0;
  size_t next_repair_ = 0;
  size_t line_start_ = 0;  // The first token of the current line.
  // The numbers, from 1, of the last two tokens that were neither keywords nor types.
  size_t last_plain_names_[2] = {};
  size_t faulty_statement_ = SIZE_MAX;  // The first token of the last one that had an error.
  int inserted_token_ = 0;              // Of the grammar, to be given next.
  bool closes_body_ = false;            // Whether the next ';' ends a body that was given a '{'.
  bool has_given_token_ = false;
  bool at_reserved_word_ = false;

  // What is being worked on, for the messages.
  const Directive* directive_ = nullptr;
  const glslang::TFunction* call_ = nullptr;
  size_t call_end_ = 0;                                // The ')' of `call_`.
  const glslang::TFunction* last_function_ = nullptr;  // Of the last definition.
  const Expression* indexed_ = nullptr;
};

}  // namespace glsl_link::ir::glsl
