// A glslang symbol table that gets its built-ins from table.h as they are asked for.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ir/limits.h"
#include "ir/read/glsl/built_ins/backports.h"
#include "ir/read/glsl/built_ins/table.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/version.h"

namespace glsl_link::ir::glsl {

class SymbolTable : public glslang::TSymbolTable {
 public:
  // `backports` are those of the extensions that the source enables.
  SymbolTable(const Language& language, const Limits& limits,
              std::vector<const Backport*> backports);

  // These do nothing for a name that is no built-in here, or is declared already.
  void DeclareVariable(std::string_view name);
  void DeclareOverloads(std::string_view name);
  // Declares the one overload that fits exactly, if there is one, and otherwise all of them.
  // Returns whether a function fits exactly, the source's own included.
  bool DeclareFor(const glslang::TFunction& call);
  // For a variable that glslang looks up itself, whatever the version.
  void DeclareFromAnyVersion(std::string_view name);

  bool HasBuiltIn(std::string_view name) const;
  // The version whose keyword or built-in `name` is, if a backport lends it. Otherwise 0.
  int DonorOf(std::string_view name) const;
  // What glslang knows `name` as.
  std::string_view Unalias(std::string_view name) const;
  const std::vector<Limit>& limits_read() const { return limits_read_; }

 private:
  class Record;

  uint64_t DonorFlavor(int donor) const;
  // Calls `visit(symbol, is_lent)` until it returns true. Lent symbols come first.
  template <typename Visit>
  bool AnySymbol(std::string_view name, const Visit& visit) const;

  int32_t Resolve(int32_t value) const;
  glslang::TType* MakeType(int32_t record) const;
  void Insert(glslang::TSymbol& symbol, uint8_t level);
  glslang::TFunction* MakeFunction(std::string_view name, const BuiltInSymbol& symbol) const;
  void InsertFunction(std::string_view name, const BuiltInSymbol& symbol);
  void DeclareShapedLookup(std::string_view name, int donor);
  void InsertVariable(const BuiltInSymbol& symbol, bool is_lent);

  Language language_;
  uint64_t flavor_;
  const Limits& limits_;
  std::vector<const Backport*> backports_;
  std::unordered_set<const BuiltInSymbol*> inserted_;
  std::vector<Limit> limits_read_;
};

}  // namespace glsl_link::ir::glsl
