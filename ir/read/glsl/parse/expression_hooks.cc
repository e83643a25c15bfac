// What happens around each expression that the grammar completes.
#include <algorithm>
#include <span>
#include <vector>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/parse/parser.h"
#include "ir/read/glsl/repair/folding.h"
#include "ir/read/glsl/repair/shadow_lookups.h"
#include "ir/read/glsl/repair/temporaries.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

GLSL_LINK_HOOK(void, AddToCallGraph, TIntermediate&, TInfoSink&, const TString&, const TString&);
GLSL_LINK_HOOK(TIntermTyped*, AddComma, TIntermediate& tree, TIntermTyped* left,
               TIntermTyped* right, const TSourceLoc& location);
GLSL_LINK_HOOK(TIntermTyped*, AddSelection, TIntermediate& tree, TIntermTyped* condition,
               TIntermTyped* if_true, TIntermTyped* if_false, const TSourceLoc& location);

// The collector finds the calls, and glslang's graph of them takes quadratic time to build.
void AddToCallGraph(TIntermediate& /*tree*/, TInfoSink& /*log*/, const TString& /*caller*/,
                    const TString& /*callee*/) {}

// In GLSL 1.10 and GLSL ES 1.00, a sequence of constants is a constant.
TIntermTyped* AddComma(TIntermediate& tree, TIntermTyped* left, TIntermTyped* right,
                       const TSourceLoc& location) {
  const bool is_constant = tree.getVersion() <= 110 && left->getAsConstantUnion() != nullptr &&
                           right->getAsConstantUnion() != nullptr;
  return is_constant ? right : RealAddComma(tree, left, right, location);
}

// `?:` cannot choose between structs that hold samplers. The grammar reports a null.
TIntermTyped* AddSelection(TIntermediate& tree, TIntermTyped* condition, TIntermTyped* if_true,
                           TIntermTyped* if_false, const TSourceLoc& location) {
  if (if_true->getType().containsOpaque()) return nullptr;
  return RealAddSelection(tree, condition, if_true, if_false, location);
}

namespace {

// The grammar gives a lone argument as it is, and several in a list.
std::span<TIntermNode*> ListArguments(const TFunction& call, TIntermNode*& arguments) {
  if (call.getParamCount() <= 1) return {&arguments, static_cast<size_t>(call.getParamCount())};
  return arguments->getAsAggregate()->getSequence();
}

// How many of a built-in function's last arguments glslang reads as constants, unchecked: the
// stream of a vertex, and the scopes and semantics of GL_KHR_memory_scope_semantics.
size_t CountConstantArguments(std::string_view name, size_t count) {
  if (name == "EmitStreamVertex" || name == "EndStreamPrimitive") return count;
  if (name == "controlBarrier" || name == "memoryBarrier") return count;
  size_t without_semantics = SIZE_MAX;
  if (name.starts_with("atomic")) without_semantics = 3;
  if (name.starts_with("imageAtomic")) without_semantics = name.ends_with("Load") ? 4 : 5;
  if (count <= without_semantics) return 0;
  return std::min<size_t>(count, name.ends_with("CompSwap") ? 5 : 3);
}

// Null unless one of those arguments varies, or is a scope that Vulkan lacks.
const char* FindConstantFault(std::string_view name, std::span<TIntermNode*> arguments) {
  enum Scope { kDevice = 1, kWorkgroup = 2, kSubgroup = 3, kQueueFamily = 5 };
  std::vector<int> values;
  for (TIntermNode* argument : arguments.last(CountConstantArguments(name, arguments.size()))) {
    const TIntermConstantUnion* constant = argument->getAsConstantUnion();
    if (constant == nullptr || constant->getConstArray().empty())
      return "its stream, scope or memory semantics must be constant";
    values.push_back(constant->getConstArray()[0].getIConst());
  }
  if (values.size() < 3) return nullptr;
  const bool waits = name == "controlBarrier";  // Its first scope is that of execution.
  const int memory = values[waits ? 1 : 0];
  const bool exists = memory >= kDevice && memory <= kQueueFamily &&
                      (!waits || values[0] == kWorkgroup || values[0] == kSubgroup);
  return exists ? nullptr : "there is no such scope for it";
}

// The noise functions give 0 (GLSL 8.15), and GlslangToSpv has no translation for them.
TIntermTyped* ReplaceNoise(TIntermTyped* call, TIntermediate& tree) {
  TIntermUnary* noise = call->getAsUnaryNode();
  if (noise == nullptr || noise->getOp() != EOpNoise) return call;
  TConstUnion zero;
  zero.setDConst(0);
  const TConstUnionArray zeros(call->getVectorSize(), zero);
  return RealAddComma(tree, noise->getOperand(),
                      tree.addConstantUnion(zeros, call->getType(), call->getLoc()),
                      call->getLoc());
}

// The 32-bit type that glslang takes a constructor of `type` through, if the source has only the
// extension for storing it. Otherwise EbtVoid.
TBasicType WideTypeOf(const TType& type, const TIntermediate& tree) {
  if (type.isArray() || type.isCoopMat()) return EbtVoid;
  // clang-format off
  switch (type.getBasicType()) {
    case EbtFloat16: return tree.getArithemeticFloat16Enabled() ? EbtVoid : EbtFloat;
    case EbtInt16: return tree.getArithemeticInt16Enabled() ? EbtVoid : EbtInt;
    case EbtUint16: return tree.getArithemeticInt16Enabled() ? EbtVoid : EbtUint;
    case EbtInt8: return tree.getArithemeticInt8Enabled() ? EbtVoid : EbtInt;
    case EbtUint8: return tree.getArithemeticInt8Enabled() ? EbtVoid : EbtUint;
    default: return EbtVoid;
  }
  // clang-format on
}

// Whether to work out `place` twice is the same as once.
bool IsPlainPlace(const TIntermTyped& place) {
  const TIntermBinary* step = place.getAsBinaryNode();
  if (step == nullptr)
    return place.getAsSymbolNode() != nullptr || place.getAsConstantUnion() != nullptr;
  const TOperator op = step->getOp();
  return (op == EOpIndexDirect || op == EOpIndexIndirect || op == EOpIndexDirectStruct) &&
         IsPlainPlace(*step->getLeft()) && IsPlainPlace(*step->getRight());
}

bool IsDerivative(TOperator op) { return op >= EOpDPdx && op <= EOpFwidthCoarse; }

// Null unless `whole` is a struct, a block or a reference that has one.
TType* FindMember(const TType& whole, std::string_view name) {
  const TType& type = whole.isReference() ? *whole.getReferentType() : whole;
  if (whole.isArray() || !type.isStruct()) return nullptr;
  const TTypeList& members = *type.getStruct();
  const auto found = std::ranges::find(
      members, name, [](const TTypeLoc& member) { return View(member.type->getFieldName()); });
  return found != members.end() ? found->type : nullptr;
}

}  // namespace

// Of an 8-bit or 16-bit operand, glslang would say only that it is invalid, or nothing.
void Parser::RequireArithmetic(const Location& location, const TIntermTyped& operand) {
  const TBasicType type = operand.getBasicType();
  if (type == EbtFloat16) requireFloat16Arithmetic(location, "", "float16 types");
  if (type == EbtInt16 || type == EbtUint16) requireInt16Arithmetic(location, "", "int16 types");
  if (type == EbtInt8 || type == EbtUint8) requireInt8Arithmetic(location, "", "int8 types");
}

// Arithmetic on a reference needs the size of its block, which may be only declared so far.
bool Parser::CheckReferent(const Location& location, const TIntermTyped& operand) {
  if (!operand.isReference() || operand.isArray()) return true;
  const TType& block = *operand.getType().getReferentType();
  if (!block.getStruct()->empty()) return true;
  error(location, "this block must be defined before arithmetic on a reference to it",
        block.getTypeName().c_str(), "");
  return false;
}

// GlslangToSpv has no translation for it.
TIntermTyped* Parser::Ftransform(const Location& location) {
  const auto built_in = [&](const char* name) {
    symbols_.DeclareVariable(name);
    const TString* string = NewPoolTString(name);
    return handleVariable(location, symbolTable.find(*string), string);
  };
  TIntermTyped* matrix = built_in("gl_ModelViewProjectionMatrix");
  return RealHandleBinaryMath(location, "*", EOpMul, matrix, built_in("gl_Vertex"));
}

TIntermTyped* Parser::Construct(const Location& location, TFunction& call, TIntermNode* arguments) {
  // glslang takes the arguments to have the wide type, and does not convert them to it.
  if (const TBasicType wide = WideTypeOf(call.getType(), intermediate); wide != EbtVoid) {
    for (TIntermNode*& argument : ListArguments(call, arguments)) {
      TIntermTyped* narrow = argument->getAsTyped();
      if (narrow->getBasicType() == wide || narrow->isArray()) continue;
      if (TIntermTyped* converted = intermediate.addConversion(wide, narrow)) {
        argument = converted;
      } else {
        RequireArithmetic(location, *narrow);
      }
    }
  }
  return RoundToPrecision(RealHandleFunctionCall(location, &call, arguments));
}

// A compute stage has derivatives if one of its files declares a group. Without one, a lookup
// reads level 0.
void Parser::NoteDerivatives(const Location& location, TIntermTyped& call) {
  const TIntermOperator* operation = call.getAsOperator();
  if (operation == nullptr || !extensionTurnedOn(E_GL_NV_compute_shader_derivatives)) return;
  const TOperator op = operation->getOp();
  const bool has_implicit_level = op == EOpTexture || op == EOpTextureOffset ||
                                  op == EOpTextureProj || op == EOpTextureProjOffset;
  if (IsDerivative(op) || op == EOpTextureQueryLod ||
      (has_implicit_level && !options_.is_whole_stage)) {
    collector_.NoteDerivative(source_.CalleeBefore(TokenAt(location)));
  }
}

// SPIR-V has derivatives only of 32-bit floats.
TIntermTyped* Parser::FitDerivative(const Location& location, TIntermTyped* call) {
  TIntermUnary* slope = call->getAsUnaryNode();
  if (slope == nullptr || !IsDerivative(slope->getOp())) return call;
  if (slope->getBasicType() == EbtDouble) error(location, "a double has no derivative", "", "");
  if (slope->getBasicType() != EbtFloat16) return call;
  const TType wide(EbtFloat, EvqTemporary, slope->getVectorSize());
  TIntermTyped* value =
      intermediate.addUnaryNode(EOpConvFloat16ToFloat, slope->getOperand(), location, wide);
  value = intermediate.addUnaryNode(slope->getOp(), value, location, wide);
  return intermediate.addUnaryNode(EOpConvFloatToFloat16, value, location, slope->getType());
}

TIntermTyped* Parser::HandleFunctionCall(const Location& location, TFunction* call,
                                         TIntermNode* arguments) {
  if (call->getBuiltInOp() != EOpNull) return Construct(location, *call, arguments);
  if (!symbols_.DeclareFor(*call))
    size_limits_.CountCandidates(PositionAt(location), *call, symbolTable);
  const auto is_users = [&] {
    bool is_built_in = false;
    return symbolTable.find(call->getMangledName(), &is_built_in) != nullptr && !is_built_in;
  };
  const std::string_view name = View(call->getName());
  if (call->getMangledName() == "ftransform(" && symbols_.HasBuiltIn(name) && !is_users())
    return Ftransform(location);
  const std::span<TIntermNode*> list = ListArguments(*call, arguments);
  const char* fault = FindConstantFault(name, list);
  if (fault != nullptr && symbols_.HasBuiltIn(name) && !is_users()) {
    error(location, fault, name.data(), "");
    return intermediate.addConstantUnion(0, location);
  }

  call_ = call;
  call_end_ = TokenAt(location);
  TIntermTyped* result = RealHandleFunctionCall(location, call, arguments);
  call_ = nullptr;
  if (!report_.failed()) KeepArgumentOrder(*result, symbolTable, intermediate);
  if (language == EShLangCompute) NoteDerivatives(location, *result);
  if (list.size() == 1) CorrectIntegerCall(name, *list[0], *result);
  result = RoundToPrecision(FoldBuiltInCall(FitDerivative(location, result), intermediate));
  return MarkShadowLookup(ReplaceNoise(result, intermediate), intermediate);
}

TIntermTyped* Parser::HandleBinaryMath(const Location& location, const char* sign, TOperator op,
                                       TIntermTyped* left, TIntermTyped* right) {
  const bool is_sum = op == EOpAdd || op == EOpSub;
  if ((left->isReference() || right->isReference()) && !(left->isScalar() && right->isScalar())) {
    error(location, "arithmetic on references takes no arrays or vectors", sign, "");
    return left;
  }
  if (is_sum && !(CheckReferent(location, *left) && CheckReferent(location, *right))) return left;
  RequireArithmetic(location, *left);
  RequireArithmetic(location, *right);
  TIntermTyped* result = RealHandleBinaryMath(location, sign, op, left, right);
  if (result == nullptr) return nullptr;
  // To compare vectors takes OpAll or OpAny, and neither can give a specialisation constant.
  if ((op == EOpEqual || op == EOpNotEqual) && left->isVector() &&
      result->getQualifier().isSpecConstant())
    result->getQualifier().makeTemporary();
  if (result->getAsConstantUnion() == nullptr) return result;
  return RoundToPrecision(CorrectBinaryConstant(op, *left, *right, result, intermediate));
}

TIntermTyped* Parser::AddAssign(const Location& location, TOperator op, TIntermTyped* left,
                                TIntermTyped* right) {
  if (op == EOpAssign || !left->isReference()) return RealAddAssign(location, op, left, right);
  // glslang would divide references, and can add to one only if it is a whole variable.
  if ((op != EOpAddAssign && op != EOpSubAssign) || !isTypeInt(right->getBasicType())) {
    error(location, "a reference takes only '=', or '+=' and '-=' with an integer", "", "");
    return left;
  }
  if (!IsPlainPlace(*left)) {
    error(location, "the indices that lead to a reference must be variables or constants here",
          op == EOpAddAssign ? "+=" : "-=", "");
    return left;
  }
  TIntermTyped* moved =
      HandleBinaryMath(location, "+", op == EOpAddAssign ? EOpAdd : EOpSub, left, right);
  return moved != nullptr ? RealAddAssign(location, EOpAssign, left, moved) : nullptr;
}

TIntermTyped* Parser::HandleDotDereference(const Location& location, TIntermTyped* base,
                                           const TString& field) {
  // glslang takes any `.length` for the method, so such a member has another name meanwhile.
  if (TType* member = field == "length" ? FindMember(base->getType(), "length") : nullptr) {
    member->setFieldName("length ");
    TIntermTyped* result = RealHandleDotDereference(location, base, "length ");
    member->setFieldName("length");
    return result;
  }
  // It gives null for a swizzle of a scalar that is no number, and then uses it.
  TIntermTyped* result = RealHandleDotDereference(location, base, field);
  if (result == nullptr) error(location, "does not apply to this type", field.c_str(), "");
  return result != nullptr ? result : base;
}

TIntermTyped* Parser::HandleBracketDereference(const Location& location, TIntermTyped* base,
                                               TIntermTyped* index) {
  if (!CheckReferent(location, *base)) return base;
  const TIntermConstantUnion* constant = index->getAsConstantUnion();
  if (constant != nullptr && base->isArray() && base->getQualifier().builtIn == EbvTexCoord &&
      constant->getConstArray()[0].getIConst() >= resources.maxTextureCoords) {
    error(location, "the index must be less than gl_MaxTextureCoords", "gl_TexCoord", "");
  }
  if (constant == nullptr && base->getBasicType() == EbtBlock && spvVersion.vulkan == 0 &&
      base->getQualifier().storage == EvqUniform) {
    ProfileRequires(location, ~EEsProfile, 400, E_GL_ARB_gpu_shader5,
                    "variable indexing uniform block array");
  }
  indexed_ = base;
  TIntermTyped* element = RealHandleBracketDereference(location, base, index);
  indexed_ = nullptr;
  return element;
}

// glslang calls this for each place that is written, and then for each that it is a part of.
bool Parser::lValueErrorCheck(const Location& location, const char* sign, TIntermTyped* place) {
  const TIntermSymbol* symbol = place->getAsSymbolNode();
  if (symbol != nullptr && symbol->getQualifier().storage == EvqIn && symbol->isStruct() &&
      symbol->getType().containsOpaque()) {
    written_opaque_parameters_.insert(symbol->getId());
  }
  return TParseContext::lValueErrorCheck(location, sign, place);
}

// glslang compares each label with all before it.
void Parser::WrapupSwitchSubsequence(TIntermAggregate* statements, TIntermNode* label) {
  RealWrapupSwitchSubsequence(statements, nullptr);
  if (label == nullptr) return;
  TIntermSequence& sequence = *switchSequenceStack.back();
  sequence.push_back(label);
  if (sequence.size() > 2 * kMaxCases)
    report_.Exceeded(PositionAt(label->getLoc()), "the number of cases", kMaxCases);
  int64_t key = INT64_MAX;
  const TIntermTyped* value = label->getAsBranchNode()->getExpression();
  if (value != nullptr) {
    if (value->getQualifier().isSpecConstant())
      return error(label->getLoc(), "a label cannot be a specialization constant", "case", "");
    const TIntermConstantUnion* constant = value->getAsConstantUnion();
    if (constant == nullptr || constant->getConstArray().empty()) return;  // It has been reported.
    key = constant->getConstArray()[0].getIConst();
  }
  if (!case_labels_.emplace(&sequence, key).second) {
    error(label->getLoc(), "this switch has the label already",
          value != nullptr ? "case" : "default", "");
  }
}

}  // namespace glsl_link::ir::glsl
