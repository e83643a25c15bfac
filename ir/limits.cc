#include "ir/limits.h"

#include <algorithm>

namespace glsl_link::ir {
namespace {

using enum Limit;

constexpr std::string_view kLimitNames[] = {
#define X(name, ...) #name,
    GLSL_LINK_COMPILER_LIMITS(X) GLSL_LINK_LINKER_LIMITS(X)
#undef X
};

constexpr std::array<int32_t, kLimitCount> kDefaultLimits = {
#define X(name, field, value) value,
    GLSL_LINK_COMPILER_LIMITS(X)
#undef X
#define X(name, value) value,
        GLSL_LINK_LINKER_LIMITS(X)
#undef X
};

constexpr std::string_view kProfileNames[] = {"webgl1", "webgl2", "gl33", "gles31",
                                              "vulkan", "d3d11",  "metal"};

// A limit that the API does not have keeps its default.
constexpr int32_t kNa = std::numeric_limits<int32_t>::min();

struct ProfileRow {
  Limit limit;
  int32_t values[std::size(kProfileNames)];
};

// docs/command.md gives the sources. Each row also sets its synonyms.
// clang-format off
constexpr ProfileRow kProfileRows[] = {
    //                                          webgl1 webgl2   gl33 gles31 vulkan  d3d11  metal
    {kMaxVertexAttribs,                        {     8,    16,    16,    16,    16,    32,    31}},
    {kMaxVaryingSlots,                         {     8,    15,    15,    15,    16,    31,    15}},
    {kMaxVertexOutputVectors,                  {     8,    16,    16,    16,    16,    32,    16}},
    {kMaxFragmentInputVectors,                 {     8,    15,    32,    15,    16,    32,    15}},
    {kMaxDrawBuffers,                          {     1,     4,     8,     4,     4,     8,     8}},
    {kMaxClipDistances,                        {   kNa,   kNa,     8,   kNa,     8,     8,     8}},
    {kMaxVertexUniformVectors,                 {   128,   256,   256,   256,   kNa,  4096,   kNa}},
    {kMaxFragmentUniformVectors,               {    16,   224,   256,   256,   kNa,  4096,   kNa}},
    {kMaxGeometryUniformComponents,            {   kNa,   kNa,  1024,   kNa,   kNa, 16384,   kNa}},
    {kMaxComputeUniformComponents,             {   kNa,   kNa,   kNa,  1024,   kNa, 16384,   kNa}},
    {kMaxUniformLocations,                     {   kNa,   kNa,   kNa,  1024,   kNa,   kNa,   kNa}},
    {kMaxVertexTextureImageUnits,              {     0,    16,    16,    16,    16,    16,    16}},
    {kMaxTessControlTextureImageUnits,         {   kNa,   kNa,   kNa,   kNa,    16,    16,   kNa}},
    {kMaxTessEvaluationTextureImageUnits,      {   kNa,   kNa,   kNa,   kNa,    16,    16,   kNa}},
    {kMaxGeometryTextureImageUnits,            {   kNa,   kNa,    16,   kNa,    16,    16,   kNa}},
    {kMaxTextureImageUnits,                    {     8,    16,    16,    16,    16,    16,    16}},
    {kMaxComputeTextureImageUnits,             {   kNa,   kNa,   kNa,    16,    16,    16,    16}},
    {kMaxCombinedTextureImageUnits,            {     8,    32,    48,    48,    96,    80,    32}},
    {kMaxVertexImageUniforms,                  {     0,     0,     0,     0,     4,     0,   kNa}},
    {kMaxFragmentImageUniforms,                {     0,     0,     0,     0,     4,     8,     8}},
    {kMaxComputeImageUniforms,                 {   kNa,   kNa,   kNa,     4,     4,     8,     8}},
    {kMaxCombinedImageUniforms,                {     0,     0,     0,     4,    24,     8,    16}},
    {kMaxVertexAtomicCounters,                 {     0,     0,     0,     0,   kNa,     0,   kNa}},
    {kMaxFragmentAtomicCounters,               {     0,     0,     0,     0,   kNa,   kNa,   kNa}},
    {kMaxComputeAtomicCounters,                {   kNa,   kNa,   kNa,     8,   kNa,   kNa,   kNa}},
    {kMaxUniformBlockSize,                     {   kNa, 16384, 16384, 16384, 16384, 65536,   kNa}},
    {kMaxStageUniformBlocks,                   {     0,    12,    12,    12,    12,    14,    14}},
    {kMaxCombinedUniformBlocks,                {     0,    24,    36,    24,    72,   kNa,   kNa}},
    {kMaxStageStorageBlocks,                   {     0,     0,     0,     4,     4,     8,    31}},
    {kMaxCombinedStorageBlocks,                {     0,     0,     0,     4,    24,   kNa,   kNa}},
    {kMaxPushConstantsSize,                    {   kNa,   kNa,   kNa,   kNa,   128,   kNa,  4096}},
    {kMaxBoundDescriptorSets,                  {   kNa,   kNa,   kNa,   kNa,     4,   kNa,   kNa}},
    {kMaxTessControlInputComponents,           {   kNa,   kNa,   kNa,   kNa,    64,   kNa,   kNa}},
    {kMaxTessControlOutputComponents,          {   kNa,   kNa,   kNa,   kNa,    64,   kNa,   kNa}},
    {kMaxTessControlTotalOutputComponents,     {   kNa,   kNa,   kNa,   kNa,  2048,   kNa,   kNa}},
    {kMaxTessEvaluationInputComponents,        {   kNa,   kNa,   kNa,   kNa,    64,   kNa,   kNa}},
    {kMaxTessEvaluationOutputComponents,       {   kNa,   kNa,   kNa,   kNa,    64,   kNa,   kNa}},
    {kMaxGeometryInputComponents,              {   kNa,   kNa,    64,   kNa,    64,   128,   kNa}},
    {kMaxGeometryOutputComponents,             {   kNa,   kNa,   128,   kNa,    64,   128,   kNa}},
    {kMaxGeometryOutputVertices,               {   kNa,   kNa,   256,   kNa,   256,  1024,   kNa}},
    {kMaxGeometryTotalOutputComponents,        {   kNa,   kNa,  1024,   kNa,  1024,  1024,   kNa}},
    {kMaxComputeWorkGroupSizeX,                {   kNa,   kNa,   kNa,   128,   128,  1024,   512}},
    {kMaxComputeWorkGroupSizeY,                {   kNa,   kNa,   kNa,   128,   128,  1024,   512}},
    {kMaxComputeWorkGroupSizeZ,                {   kNa,   kNa,   kNa,    64,    64,    64,   512}},
    {kMaxComputeWorkGroupInvocations,          {   kNa,   kNa,   kNa,   128,   128,  1024,   512}},
    {kMaxComputeSharedMemorySize,              {   kNa,   kNa,   kNa, 16384, 16384, 32768, 16352}},
    {kMaxTransformFeedbackBuffers,             {   kNa,   kNa,   kNa,   kNa,     1,     4,   kNa}},
    {kMaxTransformFeedbackInterleavedComponents, { kNa,    64,    64,    64,   128,   128,   kNa}},
    {kMaxVertexStreams,                        {   kNa,   kNa,     1,   kNa,     1,     4,   kNa}},
};
// clang-format on

// Names that count the same thing, each in its own unit.
struct Synonym {
  Limit limit;
  Limit group;
  int32_t components;
};

constexpr Synonym kSynonyms[] = {
    {kMaxVaryingSlots, kMaxVaryingSlots, 4},
    {kMaxVaryingVectors, kMaxVaryingSlots, 4},
    {kMaxVaryingComponents, kMaxVaryingSlots, 1},
    {kMaxVaryingFloats, kMaxVaryingSlots, 1},
    {kMaxVertexOutputVectors, kMaxVertexOutputVectors, 4},
    {kMaxVertexOutputComponents, kMaxVertexOutputVectors, 1},
    {kMaxFragmentInputVectors, kMaxFragmentInputVectors, 4},
    {kMaxFragmentInputComponents, kMaxFragmentInputVectors, 1},
    {kMaxVertexUniformVectors, kMaxVertexUniformVectors, 4},
    {kMaxVertexUniformComponents, kMaxVertexUniformVectors, 1},
    {kMaxFragmentUniformVectors, kMaxFragmentUniformVectors, 4},
    {kMaxFragmentUniformComponents, kMaxFragmentUniformVectors, 1},
};

// The profiles before this one are OpenGL's, where a device need not have any extension.
constexpr size_t kFirstProfileWithExtensions = 4;

}  // namespace

std::string_view Name(Limit limit) { return kLimitNames[static_cast<size_t>(limit)]; }

std::optional<Limit> LimitFromName(std::string_view name) {
  const auto* found = std::ranges::find(kLimitNames, name);
  if (found == std::end(kLimitNames)) return std::nullopt;
  return static_cast<Limit>(found - kLimitNames);
}

Limits::Limits() : values_(kDefaultLimits) {}

std::optional<Limits> Limits::FromProfile(std::string_view name) {
  const size_t column = std::ranges::find(kProfileNames, name) - kProfileNames;
  if (column == std::size(kProfileNames)) return std::nullopt;
  Limits limits;
  for (const ProfileRow& row : kProfileRows) {
    if (row.values[column] != kNa) limits.Set(row.limit, row.values[column]);
  }
  if (column < kFirstProfileWithExtensions) limits.extensions.emplace();
  return limits;
}

std::span<const std::string_view> Limits::ProfileNames() { return kProfileNames; }

void Limits::Set(Limit limit, int32_t value) {
  const auto set = [&](Limit each, int64_t count) {
    values_[static_cast<size_t>(each)] = static_cast<int32_t>(std::min<int64_t>(count, kUnlimited));
    set_[static_cast<size_t>(each)] = true;
  };
  const Synonym* given = std::ranges::find(kSynonyms, limit, &Synonym::limit);
  if (given == std::end(kSynonyms)) return set(limit, value);
  for (const Synonym& synonym : kSynonyms) {
    if (synonym.group != given->group) continue;
    set(synonym.limit, int64_t{value} * given->components / synonym.components);
  }
}

bool Limits::Supports(std::string_view extension) const {
  return !extensions || std::ranges::find(*extensions, extension) != extensions->end();
}

}  // namespace glsl_link::ir
