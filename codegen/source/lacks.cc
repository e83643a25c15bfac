#include "codegen/source/lacks.h"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "codegen/refuse.h"
#include "codegen/source/image_operations.h"
#include "ir/literal_string.h"
#include "ir/walk.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/resources.h"
#include "lowering/target/shadow_lookups.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

constexpr std::pair<Capability, std::string_view> kLackedCapabilities[] = {
    {Capability::WorkgroupMemoryExplicitLayoutKHR, "a shared block"},
    {Capability::ComputeDerivativeGroupQuadsNV, "a derivative in a compute stage"},
    {Capability::ComputeDerivativeGroupLinearNV, "a derivative in a compute stage"},
    {Capability::VulkanMemoryModel, "Vulkan's memory model"},
};

bool IsDouble(const Module& module, Type type) {
  const TypeInfo& lane = module[module.types.Lane(type)];
  return lane.is_float() && lane.bits == 64;
}

// HLSL's other functions take floats, to which a double is rounded.
bool RoundsDoubleInHlsl(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_function = GrammarOf(op).glsl_number != 0 || op == Op::Dot || op == Op::FMod;
  return is_function && IsDouble(module, module.TypeOf(instruction.args[0])) && op != Op::FAbs &&
         op != Op::FMin && op != Op::FMax && op != Op::FClamp && op != Op::Fma;
}

// Each function that returns text gives the words for what is lacking, or nothing.
class LackFinder {
 public:
  LackFinder(const Module& module, const SourceTarget& target)
      : module_(module),
        is_hlsl_(target.language == SourceTarget::Language::kHlsl),
        version_(target.version),
        point_size_(
            lowering::FindBuiltIn(module, BuiltIn::PointSize, StorageClass::Output).variable) {}

  std::string OfStage() const {
    const Stage stage = module_.stage;
    if (stage != Stage::kVertex && stage != Stage::kFragment && stage != Stage::kCompute) {
      return fmt::format("a {} stage", Name(stage));
    }
    for (const auto& [capability, what] : kLackedCapabilities) {
      if (module_.Has(capability)) return std::string(what);
    }
    return is_hlsl_ && module_.Has(Capability::SampleMaskPostDepthCoverage) ? "post_depth_coverage"
                                                                            : "";
  }

  std::string_view OfVariable(Value variable) const {
    const Decorations& decorations = module_.symbol(variable).decorations;
    if (module_.StorageOf(variable) == StorageClass::Output &&
        decorations.Has(Decoration::Offset)) {
      return "transform feedback";
    }
    if (decorations.Get(Decoration::Component).value_or(0) != 0) return "a component layout";
    if (lowering::ResourceKindOf(module_, variable) &&
        lowering::ElementCount(module_, module_.PointeeOf(variable)) == 0) {
      return "a descriptor array without a size";
    }
    if (is_hlsl_ && version_ < 60 && decorations.built_in() == BuiltIn::HelperInvocation) {
      return "gl_HelperInvocation; hlsl60 can";
    }
    return "";
  }

  std::string OfOperation(const Instruction& instruction) const {
    const Op op = instruction.op;
    if (op == Op::ExtInst) {
      return fmt::format("a function of {}", LiteralString(module_[instruction.args[0]].literals));
    }
    if (Name(op).starts_with("Subgroup")) {
      return "a function of ARB_shader_ballot or ARB_shader_group_vote";
    }
    if (op == Op::ReadClockKHR) return "a clock";
    if (Name(op).starts_with("Atomic") && module_[instruction.type].is_float()) {
      return "an atomic operation on a float";
    }
    if (const ImageShape* image = ShapeOf(module_, instruction)) {
      return is_hlsl_ ? OnHlslImage(instruction, *image) : OnMslImage(instruction, *image);
    }
    if (is_hlsl_) return InHlsl(instruction);
    return IsDouble(module_, instruction.type) ? "a double" : "";
  }

 private:
  const char* InHlsl(const Instruction& instruction) const {
    constexpr uint64_t kOne = 0x3f800000;
    const Op op = instruction.op;
    // Direct3D's points are one pixel wide.
    if (op == Op::Store && instruction.args[0] == point_size_ &&
        module_.BitsOf(instruction.args[1]) != kOne) {
      return "a gl_PointSize other than 1.0";
    }
    // Direct3D matches signatures by position, and SPIRV-Cross orders these differently in each.
    if (op == Op::Load && IsDistanceInput(RootOf(module_, instruction.args[0]))) {
      return "a clip or cull distance as an input";
    }
    if (op >= Op::IAddCarry && op <= Op::SMulExtended) return "a carry or an extended product";
    if (op == Op::RayQueryInitializeKHR && version_ < 65) return "a ray query; hlsl65 can";
    if (op == Op::IsHelperInvocationEXT && version_ < 60) return "helperInvocationEXT; hlsl60 can";
    if (RoundsDoubleInHlsl(module_, instruction)) return "this function of a double";
    if (ReadsUnclampedLevel(instruction)) return "the second lane of textureQueryLod";
    const TypeInfo& lane = module_[module_.types.Lane(instruction.type)];
    if (lane.is_int() && lane.bits == 8) return "an 8-bit integer";
    if (lane.is_int() && lane.bits == 16 && version_ < 62) return "a 16-bit integer; hlsl62 can";
    if (lane.is_int() && lane.bits == 64 && version_ < 60) return "a 64-bit integer; hlsl60 can";
    return "";
  }

  bool IsDistanceInput(Value variable) const {
    if (!IsVariableIn(module_, variable, StorageClass::Input)) return false;
    const auto built_in = module_.symbol(variable).decorations.built_in();
    return built_in == BuiltIn::ClipDistance || built_in == BuiltIn::CullDistance;
  }

  // SPIRV-Cross gives the clamped level in both lanes.
  bool ReadsUnclampedLevel(const Instruction& user) const {
    if (user.op == Op::CompositeExtract && user.literals[0] == 0) return false;
    for (const Value arg : user.args) {
      if (module_[arg].op == Op::ImageQueryLod) return true;
    }
    return false;
  }

  const char* OnHlslImage(const Instruction& operation, const ImageShape& image) const {
    if (lowering::IsShadowLookup(operation.op) && ChoosesLevel(module_, operation)) {
      return "a shadow lookup with a bias, a level of detail or a gradient other than 0";
    }
    if (operation.op == Op::ImageQueryLod && image.arrayed) {
      return "textureQueryLod of an array texture";
    }
    const bool is_storage = image.sampled == 2 && image.dim != Dim::SubpassData;
    return is_storage && image.multisampled ? "a multisample image" : "";
  }

  static const char* OnMslImage(const Instruction& operation, const ImageShape& image) {
    const Op op = operation.op;
    // Before Metal 3.1 it needs a buffer that aliases the texture, which only the host can make.
    if (op == Op::ImageTexelPointer) return "an atomic operation on an image";
    if (op == Op::ImageWrite && image.multisampled) return "a store to a multisample image";
    if (image.dim != Dim::Dim1D || !IsLookup(op)) return "";
    if (image.depth == 1) return "a 1D shadow sampler";
    const bool has_offset = HasOperand(operation, kConstOffsetOperand | kOffsetOperand);
    return has_offset && op != Op::ImageFetch ? "an offset in a 1D texture" : "";
  }

  const Module& module_;
  bool is_hlsl_;
  int version_;
  Value point_size_;
};

}  // namespace

void RefuseWhatTargetLacks(const Module& module, const SourceTarget& target,
                           Diagnostics& diagnostics) {
  const LackFinder finder(module, target);
  const auto refuse = [&](Position position, std::string_view what) {
    if (!what.empty()) Refuse(diagnostics, position, target.name, what);
    return !what.empty();
  };
  if (refuse(module[module.entry].position, finder.OfStage())) return;
  bool found = false;
  ForEachInstruction(module, [&](Value value) {
    found = found || refuse(module[value].position, finder.OfOperation(module[value]));
  });
  for (const Value global : module.globals) {
    if (module[global].op != Op::Variable) continue;
    refuse(lowering::PositionOf(module, global), finder.OfVariable(global));
  }
}

}  // namespace glsl_link::codegen
