// Every device limit, once.
#pragma once

// What the compiler sees: X(name, the field of glslang's TBuiltInResource, glslc's value).
#define GLSL_LINK_COMPILER_LIMITS(X)                                                          \
  X(MaxLights, maxLights, 8)                                                                  \
  X(MaxClipPlanes, maxClipPlanes, 6)                                                          \
  X(MaxTextureUnits, maxTextureUnits, 2)                                                      \
  X(MaxTextureCoords, maxTextureCoords, 8)                                                    \
  X(MaxVertexAttribs, maxVertexAttribs, 16)                                                   \
  X(MaxVertexUniformComponents, maxVertexUniformComponents, 4096)                             \
  X(MaxVaryingFloats, maxVaryingFloats, 60)                                                   \
  X(MaxVertexTextureImageUnits, maxVertexTextureImageUnits, 16)                               \
  X(MaxCombinedTextureImageUnits, maxCombinedTextureImageUnits, 80)                           \
  X(MaxTextureImageUnits, maxTextureImageUnits, 16)                                           \
  X(MaxFragmentUniformComponents, maxFragmentUniformComponents, 1024)                         \
  X(MaxDrawBuffers, maxDrawBuffers, 8)                                                        \
  X(MaxVertexUniformVectors, maxVertexUniformVectors, 256)                                    \
  X(MaxVaryingVectors, maxVaryingVectors, 15)                                                 \
  X(MaxFragmentUniformVectors, maxFragmentUniformVectors, 256)                                \
  X(MaxVertexOutputVectors, maxVertexOutputVectors, 16)                                       \
  X(MaxFragmentInputVectors, maxFragmentInputVectors, 15)                                     \
  X(MinProgramTexelOffset, minProgramTexelOffset, -8)                                         \
  X(MaxProgramTexelOffset, maxProgramTexelOffset, 7)                                          \
  X(MaxClipDistances, maxClipDistances, 8)                                                    \
  X(MaxComputeWorkGroupCountX, maxComputeWorkGroupCountX, 65535)                              \
  X(MaxComputeWorkGroupCountY, maxComputeWorkGroupCountY, 65535)                              \
  X(MaxComputeWorkGroupCountZ, maxComputeWorkGroupCountZ, 65535)                              \
  X(MaxComputeWorkGroupSizeX, maxComputeWorkGroupSizeX, 1024)                                 \
  X(MaxComputeWorkGroupSizeY, maxComputeWorkGroupSizeY, 1024)                                 \
  X(MaxComputeWorkGroupSizeZ, maxComputeWorkGroupSizeZ, 64)                                   \
  X(MaxComputeUniformComponents, maxComputeUniformComponents, 512)                            \
  X(MaxComputeTextureImageUnits, maxComputeTextureImageUnits, 16)                             \
  X(MaxComputeImageUniforms, maxComputeImageUniforms, 8)                                      \
  X(MaxComputeAtomicCounters, maxComputeAtomicCounters, 8)                                    \
  X(MaxComputeAtomicCounterBuffers, maxComputeAtomicCounterBuffers, 1)                        \
  X(MaxVaryingComponents, maxVaryingComponents, 60)                                           \
  X(MaxVertexOutputComponents, maxVertexOutputComponents, 64)                                 \
  X(MaxGeometryInputComponents, maxGeometryInputComponents, 64)                               \
  X(MaxGeometryOutputComponents, maxGeometryOutputComponents, 128)                            \
  X(MaxFragmentInputComponents, maxFragmentInputComponents, 128)                              \
  X(MaxImageUnits, maxImageUnits, 8)                                                          \
  X(MaxCombinedImageUnitsAndFragmentOutputs, maxCombinedImageUnitsAndFragmentOutputs, 8)      \
  X(MaxCombinedShaderOutputResources, maxCombinedShaderOutputResources, 8)                    \
  X(MaxImageSamples, maxImageSamples, 0)                                                      \
  X(MaxVertexImageUniforms, maxVertexImageUniforms, 0)                                        \
  X(MaxTessControlImageUniforms, maxTessControlImageUniforms, 0)                              \
  X(MaxTessEvaluationImageUniforms, maxTessEvaluationImageUniforms, 0)                        \
  X(MaxGeometryImageUniforms, maxGeometryImageUniforms, 0)                                    \
  X(MaxFragmentImageUniforms, maxFragmentImageUniforms, 8)                                    \
  X(MaxCombinedImageUniforms, maxCombinedImageUniforms, 8)                                    \
  X(MaxGeometryTextureImageUnits, maxGeometryTextureImageUnits, 16)                           \
  X(MaxGeometryOutputVertices, maxGeometryOutputVertices, 256)                                \
  X(MaxGeometryTotalOutputComponents, maxGeometryTotalOutputComponents, 1024)                 \
  X(MaxGeometryUniformComponents, maxGeometryUniformComponents, 512)                          \
  X(MaxGeometryVaryingComponents, maxGeometryVaryingComponents, 60)                           \
  X(MaxTessControlInputComponents, maxTessControlInputComponents, 128)                        \
  X(MaxTessControlOutputComponents, maxTessControlOutputComponents, 128)                      \
  X(MaxTessControlTextureImageUnits, maxTessControlTextureImageUnits, 16)                     \
  X(MaxTessControlUniformComponents, maxTessControlUniformComponents, 1024)                   \
  X(MaxTessControlTotalOutputComponents, maxTessControlTotalOutputComponents, 4096)           \
  X(MaxTessEvaluationInputComponents, maxTessEvaluationInputComponents, 128)                  \
  X(MaxTessEvaluationOutputComponents, maxTessEvaluationOutputComponents, 128)                \
  X(MaxTessEvaluationTextureImageUnits, maxTessEvaluationTextureImageUnits, 16)               \
  X(MaxTessEvaluationUniformComponents, maxTessEvaluationUniformComponents, 1024)             \
  X(MaxTessPatchComponents, maxTessPatchComponents, 120)                                      \
  X(MaxPatchVertices, maxPatchVertices, 32)                                                   \
  X(MaxTessGenLevel, maxTessGenLevel, 64)                                                     \
  X(MaxViewports, maxViewports, 16)                                                           \
  X(MaxVertexAtomicCounters, maxVertexAtomicCounters, 0)                                      \
  X(MaxTessControlAtomicCounters, maxTessControlAtomicCounters, 0)                            \
  X(MaxTessEvaluationAtomicCounters, maxTessEvaluationAtomicCounters, 0)                      \
  X(MaxGeometryAtomicCounters, maxGeometryAtomicCounters, 0)                                  \
  X(MaxFragmentAtomicCounters, maxFragmentAtomicCounters, 8)                                  \
  X(MaxCombinedAtomicCounters, maxCombinedAtomicCounters, 8)                                  \
  X(MaxAtomicCounterBindings, maxAtomicCounterBindings, 1)                                    \
  X(MaxVertexAtomicCounterBuffers, maxVertexAtomicCounterBuffers, 0)                          \
  X(MaxTessControlAtomicCounterBuffers, maxTessControlAtomicCounterBuffers, 0)                \
  X(MaxTessEvaluationAtomicCounterBuffers, maxTessEvaluationAtomicCounterBuffers, 0)          \
  X(MaxGeometryAtomicCounterBuffers, maxGeometryAtomicCounterBuffers, 0)                      \
  X(MaxFragmentAtomicCounterBuffers, maxFragmentAtomicCounterBuffers, 0)                      \
  X(MaxCombinedAtomicCounterBuffers, maxCombinedAtomicCounterBuffers, 1)                      \
  X(MaxAtomicCounterBufferSize, maxAtomicCounterBufferSize, 32)                               \
  X(MaxTransformFeedbackBuffers, maxTransformFeedbackBuffers, 4)                              \
  X(MaxTransformFeedbackInterleavedComponents, maxTransformFeedbackInterleavedComponents, 64) \
  X(MaxCullDistances, maxCullDistances, 8)                                                    \
  X(MaxCombinedClipAndCullDistances, maxCombinedClipAndCullDistances, 8)                      \
  X(MaxSamples, maxSamples, 4)                                                                \
  X(MaxMeshOutputVerticesNV, maxMeshOutputVerticesNV, 256)                                    \
  X(MaxMeshOutputPrimitivesNV, maxMeshOutputPrimitivesNV, 512)                                \
  X(MaxMeshWorkGroupSizeXNV, maxMeshWorkGroupSizeX_NV, 32)                                    \
  X(MaxMeshWorkGroupSizeYNV, maxMeshWorkGroupSizeY_NV, 1)                                     \
  X(MaxMeshWorkGroupSizeZNV, maxMeshWorkGroupSizeZ_NV, 1)                                     \
  X(MaxTaskWorkGroupSizeXNV, maxTaskWorkGroupSizeX_NV, 32)                                    \
  X(MaxTaskWorkGroupSizeYNV, maxTaskWorkGroupSizeY_NV, 1)                                     \
  X(MaxTaskWorkGroupSizeZNV, maxTaskWorkGroupSizeZ_NV, 1)                                     \
  X(MaxMeshViewCountNV, maxMeshViewCountNV, 4)                                                \
  X(MaxMeshOutputVerticesEXT, maxMeshOutputVerticesEXT, 256)                                  \
  X(MaxMeshOutputPrimitivesEXT, maxMeshOutputPrimitivesEXT, 256)                              \
  X(MaxMeshWorkGroupSizeXEXT, maxMeshWorkGroupSizeX_EXT, 128)                                 \
  X(MaxMeshWorkGroupSizeYEXT, maxMeshWorkGroupSizeY_EXT, 128)                                 \
  X(MaxMeshWorkGroupSizeZEXT, maxMeshWorkGroupSizeZ_EXT, 128)                                 \
  X(MaxTaskWorkGroupSizeXEXT, maxTaskWorkGroupSizeX_EXT, 128)                                 \
  X(MaxTaskWorkGroupSizeYEXT, maxTaskWorkGroupSizeY_EXT, 128)                                 \
  X(MaxTaskWorkGroupSizeZEXT, maxTaskWorkGroupSizeZ_EXT, 128)                                 \
  X(MaxMeshViewCountEXT, maxMeshViewCountEXT, 4)                                              \
  X(MaxDualSourceDrawBuffersEXT, maxDualSourceDrawBuffersEXT, 1)

// What only the linker checks: X(name, default value). A slot is a location of four components.
#define GLSL_LINK_LINKER_LIMITS(X)              \
  X(MaxVaryingSlots, 32)                        \
  X(MaxUniformLocations, kUnlimited)            \
  X(MaxUniformBlockSize, kUnlimited)            \
  X(MaxStageUniformBlocks, kUnlimited)          \
  X(MaxCombinedUniformBlocks, kUnlimited)       \
  X(MaxStageStorageBlocks, kUnlimited)          \
  X(MaxCombinedStorageBlocks, kUnlimited)       \
  X(MaxPushConstantsSize, kUnlimited)           \
  X(MaxBoundDescriptorSets, kUnlimited)         \
  X(MaxComputeSharedMemorySize, kUnlimited)     \
  X(MaxComputeWorkGroupInvocations, kUnlimited) \
  X(MaxGeometryShaderInvocations, 32)           \
  X(MaxVertexStreams, 4)
