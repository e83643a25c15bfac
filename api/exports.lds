/* Only the two public headers' symbols, so the library lives beside an engine's own glslang. */
{
  global:
    glsl_link_*;
    extern "C++" {
      glsl_link::Format*;
      glsl_link::Linker::*;
      glsl_link::Result::Find*;
      glsl_link::SetOption*;
      glsl_link::StageOfSuffix*;
      glsl_link::Version*;
    };
  local:
    *;
};
