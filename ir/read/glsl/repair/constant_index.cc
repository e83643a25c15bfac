#include "ir/read/glsl/repair/constant_index.h"

#include "ir/read/glsl/glslang.h"
// This relies on the header above.
#include <glslang/SPIRV/SpvBuilder.h>

#include <span>
#include <vector>

#include "ir/read/glsl/hook.h"

namespace glsl_link::ir::glsl {
namespace {

thread_local ConstantIndex* current_index = nullptr;

struct OpenBuilder : spv::Builder {
  // The list that the builder searches for a constant of this class of types.
  static std::vector<spv::Instruction*>& ListOf(spv::Builder& builder, spv::Op type_class,
                                                spv::Id type) {
    return type_class == spv::OpTypeStruct ? (builder.*&OpenBuilder::groupedStructConstants)[type]
                                           : (builder.*&OpenBuilder::groupedConstants)[type_class];
  }
};

// A new constant is taken off the builder's list again, so that the list stays short. The builder
// may then make a second one for its own use, which our reader merges with the first.
template <typename Element, typename Make>
spv::Id FindOrMake(spv::Builder& builder, spv::Op type_class, spv::Id type,
                   std::span<const Element> value, const Make& make) {
  std::string key(reinterpret_cast<const char*>(&type), sizeof(type));
  key.append(reinterpret_cast<const char*>(value.data()), value.size_bytes());
  const auto [entry, is_new] = current_index->ids.try_emplace(std::move(key));
  if (!is_new) return entry->second;
  std::vector<spv::Instruction*>& list = OpenBuilder::ListOf(builder, type_class, type);
  const size_t length = list.size();
  entry->second = make();
  list.resize(length);
  return entry->second;
}

template <typename Scalar, typename Make>
spv::Id FindOrMakeScalar(spv::Builder& builder, spv::Op type_class, spv::Id type, Scalar value,
                         bool is_specialized, const Make& make) {
  return is_specialized
             ? make()
             : FindOrMake(builder, type_class, type, std::span<const Scalar>(&value, 1), make);
}

}  // namespace

ConstantIndex::ConstantIndex() {
  ids.reserve(64);
  current_index = this;
}

ConstantIndex::~ConstantIndex() { current_index = nullptr; }

GLSL_LINK_HOOK(spv::Id, MakeInt, spv::Builder& builder, spv::Id type, unsigned value,
               bool is_specialized);
GLSL_LINK_HOOK(spv::Id, MakeInt64, spv::Builder& builder, spv::Id type, uint64_t value,
               bool is_specialized);
GLSL_LINK_HOOK(spv::Id, MakeFloat, spv::Builder& builder, float value, bool is_specialized);
GLSL_LINK_HOOK(spv::Id, MakeDouble, spv::Builder& builder, double value, bool is_specialized);
GLSL_LINK_HOOK(spv::Id, MakeComposite, spv::Builder& builder, spv::Id type,
               const std::vector<spv::Id>& parts, bool is_specialized);

spv::Id MakeInt(spv::Builder& builder, spv::Id type, unsigned value, bool is_specialized) {
  return FindOrMakeScalar(builder, spv::OpTypeInt, type, value, is_specialized,
                          [&] { return RealMakeInt(builder, type, value, is_specialized); });
}

spv::Id MakeInt64(spv::Builder& builder, spv::Id type, uint64_t value, bool is_specialized) {
  return FindOrMakeScalar(builder, spv::OpTypeInt, type, value, is_specialized,
                          [&] { return RealMakeInt64(builder, type, value, is_specialized); });
}

// These two are told apart by the sizes of their values.
spv::Id MakeFloat(spv::Builder& builder, float value, bool is_specialized) {
  return FindOrMakeScalar(builder, spv::OpTypeFloat, spv::NoType, value, is_specialized,
                          [&] { return RealMakeFloat(builder, value, is_specialized); });
}

spv::Id MakeDouble(spv::Builder& builder, double value, bool is_specialized) {
  return FindOrMakeScalar(builder, spv::OpTypeFloat, spv::NoType, value, is_specialized,
                          [&] { return RealMakeDouble(builder, value, is_specialized); });
}

spv::Id MakeComposite(spv::Builder& builder, spv::Id type, const std::vector<spv::Id>& parts,
                      bool is_specialized) {
  const auto make = [&] { return RealMakeComposite(builder, type, parts, is_specialized); };
  return is_specialized
             ? make()
             : FindOrMake(builder, builder.getTypeClass(type), type, std::span(parts), make);
}

}  // namespace glsl_link::ir::glsl
