#include "ir/read/spirv/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/interface.h"
#include "ir/walk.h"

namespace glsl_link::ir::spirv {
namespace {

using DeclaredKind = DeclaredType::Kind;

// Structs that each hold the last twice would otherwise take exponential room.
constexpr size_t kMaxMembers = 1 << 18;

// Adds to `qualifiers`, which hold what a member inherits.
Qualifiers AddQualifiers(Qualifiers qualifiers, const Decorations& decorations) {
  using enum Decoration;
  static constexpr std::pair<Decoration, std::optional<uint32_t> Qualifiers::*> kNumbers[] = {
      {Location, &Qualifiers::location},   {Component, &Qualifiers::component},
      {Index, &Qualifiers::index},         {DescriptorSet, &Qualifiers::set},
      {Binding, &Qualifiers::binding},     {Offset, &Qualifiers::offset},
      {Stream, &Qualifiers::stream},       {XfbBuffer, &Qualifiers::xfb_buffer},
      {XfbStride, &Qualifiers::xfb_stride}};
  static constexpr std::pair<Decoration, bool Qualifiers::*> kFlags[] = {
      {RowMajor, &Qualifiers::row_major},   {Centroid, &Qualifiers::centroid},
      {Sample, &Qualifiers::sample},        {Patch, &Qualifiers::patch},
      {Invariant, &Qualifiers::invariant},  {PerPrimitiveEXT, &Qualifiers::per_primitive},
      {Coherent, &Qualifiers::coherent},    {Volatile, &Qualifiers::is_volatile},
      {Restrict, &Qualifiers::restrict},    {NonWritable, &Qualifiers::readonly},
      {NonReadable, &Qualifiers::writeonly}};
  qualifiers.location = qualifiers.set = qualifiers.binding = std::nullopt;
  for (const auto& [kind, field] : kNumbers) {
    if (decorations.Has(kind)) qualifiers.*field = decorations.Get(kind);
  }
  for (const auto& [kind, field] : kFlags)
    qualifiers.*field = qualifiers.*field || decorations.Has(kind);
  if (qualifiers.xfb_buffer) qualifiers.xfb_offset = std::exchange(qualifiers.offset, std::nullopt);
  if (decorations.Has(NoPerspective)) qualifiers.interpolation = Interpolation::kNoPerspective;
  if (decorations.Has(Flat)) qualifiers.interpolation = Interpolation::kFlat;
  if (decorations.Has(PerVertexKHR)) qualifiers.interpolation = Interpolation::kPerVertex;
  return qualifiers;
}

// "isampler2DArray", "texture3D", "subpassInputMS".
std::string ImageTypeName(const Module& module, const TypeInfo& image, bool combined) {
  constexpr std::string_view kDimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
  const ImageShape& shape = image.image;
  const TypeInfo& texel = module[image.element];
  std::string_view family = combined ? "sampler" : "texture";
  if (shape.sampled == 2) family = shape.dim == Dim::SubpassData ? "subpassInput" : "image";
  const std::string_view integer_prefix = texel.is_signed ? "i" : "u";
  return fmt::format("{}{}{}{}{}{}", texel.is_int() ? integer_prefix : "", family,
                     kDimensions[std::min<size_t>(static_cast<size_t>(shape.dim), 6)],
                     shape.multisampled ? "MS" : "", shape.arrayed ? "Array" : "",
                     combined && shape.depth == 1 ? "Shadow" : "");
}

std::optional<Storage> StorageOfVariable(const Module& module, Value variable) {
  if (IsDecorated(module, variable, Decoration::PerTaskNV)) return Storage::kTaskPayload;
  const TypeInfo& type = module[module.types.WithoutArrays(module.PointeeOf(variable))];
  switch (module.StorageOf(variable)) {
    case StorageClass::Input:
      return Storage::kIn;
    case StorageClass::Output:
      return Storage::kOut;
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
      return type.decorations.Has(Decoration::BufferBlock) ? Storage::kBuffer : Storage::kUniform;
    case StorageClass::StorageBuffer:
      return Storage::kBuffer;
    case StorageClass::PushConstant:
      return Storage::kPushConstant;
    case StorageClass::Workgroup:
      return Storage::kShared;
    case StorageClass::TaskPayloadWorkgroupEXT:
      return Storage::kTaskPayload;
    default:
      return std::nullopt;
  }
}

std::string NameOrBuiltIn(const std::string& name, const Decorations& decorations) {
  const std::optional<BuiltIn> built_in = decorations.built_in();
  if (!built_in || name.starts_with("gl_")) return name;
  return fmt::format("gl_{}", Name(*built_in));
}

// For a global whose name was stripped.
std::string NameByPlace(const Global& global) {
  const Qualifiers& qualifiers = global.qualifiers;
  if (qualifiers.binding)
    return fmt::format("set{}_binding{}", qualifiers.set.value_or(0), *qualifiers.binding);
  const bool is_input = global.storage == Storage::kIn;
  if (!is_input && global.storage != Storage::kOut) return "unnamed";
  return fmt::format("{}{}", is_input ? "input" : "output", qualifiers.location.value_or(0));
}

class Describer {
 public:
  Describer(const Module& module, const LinkageNames& linkage, Position position)
      : module_(module), linkage_(linkage), position_(position) {}

  std::optional<Declarations> Run() {
    for (const Value global : module_.globals) {
      if (module_[global].op == Op::Variable) AddGlobal(global);
    }
    for (const FunctionId id : module_.functions) AddFunction(id);
    if (member_count_ > kMaxMembers) return std::nullopt;
    for (Global& global : declarations_.globals) {
      places_[global.variable] = {&global};
      if (global.has_initializer) MarkUse({&global}, &Use::written);
    }
    for (Signature& function : declarations_.functions) AddUsesAndCalls(function);
    for (const Mode& mode : module_.modes) AddStageQualifiers(mode);
    return std::move(declarations_);
  }

 private:
  // Where a pointer points: into a global, and perhaps into one member of its block.
  struct Place {
    Global* global = nullptr;
    Member* member = nullptr;
  };

  DeclaredType DescribeType(Type type, const Qualifiers& inherited = {}) {
    DeclaredType declared;
    for (; module_[type].is_array(); type = module_[type].element) {
      const TypeInfo& array = module_[type];
      declared.dimensions.push_back(array.sizes.empty() ? array.count : DeclaredType::kSpecialized);
    }
    const TypeInfo& info = module_[type];
    if (info.is_struct()) {
      declared.kind = info.is_block() ? DeclaredKind::kBlock : DeclaredKind::kStruct;
      declared.name = info.name;
      for (const StructMember& member : info.members) {
        if (++member_count_ > kMaxMembers) break;
        const Qualifiers qualifiers = AddQualifiers(inherited, member.decorations);
        declared.members.push_back({NameOrBuiltIn(member.name, member.decorations),
                                    DescribeType(member.type), qualifiers, position_});
      }
    } else {
      DescribeLeaf(type, declared);
    }
    return declared;
  }

  void DescribeLeaf(Type type, DeclaredType& declared) const {
    const TypeInfo& info = module_[type];
    const Type column = info.is_matrix() ? info.element : type;
    const TypeInfo& lane = module_[module_.types.Lane(column)];
    const bool combined = info.op == Op::TypeSampledImage;
    declared.name = GlslName(module_, type);
    if (lane.is_scalar()) {
      const DeclaredKind integer = lane.is_signed ? DeclaredKind::kInt : DeclaredKind::kUint;
      const DeclaredKind number = lane.is_float() ? DeclaredKind::kFloat : integer;
      declared.kind = lane.is_bool() ? DeclaredKind::kBool : number;
      declared.bits = lane.is_bool() ? 32 : lane.bits;
      declared.rows = module_.types.LaneCount(column);
      declared.columns = info.is_matrix() ? info.count : 1;
    } else if (combined || info.op == Op::TypeImage) {
      declared.name = ImageTypeName(module_, combined ? module_[info.element] : info, combined);
      const bool is_storage = info.image.sampled == 2 && info.image.dim != Dim::SubpassData;
      declared.kind = is_storage ? DeclaredKind::kImage : DeclaredKind::kSampler;
    } else if (info.op == Op::TypeSampler) {
      declared.kind = DeclaredKind::kSampler;
      declared.name = "sampler";
    } else if (info.op == Op::TypeVoid) {
      declared.name = "void";
    } else if (info.is_pointer()) {
      declared.kind = DeclaredKind::kReference;
      declared.bits = 64;
    } else {
      declared.kind = DeclaredKind::kOtherOpaque;
    }
  }

  void AddGlobal(Value variable) {
    const Symbol& symbol = module_.symbol(variable);
    const std::optional<Storage> storage = StorageOfVariable(module_, variable);
    const bool is_own = !storage || storage == Storage::kShared;
    if (is_own && !linkage_.contains(symbol.name)) return;
    Global global{.name = NameOrBuiltIn(symbol.name, symbol.decorations),
                  .storage = storage.value_or(Storage::kPrivate),
                  .qualifiers = AddQualifiers({}, symbol.decorations),
                  .position = position_,
                  .built_in = IsDecorated(module_, variable, Decoration::BuiltIn),
                  .has_initializer = !module_[variable].args.empty(),
                  .variable = variable};
    global.type = DescribeType(module_.PointeeOf(variable), global.qualifiers);
    std::string& name = global.is_block() ? global.type.name : global.name;
    if (global.built_in && global.is_block() && !name.starts_with("gl_")) name = "gl_PerVertex";
    if (name.empty()) name = NameByPlace(global);
    declarations_.globals.push_back(std::move(global));
  }

  void AddFunction(FunctionId id) {
    const Function& function = module_[id];
    const bool is_visible = id == module_.entry || linkage_.contains(function.name);
    Signature signature{.name = std::string(is_visible ? PlainName(function) : ""),
                        .return_type = DescribeType(function.return_type),
                        .position = position_,
                        .defined = !function.is_import(),
                        .function = id};
    for (const Value parameter : function.region.parameters) {
      const TypeInfo& type = module_[module_.TypeOf(parameter)];
      const bool by_pointer =
          type.is_pointer() && type.storage != StorageClass::PhysicalStorageBuffer;
      signature.parameters.push_back(
          {DescribeType(by_pointer ? type.element : module_.TypeOf(parameter)),
           by_pointer ? Parameter::Direction::kInOut : Parameter::Direction::kIn});
    }
    index_of_[id] = declarations_.functions.size();
    declarations_.functions.push_back(std::move(signature));
  }

  Place PlaceOfChain(const Instruction& chain) const {
    Place place = places_[chain.args[0]];
    Type type = module_.PointeeOf(chain.args[0]);
    for (const Value index : chain.args.subspan(1)) {
      if (place.global == nullptr || !place.global->is_block() || place.member != nullptr) break;
      if (module_[type].is_struct())
        place.member = &place.global->type.members.at(module_.BitsOf(index).value_or(0));
      type = module_[type].element;
    }
    return place;
  }

  void MarkUse(Place place, Position Use::*kind) const {
    place.global->use.*kind = position_;
    if (place.member != nullptr) {
      place.member->use.*kind = position_;
    } else if (place.global->is_block()) {
      for (Member& member : place.global->type.members) member.use.*kind = position_;
    }
  }

  void AddUsesAndCalls(Signature& function) {
    std::set<FunctionId> callees;
    ForEachInstruction(module_, module_[function.function].region, [&](Value value) {
      const Instruction& instruction = module_[value];
      if (IsAccessChain(instruction.op)) {
        places_[value] = PlaceOfChain(instruction);
        return;
      }
      if (instruction.op == Op::FunctionCall && callees.insert(module_.CalleeOf(value)).second) {
        function.calls.push_back({index_of_[module_.CalleeOf(value)], position_});
      }
      for (const Value arg : instruction.args) {
        const Place place = places_[arg];
        if (place.global == nullptr) continue;
        if (instruction.op != Op::Store) MarkUse(place, &Use::read);
        if (instruction.op != Op::Load) MarkUse(place, &Use::written);
      }
    });
  }

  void AddStageQualifiers(const Mode& mode) {
    using enum ExecutionMode;
    struct Spelling {
      ExecutionMode kind;
      const char* name;
      const char* value;  // Null for the mode's literal.
    };
    const Spelling spellings[] = {
        {InputPoints, "input primitive", "points"},
        {InputLines, "input primitive", "lines"},
        {InputLinesAdjacency, "input primitive", "lines_adjacency"},
        {Triangles, "input primitive", "triangles"},
        {InputTrianglesAdjacency, "input primitive", "triangles_adjacency"},
        {Quads, "input primitive", "quads"},
        {Isolines, "input primitive", "isolines"},
        {OutputPoints, "output primitive", "points"},
        {OutputLineStrip, "output primitive", "line_strip"},
        {OutputTriangleStrip, "output primitive", "triangle_strip"},
        {OutputLinesEXT, "output primitive", "lines"},
        {OutputTrianglesEXT, "output primitive", "triangles"},
        {OutputVertices, module_.stage == Stage::kTessControl ? "vertices" : "max_vertices",
         nullptr},
        {OutputPrimitivesEXT, "max_primitives", nullptr},
        {Invocations, "invocations", nullptr},
        {LocalSize, "local_size_x", nullptr},
        {LocalSize, "local_size_y", nullptr},
        {LocalSize, "local_size_z", nullptr},
    };
    size_t literal = 0;
    for (const Spelling& spelling : spellings) {
      if (spelling.kind != mode.kind) continue;
      declarations_.stage_qualifiers.push_back(
          {spelling.name,
           spelling.value != nullptr ? spelling.value : std::to_string(mode.literals.at(literal++)),
           position_});
    }
  }

  const Module& module_;
  const LinkageNames& linkage_;
  const Position position_;
  Declarations declarations_;
  size_t member_count_ = 0;
  FunctionMap<uint32_t> index_of_;  // In the declarations' functions.
  ValueMap<Place> places_;
};

}  // namespace

std::optional<Declarations> Describe(const Module& module, const LinkageNames& linkage,
                                     Position position) {
  return Describer(module, linkage, position).Run();
}

}  // namespace glsl_link::ir::spirv
