// How large glslang's types are, in time that does not grow with the answer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

class TypeSizes {
 public:
  // Each count stops at kHuge.
  struct Size {
    uint64_t scalars = 0;  // An array of unknown size counts as one element.
    uint64_t members = 0;  // With those of nested structs.
    const glslang::TTypeList* structure = nullptr;
  };
  static constexpr uint64_t kHuge = uint64_t{1} << 31;

  static Size Repeat(Size size, const glslang::TArraySizes* dimensions) {
    for (int index = 0; dimensions != nullptr && index < dimensions->getNumDims(); ++index) {
      size.scalars = std::min(size.scalars * std::max(dimensions->getDimSize(index), 1), kHuge);
    }
    return size;
  }

  Size Of(const glslang::TType& type) {
    const uint64_t lanes =
        type.isMatrix() ? type.getMatrixCols() * type.getMatrixRows() : type.getVectorSize();
    const bool has_members = type.isStruct() && type.getStruct() != nullptr;
    return Repeat(has_members ? Of(*type.getStruct()) : Size{lanes}, type.getArraySizes());
  }

  Size Of(const glslang::TTypeList& members) {
    if (const auto known = structs_.find(&members); known != structs_.end()) return known->second;
    Size sum;
    for (const glslang::TTypeLoc& member : members) {
      const Size size = Of(*member.type);
      sum = {std::min(sum.scalars + size.scalars, kHuge),
             std::min(sum.members + size.members + 1, kHuge)};
    }
    sum.structure = &members;
    return structs_[&members] = sum;
  }

 private:
  std::unordered_map<const glslang::TTypeList*, Size> structs_;
};

}  // namespace glsl_link::ir::glsl
