// The passes over the machine IR, in the order that they run.
#pragma once

#include <cstdint>

#include "codegen/rdna/abi.h"
#include "codegen/rdna/machine.h"

namespace glsl_link::codegen::rdna {

struct RegisterLimits {
  uint32_t vgprs = 256;
  uint32_t sgprs = kSpareSgprs;
};

// Removes the instructions, results and inputs that nothing needs, and the unread channels of
// loads. Needs SSA form.
void RemoveDeadCode(Function& function);

// Finds which values and constructs are divergent, and gives each temporary its bank: scalar where
// the value is uniform and the scalar unit can make it.
void AnalyzeDivergence(Function& function);

// Fuses pairs of vector instructions: multiply-add, clamp, shift-add and the like.
void Combine(Function& function);

// Joins loads of neighbouring dwords into wide ones.
void MergeLoads(Function& function);

// Moves the scalar loads that are the same in every round out of loops, while SGPRs are plenty.
void HoistInvariants(Function& function, RegisterLimits limits);

// Reorders each straight run: first for fewer registers where that gains waves, then so that loads
// start early and together, as far as that loses none.
void Schedule(Function& function, RegisterLimits limits);

// Leaves only machine opcodes, with operands that they can encode, besides structure, copies and
// the pseudo-operations on helper lanes.
void Select(Function& function);

// Gives a construct's result and the values that flow into it one name, where their lives allow.
void Coalesce(Function& function);

// Turns structure into branches and changes of exec, and keeps helper lanes running while a
// derivative needs them.
void LowerControlFlow(Function& function);

struct Allocation {
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;
  uint32_t spilled_vgprs = 0;
  uint32_t spilled_sgprs = 0;
  uint32_t first_lane_vgpr = 0;     // Where spilled SGPRs lie.
  uint32_t first_scratch_slot = 0;  // Where spilled VGPRs lie, in bytes.
};

// Replaces every temporary with a register or a spill slot.
Allocation AllocateRegisters(Shader& shader, RegisterLimits limits);

// Turns copies into moves, spills and reloads, and sets up scratch memory.
void LowerCopies(Shader& shader, const Allocation& allocation);

// Removes the branches and the changes of exec that do nothing.
void TidyBranches(Function& function);

// Picks each instruction's shortest encoding.
void Shorten(Function& function);

// Waits for each load before its result is touched, and for each export before its sources change.
// Marks runs of loads as clauses.
void InsertWaits(Function& function);

// The scalar opcode that does what `instruction` does, or its own opcode if there is none.
Opcode ScalarTwin(const Instruction& instruction);

// How many waves fit on a SIMD when each has this many VGPRs.
uint32_t WavesFor(uint32_t vgprs);

}  // namespace glsl_link::codegen::rdna
