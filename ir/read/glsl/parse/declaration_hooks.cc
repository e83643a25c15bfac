// What happens around each declaration that the grammar completes.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/parse/parser.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

namespace {

constexpr const char* kMisplacedSet = "only a resource can have a 'set'";

bool IsList(const TIntermNode& initializer) {
  return initializer.getAsAggregate() != nullptr &&
         initializer.getAsAggregate()->getOp() == EOpNull;
}

// glslang takes a matrix's list for a constructor's arguments, and so lets any vectors fill it.
bool HasMisfitColumn(const TType& type, const TIntermNode& initializer) {
  if (!IsList(initializer)) return false;
  const TIntermSequence& parts = initializer.getAsAggregate()->getSequence();
  for (size_t index = 0; index < parts.size(); ++index) {
    const TIntermTyped& part = *parts[index]->getAsTyped();
    if (type.isArray() || (type.isStruct() && index < type.getStruct()->size())) {
      if (HasMisfitColumn(TType(type, static_cast<int>(index)), *parts[index])) return true;
    } else if (type.isMatrix() && !IsList(part) && part.getVectorSize() != type.getMatrixRows()) {
      return true;
    }
  }
  return false;
}

bool CanBeInterpolated(const TType& type) {
  return !type.contains([](const TType* part) {
    return isTypeInt(part->getBasicType()) || part->getBasicType() == EbtDouble;
  });
}

bool IsBuiltInMember(const TString& name, TSymbolTable& symbols) {
  const TSymbol* symbol = name.starts_with("gl_") ? symbols.find(name) : nullptr;
  return symbol != nullptr && symbol->getAsAnonMember() != nullptr;
}

bool HasOffsets(const TTypeList& members) {
  return std::ranges::any_of(members, [](const TTypeLoc& member) {
    return member.type->getQualifier().hasOffset() || member.type->getQualifier().hasAlign();
  });
}

}  // namespace

TFunction* Parser::HandleFunctionDeclarator(const Location& location, TFunction& function,
                                            bool is_prototype) {
  const size_t name = source_.CalleeBefore(TokenAt(location));
  Location at_name = location;
  at_name.column = static_cast<int>(name + 1);
  const Position position = PositionAt(at_name);
  symbols_.DeclareOverloads(View(function.getName()));
  if (std::cmp_greater(function.getParamCount(), kMaxParameters))
    report_.Exceeded(position, "the number of parameters", kMaxParameters);
  bool gives_opaque = size_limits_.Admit(position, function.getType(), nullptr, kMaxScalars) &&
                      function.getType().containsOpaque();
  for (int index = 0; index < function.getParamCount(); ++index) {
    const TType& type = *function[index].type;
    gives_opaque |= size_limits_.Admit(position, type, nullptr, kMaxScalars) && type.isStruct() &&
                    type.getQualifier().isParamOutput() && type.containsOpaque();
  }
  if (gives_opaque && function.getBuiltInOp() == EOpNull) {
    error(at_name, "a result or an 'out' parameter cannot be or hold a sampler or an image",
          function.getName().c_str(), "");
  }
  if (function.getType().getBasicType() == EbtVoid && function.getType().isArray())
    error(at_name, "there are no arrays of 'void'", function.getName().c_str(), "");
  if (!is_prototype) last_function_ = &function;
  TFunction* result = RealHandleFunctionDeclarator(at_name, function, is_prototype);
  if (!report_.stopped()) collector_.NoteFunction(function, name, !is_prototype);
  return result;
}

// Null if there is none that glslang would miss.
const char* Parser::FindVariableFault(const TPublicType& type, const TArraySizes* sizes,
                                      Expression* initializer) const {
  const TQualifier& qualifier = type.qualifier;
  const bool is_varying = qualifier.isPipeInput() || qualifier.isPipeOutput();
  if ((qualifier.isInterpolation() || qualifier.isAuxiliary()) && !is_varying)
    return "only an input or an output can have an interpolation or auxiliary qualifier";
  if (qualifier.hasSet() && !qualifier.isUniformOrBuffer()) return kMisplacedSet;
  if (is_varying && isTypeInt(type.basicType) && !isEsProfile() && version < 130 &&
      !IsBackported("integer operations")) {
    return "an integer input or output needs GLSL 1.30";
  }
  if (initializer == nullptr) return nullptr;
  if (qualifier.hasSpecConstantId() && initializer->getQualifier().isSpecConstant())
    return "the default of a 'constant_id' cannot depend on another specialization constant";
  if (!IsList(*initializer)) return nullptr;
  TType whole(type);
  if (sizes != nullptr) {
    whole.copyArraySizes(*sizes);
    whole.copyArrayInnerSizes(type.arraySizes);
  }
  return HasMisfitColumn(whole, *initializer) ? "each element of a matrix's list is one column"
                                              : nullptr;
}

TIntermNode* Parser::DeclareVariable(const Location& location, TString& name,
                                     const TPublicType& type, TArraySizes* sizes,
                                     Expression* initializer) {
  const bool is_aggregate =
      sizes != nullptr || type.arraySizes != nullptr || type.userDef != nullptr;
  if (is_aggregate && !size_limits_.Admit(PositionAt(location), TType(type), sizes, kMaxScalars))
    return nullptr;
  if (const char* fault = FindVariableFault(type, sizes, initializer))
    error(location, fault, name.c_str(), "");
  return symbolTable.atGlobalLevel()
             ? DeclareGlobal(location, name, type, sizes, initializer)
             : RealDeclareVariable(location, name, type, sizes, initializer);
}

TIntermNode* Parser::DeclareGlobal(const Location& location, TString& name, const TPublicType& type,
                                   TArraySizes* sizes, Expression* initializer) {
  const size_t token = TokenAt(location);
  if (isEsProfile()) symbols_.DeclareOverloads(View(name));  // Their names are not free there.
  TPublicType written = type;
  // The grammar loses the storage of a global whose only qualifier is `precise`.
  if (type.qualifier.storage == EvqTemporary) written.qualifier.storage = EvqGlobal;
  // Vulkan has no locations for uniforms.
  if (spvVersion.vulkan != 0 && type.qualifier.storage == EvqUniform)
    written.qualifier.layoutLocation = TQualifier::layoutLocationEnd;
  // The grammar makes a varying `smooth` by default, but the link rules tell the two apart.
  if (type.qualifier.smooth && (!builtInName(name) || name.ends_with("Color")))
    written.qualifier.smooth = source_.StatementHas(token, {"smooth"});
  const bool names_member = IsBuiltInMember(name, symbolTable);
  // A lent built-in is redeclared by its donor's rules.
  const int donor = builtInName(name) && !isEsProfile() ? symbols_.DonorOf(View(name)) : 0;
  const int own_version = std::exchange(version, std::max(version, donor));
  TIntermNode* assignment = RealDeclareVariable(location, name, written, sizes, initializer);
  version = own_version;
  if (type.qualifier.storage == EvqConst && faulty_statement_ != SIZE_MAX &&
      faulty_statement_ == source_.StatementStart(token)) {
    Distrust(token);
  }

  const TSymbol* symbol = symbolTable.find(name);
  if (symbol == nullptr || symbol->getAsVariable() == nullptr) return assignment;
  if (names_member) {  // It hides the member, and glslang would crash at the block's next use.
    report_.Fatal("reserved-word", PositionAt(location),
                  fmt::format("'{}' can be redeclared only in its block", View(name)));
  }
  CheckDespiteIntrinsics(location, *symbol);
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
const char* Parser::FindBlockFault(const TTypeList& members, const TString* instance) {
  const TQualifier& qualifier = currentBlockQualifier;
  if (qualifier.storage == EvqConst || qualifier.storage == EvqConstReadOnly)
    return "a block cannot be 'const'";
  if (qualifier.hasSet() && (qualifier.isPipeInput() || qualifier.isPipeOutput()))
    return kMisplacedSet;
  if (qualifier.isTaskMemory() && qualifier.isUniformOrBuffer())
    return "only an input or an output can be 'taskNV'";
  const auto is_far = [](const TTypeLoc& member) {
    return std::cmp_greater(member.type->getQualifier().layoutOffset, 4 * kMaxBufferScalars);
  };
  if (std::ranges::any_of(members, is_far)) return "a member's offset is past the limit of 1 GiB";
  if (qualifier.hasXfbOffset()) {
    const bool is_wide = std::ranges::any_of(members, [](const TTypeLoc& member) {
      return member.type->containsDouble() || member.type->contains64BitInt();
    });
    if (qualifier.layoutXfbOffset % (is_wide ? 8 : 4) != 0)
      return "a block's 'xfb_offset' must be a multiple of 4, or of 8 if it has a 64-bit member";
  }
  TVector<const TFunction*> functions;
  bool built_in = false;
  symbolTable.findFunctionNameList(*blockName + "(", functions, built_in);
  if (!functions.empty() && (!built_in || isEsProfile()))
    return "a block cannot have a function's name";
  if (!builtInName(*blockName)) {
    const bool hides =
        instance == nullptr && std::ranges::any_of(members, [&](const TTypeLoc& member) {
          return IsBuiltInMember(member.type->getFieldName(), symbolTable);
        });
    return hides ? "a member has the name of a built-in block's" : nullptr;
  }
  const TSymbol* old =
      symbolTable.find(instance != nullptr ? *instance : members.front().type->getFieldName());
  const bool is_no_block =
      old != nullptr && (old->getAsAnonMember() != nullptr
                             ? instance != nullptr
                             : !old->getType().isStruct() || old->getType().isUnusableName());
  const bool lacks_instance = instance == nullptr && qualifier.isArrayedIo(language);
  return is_no_block || lacks_instance ? "there is no such built-in block to redeclare" : nullptr;
}

// glslang checks these only of inputs and outputs that are in no block.
void Parser::CheckInterfaceMembers(const TTypeList& members) {
  const TQualifier& block = currentBlockQualifier;
  if ((!block.isPipeInput() && !block.isPipeOutput()) || block.isTaskMemory() ||
      builtInName(*blockName)) {
    return;
  }
  const auto is_interpolated = [](const TQualifier& qualifier) {
    return !qualifier.flat && !qualifier.isExplicitInterpolation() && !qualifier.isPervertexNV() &&
           !qualifier.isPervertexEXT();
  };
  for (const auto& [member, location] : members) {
    if (member->containsBasicType(EbtBool)) error(location, "cannot be bool", "", "");
    if (language == EShLangFragment && block.isPipeInput() && is_interpolated(block) &&
        is_interpolated(member->getQualifier()) && !CanBeInterpolated(*member)) {
      error(location, "must be qualified as flat", "", "");
    }
  }
}

// Vulkan lets explicit offsets come in any order, and glslang then lets the members overlap.
void Parser::CheckOverlap(const TTypeList& members) {
  const TQualifier& block = currentBlockQualifier;
  const auto offset_of = [](const TTypeLoc& member) {
    return member.type->getQualifier().layoutOffset;
  };
  std::vector<TTypeLoc> in_order(members.begin(), members.end());
  std::ranges::stable_sort(in_order, {}, offset_of);
  int64_t end = 0;
  for (const TTypeLoc& member : in_order) {
    const TType& type = *member.type;
    if (!type.getQualifier().hasOffset()) continue;  // The block has no layout of glslang's.
    if (offset_of(member) < end)
      return error(member.loc, "this member overlaps another", type.getFieldName().c_str(), "");
    const TQualifier& matrices = type.getQualifier().hasMatrix() ? type.getQualifier() : block;
    int size = 0;
    int stride = 0;
    TIntermediate::getMemberAlignment(type, size, stride, block.layoutPacking,
                                      matrices.layoutMatrix == ElmRowMajor);
    end = type.isUnsizedArray() && &type == members.back().type ? INT64_MAX
                                                                : int64_t{offset_of(member)} + size;
  }
}

// A driver may lay out `shared` and `packed` blocks as it likes, and GlslangToSpv gives them no
// offsets. They get std140's. Returns the packing that the source gives such a block.
TLayoutPacking Parser::ChoosePacking(bool has_offsets) {
  TQualifier& qualifier = currentBlockQualifier;
  if (!qualifier.isUniformOrBuffer() || qualifier.isPushConstant()) return ElpNone;
  const TQualifier& defaults =
      qualifier.storage == EvqBuffer ? globalBufferDefaults : globalUniformDefaults;
  const TLayoutPacking packing =
      qualifier.hasPacking() ? qualifier.layoutPacking : defaults.layoutPacking;
  // glslang checks explicit offsets only in a block that names its packing.
  if (has_offsets) qualifier.layoutPacking = packing;
  if (spvVersion.spv != 0) return ElpNone;
  // glslang refuses explicit offsets in them, as it should, if they stay as they are.
  if ((packing == ElpShared || packing == ElpPacked) && !qualifier.hasAlign() && !has_offsets)
    qualifier.layoutPacking = ElpStd140;
  return packing;
}

void Parser::DeclareBlock(const Location& location, TTypeList& members, const TString* instance,
                          TArraySizes* sizes) {
  if (!block_cutter_.Join(members)) return;
  const bool is_buffer = currentBlockQualifier.storage == EvqBuffer;
  if (!size_limits_.Admit(PositionAt(location), members, sizes,
                          is_buffer ? kMaxBufferScalars : kMaxScalars)) {
    return;
  }
  if (const char* fault = FindBlockFault(members, instance)) {
    error(location, fault, blockName->c_str(), "");
    for (const TTypeLoc& member : members) Distrust(TokenAt(member.loc));
    if (instance != nullptr) words_[source_.words.Find(View(*instance))].is_distrusted = true;
    return;
  }
  CheckMemberNames(members);
  CheckInterfaceMembers(members);
  const bool has_offsets = HasOffsets(members);  // Once it is declared, every member may have one.
  const TLayoutPacking packing = ChoosePacking(has_offsets);
  const size_t known = linkageSymbols.size();
  RealDeclareBlock(location, members, instance, sizes);
  if (has_offsets && spvVersion.spv != 0 && !report_.failed()) CheckOverlap(members);
  if (linkageSymbols.size() == known) return;
  CheckDespiteIntrinsics(location, *linkageSymbols.back());

  size_t brace = TokenAt(location);
  while (source_.tokens[brace].kind != TokenKind::kLeftBrace) ++brace;
  collector_.NoteGlobal(*linkageSymbols.back(), {.token = brace - 1, .packing = packing});
}

// For a line such as `layout(triangles) in;`.
void Parser::UpdateStandaloneQualifierDefaults(const Location& location, const TPublicType& type) {
  // glslang holds a derivative group against the workgroup size so far. The link does it instead.
  TPublicType rest = type;
  bool& quads = rest.shaderQualifiers.layoutDerivativeGroupQuads;
  bool& linear = rest.shaderQualifiers.layoutDerivativeGroupLinear;
  if (quads != linear && type.qualifier.storage == EvqVaryingIn) {
    intermediate.setLayoutDerivativeMode(quads ? LayoutDerivativeGroupQuads
                                               : LayoutDerivativeGroupLinear);
    quads = linear = false;
  }
  RealUpdateStandaloneQualifierDefaults(location, rest);

  const size_t token = TokenAt(location);
  const bool is_output = type.qualifier.storage == EvqVaryingOut;
  collector_.NoteStageQualifiers(type.shaderQualifiers, is_output, token);
  if (is_output && type.qualifier.hasXfbStride()) {
    collector_.NoteStageQualifier(
        "xfb_stride " + std::to_string(globalOutputDefaults.layoutXfbBuffer),
        std::to_string(type.qualifier.layoutXfbStride), token);
  }
}

// For each definition of a struct.
void Parser::StructArrayCheck(const Location& location, const TType& type) {
  CheckMemberNames(*type.getStruct());
  if (size_limits_.Admit(PositionAt(location), type, nullptr, kMaxBufferScalars))
    RealStructArrayCheck(location, type);
}

// glslang takes the first scalar of any constant.
void Parser::ArraySizeCheck(const Location& location, Expression* expression, TArraySize& size,
                            const char* what) {
  if (!expression->isScalar()) error(location, "scalar integer expression required", what, "");
  RealArraySizeCheck(location, expression, size, what);
}

}  // namespace glsl_link::ir::glsl
