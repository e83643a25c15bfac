#include "ir/read/glsl/built_ins/backports.h"

#include <algorithm>

namespace glsl_link::ir::glsl {
namespace {

// On the desktop, in every version.
#define GLSL_LINK_ALWAYS "extraneous semicolon,TextureOffset does not support sampler2DArrayShadow*"
// A block's members come from one version together.
#define GLSL_LINK_PER_VERTEX                                                             \
  "gl_in,gl_out,gl_Position,gl_PointSize,gl_ClipDistance,gl_CullDistance,gl_ClipVertex," \
  "gl_FrontColor,gl_BackColor,gl_FrontSecondaryColor,gl_BackSecondaryColor,gl_TexCoord," \
  "gl_FogFragCoord"
#define GLSL_LINK_ATOMICS \
  "atomicAdd,atomicMin,atomicMax,atomicAnd,atomicOr,atomicXor,atomicExchange,atomicCompSwap"
#define GLSL_LINK_INTEGER_FUNCTIONS \
  "bitfield*,bitCount,findLSB,findMSB,uaddCarry,usubBorrow,*mulExtended,frexp,ldexp"
#define GLSL_LINK_LOCATIONS                                                                     \
  "location qualifier on input,location qualifier on output,in for stage inputs,out for stage " \
  "outputs"

// Of an extension's rows, the first that the version reaches applies.
// clang-format off
constexpr Backport kBackports[] = {
    {"", 410, 0, "", GLSL_LINK_ALWAYS ",location qualifier on in/out block"},
    {"", 150, 400, GLSL_LINK_PER_VERTEX, GLSL_LINK_ALWAYS ",built-in block redeclaration"},
    {"", 140, 150, "inverse", GLSL_LINK_ALWAYS, "GL_ARB_texture_rectangle"},
    {"", 120, 0, "", GLSL_LINK_ALWAYS, "GL_ARB_texture_rectangle"},
    {"", 110, 130, "min,max",
     GLSL_LINK_ALWAYS ",cannot nest a structure definition*", "GL_ARB_texture_rectangle"},
    {.extension = "", .lowest_version = 100, .features = "extraneous semicolon,arrayed type", .is_es = true},

    {"GL_AMD_conservative_depth", 110, 420, "layout,gl_FragDepth", "depth layout qualifier"},
    {"GL_AMD_shader_trinary_minmax", 110, 430, "min3,max3,mid3"},
    {"GL_AMD_texture_texture4", 110, 130, "textureGather", "textureGather(...)", "",
     "texture4=textureGather"},
    {"GL_AMD_vertex_shader_layer", 130, 410, "gl_Layer"},
    {"GL_AMD_vertex_shader_viewport_index", 130, 410, "gl_ViewportIndex"},
    {"GL_ARB_arrays_of_arrays", 120, 0, "", "arrays of arrays"},
    {"GL_ARB_blend_func_extended", 130, 330, "layout", "index layout qualifier on fragment output"},
    {"GL_ARB_compatibility", 140},
    {"GL_ARB_compute_shader", 140, 430,
     "gl_NumWorkGroups,gl_WorkGroup*,gl_LocalInvocation*,gl_GlobalInvocationID,gl_MaxCompute*,"
     "barrier,memoryBarrier*,groupMemoryBarrier," GLSL_LINK_ATOMICS},
    {"GL_ARB_conservative_depth", 110, 420, "layout,gl_FragDepth", "depth layout qualifier"},
    {"GL_ARB_cull_distance", 150, 450, GLSL_LINK_PER_VERTEX ",gl_Max*CullDistances"},
    {"GL_ARB_cull_distance", 130, 450, "gl_Max*CullDistances"},
    {"GL_ARB_derivative_control", 150, 450, "dFdx*,dFdy*,fwidth*"},
    {"GL_ARB_draw_buffers", 110},
    {"GL_ARB_draw_instanced", 110, 140, "gl_InstanceID", "", "", "gl_InstanceIDARB=gl_InstanceID"},
    {"GL_ARB_enhanced_layouts", 140, 440, "gl_MaxTransformFeedback*",
     "component,offset,uniform buffer-member align,transform feedback qualifier,"
     "location on block member,non-literal layout-id value"},
    {"GL_ARB_explicit_attrib_location", 110, 0, "",
     GLSL_LINK_LOCATIONS ",index layout qualifier on fragment output"},
    {"GL_ARB_explicit_uniform_location", 110, 430, "layout"},
    {"GL_ARB_fragment_coord_conventions", 110, 150, "layout,gl_FragCoord",
     "origin_upper_left,pixel_center_integer,in for stage inputs"},
    {"GL_ARB_fragment_layer_viewport", 140, 430, "gl_Layer,gl_ViewportIndex"},
    {"GL_ARB_gpu_shader5", 150, 400,
     "precise,sample,fma,interpolateAt*,floatBitsToInt,floatBitsToUint,"
     "*intBitsToFloat,*norm2x16,*norm4x8,EmitStreamVertex,EndStreamPrimitive,gl_InvocationID,"
     "gl_SampleMaskIn," GLSL_LINK_INTEGER_FUNCTIONS,
     "invocations,variable indexing sampler array", "GL_ARB_texture_gather"},
    {"GL_ARB_gpu_shader_fp64", 150},
    {"GL_ARB_gpu_shader_fp64", 140, 400, "double,dvec*,dmat*,frexp,ldexp,fma,*Double2x32", "double*"},
    {"GL_ARB_gpu_shader_int64", 140, 450,
     "abs,sign,min,max,clamp,mix,lessThan*,greaterThan*,equal,notEqual,doubleBitsTo*,"
     "*BitsToDouble,*Int2x32,*Uint2x32", "64-bit *", "GL_EXT_shader_integer_mix"},
    {"GL_ARB_separate_shader_objects", 110, 410, "layout",
     GLSL_LINK_LOCATIONS ",location qualifier on in/out block"},
    {"GL_ARB_shader_atomic_counter_ops", 140, 450, "atomicCounter*ARB"},
    {"GL_ARB_shader_atomic_counters", 130, 420,
     "layout,atomicCounter,atomicCounter*crement,gl_Max*AtomicCounters,"
     "gl_Max*AtomicCounterBuffers,gl_MaxAtomicCounter*", "binding,offset"},
    {"GL_ARB_shader_ballot", 140, 450, "ballotARB,read*InvocationARB,gl_SubGroup*ARB"},
    {"GL_ARB_shader_bit_encoding", 130, 330, "floatBitsToInt,floatBitsToUint,*intBitsToFloat"},
    {"GL_ARB_shader_clock", 140, 450, "clockARB,clock2x32ARB"},
    {"GL_ARB_shader_draw_parameters", 140, 450, "gl_BaseVertexARB,gl_BaseInstanceARB,gl_DrawIDARB"},
    {"GL_ARB_shader_group_vote", 140, 450, "anyInvocationARB,allInvocations*ARB"},
    {"GL_ARB_shader_image_load_store", 130, 420, "layout,memoryBarrier",
     "variable indexing sampler array"},
    {"GL_ARB_shader_image_size", 130, 430, "imageSize"},
    {"GL_ARB_shader_precision", 400},
    {"GL_ARB_shader_storage_buffer_object", 130, 430,
     "layout,coherent,volatile,restrict,readonly,writeonly,memoryBarrier,memoryBarrierBuffer,"
     GLSL_LINK_ATOMICS, "binding,buffer block,std430"},
    {"GL_ARB_shader_texture_image_samples", 150, 450, "textureSamples,imageSamples"},
    {"GL_ARB_shader_viewport_layer_array", 150, 410, "gl_Layer,gl_ViewportIndex"},
    {"GL_ARB_shading_language_packing", 130, 420, "*norm2x16,*norm4x8,*packHalf2x16"},
    {"GL_ARB_texture_gather", 110, 130, "textureGather,textureGatherOffset"},
    {"GL_ARB_texture_multisample", 130, 150, "*sampler2DMS,*sampler2DMSArray,texelFetch,textureSize"},
    {"GL_ARB_texture_query_levels", 130, 430, "textureQueryLevels"},
    {"GL_ARB_texture_query_lod", 130, 150, "textureQueryLOD"},
    {"GL_ARB_uniform_buffer_object", 110, 140, "layout,shared,packed"},
    {.extension = "GL_EXT_draw_buffers", .lowest_version = 100, .is_es = true},
    {"GL_EXT_draw_instanced", 110, 140, "gl_InstanceID"},
    {.extension = "GL_EXT_gpu_shader4", .lowest_version = 110, .donor_version = 150,
     .names = "uint,uvec*,flat,noperspective,centroid,isampler*,usampler*,sampler1DArray*,"
              "sampler2DArray*,samplerCubeShadow,samplerBuffer,gl_VertexID,gl_InstanceID,"
              "gl_PrimitiveID,abs,sign,min,max,clamp,round,trunc,lessThan*,greaterThan*,equal,"
              "notEqual",
     .features = "flat,noperspective,centroid,integer operations,out for stage outputs,"
                 "interpolation qualifiers must appear before*",
     .implies = "GL_ARB_shader_texture_lod", .aliases = "truncate=trunc",
     .has_shaped_lookups = true, .hides_macro = true},
    {.extension = "GL_EXT_separate_shader_objects", .lowest_version = 300,
     .features = "location qualifier on input,location qualifier on output", .is_es = true},
    {"GL_EXT_shader_integer_mix", 130, 450, "mix"},
    {"GL_EXT_texture_array", 110, 130,
     "sampler1DArray*,sampler2DArray*,texture*DArray,texture*DArrayLod,shadow*DArray,shadow1DArrayLod"},
    {"GL_INTEL_shader_atomic_float_minmax", 150, 450, GLSL_LINK_ATOMICS, "",
     "GL_EXT_shader_atomic_float,GL_EXT_shader_atomic_float2"},
    {"GL_MESA_shader_integer_functions", 130, 400, GLSL_LINK_INTEGER_FUNCTIONS, "", "GL_ARB_gpu_shader5"},
    {"GL_NV_shader_atomic_float", 150, 450,
     "atomicAdd,atomicExchange,imageAtomicAdd,imageAtomicExchange", "", "GL_EXT_shader_atomic_float"},
    {"GL_NV_shader_atomic_int64", 150, 450, GLSL_LINK_ATOMICS},
    {"GL_NV_viewport_array2", 150, 450, "gl_Layer,gl_ViewportIndex", "viewport_relative"},
    {.extension = "GL_OES_viewport_array", .lowest_version = 310, .donor_version = 430,
     .names = "gl_ViewportIndex,gl_MaxViewports", .is_es = true},
};
// clang-format on

}  // namespace

const Backport* FindBackport(std::string_view extension, Version version) {
  const auto* found = std::ranges::find_if(kBackports, [&](const Backport& backport) {
    return backport.extension == extension && backport.is_es == version.is_es() &&
           version.number >= backport.lowest_version;
  });
  return found != std::end(kBackports) ? found : nullptr;
}

bool HasBackport(std::string_view extension) {
  return std::ranges::count(kBackports, extension, &Backport::extension) > 0;
}

}  // namespace glsl_link::ir::glsl
