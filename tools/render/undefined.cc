#include "tools/render/undefined.h"

#include <bit>
#include <map>
#include <set>
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>

namespace glsl_link::render {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kLongestMarkedArray = 256;

// Declares a marked constant after each type, and gives it to each variable of that type.
class Marker {
 public:
  explicit Marker(const std::vector<uint32_t>& module)
      : words_(module.begin(), module.begin() + kHeaderWords) {
    for (size_t at = kHeaderWords; at < module.size();) {
      const uint32_t* first = &module[at];
      at += *first >> spv::WordCountShift;
      Copy(static_cast<spv::Op>(*first & spv::OpCodeMask), {first + 1, module.data() + at});
    }
  }

  std::vector<uint32_t> Take() { return std::move(words_); }

 private:
  void Emit(spv::Op op, const std::vector<uint32_t>& operands) {
    words_.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    words_.insert(words_.end(), operands.begin(), operands.end());
  }

  void Copy(spv::Op op, std::vector<uint32_t> operands) {
    if (op == spv::OpVariable && operands.size() == 3 && marked_pointers_.contains(operands[0])) {
      operands.push_back(marked_pointers_[operands[0]]);
    }
    Emit(op, operands);
    if (op == spv::OpConstant) numbers_[operands[1]] = operands[2];
    if (op >= spv::OpTypeBool && op <= spv::OpTypePointer) MarkType(op, operands);
  }

  void MarkType(spv::Op op, const std::vector<uint32_t>& operands) {
    const uint32_t type = operands[0];
    if (op == spv::OpTypeBool) {
      Mark(spv::OpConstantTrue, type, {});
    } else if ((op == spv::OpTypeInt || op == spv::OpTypeFloat) && operands[1] == 32) {
      Mark(spv::OpConstant, type, {op == spv::OpTypeInt ? 1 : std::bit_cast<uint32_t>(0.37f)});
    } else if (op == spv::OpTypeVector || op == spv::OpTypeMatrix) {
      MarkComposite(type, std::vector<uint32_t>(operands[2], operands[1]));
    } else if (op == spv::OpTypeArray && numbers_[operands[2]] <= kLongestMarkedArray) {
      MarkComposite(type, std::vector<uint32_t>(numbers_[operands[2]], operands[1]));
    } else if (op == spv::OpTypeStruct) {
      MarkComposite(type, {operands.begin() + 1, operands.end()});
      structs_.insert(type);
    } else if (op == spv::OpTypePointer && marks_.contains(operands[2])) {
      const uint32_t storage = operands[1];
      // A block of outputs may be gl_PerVertex, whose unwritten members are not read.
      if (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
          (storage == spv::StorageClassOutput && !structs_.contains(operands[2]))) {
        marked_pointers_[type] = marks_[operands[2]];
      }
    }
  }

  void MarkComposite(uint32_t type, std::vector<uint32_t> parts) {
    for (uint32_t& part : parts) {
      if (!marks_.contains(part)) return;
      part = marks_[part];
    }
    if (!parts.empty()) Mark(spv::OpConstantComposite, type, std::move(parts));
  }

  void Mark(spv::Op op, uint32_t type, std::vector<uint32_t> operands) {
    marks_[type] = words_[kBoundWord]++;
    operands.insert(operands.begin(), {type, marks_[type]});
    Emit(op, operands);
  }

  std::vector<uint32_t> words_;
  std::map<uint32_t, uint32_t> numbers_;
  std::map<uint32_t, uint32_t> marks_;
  std::map<uint32_t, uint32_t> marked_pointers_;
  std::set<uint32_t> structs_;
};

// A module that the pass cannot take stays as it is.
std::vector<uint32_t> ClampIndexes(const std::vector<uint32_t>& module) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer([](auto&&...) {});
  optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
  std::vector<uint32_t> clamped;
  return optimizer.Run(module.data(), module.size(), &clamped) ? clamped : module;
}

}  // namespace

Modules DisturbUndefinedValues(const Modules& modules) {
  Modules disturbed;
  for (const std::vector<uint32_t>& module : modules) {
    disturbed.push_back(Marker(ClampIndexes(module)).Take());
  }
  return disturbed;
}

}  // namespace glsl_link::render
