# find_package(glsl-link) gives the command glsl-link::glsl-link, the library glsl-link::library and
# the function glsl_link_program. docs/build-systems.md describes them.
cmake_policy(VERSION 3.20)

get_filename_component(_glsl_link_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
if(NOT TARGET glsl-link::glsl-link)
  add_executable(glsl-link::glsl-link IMPORTED)
  set_target_properties(glsl-link::glsl-link PROPERTIES
    IMPORTED_LOCATION "${_glsl_link_prefix}/bin/glsl-link")
  add_library(glsl-link::library SHARED IMPORTED)
  set_target_properties(glsl-link::library PROPERTIES
    IMPORTED_LOCATION "${_glsl_link_prefix}/lib/libglsl_link.so.0"
    INTERFACE_INCLUDE_DIRECTORIES "${_glsl_link_prefix}/include")
endif()
unset(_glsl_link_prefix)

function(_glsl_link_suffixes result target stages)
  if(target STREQUAL "json")
    set(suffixes .json)
  elseif(target STREQUAL "header")
    set(suffixes .h)
  elseif(target STREQUAL "gfx1030")
    set(suffixes .gfx1030.elf)
  elseif(target STREQUAL "spirv")
    list(TRANSFORM stages REPLACE "^(.+)$" ".\\1.spv" OUTPUT_VARIABLE suffixes)
  else()
    list(TRANSFORM stages PREPEND ".${target}." OUTPUT_VARIABLE suffixes)
    if(target MATCHES "^hlsl")
      list(TRANSFORM suffixes APPEND .hlsl)
    elseif(target MATCHES "^msl")
      list(TRANSFORM suffixes APPEND .metal)
    endif()
  endif()
  set(${result} ${suffixes} PARENT_SCOPE)
endfunction()

function(glsl_link_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT_PREFIX
    "SOURCES;TARGETS;DEFINES;INCLUDE_DIRECTORIES;OPTIONS;STAGES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "glsl_link_program(${name}) needs SOURCES, and takes TARGETS, DEFINES, "
      "INCLUDE_DIRECTORIES, OPTIONS, STAGES and OUTPUT_PREFIX")
  endif()
  if(NOT arg_TARGETS)
    set(arg_TARGETS spirv)
  endif()
  if(NOT arg_OUTPUT_PREFIX)
    set(arg_OUTPUT_PREFIX "${name}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_PREFIX BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(arguments ${arg_DEFINES})
  list(TRANSFORM arguments PREPEND -D)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND arguments "-I${folder}")
  endforeach()
  set(sources)
  set(stages ${arg_STAGES})
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources "${source}")
    if(source MATCHES "\\.(vert|tesc|tese|geom|task|mesh|frag|comp)(\\.glsl|\\.spv)?$")
      list(APPEND stages ${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES stages)
  set(outputs)
  foreach(target IN LISTS arg_TARGETS)
    _glsl_link_suffixes(suffixes ${target} "${stages}")
    list(TRANSFORM suffixes PREPEND "${arg_OUTPUT_PREFIX}")
    list(APPEND outputs ${suffixes})
  endforeach()
  list(JOIN arg_TARGETS , targets)

  # An output that has not changed keeps its time, so a stamp tells Make that the link is done.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.stamp")
  string(REPLACE " " "\\ " stamp_for_make "${stamp}")
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${outputs}
    COMMAND glsl-link::glsl-link -o "${arg_OUTPUT_PREFIX}" "--target=${targets}"
      -MF "${stamp}.d" -MT "${stamp_for_make}" ${arguments} ${arg_OPTIONS} ${sources}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS glsl-link::glsl-link ${sources}
    DEPFILE "${stamp}.d"
    COMMENT "Linking GLSL program ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stamp}")
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()
