#include "codegen/source/foreign_names.h"

#include <fmt/core.h>

#include <string>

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

void NameForeignSymbols(Module& module) {
  lowering::NameScope globals(RiskyGlslNames());
  lowering::ChangeTypes(module, [&](TypeInfo& type) {
    if (type.members.empty()) return;
    lowering::NameScope members(RiskyGlslNames());
    for (StructMember& member : type.members) {
      member.name = NameFor(member.name, member.decorations, "member", members);
    }
    const bool is_built_in = type.members[0].decorations.Has(Decoration::BuiltIn);
    type.name = is_built_in ? "gl_PerVertex"
                            : NameFor(type.name, {}, type.is_block() ? "Block" : "Struct", globals);
  });
  for (const Value global : module.globals) {
    if (module[global].op != Op::Variable) continue;
    Symbol& symbol = module.symbol(global);
    const std::string fallback =
        symbol.declaration != nullptr ? symbol.declaration->link_name() : "global";
    symbol.name = lowering::HostName(module, global) == "gl_PerVertex"
                      ? ""
                      : NameFor(symbol.name, symbol.decorations, fallback, globals);
  }
}

}  // namespace glsl_link::codegen
