// The types of one module. They are interned: two handles are equal when their types are.
#pragma once

#include <string>
#include <vector>

#include "ir/decorations.h"
#include "ir/handle.h"
#include "ir/intern_table.h"
#include "ir/op.h"

namespace glsl_link::ir {

struct StructMember {
  Type type;
  std::string name;
  Decorations decorations;

  bool operator==(const StructMember&) const = default;
};

struct ImageShape {
  Dim dim = Dim::Dim2D;
  uint8_t depth = 0;  // 0 no, 1 yes, 2 unknown.
  bool arrayed = false;
  bool multisampled = false;
  uint8_t sampled = 1;  // 1 with a sampler, 2 as storage.
  ImageFormat format = ImageFormat::Unknown;

  bool operator==(const ImageShape&) const = default;
};

struct TypeInfo {
  Op op = Op::Nop;  // Op::TypeFloat and so on.
  // The lane of a vector, the column of a matrix, the element of an array, the pointee, the texel
  // lane of an image, or the image of a sampled image.
  Type element;
  uint32_t count = 0;  // Lanes, columns or elements. 0 for a runtime or specialised array.
  uint8_t bits = 0;    // Of an integer or a float.
  bool is_signed = false;
  StorageClass storage = StorageClass::Function;  // Of a pointer.
  ImageShape image;
  // The specialisation constant that sizes an array; a cooperative matrix's scope and size.
  std::vector<Value> sizes;
  std::string name;  // Of a struct, or of a buffer reference.
  std::vector<StructMember> members;
  Decorations decorations;  // Block, ArrayStride.

  bool is_bool() const { return op == Op::TypeBool; }
  bool is_int() const { return op == Op::TypeInt; }
  bool is_float() const { return op == Op::TypeFloat; }
  bool is_scalar() const { return is_bool() || is_int() || is_float(); }
  bool is_vector() const { return op == Op::TypeVector; }
  bool is_matrix() const { return op == Op::TypeMatrix; }
  bool is_array() const { return op == Op::TypeArray || op == Op::TypeRuntimeArray; }
  bool is_struct() const { return op == Op::TypeStruct; }
  bool is_pointer() const { return op == Op::TypePointer; }
  bool is_block() const {
    return decorations.Has(Decoration::Block) || decorations.Has(Decoration::BufferBlock);
  }
  bool operator==(const TypeInfo&) const = default;
};

class Types {
 public:
  const TypeInfo& operator[](Type type) const { return arena_[type]; }
  uint32_t size() const { return arena_.size(); }

  Type Intern(TypeInfo info);
  Type Void();
  Type Bool();
  Type Int(uint8_t bits = 32, bool is_signed = true);
  Type Uint(uint8_t bits = 32) { return Int(bits, false); }
  Type Float(uint8_t bits = 32);
  Type Vector(Type lane, uint32_t count);  // `lane` itself if `count` is 1.
  Type Matrix(Type column, uint32_t count);
  Type Array(Type element, uint32_t count);
  Type Pointer(StorageClass storage, Type pointee);

  // A buffer reference may point at a struct that holds it, so it is known by its name, and gets
  // its pointee afterwards. Until then `element` is null.
  Type Reference(const std::string& name);
  void SetPointee(Type reference, Type pointee);

  // How many parts CompositeExtract can take from `type`: 0 if none, or if unknown until run time.
  uint32_t PartCount(Type type) const;
  Type Part(Type type, uint32_t index) const;
  // 1 and `type` itself for all but vectors.
  uint32_t LaneCount(Type type) const { return arena_[type].is_vector() ? arena_[type].count : 1; }
  Type Lane(Type type) const { return arena_[type].is_vector() ? arena_[type].element : type; }
  Type WithoutArrays(Type type) const;
  // `innermost`, under all the dimensions of `type`.
  Type WithInnermost(Type type, Type innermost);
  // Whether a value of `type` is plain data, which a construct may have as a result: it holds no
  // image, sampler or other handle, and no pointer but a buffer reference.
  bool IsData(Type type) const;

 private:
  Arena<Type, TypeInfo, 16> arena_;
  InternTable<Type> table_;
};

}  // namespace glsl_link::ir
