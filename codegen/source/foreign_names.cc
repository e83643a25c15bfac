#include "codegen/source/foreign_names.h"

#include <fmt/core.h>

#include <string>
#include <utility>

#include "codegen/source/glsl_words.h"
#include "ir/declarations.h"
#include "lowering/redirect.h"
#include "lowering/target/identifiers.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

std::string NameFor(const std::string& given, const Decorations& decorations,
                    const std::string& fallback, lowering::NameScope& scope) {
  if (const auto built_in = decorations.built_in()) return fmt::format("gl_{}", Name(*built_in));
  return scope.Take(lowering::WithoutReservedPrefix(given.empty() ? fallback : given));
}

}  // namespace

void NameForeignSymbols(Module& module, std::map<std::string, std::string>& given_names) {
  lowering::NameScope globals(RiskyGlslNames());
  const auto rename = [&](std::string& name, const Decorations& decorations,
                          const std::string& fallback) {
    const std::string given = std::exchange(name, NameFor(name, decorations, fallback, globals));
    given_names.emplace(name, given);
  };
  lowering::ChangeTypes(module, [&](TypeInfo& type) {
    if (type.members.empty()) return;
    lowering::NameScope members(RiskyGlslNames());
    for (StructMember& member : type.members) {
      member.name = NameFor(member.name, member.decorations, "member", members);
    }
    if (type.members[0].decorations.Has(Decoration::BuiltIn)) {
      type.name = "gl_PerVertex";
    } else {
      rename(type.name, {}, type.is_block() ? "Block" : "Struct");
    }
  });
  for (const Value global : module.globals) {
    if (module[global].op != Op::Variable) continue;
    Symbol& symbol = module.symbol(global);
    if (lowering::HostName(module, global) == "gl_PerVertex") {
      symbol.name.clear();
    } else {
      rename(symbol.name, symbol.decorations,
             symbol.declaration != nullptr ? symbol.declaration->link_name() : "global");
    }
  }
}

}  // namespace glsl_link::codegen
