#include "tools/render/opengl.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <fmt/core.h>

#include <bit>
#include <stdexcept>

#include "tools/render/opengl_program.h"
#include "tools/render/texel_format.h"

namespace glsl_link::render {
namespace {

struct PixelFormat {
  GLenum internal;
  GLenum format;
  GLenum type;
};

PixelFormat PixelFormatOf(std::string_view name) {
  if (name == kDepthFormat) return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
  if (name == WideFormat(Number::kInt)) return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
  if (name == WideFormat(Number::kUint)) return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
  return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
}

GLenum TextureTarget(const ImageLayout& layout) {
  if (layout.multisampled || layout.shape == Shape::kBuffer) {
    throw std::runtime_error("the OpenGL reference has only filtered textures");
  }
  if (layout.rectangle) return GL_TEXTURE_RECTANGLE;
  constexpr GLenum kTargets[][2] = {{GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY},
                                    {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY},
                                    {GL_TEXTURE_3D},
                                    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY}};
  return kTargets[static_cast<size_t>(layout.shape)][layout.arrayed];
}

void UploadLevel(GLuint texture, const ImageLayout& layout, GLint index, const uint32_t* words) {
  const PixelFormat pixels = PixelFormatOf(layout.format);
  const Level level = LevelOf(layout, index);
  const bool is_1d = layout.shape == Shape::k1D;
  const auto width = static_cast<GLsizei>(level.extent.width);
  const auto height = static_cast<GLsizei>(is_1d ? layout.layers : level.extent.height);
  const auto depth = static_cast<GLsizei>(level.extent.depth * layout.layers);
  const auto levels = static_cast<GLsizei>(layout.levels);
  const int dimensions = (is_1d ? 1 : 2) + (layout.arrayed || layout.shape == Shape::k3D);
  words += level.first_word;
  if (dimensions == 1) {
    if (index == 0) glTextureStorage1D(texture, levels, pixels.internal, width);
    glTextureSubImage1D(texture, index, 0, width, pixels.format, pixels.type, words);
    return;
  }
  if (index == 0 && dimensions == 2) {
    glTextureStorage2D(texture, levels, pixels.internal, width, height);
  } else if (index == 0) {
    glTextureStorage3D(texture, levels, pixels.internal, width, height, depth);
  }
  if (dimensions == 2 && layout.shape != Shape::kCube) {
    glTextureSubImage2D(texture, index, 0, 0, width, height, pixels.format, pixels.type, words);
  } else {
    glTextureSubImage3D(texture, index, 0, 0, 0, width, height, depth, pixels.format, pixels.type,
                        words);
  }
}

// Some uniforms of the linked program stand for OpenGL's own state.
void SetState(const Member& member, const std::vector<uint32_t>& block) {
  constexpr std::string_view kPlanes = "glsl_link_ClipPlanes[";
  const uint32_t* words = &block[member.offset / 4];
  if (member.name == "glsl_link_TwoSided") {
    (*words != 0 ? glEnable : glDisable)(GL_VERTEX_PROGRAM_TWO_SIDE);
  } else if (member.name.starts_with(kPlanes)) {
    const GLenum plane = GL_CLIP_PLANE0 + (member.name[kPlanes.size()] - '0');
    GLdouble equation[4];
    for (size_t lane = 0; lane < 4; ++lane) equation[lane] = std::bit_cast<float>(words[lane]);
    glClipPlane(plane, equation);
    glEnable(plane);
  }
}

void SetUniform(GLuint program, const Member& member, const std::vector<uint32_t>& block) {
  SetState(member, block);
  const GLint location = glGetUniformLocation(program, NameInProgram(member.name).c_str());
  if (location < 0) return;
  if (member.bits != 32) throw std::runtime_error("the OpenGL reference has only 32-bit uniforms");
  std::vector<uint32_t> words;
  for (uint32_t column = 0; column < member.columns; ++column) {
    for (uint32_t row = 0; row < member.rows; ++row) {
      words.push_back(
          block[(member.offset + column * member.column_stride + row * member.row_stride) / 4]);
    }
  }
  const auto* floats = reinterpret_cast<const float*>(words.data());
  if (member.columns > 1) {
    constexpr PFNGLUNIFORMMATRIX2FVPROC kSetMatrix[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    kSetMatrix[member.columns - 2][member.rows - 2](location, 1, GL_FALSE, floats);
  } else if (member.number == Number::kFloat) {
    constexpr PFNGLUNIFORM1FVPROC kSet[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    kSet[member.rows - 1](location, 1, floats);
  } else if (member.number == Number::kInt) {
    constexpr PFNGLUNIFORM1IVPROC kSet[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    kSet[member.rows - 1](location, 1, reinterpret_cast<const GLint*>(words.data()));
  } else {
    constexpr PFNGLUNIFORM1UIVPROC kSet[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                             glUniform4uiv};
    kSet[member.rows - 1](location, 1, words.data());
  }
}

// One scene's objects, from its upload to its frame.
class OpenGlDraw {
 public:
  OpenGlDraw(GLuint program, const Scene& scene) : program_(program), scene_(scene) {
    glGenVertexArrays(1, &vertex_array_);
    glBindVertexArray(vertex_array_);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  }

  ~OpenGlDraw() {
    glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
    glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteVertexArrays(1, &vertex_array_);
  }

  Frame Run() {
    AttachTargets();
    for (const Attribute& attribute : scene_.attributes) BindAttribute(attribute);
    for (const Resource& resource : scene_.resources) BindResource(resource);
    constexpr GLenum kModes[] = {
        GL_POINTS, GL_LINES, GL_LINES_ADJACENCY, GL_TRIANGLES, GL_TRIANGLES_ADJACENCY, GL_PATCHES};
    const auto size = static_cast<GLsizei>(scene_.size);
    glViewport(0, 0, size, size);
    glPatchParameteri(GL_PATCH_VERTICES, static_cast<GLint>(scene_.primitive_size));
    glDrawArrays(kModes[static_cast<size_t>(scene_.topology)],
                 static_cast<GLint>(scene_.first_vertex),
                 static_cast<GLsizei>(scene_.vertex_count));
    Frame frame;
    for (const Target& target : scene_.targets) {
      frame.push_back(TargetOutput(target, ReadTarget(frame.size(), WideFormat(target.number))));
    }
    frame.push_back({.name = "depth", .words = ReadTarget(frame.size(), kDepthFormat)});
    if (const GLenum error = glGetError()) {
      throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
    }
    return frame;
  }

 private:
  GLuint CreateTexture(const ImageLayout& layout, const std::vector<uint32_t>& words) {
    GLuint& texture = textures_.emplace_back();
    glCreateTextures(TextureTarget(layout), 1, &texture);
    for (uint32_t level = 0; level < layout.levels; ++level) {
      UploadLevel(texture, layout, static_cast<GLint>(level), words.data());
    }
    return texture;
  }

  GLuint CreateBuffer(const std::vector<uint32_t>& words) {
    GLuint& buffer = buffers_.emplace_back();
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(4 * words.size()), words.data(), 0);
    return buffer;
  }

  void AttachTargets() {
    const std::vector<uint32_t> zeros(size_t{4} * scene_.size * scene_.size);
    const auto attach = [&](GLenum attachment, std::string_view format) {
      const ImageLayout layout{
          .format = std::string(format), .width = scene_.size, .height = scene_.size};
      glFramebufferTexture(GL_FRAMEBUFFER, attachment, CreateTexture(layout, zeros), 0);
    };
    GLenum draw_buffers[8] = {};
    for (const Target& target : scene_.targets) {
      draw_buffers[target.location % 8] = GL_COLOR_ATTACHMENT0 + target.location;
      attach(GL_COLOR_ATTACHMENT0 + target.location, WideFormat(target.number));
    }
    attach(GL_DEPTH_ATTACHMENT, kDepthFormat);
    glDrawBuffers(std::size(draw_buffers), draw_buffers);
  }

  std::vector<uint32_t> ReadTarget(size_t index, std::string_view format) const {
    std::vector<uint32_t> words(size_t{FindTexelFormat(format).words} * scene_.size * scene_.size);
    const PixelFormat pixels = PixelFormatOf(format);
    glGetTextureImage(textures_[index], 0, pixels.format, pixels.type,
                      static_cast<GLsizei>(4 * words.size()), words.data());
    return words;
  }

  void BindAttribute(const Attribute& attribute) {
    glBindBuffer(GL_ARRAY_BUFFER, CreateBuffer(attribute.words));
    glEnableVertexAttribArray(attribute.location);
    if (attribute.number == Number::kFloat) {
      glVertexAttribPointer(attribute.location, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    } else {
      glVertexAttribIPointer(attribute.location, 4, GL_INT, 0, nullptr);
    }
  }

  void BindResource(const Resource& resource) {
    const std::vector<std::string> names = NamesOfElements(program_, resource);
    for (size_t element = 0; element < resource.elements.size(); ++element) {
      const std::vector<uint32_t>& words = resource.elements[element];
      const std::string& name = names[element];
      if (resource.is_default_block) {
        for (const Member& member : resource.members) SetUniform(program_, member, words);
      } else if (resource.kind == Resource::Kind::kUniformBuffer) {
        const GLuint block = glGetUniformBlockIndex(program_, name.c_str());
        if (block == GL_INVALID_INDEX) continue;
        glUniformBlockBinding(program_, block, block);
        glBindBufferBase(GL_UNIFORM_BUFFER, block, CreateBuffer(words));
      } else if (resource.kind == Resource::Kind::kCombinedSampler) {
        BindTexture(name, resource, words);
      } else {
        throw std::runtime_error("the OpenGL reference cannot bind " + resource.name);
      }
    }
  }

  void BindTexture(const std::string& name, const Resource& resource,
                   const std::vector<uint32_t>& words) {
    const GLint location = glGetUniformLocation(program_, name.c_str());
    if (location < 0) return;
    const GLuint texture = CreateTexture(resource.image, words);
    const bool integer = resource.image.format.ends_with('i');
    const GLint filter = integer ? GL_NEAREST : GL_LINEAR;
    const GLint mipmap_filter = integer ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                        resource.image.rectangle ? filter : mipmap_filter);
    if (resource.compares) {
      glTextureParameteri(texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    glBindTextureUnit(texture_unit_, texture);
    glUniform1i(location, texture_unit_++);
  }

  GLuint program_;
  const Scene& scene_;
  GLuint vertex_array_ = 0;
  GLuint framebuffer_ = 0;
  GLint texture_unit_ = 0;
  std::vector<GLuint> textures_;  // The targets come first.
  std::vector<GLuint> buffers_;
};

// Rows of a framebuffer object already run as Vulkan's do, which turns the winding around.
void FollowVulkanConventions() {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glFrontFace(GL_CW);
  glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
  glClampColor(GL_CLAMP_VERTEX_COLOR, GL_TRUE);
  glDepthFunc(GL_ALWAYS);
  glDisable(GL_VERTEX_PROGRAM_TWO_SIDE);
  for (GLenum plane = GL_CLIP_PLANE0; plane <= GL_CLIP_PLANE5; ++plane) glDisable(plane);
  for (const GLenum state :
       {GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_PROGRAM_POINT_SIZE}) {
    glEnable(state);
  }
}

}  // namespace

std::vector<Frame> RenderWithOpenGl(const Request& request, std::span<const Scene> scenes) {
  const Scene& first = scenes[0];
  if (first.group_count > 0 || first.instance_count > 1 || !first.feedback_buffers.empty()) {
    throw std::runtime_error("the OpenGL reference only draws one instance to targets");
  }
  OpenContext();
  FollowVulkanConventions();
  const struct Program {
    ~Program() { glDeleteProgram(name); }
    GLuint name = glCreateProgram();
  } program;
  LinkOpenGlProgram(program.name, request, first);
  glUseProgram(program.name);
  std::vector<Frame> frames;
  for (const Scene& scene : scenes) frames.push_back(OpenGlDraw(program.name, scene).Run());
  return frames;
}

}  // namespace glsl_link::render
