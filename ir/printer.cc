#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <unordered_set>

#include "ir/text.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

template <typename Elements, typename Show>
std::string Join(const Elements& elements, const Show& show) {
  std::string text;
  for (const auto& element : elements) text += (text.empty() ? "" : ", ") + show(element);
  return text;
}

std::string Number(uint64_t number) { return std::to_string(number); }

template <SpirvEnum Enum>
std::string Word(Enum value) {
  return Name(value).empty() ? Number(static_cast<uint32_t>(value)) : std::string(Name(value));
}

std::string DecorationsText(const Decorations& decorations) {
  if (decorations.empty()) return "";
  return fmt::format(" [{}]", Join(decorations, [](const Decorations::Entry& entry) {
                       if (!entry.value) return Word(entry.kind);
                       const bool is_built_in = entry.kind == Decoration::BuiltIn;
                       return Word(entry.kind) + " " +
                              (is_built_in ? Word(BuiltIn{*entry.value}) : Number(*entry.value));
                     }));
}

std::string FlagsText(uint16_t flags) {
  constexpr const char* kWords[] = {" precise", " relaxed", " nonuniform", " invariant"};
  std::string text;
  for (size_t bit = 0; bit < std::size(kWords); ++bit) {
    if ((flags >> bit & 1) != 0) text += kWords[bit];
  }
  return text;
}

// Types, globals and what they need are declared when they are first met.
class Printer {
 public:
  explicit Printer(const Module& module) : module_(module) {}

  std::string Run() {
    head_ = fmt::format("stage {}\n", Suffix(module_.stage));
    if (module_.spirv_version != 0x10000) {
      head_ += fmt::format("spirv {:#x}\n", module_.spirv_version);
    }
    for (const Capability each : module_.capabilities) head_ += "capability " + Word(each) + "\n";
    for (const std::string& each : module_.extensions) head_ += "extension " + Quote(each) + "\n";
    for (const Value global : module_.globals) Operand(global);
    for (const Mode& mode : module_.modes) {
      const std::string line = "mode " + Word(mode.kind) + Operands(mode.args, mode.literals);
      head_ += line + "\n";
    }
    for (const FunctionId id : module_.functions) {
      function_labels_[id] = NewLabel('@', PlainName(module_[id]));
    }
    for (const FunctionId id : module_.functions) PrintFunction(id);
    for (size_t index = 0; index < references_.size(); ++index) {  // The list grows.
      const Type reference = references_[index];
      const std::string pointee = TypeText(module_[reference].element);
      head_ += fmt::format("pointee {} {}\n", TypeText(reference), pointee);
    }
    return head_ + code_;
  }

 private:
  std::string NewLabel(char sigil, std::string_view name) {
    const bool is_word = !name.empty() && std::isdigit(static_cast<uint8_t>(name[0])) == 0 &&
                         std::ranges::all_of(name, [](uint8_t letter) {
                           return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
                         });
    std::string label = sigil + std::string(name);
    return is_word && taken_.insert(label).second ? label : sigil + Number(next_number_++);
  }

  // A label stands for the name, unless the name follows.
  static std::string NameText(const std::string& label, const std::string& name) {
    return name.empty() || label.substr(1) == name ? "" : " " + Quote(name);
  }

  std::string TypeText(Type type) {
    if (type_texts_[type].empty()) {
      std::string text = Spell(type);
      type_texts_[type] = std::move(text);
    }
    return type_texts_[type];
  }

  std::string Spell(Type type) {
    const TypeInfo& info = module_[type];
    if (info.op == Op::TypeVoid) return "void";
    if (info.is_bool()) return "bool";
    if (info.is_float()) return fmt::format("f{}", info.bits);
    if (info.is_int()) return fmt::format("{}{}", info.is_signed ? 'i' : 'u', info.bits);
    if (info.is_vector()) return fmt::format("{}x{}", TypeText(info.element), info.count);
    if (info.is_struct()) return DeclareStruct(info);
    if (info.is_pointer() && !info.name.empty()) {
      references_.push_back(type);
      return fmt::format("ref<{}>", Quote(info.name));
    }
    std::string parts = info.element ? TypeText(info.element) : "";
    if (info.is_pointer()) parts += ", " + Word(info.storage);
    if (info.count != 0) parts += ", " + Number(info.count);
    for (const Value size : info.sizes) parts += ", " + Operand(size);
    if (info.op == Op::TypeImage) {
      const ImageShape& shape = info.image;
      parts += fmt::format(", {}, {}, {:d}, {:d}, {}, {}", Word(shape.dim), shape.depth,
                           shape.arrayed, shape.multisampled, shape.sampled, Word(shape.format));
    }
    return fmt::format("{}<{}{}>", Name(info.op).substr(std::string_view("Type").size()), parts,
                       DecorationsText(info.decorations));
  }

  std::string DeclareStruct(const TypeInfo& info) {
    const std::string members = Join(info.members, [&](const StructMember& member) {
      return Quote(member.name) + ": " + TypeText(member.type) +
             DecorationsText(member.decorations);
    });
    std::string label = NewLabel('$', info.name);
    head_ += fmt::format("struct {}{}{} {{{}}}\n", label, NameText(label, info.name),
                         DecorationsText(info.decorations), members);
    return label;
  }

  std::string ScalarText(Value value) const {
    const TypeInfo& type = module_[module_.TypeOf(value)];
    const uint64_t bits = module_.BitsOf(value).value_or(0);
    if (type.is_bool()) return bits != 0 ? "true" : "false";
    if (type.is_int() && !type.is_signed) return Number(bits);
    const int spare = 64 - type.bits;
    if (type.is_int()) return std::to_string(static_cast<int64_t>(bits << spare) >> spare);
    const auto single = std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (type.bits == 32 && std::isfinite(single)) return fmt::format("{}", single);
    return fmt::format("{:#x}", bits);
  }

  std::string Operand(Value value) {
    if (!labels_[value].empty()) return labels_[value];
    const Instruction& instruction = module_[value];
    if (instruction.op == Op::Undef) return TypeText(instruction.type) + "(undef)";
    if (instruction.op == Op::ConstantNull) return TypeText(instruction.type) + "()";
    if (module_.BitsOf(value)) return TypeText(instruction.type) + "(" + ScalarText(value) + ")";
    if (instruction.op == Op::ConstantComposite) {
      const std::string parts = Join(instruction.args, [&](Value part) {
        return module_.BitsOf(part) ? ScalarText(part) : Operand(part);
      });
      return TypeText(instruction.type) + "(" + parts + ")";
    }
    const std::string line = Line(value);
    head_ += line + "\n";
    return labels_[value];
  }

  std::string Operands(std::span<const Value> args, std::span<const uint32_t> literals) {
    const std::string first = Join(args, [&](Value arg) { return Operand(arg); });
    const std::string second = Join(literals, Number);
    if (first.empty()) return second.empty() ? "" : " " + second;
    return " " + first + (second.empty() ? "" : ", " + second);
  }

  // "%1: f32", with the value's flags and symbol.
  std::string Definition(Value value) {
    const Instruction& instruction = module_[value];
    const Symbol& symbol = module_.symbol(instruction.op == Op::Alias ? Value{} : value);
    const std::string type = instruction.type ? ": " + TypeText(instruction.type) : "";
    const std::string label = NewLabel('%', symbol.name);
    labels_[value] = label;
    return label + NameText(label, symbol.name) + type + DecorationsText(symbol.decorations) +
           (symbol.pinned ? " pinned" : "") + FlagsText(instruction.flags);
  }

  std::string Definitions(const std::vector<Value>& values) {
    return Join(values, [&](Value value) { return Definition(value); });
  }

  std::string Line(Value value) {
    const Instruction& instruction = module_[value];
    std::string text(Name(instruction.op));
    if (instruction.op == Op::FunctionCall) {
      text += " " + function_labels_[module_.CalleeOf(value)];
      text += Operands(instruction.args, {});
    } else {
      text += Operands(instruction.args, instruction.literals);
    }
    if (!Is(instruction.op, kConstruct)) {
      return GrammarOf(instruction.op).has_result ? Definition(value) + " = " + text : text;
    }
    const Construct& construct = module_.construct(value);
    if (construct.control != 0) {
      text += " control " + Number(construct.control);
      for (const uint32_t parameter : construct.control_parameters) text += " " + Number(parameter);
    }
    return construct.results.empty() ? text : Definitions(construct.results) + " = " + text;
  }

  void PrintBody(const Region& region, size_t depth) {
    for (const Value value : region.body) {
      code_ += std::string(depth * 2, ' ') + Line(value);
      if (Is(module_[value].op, kConstruct)) {
        for (const Region& nested : module_.construct(value).regions) {
          if (!nested.labels.empty()) code_ += " case " + Join(nested.labels, Number);
          if (!nested.parameters.empty()) code_ += " with (" + Definitions(nested.parameters) + ")";
          code_ += " {\n";
          PrintBody(nested, depth + 1);
          code_ += std::string(depth * 2, ' ') + "}";
        }
      }
      code_ += "\n";
    }
  }

  void PrintFunction(FunctionId id) {
    const Function& function = module_[id];
    const std::string& label = function_labels_[id];
    const char* role = id == module_.entry         ? "entry"
                       : id == module_.initializer ? "initializer"
                                                   : "function";
    const std::string parameters = Definitions(function.region.parameters);
    code_ += fmt::format("{} {}{}({}): {}{}", role, label, NameText(label, function.name),
                         parameters, TypeText(function.return_type), FlagsText(function.flags));
    if (!function.is_import()) {
      code_ += " {\n";
      for (const Value local : function.locals) code_ += "  " + Line(local) + "\n";
      PrintBody(function.region, 1);
      code_ += "}";
    }
    code_ += "\n";
  }

  const Module& module_;
  std::string head_, code_;
  ValueMap<std::string> labels_;
  TypeMap<std::string> type_texts_;
  FunctionMap<std::string> function_labels_;
  std::vector<Type> references_;
  std::unordered_set<std::string> taken_;
  uint32_t next_number_ = 1;
};

}  // namespace

std::string Print(const Module& module) { return Printer(module).Run(); }

}  // namespace glsl_link::ir
