#include "codegen/source/hlsl_forms.h"

#include <span>
#include <vector>

#include "ir/builder.h"
#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

// `whole`, a vector or a matrix, with `part` where `indices` lead. It selects instead of indexing.
Value WithPart(Builder& builder, Value whole, std::span<const Value> indices, Value part) {
  if (indices.empty()) return part;
  Module& module = builder.module();
  const Type type = module.TypeOf(whole);
  const Value index = indices[0];
  std::vector<Value> parts;
  for (uint32_t number = 0; number < module.types.PartCount(type); ++number) {
    const Value old = builder.Extract(whole, {number});
    const Value is_named = builder.Emit(Op::IEqual, module.types.Bool(),
                                        {index, module.Scalar(module.TypeOf(index), number)});
    parts.push_back(
        builder.Emit(Op::Select, module.TypeOf(old),
                     {is_named, WithPart(builder, old, indices.subspan(1), part), old}));
  }
  return builder.Compose(type, parts);
}

// Stores all of a vector or a matrix that `store` indexes by a variable, and returns whether there
// is one. Memory that other invocations see is left alone, as they may own the other lanes.
bool StoreWhole(Builder& builder, const Instruction& store) {
  Module& module = builder.module();
  const StorageClass storage = module.StorageOf(store.args[0]);
  if (storage != StorageClass::Function && storage != StorageClass::Private &&
      storage != StorageClass::Output) {
    return false;
  }
  const Value root = RootOf(module, store.args[0]);
  const std::vector<Value> path = IndicesOf(module, store.args[0]);
  const std::span<const Value> indices = path;
  Type type = module.PointeeOf(root);
  for (size_t depth = 0; depth < indices.size(); ++depth) {
    const auto constant = module.BitsOf(indices[depth]);
    if (!constant && (module[type].is_vector() || module[type].is_matrix())) {
      const Value whole = builder.AccessChain(root, indices.first(depth));
      builder.Store(whole,
                    WithPart(builder, builder.Load(whole), indices.subspan(depth), store.args[1]));
      return true;
    }
    type = module.types.Part(type, static_cast<uint32_t>(constant.value_or(0)));
  }
  return false;
}

// Makes each case leave its switch by a break or a return.
class SwitchRewriter {
 public:
  SwitchRewriter(Module& module, Function& function, Value selection)
      : module_(module), function_(function), selection_(selection) {}

  // `outside` stands where the switch does, and gets it.
  void Run(Builder& outside) {
    for (Region& region : module_.construct(selection_).regions) RewriteExits(region);
    if (continues_) outside.Store(continues_, module_.Bool(false));
    outside.Append(selection_);
    if (!continues_) return;
    std::vector<Region>& arms = module_.construct(outside.If(outside.Load(continues_))).regions;
    Builder then(module_, arms[0].body);
    std::vector<Value> passed;
    for (const Value variable : passed_) passed.push_back(then.Load(variable));
    then.Emit(Op::Continue, {}, passed);
    Builder(module_, arms[1].body).Emit(Op::Yield, {});
  }

 private:
  Value AddLocal(Type type) {
    return function_.locals.emplace_back(module_.AddVariable(StorageClass::Function, type, {}));
  }

  // An inner switch has been rewritten already, and an inner loop has its own continues.
  void RewriteExits(Region& region) {
    for (const Value value : region.body) {
      if (module_[value].op != Op::If) continue;
      for (Region& nested : module_.construct(value).regions) RewriteExits(nested);
    }
    const Instruction& exit = module_[region.exit()];
    const bool discards = exit.op == Op::Kill || exit.op == Op::TerminateInvocation;
    if (!discards && exit.op != Op::Continue) return;
    region.body.pop_back();
    Builder builder(module_, region.body);
    if (discards) {
      builder.Emit(Op::DemoteToHelperInvocation, {});  // Which is all that HLSL's `discard` does.
      if (module_[function_.return_type].op == Op::TypeVoid) {
        builder.Emit(Op::Return, {});
      } else {
        builder.Emit(Op::ReturnValue, {}, {module_.Zero(function_.return_type)});
      }
      return;
    }
    StoreContinue(builder, exit);
    std::vector<Value> results;
    for (const Value result : module_.construct(selection_).results) {
      results.push_back(module_.Zero(module_.TypeOf(result)));
    }
    builder.Emit(Op::BreakSwitch, {}, results);
  }

  void StoreContinue(Builder& builder, const Instruction& exit) {
    if (!continues_) {
      continues_ = AddLocal(module_.types.Bool());
      for (const Value arg : exit.args) passed_.push_back(AddLocal(module_.TypeOf(arg)));
    }
    builder.Store(continues_, module_.Bool(true));
    for (size_t index = 0; index < passed_.size(); ++index) {
      builder.Store(passed_[index], exit.args[index]);
    }
  }

  Module& module_;
  Function& function_;
  Value selection_;
  Value continues_;            // A local that says whether a case asked for the loop's next round.
  std::vector<Value> passed_;  // Locals for what it passed to that round.
};

}  // namespace

void SnapInterpolationOffsets(Module& module) {
  if (!module.Has(Capability::InterpolationFunction)) return;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    if (module[value].op != Op::InterpolateAtOffset) return true;
    Value& offset = module[value].args[1];
    const Type type = module.TypeOf(offset);
    const auto splat = [&](float lane) { return module.Splat(type, module.Float(lane)); };
    offset = builder.Emit(Op::Floor, type, {builder.Emit(Op::FMul, type, {offset, splat(16)})});
    offset = builder.Emit(Op::FClamp, type, {offset, splat(-8), splat(7)});
    offset = builder.Emit(Op::ConvertFToS, module.types.Vector(module.types.Int(), 2), {offset});
    return true;
  });
}

void CopyAggregatesThatLeave(Module& module) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    if (!Is(module[value].op, kExit)) return true;
    for (Value& arg : module[value].args) {
      const Type type = module.TypeOf(arg);
      if (module[arg].op == Op::CompositeConstruct &&
          (module[type].is_struct() || module[type].is_array())) {
        arg = builder.Emit(Op::CopyObject, type, {arg});
      }
    }
    return true;
  });
}

void AvoidWhatFxcRefuses(Module& module) {
  for (const FunctionId id : module.functions) {
    RewriteInstructions(module, module[id].region, [&](Value value, Builder& builder) {
      const Instruction& instruction = module[value];
      const std::span<const Value> args = instruction.args;
      if (instruction.op == Op::Store) return !StoreWhole(builder, instruction);
      if (instruction.op == Op::VectorInsertDynamic) {
        module.Replace(value, WithPart(builder, args[0], args.subspan(2), args[1]));
        return false;
      }
      if (instruction.op != Op::Switch) return true;
      SwitchRewriter(module, module[id], value).Run(builder);
      return false;
    });
  }
  module.ResolveAliases();
}

}  // namespace glsl_link::codegen
