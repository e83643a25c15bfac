// Reads the instructions of a function's blocks, all but their branches.
#pragma once

#include <vector>

#include "ir/builder.h"
#include "ir/read/spirv/ids.h"
#include "ir/read/spirv/operands.h"

namespace glsl_link::ir::spirv {

// SPIR-V lets a value be used wherever its definition dominates, and the IR only inside its own
// region. Such values, and phis, go through local variables, which promotion takes away again.
class BlockReader {
 public:
  BlockReader(Module& module, Ids& ids) : module_(module), ids_(ids) {}

  Position position;  // Of the last OpLine.

  void BeginFunction(Function& function);
  void EndFunction();
  void OpenRegion();
  void CloseRegion();

  void Read(RawInstruction instruction, Builder& builder);
  // Stores what the phis of `block` take from the block `from`. A phi reads its variable as its
  // block starts, so a store for an edge that is not taken does no harm.
  void FeedPhis(Words block, uint32_t from, Builder& builder);
  Value Use(uint32_t id, Builder& builder) { return MakeVisible(ids_.ValueOf(id), builder); }
  Value AddLocal(Type type);

 private:
  Value MakeVisible(Value value, Builder& builder);
  Value PhiVariable(Type type, uint32_t id);
  void ReadLocal(Type type, uint32_t id, Words operands, Builder& builder);
  Value ReadOperation(Op op, Type type, Words operands, Builder& builder);
  void Define(uint32_t id, Value value);

  Module& module_;
  Ids& ids_;
  Function* function_ = nullptr;
  Operands operands_;
  std::vector<bool> is_open_{true};  // For each region so far; 0 stands for none.
  std::vector<uint32_t> open_regions_;
  ValueMap<uint32_t> region_of_;
  ValueMap<Value> carrier_of_;  // The variable that takes a value out of its region.
  bool has_carriers_ = false;
  HandleMap<Handle<struct IdTag>, Value> phi_variables_;
};

}  // namespace glsl_link::ir::spirv
