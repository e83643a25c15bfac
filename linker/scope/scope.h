// What the names of a program refer to: which declarations are one variable, which definition each
// call reaches, and which output feeds each input. It is built from any set of units, valid or
// not, and reports nothing: where declarations disagree the first one wins, and the rules say so.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/limits.h"
#include "ir/unit.h"
#include "linker/link.h"
#include "linker/scope/declared_types.h"

namespace glsl_link::linker {

// One declaration, and the file that has it.
struct Origin {
  const ir::Unit* unit = nullptr;
  uint32_t unit_index = 0;  // In StageScope::units.
  const ir::Global* global = nullptr;
};

// One global of a stage, which several of its files may declare.
struct StageGlobal {
  std::vector<Origin> origins;
  std::shared_ptr<ir::Global> merged;  // Null while the first declaration says it all.
  // Below version 150, gl_Position and its like stand outside gl_PerVertex. If another file has
  // that block, this is its index, and its member stands for this global.
  std::optional<size_t> block;

  // The output that feeds this input, if the two are matched whole and not location by location.
  const StageGlobal* source = nullptr;
  // Written, taken from the other end of an interface, or assigned.
  std::optional<uint32_t> location, component, set, binding;

  const ir::Global& operator*() const { return merged ? *merged : *origins[0].global; }
  const ir::Global* operator->() const { return &**this; }
  ir::Global& Edit();

  // Whether its outermost dimension counts vertices or primitives, and its type without that.
  bool is_per_vertex() const;
  TypeView PerVertexType() const;
};

// One function, and the file that has it.
struct Callable {
  uint32_t unit = 0;  // An index into StageScope::units.
  const ir::Signature* signature = nullptr;

  explicit operator bool() const { return signature != nullptr; }
};

// A call of a function that the caller's file does not define.
struct ExternalCall {
  Callable prototype;
  ir::Position position;  // Of the first call that `main` reaches.
  // The definitions that fit best. The call is resolved if there is just one.
  std::vector<Callable> matches;
};

struct StageScope {
  ir::Stage stage = ir::Stage::kVertex;
  std::vector<const ir::Unit*> units;  // That of `main`, then the others by name.
  ir::Version version;                 // The highest.
  std::vector<StageGlobal> globals;

  std::vector<Callable> definitions;  // Sorted by name.
  Callable entry;                     // `main`.
  std::vector<Callable> reachable;    // The definitions that `main` and the initialisers reach.
  std::vector<ExternalCall> external_calls;

  const ir::StageQualifier* FindQualifier(std::string_view name) const;
  std::optional<uint32_t> QualifierValue(std::string_view name) const;
  bool Enables(std::string_view extension) const;
  // SPIR-V says less than GLSL: it has no version, and its names mean nothing.
  bool has_spirv() const;
};

// One uniform, uniform block or buffer block of the program, which several stages may declare.
struct Resource {
  std::vector<StageGlobal*> stages;

  const ir::Global& operator*() const { return **stages[0]; }
  const ir::Global* operator->() const { return &**this; }
  std::vector<Origin> Origins() const;
};

struct ProgramScope {
  ir::Dialect dialect = ir::Dialect::kVulkan;
  const LinkOptions* options = nullptr;
  const ir::Limits* limits = nullptr;
  ir::Version version;             // The highest.
  std::vector<StageScope> stages;  // In pipeline order.
  std::vector<Resource> resources;

  bool is_opengl() const { return dialect == ir::Dialect::kOpenGl; }
  // Whether the program's language is older than the given desktop or ES version.
  bool IsBefore(int desktop, int es) const;
  // Whether the sources use nothing that only the other dialect has.
  bool CouldFollow(ir::Dialect wanted) const;
  const StageScope* Find(ir::Stage stage) const;
  // The stage whose outputs are `stage`'s inputs, and the reverse.
  const StageScope* ProducerOf(const StageScope& stage) const;
  const StageScope* ConsumerOf(const StageScope& stage) const;
};

ProgramScope BuildScope(Units units, const LinkOptions& options, ir::Dialect dialect);

// The steps of BuildScope.
StageScope CollectStage(Units units, ir::Stage stage);
void ResolveCalls(StageScope& stage);
void MergeGlobals(StageScope& stage);
void MergeResources(ProgramScope& program);
void SizeArrays(ProgramScope& program);
void PairVaryings(StageScope& producer, StageScope& consumer, ir::Dialect dialect);

bool IsSpirv(const ir::Unit& unit);

std::span<const Callable> DefinitionsNamed(const StageScope& stage, std::string_view name);
bool SameParameterTypes(const ir::Signature& left, const ir::Signature& right);
// The definitions that fit a call of `function` best: itself, if its file defines it.
std::vector<Callable> FindDefinitions(const StageScope& stage, Callable function);

bool IsResource(const ir::Global& global);
// Whether `global` is an input or an output that the user declared.
bool IsUserVarying(const ir::Global& global, ir::Storage storage);
// Those of the variable, or of the block's first member, which inherits the block's.
const ir::Qualifiers& InterfaceQualifiers(const ir::Global& global);
// The length that the stage's qualifiers give a per-vertex array, if they do.
std::optional<uint32_t> PerVertexLength(const ir::Global& global, const StageScope& stage);

// Of the variable, or of any member of the block.
ir::Position FirstRead(const ir::Global& global);
ir::Position FirstWrite(const ir::Global& global);
ir::Position FirstUse(const ir::Global& global);

// A built-in variable, whether it stands alone or in a block.
struct BuiltInVariable {
  const ir::DeclaredType* type;
  const ir::Qualifiers* qualifiers;
  const ir::Use* use;
  ir::Position position;  // Of its redeclaration, or else of a use.
};
std::optional<BuiltInVariable> FindBuiltIn(const StageScope& stage, ir::Storage storage,
                                           std::string_view name);

// For each of the stage's globals, whether a function that `main` reaches uses it.
std::vector<bool> FindActiveGlobals(const StageScope& stage);

}  // namespace glsl_link::linker
