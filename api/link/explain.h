// The text of --explain.
#pragma once

#include <span>
#include <string>

#include "codegen/rdna/statistics.h"
#include "ir/program.h"

namespace glsl_link {

std::string Explain(std::span<const ir::InterfaceReport> interfaces);
std::string Explain(std::span<const codegen::rdna::StageStatistics> stages);

}  // namespace glsl_link
