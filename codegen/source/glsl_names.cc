#include "codegen/source/glsl_names.h"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <string>
#include <utility>

#include "codegen/refuse.h"
#include "codegen/source/glsl_words.h"
#include "lowering/target/identifiers.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using lowering::HostName;

// The names that a variable brings into the scope of its whole stage.
std::vector<std::string> GlobalNames(const Module& module, Value variable) {
  if (!module.symbol(variable).name.empty()) return {module.symbol(variable).name};
  std::vector<std::string> names;
  for (const StructMember& member : module[module.InnermostOf(variable)].members)
    names.push_back(member.name);
  return names;
}

// What the source called a variable that the lowering has renamed.
std::string SourceName(const Module& module, Value variable) {
  const Global* declaration = module.symbol(variable).declaration;
  return declaration != nullptr && !declaration->is_block() ? declaration->name
                                                            : HostName(module, variable);
}

class NamePlanner {
 public:
  NamePlanner(Dialect dialect, const GlslLanguage& language, Diagnostics& diagnostics)
      : from_opengl_(dialect == Dialect::kOpenGl), language_(language), diagnostics_(diagnostics) {}

  std::vector<Placement> Run(const GlslInterface& interface,
                             const std::vector<OpenGlUniform>& uniforms) && {
    KeepHostNames(interface, uniforms);
    for (const GlslInterface::End& end : interface.ends) NameEnd(end);
    for (const OpenGlUniform& uniform : uniforms) NameUniform(uniform);
    for (const GlslInterface::Link& link : interface.links) NameLink(link);
    for (const std::string& name : interface.captured) {
      const auto renamed = renamed_outputs_.find(name);
      placements_.push_back(
          {.kind = Placement::Kind::kCaptured,
           .name = name,
           .emitted_name = renamed != renamed_outputs_.end() ? renamed->second : name});
    }
    return std::move(placements_);
  }

 private:
  static bool IsOuterVarying(const GlslInterface::End& end) {
    const bool is_input = end.module->StorageOf(end.variable) == StorageClass::Input;
    return end.module->stage != (is_input ? Stage::kVertex : Stage::kFragment);
  }
  static bool KeepsName(const GlslInterface::Link& link) {
    return link.captured &&
           HostName(*link.producer, link.varying.output).find('.') == std::string::npos;
  }

  void KeepHostNames(const GlslInterface& interface, const std::vector<OpenGlUniform>& uniforms) {
    for (const GlslInterface::End& end : interface.ends) {
      if (from_opengl_ || IsOuterVarying(end)) Keep(*end.module, end.variable);
    }
    for (const GlslInterface::Link& link : interface.links) {
      if (KeepsName(link)) Keep(*link.producer, link.varying.output);
    }
    if (!from_opengl_) return;
    for (const OpenGlUniform& uniform : uniforms) {
      for (const auto& [module, variable] : uniform.declarations) Keep(*module, variable);
    }
  }

  void Keep(const Module& module, Value variable) {
    const Position position = lowering::PositionOf(module, variable);
    const bool is_block = module[module.InnermostOf(variable)].is_block();
    std::vector<std::string> names{HostName(module, variable)};
    if (is_block && module.symbol(variable).name.empty()) names = GlobalNames(module, variable);
    if (is_block) names.push_back(HostName(module, variable));
    bool is_new = false;
    for (const std::string& name : names) is_new |= scope_.Reserve(name);
    if (!is_new) return;
    CheckKeyword(HostName(module, variable), position);
    CheckMembers(module, module.PointeeOf(variable), position);
  }

  void CheckKeyword(const std::string& name, Position position) {
    // The source's own version took it.
    if (language_.target() == "glsl" || !IsLaterKeyword(name, language_.version())) return;
    Refuse(diagnostics_, position, language_.target(),
           fmt::format("the name '{}', which the host knows and this version reserves", name));
  }

  void CheckMembers(const Module& module, Type type, Position position) {
    for (const StructMember& member : module[module.types.WithoutArrays(type)].members) {
      CheckKeyword(member.name, position);
      CheckMembers(module, member.type, position);
    }
  }

  std::string Take(const std::string& wanted) {
    return scope_.Take(wanted.empty() || wanted.starts_with("gl_") ? "v" + wanted : wanted);
  }

  // The host never sees the name of an instance, only whether there is one.
  void NameInstance(Module& module, Value block, bool may_be_anonymous) {
    std::string& instance = module.symbol(block).name;
    if (instance.empty() && may_be_anonymous) return;
    const std::string& type = HostName(module, block);
    std::string& chosen = instances_[{type, module.StorageOf(block)}];
    if (chosen.empty()) chosen = Take(instance.empty() ? type + "_data" : instance);
    instance = chosen;
  }

  void Rename(Module& module, Value variable, const std::string& name, bool may_be_anonymous) {
    if (!module[module.InnermostOf(variable)].is_block()) {
      module.symbol(variable).name = name;
      return;
    }
    if (HostName(module, variable) != name) {
      TypeInfo block = module[module.InnermostOf(variable)];
      block.name = name;
      variable = ReplaceInnermost(module, variable, module.types.Intern(std::move(block)));
    }
    NameInstance(module, variable, may_be_anonymous);
  }

  void NameEnd(const GlslInterface::End& end) {
    Module& module = *end.module;
    const std::string source = SourceName(module, end.variable);
    std::string name = HostName(module, end.variable);
    if (!from_opengl_ && !IsOuterVarying(end) && !name.starts_with("gl_")) name = Take(name);
    Rename(module, end.variable, name, true);
    if (IsOuterVarying(end)) return;
    const bool is_input = module.StorageOf(end.variable) == StorageClass::Input;
    placements_.push_back(
        {.kind = is_input ? Placement::Kind::kAttribute : Placement::Kind::kFragmentOutput,
         .name = source,
         .emitted_name = name,
         .space = "location",
         .slot = end.location});
  }

  void NameUniform(const OpenGlUniform& uniform) {
    Placement& placement = placements_.emplace_back(uniform.placement);
    if (uniform.declarations.empty()) return;
    const auto& [first_module, first] = uniform.declarations[0];
    std::string name = HostName(*first_module, first);
    if (from_opengl_) {
      placement.name = SourceName(*first_module, first);
    } else {
      name = Take(name.empty() ? placement.name + "_data" : name);
    }
    placement.emitted_name = name;
    for (const auto& [module, variable] : uniform.declarations)
      Rename(*module, variable, name, from_opengl_);
  }

  void NameLink(const GlslInterface::Link& link) {
    const auto [output, input] = link.varying;
    const std::string source = HostName(*link.producer, output);
    const std::string name = KeepsName(link) ? source : Take(source);
    if (link.captured) renamed_outputs_[source] = name;
    Rename(*link.producer, output, name, link.captured);
    if (input) Rename(*link.consumer, input, name, false);
  }

  bool from_opengl_;
  const GlslLanguage& language_;
  Diagnostics& diagnostics_;
  lowering::NameScope scope_{RiskyGlslNames()};
  std::map<std::pair<std::string, StorageClass>, std::string> instances_;  // By block.
  std::map<std::string, std::string> renamed_outputs_;
  std::vector<Placement> placements_;
};

bool CallsFunction(std::string_view text, const std::string& name) {
  const std::string call = name + "(";
  for (size_t at = text.find(call, 1); at != std::string_view::npos; at = text.find(call, at + 1)) {
    const auto before = static_cast<unsigned char>(text[at - 1]);
    if (std::isalnum(before) == 0 && before != '_' && before != '.') return true;
  }
  return false;
}

}  // namespace

std::vector<Placement> PlanGlslNames(Dialect dialect, const GlslLanguage& language,
                                     const GlslInterface& interface,
                                     const std::vector<OpenGlUniform>& uniforms,
                                     Diagnostics& diagnostics) {
  return NamePlanner(dialect, language, diagnostics).Run(interface, uniforms);
}

void CheckHiddenFunctions(const Module& module, std::string_view text, const GlslLanguage& language,
                          Diagnostics& diagnostics) {
  for (const Value global : module.globals) {
    if (module[global].op != Op::Variable || module.StorageOf(global) == StorageClass::Private)
      continue;
    for (const std::string& name : GlobalNames(module, global)) {
      if (!lowering::IsListed(RiskyGlslNames(), name) || !CallsFunction(text, name)) continue;
      Refuse(diagnostics, lowering::PositionOf(module, global), language.target(),
             fmt::format("the name '{0}', which the host knows and which would hide {0}()", name));
    }
  }
}

}  // namespace glsl_link::codegen
