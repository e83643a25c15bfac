// A program as the peers' drivers are given it, in glsl-link's words.
#pragma once

#include <fstream>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/corpus/serve.h"

namespace glsl_link::bench {

struct Job {
  static constexpr const char* kStages[] = {"vert", "tesc", "tese", "geom",
                                            "task", "mesh", "frag", "comp"};

  explicit Job(const corpus::Words& words) {
    for (const std::string& word : words) {
      if (word == "-O0") optimize = false;
      if (word.starts_with("--target=")) target = word.substr(word.find('=') + 1);
      if (word.starts_with("-o")) output_prefix = word.substr(2);
      if (word.starts_with("-D")) throw std::runtime_error("the peers' drivers take no macros");
      if (!word.starts_with('-')) Read(word);
    }
  }

  void Read(const std::string& path) {
    for (size_t stage = 0; stage < std::size(kStages); ++stage) {
      if (!path.ends_with(kStages[stage])) continue;
      std::ifstream file(path, std::ios::binary);
      texts[stage].emplace_back(std::istreambuf_iterator<char>(file),
                                std::istreambuf_iterator<char>());
      return;
    }
    throw std::runtime_error("the peers take only stage files");
  }

  std::map<size_t, std::vector<std::string>> texts;  // By index in kStages.
  bool optimize = true;
  std::string target = "spirv";
  std::string output_prefix;  // Where to write SPIR-V, if anywhere.
};

}  // namespace glsl_link::bench
