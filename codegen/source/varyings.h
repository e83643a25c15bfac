// Makes the two sides of an interface alike, as the source languages need and Vulkan does not.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/module.h"

namespace glsl_link::codegen {

struct Varying {
  ir::Value output;
  ir::Value input;  // Null if the consumer has none.
};

// Returns the producer's outputs other than built-ins. Leaves each with the type and the
// interpolation of its input.
std::vector<Varying> MatchVaryings(ir::Module& producer, ir::Module& consumer);

// Declares the input of a varying that has none, in a fragment stage.
void AddMatchingInput(const ir::Module& producer, ir::Module& fragment, Varying& varying);

// Makes the code read `input`, so that a compiler keeps it.
void MentionInput(ir::Module& module, ir::Value input);

// Makes `variables` the members of a new block, whose variable it returns. Their `depth` outer
// dimensions become the block's.
ir::Value GatherIntoBlock(ir::Module& module, std::span<const ir::Value> variables,
                          const std::string& block_name, size_t depth);

// Gives the variable another type under its dimensions. Returns the variable that stands for it.
ir::Value ReplaceInnermost(ir::Module& module, ir::Value variable, ir::Type innermost);

// Gives a vector, or the vectors of an array, `lanes` lanes. Returns the new variable.
ir::Value WidenVariable(ir::Module& module, ir::Value variable, uint32_t lanes);

}  // namespace glsl_link::codegen
