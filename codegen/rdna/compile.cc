#include "codegen/rdna/compile.h"

#include <algorithm>

#include "codegen/rdna/allocate/allocate.h"
#include "codegen/rdna/emit/elf.h"
#include "codegen/rdna/emit/listing.h"
#include "codegen/rdna/emit/metadata.h"
#include "codegen/rdna/finish/finish.h"
#include "codegen/rdna/optimize/optimize.h"
#include "codegen/rdna/scalarize/scalarize.h"
#include "codegen/rdna/select/select.h"
#include "ir/walk.h"
#include "lowering/optimize_stage.h"

namespace glsl_link::codegen::rdna {
namespace {

// Whether OptimizeStage has left the module, so that running it again would gain nothing.
bool IsOptimized(const ir::Module& module) {
  const ir::Function& entry = module[module.entry];
  bool returns_early = false;
  ir::ForEachInstruction(module, entry.region, [&](ir::Value value) {
    returns_early |= module[value].op == ir::Op::Return && value != entry.region.exit();
  });
  return module.functions.size() == 1 && !returns_early && entry.locals.empty();
}

Allocation Lower(Shader& shader, RegisterLimits limits, ir::PassRunner& runner) {
  Function& function = shader.function;
  runner.Time("rdna: optimize", [&] {
    RemoveDeadCode(function);
    AnalyzeDivergence(function);
    Combine(function);
    MergeLoads(function);
    RemoveDeadCode(function);
    HoistInvariants(function, limits);
  });
  runner.Time("rdna: schedule", [&] { Schedule(function, limits); });
  runner.Time("rdna: select", [&] {
    Select(function);
    RemoveDeadCode(function);
    PlaceInputs(shader);
    Coalesce(function);
    LowerControlFlow(function);
  });
  const Allocation allocation =
      runner.Time("rdna: allocate", [&] { return AllocateRegisters(shader, limits); });
  runner.Time("rdna: finish", [&] {
    LowerCopies(shader, allocation);
    TidyBranches(function);
    Shorten(function);
    InsertWaits(function);
    AddIslands(function);
  });
  return allocation;
}

uint32_t& CounterFor(const Instruction& instruction, InstructionMix& mix) {
  if (instruction.is_vector_alu()) return mix.vector_alu;
  if (instruction.is_branch()) return mix.branches;
  if (instruction.opcode == Opcode::s_waitcnt || instruction.opcode == Opcode::s_waitcnt_vscnt)
    return mix.waits;
  switch (instruction.format()) {
    case Format::kSmem:
      return mix.scalar_memory;
    case Format::kMemory:
    case Format::kImage:
      return mix.vector_memory;
    case Format::kLds:
      return mix.lds;
    case Format::kInterpolation:
      return mix.interpolation;
    case Format::kExport:
      return mix.exports;
    default:
      return instruction.is_scalar_alu() ? mix.scalar_alu : mix.other;
  }
}

// The groups on a compute unit share its LDS, and their waves its two SIMDs.
uint32_t WavesOf(const Shader& shader, uint32_t vgprs) {
  if (shader.lds_bytes == 0) return WavesFor(vgprs);
  const uint32_t groups = kLdsBytes / ((shader.lds_bytes + 1023) & ~1023U);
  const uint32_t waves = groups * ((shader.group_threads + kWaveSize - 1) / kWaveSize);
  return std::min(WavesFor(vgprs), (waves + 1) / 2);
}

StageStatistics Measure(const Shader& shader, const Allocation& allocation,
                        const Encoding& encoding) {
  StageStatistics statistics{.symbol = SymbolOf(shader.stage),
                             .stages = shader.sources,
                             .vgprs = allocation.vgprs,
                             .sgprs = allocation.sgprs,
                             .waves = WavesOf(shader, allocation.vgprs),
                             .lds_bytes = shader.lds_bytes,
                             .scratch_bytes = shader.function.scratch_bytes,
                             .spilled_vgprs = allocation.spilled_vgprs,
                             .spilled_sgprs = allocation.spilled_sgprs,
                             .code_bytes = 4 * encoding.code_words};
  for (const Instruction* instruction : shader.function.code) {
    if (instruction->opcode == Opcode::label) continue;
    ++statistics.instructions;
    ++CounterFor(*instruction, statistics.mix);
  }
  return statistics;
}

Binary CompileOptimized(const ir::Program& program, const Options& options,
                        ir::PassRunner& runner) {
  const RegisterLimits limits{std::clamp(options.vgpr_limit, 16U, RegisterLimits{}.vgprs),
                              std::clamp(options.sgpr_limit, 40U, RegisterLimits{}.sgprs)};
  PipelineState state;
  std::vector<Shader> shaders =
      runner.Time("rdna: scalarize", [&] { return Scalarize(program, state); });
  Binary binary;
  std::vector<ElfFunction> functions;
  for (Shader& shader : shaders) {
    const Allocation allocation = Lower(shader, limits, runner);
    functions.push_back({SymbolOf(shader.stage),
                         runner.Time("rdna: encode", [&] { return Encode(shader.function); })});
    const Encoding& encoding = functions.back().encoding;
    binary.stages.push_back(Measure(shader, allocation, encoding));
    if (options.listing) binary.listing += WriteListing(shader, encoding, binary.stages.back());
  }
  binary.elf = runner.Time("rdna: encode", [&] {
    return WriteElf(functions, WriteMetadata(shaders, binary.stages, state));
  });
  return binary;
}

}  // namespace

std::optional<Binary> Compile(ir::Program program, const Options& options, ir::PassRunner& runner,
                              ir::Diagnostics& diagnostics) {
  for (ir::LinkedStage& stage : program.stages) {
    if (!IsOptimized(stage.module) && !lowering::OptimizeStage(stage.module, runner, diagnostics))
      return std::nullopt;
  }
  try {
    return CompileOptimized(program, options, runner);
  } catch (const Unsupported& unsupported) {
    const ir::Module& first = program.stages[0].module;
    diagnostics.Error("rdna-unsupported",
                      unsupported.position ? unsupported.position : first[first.entry].position,
                      "gfx1030 does not support " + unsupported.feature);
    return std::nullopt;
  }
}

}  // namespace glsl_link::codegen::rdna
