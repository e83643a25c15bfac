#include "api/glsl_link_c.h"

#include <algorithm>
#include <new>
#include <span>
#include <utility>

#include "api/glsl_link.h"
#include "api/link/link_context.h"
#include "api/session.h"

struct glsl_link_request {
  glsl_link::Request request;
  bool has_target = false;
  bool out_of_memory = false;
  std::optional<std::string> fault;  // The first.
};

struct glsl_link_file {
  std::optional<std::string> text;
  bool out_of_memory = false;
};

struct glsl_link_linker : glsl_link::Linker {
  using Linker::Linker;
};

namespace glsl_link {
namespace {

std::string OrEmpty(const char* text) { return text != nullptr ? text : ""; }

std::string BytesAt(const void* bytes, size_t size) {
  return bytes != nullptr ? std::string(static_cast<const char*>(bytes), size) : "";
}

// No exception may reach C.
template <typename Object, typename Change>
void Edit(Object* object, const Change& change) {
  if (object == nullptr) return;
  try {
    change();
  } catch (const std::exception&) {
    object->out_of_memory = true;
  }
}

// Owns all that the C view points at.
class OwnedResult : public glsl_link_result {
 public:
  explicit OwnedResult(Result result)
      : glsl_link_result{}, result_(std::move(result)), log_(Format(result_.diagnostics)) {
    for (const Diagnostic& diagnostic : result_.diagnostics) {
      const auto severity = static_cast<glsl_link_severity>(diagnostic.severity);
      AddDiagnostic(severity, diagnostic.rule, diagnostic.text, diagnostic.location);
      for (const Diagnostic::Note& note : diagnostic.notes) {
        AddDiagnostic(GLSL_LINK_NOTE, diagnostic.rule, note.text, note.location);
      }
    }
    for (const Output& output : result_.outputs) {
      outputs_.push_back({output.target.c_str(),
                          output.stage ? ir::Suffix(ToIr(*output.stage)).data() : "",
                          output.suffix.c_str(), output.bytes.c_str(), output.bytes.size()});
    }
    for (const std::string& path : result_.files_read) read_.push_back(path.c_str());
    for (const std::string& path : result_.files_missing) missing_.push_back(path.c_str());
    static_cast<glsl_link_result&>(*this) = {
        .status = static_cast<glsl_link_status>(result_.status),
        .log = log_.c_str(),
        .diagnostics = diagnostics_.data(),
        .diagnostic_count = diagnostics_.size(),
        .outputs = outputs_.data(),
        .output_count = outputs_.size(),
        .files_read = read_.data(),
        .files_read_count = read_.size(),
        .files_missing = missing_.data(),
        .files_missing_count = missing_.size(),
        .layout = result_.layout.c_str(),
        .explanation = result_.explanation.c_str(),
        .ir_dump = result_.ir_dump.c_str()};
  }
  OwnedResult(const OwnedResult&) = delete;

 private:
  void AddDiagnostic(glsl_link_severity severity, const std::string& rule, const std::string& text,
                     const Location& where) {
    diagnostics_.push_back({severity, rule.c_str(), text.c_str(), where.file.c_str(), where.line,
                            where.column, where.source_line.c_str()});
  }

  Result result_;
  std::string log_;
  std::vector<glsl_link_diagnostic> diagnostics_;
  std::vector<glsl_link_output> outputs_;
  std::vector<const char*> read_, missing_;
};

}  // namespace
}  // namespace glsl_link

using glsl_link::BytesAt;
using glsl_link::Edit;
using glsl_link::OrEmpty;

const char* glsl_link_version() { return glsl_link::Version().data(); }

glsl_link_request* glsl_link_request_create() try {
  return new glsl_link_request;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void glsl_link_request_destroy(glsl_link_request* request) { delete request; }

void glsl_link_request_add_source(glsl_link_request* request, const char* name, const void* text,
                                  size_t size, const char* stage) {
  Edit(request, [&] {
    const std::optional<glsl_link::Stage> known = glsl_link::StageOfSuffix(OrEmpty(stage));
    if (stage != nullptr && !known && !request->fault) {
      request->fault = "unknown stage '" + OrEmpty(stage) + "'";
    }
    request->request.sources.push_back({OrEmpty(name), BytesAt(text, size), known});
  });
}

void glsl_link_request_set_option(glsl_link_request* request, const char* name, const char* value) {
  Edit(request, [&] {
    glsl_link::Options& options = request->request.options;
    if (OrEmpty(name) == "target") {
      if (!std::exchange(request->has_target, true)) options.targets.clear();
      if (OrEmpty(value).empty()) return;
    }
    const std::optional<std::string> fault = SetOption(options, OrEmpty(name), OrEmpty(value));
    if (!request->fault) request->fault = fault;
  });
}

void glsl_link_request_set_name(glsl_link_request* request, const char* name) {
  Edit(request, [&] { request->request.name = OrEmpty(name); });
}

void glsl_link_request_set_layout(glsl_link_request* request, const char* name, const void* text,
                                  size_t size) {
  Edit(request, [&] { request->request.layout = {OrEmpty(name), BytesAt(text, size)}; });
}

void glsl_link_file_set(glsl_link_file* file, const void* text, size_t size) {
  Edit(file, [&] { file->text = BytesAt(text, size); });
}

void glsl_link_request_set_reader(glsl_link_request* request, glsl_link_reader* reader,
                                  void* context) {
  Edit(request, [&] {
    request->request.read_file = [=](const std::string& path) {
      glsl_link_file file;
      if (reader != nullptr) reader(context, path.c_str(), &file);
      if (file.out_of_memory) throw std::bad_alloc();
      return std::move(file.text);
    };
  });
}

const glsl_link_output* glsl_link_result_find(const glsl_link_result* result, const char* target,
                                              const char* stage) {
  if (result == nullptr || target == nullptr) return nullptr;
  for (const glsl_link_output& output : std::span(result->outputs, result->output_count)) {
    if (std::string_view(output.target) == target &&
        std::string_view(output.stage) == (stage != nullptr ? stage : "")) {
      return &output;
    }
  }
  return nullptr;
}

void glsl_link_result_destroy(const glsl_link_result* result) {
  delete static_cast<const glsl_link::OwnedResult*>(result);
}

glsl_link_linker* glsl_link_linker_create(const glsl_link_settings* settings) try {
  glsl_link::LinkerSettings chosen;
  if (settings != nullptr) {
    if (settings->memory_budget != 0) chosen.memory_budget = settings->memory_budget;
    if (settings->cache_budget != 0) chosen.cache_budget = settings->cache_budget;
    chosen.cache_folder = OrEmpty(settings->cache_folder);
  }
  return new glsl_link_linker(chosen);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void glsl_link_linker_destroy(glsl_link_linker* linker) { delete linker; }

const glsl_link_result* glsl_link_link(glsl_link_linker* linker,
                                       const glsl_link_request* request) try {
  if (linker == nullptr || request == nullptr || request->out_of_memory) return nullptr;
  return new glsl_link::OwnedResult(request->fault
                                        ? glsl_link::UsageFailure("option", *request->fault)
                                        : linker->Link(request->request));
} catch (const std::bad_alloc&) {
  return nullptr;
}
