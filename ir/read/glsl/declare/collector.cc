#include "ir/read/glsl/declare/collector.h"

#include <algorithm>
#include <utility>

#include "ir/read/glsl/declare/describe.h"
#include "ir/read/glsl/declare/uses.h"

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

// A definition with no body, which GlslangToSpv needs of each function that is called.
TIntermAggregate* MakeStandIn(const TFunction& function) {
  auto* parameters = new TIntermAggregate(EOpParameters);
  for (int index = 0; index < function.getParamCount(); ++index) {
    parameters->getSequence().push_back(new TIntermSymbol(0, "", *function[index].type));
  }
  auto* definition = new TIntermAggregate(EOpFunction);
  definition->setType(function.getType());
  definition->setName(function.getMangledName());
  definition->getSequence().push_back(parameters);
  return definition;
}

Parameter DescribeParameter(const TType& type, const TokenizedSource& source) {
  const TStorageQualifier storage = type.getQualifier().storage;
  return {DescribeType(type, source),
          storage == EvqOut             ? Parameter::Direction::kOut
          : storage == EvqInOut         ? Parameter::Direction::kInOut
          : storage == EvqConstReadOnly ? Parameter::Direction::kConstIn
                                        : Parameter::Direction::kIn,
          static_cast<Precision>(type.getQualifier().precision)};
}

void SetPacking(DeclaredType& block, Packing packing) {
  for (Member& member : block.members) member.qualifiers.packing = packing;
}

}  // namespace

void Collector::NoteGlobal(const TSymbol& symbol, const Note& note) {
  notes_.try_emplace(IdOf(symbol.getUniqueId()), note);
}

void Collector::NoteFunction(const TFunction& function, size_t token, bool is_definition) {
  if (function.getBuiltInOp() != EOpNull) return;  // An instruction of GL_EXT_spirv_intrinsics.
  std::vector<Signature>& functions = declarations.functions;
  const auto [entry, is_new] = functions_by_name_.try_emplace(
      View(*NewPoolString(View(function.getMangledName()))), functions.size());
  if (is_new) {
    Signature& signature =
        functions.emplace_back(Signature{.name = std::string(View(function.getName())),
                                         .mangled_name = std::string(entry->first),
                                         .return_type = DescribeType(function.getType(), source_)});
    for (int index = 0; index < function.getParamCount(); ++index) {
      signature.parameters.push_back(DescribeParameter(*function[index].type, source_));
    }
    stand_ins_.push_back(is_definition ? nullptr : MakeStandIn(function));
  }
  Signature& signature = functions[entry->second];
  if (is_new || (is_definition && !signature.defined))
    signature.position = source_.tokens[token].position;
  signature.defined |= is_definition;
}

void Collector::NoteStageQualifier(std::string name, std::string value, size_t token) {
  declarations.stage_qualifiers.push_back(
      {std::move(name), std::move(value), source_.tokens[token].position});
}

void Collector::NoteDerivative(size_t token) {
  if (!declarations.first_derivative)
    declarations.first_derivative = source_.tokens[token].position;
}

void Collector::NoteStageQualifiers(const TShaderQualifiers& qualifiers, bool is_output,
                                    size_t token) {
  const auto word = [&](bool present, const char* name, const char* value = "") {
    if (present) NoteStageQualifier(name, value, token);
  };
  const auto number = [&](const char* name, int value, const char* prefix = "") {
    if (value != TQualifier::layoutNotSet)
      NoteStageQualifier(name, prefix + std::to_string(value), token);
  };
  word(qualifiers.geometry != ElgNone, is_output ? "output primitive" : "input primitive",
       TQualifier::getGeometryString(qualifiers.geometry));
  number(source_.language.stage == Stage::kTessControl ? "vertices" : "max_vertices",
         qualifiers.vertices);
  number("max_primitives", qualifiers.primitives);
  number("invocations", qualifiers.invocations);
  word(qualifiers.spacing != EvsNone, "spacing",
       TQualifier::getVertexSpacingString(qualifiers.spacing));
  word(qualifiers.order != EvoNone, "order", TQualifier::getVertexOrderString(qualifiers.order));
  word(qualifiers.pointMode, "point_mode");
  constexpr const char* kSizes[] = {"local_size_x", "local_size_y", "local_size_z"};
  for (int axis = 0; axis < 3; ++axis) {
    if (qualifiers.localSizeNotDefault[axis]) number(kSizes[axis], qualifiers.localSize[axis]);
    number(kSizes[axis], qualifiers.localSizeSpecId[axis], "id ");
  }
  word(qualifiers.layoutDerivativeGroupQuads, "derivative group", "derivative_group_quadsNV");
  word(qualifiers.layoutDerivativeGroupLinear, "derivative group", "derivative_group_linearNV");
  word(qualifiers.earlyFragmentTests, "early_fragment_tests");
  word(qualifiers.postDepthCoverage, "post_depth_coverage");
  word(qualifiers.originUpperLeft, "origin_upper_left");
  word(qualifiers.pixelCenterInteger, "pixel_center_integer");
  word(qualifiers.layoutDepth != EldNone, "depth layout",
       TQualifier::getLayoutDepthString(qualifiers.layoutDepth));
}

Position Collector::PositionOf(const TFunction& function) const {
  const auto found = functions_by_name_.find(View(function.getMangledName()));
  return found != functions_by_name_.end() ? declarations.functions[found->second].position
                                           : Position{};
}

Position Collector::EarlierDeclaration(const TSymbol* variable, std::string_view name) const {
  if (variable != nullptr) {
    const auto found = notes_.find(IdOf(variable->getUniqueId()));
    return found != notes_.end() ? source_.tokens[found->second.token].position : Position{};
  }

  const auto found = std::find_if(
      declarations.functions.rbegin(), declarations.functions.rend(),
      [&](const Signature& function) { return function.name == name && function.defined; });
  return found != declarations.functions.rend() ? found->position : Position{};
}

Global* Collector::FindGlobal(TIntermSymbol& symbol) {
  if (!DescribeStorage(symbol.getQualifier())) return nullptr;
  const auto found = globals_by_id_.find(IdOf(symbol.getId()));
  if (found != globals_by_id_.end()) return &declarations.globals[found->second];
  if (!TSymbolTable::isBuiltInSymbol(symbol.getId())) return nullptr;  // A local constant.
  // GlslangToSpv converts the 64-bit masks with code, even where they are only listed.
  if (symbol.getBasicType() != EbtUint64) built_in_uses_.push_back(&symbol);
  return &AddGlobal(symbol.getId(), symbol.getName(), symbol.getType());
}

Global& Collector::AddGlobal(long long id, const TString& name, const TType& type) {
  const auto [entry, is_new] = globals_by_id_.try_emplace(IdOf(id), declarations.globals.size());
  if (!is_new) return declarations.globals[entry->second];
  global_types_.push_back(&type);
  Global& global = declarations.globals.emplace_back(
      Global{.name = std::string(IsAnonymous(name) ? "" : View(name)),
             .storage = DescribeStorage(type.getQualifier()).value_or(Storage::kPrivate),
             .type = DescribeType(type, source_),
             .qualifiers = DescribeQualifiers(type.getQualifier())});
  global.built_in = global.link_name().starts_with("gl_");
  if (const auto found = notes_.find(IdOf(id)); found != notes_.end()) {
    const Note& note = found->second;
    global.position = source_.tokens[note.token].position;
    global.redeclared = global.built_in;
    global.has_initializer = note.has_initializer;
    if (note.initial_value != nullptr)
      global.initial_value = DescribeValue(type, note.initial_value->getConstArray());
    if (note.packing != ElpNone)
      SetPacking(global.type, global.qualifiers.packing = DescribePacking(note.packing));
    if (source_.language.version.is_es())
      global.qualifiers.default_precision = FindDefaultPrecision(global, note.token);
  }
  return global;
}

Position Collector::FindDefaultPrecision(const Global& global, size_t token) const {
  if (source_.StatementHas(token, {"highp", "mediump", "lowp"})) return {};
  const DeclaredType::Kind kind = global.type.kind;
  const bool is_integer = kind == DeclaredType::Kind::kInt || kind == DeclaredType::Kind::kUint;
  const std::string_view type = kind == DeclaredType::Kind::kFloat ? "float"
                                : is_integer                       ? "int"
                                             : std::string_view(global.type.name);
  const auto found = std::find_if(
      precision_statements_.rbegin(), precision_statements_.rend(), [&](size_t statement) {
        return statement + 2 < token && source_.Spelling(statement + 2) == type;
      });
  return found != precision_statements_.rend() ? source_.tokens[*found].position : Position{};
}

void Collector::NoteCall(std::string_view caller, const TIntermAggregate& call) {
  const uint32_t callee = functions_by_name_.at(View(call.getName()));
  if (stand_ins_[callee] != nullptr && !declarations.functions[callee].defined) {
    needed_stand_ins_.push_back(std::exchange(stand_ins_[callee], nullptr));
  }
  const auto found = functions_by_name_.find(caller);
  if (found == functions_by_name_.end()) return;
  if (!calls_.insert(uint64_t{found->second} << 32 | callee).second) return;
  const size_t name = source_.CalleeBefore(TokenOf(call.getLoc()));
  declarations.functions[found->second].calls.push_back({callee, source_.tokens[name].position});
}

void Collector::Finish(std::span<TSymbol* const> globals, TIntermediate& tree) {
  declarations.globals.reserve(globals.size() + 4);
  for (const TSymbol* symbol : globals) {
    const TAnonMember* member = symbol->getAsAnonMember();
    const TVariable& variable =
        member != nullptr ? member->getAnonContainer() : *symbol->getAsVariable();
    Global& global = AddGlobal(variable.getUniqueId(), variable.getName(), variable.getType());
    if (!variable.getConstArray().empty()) {
      global.initial_value = DescribeValue(variable.getType(), variable.getConstArray());
    }
  }
  TIntermAggregate& root = *tree.getTreeRoot()->getAsAggregate();
  FindUses(root, source_, *this, report_);

  for (const TType* type : global_types_) {
    TType alias;  // It shares the array sizes that every node of the variable has.
    alias.shallowCopy(*type);
    alias.adoptImplicitArraySizes(false);
  }
  for (Global& global : declarations.globals) {
    if (!global.position) global.position = global.use.read ? global.use.read : global.use.written;
    // A redeclared block hides the members that it leaves out.
    std::erase_if(global.type.members, [](const Member& member) {
      return member.type.kind == DeclaredType::Kind::kVoid;
    });
  }
  root.setOperator(EOpSequence);
  root.getSequence().insert(root.getSequence().begin(), needed_stand_ins_.begin(),
                            needed_stand_ins_.end());
}

void Collector::RemoveUnreachableFunctions(TIntermediate& tree) {
  const auto main = functions_by_name_.find("main(");
  if (main == functions_by_name_.end()) return;
  std::vector<bool> reachable(declarations.functions.size());
  std::vector<uint32_t> pending = {main->second};
  while (!pending.empty()) {
    const uint32_t function = pending.back();
    pending.pop_back();
    if (reachable[function]) continue;
    reachable[function] = true;
    for (const Signature::Call& call : declarations.functions[function].calls)
      pending.push_back(call.callee);
  }
  TIntermSequence& nodes = tree.getTreeRoot()->getAsAggregate()->getSequence();
  std::erase_if(nodes, [&](TIntermNode* node) {
    const TIntermAggregate* definition = node->getAsAggregate();
    return definition != nullptr && definition->getOp() == EOpFunction &&
           !reachable[functions_by_name_.at(View(definition->getName()))];
  });
  // A built-in that is named anywhere counts, as gl_SampleID does for sample-rate shading.
  TIntermSequence& globals = nodes.back()->getAsAggregate()->getSequence();
  globals.insert(globals.end(), built_in_uses_.begin(), built_in_uses_.end());
}

}  // namespace glsl_link::ir::glsl
