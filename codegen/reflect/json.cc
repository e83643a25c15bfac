// The json target. docs/reflection.md gives the format.
#include <array>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "codegen/reflect/reflection.h"
#include "codegen/reflect/target.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

constexpr std::array kResourceKindNames = {
    "uniform_buffer",   "storage_buffer",        "combined_image_sampler", "sampled_image",
    "sampler",          "storage_image",         "uniform_texel_buffer",   "storage_texel_buffer",
    "input_attachment", "acceleration_structure"};
constexpr std::array kPlacementKindNames = {"resource", "uniform", "attribute", "fragment_output",
                                            "captured"};
constexpr std::array kDimNames = {"1d", "2d", "3d", "cube", "rectangle", "buffer", "subpass"};

// Builds an object. Its few overloads stand in for nlohmann's templates, which are slow to compile.
class Object {
 public:
  Object& Add(const char* key, Json value) {
    json_[key] = std::move(value);
    return *this;
  }
  Object& Text(const char* key, std::string_view text) { return Add(key, text); }
  Object& Count(const char* key, uint64_t count) { return Add(key, count); }
  Object& Flag(const char* key, bool flag) { return Add(key, flag); }
  Object& TextIfAny(const char* key, std::string_view text) {
    return text.empty() ? *this : Text(key, text);
  }
  Object& CountIfAny(const char* key, std::optional<uint32_t> count) {
    return count ? Count(key, *count) : *this;
  }
  Object& CountsIfAny(const char* key, const std::vector<uint32_t>& counts) {
    return counts.empty() ? *this : Add(key, counts);
  }
  Object& Stages(const char* key, StageMask mask) {
    Json list = Json::array();
    for (size_t stage = 0; stage < kStageCount; ++stage) {
      if ((mask >> stage & 1) != 0) list.emplace_back(Suffix(static_cast<Stage>(stage)));
    }
    return Add(key, std::move(list));
  }
  template <typename Items, typename Describe>
  Object& Each(const char* key, const Items& items, const Describe& describe) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return Add(key, std::move(list));
  }

  Json Take() { return std::move(json_); }

 private:
  Json json_ = Json::object();
};

Json NumberJson(const Number& number) {
  return std::visit([](auto value) { return Json(value); }, number);
}

Json FieldJson(const Field& field);

Object FieldObject(const Field& field) {
  Object object;
  object.Text("name", field.name).Text("type", field.type);
  object.CountsIfAny("dimensions", field.dimensions);
  if (!field.scalar.empty()) {
    object.Text("scalar", field.scalar).Count("bits", field.bits);
    object.Count("rows", field.rows).Count("columns", field.columns);
  }
  if (field.offset) object.Count("offset", *field.offset).Count("size", field.size);
  object.CountsIfAny("array_strides", field.array_strides);
  if (field.matrix_stride != 0) {
    object.Count("matrix_stride", field.matrix_stride).Flag("row_major", field.row_major);
  }
  if (field.used) object.Flag("used", *field.used);
  if (!field.initial_value.empty()) object.Each("initial_value", field.initial_value, NumberJson);
  if (!field.members.empty()) object.Each("members", field.members, FieldJson);
  return object;
}

Json FieldJson(const Field& field) { return FieldObject(field).Take(); }

Json InterfaceJson(const InterfaceVariable& variable) {
  Object object = FieldObject(variable.field);
  object.Count("location", variable.location).Count("locations", variable.locations);
  object.Count("component", variable.component).Count("index", variable.index);
  if (variable.patch) object.Flag("patch", true);
  return object.Take();
}

Json ImageJson(const ImageInfo& image) {
  Object object;
  object.Text("dim", kDimNames.at(static_cast<size_t>(image.shape.dim)));
  object.Flag("arrayed", image.shape.arrayed).Flag("multisampled", image.shape.multisampled);
  object.Flag("shadow", image.shape.depth == 1).Text("scalar", image.scalar);
  if (image.shape.format != ImageFormat::Unknown) object.Text("format", Name(image.shape.format));
  return object.Take();
}

Json ResourceJson(const Resource& resource) {
  Object object;
  object.Text("name", resource.name).TextIfAny("instance", resource.instance);
  object.Text("kind", kResourceKindNames[static_cast<size_t>(resource.kind)]);
  object.Count("set", resource.set).Count("binding", resource.binding);
  object.Count("count", resource.count).Flag("used", resource.users != 0);
  object.Stages("stages", resource.users).Stages("declared_in", resource.declarers);
  object.TextIfAny("origin", resource.origin).CountIfAny("opengl_binding", resource.opengl_binding);
  object.CountIfAny("input_attachment_index", resource.input_attachment_index);
  if (resource.image) object.Add("image", ImageJson(*resource.image));
  if (resource.block) {
    object.Count("size", resource.block->size).Each("members", resource.block->members, FieldJson);
  }
  return object.Take();
}

Json PushConstantJson(const PushConstantRange& range) {
  Object object;
  object.Text("stage", Suffix(range.stage)).Text("name", range.block.name);
  object.Count("offset", range.offset).Count("size", range.size).Flag("used", range.used);
  return object.Each("members", range.block.members, FieldJson).Take();
}

Json SpecializationJson(const SpecializationConstant& constant) {
  Object object;
  object.Text("name", constant.name).Count("id", constant.id).Text("type", constant.type);
  object.Add("default", NumberJson(constant.default_value));
  return object.Stages("stages", constant.stages).Take();
}

Json FeedbackJson(const FeedbackBuffer& buffer) {
  Object object;
  object.Count("buffer", buffer.buffer).Count("stride", buffer.stride);
  object.Each("outputs", buffer.outputs, [](const CapturedOutput& output) {
    return FieldObject(output.field).Count("stream", output.stream).Take();
  });
  return object.Take();
}

Json StageJson(const LinkedStage& stage) {
  const Module& module = stage.module;
  Json modes = Json::object();
  for (const Mode& mode : module.modes) modes[std::string(Name(mode.kind))] = mode.literals;
  Object object;
  object.Text("stage", Suffix(module.stage)).Add("modes", std::move(modes));
  object.Each("capabilities", module.capabilities,
              [](Capability capability) { return Json(Name(capability)); });
  if (const auto size = WorkgroupSize(module); !size.empty()) {
    object.Each("workgroup_size", size, [](WorkgroupDimension axis) { return Json(axis.size); });
    object.Each("workgroup_size_ids", size, [](WorkgroupDimension axis) {
      return axis.specialization_id ? Json(*axis.specialization_id) : Json();
    });
  }
  return object.Take();
}

Json PlacementJson(const Placement& placement) {
  Object object;
  object.Text("kind", kPlacementKindNames[static_cast<size_t>(placement.kind)]);
  object.Text("name", placement.name);
  if (placement.stage) object.Text("stage", Suffix(*placement.stage));
  object.CountIfAny("set", placement.set).CountIfAny("binding", placement.binding);
  object.CountIfAny("sampler_set", placement.sampler_set);
  object.CountIfAny("sampler_binding", placement.sampler_binding);
  object.CountIfAny("sampler_element", placement.sampler_element);
  object.TextIfAny("emitted_name", placement.emitted_name).TextIfAny("space", placement.space);
  object.CountIfAny("slot", placement.slot).CountIfAny("sampler_slot", placement.sampler_slot);
  return object.Take();
}

Json TargetJson(const TargetOutput& target) {
  Object object;
  object.Each("stages", target.stages, [](const StageOutput& stage) {
    Object described;
    described.Text("stage", Suffix(stage.stage)).Text("suffix", stage.suffix);
    return described.Text("entry_point", stage.entry_point)
        .Count("bytes", stage.bytes.size())
        .Take();
  });
  return object.Each("placements", target.placements, PlacementJson).Take();
}

Json MachineStageJson(const rdna::StageStatistics& stage) {
  Object mix;
  mix.Count("vector_alu", stage.mix.vector_alu).Count("scalar_alu", stage.mix.scalar_alu);
  mix.Count("vector_memory", stage.mix.vector_memory)
      .Count("scalar_memory", stage.mix.scalar_memory);
  mix.Count("lds", stage.mix.lds).Count("interpolation", stage.mix.interpolation);
  mix.Count("exports", stage.mix.exports).Count("branches", stage.mix.branches);
  mix.Count("waits", stage.mix.waits).Count("other", stage.mix.other);
  Object object;
  object.Text("symbol", stage.symbol);
  object.Each("stages", stage.stages, [](Stage merged) { return Json(Suffix(merged)); });
  object.Count("vgprs", stage.vgprs).Count("sgprs", stage.sgprs).Count("waves", stage.waves);
  object.Count("lds_bytes", stage.lds_bytes).Count("scratch_bytes", stage.scratch_bytes);
  object.Count("spilled_vgprs", stage.spilled_vgprs).Count("spilled_sgprs", stage.spilled_sgprs);
  object.Count("code_bytes", stage.code_bytes).Count("instructions", stage.instructions);
  return object.Add("mix", mix.Take()).Take();
}

Json TargetsJson(const ReflectOptions& options) {
  Object targets;
  for (const TargetOutput* target : options.targets) {
    targets.Add(target->target.c_str(), TargetJson(*target));
  }
  if (!options.machine_statistics.empty()) {
    targets.Add("gfx1030",
                Object().Each("functions", options.machine_statistics, MachineStageJson).Take());
  }
  return targets.Take();
}

}  // namespace

std::string EmitJson(const lowering::VulkanProgram& lowered, const ReflectOptions& options) {
  const Reflection reflection = Reflect(lowered);
  Object limits;
  for (const auto& [name, value] : options.limits_read) limits.Add(name.c_str(), value);
  Object root;
  root.Count("version", kFormatVersion)
      .Text("dialect", lowered.program.dialect == Dialect::kVulkan ? "vulkan" : "opengl")
      .Each("stages", lowered.program.stages, StageJson)
      .Each("attributes", reflection.attributes, InterfaceJson)
      .Each("fragment_outputs", reflection.fragment_outputs, InterfaceJson)
      .Each("inputs", reflection.inputs, InterfaceJson)
      .Each("outputs", reflection.outputs, InterfaceJson)
      .Each("resources", reflection.resources, ResourceJson)
      .Each("push_constants", reflection.push_constants, PushConstantJson)
      .Each("specialization_constants", reflection.specialization_constants, SpecializationJson)
      .Each("transform_feedback", reflection.feedback_buffers, FeedbackJson)
      .Add("limits", limits.Take())
      .Add("targets", TargetsJson(options));
  return root.Take().dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace glsl_link::codegen
