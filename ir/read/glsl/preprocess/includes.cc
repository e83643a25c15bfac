#include "ir/read/glsl/preprocess/includes.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "ir/read/glsl/bounds.h"
#include "ir/source_text.h"

namespace glsl_link::ir::glsl {
// One file has one name however it is reached, which `#pragma once` relies on. But after a symbolic
// link `..` leads elsewhere than the name says, so it stays where it reaches another text.
std::string FileSet::JoinPath(std::string_view folder, std::string_view name) const {
  const std::filesystem::path written = std::filesystem::path(folder) / name;
  const std::filesystem::path plain = written.lexically_normal();
  if (!options_.read_include || std::count(written.begin(), written.end(), "..") ==
                                    std::count(plain.begin(), plain.end(), ".."))
    return plain;
  const std::optional<std::string> text = options_.read_include(written);
  return text && text != options_.read_include(plain) ? written : plain;
}

bool FileSet::Count(size_t bytes, Position position) {
  bytes_ += bytes;
  if (bytes_ > kMaxSourceBytes)
    report_.Exceeded(position, "source size, in bytes,", kMaxSourceBytes);
  return !report_.stopped();
}

const SourceFile* FileSet::Add(std::string_view name, std::string_view bytes) {
  const bool fits = bytes.size() <= kMaxSourceBytes;
  Diagnostics faults;
  const std::shared_ptr<const SourceFile> file = DecodeText(name, fits ? bytes : "", faults);
  files_.push_back(file ? file : std::make_shared<SourceFile>(SourceFile{std::string(name)}));
  const Position position{files_.back().get()};
  for (const Diagnostic& fault : faults.all()) report_.Fatal(fault.rule, position, fault.text);
  return Count(bytes.size(), position) ? file.get() : nullptr;
}

const SourceFile* FileSet::Read(const std::string& path) {
  const auto [entry, is_new] = by_path_.try_emplace(path);
  if (!is_new) {
    const SourceFile* file = entry->second;
    return file != nullptr && Count(file->text.size(), {file}) ? file : nullptr;
  }
  if (!options_.read_include || report_.stopped()) return nullptr;
  if (const std::optional<std::string> bytes = options_.read_include(path))
    entry->second = Add(path, *bytes);
  return entry->second;
}

const SourceFile* FileSet::Include(std::string_view name, const SourceFile* includer,
                                   Position position) {
  if (++includes_ > kMaxIncludes)
    report_.Exceeded(position, "the number of includes", kMaxIncludes);
  std::vector<std::string> paths;
  if (includer != nullptr) {
    paths.push_back(JoinPath(includer->name.substr(0, includer->name.rfind('/') + 1), name));
  }
  for (const std::string& folder : options_.include_folders)
    paths.push_back(JoinPath(folder, name));
  if (paths.empty() && name.starts_with('/')) paths.push_back(JoinPath("", name));
  for (const std::string& path : paths) {
    if (const SourceFile* file = Read(path)) return file;
  }
  std::string tried;
  for (const std::string& path : paths)
    tried += fmt::format("{}'{}'", tried.empty() ? "" : ", ", path);
  report_.Fatal("include", position,
                paths.empty() ? fmt::format("cannot find <{}>: no include folder is given", name)
                              : fmt::format("cannot find '{}'; looked for {}", name, tried));
  return nullptr;
}

}  // namespace glsl_link::ir::glsl
