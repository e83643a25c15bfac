// Times Mesa's OpenGL compiler and linker. Nothing is drawn, so no machine code is made.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include "tools/bench/drivers/job.h"
#include "tools/bench/drivers/stopwatch.h"

namespace glsl_link::bench {
namespace {

bool LinkWithMesa(const Job& job, GLuint program) {
  constexpr GLenum kTypes[] = {GL_VERTEX_SHADER,
                               GL_TESS_CONTROL_SHADER,
                               GL_TESS_EVALUATION_SHADER,
                               GL_GEOMETRY_SHADER,
                               GL_NONE,
                               GL_NONE,
                               GL_FRAGMENT_SHADER,
                               GL_COMPUTE_SHADER};
  for (const auto& [stage, texts] : job.texts) {
    for (const std::string& text : texts) {
      const GLuint shader = glCreateShader(kTypes[stage]);
      const char* letters = text.c_str();
      glShaderSource(shader, 1, &letters, nullptr);
      glCompileShader(shader);
      glAttachShader(program, shader);
      glDeleteShader(shader);
    }
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE;
}

corpus::Words TimeMesa(const corpus::Words& words) {
  if (words[0] == "--version") return {reinterpret_cast<const char*>(glGetString(GL_VERSION))};
  const Job job(words);
  const GLuint program = glCreateProgram();
  Stopwatch stopwatch;
  const bool linked = stopwatch.Time([&] { return LinkWithMesa(job, program); });
  glDeleteProgram(program);
  if (!linked) throw std::runtime_error("Mesa refuses the program");
  return stopwatch.Answer();
}

}  // namespace
}  // namespace glsl_link::bench

int main() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return 1;
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return 1;
  return glsl_link::corpus::ServeLines(glsl_link::bench::TimeMesa);
}
