#include "ir/read/glsl/translate.h"

#include <fmt/core.h>
#include <glslang/MachineIndependent/propagateNoContraction.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/image_parameters.h"
#include "ir/read/glsl/repair/block_bools.h"
#include "ir/read/glsl/repair/constant_index.h"
#include "ir/read/glsl/repair/shadow_lookups.h"
#include "ir/read/spirv/reader.h"
#include "ir/read/spirv/validity.h"

namespace glsl_link::ir::glsl {
namespace {

// glslang takes the constructor of an array of structs for a struct's, and so a member's number for
// an element's. While it works, those constructors have another operator.
void PropagatePrecise(glslang::TIntermediate& tree) {
  struct ArrayHider : glslang::TIntermTraverser {
    std::vector<glslang::TIntermAggregate*> hidden;

    bool visitAggregate(glslang::TVisit /*when*/, glslang::TIntermAggregate* node) override {
      if (node->getOp() == glslang::EOpConstructStruct && node->isArray()) {
        node->setOp(glslang::EOpConstructFloat);
        hidden.push_back(node);
      }
      return true;
    }
  } hider;
  tree.getTreeRoot()->traverse(&hider);
  glslang::PropagateNoContraction(tree);
  for (glslang::TIntermAggregate* node : hider.hidden) node->setOp(glslang::EOpConstructStruct);
}

std::vector<uint32_t> ToSpirv(glslang::TIntermediate& tree, const TokenizedSource& source,
                              Environment environment, Report& report) {
  if (source.words.Find("precise") != 0) PropagatePrecise(tree);
  glslang::SpvVersion version = tree.getSpv();
  version.spv = SpirvVersion(environment);
  tree.setSpv(version);
  if (version.spv >= glslang::EShTargetSpv_1_3) tree.setUseStorageBuffer();
  // With no function as its entry point, GlslangToSpv makes one for the initialisers alone.
  tree.setEntryPointMangledName("");

  std::vector<uint32_t> words;
  spv::SpvBuildLogger log;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  const ConstantIndex constants;
  glslang::GlslangToSpv(tree, words, &log, &options);
  if (std::string faults = log.getAllMessages();
      faults.find("Missing functionality") != std::string::npos) {
    faults.resize(faults.find('\n'));
    report.Fatal("unsupported", {source.files[0].get()},
                 "glslang cannot translate this: " + faults);
  }
  // With the first a source can write any instruction. glslang checks no size of the second's.
  for (const char* extension :
       {glslang::E_GL_EXT_spirv_intrinsics, glslang::E_GL_NV_cooperative_matrix}) {
    if (!tree.getRequestedExtensions().contains(extension)) continue;
    if (const std::optional<std::string> fault = FindInvalidity(words, true)) {
      report.Fatal("extension", {source.files[0].get()},
                   fmt::format("with {}, this gives invalid SPIR-V: {}", extension, *fault));
    }
  }
  return words;
}

// An OpLine holds the number of a token.
void ResolvePositions(Module& module, const TokenizedSource& source) {
  const auto resolve = [&](Position& position) {
    if (position.line > 0) position = source.tokens[position.line - 1].position;
  };
  for (uint32_t index = 1; index < module.value_count(); ++index)
    resolve(module[Value{index}].position);
  for (const FunctionId id : module.functions) resolve(module[id].position);
}

void BindFunctions(Module& module, Declarations& declarations) {
  module.initializer = std::exchange(module.entry, {});
  module[module.initializer].name = "initialize(";
  std::unordered_map<std::string_view, FunctionId> by_name;
  for (const FunctionId id : module.functions) {
    if (id != module.initializer) by_name.emplace(module[id].name, id);
  }
  if (module[module.initializer].region.body.size() == 1) {
    std::erase(module.functions, std::exchange(module.initializer, {}));
  }
  for (Signature& signature : declarations.functions) {
    const auto found = by_name.find(signature.mangled_name);
    if (found == by_name.end()) continue;
    Function& function = module[signature.function = found->second];
    function.position = signature.position;
    if (!signature.defined) function.region.body.clear();
    if (signature.defined && signature.name == "main") module.entry = signature.function;
  }
}

// Nameless blocks are told apart by their types' names, within one interface.
std::string NamelessKey(std::string_view block, bool is_input, bool is_output, bool is_buffer) {
  return std::string(block) + (is_input    ? " in"
                               : is_output ? " out"
                               : is_buffer ? " buffer"
                                           : " uniform");
}

void BindGlobals(Module& module, Declarations& declarations) {
  std::unordered_map<std::string, Value> by_name;
  for (const Value value : module.globals) {
    std::string name = module.symbol(value).name;
    if (name.empty() && module[value].op == Op::Variable) {
      const StorageClass storage = module.StorageOf(value);
      const TypeInfo& block = module[module.PointeeOf(value)];
      name = NamelessKey(
          block.name, storage == StorageClass::Input, storage == StorageClass::Output,
          storage == StorageClass::StorageBuffer || block.decorations.Has(Decoration::BufferBlock));
    }
    by_name.emplace(std::move(name), value);
  }
  for (Global& global : declarations.globals) {
    const auto found = by_name.find(
        !global.name.empty()
            ? global.name
            : NamelessKey(global.type.name, global.storage == Storage::kIn,
                          global.storage == Storage::kOut, global.storage == Storage::kBuffer));
    if (found == by_name.end()) continue;
    global.variable = found->second;
    module[global.variable].position = global.position;
    Decorations& decorations = module.symbol(global.variable).decorations;
    // GlslangToSpv gives 0 where the source says nothing.
    if (!global.qualifiers.binding) decorations.Remove(Decoration::Binding);
    if (!global.qualifiers.set) decorations.Remove(Decoration::DescriptorSet);
    if (declarations.invariant_all && global.storage == Storage::kOut &&
        module.stage != Stage::kFragment) {
      decorations.Set(Decoration::Invariant);
    }
  }
}

// SPIR-V lets a specialisation constant change its width without a sign only from 1.4 on.
void CheckSpecializedConversions(const Module& module, Report& report) {
  for (Value value{1}; value.index < module.value_count(); ++value.index) {
    const Instruction& instruction = module[value];
    if (instruction.op != Op::SpecConstantOp ||
        OpFromSpirv(instruction.literals[0]) != Op::UConvert) {
      continue;
    }
    report.Fatal("target-env", module[instruction.args[0]].position,
                 "converting an unsigned specialization constant to another width needs "
                 "--target-env=vulkan1.2 or later");
  }
}

bool HasImageParameter(const Declarations& declarations) {
  return std::ranges::any_of(declarations.functions, [](const Signature& function) {
    return std::ranges::any_of(function.parameters, [](const Parameter& parameter) {
      return parameter.type.kind == DeclaredType::Kind::kImage;
    });
  });
}

void RemoveUndeclaredModes(Module& module, const Declarations& declarations) {
  const auto declares = [&](std::string_view prefix) {
    return std::ranges::any_of(declarations.stage_qualifiers, [&](const StageQualifier& qualifier) {
      return qualifier.name.starts_with(prefix);
    });
  };
  std::erase_if(module.modes, [&](const Mode& mode) {
    if (mode.kind == ExecutionMode::LocalSize || mode.kind == ExecutionMode::LocalSizeId)
      return !declares("local_size");
    if (mode.kind == ExecutionMode::DerivativeGroupLinearNV) return !declares("derivative group");
    if (mode.kind == ExecutionMode::OriginLowerLeft) return true;
    const bool is_count = mode.kind == ExecutionMode::Invocations ||
                          mode.kind == ExecutionMode::OutputVertices ||
                          mode.kind == ExecutionMode::OutputPrimitivesNV;
    return is_count && mode.literals.empty();
  });
}

}  // namespace

std::optional<Module> Translate(glslang::TIntermediate& tree, const TokenizedSource& source,
                                Environment environment, Declarations& declarations,
                                Report& report) {
  // Another file declares the group. Without one, GlslangToSpv would give lookups level 0.
  const bool borrows_group = declarations.first_derivative && !tree.hasLayoutDerivativeModeNone();
  if (borrows_group) tree.setLayoutDerivativeMode(glslang::LayoutDerivativeGroupLinear);
  const std::vector<uint32_t> words = ToSpirv(tree, source, environment, report);
  if (report.failed()) return std::nullopt;
  const SourceFile* file = source.files[0].get();
  Diagnostics faults;
  std::optional<Module> module = ReadSpirv(
      words, file, [file](std::string_view) { return file; }, faults);
  for (const Diagnostic& fault : faults.all()) {
    const uint32_t token = fault.position.line;
    report.Error(fault.rule, token > 0 ? source.tokens[token - 1].position : Position{file},
                 fault.text);
  }
  if (!module) return std::nullopt;
  ResolvePositions(*module, source);
  WidenShadowLookups(*module);
  BindFunctions(*module, declarations);
  BindGlobals(*module, declarations);
  RemoveUndeclaredModes(*module, declarations);
  if (borrows_group) std::erase(module->capabilities, Capability::ComputeDerivativeGroupLinearNV);
  ConvertBlockBools(*module);
  if (tree.isMultiStream()) module->Require(Capability::GeometryStreams);
  if (HasImageParameter(declarations)) SpecializeImageParameters(*module);
  if (source.words.Find("constant_id") != 0 &&
      SpirvVersion(environment) < glslang::EShTargetSpv_1_4)
    CheckSpecializedConversions(*module, report);
  if (report.failed()) return std::nullopt;
  return module;
}

}  // namespace glsl_link::ir::glsl
