#include "ir/read/glsl/built_ins/symbol_table.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <utility>

#include "ir/read/glsl/built_ins/lookup.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

// Reads the fields of a record in order.
class SymbolTable::Record {
 public:
  explicit Record(uint32_t offset) : next_(kBuiltInRecords + offset) {}

  int32_t Number() { return *next_++; }
  const char* String() { return kBuiltInStrings + Number(); }
  Record Nested() { return Record(Number()); }
  TVector<const char*> Extensions() {
    Record list = Nested();
    TVector<const char*> names(list.Number());
    for (const char*& name : names) name = list.String();
    return names;
  }

 private:
  const int32_t* next_;
};

SymbolTable::SymbolTable(const Language& language, const Limits& limits,
                         std::vector<const Backport*> backports)
    : language_(language),
      flavor_(FlavorBit(language.version, language.dialect)),
      limits_(limits),
      backports_(std::move(backports)) {
  for (int level = 0; level <= globalLevel; ++level) push();
  if (language.version.is_es() && language.version.number >= 300) setNoBuiltInRedeclarations();
  if (language.version.number == 110) setSeparateNameSpaces();
}

int SymbolTable::DonorOf(std::string_view name) const {
  int donor = 0;
  for (const Backport* backport : backports_) {
    if (ListHas(backport->names, name)) donor = std::max(donor, backport->donor_version);
  }
  return donor;
}

std::string_view SymbolTable::Unalias(std::string_view name) const {
  for (const Backport* backport : backports_) {
    for (std::string_view aliases = backport->aliases; !aliases.empty();) {
      const std::string_view alias = TakeElement(aliases);
      if (alias.substr(0, alias.find('=')) == name) return alias.substr(name.size() + 1);
    }
  }
  return name;
}

uint64_t SymbolTable::DonorFlavor(int donor) const {
  const Profile own = language_.version.profile;
  const Profile profile = own == Profile::kCompatibility ? own : Profile::kCore;
  return FlavorBit({donor, donor < 150 ? Profile::kNone : profile}, language_.dialect);
}

template <typename Visit>
bool SymbolTable::AnySymbol(std::string_view name, const Visit& visit) const {
  const std::span<const BuiltInSymbol> symbols = SymbolsNamed(name);
  if (symbols.empty()) return false;
  if (const int donor = DonorOf(name); donor > language_.version.number) {
    const uint64_t lent = DonorFlavor(donor);
    for (const BuiltInSymbol& symbol : symbols) {
      if (IsIn(symbol, lent, language_.stage) && visit(symbol, true)) return true;
    }
  }
  return std::ranges::any_of(symbols, [&](const BuiltInSymbol& symbol) {
    return IsIn(symbol, flavor_, language_.stage) && visit(symbol, false);
  });
}

int32_t SymbolTable::Resolve(int32_t value) const {
  return value >= kFirstLimitValue ? limits_[static_cast<Limit>(value - kFirstLimitValue)] : value;
}

TType* SymbolTable::MakeType(int32_t offset) const {
  Record record(offset);
  TPublicType shape;
  shape.init({});
  shape.basicType = static_cast<TBasicType>(record.Number());
  shape.vectorSize = record.Number();
  shape.matrixCols = record.Number();
  shape.matrixRows = record.Number();
  shape.coopmat = record.Number() != 0;
  Record sampler = record.Nested();
#define X(field) shape.sampler.field = static_cast<decltype(shape.sampler.field)>(sampler.Number());
  GLSL_LINK_SAMPLER_FIELDS(X)
#undef X
  Record qualifier = record.Nested();
#define X(field) \
  shape.qualifier.field = static_cast<decltype(shape.qualifier.field)>(qualifier.Number());
  GLSL_LINK_QUALIFIER_FIELDS(X)
#undef X
  for (int32_t count = record.Number(); count > 0; --count) {
    if (shape.arraySizes == nullptr) shape.arraySizes = new TArraySizes;
    const int32_t size = record.Number();
    shape.arraySizes->addInnerSize(size == UnsizedArraySize ? size : std::max(Resolve(size), 1));
  }
  const char* name = record.String();
  const int32_t member_count = record.Number();
  if (member_count == 0) return new TType(shape);

  auto* members = new TTypeList(member_count);
  for (TTypeLoc& member : *members) {
    const char* field = record.String();
    member.type = MakeType(record.Number());
    member.type->setFieldName(field);
  }
  auto* type = new TType(members, name, shape.qualifier);
  type->setBasicType(shape.basicType);
  type->transferArraySizes(shape.arraySizes);
  return type;
}

void SymbolTable::Insert(TSymbol& symbol, uint8_t level) {
  symbol.setUniqueId(
      static_cast<long long>((++uniqueId & uniqueIdMask) | uint64_t{level} << LevelFlagBitOffset));
  table[level]->insert(symbol, true);
}

TFunction* SymbolTable::MakeFunction(std::string_view name, const BuiltInSymbol& symbol) const {
  Record record(symbol.record);
  const auto op = static_cast<TOperator>(record.Number());
  const TVector<const char*> extensions = record.Extensions();
  auto* function = new TFunction(NewPoolString(name), *MakeType(record.Number()), op);
  for (int32_t count = record.Number(); count > 0; --count) {
    TParameter parameter{nullptr, MakeType(record.Number()), nullptr};
    function->addParameter(parameter);
  }
  if (!extensions.empty())
    function->setExtensions(static_cast<int>(extensions.size()), extensions.data());
  function->setDefined();
  return function;
}

void SymbolTable::InsertFunction(std::string_view name, const BuiltInSymbol& symbol) {
  if (inserted_.insert(&symbol).second) Insert(*MakeFunction(name, symbol), symbol.level);
}

// "shadow2DProjLod" is the donor's "textureProjLod", for sampler2DShadow alone.
void SymbolTable::DeclareShapedLookup(std::string_view name, int donor) {
  constexpr std::string_view kShapes[] = {"1DArray", "2DArray", "2DRect", "1D",
                                          "2D",      "3D",      "Cube",   "Buffer"};
  const auto* shape = std::ranges::find_if(
      kShapes, [&](std::string_view each) { return name.find(each) != std::string_view::npos; });
  if (shape == std::end(kShapes)) return;
  const std::string_view stem = name.substr(0, name.find(*shape));
  if (!ListHas("texture,shadow,texelFetch,textureSize", stem)) return;
  const bool is_shadow = stem == "shadow";
  const std::string generic =
      std::string(is_shadow ? "texture" : stem).append(name.substr(stem.size() + shape->size()));
  const std::string sampler = std::string(*shape).append(is_shadow ? "Shadow" : "");
  for (const BuiltInSymbol& symbol : SymbolsNamed(generic)) {
    if (!IsIn(symbol, DonorFlavor(donor), language_.stage)) continue;
    TFunction& function = *MakeFunction(name, symbol);
    if (!function[0].type->getSampler().getString().ends_with(sampler)) continue;
    if (is_shadow) function.getWritableType().shallowCopy(TType(EbtFloat, EvqGlobal, 4));
    Insert(function, symbol.level);  // An overload that is there already stays.
  }
}

void SymbolTable::InsertVariable(const BuiltInSymbol& symbol, bool is_lent) {
  Record record(symbol.record);
  const TString* name = NewPoolTString(record.String());
  const bool is_type = record.Number() != 0;
  const TVector<const char*> extensions = record.Extensions();
  auto* variable = new TVariable(name, *MakeType(record.Number()), is_type);
  if (!extensions.empty() && !is_lent) {
    variable->setExtensions(static_cast<int>(extensions.size()), extensions.data());
  }
  if (const int32_t count = record.Number()) {
    TConstUnionArray values(count);
    for (int32_t index = 0; index < count; ++index) {
      const int32_t value = record.Number();
      if (value >= kFirstLimitValue)
        limits_read_.push_back(static_cast<Limit>(value - kFirstLimitValue));
      values[index].setIConst(Resolve(value));
      if (variable->getType().getBasicType() == EbtUint) values[index].setUConst(Resolve(value));
    }
    variable->setConstArray(values);
  }
  for (int32_t member = 0, count = record.Number(); member < count; ++member) {
    const TVector<const char*> own = record.Extensions();
    if (!own.empty())
      variable->setMemberExtensions(member, static_cast<int>(own.size()), own.data());
  }
  Insert(*variable, symbol.level);
  // glslang copies a read-only variable before changing it, and that is when it notes the change.
  if (!isSharedLevel(symbol.level)) return;
  variable->makeReadOnly();
  if (!name->empty()) return;
  for (const TTypeLoc& member : *variable->getType().getStruct()) {
    if (TSymbol* inserted = table[symbol.level]->find(member.type->getFieldName()))
      inserted->makeReadOnly();
  }
}

void SymbolTable::DeclareVariable(std::string_view name) {
  if (find(TString(name)) != nullptr) return;
  AnySymbol(name, [&](const BuiltInSymbol& symbol, bool is_lent) {
    if (symbol.kind == BuiltInSymbol::kVariable) InsertVariable(symbol, is_lent);
    return true;
  });
}

void SymbolTable::DeclareFromAnyVersion(std::string_view name) {
  const size_t read = limits_read_.size();
  if (find(TString(name)) == nullptr) InsertVariable(SymbolsNamed(name).front(), true);
  limits_read_.resize(read);
}

void SymbolTable::DeclareOverloads(std::string_view name) {
  AnySymbol(name, [&](const BuiltInSymbol& symbol, bool /*is_lent*/) {
    if (symbol.kind == BuiltInSymbol::kFunction) InsertFunction(name, symbol);
    return false;
  });
  for (const Backport* backport : backports_) {
    if (backport->has_shaped_lookups) DeclareShapedLookup(name, backport->donor_version);
  }
}

bool SymbolTable::DeclareFor(const TFunction& call) {
  if (find(call.getMangledName()) != nullptr) return true;
  const std::string_view name = View(call.getName());
  const char* parameters = call.getMangledName().c_str() + name.size() + 1;
  const bool exact = AnySymbol(name, [&](const BuiltInSymbol& symbol, bool /*is_lent*/) {
    const bool fits = symbol.kind == BuiltInSymbol::kFunction &&
                      std::strcmp(kBuiltInStrings + symbol.parameters, parameters) == 0;
    if (fits) InsertFunction(name, symbol);
    return fits;
  });
  if (!exact) DeclareOverloads(name);
  return exact;
}

bool SymbolTable::HasBuiltIn(std::string_view name) const {
  return AnySymbol(name, [](const BuiltInSymbol& symbol, bool /*is_lent*/) {
    return symbol.kind == BuiltInSymbol::kFunction || symbol.kind == BuiltInSymbol::kVariable;
  });
}

}  // namespace glsl_link::ir::glsl
