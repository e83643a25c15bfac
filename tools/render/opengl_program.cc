#include "tools/render/opengl_program.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "tools/render/mesa_settings.h"

namespace glsl_link::render {
namespace {

constexpr size_t kLogSize = 512;

struct FixedFunctionInput {
  const char* name;
  const char* declaration;
  const char* dimensions = "";
};

constexpr FixedFunctionInput kFixedFunctionInputs[] = {
    {"gl_Vertex", "attribute vec4"},
    {"gl_Normal", "attribute vec3"},
    {"gl_Color", "attribute vec4"},
    {"gl_SecondaryColor", "attribute vec4"},
    {"gl_FogCoord", "attribute float"},
    {"gl_MultiTexCoord0", "attribute vec4"},
    {"gl_MultiTexCoord1", "attribute vec4"},
    {"gl_MultiTexCoord2", "attribute vec4"},
    {"gl_MultiTexCoord3", "attribute vec4"},
    {"gl_ModelViewMatrix", "uniform mat4"},
    {"gl_ModelViewMatrixInverse", "uniform mat4"},
    {"gl_ModelViewMatrixInverseTranspose", "uniform mat4"},
    {"gl_ProjectionMatrix", "uniform mat4"},
    {"gl_ModelViewProjectionMatrix", "uniform mat4"},
    {"gl_NormalMatrix", "uniform mat3"},
    {"gl_TextureMatrix", "uniform mat4", "[8]"},
    {"gl_LightSource", "uniform gl_LightSourceParameters", "[8]"},
    {"gl_FrontMaterial", "uniform gl_MaterialParameters"},
    {"gl_FrontLightModelProduct", "uniform gl_LightModelProducts"},
    {"gl_Fog", "uniform gl_FogParameters"},
    {"gl_DepthRange", "uniform gl_DepthRangeParameters"},
};

constexpr GLenum kShaderTypes[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER,
                                   GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER};

bool SceneHas(const Scene& scene, std::string_view name) {
  for (const Attribute& attribute : scene.attributes) {
    if (attribute.name == name) return true;
  }
  for (const Resource& resource : scene.resources) {
    for (const Member& member : resource.members) {
      if (member.name.substr(0, member.name.find_first_of(".[")) == name) return true;
    }
  }
  return false;
}

std::string Prelude(const Request& request, const Scene& scene, Stage stage) {
  std::string prelude = "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n";
  // Mesa packs a `shared` block more tightly than the reflection's std140.
  prelude += "#if __VERSION__ >= 140\nlayout(std140) uniform;\n#endif\n";
  if (!scene.is_opengl) prelude += "#define gl_VertexIndex gl_VertexID\n";
  for (const auto& [name, value] : request.options.defines) {
    if (value) prelude += fmt::format("#define {} {}\n", name, *value);
  }
  for (const FixedFunctionInput& input : kFixedFunctionInputs) {
    const bool is_attribute = std::string_view(input.declaration).starts_with("attribute");
    if (!SceneHas(scene, input.name) || (is_attribute && stage != Stage::kVertex)) continue;
    prelude += fmt::format("#define {0} {1}\n{2} {1}{3};\n", input.name, NameInProgram(input.name),
                           input.declaration, input.dimensions);
  }
  return prelude;
}

void AttachShader(GLuint program, const Source& source, const Request& request,
                  const Scene& scene) {
  const std::optional<Stage> stage = source.stage;
  if (!stage) throw std::runtime_error("OpenGL has no libraries");
  std::string text = source.text;
  if (text.find("interpolateAt") != text.npos && text.find("sample in") != text.npos) {
    throw std::runtime_error("Mesa gives garbage for interpolateAt* under sample shading");
  }
  const size_t version = text.find("#version");
  text.insert(version == std::string::npos ? 0 : text.find('\n', version) + 1,
              Prelude(request, scene, *stage));
  const GLuint shader = glCreateShader(
      *stage <= Stage::kGeometry ? kShaderTypes[static_cast<size_t>(*stage)] : GL_FRAGMENT_SHADER);
  const char* pointer = text.c_str();
  glShaderSource(shader, 1, &pointer, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  char log[kLogSize];
  glGetShaderInfoLog(shader, sizeof log, nullptr, log);
  glDeleteShader(shader);
  if (!compiled) throw std::runtime_error(source.name + ": " + log);
}

bool MakeContextCurrent() {
  ConfigureMesa();
  // The prelude's declarations come before the source's #extension lines.
  setenv("allow_glsl_extension_directive_midshader", "true", 1);
  setenv("MESA_DEBUG", "silent", 0);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  return eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API) &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr));
}

// "a[1].b[2]" is "a.b" with 1 and 2.
std::pair<std::string, std::vector<size_t>> SplitSubscripts(std::string name) {
  std::vector<size_t> subscripts;
  for (size_t open = name.find('['); open != name.npos; open = name.find('[')) {
    subscripts.push_back(std::stoul(name.substr(open + 1)));
    name.erase(open, name.find(']') - open + 1);
  }
  return {name, subscripts};
}

// With a name for each element of an array.
std::vector<std::string> ActiveNames(GLuint program, GLenum interface) {
  std::vector<std::string> names;
  GLint count = 0;
  glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
  for (GLuint index = 0; index < static_cast<GLuint>(count); ++index) {
    char text[kLogSize];
    GLint length = 1;
    glGetProgramResourceName(program, interface, index, sizeof text, nullptr, text);
    if (interface == GL_UNIFORM)
      glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_SIZE, &length);
    const std::string name = names.emplace_back(text);
    for (GLint element = 1; element < length; ++element) {
      names.push_back(fmt::format("{}[{}]", name.substr(0, name.rfind('[')), element));
    }
  }
  return names;
}

}  // namespace

void OpenContext() {
  static const bool kIsCurrent = MakeContextCurrent();
  if (!kIsCurrent) throw std::runtime_error("OpenGL needs libegl-dev and libgl1-mesa-dri");
}

std::string NameInProgram(const std::string& name) {
  return name.starts_with("gl_") ? "fixed" + name.substr(2) : name;
}

std::vector<std::string> NamesOfElements(uint32_t program, const Resource& resource) {
  const bool is_block = resource.kind == Resource::Kind::kUniformBuffer;
  std::vector<std::pair<std::vector<size_t>, std::string>> active;
  for (const std::string& name : ActiveNames(program, is_block ? GL_UNIFORM_BLOCK : GL_UNIFORM)) {
    const auto [plain, subscripts] = SplitSubscripts(name);
    if (plain == resource.name) active.emplace_back(subscripts, name);
  }
  std::ranges::sort(active);
  std::vector<std::string> names(resource.elements.size());
  for (size_t index = 0; index < active.size(); ++index) {
    const auto& [subscripts, name] = active[index];
    if (subscripts.size() > 1 && active.size() != names.size()) {
      throw std::runtime_error("OpenGL does not give the dimensions of " + resource.name);
    }
    names.at(subscripts.size() == 1 ? subscripts[0] : index) = name;
  }
  return names;
}

void LinkOpenGlProgram(uint32_t program, const Request& request, const Scene& scene) {
  for (const Source& source : request.sources) AttachShader(program, source, request, scene);
  for (const Attribute& attribute : scene.attributes) {
    if (attribute.part > 0) continue;
    glBindAttribLocation(program, attribute.location, NameInProgram(attribute.name).c_str());
  }
  std::string_view last_bound;  // An array has a target for each element, and is bound once.
  for (const Target& target : scene.targets) {
    if (target.name.starts_with("gl_") || target.name == last_bound) continue;
    glBindFragDataLocation(program, target.location, target.name.c_str());
    last_bound = target.name;
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return;
  char log[kLogSize];
  glGetProgramInfoLog(program, sizeof log, nullptr, log);
  throw std::runtime_error(log);
}

}  // namespace glsl_link::render
