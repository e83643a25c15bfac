// What happens around the calls that glslang's grammar makes.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/folding.h"
#include "ir/read/glsl/hook.h"
#include "ir/read/glsl/parser.h"
#include "ir/read/glsl/shadow_lookups.h"
#include "ir/read/glsl/temporaries.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

#define GLSL_LINK_SPREAD(...) __VA_ARGS__
#define GLSL_LINK_PARSER_HOOK(Result, Name, symbol, parameters, arguments)                    \
  GLSL_LINK_HOOK(Result, Name, symbol, TParseContext* context, GLSL_LINK_SPREAD parameters) { \
    return static_cast<Parser*>(context)->Name arguments;                                     \
  }
#define GLSL_LINK_STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEE"

// clang-format off
GLSL_LINK_PARSER_HOOK(void, ParserError, "_ZN7glslang13TParseContext11parserErrorEPKc",
    (const char* message), (message))
GLSL_LINK_PARSER_HOOK(TIntermTyped*, HandleFunctionCall,
    "_ZN7glslang13TParseContext18handleFunctionCallERKNS_10TSourceLocEPNS_9TFunctionEP11TIntermNode",
    (const TSourceLoc& location, TFunction* call, TIntermNode* arguments),
    (location, call, arguments))
GLSL_LINK_PARSER_HOOK(TFunction*, HandleFunctionDeclarator,
    "_ZN7glslang13TParseContext24handleFunctionDeclaratorERKNS_10TSourceLocERNS_9TFunctionEb",
    (const TSourceLoc& location, TFunction& function, bool is_prototype),
    (location, function, is_prototype))
GLSL_LINK_PARSER_HOOK(TIntermNode*, DeclareVariable,
    "_ZN7glslang13TParseContext15declareVariableERKNS_10TSourceLocER" GLSL_LINK_STRING
    "RKNS_11TPublicTypeEPNS_11TArraySizesEPNS_12TIntermTypedE",
    (const TSourceLoc& location, TString& name, const TPublicType& type, TArraySizes* sizes,
     TIntermTyped* initializer),
    (location, name, type, sizes, initializer))
GLSL_LINK_PARSER_HOOK(void, DeclareBlock,
    "_ZN7glslang13TParseContext12declareBlockERKNS_10TSourceLocERNS_7TVectorINS_8TTypeLocEEEPK"
    GLSL_LINK_STRING "PNS_11TArraySizesE",
    (const TSourceLoc& location, TTypeList& members, const TString* instance, TArraySizes* sizes),
    (location, members, instance, sizes))
GLSL_LINK_PARSER_HOOK(void, UpdateStandaloneQualifierDefaults,
    "_ZN7glslang13TParseContext33updateStandaloneQualifierDefaultsERKNS_10TSourceLocERKNS_11TPublicTypeE",
    (const TSourceLoc& location, const TPublicType& type), (location, type))
GLSL_LINK_PARSER_HOOK(void, StructArrayCheck,
    "_ZN7glslang13TParseContext16structArrayCheckERKNS_10TSourceLocERKNS_5TTypeE",
    (const TSourceLoc& location, const TType& type), (location, type))
GLSL_LINK_PARSER_HOOK(TIntermTyped*, HandleBracketDereference,
    "_ZN7glslang13TParseContext24handleBracketDereferenceERKNS_10TSourceLocEPNS_12TIntermTypedES5_",
    (const TSourceLoc& location, TIntermTyped* base, TIntermTyped* index), (location, base, index))
GLSL_LINK_PARSER_HOOK(void, WrapupSwitchSubsequence,
    "_ZN7glslang13TParseContext23wrapupSwitchSubsequenceEPNS_16TIntermAggregateEP11TIntermNode",
    (TIntermAggregate* statements, TIntermNode* label), (statements, label))
// clang-format on

GLSL_LINK_HOOK(int, Lex, "_Z5yylexP7YYSTYPERN7glslang13TParseContextE", YYSTYPE* value,
               TParseContext& context) {
  return static_cast<Parser&>(context).Lex(*value);
}

GLSL_LINK_HOOK(
    TIntermTyped*, HandleBinaryMath,
    "_ZN7glslang13TParseContext16handleBinaryMathERKNS_10TSourceLocEPKcNS_9TOperatorEPNS_"
    "12TIntermTypedES8_",
    TParseContext* context, const TSourceLoc& location, const char* sign, TOperator op,
    TIntermTyped* left, TIntermTyped* right) {
  return RoundToFloat(RealHandleBinaryMath(context, location, sign, op, left, right));
}

// glslang gives null for a swizzle of a scalar that is no number, and then uses it.
GLSL_LINK_HOOK(TIntermTyped*, HandleDotDereference,
               "_ZN7glslang13TParseContext20handleDotDereferenceERKNS_10TSourceLocEPNS_"
               "12TIntermTypedERK" GLSL_LINK_STRING,
               TParseContext* context, const TSourceLoc& location, TIntermTyped* base,
               const TString& field) {
  TIntermTyped* result = RealHandleDotDereference(context, location, base, field);
  if (result == nullptr) context->error(location, "does not apply to this type", field.c_str(), "");
  return result != nullptr ? result : base;
}

// The collector finds the calls, and glslang's graph of them takes quadratic time to build.
GLSL_LINK_HOOK(void, AddToCallGraph,
               "_ZN7glslang13TIntermediate14addToCallGraphER9TInfoSinkRK" GLSL_LINK_STRING "SB_",
               TIntermediate& /*tree*/, TInfoSink& /*log*/, const TString& /*caller*/,
               const TString& /*callee*/) {}

namespace {

// glslang reads the memory semantics of GL_KHR_memory_scope_semantics as constants, unchecked.
bool HasVariableSemantics(const TFunction& call, TIntermNode* arguments) {
  const std::string_view name = View(call.getName());
  const int count = call.getParamCount();
  const bool has_semantics =
      name.starts_with("imageAtomic") ? count > (name.ends_with("Load") ? 4 : 5)
      : name.starts_with("atomic")
          ? count > 3
          : count > 2 && (name == "controlBarrier" || name == "memoryBarrier");
  if (!has_semantics) return false;
  const TIntermSequence& list = arguments->getAsAggregate()->getSequence();
  return std::any_of(
      list.end() - (name.ends_with("CompSwap") ? 4 : 2), list.end(),
      [](const TIntermNode* argument) { return argument->getAsConstantUnion() == nullptr; });
}

}  // namespace

bool Parser::CheckSize(const Location& location, TypeSizes::Size size, bool is_buffer) {
  const size_t most = is_buffer ? kMaxBufferScalars : kMaxScalars;
  if (size.scalars > most) report_.Exceeded(PositionAt(location), "array size, in scalars,", most);
  if (size.members > kMaxMembers)
    report_.Exceeded(PositionAt(location), "the number of members", kMaxMembers);
  declared_members_ += size.members;
  if (declared_members_ > kMaxDeclaredMembers)
    report_.Exceeded(PositionAt(location), "the number of members in all declarations",
                     kMaxDeclaredMembers);
  constexpr uint64_t kLargestMatrix = 16;
  if (size.structure != nullptr || size.scalars > kLargestMatrix)
    types_.emplace(size.structure, size.scalars);
  if (types_.size() > kMaxTypes)
    report_.Exceeded(PositionAt(location), "the number of types", kMaxTypes);
  return !report_.stopped();
}

// glslang goes through all members of a struct or a block wherever it is used, and through all
// earlier ones, back to the last cut, for each that is declared.
void Parser::CountMemberUses(const Token& token, const TSymbol* symbol) {
  const bool in_struct = structNestingLevel > 0 || blockNestingLevel > 0;
  if (!in_struct) open_members_ = 0;
  if (in_struct && (token.kind == TokenKind::kSemicolon || token.kind == TokenKind::kComma))
    member_uses_ += ++open_members_;
  if (symbol != nullptr) {
    const TAnonMember* member = symbol->getAsAnonMember();
    const TType& type =
        member != nullptr ? member->getAnonContainer().getType() : symbol->getType();
    if (type.isStruct()) member_uses_ += sizes_.Of(type).members;
  }
  if (member_uses_ > kMaxMemberUses)
    report_.Exceeded(token.position, "the number of members times their uses", kMaxMemberUses);
}

TIntermTyped* Parser::Ftransform(const Location& location) {
  const auto built_in = [&](const char* name) {
    symbols_.DeclareVariable(name);
    const TString* string = NewPoolTString(name);
    return handleVariable(location, symbolTable.find(*string), string);
  };
  collector_.NoteStageQualifier("ftransform", "", TokenAt(location));
  TIntermTyped* matrix = built_in("gl_ModelViewProjectionMatrix");
  return handleBinaryMath(location, "*", EOpMul, matrix, built_in("gl_Vertex"));
}

// The noise functions give 0 (GLSL 8.15), and GlslangToSpv has no translation for them.
TIntermTyped* Parser::Noise(TIntermUnary& call) {
  TConstUnion zero;
  zero.setDConst(0);
  const TConstUnionArray zeros(call.getVectorSize(), zero);
  return intermediate.addComma(call.getOperand(),
                               intermediate.addConstantUnion(zeros, call.getType(), call.getLoc()),
                               call.getLoc());
}

TIntermTyped* Parser::HandleFunctionCall(const Location& location, TFunction* call,
                                         TIntermNode* arguments) {
  if (call->getBuiltInOp() != EOpNull)
    return RoundToFloat(RealHandleFunctionCall(this, location, call, arguments));
  symbols_.DeclareFor(*call);
  bool is_built_in = false;
  if (call->getMangledName() == "ftransform(" &&
      symbolTable.find("ftransform(", &is_built_in) != nullptr && is_built_in) {
    return Ftransform(location);  // GlslangToSpv has no translation for it.
  }
  if (HasVariableSemantics(*call, arguments) &&
      (symbolTable.find(call->getMangledName(), &is_built_in) == nullptr || is_built_in)) {
    error(location, "its memory semantics must be constants", call->getName().c_str(), "");
    return intermediate.addConstantUnion(0, location);
  }
  call_ = call;
  TIntermTyped* result = RealHandleFunctionCall(this, location, call, arguments);
  call_ = nullptr;
  if (!report_.failed()) KeepArgumentOrder(*result, symbolTable, intermediate);
  if (TIntermUnary* noise = result->getAsUnaryNode();
      noise != nullptr && noise->getOp() == EOpNoise)
    return Noise(*noise);
  return MarkShadowLookup(RoundToFloat(FoldBuiltInCall(result, intermediate)), intermediate);
}

TFunction* Parser::HandleFunctionDeclarator(const Location& location, TFunction& function,
                                            bool is_prototype) {
  symbols_.DeclareOverloads(View(function.getName()));
  if (std::cmp_greater(function.getParamCount(), kMaxParameters))
    report_.Exceeded(PositionAt(location), "the number of parameters", kMaxParameters);
  CheckSize(location, sizes_.Of(function.getType()), false);
  for (int index = 0; index < function.getParamCount(); ++index) {
    CheckSize(location, sizes_.Of(*function[index].type), false);
  }
  if (!is_prototype) last_function_ = &function;
  const size_t name = source_.CalleeBefore(TokenAt(location));
  Location at_name = location;
  at_name.column = static_cast<int>(name + 1);
  TFunction* result = RealHandleFunctionDeclarator(this, at_name, function, is_prototype);
  if (!report_.stopped()) collector_.NoteFunction(function, name, !is_prototype);
  return result;
}

TIntermNode* Parser::DeclareVariable(const Location& location, TString& name,
                                     const TPublicType& type, TArraySizes* sizes,
                                     TIntermTyped* initializer) {
  if (sizes != nullptr || type.arraySizes != nullptr || type.userDef != nullptr) {
    if (!CheckSize(location, TypeSizes::Repeat(sizes_.Of(TType(type)), sizes), false))
      return nullptr;
  }
  const TQualifier& qualifier = type.qualifier;
  if ((qualifier.isInterpolation() || qualifier.isAuxiliary()) && !qualifier.isPipeInput() &&
      !qualifier.isPipeOutput()) {
    error(location, "only an input or an output can have an interpolation or auxiliary qualifier",
          name.c_str(), "");
  }
  if (qualifier.hasSet() && !qualifier.isUniformOrBuffer())
    error(location, "only a resource can have a 'set'", name.c_str(), "");
  if (!symbolTable.atGlobalLevel())
    return RealDeclareVariable(this, location, name, type, sizes, initializer);

  const size_t token = TokenAt(location);
  if (isEsProfile()) symbols_.DeclareOverloads(View(name));  // Their names are not free there.
  // The grammar makes a varying `smooth` by default, but the link rules tell the two apart.
  TPublicType written = type;
  // It also loses the storage of a global whose only qualifier is `precise`.
  if (qualifier.storage == EvqTemporary) written.qualifier.storage = EvqGlobal;
  const bool keeps_qualifier = !builtInName(name) || name.ends_with("Color");
  if (type.qualifier.smooth && keeps_qualifier)
    written.qualifier.smooth = source_.StatementHas(token, {"smooth"});
  const int donor = builtInName(name) && !isEsProfile() ? symbols_.DonorOf(View(name)) : 0;
  const int own_version = std::exchange(version, std::max(version, donor));
  TIntermNode* assignment = RealDeclareVariable(this, location, name, written, sizes, initializer);
  version = own_version;
  if (type.qualifier.storage == EvqConst && faulty_statement_ != SIZE_MAX &&
      faulty_statement_ == source_.StatementStart(token)) {
    Distrust(token);
  }

  const TSymbol* symbol = symbolTable.find(name);
  if (symbol == nullptr || symbol->getAsVariable() == nullptr) return assignment;
  const TIntermBinary* binary = assignment != nullptr ? assignment->getAsBinaryNode() : nullptr;
  collector_.NoteGlobal(
      *symbol,
      {.token = token,
       .has_initializer = initializer != nullptr,
       .initial_value = binary != nullptr ? binary->getRight()->getAsConstantUnion() : nullptr});
  if (builtInName(name)) collector_.NoteStageQualifiers(type.shaderQualifiers, false, token);
  return assignment;
}

// The grammar misses a repeat within the first declaration, and across the cuts in a block.
void Parser::CheckMemberNames(const TTypeList& members) {
  std::unordered_set<std::string_view> names;
  for (const TTypeLoc& member : members) {
    const TString& name = member.type->getFieldName();
    if (names.insert(View(name)).second) continue;
    const Position position = PositionAt(member.loc);
    const bool is_reported = std::ranges::any_of(report_.all(), [&](const Diagnostic& other) {
      return other.position.file == position.file && other.position.line == position.line;
    });
    if (!is_reported) error(member.loc, "duplicate member name:", "", "%s", name.c_str());
  }
}

// glslang goes on with such blocks, and crashes or makes invalid SPIR-V.
bool Parser::CheckBlock(const Location& location, const TTypeList& members,
                        const TString* instance) {
  const TStorageQualifier storage = currentBlockQualifier.storage;
  const char* fault = nullptr;
  if (storage == EvqConst || storage == EvqConstReadOnly) fault = "a block cannot be 'const'";
  if (storage == EvqVaryingIn || storage == EvqVaryingOut) {
    const auto has_bool = [](const TTypeLoc& member) {
      return member.type->containsBasicType(EbtBool);
    };
    if (!builtInName(*blockName) && !currentBlockQualifier.isTaskMemory() &&
        std::ranges::any_of(members, has_bool))
      fault = "an input or output block cannot hold a 'bool'";
    if (currentBlockQualifier.hasSet()) fault = "only a resource can have a 'set'";
  }
  TVector<const TFunction*> functions;
  bool built_in = false;
  symbolTable.findFunctionNameList(*blockName + "(", functions, built_in);
  if (!functions.empty() && (!built_in || isEsProfile()))
    fault = "a block cannot have a function's name";
  if (builtInName(*blockName)) {
    const TSymbol* old =
        symbolTable.find(instance != nullptr ? *instance : members.front().type->getFieldName());
    if (old != nullptr && old->getAsAnonMember() == nullptr &&
        (!old->getType().isStruct() || old->getType().isUnusableName())) {
      fault = "there is no such built-in block to redeclare";
    }
  }
  if (fault != nullptr) error(location, fault, blockName->c_str(), "");
  return fault == nullptr;
}

void Parser::DeclareBlock(const Location& location, TTypeList& members, const TString* instance,
                          TArraySizes* sizes) {
  TQualifier& qualifier = currentBlockQualifier;
  if (!block_cutter_.Join(members) || !CheckBlock(location, members, instance)) return;
  CheckMemberNames(members);
  if (!CheckSize(location, TypeSizes::Repeat(sizes_.Of(members), sizes),
                 qualifier.storage == EvqBuffer))
    return;
  // A driver may lay out `shared` and `packed` blocks as it likes, and GlslangToSpv gives them no
  // offsets. They get std140's.
  TLayoutPacking packing = ElpNone;
  if (qualifier.isUniformOrBuffer() && spvVersion.spv == 0) {
    const TQualifier& defaults =
        qualifier.storage == EvqBuffer ? globalBufferDefaults : globalUniformDefaults;
    packing = qualifier.hasPacking() ? qualifier.layoutPacking : defaults.layoutPacking;
    // glslang refuses explicit offsets in them, as it should, if they stay as they are.
    const bool has_offsets =
        qualifier.hasAlign() || std::ranges::any_of(members, [](const TTypeLoc& member) {
          return member.type->getQualifier().hasOffset() || member.type->getQualifier().hasAlign();
        });
    if ((packing == ElpShared || packing == ElpPacked) && !has_offsets)
      qualifier.layoutPacking = ElpStd140;
  }
  const size_t known = linkageSymbols.size();
  RealDeclareBlock(this, location, members, instance, sizes);
  if (linkageSymbols.size() == known) return;

  size_t brace = TokenAt(location);
  while (source_.tokens[brace].kind != TokenKind::kLeftBrace) ++brace;
  collector_.NoteGlobal(*linkageSymbols.back(), {.token = brace - 1, .packing = packing});
}

void Parser::UpdateStandaloneQualifierDefaults(const Location& location, const TPublicType& type) {
  RealUpdateStandaloneQualifierDefaults(this, location, type);
  const size_t token = TokenAt(location);
  const bool is_output = type.qualifier.storage == EvqVaryingOut;
  collector_.NoteStageQualifiers(type.shaderQualifiers, is_output, token);
  if (is_output && type.qualifier.hasXfbStride()) {
    collector_.NoteStageQualifier(
        "xfb_stride " + std::to_string(globalOutputDefaults.layoutXfbBuffer),
        std::to_string(type.qualifier.layoutXfbStride), token);
  }
}

void Parser::StructArrayCheck(const Location& location, const TType& type) {
  CheckMemberNames(*type.getStruct());
  if (CheckSize(location, sizes_.Of(type), true)) RealStructArrayCheck(this, location, type);
}

TIntermTyped* Parser::HandleBracketDereference(const Location& location, TIntermTyped* base,
                                               TIntermTyped* index) {
  indexed_ = base;
  TIntermTyped* element = RealHandleBracketDereference(this, location, base, index);
  indexed_ = nullptr;
  return element;
}

// glslang compares each label with all before it.
void Parser::WrapupSwitchSubsequence(TIntermAggregate* statements, TIntermNode* label) {
  RealWrapupSwitchSubsequence(this, statements, nullptr);
  if (label == nullptr) return;
  TIntermSequence& sequence = *switchSequenceStack.back();
  sequence.push_back(label);
  if (sequence.size() > 2 * kMaxCases)
    report_.Exceeded(PositionAt(label->getLoc()), "the number of cases", kMaxCases);
  const TIntermTyped* value = label->getAsBranchNode()->getExpression();
  if (value != nullptr && (value->getAsConstantUnion() == nullptr ||
                           value->getAsConstantUnion()->getConstArray().empty()))
    return;
  const int64_t key =
      value != nullptr ? value->getAsConstantUnion()->getConstArray()[0].getIConst() : INT64_MAX;
  if (!case_labels_.emplace(&sequence, key).second) {
    error(label->getLoc(), "this switch has the label already",
          value != nullptr ? "case" : "default", "");
  }
}

}  // namespace glsl_link::ir::glsl
