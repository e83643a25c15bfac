// What our subclasses of SPIRV-Cross's compilers share. This header is heavy.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <spirv_cross/spirv_glsl.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "codegen/refuse.h"
#include "codegen/source/temporaries.h"
#include "codegen/spirv/writer.h"
#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::codegen {

template <typename Compiler>
class Translator : public Compiler {
 public:
  Translator(const ir::Module& module, SpirvModule spirv)
      : Compiler(std::move(spirv.words)), module_(module), spirv_(std::move(spirv)) {
    for (const ir::Value value : FindTemporaries(module)) {
      this->forced_temporaries.insert(IdOf(value));
    }
    this->ir.template for_each_typed_id<spirv_cross::SPIRBlock>(
        [&](uint32_t id, spirv_cross::SPIRBlock& block) {
          if (!this->is_continue(id)) return;
          block.complex_continue |= std::ranges::any_of(
              block.ops, [&](const spirv_cross::Instruction& each) { return MayDeclare(each); });
        });
  }

  // 0 for a value that the translation leaves out.
  uint32_t IdOf(ir::Value value) const { return spirv_.value_ids[value]; }
  uint32_t IdOf(ir::Type type) const { return spirv_.type_ids[type]; }

  // After Translate: a block's name if the text declares one, else the variable's.
  std::string NameOf(ir::Value global) const {
    const uint32_t id = IdOf(global);
    if (id == 0) return {};
    const auto block = this->declared_block_names.find(id);
    return block != this->declared_block_names.end() ? block->second : this->get_name(id);
  }

  std::string Translate(std::string_view target, ir::Diagnostics& diagnostics) {
    std::string text;
    std::string reason;
    try {
      text = this->compile();
    } catch (const spirv_cross::CompilerError& error) {
      text = this->get_partial_source();
      reason = error.what();
      reason.erase(reason.find_last_not_of(".\n") + 1);
    }
    // For what it does not know, SPIRV-Cross leaves a comment or makes up a name.
    for (const std::string_view mark : {"// unimplemented ", "gl_BuiltIn_"}) {
      if (text.find(mark) != std::string::npos)
        reason = "it has an operation or a built-in that SPIRV-Cross does not know";
    }
    if (!reason.empty()) {
      Refuse(diagnostics, UnfinishedPosition(), target,
             fmt::format("this {} stage: {}", Name(module_.stage), reason));
    }
    return text;
  }

 protected:
  const ir::Module& module() const { return module_; }

 private:
  // Whether its text may have a declaration, which SPIRV-Cross would put in a `for` loop's step.
  bool MayDeclare(const spirv_cross::Instruction& instruction) const {
    const ir::Op op = ir::OpFromSpirv(instruction.op);
    if (op != ir::Op::FunctionCall && op != ir::Op::CompositeConstruct) {
      return Name(op).starts_with("Atomic") || Name(op).starts_with("ImageQuery");
    }
    const auto& type = this->template get<spirv_cross::SPIRType>(this->stream(instruction)[0]);
    return !type.array.empty() || type.basetype == spirv_cross::SPIRType::Struct;
  }

  // Of the first instruction in the current block that has no expression yet; else of `main`.
  ir::Position UnfinishedPosition() const {
    if (this->current_emitting_block == nullptr) return module_[module_.entry].position;
    for (const spirv_cross::Instruction& instruction : this->current_emitting_block->ops) {
      if (!ir::GrammarOf(ir::OpFromSpirv(instruction.op)).has_type) continue;
      const uint32_t id = this->stream(instruction)[1];
      if (!this->ir.ids[id].empty()) continue;
      for (ir::Value value{1}; value.index < module_.value_count(); ++value.index) {
        if (IdOf(value) == id && module_[value].position) return module_[value].position;
      }
    }
    return module_[module_.entry].position;
  }

  const ir::Module& module_;
  SpirvModule spirv_;
};

}  // namespace glsl_link::codegen
