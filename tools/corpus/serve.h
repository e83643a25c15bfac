// The C++ end of worker.py: a process that is given one program a line, and answers each.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace glsl_link::corpus {

using Words = std::vector<std::string>;

// Reads tab-separated words until its input ends, and prints each answer in the same form. An
// exception is answered with "error" and its text. Returns the process's exit status.
int ServeLines(const std::function<Words(const Words&)>& answer);

// Names the step that is about to begin, so that a crash can be put down to it.
void Announce(const std::string& step);

}  // namespace glsl_link::corpus
