// What each <id> of a SPIR-V module stands for in the IR.
#pragma once

#include <string_view>
#include <vector>

#include "ir/module.h"
#include "ir/read/spirv/words.h"

namespace glsl_link::ir::spirv {

class Ids {
 public:
  struct Entry {
    Type type;
    Value value;
    FunctionId function;
    uint32_t block = 0;       // 1 more than its index among its function's blocks.
    uint32_t pointee = 0;     // Of a pointer type.
    uint32_t annotation = 0;  // The last of a linked list.
    Op text_op = Op::Nop;     // String or ExtInstImport, if `name` is the text of one.
    std::string_view name;
    const SourceFile* file = nullptr;  // That a string names.
  };

  Ids(Module& module, uint32_t bound) : module_(module), entries_(bound), annotations_(1) {}

  Entry& operator[](uint32_t id) {
    if (id >= entries_.size()) Malformed("an id is out of bounds");
    return entries_[id];
  }
  Type TypeOf(uint32_t id);
  FunctionId FunctionOf(uint32_t id);  // A call may come before its callee.
  // A type that stands as an operand becomes an Undef of that type.
  Value ValueOf(uint32_t id);

  // Notes an OpMemberName, OpDecorate or OpMemberDecorate, for the three functions below.
  void Annotate(RawInstruction instruction);
  void DescribeType(uint32_t id, TypeInfo& info);
  void DescribeSymbol(uint32_t id, Value value);
  uint16_t FlagsOf(uint32_t id);

 private:
  static constexpr uint32_t kWhole = ~0U;

  struct Annotation {
    uint32_t previous = 0;
    uint32_t member = kWhole;
    std::optional<Decorations::Entry> decoration;
    std::string_view name;
  };

  Module& module_;
  std::vector<Entry> entries_;
  std::vector<Annotation> annotations_;
};

}  // namespace glsl_link::ir::spirv
