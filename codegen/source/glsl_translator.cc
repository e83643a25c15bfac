// SPIRV-Cross writes the functions. We write what the host sees, the header and the declarations,
// since it would rename, renumber and drop parts of them.
#include "codegen/source/glsl_translator.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "codegen/source/glsl_qualifiers.h"
#include "codegen/source/glsl_words.h"
#include "codegen/source/translator.h"
#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/target/resources.h"
#include "lowering/target/shadow_lookups.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

constexpr char kIntelFloatAtomics[] = "GL_INTEL_shader_atomic_float_minmax";

bool IsInterfaceStorage(StorageClass storage) {
  return storage == StorageClass::Input || storage == StorageClass::Output;
}

bool IsSeenByHost(const Module& module, Value global) {
  if (module[global].op != Op::Variable) return false;
  const StorageClass storage = module.StorageOf(global);
  return storage != StorageClass::Private && storage != StorageClass::Workgroup;
}

// Declares the globals that the host sees.
class GlslDeclarer : public Translator<spirv_cross::CompilerGLSL> {
 public:
  GlslDeclarer(const Module& module, SpirvModule spirv, const GlslLanguage& language)
      : Translator(module, std::move(spirv)), language_(language) {
    for (const Value global : module.globals) {
      if (!IsSeenByHost(module, global)) continue;
      variables_[IdOf(global)] = global;
      const bool is_interface = IsInterfaceStorage(module.StorageOf(global));
      const bool is_legacy = lowering::IsLegacyBuiltIn(module, global);
      if (is_legacy || (is_interface && !lowering::IsBuiltIn(module, global))) {
        get<SPIRVariable>(IdOf(global)).remapped_variable = true;  // Hides it from SPIRV-Cross.
      }
      const Type type = module.InnermostOf(global);
      if (module[type].is_block() && module.symbol(global).name.empty())
        anonymous_[IdOf(global)] = IdOf(type);
    }
    for (Type type{1}; type.index < module.types.size(); ++type.index) {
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

  std::string to_member_reference(uint32_t base, const SPIRType& type, uint32_t index,
                                  bool resolved) override {
    const auto block = anonymous_.find(base);
    if (block != anonymous_.end() && block->second == type.self) return to_member_name(type, index);
    return CompilerGLSL::to_member_reference(base, type, index, resolved);
  }

  // Runs before the first declaration. Members keep their names, and locals keep clear of globals.
  void replace_illegal_names() override {
    CompilerGLSL::replace_illegal_names();
    for (Type type{1}; type.index < module().types.size(); ++type.index) {
      const uint32_t id = IdOf(type);
      const TypeInfo& info = module()[type];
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
      for (const StructMember& member : module()[module().PointeeOf(variable)].members)
        resource_names.insert(member.name);
    }
    interface_declared_ = false;
  }

  void emit_uniform(const SPIRVariable& variable) override {
    const Value global = variables_.at(variable.self);
    const StorageClass storage = module().StorageOf(global);
    const Decorations& decorations = module().symbol(global).decorations;
    const SPIRType& type = get_variable_data_type(variable);
    std::vector<std::string> items;
    if (type.basetype == SPIRType::Image && type.image.sampled == 2 &&
        type.image.dim != spv::DimSubpassData) {
      if (const char* format = format_to_glsl(type.image.format)) {
        items.emplace_back(format);
      } else if (!decorations.Has(Decoration::NonReadable)) {
        require_extension_internal("GL_EXT_shader_image_load_formatted");
      }
    }
    const std::string name = to_name(variable.self, true);
    const std::string declaration = storage == StorageClass::AtomicCounter
                                        ? "atomic_uint " + name + type_to_array_glsl(type)
                                        : to_precision_qualifiers_glsl(variable.self) +
                                              variable_decl(type, name, variable.self);
    statement(LayoutQualifier(decorations, storage, items), OtherQualifiers(decorations),
              "uniform ", declaration,
              variable.initializer != 0 ? " = " + to_initializer_expression(variable) : "", ";");
  }

  void emit_buffer_block(const SPIRVariable& variable) override {
    const Value global = variables_.at(variable.self);
    const Symbol& symbol = module().symbol(global);
    const bool is_storage =
        lowering::ResourceKindOf(module(), global) == lowering::ResourceKind::kStorageBuffer;
    const Packing packing =
        symbol.declaration != nullptr ? symbol.declaration->qualifiers.packing : Packing::kNone;
    const std::string layout =
        packing == Packing::kShared ? "shared"
        : packing == Packing::kPacked
            ? "packed"
            : buffer_to_packing_standard(get<SPIRType>(variable.basetype), is_storage);
    DeclareBlock(global, LayoutQualifier(symbol.decorations, StorageClass::Uniform, {layout}) +
                             (is_storage ? "buffer " : "uniform "));
  }

  // The first of these follows all other declarations.
  void emit_function_prototype(spirv_cross::SPIRFunction& function,
                               const spirv_cross::Bitset& flags) override {
    if (!std::exchange(interface_declared_, true)) DeclareInterface();
    CompilerGLSL::emit_function_prototype(function, flags);
  }

 private:
  bool IsOpenGlStruct(Type type) const {
    return module()[type].is_struct() && module()[type].name.starts_with("gl_");
  }

  void DeclareMember(Type block, uint32_t index, StorageClass storage) {
    const StructMember& member = module()[block].members[index];
    const SPIRType& parent = get<SPIRType>(IdOf(block));
    const SPIRType& type = get<SPIRType>(IdOf(member.type));
    Decorations decorations = member.decorations;
    std::vector<std::string> items;
    decorations.Remove(Decoration::Patch);  // The block has it.
    if (!IsInterfaceStorage(storage)) {
      if (combined_decoration_for_member(parent, index).get(spv::DecorationRowMajor))
        items.emplace_back("row_major");
      if (!has_extended_decoration(parent.self, spirv_cross::SPIRVCrossDecorationExplicitOffset)) {
        decorations.Remove(Decoration::Offset);
      }
    }
    statement(LayoutQualifier(decorations, storage, items), OtherQualifiers(decorations),
              flags_to_qualifiers_glsl(type, get_member_decoration_bitset(parent.self, index)),
              variable_decl(type, member.name, 0), ";");
  }

  // The patch size is the host's, so a tessellation stage's inputs have the most that it can be.
  std::string DimensionsOf(Value variable) {
    std::string text = type_to_array_glsl(get<SPIRType>(IdOf(module().PointeeOf(variable))));
    const Stage stage = module().stage;
    if ((stage == Stage::kTessControl || stage == Stage::kTessEvaluation) &&
        module().StorageOf(variable) == StorageClass::Input && IsArrayed(module(), variable)) {
      text.replace(0, text.find(']'), "[gl_MaxPatchVertices");
    }
    return text;
  }

  void DeclareBlock(Value variable, const std::string& qualifiers) {
    const Type block = module().InnermostOf(variable);
    statement(qualifiers, module()[block].name);
    begin_scope();
    for (uint32_t index = 0; index < module()[block].members.size(); ++index) {
      DeclareMember(block, index, module().StorageOf(variable));
    }
    const std::string& instance = module().symbol(variable).name;
    instance.empty() ? end_scope_decl() : end_scope_decl(instance + DimensionsOf(variable));
    statement("");
  }

  void DeclareVariable(Value variable) {
    const Symbol& symbol = module().symbol(variable);
    const StorageClass storage = module().StorageOf(variable);
    const Type element = module().InnermostOf(variable);
    const std::string layout = LayoutQualifier(symbol.decorations, storage);
    // Without `smooth`, a legacy colour follows glShadeModel.
    const bool is_smooth = symbol.name.starts_with("gl_") && IsDeclaredSmooth(symbol);
    Decorations decorations = symbol.decorations;
    if (IsDecorated(module(), variable, Decoration::Patch)) decorations.Set(Decoration::Patch);
    const std::string qualifiers =
        layout + OtherQualifiers(decorations) + (is_smooth ? "smooth " : "") +
        InterfaceKeyword(module().stage, storage, is_legacy() && layout.empty());
    if (module()[element].is_block()) return DeclareBlock(variable, qualifiers);
    statement(qualifiers, to_precision_qualifiers_glsl(IdOf(variable)),
              type_to_glsl(get<SPIRType>(IdOf(element)), 0), " ", symbol.name,
              DimensionsOf(variable), ";");
  }

  // Of a built-in that is not declared again.
  void DeclareInvariance(Value variable) {
    const Symbol& symbol = module().symbol(variable);
    const std::vector<StructMember>& members = module()[module().PointeeOf(variable)].members;
    const bool is_whole = symbol.decorations.Has(Decoration::Invariant);
    if (is_whole && members.empty()) statement("invariant ", symbol.name, ";");
    for (const StructMember& member : members) {
      // Not every version has the other members of gl_PerVertex.
      const bool is_everywhere = member.name == "gl_Position" || (member.name == "gl_PointSize" &&
                                                                  module().stage == Stage::kVertex);
      if (member.decorations.Has(Decoration::Invariant) || (is_whole && is_everywhere)) {
        statement("invariant ", member.name, ";");
      }
    }
  }

  // A built-in is declared again if it is pinned, which here means that it must be.
  void DeclareInterface() {
    const uint32_t before = statement_count;
    DeclareCoordinateLayout();
    for (const Value global : module().globals) {
      if (!IsSeenByHost(module(), global) || !IsInterfaceStorage(module().StorageOf(global)))
        continue;
      const Symbol& symbol = module().symbol(global);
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
    if (module().FindMode(ExecutionMode::OriginUpperLeft) != nullptr)
      items.emplace_back("origin_upper_left");
    if (module().FindMode(ExecutionMode::PixelCenterInteger) != nullptr)
      items.emplace_back("pixel_center_integer");
    if (items.empty()) return;
    statement(LayoutQualifier({}, StorageClass::Input, items), "in vec4 gl_FragCoord;");
  }

  const GlslLanguage& language_;
  std::unordered_map<uint32_t, Value> variables_;     // By id.
  std::unordered_map<uint32_t, uint32_t> anonymous_;  // From a nameless block to its type.
  bool interface_declared_ = false;
};

// Writes the header, and the operations that SPIRV-Cross gets wrong for OpenGL.
class GlslTranslator : public GlslDeclarer {
 public:
  GlslTranslator(const Module& module, SpirvModule spirv, const GlslLanguage& language)
      : GlslDeclarer(module, std::move(spirv), language) {
    options.version = static_cast<uint32_t>(language.version().number);
    options.es = language.version().is_es();
    options.enable_420pack_extension = false;
    options.enable_storage_image_qualifier_deduction = false;
    options.enable_row_major_load_workaround = false;
    // A device with ESSL 1.00 may lack highp in the fragment stage.
    options.fragment.default_float_precision = is_legacy_es() ? Options::Mediump : Options::Highp;
    options.fragment.default_int_precision = options.fragment.default_float_precision;
    for (const std::string& extension : language.required()) require_extension(extension);
    ForEachInstruction(module, [&](Value value) {
      if (IsFixedFunctionTransform(value)) transforms_.insert(IdOf(value));
    });
  }

 protected:
  void emit_header() override {
    backend.support_precise_qualifier = language().Has(Feature::kPrecise);
    clip_distance_count = cull_distance_count = 0;  // DeclareInterface has these.
    position_invariant = false;
    for (const Value global : module().globals) HideFeedbackLayout(global);

    for (const std::string& extension : forced_extensions) {
      if (options.es && IsDesktopExtension(extension)) {
        throw spirv_cross::CompilerError("it needs " + extension);
      }
    }

    spirv_cross::SmallVector<std::string> lines;
    redirect_statement = &lines;
    CompilerGLSL::emit_header();
    redirect_statement = nullptr;
    const bool compatibility = language().version().profile == Profile::kCompatibility;
    statement(lines[0], compatibility && options.version >= 150 ? " compatibility" : "");
    for (const std::string& extension : language().enabled())
      statement("#extension ", extension, " : enable");
    for (size_t index = 1; index < lines.size(); ++index) {
      if (!IsNeedless(lines[index])) statement(lines[index]);
    }
    CheckDeviceHasExtensions(lines);
    DeclareSpecializedWorkgroupSize();
  }

  void emit_instruction(const spirv_cross::Instruction& instruction) override {
    const Op op = OpFromSpirv(instruction.op);
    const uint32_t* operands = stream(instruction);
    if (GrammarOf(op).has_type && backend.support_precise_qualifier &&
        has_decoration(operands[1], spv::DecorationNoContraction)) {
      forced_temporaries.insert(operands[1]);  // Only a variable can be `precise`.
    }
    // Mesa loses the store in `v[lanes[i]] = x`, where `v` is a tessellation control output.
    if (op == Op::VectorExtractDynamic && module().stage == Stage::kTessControl)
      forced_temporaries.insert(operands[1]);
    const auto counter_function = CounterFunction(op);
    if (counter_function &&
        expression_type(operands[2]).storage == spv::StorageClassAtomicCounter) {
      EmitCounterOperation(op, *counter_function, operands);
    } else if (op == Op::MatrixTimesVector && transforms_.contains(operands[1])) {
      emit_op(operands[0], operands[1], "ftransform()", true);
    } else if (const auto function = FloatAtomicFunction(op);
               function && type_is_floating_point(get<SPIRType>(operands[0]))) {
      EmitFloatAtomic(*function, operands);
    } else if (IsGivenByExtension(op, operands)) {
      const uint32_t version =
          std::exchange(options.version, options.es ? 320U : std::max(options.version, 400U));
      CompilerGLSL::emit_instruction(instruction);
      options.version = version;
    } else {
      CompilerGLSL::emit_instruction(instruction);
    }
    if (op == Op::ImageTexelPointer && expression_type(operands[2]).image.ms) {
      get<spirv_cross::SPIRExpression>(operands[1]).expression += ", " + to_expression(operands[4]);
    }
  }

  std::string builtin_to_glsl(spv::BuiltIn built_in, spv::StorageClass storage) override {
    if (std::string name = BallotBuiltIn(static_cast<BuiltIn>(built_in));
        !name.empty() && !module().Has(Capability::GroupNonUniform)) {
      require_extension_internal("GL_ARB_shader_ballot");
      return name;
    }
    switch (built_in) {
      case spv::BuiltInSampleId:
        return "gl_SampleID";
      case spv::BuiltInSamplePosition:
        return "gl_SamplePosition";
      case spv::BuiltInSampleMask:
        return storage == spv::StorageClassInput ? "gl_SampleMaskIn" : "gl_SampleMask";
      case spv::BuiltInPatchVertices:
        return "gl_PatchVerticesIn";
      case spv::BuiltInFragDepth:
        return is_legacy_es() ? "gl_FragDepthEXT" : "gl_FragDepth";
      case spv::BuiltInInstanceId:
        return CompilerGLSL::builtin_to_glsl(built_in, storage) +
               (!options.es && options.version < 140 ? "ARB" : "");
      default:
        return CompilerGLSL::builtin_to_glsl(built_in, storage);
    }
  }

  std::string to_function_name(const TextureFunctionNameArguments& arguments) override {
    std::string name = CompilerGLSL::to_function_name(arguments);
    if (in_wide_lookup_ && !is_legacy())
      name = legacy_tex_op(name, *arguments.base.imgtype, arguments.base.img);
    if (options.es) return name;
    if (name.ends_with("LodEXT")) name.resize(name.size() - 3);
    return in_wide_lookup_ && name.ends_with("Grad") ? name + "ARB" : name;
  }

  // Of shadow2D and its kin, SPIRV-Cross takes only the first lane.
  std::string to_texture_op(const spirv_cross::Instruction& instruction, bool sparse, bool* forward,
                            spirv_cross::SmallVector<uint32_t>& inherited) override {
    in_wide_lookup_ = lowering::IsShadowLookup(OpFromSpirv(instruction.op)) &&
                      get<SPIRType>(stream(instruction)[0]).vecsize > 1;
    std::string call = CompilerGLSL::to_texture_op(instruction, sparse, forward, inherited);
    if (in_wide_lookup_ && call.ends_with(".r")) call.resize(call.size() - 2);
    return call;
  }

  std::string to_function_args(const TextureFunctionArguments& given, bool* forward) override {
    TextureFunctionArguments arguments = given;
    const SPIRType::ImageType& image = given.base.imgtype->image;
    if (given.dref != 0 && image.dim == spv::Dim1D && !image.arrayed && !given.base.is_proj) {
      // The reference is the third coordinate, after one that nothing reads.
      if (expression_type(given.coord).vecsize == 1)
        throw spirv_cross::CompilerError("a 1D shadow lookup needs a vector");
      arguments.coord_components = 2;
    }
    // These have no level of detail, and SPIRV-Cross knows that only of buffers.
    SPIRType flat = *given.base.imgtype;
    if (image.dim == spv::DimRect) {
      flat.image.dim = given.base.is_fetch ? spv::DimBuffer : spv::Dim2D;
      arguments.base.imgtype = &flat;
    }
    return CompilerGLSL::to_function_args(arguments, forward);
  }

 private:
  // ftransform() is this product, with the promise that fixed function gives the same position.
  bool IsFixedFunctionTransform(Value value) const {
    const auto loads = [&](Value load, std::string_view name) {
      if (module()[load].op != Op::Load) return false;
      const Value pointer = module()[load].args[0];
      return module()[pointer].op == Op::Variable && module().symbol(pointer).name == name;
    };
    const ir::Instruction& product = module()[value];
    return product.op == Op::MatrixTimesVector && (product.flags & kPrecise) == 0 &&
           loads(product.args[0], "gl_ModelViewProjectionMatrix") &&
           loads(product.args[1], "gl_Vertex");
  }

  // Or SPIRV-Cross would declare gl_PerVertex too.
  void HideFeedbackLayout(Value global) {
    if (!IsVariableIn(module(), global, StorageClass::Output)) return;
    const Type type = module().InnermostOf(global);
    unset_decoration(IdOf(global), spv::DecorationOffset);
    for (uint32_t index = 0; index < module()[type].members.size(); ++index) {
      unset_member_decoration(IdOf(type), index, spv::DecorationOffset);
    }
  }

  // SPIRV-Cross asks for one extension that does not exist, and for some that the source has.
  bool IsNeedless(const std::string& line) const {
    const auto asks_for = [&](std::string_view extension) {
      return line == fmt::format("#extension {} : require", extension);
    };
    return asks_for("GL_EXT_texture_buffer_object") ||
           std::ranges::any_of(language().enabled(), asks_for);
  }

  // One that is asked for under a condition has a fallback.
  void CheckDeviceHasExtensions(const spirv_cross::SmallVector<std::string>& header) const {
    constexpr std::string_view kDirective = "#extension ";
    int depth = 0;
    for (const std::string& line : header) {
      if (line.starts_with("#if")) ++depth;
      if (line.starts_with("#endif")) --depth;
      if (depth != 0 || !line.starts_with(kDirective) || IsNeedless(line)) continue;
      const size_t start = kDirective.size();
      const std::string extension = line.substr(start, line.find(' ', start) - start);
      if (language().device().Supports(extension)) continue;
      throw spirv_cross::CompilerError(
          fmt::format("it needs {}, which --limits leaves out", extension));
    }
  }

  // SPIRV-Cross declares the size only after the constants that are computed from it.
  void DeclareSpecializedWorkgroupSize() {
    if (module().stage != Stage::kCompute) return;
    std::array<spirv_cross::SpecializationConstant, 3> axes;
    get_work_group_size_specialization_constants(axes[0], axes[1], axes[2]);
    bool is_specialized = false;
    for (const spirv_cross::SpecializationConstant& axis : axes) {
      if (axis.id == 0) continue;
      auto& constant = get<spirv_cross::SPIRConstant>(axis.id);
      const std::string& macro = constant.specialization_constant_macro_name =
          constant_value_macro_name(axis.constant_id);
      statement(fmt::format("#ifndef {0}\n#define {0} {1}u\n#endif", macro, constant.scalar()));
      set_name(axis.id, macro);  // It gets no declaration.
      is_specialized = true;
    }
    if (!is_specialized) return;
    spirv_cross::SmallVector<std::string> sizes;
    build_workgroup_size(sizes, axes[0], axes[1], axes[2]);
    statement("layout(", spirv_cross::merge(sizes), ") in;\n");
  }

  // SPIRV-Cross knows these only by their versions. RequireFeatures has found them an extension.
  bool IsGivenByExtension(Op op, const uint32_t* operands) const {
    if (op == Op::ExtInst) {
      return operands[3] == GrammarOf(Op::Fma).glsl_number && language().Has(Feature::kPrecise);
    }
    return (op >= Op::IAddCarry && op <= Op::SMulExtended) || op == Op::ImageGather ||
           op == Op::ImageDrefGather;
  }

  void EmitFloatAtomic(std::string_view function, const uint32_t* operands) {
    const bool on_image = check_atomic_image(operands[2]);
    if (!on_image || function != "Exchange") {
      const bool is_order = function == "Min" || function == "Max";
      const bool has_intel = std::ranges::count(language().enabled(), kIntelFloatAtomics) != 0;
      require_extension_internal(is_order || (has_intel && function != "Add")
                                     ? kIntelFloatAtomics
                                     : "GL_NV_shader_atomic_float");
    }
    forced_temporaries.insert(operands[1]);
    emit_op(operands[0], operands[1],
            fmt::format("{}tomic{}({}, {})", on_image ? "imageA" : "a", function,
                        to_expression(operands[2]), to_unpacked_expression(operands[5])),
            false);
    flush_all_atomic_capable_variables();
  }

  void EmitCounterOperation(Op op, std::string_view function, const uint32_t* operands) {
    const bool takes_data =
        op != Op::AtomicLoad && op != Op::AtomicIIncrement && op != Op::AtomicIDecrement;
    const bool needs_extension = takes_data && options.version < 460;
    if (needs_extension) require_extension_internal("GL_ARB_shader_atomic_counter_ops");
    std::string call = fmt::format("atomicCounter{}{}({}", function, needs_extension ? "ARB" : "",
                                   to_expression(operands[2]));
    if (op == Op::AtomicCompareExchange) {
      call += ", " + to_expression(operands[7]) + ", " + to_expression(operands[6]);
    } else if (takes_data) {
      call += ", " + to_expression(operands[5]);
    }
    // SPIR-V's decrement gives the value before it, and OpenGL's the value after.
    call += op == Op::AtomicIDecrement ? ") + 1u" : ")";
    forced_temporaries.insert(operands[1]);
    emit_op(operands[0], operands[1], call, false);
  }

  std::unordered_set<uint32_t> transforms_;
  bool in_wide_lookup_ = false;
};

}  // namespace

std::string TranslateToGlsl(const Module& module, const GlslLanguage& language, bool debug_info,
                            Diagnostics& diagnostics) {
  SpirvModule spirv = WriteSpirv(module, {.debug_info = debug_info, .keep_unused_globals = true});
  return GlslTranslator(module, std::move(spirv), language)
      .Translate(language.target(), diagnostics);
}

}  // namespace glsl_link::codegen
