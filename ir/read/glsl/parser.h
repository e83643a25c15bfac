// glslang's parser, fed with our tokens.
//
// Its virtual functions give us the diagnostics and the extensions. For the rest, a few calls of
// its grammar are hooked (see hook.h), and come to the functions below that have their names.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/read/glsl/block_cutter.h"
#include "ir/read/glsl/built_ins.h"
#include "ir/read/glsl/collector.h"
#include "ir/read/glsl/compile.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/recovery.h"
#include "ir/read/glsl/report.h"
#include "ir/read/glsl/tokenized_source.h"
#include "ir/read/glsl/type_sizes.h"
#include "ir/read/glsl/wording.h"

union YYSTYPE;

namespace glsl_link::ir::glsl {

class Scanner;

// glslang allocates from a pool, which belongs to the thread. This empties it again at its end.
class PoolScope {
 public:
  PoolScope();
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope();

  static size_t BytesInUse();
};

// Needs a PoolScope. Leaves in `tree` what GlslangToSpv can translate, unless `report` has failed.
Declarations Parse(const TokenizedSource& source, const CompileOptions& options,
                   glslang::TIntermediate& tree, Recovery& recovery, Report& report);

class Parser final : public glslang::TParseContext {
 public:
  using Location = glslang::TSourceLoc;

  Parser(const TokenizedSource& source, const CompileOptions& options, SymbolTable& symbols,
         glslang::TIntermediate& tree, TInfoSink& log, Recovery& recovery, Report& report);
  Declarations Run();

  // In scanner.cc.
  int Lex(YYSTYPE& value);

  // In hooks.cc.
  glslang::TIntermTyped* HandleFunctionCall(const Location& location, glslang::TFunction* call,
                                            TIntermNode* arguments);
  glslang::TFunction* HandleFunctionDeclarator(const Location& location,
                                               glslang::TFunction& function, bool is_prototype);
  TIntermNode* DeclareVariable(const Location& location, glslang::TString& name,
                               const glslang::TPublicType& type, glslang::TArraySizes* sizes,
                               glslang::TIntermTyped* initializer);
  void DeclareBlock(const Location& location, glslang::TTypeList& members,
                    const glslang::TString* instance, glslang::TArraySizes* sizes);
  void UpdateStandaloneQualifierDefaults(const Location& location,
                                         const glslang::TPublicType& type);
  void StructArrayCheck(const Location& location, const glslang::TType& type);
  glslang::TIntermTyped* HandleBracketDereference(const Location& location,
                                                  glslang::TIntermTyped* base,
                                                  glslang::TIntermTyped* index);
  void WrapupSwitchSubsequence(glslang::TIntermAggregate* statements, TIntermNode* label);

  // In messages.cc.
  void ParserError(const char* message);
  void error(const Location& location, const char* reason, const char* subject, const char* format,
             ...) override;
  void warn(const Location& location, const char* reason, const char* subject, const char* format,
            ...) override;

 private:
  struct Word {
    std::string_view name;  // As glslang knows it. Empty unless the source has it as an identifier.
    int donor = 0;          // See SymbolTable::DonorOf.
    bool is_plain = false;  // See Scanner::Identifier.
    bool is_distrusted =
        false;  // Its declaration is missing or faulty, and that has been reported.
  };

  // In parser.cc.
  glslang::TExtensionBehavior getExtensionBehavior(const char* extension) override;
  void updateExtensionBehavior(const char* extension,
                               glslang::TExtensionBehavior behavior) override;
  void requireExtensions(const Location& location, int count, const char* const extensions[],
                         const char* feature) override;
  void requireSpv(const Location& location, const char* feature) override;
  void checkDeprecated(const Location&, int, int, const char*) override {}
  void fullIntegerCheck(const Location& location, const char* feature) override;
  void Enable(const Backport& backport, const char* behavior);
  void FinishTree();
  void DeclareNamedVariables();
  void TrackRequalifiedBuiltIns();
  void ApplyExtension(const Directive& directive);
  void ApplyPragma(const Directive& directive);
  bool IsBackported(std::string_view feature) const;

  // In scanner.cc.
  void ApplyDirectives();
  bool ApplyRepair();
  int LexIdentifier(YYSTYPE& value, const Token& token);
  int LexNumber(YYSTYPE& value, const Token& token);

  // In hooks.cc.
  bool CheckSize(const Location& location, TypeSizes::Size size, bool is_buffer);
  void CheckMemberNames(const glslang::TTypeList& members);
  bool CheckBlock(const Location& location, const glslang::TTypeList& members,
                  const glslang::TString* instance);
  void CountMemberUses(const Token& token, const glslang::TSymbol* symbol);
  glslang::TIntermTyped* Noise(glslang::TIntermUnary& call);
  glslang::TIntermTyped* Ftransform(const Location& location);

  // In messages.cc.
  size_t TokenAt(const Location& location) const;
  Position PositionAt(const Location& location) const;
  void ReportUnavailable(const Directive& directive);
  void ReportUnknownType(size_t token);
  void ReportUndeclared(size_t token, std::string_view name);
  void ReportBadCall(size_t close, bool is_ambiguous);
  std::string NearMiss(std::string_view name, bool is_type);
  bool IsAllowed(const Complaint& complaint) const;
  bool IsFollowOn(size_t token);
  void Distrust(size_t token);
  void RepairByOmission(size_t token);
  std::optional<size_t> FindUnknownType(size_t token);
  bool ReportSyntaxError(size_t token, const std::string& expected);

  const TokenizedSource& source_;
  const CompileOptions& options_;
  SymbolTable& symbols_;
  Recovery& recovery_;
  Report& report_;
  Collector collector_;
  TypeSizes sizes_;
  BlockCutter block_cutter_{*this};
  Scanner* scanner_ = nullptr;

  std::vector<Word> words_;
  std::vector<std::string_view> built_in_names_;
  std::vector<std::string> enabled_extensions_;
  std::vector<const Backport*> backports_;
  std::set<std::pair<const glslang::TIntermSequence*, int64_t>>
      case_labels_;  // Each with its switch.

  std::set<std::pair<const glslang::TTypeList*, uint64_t>> types_;
  size_t declared_members_ = 0;
  size_t member_uses_ = 0;
  size_t open_members_ = 0;  // Of the struct that is being declared.

  size_t next_token_ = 0;
  size_t next_directive_ = 0;
  size_t next_repair_ = 0;
  size_t line_start_ = 0;            // The first token of the current line.
  size_t last_plain_names_[2] = {};  // The numbers of the last two tokens that named no type.
  size_t faulty_statement_ = SIZE_MAX;
  int inserted_token_ = 0;    // Of the grammar, to be given next.
  bool closes_body_ = false;  // Whether the next ';' ends a body that was given a '{'.
  bool has_given_token_ = false;
  bool at_reserved_word_ = false;

  // What is being worked on, for the messages.
  const Directive* directive_ = nullptr;
  const glslang::TFunction* call_ = nullptr;
  const glslang::TFunction* last_function_ = nullptr;  // Of the last definition.
  const glslang::TIntermTyped* indexed_ = nullptr;
};

}  // namespace glsl_link::ir::glsl
