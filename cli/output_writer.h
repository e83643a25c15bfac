#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "api/files/archive.h"
#include "cli/inputs.h"

namespace glsl_link::cli {

struct OutputFile {
  std::string path;
  std::string bytes;
  // Its name is one that people give their own files, so it replaces only a file that is empty or
  // starts with the same line.
  bool is_signed = false;
};

// Any thread may use it.
class OutputWriter {
 public:
  OutputWriter(Inputs& inputs, bool share_identical)
      : inputs_(inputs), share_identical_(share_identical) {}

  // Replaces none of the files until all are on disk, and never one that is an input. Throws
  // FileError.
  void Write(const std::vector<OutputFile>& files);

 private:
  bool LinkToTwin(const OutputFile& file);

  Inputs& inputs_;
  bool share_identical_;
  std::mutex mutex_;
  std::map<Digest, std::string> first_paths_;
};

}  // namespace glsl_link::cli
