#include "codegen/source/glsl_interface.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "codegen/source/glsl_qualifiers.h"
#include "ir/builder.h"
#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

bool IsInputOrOutput(const Module& module, Value global) {
  return IsVariableIn(module, global, StorageClass::Input) ||
         IsVariableIn(module, global, StorageClass::Output);
}

bool IsOpenGlOwn(const Module& module, Value variable) {
  return lowering::IsBuiltIn(module, variable) ||
         lowering::HostName(module, variable).starts_with("gl_");
}

// Whether the source gives `layout` on the variable, on its block, or on a member of that.
bool IsWritten(const Module& module, Value variable, std::optional<uint32_t> Qualifiers::*layout) {
  const Global* declaration = module.symbol(variable).declaration;
  if (declaration == nullptr) return true;  // From SPIR-V, where all is explicit.
  return declaration->qualifiers.*layout ||
         std::ranges::any_of(declaration->type.members, [&](const Member& member) {
           return (member.qualifiers.*layout).has_value();
         });
}

// That of its first member, if the rest follow without a gap. Locations on members need a later
// version, and an array of blocks may not have them.
std::optional<uint32_t> LocationOfWholeBlock(const Module& module, Value variable) {
  const TypeInfo& block = module[module.InnermostOf(variable)];
  if (!block.is_block()) return std::nullopt;
  const std::optional<uint32_t> first = block.members[0].decorations.Get(Decoration::Location);
  uint32_t next = first.value_or(0);
  for (const StructMember& member : block.members) {
    if (member.decorations.Get(Decoration::Location) != next ||
        member.decorations.Has(Decoration::Component)) {
      return std::nullopt;
    }
    next += LocationCount(module, member.type);
  }
  return first;
}

// Edits those of the variable and of its block's members. Returns the variable, which may be new.
Value EditDecorations(Module& module, Value variable,
                      const std::function<void(Decorations&)>& edit) {
  edit(module.symbol(variable).decorations);
  if (!module[module.InnermostOf(variable)].is_block()) return variable;
  TypeInfo block = module[module.InnermostOf(variable)];
  for (StructMember& member : block.members) edit(member.decorations);
  return ReplaceInnermost(module, variable, module.types.Intern(std::move(block)));
}

Value RemoveLocations(Module& module, Value variable) {
  return EditDecorations(module, variable, [](Decorations& decorations) {
    decorations.Remove(Decoration::Location);
    decorations.Remove(Decoration::Component);
  });
}

bool IsCaptured(const Module& module, Value output) {
  const auto has_offset = [](const StructMember& member) {
    return member.decorations.Has(Decoration::Offset);
  };
  return module.symbol(output).decorations.Has(Decoration::Offset) ||
         (module[module.InnermostOf(output)].is_block() &&
          std::ranges::any_of(module[module.InnermostOf(output)].members, has_offset));
}

// The host names what --xfb captures, and a layout in the text would override that.
void KeepWrittenFeedback(Module& module, Value output) {
  const bool captures = IsWritten(module, output, &Qualifiers::xfb_offset);
  const Global* declaration = module.symbol(output).declaration;
  const bool has_buffer = (captures && IsCaptured(module, output)) ||
                          (declaration != nullptr && declaration->qualifiers.xfb_stride);
  const bool is_built_in = IsOpenGlOwn(module, output);
  EditDecorations(module, output, [&](Decorations& decorations) {
    if (!captures) decorations.Remove(Decoration::Offset);
    if (!has_buffer) decorations.Remove(Decoration::XfbBuffer);
    if (!has_buffer) decorations.Remove(Decoration::XfbStride);
    if (is_built_in || decorations.Get(Decoration::Stream) == 0U)
      decorations.Remove(Decoration::Stream);
    if (decorations.Get(Decoration::Index) == 0U) decorations.Remove(Decoration::Index);
  });
}

// A static use of these is what asks for sample-rate shading.
void KeepSampleRate(Module& module, Value input) {
  const auto built_in = module.symbol(input).decorations.built_in();
  if (built_in != BuiltIn::SampleId && built_in != BuiltIn::SamplePosition) return;
  std::vector<Value> start;
  Builder builder(module, start);
  builder.Store(module.globals.emplace_back(lowering::PrivateCopy(module, input)),
                builder.Load(input));
  lowering::PrependToEntry(module, start);
}

bool HasInvariantInputs(Version version) { return version.number < (version.is_es() ? 300 : 420); }

bool HasImplicitSize(std::string_view name) {
  return name == "gl_ClipDistance" || name == "gl_CullDistance" || name == "gl_TexCoord";
}

class InterfaceShaper {
 public:
  InterfaceShaper(Program& program, std::span<GlslLanguage> languages)
      : program_(program), languages_(languages) {}

  GlslInterface Run() && {
    if (LinkedStage* last = lowering::LastVertexStage(program_)) ListCaptured(last->module);
    for (size_t index = 0; index < program_.stages.size(); ++index) {
      Module& module = program_.stages[index].module;
      if (index > 0) Connect(program_.stages[index - 1].module, module, languages_[index]);
      if (index > 0 && module.stage == Stage::kTessEvaluation &&
          program_.stages[index - 1].module.stage == Stage::kVertex) {
        languages_[index].Require(Feature::kEvaluationAlone, module[module.entry].position);
      }
      if (index == 0) AddEnds(module, StorageClass::Input, languages_[index]);
    }
    Module& last = program_.stages.back().module;
    KeepAllWrittenFeedback(last);
    AddEnds(last, StorageClass::Output, languages_.back());
    for (size_t index = 0; index < program_.stages.size(); ++index) {
      ShapeBuiltIns(program_.stages[index].module, languages_[index]);
    }
    return std::move(result_);
  }

 private:
  void ListCaptured(Module& module) {
    for (const Value output : std::vector(module.globals)) {
      if (!IsVariableIn(module, output, StorageClass::Output) || !IsCaptured(module, output))
        continue;
      const Symbol& symbol = module.symbol(output);
      const TypeInfo& type = module[module.InnermostOf(output)];
      if (!type.is_block()) result_.captured.push_back(symbol.name);
      for (const StructMember& member : type.members) {
        if (!type.is_block() || !member.decorations.Has(Decoration::Offset)) continue;
        result_.captured.push_back(member.name.starts_with("gl_") ? member.name
                                                                  : type.name + "." + member.name);
      }
      // The linker's copy of a part, such as "a[2]": OpenGL takes that from the whole.
      if (symbol.declaration == nullptr && symbol.name.find_first_of("[.") != std::string::npos) {
        lowering::ReplaceVariable(module, output, lowering::PrivateCopy(module, output));
      }
    }
  }

  static void KeepAllWrittenFeedback(Module& module) {
    for (const Value global : std::vector(module.globals)) {
      if (IsVariableIn(module, global, StorageClass::Output)) KeepWrittenFeedback(module, global);
    }
  }

  bool IsCapturedByName(const std::string& name) const {
    return std::ranges::any_of(result_.captured, [&](std::string_view captured) {
      return captured.starts_with(name) &&
             (captured.size() == name.size() || captured[name.size()] == '.' ||
              captured[name.size()] == '[');
    });
  }

  // Where an input can be invariant, both sides must agree.
  static void MatchInvariance(Module& producer, Module& consumer, Varying varying,
                              Version version) {
    Decorations& input = consumer.symbol(varying.input).decorations;
    input.Remove(Decoration::Invariant);
    if (HasInvariantInputs(version) &&
        producer.symbol(varying.output).decorations.Has(Decoration::Invariant)) {
      input.Set(Decoration::Invariant);
    }
  }

  // The block that a flattened member must return to, or nothing.
  std::string BlockFor(const Module& producer, const Module& consumer, Varying varying,
                       const GlslLanguage& language) const {
    const Symbol& symbol = producer.symbol(varying.output);
    if (symbol.declaration == nullptr || !symbol.declaration->is_block() ||
        producer[producer.InnermostOf(varying.output)].is_block() ||
        !language.Has(Feature::kInterfaceBlocks)) {
      return {};
    }
    if (IsCapturedByName(symbol.name)) return symbol.declaration->type.name;
    // With a dimension for the vertices, an array would be an array of arrays.
    const bool is_arrayed = IsArrayed(producer, varying.output) ||
                            (varying.input && IsArrayed(consumer, varying.input));
    const bool nests = is_arrayed && producer[PerVertexType(producer, varying.output)].is_array();
    return nests && (language.version().is_es() || !language.Has(Feature::kArraysOfArrays))
               ? symbol.name + "_block"
               : "";
  }

  void Connect(Module& producer, Module& consumer, const GlslLanguage& language) {
    KeepAllWrittenFeedback(producer);
    std::map<std::string, std::vector<Varying>> blocks;
    for (Varying varying : MatchVaryings(producer, consumer)) {
      varying.output = RemoveLocations(producer, varying.output);
      if (varying.input) {
        varying.input = RemoveLocations(consumer, varying.input);
        MatchInvariance(producer, consumer, varying, language.version());
      }
      if (const std::string block = BlockFor(producer, consumer, varying, language);
          !block.empty()) {
        blocks[block].push_back(varying);
      } else {
        AddLink(producer, consumer, varying);
      }
    }
    for (auto& [name, members] : blocks)
      AddLink(producer, consumer, Regroup(producer, consumer, name, members));
  }

  void AddLink(Module& producer, Module& consumer, Varying varying) {
    result_.links.push_back({&producer, &consumer, varying,
                             consumer.stage == Stage::kFragment &&
                                 IsCapturedByName(lowering::HostName(producer, varying.output))});
  }

  static Varying Regroup(Module& producer, Module& consumer, const std::string& name,
                         std::vector<Varying>& members) {
    const bool is_read = std::ranges::any_of(
        members, [](Varying member) { return static_cast<bool>(member.input); });
    std::vector<Value> outputs;
    std::vector<Value> inputs;
    for (Varying& member : members) {
      outputs.push_back(member.output);
      if (!is_read) continue;
      if (!member.input) AddMatchingInput(producer, consumer, member);
      consumer.symbol(member.input).name = producer.symbol(member.output).name;
      inputs.push_back(member.input);
    }
    const auto gather = [&](Module& module, const std::vector<Value>& variables) {
      return GatherIntoBlock(module, variables, name, IsArrayed(module, variables[0]) ? 1 : 0);
    };
    return {gather(producer, outputs), is_read ? gather(consumer, inputs) : Value{}};
  }

  void AddEnds(Module& module, StorageClass storage, GlslLanguage& language) {
    const bool is_input = storage == StorageClass::Input;
    const bool is_varying = module.stage != (is_input ? Stage::kVertex : Stage::kFragment);
    const ValueMap<bool> used = FindUsedValues(module);
    for (const Value variable : std::vector(module.globals)) {
      if (!IsVariableIn(module, variable, storage) || IsOpenGlOwn(module, variable)) continue;
      if (is_varying) {
        AddOuterVarying(module, variable, language.version());
      } else if (is_input && !used[variable]) {
        std::erase(module.globals, variable);
      } else {
        AddAttributeOrOutput(module, variable, language);
      }
    }
  }

  void AddOuterVarying(Module& module, Value variable, Version version) {
    if (!IsWritten(module, variable, &Qualifiers::location)) {
      variable = RemoveLocations(module, variable);
    } else if (const auto location = LocationOfWholeBlock(module, variable)) {
      variable = RemoveLocations(module, variable);
      module.symbol(variable).decorations.Set(Decoration::Location, location);
    }
    if (module.StorageOf(variable) == StorageClass::Input && !HasInvariantInputs(version)) {
      module.symbol(variable).decorations.Remove(Decoration::Invariant);
    }
    result_.ends.push_back({&module, variable});
  }

  void AddAttributeOrOutput(Module& module, Value variable, GlslLanguage& language) {
    const bool is_output = module.stage == Stage::kFragment;
    const Symbol& symbol = module.symbol(variable);
    const bool from_opengl = program_.dialect == Dialect::kOpenGl;
    const bool is_written = IsWritten(module, variable, &Qualifiers::location);
    // gl_FragColor and gl_FragData have OpenGL's own locations.
    const bool host_chooses =
        from_opengl && !is_written && !(is_output && symbol.declaration->built_in);
    const auto location =
        host_chooses ? std::nullopt : symbol.decorations.Get(Decoration::Location);
    // A Vulkan source's host follows the reflection, so there a location need not be in the text.
    const bool states_location = (from_opengl && is_written) ||
                                 (!host_chooses && language.Has(Feature::kAttributeLocations));
    if (is_output && IsLegacy(language.version())) {
      variable = RemoveLocations(module, UseFragData(module, variable, language));
    } else if (!states_location) {
      variable = RemoveLocations(module, variable);
    }
    result_.ends.push_back({&module, variable, location});
  }

  static Value UseFragData(Module& module, Value output, GlslLanguage& language) {
    const Position position = lowering::PositionOf(module, output);
    const Decorations& decorations = module.symbol(output).decorations;
    const uint32_t location = decorations.Get(Decoration::Location).value_or(0);
    const bool is_array = module[module.PointeeOf(output)].is_array();
    const Type element = module.InnermostOf(output);
    if (location + lowering::ElementCount(module, module.PointeeOf(output)) > 1) {
      language.Require(Feature::kDrawBuffers, position);
    }
    if (decorations.Has(Decoration::Index) || decorations.Has(Decoration::Component) ||
        (is_array && location != 0) || !module[module.types.Lane(element)].is_float()) {
      language.Require(Feature::kNamedOutputs, position);
    }
    output = WidenVariable(module, output, 4);
    module.symbol(output).name =
        is_array ? "gl_FragData" : "gl_FragData[" + std::to_string(location) + "]";
    return output;
  }

  void ShapeBuiltIns(Module& module, GlslLanguage& language) const {
    const ValueMap<bool> used = FindUsedValues(module);
    RegroupPerVertex(module, language);
    for (const Value global : std::vector(module.globals)) {
      if (!IsInputOrOutput(module, global) || !IsOpenGlOwn(module, global)) continue;
      if (module[module.InnermostOf(global)].is_block()) {
        ShapeBuiltInBlock(module, global, language);
        continue;
      }
      Symbol& symbol = module.symbol(global);
      if (symbol.pinned && !used[global]) {
        KeepSampleRate(module, global);
      } else if (!used[global]) {
        std::erase(module.globals, global);
      }
      symbol.name = symbol.name.substr(symbol.name.rfind('.') + 1);
      const bool is_qualified = symbol.decorations.Has(Decoration::Flat) ||
                                symbol.decorations.Has(Decoration::NoPerspective) ||
                                IsDeclaredSmooth(symbol);
      symbol.pinned =
          HasImplicitSize(symbol.name) || (is_qualified && symbol.name.ends_with("Color"));
      if (symbol.name == "gl_FragData" && module[module.PointeeOf(global)].count > 1 &&
          symbol.declaration != nullptr && symbol.declaration->use.highest_index > 0) {
        language.Require(Feature::kDrawBuffers, lowering::PositionOf(module, global));
      }
    }
  }

  // A separable program must declare gl_PerVertex, and only that can hold a feedback layout.
  void RegroupPerVertex(Module& module, const GlslLanguage& language) const {
    std::vector<Value> members;
    bool needed = false;
    for (const Value global : module.globals) {
      const Global* declaration = module.symbol(global).declaration;
      if (!IsVariableIn(module, global, StorageClass::Output) || declaration == nullptr ||
          declaration->type.name != "gl_PerVertex" ||
          module[module.InnermostOf(global)].is_block() || !IsOpenGlOwn(module, global)) {
        continue;
      }
      members.push_back(global);
      needed |= IsCaptured(module, global) || (declaration->redeclared && program_.separable);
    }
    if (!needed || !language.Has(Feature::kInterfaceBlocks)) return;
    module.symbol(GatherIntoBlock(module, members, "gl_PerVertex", 0)).name.clear();
  }

  void ShapeBuiltInBlock(Module& module, Value block, const GlslLanguage& language) const {
    Symbol& symbol = module.symbol(block);
    const Global* declaration = symbol.declaration;
    const auto is_indexed = [](const Member& member) { return member.use.indexed_dynamically; };
    if (IsArrayed(module, block)) {
      symbol.name = module.StorageOf(block) == StorageClass::Input ? "gl_in" : "gl_out";
    }
    // Vulkan lets neighbours declare it differently, and OpenGL does not.
    symbol.pinned =
        language.Has(Feature::kInterfaceBlocks) && declaration != nullptr &&
        declaration->redeclared &&
        (program_.dialect == Dialect::kOpenGl || program_.separable || IsCaptured(module, block) ||
         std::ranges::any_of(declaration->type.members, is_indexed));
    if (symbol.pinned || IsArrayed(module, block)) return;
    for (const StructMember& member : module[module.InnermostOf(block)].members) {
      const auto is_used = [&](const Member& declared) {
        return declared.name == member.name && declared.use.any();
      };
      if (!HasImplicitSize(member.name) || declaration == nullptr ||
          std::ranges::none_of(declaration->type.members, is_used))
        continue;
      // Only its declaration is written, which gives the member its size.
      const Value sized = module.AddVariable(module.StorageOf(block), member.type, member.name);
      module.symbol(module.globals.emplace_back(sized)).pinned = true;
    }
  }

  Program& program_;
  std::span<GlslLanguage> languages_;
  GlslInterface result_;
};

}  // namespace

GlslInterface ShapeGlslInterface(Program& program, std::span<GlslLanguage> languages) {
  return InterfaceShaper(program, languages).Run();
}

}  // namespace glsl_link::codegen
