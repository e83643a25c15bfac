#include "tools/render/stock_glslang.h"

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <stdexcept>

namespace glsl_link::render {
namespace {

constexpr EShLanguage kLanguages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                      EShLangGeometry, EShLangTask,        EShLangMesh,
                                      EShLangFragment, EShLangCompute};
constexpr auto kVulkanRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

class RequestIncluder : public glslang::TShader::Includer {
 public:
  explicit RequestIncluder(const Request& request) : request_(request) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t /*depth*/) override {
    const std::string from = includer;
    return Read(from.substr(0, from.rfind('/') + 1) + name);
  }

  IncludeResult* includeSystem(const char* name, const char* /*includer*/,
                               size_t /*depth*/) override {
    for (const std::string& folder : request_.options.include_paths) {
      if (IncludeResult* found = Read(folder + "/" + name)) return found;
    }
    return nullptr;
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* Read(const std::string& path) {
    std::optional<std::string> text = request_.read_file ? request_.read_file(path) : std::nullopt;
    if (!text) return nullptr;
    const std::string& kept = texts_.emplace_back(std::move(*text));
    return &results_.emplace_back(path, kept.data(), kept.size(), nullptr);
  }

  const Request& request_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

// The files of one stage, joined.
class StockStage {
 public:
  StockStage(EShLanguage language, const std::vector<const Source*>& sources,
             const Request& request)
      : language_(language) {
    std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
    for (const auto& [name, value] : request.options.defines) {
      if (value) preamble += "#define " + name + " " + *value + "\n";
    }
    for (const Source* source : sources) Parse(*source, preamble, request);
    if (!program_.link(kVulkanRules)) throw std::runtime_error(program_.getInfoLog());
  }

  EShLanguage language() const { return language_; }
  glslang::TIntermediate& tree() const { return *program_.getIntermediate(language_); }

 private:
  void Parse(const Source& source, const std::string& preamble, const Request& request) {
    glslang::TShader& shader = shaders_.emplace_back(language_);
    const char* text = source.text.c_str();
    const char* name = source.name.c_str();
    shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    shader.setPreamble(preamble.c_str());
    shader.setEnvInput(glslang::EShSourceGlsl, language_, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    RequestIncluder includer(request);
    if (!shader.parse(GetDefaultResources(), 450, false, kVulkanRules, includer)) {
      throw std::runtime_error(shader.getInfoLog());
    }
    program_.addShader(&shader);
  }

  EShLanguage language_;
  std::deque<glslang::TShader> shaders_;
  glslang::TProgram program_;
};

// Null if the program has no such stage. Libraries join a stage that does not link without them.
std::unique_ptr<StockStage> CompileStockStage(Stage stage, const Request& request) {
  std::vector<const Source*> sources;
  std::vector<const Source*> libraries;
  for (const Source& source : request.sources) {
    if (!source.stage) libraries.push_back(&source);
    if (source.stage == stage) sources.push_back(&source);
  }
  if (sources.empty()) return nullptr;
  // glslang takes a file that says nothing of tessellation to contradict an earlier one that does.
  std::stable_partition(sources.begin(), sources.end(), [](const Source* source) {
    return source->text.find("main(") == std::string::npos;
  });
  const EShLanguage language = kLanguages[static_cast<size_t>(stage)];
  try {
    return std::make_unique<StockStage>(language, sources, request);
  } catch (const std::runtime_error&) {
    if (libraries.empty()) throw;
    sources.insert(sources.begin(), libraries.begin(), libraries.end());
    return std::make_unique<StockStage>(language, sources, request);
  }
}

// Lavapipe 22.3 interpolates every member of an array of blocks in the default way.
void RefuseQualifiedMembers(const glslang::TType& array) {
  if (array.getBasicType() != glslang::EbtBlock) return;
  for (const glslang::TTypeLoc& member : *array.getStruct()) {
    const glslang::TQualifier& qualifier = member.type->getQualifier();
    if (qualifier.flat || qualifier.nopersp || qualifier.centroid || qualifier.sample) {
      throw std::runtime_error("lavapipe ignores the qualifiers in an array of blocks");
    }
  }
}

// Each mention of a variable has a copy of its qualifiers, so each must be given its numbers.
class Numbering : public glslang::TIntermTraverser {
 public:
  explicit Numbering(const Scene& scene) : scene_(scene) {}

  void Visit(const StockStage& stage, bool assign) {
    language_ = stage.language();
    assign_ = assign;
    stage.tree().getTreeRoot()->traverse(this);
  }

  void visitSymbol(glslang::TIntermSymbol* symbol) override {
    const glslang::TType& type = symbol->getType();
    glslang::TQualifier& qualifier = symbol->getQualifier();
    const std::string name(symbol->getAccessName());
    if (name.starts_with("gl_")) return;
    if (qualifier.isUniformOrBuffer() && assign_) NumberResource(name, qualifier);
    if (!qualifier.isPipeInput() && !qualifier.isPipeOutput()) return;

    if (language_ == EShLangFragment && type.isArray()) RefuseQualifiedMembers(type);
    const bool is_attribute = language_ == EShLangVertex && qualifier.isPipeInput();
    const bool is_target = language_ == EShLangFragment && qualifier.isPipeOutput();
    const bool members_have_locations =
        type.isStruct() && type.getStruct()->front().type->getQualifier().hasLocation();
    if (qualifier.hasLocation() || members_have_locations) {
      if (!assign_ && !is_attribute && !is_target) Reserve(name, type);
    } else if (assign_) {
      qualifier.layoutLocation = is_attribute ? LocationIn(scene_.attributes, name)
                                 : is_target  ? LocationIn(scene_.targets, name)
                                              : VaryingLocation(name, type);
    }
  }

 private:
  template <typename Variable>
  static uint32_t LocationIn(const std::vector<Variable>& variables, const std::string& name) {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    if (found == variables.end()) throw std::runtime_error("the reflection lacks " + name);
    return found->location;
  }

  void NumberResource(const std::string& name, glslang::TQualifier& qualifier) const {
    if (qualifier.hasBinding() && !scene_.is_opengl) return;
    const auto found = std::ranges::find(scene_.resources, name, &Resource::name);
    if (found == scene_.resources.end()) return;
    qualifier.layoutSet = found->set;
    qualifier.layoutBinding = found->binding;
  }

  struct Interface {
    uint32_t next_free = 0;
    std::map<std::string, uint32_t> locations;
  };

  Interface& InterfaceOf(const glslang::TType& type) {
    if (type.getQualifier().isPipeOutput()) return outputs_[language_];
    const auto after = outputs_.lower_bound(language_);
    return after == outputs_.begin() ? unfed_ : std::prev(after)->second;
  }

  uint32_t LocationCount(const glslang::TType& type) const {
    if (type.isArray() && type.getQualifier().isArrayedIo(language_)) {
      return glslang::TIntermediate::computeTypeLocationSize(glslang::TType(type, 0), language_);
    }
    return glslang::TIntermediate::computeTypeLocationSize(type, language_);
  }

  void Reserve(const std::string& name, const glslang::TType& type) {
    const glslang::TQualifier& first = type.getQualifier().hasLocation()
                                           ? type.getQualifier()
                                           : type.getStruct()->front().type->getQualifier();
    Interface& interface = InterfaceOf(type);
    interface.locations.emplace(name, uint32_t{first.layoutLocation});
    interface.next_free = std::max(interface.next_free, first.layoutLocation + LocationCount(type));
  }

  uint32_t VaryingLocation(const std::string& name, const glslang::TType& type) {
    Interface& interface = InterfaceOf(type);
    const auto [place, is_new] = interface.locations.emplace(name, interface.next_free);
    if (is_new) interface.next_free += LocationCount(type);
    return place->second;
  }

  const Scene& scene_;
  EShLanguage language_ = EShLangVertex;
  bool assign_ = false;
  std::map<EShLanguage, Interface> outputs_;
  Interface unfed_;
};

Modules TakeAsCompiled(const Request& request) {
  Modules modules;
  for (const Source& source : request.sources) {
    std::vector<uint32_t>& words = modules.emplace_back(source.text.size() / 4);
    std::memcpy(words.data(), source.text.data(), 4 * words.size());
  }
  return modules;
}

}  // namespace

Modules CompileWithStockGlslang(const Request& request, const Scene& scene) {
  if (request.sources[0].name.ends_with(".spv")) return TakeAsCompiled(request);
  [[maybe_unused]] static const bool kInitialized = glslang::InitializeProcess();
  std::vector<std::unique_ptr<StockStage>> stages;
  for (size_t index = 0; index < std::size(kLanguages); ++index) {
    auto stage = CompileStockStage(static_cast<Stage>(index), request);
    if (stage) stages.push_back(std::move(stage));
  }
  Numbering numbering(scene);
  for (const bool assign : {false, true}) {
    for (const auto& stage : stages) numbering.Visit(*stage, assign);
  }
  Modules modules;
  for (const auto& stage : stages) glslang::GlslangToSpv(stage->tree(), modules.emplace_back());
  return modules;
}

}  // namespace glsl_link::render
