// Dependencies, in the form that Make and Ninja read.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace glsl_link::cli {

// `target`, if there is one, is written as it is, in place of the outputs.
// Throws FileError for a name that the form cannot hold.
std::string DepfileText(const std::string& target, const std::vector<std::string>& outputs,
                        const std::set<std::string>& inputs);

}  // namespace glsl_link::cli
