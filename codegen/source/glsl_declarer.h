// The part of the GLSL translator that declares the globals which the host sees, since SPIRV-Cross
// would rename, renumber and drop parts of them. This header is heavy.
#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "codegen/source/glsl_features.h"
#include "codegen/source/glsl_qualifiers.h"
#include "codegen/source/translator.h"
#include "ir/interface.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {

class GlslDeclarer : public Translator<spirv_cross::CompilerGLSL> {
 public:
  GlslDeclarer(const ir::Module& module, SpirvModule spirv, const GlslLanguage& language)
      : Translator(module, std::move(spirv)), language_(language) {
    for (const ir::Value global : module.globals) {
      if (!IsSeenByHost(module, global)) continue;
      variables_[IdOf(global)] = global;
      const bool is_interface = IsInterfaceStorage(module.StorageOf(global));
      const bool is_legacy = lowering::IsLegacyBuiltIn(module, global);
      if (is_legacy || (is_interface && !lowering::IsBuiltIn(module, global))) {
        get<spirv_cross::SPIRVariable>(IdOf(global)).remapped_variable =
            true;  // Hides it from SPIRV-Cross.
      }
      const ir::Type type = module.InnermostOf(global);
      if (module[type].is_block() && module.symbol(global).name.empty())
        anonymous_[IdOf(global)] = IdOf(type);
    }
    for (ir::Type type{1}; type.index < module.types.size(); ++type.index) {
      // SPIRV-Cross declares every struct but a block.
      if (IdOf(type) != 0 && IsOpenGlStruct(type)) set_decoration(IdOf(type), spv::DecorationBlock);
    }
  }

 protected:
  const GlslLanguage& language() const { return language_; }

  std::string to_name(uint32_t id, bool allow_alias) const override {
    const auto variable = variables_.find(id);
    if (variable == variables_.end()) return CompilerGLSL::to_name(id, allow_alias);
    return module().symbol(variable->second).name;
  }

  std::string to_member_reference(uint32_t base, const spirv_cross::SPIRType& type, uint32_t index,
                                  bool resolved) override {
    const auto block = anonymous_.find(base);
    if (block != anonymous_.end() && block->second == type.self) return to_member_name(type, index);
    return CompilerGLSL::to_member_reference(base, type, index, resolved);
  }

  // Runs before the first declaration. Members keep their names, and locals keep clear of globals.
  void replace_illegal_names() override {
    CompilerGLSL::replace_illegal_names();
    for (ir::Type type{1}; type.index < module().types.size(); ++type.index) {
      const uint32_t id = IdOf(type);
      const ir::TypeInfo& info = module()[type];
      if (id == 0 || !info.is_struct()) continue;
      if (IsOpenGlStruct(type)) ir.meta[id].decoration.alias = info.name;
      if (info.is_block()) block_names.insert(info.name);
      for (uint32_t index = 0; index < info.members.size(); ++index) {
        set_member_name(id, index, info.members[index].name);
      }
    }
    for (const auto& [id, variable] : variables_) {
      resource_names.insert(module().symbol(variable).name);
      if (!anonymous_.contains(id)) continue;
      for (const ir::StructMember& member : module()[module().PointeeOf(variable)].members)
        resource_names.insert(member.name);
    }
    interface_declared_ = false;
  }

  void emit_uniform(const spirv_cross::SPIRVariable& variable) override {
    const ir::Value global = variables_.at(variable.self);
    const ir::StorageClass storage = module().StorageOf(global);
    const ir::Decorations& decorations = module().symbol(global).decorations;
    const spirv_cross::SPIRType& type = get_variable_data_type(variable);
    std::vector<std::string> items;
    if (type.basetype == spirv_cross::SPIRType::Image && type.image.sampled == 2 &&
        type.image.dim != spv::DimSubpassData) {
      if (const char* format = format_to_glsl(type.image.format)) {
        items.emplace_back(format);
      } else if (!decorations.Has(ir::Decoration::NonReadable)) {
        require_extension_internal("GL_EXT_shader_image_load_formatted");
      }
    }
    const std::string name = to_name(variable.self, true);
    const std::string declaration = storage == ir::StorageClass::AtomicCounter
                                        ? "atomic_uint " + name + type_to_array_glsl(type)
                                        : to_precision_qualifiers_glsl(variable.self) +
                                              variable_decl(type, name, variable.self);
    statement(LayoutQualifier(decorations, storage, items), OtherQualifiers(decorations),
              "uniform ", declaration,
              variable.initializer != 0 ? " = " + to_initializer_expression(variable) : "", ";");
  }

  void emit_buffer_block(const spirv_cross::SPIRVariable& variable) override {
    const ir::Value global = variables_.at(variable.self);
    const ir::Symbol& symbol = module().symbol(global);
    const bool is_storage =
        lowering::ResourceKindOf(module(), global) == lowering::ResourceKind::kStorageBuffer;
    const ir::Packing packing =
        symbol.declaration != nullptr ? symbol.declaration->qualifiers.packing : ir::Packing::kNone;
    const std::string layout = packing == ir::Packing::kShared   ? "shared"
                               : packing == ir::Packing::kPacked ? "packed"
                                                                 : PackingOf(variable, is_storage);
    DeclareBlock(global, LayoutQualifier(symbol.decorations, ir::StorageClass::Uniform, {layout}) +
                             (is_storage ? "buffer " : "uniform "));
  }

  // The first of these follows all other declarations.
  void emit_function_prototype(spirv_cross::SPIRFunction& function,
                               const spirv_cross::Bitset& flags) override {
    if (!std::exchange(interface_declared_, true)) DeclareInterface();
    CompilerGLSL::emit_function_prototype(function, flags);
  }

 private:
  static bool IsInterfaceStorage(ir::StorageClass storage) {
    return storage == ir::StorageClass::Input || storage == ir::StorageClass::Output;
  }

  static bool IsSeenByHost(const ir::Module& module, ir::Value global) {
    if (module[global].op != ir::Op::Variable) return false;
    const ir::StorageClass storage = module.StorageOf(global);
    return storage != ir::StorageClass::Private && storage != ir::StorageClass::Workgroup;
  }

  // SPIRV-Cross's own error calls every block push constants.
  std::string PackingOf(const spirv_cross::SPIRVariable& block, bool is_storage) {
    try {
      return buffer_to_packing_standard(get<spirv_cross::SPIRType>(block.basetype), is_storage);
    } catch (const spirv_cross::CompilerError&) {
      throw spirv_cross::CompilerError(
          fmt::format("it has no layout that gives the block '{}' its offsets",
                      lowering::HostName(module(), variables_.at(block.self))));
    }
  }

  bool IsOpenGlStruct(ir::Type type) const {
    return module()[type].is_struct() && module()[type].name.starts_with("gl_");
  }

  void DeclareMember(ir::Type block, uint32_t index, ir::StorageClass storage) {
    const ir::StructMember& member = module()[block].members[index];
    const spirv_cross::SPIRType& parent = get<spirv_cross::SPIRType>(IdOf(block));
    const spirv_cross::SPIRType& type = get<spirv_cross::SPIRType>(IdOf(member.type));
    ir::Decorations decorations = member.decorations;
    std::vector<std::string> items;
    decorations.Remove(ir::Decoration::Patch);  // The block has it.
    if (!IsInterfaceStorage(storage)) {
      if (combined_decoration_for_member(parent, index).get(spv::DecorationRowMajor))
        items.emplace_back("row_major");
      if (!has_extended_decoration(parent.self, spirv_cross::SPIRVCrossDecorationExplicitOffset)) {
        decorations.Remove(ir::Decoration::Offset);
      }
    }
    statement(LayoutQualifier(decorations, storage, items), OtherQualifiers(decorations),
              flags_to_qualifiers_glsl(type, get_member_decoration_bitset(parent.self, index)),
              variable_decl(type, member.name, 0), ";");
  }

  // The patch size is the host's, so a tessellation stage's inputs have the most that it can be.
  std::string DimensionsOf(ir::Value variable) {
    std::string text =
        type_to_array_glsl(get<spirv_cross::SPIRType>(IdOf(module().PointeeOf(variable))));
    const ir::Stage stage = module().stage;
    if ((stage == ir::Stage::kTessControl || stage == ir::Stage::kTessEvaluation) &&
        module().StorageOf(variable) == ir::StorageClass::Input && IsArrayed(module(), variable)) {
      text.replace(0, text.find(']'), "[gl_MaxPatchVertices");
    }
    return text;
  }

  void DeclareBlock(ir::Value variable, const std::string& qualifiers) {
    const ir::Type block = module().InnermostOf(variable);
    statement(qualifiers, module()[block].name);
    begin_scope();
    for (uint32_t index = 0; index < module()[block].members.size(); ++index) {
      DeclareMember(block, index, module().StorageOf(variable));
    }
    const std::string& instance = module().symbol(variable).name;
    instance.empty() ? end_scope_decl() : end_scope_decl(instance + DimensionsOf(variable));
    statement("");
  }

  void DeclareVariable(ir::Value variable) {
    const ir::Symbol& symbol = module().symbol(variable);
    const ir::StorageClass storage = module().StorageOf(variable);
    const ir::Type element = module().InnermostOf(variable);
    const std::string layout = LayoutQualifier(symbol.decorations, storage);
    // Without `smooth`, a legacy colour follows glShadeModel.
    const bool is_smooth = symbol.name.starts_with("gl_") && IsDeclaredSmooth(symbol);
    ir::Decorations decorations = symbol.decorations;
    if (IsDecorated(module(), variable, ir::Decoration::Patch))
      decorations.Set(ir::Decoration::Patch);
    const std::string qualifiers =
        layout + OtherQualifiers(decorations) + (is_smooth ? "smooth " : "") +
        InterfaceKeyword(module().stage, storage, is_legacy() && layout.empty());
    if (module()[element].is_block()) return DeclareBlock(variable, qualifiers);
    statement(qualifiers, to_precision_qualifiers_glsl(IdOf(variable)),
              type_to_glsl(get<spirv_cross::SPIRType>(IdOf(element)), 0), " ", symbol.name,
              DimensionsOf(variable), ";");
  }

  // Of a built-in that is not declared again.
  void DeclareInvariance(ir::Value variable) {
    const ir::Symbol& symbol = module().symbol(variable);
    const std::vector<ir::StructMember>& members = module()[module().PointeeOf(variable)].members;
    const bool is_whole = symbol.decorations.Has(ir::Decoration::Invariant);
    if (is_whole && members.empty()) statement("invariant ", symbol.name, ";");
    for (const ir::StructMember& member : members) {
      // Not every version has the other members of gl_PerVertex.
      const bool is_everywhere =
          member.name == "gl_Position" ||
          (member.name == "gl_PointSize" && module().stage == ir::Stage::kVertex);
      if (member.decorations.Has(ir::Decoration::Invariant) || (is_whole && is_everywhere)) {
        statement("invariant ", member.name, ";");
      }
    }
  }

  // A built-in is declared again if it is pinned, which here means that it must be.
  void DeclareInterface() {
    const uint32_t before = statement_count;
    DeclareCoordinateLayout();
    for (const ir::Value global : module().globals) {
      if (!IsSeenByHost(module(), global) || !IsInterfaceStorage(module().StorageOf(global)))
        continue;
      const ir::Symbol& symbol = module().symbol(global);
      if (symbol.pinned || !lowering::HostName(module(), global).starts_with("gl_")) {
        DeclareVariable(global);
      } else if (!IsArrayed(module(), global)) {
        DeclareInvariance(global);
      }
    }
    if (statement_count != before) statement("");
  }

  void DeclareCoordinateLayout() {
    std::vector<std::string> items;
    if (module().FindMode(ir::ExecutionMode::OriginUpperLeft) != nullptr)
      items.emplace_back("origin_upper_left");
    if (module().FindMode(ir::ExecutionMode::PixelCenterInteger) != nullptr)
      items.emplace_back("pixel_center_integer");
    if (items.empty()) return;
    statement(LayoutQualifier({}, ir::StorageClass::Input, items), "in vec4 gl_FragCoord;");
  }

  const GlslLanguage& language_;
  std::unordered_map<uint32_t, ir::Value> variables_;  // By id.
  std::unordered_map<uint32_t, uint32_t> anonymous_;   // From a nameless block to its type.
  bool interface_declared_ = false;
};

}  // namespace glsl_link::codegen
