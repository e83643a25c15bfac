// glsl-link's C interface. It mirrors glsl_link.h, whose comments apply here too.
//
// Every function copies what it is given. A function that makes an object returns NULL if memory
// runs out, and the others take that NULL. A fault in a request is reported by the link.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char* glsl_link_version(void);

typedef struct glsl_link_request glsl_link_request;

glsl_link_request* glsl_link_request_create(void);
void glsl_link_request_destroy(glsl_link_request* request);

// `stage` is a suffix such as "frag", or NULL if the name tells.
void glsl_link_request_add_source(glsl_link_request* request, const char* name, const void* text,
                                  size_t size, const char* stage);

// By the name of the command's flag: ("target", "spirv,json"), ("D", "FOG=1"), ("g", NULL).
// The target is spirv until one is set; with ("target", "") the program is only checked.
void glsl_link_request_set_option(glsl_link_request* request, const char* name, const char* value);

// For the identifiers of the "header" target.
void glsl_link_request_set_name(glsl_link_request* request, const char* name);

// The text of a layout file; an empty one begins a layout.
void glsl_link_request_set_layout(glsl_link_request* request, const char* name, const void* text,
                                  size_t size);

// A reader calls glsl_link_file_set if there is a file at `path`, and otherwise just returns.
typedef struct glsl_link_file glsl_link_file;
typedef void glsl_link_reader(void* context, const char* path, glsl_link_file* file);
void glsl_link_file_set(glsl_link_file* file, const void* text, size_t size);
void glsl_link_request_set_reader(glsl_link_request* request, glsl_link_reader* reader,
                                  void* context);

typedef enum glsl_link_status {
  GLSL_LINK_OK = 0,
  GLSL_LINK_USAGE_ERROR = 1,
  GLSL_LINK_COMPILE_ERROR = 2,
  GLSL_LINK_LINK_ERROR = 3,
  GLSL_LINK_TARGET_ERROR = 4
} glsl_link_status;

typedef enum glsl_link_severity {
  GLSL_LINK_WARNING = 0,
  GLSL_LINK_ERROR = 1,
  GLSL_LINK_NOTE = 2  // Belongs to the warning or error before it.
} glsl_link_severity;

// In a result, a string that does not apply is empty, never NULL.
typedef struct glsl_link_diagnostic {
  glsl_link_severity severity;
  const char* rule;
  const char* text;
  const char* file;
  uint32_t line;
  uint32_t column;
  const char* source_line;
} glsl_link_diagnostic;

typedef struct glsl_link_output {
  const char* target;
  const char* stage;  // Such as "vert".
  const char* suffix;
  const void* bytes;  // Aligned for SPIR-V's words, and followed by a NUL.
  size_t size;
} glsl_link_output;

typedef struct glsl_link_result {
  glsl_link_status status;
  const char* log;  // The diagnostics as the command prints them.
  const glsl_link_diagnostic* diagnostics;
  size_t diagnostic_count;
  const glsl_link_output* outputs;
  size_t output_count;
  const char* const* files_read;
  size_t files_read_count;
  const char* const* files_missing;
  size_t files_missing_count;
  const char* layout;
  const char* explanation;
  const char* ir_dump;
} glsl_link_result;

// The binary or source of that target and stage, or NULL. `stage` is NULL for a whole program's.
const glsl_link_output* glsl_link_result_find(const glsl_link_result* result, const char* target,
                                              const char* stage);
void glsl_link_result_destroy(const glsl_link_result* result);

// A member that is zero has its default.
typedef struct glsl_link_settings {
  size_t memory_budget;
  const char* cache_folder;
  uint64_t cache_budget;
} glsl_link_settings;

typedef struct glsl_link_linker glsl_link_linker;

// `settings` may be NULL.
glsl_link_linker* glsl_link_linker_create(const glsl_link_settings* settings);
void glsl_link_linker_destroy(glsl_link_linker* linker);

// Any number of threads may call it at once. The result outlives the linker and the request.
const glsl_link_result* glsl_link_link(glsl_link_linker* linker, const glsl_link_request* request);

#ifdef __cplusplus
}
#endif
