// Links a program that is all in memory through the C interface, and lists what comes back.
#include <stdio.h>
#include <string.h>

#include "glsl_link_c.h"

static const char kVertex[] =
    "#version 450\n"
    "#include \"camera.glsl\"\n"
    "layout(location = 0) in vec3 position;\n"
    "out vec3 color;\n"
    "out vec2 unused;\n"
    "void main() {\n"
    "  color = abs(position);\n"
    "  unused = position.xy;\n"
    "  gl_Position = viewProjection * vec4(position, 1.0);\n"
    "}\n";

static const char kFragment[] =
    "#version 450\n"
    "in vec3 color;\n"
    "layout(location = 0) out vec4 pixel;\n"
    "void main() { pixel = vec4(color, ALPHA); }\n";

static const char kCamera[] = "uniform Camera { mat4 viewProjection; };\n";

static void ReadInclude(void* context, const char* path, glsl_link_file* file) {
  (void)context;
  if (strcmp(path, "camera.glsl") == 0) glsl_link_file_set(file, kCamera, strlen(kCamera));
}

int main(void) {
  glsl_link_request* request = glsl_link_request_create();
  glsl_link_request_add_source(request, "cube.vert", kVertex, strlen(kVertex), NULL);
  glsl_link_request_add_source(request, "cube.frag", kFragment, strlen(kFragment), NULL);
  glsl_link_request_set_reader(request, ReadInclude, NULL);
  glsl_link_request_set_option(request, "D", "ALPHA=0.5");
  glsl_link_request_set_option(request, "target", "spirv,json");

  glsl_link_linker* linker = glsl_link_linker_create(NULL);
  const glsl_link_result* result = glsl_link_link(linker, request);
  glsl_link_request_destroy(request);
  glsl_link_linker_destroy(linker);
  if (result == NULL) return 1;  // Out of memory.

  fputs(result->log, stderr);
  for (size_t i = 0; i < result->output_count; ++i) {
    printf("cube%s: %zu bytes\n", result->outputs[i].suffix, result->outputs[i].size);
  }
  const int status = result->status;
  glsl_link_result_destroy(result);
  return status;
}
