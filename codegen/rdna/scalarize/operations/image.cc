#include "codegen/rdna/scalarize/operations/image.h"

#include <algorithm>

#include "codegen/rdna/scalarize/operations/memory.h"

namespace glsl_link::codegen::rdna {
namespace {

// SPIR-V's image operands.
struct ImageOptions {
  ir::Value bias, lod, across, down, offset, offsets, sample, min_lod;
  bool coherent = false;
};

ImageOptions ParseOptions(const ir::Instruction& instruction, size_t first) {
  const uint32_t mask = instruction.literals.empty() ? 0 : instruction.literals[0];
  ImageOptions options;
  ir::Value scope;
  const std::pair<uint32_t, ir::Value*> order[] = {
      {0x1, &options.bias},       {0x2, &options.lod},      {0x4, &options.across},
      {0x4, &options.down},       {0x18, &options.offset},  {0x20, &options.offsets},
      {0x40, &options.sample},    {0x80, &options.min_lod}, {0x300, &scope},
      {0x10000, &options.offsets}};
  for (const auto& [bits, value] : order) {
    if ((mask & bits) != 0) *value = instruction.args[first++];
  }
  options.coherent = (mask & 0xa00) != 0;  // MakeTexelVisible, VolatileTexel.
  return options;
}

class ImageTranslator {
 public:
  // `handle` is an image, a sampled image, or a pointer to an image.
  ImageTranslator(Translation& stage, ir::Value handle) : stage_(stage), build_(stage.build) {
    Follow(handle, image_);
    ir::Type type = image_.type;
    if (stage.module[type].op == ir::Op::TypeSampledImage) type = stage.module[type].element;
    shape_ = stage.module[type].image;
    if (stage.BitsOf(stage.module[type].element) != 32)
      stage.Refuse("an image whose texels are not 32-bit");
  }

  Operands Sample(const ir::Instruction& instruction, std::string_view name) {
    const bool compares = name.find("Dref") != std::string_view::npos;
    const bool gathers = name.ends_with("Gather");
    const ImageOptions options = ParseOptions(instruction, compares || gathers ? 3 : 2);
    Instruction shape = Shape(gathers ? Opcode::image_gather4 : Opcode::image_sample, name);
    if (compares || gathers) shape.channels = compares ? 1 : 1 << stage_.Known(instruction.args[2]);
    Operands coordinates = DwordsOf(stage_[instruction.args[1]]);
    Operand reference = compares ? stage_.Dword(instruction.args[2]) : Operand{};
    if (name.find("Proj") != std::string_view::npos) Project(coordinates, reference);

    const Operands address = SampleAddress(options, reference, coordinates, shape);
    if (options.offsets) return GatherApart(shape, address, Signed(options.offsets));
    if (!options.offset) return Run(shape, {}, address);
    return RunWithOffset(shape, address, Signed(options.offset));
  }

  Operands QueryLod(const ir::Instruction& instruction) {
    Instruction shape = Shape(Opcode::image_get_lod);
    shape.channels = 3;
    shape.flags = kNeedsHelpers;
    Operands coordinates = DwordsOf(stage_[instruction.args[1]]);
    coordinates.resize(Axes() + (shape_.arrayed ? 1 : 0), Immediate(0));
    Operands gradients;
    return Run(shape, {}, Coordinates(coordinates, gradients));
  }

  Operands Read(const ir::Instruction& instruction, std::string_view name) {
    const ImageOptions options = ParseOptions(instruction, 2);
    Instruction shape = Shape(Opcode::image_load, name);
    if (shape_.sampled == 2 && !image_.is.read_only) shape.flags |= kMutable;
    if (image_.is.coherent || options.coherent) shape.flags |= kMutable | kCoherent;
    const Operands address = TexelAddress(instruction.args[1], options, shape);
    return Run(shape, {}, address);
  }

  void Write(const ir::Instruction& instruction) {
    Instruction shape = Shape(Opcode::image_store);
    const Operands address = TexelAddress(instruction.args[1], ParseOptions(instruction, 3), shape);
    Operands texel = DwordsOf(stage_[instruction.args[2]]);
    texel.resize(4, Immediate(0));
    Run(shape, build_.Collect(texel), address);
  }

  Operand Update(const ir::Instruction& texel_pointer, Atomic operation, Operand data) {
    Instruction shape = Shape(Opcode::image_atomic);
    shape.variant = static_cast<uint8_t>(operation);
    shape.channels = (1 << data.size) - 1;
    const Operands address =
        TexelAddress(texel_pointer.args[1], {.sample = texel_pointer.args[2]}, shape);
    return Run(shape, data, address)[0];
  }

  Operands QuerySize(Operand level) {
    if (shape_.dim == ir::Dim::Buffer) return {DescriptorDword(2)};
    Operands size = Run(Shape(Opcode::image_get_resinfo), {}, {level});
    const bool is_cube = shape_.dim == ir::Dim::Cube;
    if (is_cube) size[2] = Integers(build_, 32).Divide(size[2], Immediate(6)).low;
    size.resize((is_cube ? 2 : Axes()) + (shape_.arrayed ? 1 : 0));
    return size;
  }

  Operand QueryLevels() { return Run(Shape(Opcode::image_get_resinfo), {}, {Immediate(0)})[3]; }
  // A multisampled image has their logarithm for its last level.
  Operand QuerySamples() {
    return build_.ShiftLeft(Immediate(1), build_.Field(DescriptorDword(3), 16, 4));
  }

 private:
  void Follow(ir::Value handle, Place& place) {
    const ir::Instruction& instruction = stage_.module[handle];
    if (instruction.op == ir::Op::SampledImage) {
      Follow(instruction.args[0], place);
      Follow(instruction.args[1], sampler_.emplace());
      sampler_->non_uniform |= (instruction.flags & ir::kNonUniform) != 0;
    } else if (stage_.module[instruction.type].is_pointer()) {
      place = PlaceOf(stage_, handle);
      if (place.storage != ir::StorageClass::UniformConstant)
        stage_.Refuse("an image in a variable");
    } else if (instruction.op == ir::Op::Load || instruction.op == ir::Op::Image ||
               instruction.op == ir::Op::CopyObject) {
      Follow(instruction.args[0], place);
    } else {
      stage_.Refuse("an image that is chosen at run time, other than by an index");
    }
    place.non_uniform |= (instruction.flags & ir::kNonUniform) != 0;
  }

  uint32_t Axes() const {
    if (shape_.dim == ir::Dim::Dim1D || shape_.dim == ir::Dim::Buffer) return 1;
    return shape_.dim == ir::Dim::Dim3D || shape_.dim == ir::Dim::Cube ? 3 : 2;
  }

  ImageDimension Dimension() const {
    using enum ImageDimension;
    if (shape_.dim == ir::Dim::Cube) return shape_.sampled == 2 ? k2DArray : kCube;
    if (shape_.dim == ir::Dim::Dim3D) return k3D;
    if (shape_.dim == ir::Dim::Dim1D) return shape_.arrayed ? k1DArray : k1D;
    if (shape_.multisampled) return shape_.arrayed ? k2DMultisampledArray : k2DMultisampled;
    return shape_.arrayed ? k2DArray : k2D;
  }

  Instruction Shape(Opcode opcode, std::string_view name = {}) const {
    return {.opcode = opcode,
            .dimension = Dimension(),
            .channels = 15,
            .flags = name.starts_with("ImageSparse") ? uint16_t{kSparse} : uint16_t{0}};
  }

  Operands Signed(ir::Value value) {
    Operands lanes;
    const ir::Type type = stage_.module.types.WithoutArrays(stage_.module.TypeOf(value));
    for (const Number& lane : stage_[value]) {
      lanes.push_back(Integers(build_, stage_.BitsOf(type), true).Resize(lane, 32).low);
    }
    return lanes;
  }

  void Project(Operands& coordinates, Operand& reference) const {
    const Operand inverse = build_(Opcode::v_rcp_f32, {coordinates[Axes()]});
    for (Operand& coordinate : coordinates)
      coordinate = build_(Opcode::v_mul_f32, {coordinate, inverse});
    if (reference) reference = build_(Opcode::v_mul_f32, {reference, inverse});
  }

  Operands Coordinates(Operands given, Operands& gradients) const {
    given.resize(Axes() + (shape_.arrayed ? 1 : 0));
    if (shape_.arrayed) given.back() = build_(Opcode::v_rndne_f32, {given.back()});
    if (shape_.dim != ir::Dim::Cube) return given;
    return ProjectOntoCube(build_, std::span(given).first(3), shape_.arrayed ? given[3] : Operand{},
                           gradients);
  }

  // Bias, reference, gradients, coordinates, and the level or its lower bound.
  Operands SampleAddress(const ImageOptions& options, Operand reference, const Operands& given,
                         Instruction& shape) {
    Operands address;
    Operands gradients;
    if (options.bias) address.push_back(stage_.Dword(options.bias));
    if (reference) address.push_back(reference);
    for (const ir::Value gradient : {options.across, options.down}) {
      if (!gradient) continue;
      for (const Number& lane : stage_[gradient]) gradients.push_back(lane.low);
    }
    const Operands coordinates = Coordinates(given, gradients);
    address.insert(address.end(), gradients.begin(), gradients.end());
    address.insert(address.end(), coordinates.begin(), coordinates.end());

    const bool is_implicit =
        !options.lod && !options.across && (shape.opcode == Opcode::image_sample || options.bias);
    if (is_implicit) shape.flags |= kNeedsHelpers;
    if (is_implicit || options.across) {
      shape.variant = (options.bias     ? kBias
                       : options.across ? kGradients
                                        : 0) +
                      (options.min_lod ? kLodClamp : 0);
      if (options.min_lod) address.push_back(stage_.Dword(options.min_lod));
    } else if (options.lod && !stage_.Dword(options.lod).is(0)) {
      shape.variant = kExplicitLod;
      address.push_back(stage_.Dword(options.lod));
    } else {
      shape.variant = kLodZero;
    }
    if (reference) shape.variant |= kCompare;
    return address;
  }

  Operands RunWithOffset(Instruction shape, Operands address, std::span<const Operand> offset) {
    Operand packed = Immediate(0);
    for (uint32_t axis = 0; axis < offset.size(); ++axis) {
      packed = build_.BitOr(packed, build_.ShiftLeft(build_.BitAnd(offset[axis], Immediate(63)),
                                                     Immediate(8 * axis)));
    }
    if (!packed.is(0)) {
      shape.variant |= kTexelOffset;
      address.insert(address.begin(), packed);
    }
    return Run(shape, {}, address);
  }

  // Each offset gives the texel that a gather returns last. A residency code is 0 when resident.
  Operands GatherApart(const Instruction& shape, const Operands& address, const Operands& offsets) {
    Operands texels(shape.has(kSparse) ? 5 : 4, Immediate(0));
    for (size_t texel = 0; texel < 4; ++texel) {
      const Operands gathered =
          RunWithOffset(shape, address, std::span(offsets).subspan(2 * texel, 2));
      texels[texel] = gathered[3];
      if (shape.has(kSparse)) texels[4] = build_.BitOr(texels[4], gathered[4]);
    }
    return texels;
  }

  Operands TexelAddress(ir::Value coordinates, const ImageOptions& options, Instruction& shape) {
    Operands address = Signed(coordinates);
    address.resize(shape_.dim == ir::Dim::Cube ? 3 : Axes() + (shape_.arrayed ? 1 : 0));
    Operands offset = options.offset ? Signed(options.offset) : Operands{};
    if (shape_.dim == ir::Dim::SubpassData) {
      offset = {build_(Opcode::v_cvt_i32_f32, {build_.ReadInput(kPositionX)}),
                build_(Opcode::v_cvt_i32_f32, {build_.ReadInput(kPositionY)})};
    }
    for (size_t axis = 0; axis < offset.size(); ++axis)
      address[axis] = build_.Add(address[axis], offset[axis]);
    if (shape_.multisampled) {
      address.push_back(stage_.Index(options.sample));
    } else if (options.lod && !stage_.Index(options.lod).is(0)) {
      shape.opcode = RowAfter(shape.opcode, 1);
      address.push_back(stage_.Index(options.lod));
    }
    return address;
  }

  Operand DescriptorDword(uint32_t index) {
    return WithDescriptor(stage_, image_, 4 * index, 1, 1, false,
                          [](Operand dword) { return Operands{dword}; })[0];
  }

  Operands Run(const Instruction& shape, Operand data, const Operands& address) {
    if (shape.has(kNeedsHelpers) && stage_.module.stage != ir::Stage::kFragment) {
      stage_.Refuse("derivatives outside the fragment stage");
    }
    const bool writes = shape.has(kEffect);
    uint32_t size = shape.opcode == Opcode::image_gather4 ? 4 : std::popcount(shape.channels);
    if (writes && shape.opcode != Opcode::image_atomic) size = 0;
    // A texel that is not resident leaves its registers as they were.
    if (shape.has(kSparse)) data = build_.Collect(Operands(++size, Immediate(0)));
    const bool is_buffer = shape_.dim == ir::Dim::Buffer;
    const auto with_descriptors = [&](Operand image, Operand sampler) {
      Operands operands = {image, sampler, data};
      operands.insert(operands.end(), address.begin(), address.end());
      const Operand result =
          is_buffer ? AccessTexelBuffer(shape, operands, size) : build_.Emit(shape, operands, size);
      Operands dwords;
      for (uint32_t index = 0; index < size; ++index) dwords.push_back(result.Part(index));
      return dwords;
    };
    const auto access = [&] {
      return WithDescriptor(stage_, image_, 0, is_buffer ? 4 : 8, size, writes, [&](Operand image) {
        if (shape.opcode < Opcode::image_sample) return with_descriptors(image, {});
        const Place& sampler = sampler_ ? *sampler_ : image_;
        const uint32_t last = BindingOf(stage_, sampler).stride - kSmallDescriptorBytes;
        return WithDescriptor(stage_, sampler, last, 4, size, false,
                              [&](Operand dwords) { return with_descriptors(image, dwords); });
      });
    };
    return writes ? stage_.Without(Opcode::is_helper, size, access) : access();
  }

  Operand AccessTexelBuffer(const Instruction& image, const Operands& operands, uint32_t size) {
    if (image.has(kSparse)) stage_.Refuse("sparse texel buffers");
    const Opcode opcode = image.opcode == Opcode::image_atomic ? Opcode::atomic
                          : size == 0                          ? Opcode::store_format_xyzw
                                                               : Opcode::load_format_xyzw;
    return build_.Emit({.opcode = opcode,
                        .variant = image.variant,
                        .space = Space::kBuffer,
                        .flags = static_cast<uint16_t>(image.flags | kIndexed)},
                       {operands[kBase], operands[kFirstAddress], operands[kData], {}}, size);
  }

  Translation& stage_;
  Builder& build_;
  Place image_;
  std::optional<Place> sampler_;  // If it is separate.
  ir::ImageShape shape_;
};

std::optional<Operands> RunImageOperation(Translation& stage, const ir::Instruction& instruction,
                                          std::string_view name) {
  using enum ir::Op;
  ImageTranslator image(stage, instruction.args[0]);
  switch (instruction.op) {
    case ImageFetch:
    case ImageSparseFetch:
    case ImageRead:
    case ImageSparseRead:
      return image.Read(instruction, name);
    case ImageWrite:
      image.Write(instruction);
      return Operands{};
    case ImageQuerySize:
      return image.QuerySize(Immediate(0));
    case ImageQuerySizeLod:
      return image.QuerySize(stage.Index(instruction.args[1]));
    case ImageQueryLod:
      return image.QueryLod(instruction);
    case ImageQueryLevels:
      return Operands{image.QueryLevels()};
    case ImageQuerySamples:
      return Operands{image.QuerySamples()};
    default:
      if (!name.ends_with("plicitLod") && !name.ends_with("Gather")) return std::nullopt;
      if (stage.BitsOf(instruction.args[1]) != 32) stage.Refuse("16-bit texture coordinates");
      return image.Sample(instruction, name);
  }
}

}  // namespace

Operand EmitImageAtomic(Translation& stage, const ir::Instruction& texel_pointer, Atomic operation,
                        Operand data) {
  return ImageTranslator(stage, texel_pointer.args[0]).Update(texel_pointer, operation, data);
}

std::optional<Numbers> TranslateImage(Translation& stage, const ir::Instruction& instruction) {
  const std::string_view name = ir::Name(instruction.op);
  if (instruction.op == ir::Op::ImageSparseTexelsResident) {
    return Numbers{stage.build.Compare(kEqual, stage.Dword(instruction.args[0]), Immediate(0))};
  }
  if (!name.starts_with("Image")) return std::nullopt;
  std::optional<Operands> dwords = RunImageOperation(stage, instruction, name);
  if (!dwords) return std::nullopt;
  // SPIR-V has the residency code first, and the hardware last.
  if (name.starts_with("ImageSparse"))
    std::rotate(dwords->begin(), dwords->end() - 1, dwords->end());
  if (instruction.type) dwords->resize(stage.ScalarCount(instruction.type));
  return Numbers(dwords->begin(), dwords->end());
}

}  // namespace glsl_link::codegen::rdna
