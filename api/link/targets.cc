#include "api/link/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "api/link/explain.h"
#include "codegen/rdna/compile.h"
#include "codegen/reflect/target.h"
#include "codegen/spirv/target.h"
#include "linker/varyings/optimize.h"
#include "lowering/target/vulkan_form.h"

namespace glsl_link {
namespace {

using Kind = Target::Kind;

std::optional<Target> FindTarget(const std::string& name) {
  if (name == "spirv") return Target{Kind::kSpirv, name};
  if (name == "gfx1030") return Target{Kind::kMachineCode, name};
  if (name == "json") return Target{Kind::kJson, name};
  if (name == "header") return Target{Kind::kHeader, name};
  if (auto source = codegen::FindSourceTarget(name)) return Target{Kind::kSource, name, *source};
  return std::nullopt;
}

// Hands out a program a known number of times: clones, and last the program itself.
class ProgramCopies {
 public:
  ProgramCopies(ir::Program program, size_t count) : program_(std::move(program)), left_(count) {}

  ir::Program Take() { return --left_ == 0 ? std::move(program_) : program_.Clone(); }

 private:
  ir::Program program_;
  size_t left_;
};

class TargetBuilder {
 public:
  TargetBuilder(LinkContext& context, Result& result)
      : context_(context), options_(context.options()), result_(result) {
    if (options_.clip) {
      clip_ = *options_.clip == Dialect::kVulkan ? lowering::kVulkanClip : lowering::kOpenGlClip;
    }
  }

  Status Run(ir::Program linked, const std::vector<Target>& targets) {
    std::vector<Variant*> variant_of;
    for (const Target& target : targets) {
      variant_of.push_back(&VariantFor(SupportOf(target, linked)));
      variant_of.back()->Serve(target, NeedsVulkanForm(target));
    }
    if (targets.empty()) VariantFor(DeviceSupport());

    ProgramCopies copies(std::move(linked), variants_.size());
    for (Variant& variant : variants_) {
      if (!Optimize(copies.Take(), variant)) return Status::kLinkError;
    }
    for (size_t i = 0; i < targets.size(); ++i) Emit(targets[i], *variant_of[i]);
    if (context_.Failed()) return Status::kTargetError;
    CollectOutputs();
    return Status::kOk;
  }

 private:
  // The program as optimised for the targets that can do the same with varyings.
  struct Variant {
    linker::VaryingSupport support;
    std::string target_names;
    size_t uses = 0;  // The Vulkan form is one, however many targets share it.
    bool needs_vulkan_form = false;
    bool runs_vulkan_form = false;  // If not, it only serves the reflection.
    std::optional<ProgramCopies> optimized;
    std::optional<lowering::VulkanProgram> vulkan_form;

    void Serve(const Target& target, bool in_vulkan_form) {
      target_names += (target_names.empty() ? "" : ", ") + target.name;
      runs_vulkan_form |= in_vulkan_form && target.kind < Kind::kJson;
      if (!in_vulkan_form || !std::exchange(needs_vulkan_form, true)) ++uses;
    }
  };

  linker::VaryingSupport DeviceSupport() const {
    return {.max_slots = static_cast<uint32_t>(context_.limits[ir::Limit::kMaxVaryingSlots])};
  }

  linker::VaryingSupport SupportOf(const Target& target, const ir::Program& program) const {
    linker::VaryingSupport support = DeviceSupport();
    // Reflection asks for no variant of its own: it describes the binaries', or else the first.
    if (target.kind >= Kind::kJson && !variants_.empty() &&
        std::ranges::find(variants_, support, &Variant::support) == variants_.end()) {
      return variants_.front().support;
    }
    if (target.kind == Kind::kSource) {
      const codegen::VaryingAbilities abilities = codegen::AbilitiesOf(target.source, program);
      support.flat = abilities.flat;
      support.fragment_highp = abilities.fragment_highp;
    }
    return support;
  }

  Variant& VariantFor(const linker::VaryingSupport& support) {
    const auto found = std::ranges::find(variants_, support, &Variant::support);
    return found != variants_.end() ? *found : variants_.emplace_back(Variant{support});
  }

  bool NeedsVulkanForm(const Target& target) const {
    if (target.kind == Kind::kSpirv) return options_.environment != Environment::kOpenGl;
    return target.kind != Kind::kSource;
  }

  bool Optimize(ir::Program program, Variant& variant) {
    const linker::OptimizeOptions options = {.level = options_.optimization,
                                             .support = variant.support,
                                             .keep = options_.keep,
                                             .explain = options_.explain};
    const bool fits = context_.runner.Time("optimize", [&] {
      return linker::Optimize(program, options, context_.runner, context_.diagnostics);
    });
    if (options_.explain) {
      if (variants_.size() > 1) AddExplanation(fmt::format("For {}:\n", variant.target_names));
      AddExplanation(Explain(program.interfaces));
    }
    variant.optimized.emplace(std::move(program), variant.uses);
    return fits && !context_.Failed();
  }

  void AddExplanation(const std::string& paragraph) {
    if (!result_.explanation.empty() && !paragraph.empty()) result_.explanation += '\n';
    result_.explanation += paragraph;
  }

  // Null if Vulkan has no form for the program.
  lowering::VulkanProgram* VulkanForm(Variant& variant) {
    if (std::exchange(variant.needs_vulkan_form, false)) {
      variant.vulkan_form = context_.runner.Time("lower to Vulkan", [&] {
        return lowering::LowerToVulkan(
            variant.optimized->Take(),
            {.assumed_clip = clip_, .only_to_describe = !variant.runs_vulkan_form},
            context_.diagnostics);
      });
      if (!variant.vulkan_form) return nullptr;
      for (const ir::LinkedStage& stage : variant.vulkan_form->program.stages) {
        context_.runner.Inspect("lower to Vulkan", stage.module);
      }
    }
    return variant.vulkan_form ? &*variant.vulkan_form : nullptr;
  }

  void Emit(const Target& target, Variant& variant) {
    ir::PassRunner& runner = context_.runner;
    if (NeedsVulkanForm(target) && VulkanForm(variant) == nullptr) return;
    switch (target.kind) {
      case Kind::kSpirv:
        return Keep(runner.Time("emit SPIR-V", [&] { return EmitSpirv(variant); }));
      case Kind::kSource:
        return Keep(runner.Time("emit source", [&] {
          return codegen::EmitSource(variant.optimized->Take(), target.source,
                                     {.assumed_clip = clip_, .debug_info = options_.debug_info},
                                     context_.diagnostics);
        }));
      case Kind::kMachineCode:
        return runner.Time("emit gfx1030", [&] { EmitMachineCode(target, *variant.vulkan_form); });
      case Kind::kJson:
      case Kind::kHeader:
        return runner.Time("reflect", [&] { Reflect(target, *variant.vulkan_form); });
    }
  }

  void Keep(std::optional<codegen::TargetOutput> output) {
    if (output) emitted_.push_back(std::move(*output));
  }

  std::optional<codegen::TargetOutput> EmitSpirv(Variant& variant) {
    const codegen::SpirvOptions options = {options_.debug_info, options_.listings};
    if (options_.environment == Environment::kOpenGl) {
      return codegen::EmitOpenGlSpirv(variant.optimized->Take(), clip_, options,
                                      context_.diagnostics);
    }
    return codegen::EmitVulkanSpirv(*variant.vulkan_form, ToIr(options_.environment), options,
                                    context_.diagnostics);
  }

  void EmitMachineCode(const Target& target, const lowering::VulkanProgram& lowered) {
    const codegen::rdna::Options options = {.listing = options_.listings,
                                            .vgpr_limit = options_.vgpr_limit,
                                            .sgpr_limit = options_.sgpr_limit};
    binary_ = codegen::rdna::Compile(lowered.program.Clone(), options, context_.runner,
                                     context_.diagnostics);
    if (!binary_) return;
    AddWholeOutput(target, ".gfx1030.elf", {binary_->elf.begin(), binary_->elf.end()});
    if (options_.listings) AddWholeOutput(target, ".gfx1030.s", std::move(binary_->listing));
    if (options_.explain) AddExplanation(Explain(binary_->stages));
  }

  void Reflect(const Target& target, const lowering::VulkanProgram& lowered) {
    if (context_.Failed()) return;
    codegen::ReflectOptions options;
    for (const codegen::TargetOutput& output : emitted_) options.targets.push_back(&output);
    for (const std::shared_ptr<const ir::Unit>& unit : lowered.program.units) {
      for (const ir::Limit limit : unit->declarations.limits_read) {
        options.limits_read[std::string(ir::Name(limit))] = context_.limits[limit];
      }
      for (const std::string& extension : unit->declarations.extension_macros_read) {
        options.limits_read[extension] = context_.limits.Supports(extension) ? 1 : 0;
      }
    }
    if (binary_) {
      options.machine_statistics = binary_->stages;
      options.machine_code = binary_->elf;
    }
    if (target.kind == Kind::kJson) {
      AddWholeOutput(target, ".json", codegen::EmitJson(lowered, options));
    } else {
      AddWholeOutput(target, ".h", codegen::EmitHeader(lowered, options, context_.request.name));
    }
  }

  void AddWholeOutput(const Target& target, std::string suffix, std::string bytes) {
    whole_outputs_.push_back({target.name, std::nullopt, std::move(suffix), std::move(bytes)});
  }

  void CollectOutputs() {
    std::vector<Output>& outputs = result_.outputs;
    for (codegen::TargetOutput& emitted : emitted_) {
      for (codegen::StageOutput& file : emitted.stages) {
        const Stage stage = FromIr(file.stage);
        outputs.push_back({emitted.target, stage, file.suffix, std::move(file.bytes)});
        if (file.listing.empty()) continue;
        outputs.push_back({emitted.target, stage, file.suffix + "asm", std::move(file.listing)});
      }
    }
    std::ranges::move(whole_outputs_, std::back_inserter(outputs));
  }

  LinkContext& context_;
  const Options& options_;
  Result& result_;
  std::optional<lowering::ClipSpace> clip_;
  std::deque<Variant> variants_;
  std::vector<codegen::TargetOutput> emitted_;
  std::optional<codegen::rdna::Binary> binary_;
  std::vector<Output> whole_outputs_;
};

}  // namespace

std::vector<Target> FindTargets(LinkContext& context) {
  std::vector<Target> targets;
  for (const std::string& name : context.options().targets) {
    if (std::ranges::find(targets, name, &Target::name) != targets.end()) continue;
    if (std::optional<Target> target = FindTarget(name)) {
      targets.push_back(std::move(*target));
    } else {
      context.diagnostics.Error("option", {}, fmt::format("unknown target '{}'", name))
          .AddNote({}, fmt::format("the targets are spirv, gfx1030, json, header, {}",
                                   codegen::SourceTargetNames()));
    }
  }
  std::ranges::stable_sort(targets, {}, &Target::kind);
  return targets;
}

bool MatchesByNumber(const Target& target) {
  using Language = codegen::SourceTarget::Language;
  if (target.kind != Kind::kSource) return target.kind < Kind::kJson;
  return target.source.language == Language::kHlsl || target.source.language == Language::kMsl;
}

Status BuildTargets(ir::Program program, const std::vector<Target>& targets, LinkContext& context,
                    Result& result) {
  return TargetBuilder(context, result).Run(std::move(program), targets);
}

}  // namespace glsl_link
