#include "codegen/source/glsl_translator.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_set>
#include <vector>

#include "codegen/source/counted_loops.h"
#include "codegen/source/glsl_declarer.h"
#include "codegen/source/glsl_words.h"
#include "ir/walk.h"
#include "lowering/target/resources.h"
#include "lowering/target/shadow_lookups.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using spirv_cross::SPIRType;

constexpr char kIntelFloatAtomics[] = "GL_INTEL_shader_atomic_float_minmax";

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
    if (is_legacy_es()) {
      for (const Value part : FindCountedIndices(module)) {
        forced_temporaries.erase(IdOf(part));
        repeated_.insert(IdOf(part));
      }
    }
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
    if (GrammarOf(op).has_type && repeated_.contains(operands[1])) {
      suppressed_usage_tracking.insert(operands[1]);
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
  std::unordered_set<uint32_t> repeated_;  // Expressions that never get a variable.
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
