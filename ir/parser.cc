#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <stdexcept>
#include <unordered_map>

#include "ir/text.h"
#include "ir/validator.h"

namespace glsl_link::ir {
namespace {

// Splits text into words, quoted strings, single marks and "\n". A ';' starts a comment.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { Take(); }

  std::string_view next() const { return next_; }
  char first() const { return next_.empty() ? '\0' : next_[0]; }
  uint32_t line() const { return line_; }
  bool AtNumber() const { return std::isdigit(static_cast<uint8_t>(first())) != 0; }

  std::string_view Take() {
    const std::string_view taken = next_;
    line_ += taken == "\n" ? 1 : 0;
    Skip(rest_.find_first_not_of(" \t\r"));
    if (rest_.starts_with(';')) Skip(rest_.find('\n'));
    next_ = rest_.substr(0, TokenLength());
    Skip(next_.size());
    return taken;
  }

  bool TakeIf(std::string_view token) { return next_ == token && !Take().empty(); }

  void Expect(std::string_view token) {
    if (!TakeIf(token)) Fail(token == "\n" ? "the end of the line" : token);
  }

  [[noreturn]] void Fail(std::string_view wanted) const {
    throw std::invalid_argument(fmt::format("expected {}, but found '{}'", wanted, next_));
  }

  template <typename Number>
  Number TakeNumber() {
    Number number{};
    const char* end = next_.data() + next_.size();
    std::from_chars_result result = std::from_chars(next_.data(), end, number);
    if constexpr (std::is_integral_v<Number>) {
      if (next_.starts_with("0x")) result = std::from_chars(next_.data() + 2, end, number, 16);
    }
    if (result.ec != std::errc{} || result.ptr != end) Fail("a number");
    Take();
    return number;
  }

  template <SpirvEnum Enum>
  Enum TakeWord() {
    if (AtNumber()) return Enum{TakeNumber<uint32_t>()};
    const std::optional<Enum> value = FromName<Enum>(next_);
    if (!value) Fail("one of SPIR-V's names");
    Take();
    return *value;
  }

  std::string TakeString() {
    if (first() != '"' || next_.size() < 2) Fail("a string");
    std::string text;
    for (size_t at = 1; at + 1 < next_.size(); ++at) text += next_[next_[at] == '\\' ? ++at : at];
    Take();
    return text;
  }

 private:
  void Skip(size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  size_t TokenLength() const {
    size_t length = 0;
    if (rest_.starts_with('"')) {
      for (length = 1; length < rest_.size() && rest_[length] != '"'; ++length) {
        length += rest_[length] == '\\' ? 1 : 0;
      }
      return length + 1;
    }
    length = rest_.find_first_of(" \t\r\n;\"(){}[]<>,:=");
    return length == 0 ? 1 : length;
  }

  std::string_view rest_, next_;
  uint32_t line_ = 1;
};

Op OpNamed(std::string_view name) {
  const auto* found = std::ranges::find(kOpGrammar, name, &OpGrammar::name);
  return found == std::end(kOpGrammar) ? Op::Nop : static_cast<Op>(found - kOpGrammar);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  uint32_t line() const { return tokens_.line(); }

  Module Run() {
    while (!tokens_.next().empty()) {
      if (tokens_.TakeIf("\n")) continue;
      TakeStatement();
      if (!tokens_.next().empty()) tokens_.Expect("\n");
    }
    for (const auto& [call, label] : calls_) module_.SetLiterals(call, {functions_[label].index});
    for (const Type reference : references_) {
      if (!module_[reference].element) tokens_.Fail("the pointee of " + module_[reference].name);
    }
    if (const std::optional<std::string> fault = Validate(module_)) {
      throw std::invalid_argument(*fault);
    }
    return std::move(module_);
  }

 private:
  static constexpr uint32_t kMaxDepth = 200;

  // What stands left of a '='.
  struct Definition {
    std::string_view label;
    Type type;
    Symbol symbol;
    uint16_t flags = 0;
  };

  void TakeStatement() {
    if (tokens_.TakeIf("stage")) {
      size_t stage = 0;
      while (!tokens_.TakeIf(Suffix(static_cast<Stage>(stage)))) {
        if (++stage == kStageCount) tokens_.Fail("a stage");
      }
      module_.stage = static_cast<Stage>(stage);
    } else if (tokens_.TakeIf("spirv")) {
      module_.spirv_version = tokens_.TakeNumber<uint32_t>();
    } else if (tokens_.TakeIf("capability")) {
      module_.Require(tokens_.TakeWord<Capability>());
    } else if (tokens_.TakeIf("extension")) {
      module_.RequireExtension(tokens_.TakeString());
    } else if (tokens_.TakeIf("mode")) {
      Mode mode{tokens_.TakeWord<ExecutionMode>()};
      TakeOperands(mode.args, mode.literals);
      module_.modes.push_back(std::move(mode));
    } else if (tokens_.TakeIf("struct")) {
      TakeStruct();
    } else if (tokens_.TakeIf("pointee")) {
      if (tokens_.next() != "ref") tokens_.Fail("ref");
      const Type reference = TakeType(0);
      module_.types.SetPointee(reference, TakeType(0));
    } else if (tokens_.first() == '%') {
      const Value value = TakeInstruction(0);
      if (module_[value].op == Op::Variable || module_[value].detail != 0) {
        module_.globals.push_back(value);
      }
    } else {
      TakeFunction();
    }
  }

  std::string TakeName(std::string_view label) {
    if (tokens_.first() == '"') return tokens_.TakeString();
    const bool is_number = label.size() < 2 || std::isdigit(static_cast<uint8_t>(label[1])) != 0;
    return is_number ? "" : std::string(label.substr(1));
  }

  Decorations TakeDecorations() {
    Decorations decorations;
    if (!tokens_.TakeIf("[")) return decorations;
    do {
      const auto kind = tokens_.TakeWord<Decoration>();
      std::optional<uint32_t> value;
      if (tokens_.AtNumber() || kind == Decoration::BuiltIn) {
        value = static_cast<uint32_t>(tokens_.TakeWord<BuiltIn>());
      }
      decorations.Set(kind, value);
    } while (tokens_.TakeIf(","));
    tokens_.Expect("]");
    return decorations;
  }

  uint16_t TakeFlags() {
    uint16_t flags = 0;
    if (tokens_.TakeIf("precise")) flags |= kPrecise;
    if (tokens_.TakeIf("relaxed")) flags |= kRelaxed;
    if (tokens_.TakeIf("nonuniform")) flags |= kNonUniform;
    if (tokens_.TakeIf("invariant")) flags |= kInvariant;
    return flags;
  }

  void TakeStruct() {
    const std::string_view label = tokens_.Take();
    TypeInfo info{.op = Op::TypeStruct, .name = TakeName(label), .decorations = TakeDecorations()};
    tokens_.Expect("{");
    while (!tokens_.TakeIf("}")) {
      std::string name = tokens_.TakeString();
      tokens_.Expect(":");
      info.members.push_back({TakeType(0), std::move(name), TakeDecorations()});
      tokens_.TakeIf(",");
    }
    structs_[label] = module_.types.Intern(std::move(info));
  }

  // "f32", "boolx3"; null for any other word.
  Type PlainType(std::string_view word) {
    Types& types = module_.types;
    uint32_t lanes = 1;
    if (word.size() > 2 && word[word.size() - 2] == 'x' && word.back() >= '2' &&
        word.back() <= '4') {
      lanes = static_cast<uint32_t>(word.back() - '0');
      word.remove_suffix(2);
    }
    if (word == "void" && lanes == 1) return types.Void();
    if (word == "bool") return types.Vector(types.Bool(), lanes);
    for (const uint8_t bits : {8, 16, 32, 64}) {
      if (word.empty() || word.substr(1) != std::to_string(bits)) continue;
      if (word[0] == 'f') return types.Vector(types.Float(bits), lanes);
      if (word[0] == 'i' || word[0] == 'u')
        return types.Vector(types.Int(bits, word[0] == 'i'), lanes);
    }
    return {};
  }

  Type TakeType(uint32_t depth) {
    if (depth > kMaxDepth) tokens_.Fail("less nesting");
    Type type = tokens_.first() == '$' ? structs_[tokens_.next()] : PlainType(tokens_.next());
    if (type) {
      tokens_.Take();
      return type;
    }
    if (tokens_.TakeIf("ref")) {
      tokens_.Expect("<");
      const std::string name = tokens_.TakeString();
      if (name.empty()) tokens_.Fail("a reference with a name");
      type = references_.emplace_back(module_.types.Reference(name));
    } else {
      type = module_.types.Intern(TakeCompoundType(depth));
    }
    tokens_.Expect(">");
    return type;
  }

  TypeInfo TakeCompoundType(uint32_t depth) {
    TypeInfo info{.op = OpNamed("Type" + std::string(tokens_.next()))};
    const bool has_own_spelling =
        info.op == Op::TypeVoid || info.is_scalar() || info.is_vector() || info.is_struct();
    if (info.op == Op::Nop || has_own_spelling) tokens_.Fail("a type");
    tokens_.Take();
    tokens_.Expect("<");
    if (GrammarOf(info.op).operands[0] != '\0') info.element = TakeType(depth + 1);
    const auto number = [&] {
      tokens_.Expect(",");
      return tokens_.TakeNumber<uint8_t>();
    };
    while (info.element && tokens_.TakeIf(",")) {
      if (info.is_pointer()) {
        info.storage = tokens_.TakeWord<StorageClass>();
      } else if (info.op == Op::TypeImage) {
        info.image = {tokens_.TakeWord<Dim>(), number(), number() != 0, number() != 0, number()};
        tokens_.Expect(",");
        info.image.format = tokens_.TakeWord<ImageFormat>();
      } else if (tokens_.AtNumber()) {
        info.count = tokens_.TakeNumber<uint32_t>();
      } else {
        info.sizes.push_back(TakeOperand(depth + 1));
      }
    }
    info.decorations = TakeDecorations();
    return info;
  }

  bool AtScalar() const {
    return tokens_.AtNumber() || tokens_.first() == '-' || tokens_.next() == "true" ||
           tokens_.next() == "false";
  }

  Value TakeScalar(Type type) {
    const TypeInfo& info = module_[type];
    if (!info.is_scalar()) tokens_.Fail("a composite");
    if (info.is_bool()) return module_.Bool(tokens_.Take() == "true");
    if (info.is_float() && info.bits == 32 && !tokens_.next().starts_with("0x")) {
      return module_.Float(tokens_.TakeNumber<float>());
    }
    if (tokens_.first() != '-') return module_.Scalar(type, tokens_.TakeNumber<uint64_t>());
    return module_.Scalar(type, static_cast<uint64_t>(tokens_.TakeNumber<int64_t>()));
  }

  Value TakeOperand(uint32_t depth) {
    if (tokens_.first() == '%') {
      const Value value = values_[tokens_.next()];
      if (!value) tokens_.Fail("a value that is defined");
      tokens_.Take();
      return value;
    }
    const Type type = TakeType(depth);
    tokens_.Expect("(");
    const Value constant = TakeConstant(type, depth);
    tokens_.Expect(")");
    return constant;
  }

  Value TakeConstant(Type type, uint32_t depth) {
    if (tokens_.TakeIf("undef")) return module_.Undef(type);
    if (module_[type].is_scalar()) return TakeScalar(type);
    if (tokens_.next() == ")") return module_.Intern(Op::ConstantNull, type);
    std::vector<Value> parts;
    // A cooperative matrix has no parts to count, and is made of one scalar.
    for (uint32_t index = 0; index < std::max(module_.types.PartCount(type), 1U); ++index) {
      if (index > 0) tokens_.Expect(",");
      parts.push_back(AtScalar() ? TakeScalar(module_.types.Part(type, index))
                                 : TakeOperand(depth + 1));
    }
    return module_.Intern(Op::ConstantComposite, type, parts);
  }

  void TakeOperands(std::vector<Value>& args, std::vector<uint32_t>& literals) {
    for (const std::string_view end : {"", "\n", "{", "case", "with", "control"}) {
      if (tokens_.next() == end) return;
    }
    do {
      if (tokens_.AtNumber()) {
        literals.push_back(tokens_.TakeNumber<uint32_t>());
      } else {
        args.push_back(TakeOperand(0));
      }
    } while (tokens_.TakeIf(","));
  }

  std::vector<Definition> TakeDefinitions() {
    std::vector<Definition> definitions;
    while (tokens_.first() == '%') {
      Definition& definition = definitions.emplace_back();
      definition.label = tokens_.Take();
      definition.symbol.name = TakeName(definition.label);
      if (tokens_.TakeIf(":")) definition.type = TakeType(0);
      definition.symbol.decorations = TakeDecorations();
      definition.symbol.pinned = tokens_.TakeIf("pinned");
      definition.flags = TakeFlags();
      tokens_.TakeIf(",");
    }
    return definitions;
  }

  Value Define(const Definition& definition, Value value) {
    Instruction& instruction = module_[value];
    instruction.type = definition.type;
    instruction.flags = definition.flags;
    if (instruction.op == Op::Variable || instruction.op == Op::Parameter ||
        !definition.symbol.decorations.empty()) {
      module_.symbol(value) = definition.symbol;
    }
    values_[definition.label] = value;
    return value;
  }

  std::vector<Value> TakeParameters() {
    std::vector<Value> parameters;
    tokens_.Expect("(");
    for (const Definition& definition : TakeDefinitions()) {
      parameters.push_back(Define(definition, module_.Add(Op::Parameter, {})));
    }
    tokens_.Expect(")");
    return parameters;
  }

  Value TakeInstruction(uint32_t depth) {
    const std::vector<Definition> definitions = TakeDefinitions();
    if (!definitions.empty()) tokens_.Expect("=");
    const Op op = OpNamed(tokens_.next());
    const bool may_stand = depth > 0 ? op != Op::Alias : !Is(op, kConstruct) && op != Op::Alias;
    if (op == Op::Nop || !may_stand) tokens_.Fail("an operation");
    tokens_.Take();
    const std::string_view callee = op == Op::FunctionCall ? tokens_.Take() : "";
    std::vector<Value> args;
    std::vector<uint32_t> literals;
    TakeOperands(args, literals);
    const Value value = module_.Add(op, {}, args, literals);
    module_[value].position.line = tokens_.line();
    if (op == Op::FunctionCall) calls_.emplace_back(value, callee);
    if (!Is(op, kConstruct)) {
      if (definitions.size() != (GrammarOf(op).has_result ? 1U : 0U) || Is(op, kConstant)) {
        tokens_.Fail("the operation's own number of results");
      }
      return definitions.empty() ? value : Define(definitions[0], value);
    }
    TakeRegions(module_.construct(value), depth);
    for (const Definition& definition : definitions) {
      module_.construct(value).results.push_back(Define(definition, module_.Add(Op::Result, {})));
    }
    return value;
  }

  void TakeRegions(Construct& construct, uint32_t depth) {
    if (tokens_.TakeIf("control")) construct.control = tokens_.TakeNumber<uint32_t>();
    while (tokens_.AtNumber())
      construct.control_parameters.push_back(tokens_.TakeNumber<uint32_t>());
    while (tokens_.next() != "\n") {
      Region& region = construct.regions.emplace_back();
      while (tokens_.TakeIf(region.labels.empty() ? "case" : ",")) {
        region.labels.push_back(tokens_.TakeNumber<uint64_t>());
      }
      if (tokens_.TakeIf("with")) region.parameters = TakeParameters();
      TakeBody(region, depth + 1);
    }
  }

  void TakeBody(Region& region, uint32_t depth) {
    if (depth > kMaxDepth) tokens_.Fail("less nesting");
    tokens_.Expect("{");
    while (!tokens_.TakeIf("}")) {
      if (tokens_.TakeIf("\n")) continue;
      const Value value = TakeInstruction(depth);
      (module_[value].op == Op::Variable ? function_->locals : region.body).push_back(value);
      tokens_.Expect("\n");
    }
  }

  void TakeFunction() {
    const FunctionId id = module_.AddFunction({});
    if (tokens_.TakeIf("entry")) {
      module_.entry = id;
    } else if (tokens_.TakeIf("initializer")) {
      module_.initializer = id;
    } else {
      tokens_.Expect("function");
    }
    const std::string_view label = tokens_.Take();
    functions_[label] = id;
    function_ = &module_[id];
    function_->name = TakeName(label);
    function_->region.parameters = TakeParameters();
    tokens_.Expect(":");
    function_->return_type = TakeType(0);
    function_->flags = TakeFlags();
    if (tokens_.next() == "{") TakeBody(function_->region, 1);
  }

  Tokens tokens_;
  Module module_;
  Function* function_ = nullptr;
  std::unordered_map<std::string_view, Value> values_;
  std::unordered_map<std::string_view, Type> structs_;
  std::vector<Type> references_;
  std::unordered_map<std::string_view, FunctionId> functions_;
  std::vector<std::pair<Value, std::string_view>> calls_;
};

}  // namespace

std::optional<Module> Parse(const SourceFile& file, Diagnostics& diagnostics) {
  Parser parser(file.text);
  try {
    return parser.Run();
  } catch (const std::invalid_argument& error) {
    diagnostics.Error("ir-text", {&file, parser.line()}, error.what());
    return std::nullopt;
  }
}

}  // namespace glsl_link::ir
