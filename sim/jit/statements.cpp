#include "sim/jit/statements.h"

#include "base/match.h"
#include "sim/ir/analysis/idioms.h"
#include "sim/ir/analysis/neighbours.h"
#include "sim/jit/arithmetic.h"
#include "sim/jit/quotients.h"
#include "sim/jit/runs.h"
#include "sim/jit/traits.h"

namespace brooksim::jit {

using namespace core;

namespace {

/// For long kernels, since LLVM searches its pool of constants one by one.
Ref kept_in_memory(const Gang& gang, Ref constant) {
  const Ir& ir = gang.ir;
  gang.count(Path::LiteralInMemory);
  Ref global = LLVMAddGlobal(ir.module(), type_of(constant), "");
  LLVMSetInitializer(global, constant);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  return ir.load(type_of(constant), global);
}

/// As in `at + float2(1, 0)`. Adding zero changes only the sign of a zero, or flushes a denormal,
/// and no index shows that.
Value without_added_zero(const Variations& variations, Value real) {
  const auto* apply = variations.definition<Apply>(real);
  const bool adds = apply && (apply->op == Op::Add || apply->op == Op::Subtract);
  const auto* literal = adds ? variations.definition<Literal>(apply->operands[1]) : nullptr;
  return literal && literal->bits == 0 ? apply->operands[0] : real;
}

} // namespace

// A slot holds integers. Floats would let LLVM turn a branch into a min or max, which flush
// denormals. Without mask registers, Bools are kept as Gang::signs().
Slot::Slot(const Gang& gang, Kind kind, bool is_uniform, bool in_memory)
    : gang_(&gang), scalar_(gang.type(kind)), in_memory_(in_memory) {
  const Ir& ir = gang.ir;
  const bool stays_bool = kind == Kind::Bool && gang.target.has_mask_registers();
  IrType word = stays_bool ? ir.i1 : kind == Kind::Double ? ir.i64 : ir.i32;
  for (unsigned part = 0; part < (is_uniform ? 1 : gang.vectors); ++part)
    locals_.push_back(ir.local(is_uniform ? word : gang.vector_of(word)));
}

Lanes Slot::get() const {
  const Ir& ir = gang_->ir;
  Lanes value;
  for (Ref local : locals_) {
    Ref word = ir.get(local);
    LLVMSetVolatile(word, in_memory_);
    value.push_back(scalar_ == ir.i1 && scalar_of(word) != ir.i1
                        ? ir.compare(LLVMIntSLT, word, like(word, 0))
                        : ir.cast(LLVMBitCast, word, scalar_));
  }
  return value;
}

void Slot::set(const Lanes& value) const {
  const Ir& ir = gang_->ir;
  IrType word = LLVMGetAllocatedType(locals_[0]);
  const Lanes parts = LLVMGetTypeKind(word) == LLVMVectorTypeKind ? gang_->spread(value) : value;
  for (std::size_t part = 0; part < locals_.size(); ++part)
    ir.store(scalar_ == ir.i1 && type_of(parts[part]) != word ? gang_->signs(parts[part])
                                                              : bits_of(ir, parts[part]),
             locals_[part]);
}

void Slot::blend(const Lanes& mask, const Lanes& value) const {
  const auto select = [&](Ref a, Ref b, Ref c) {
    return emit_operation(*gang_, Op::Select, a, b, c);
  };
  set(gang_->map(select, mask, value, get()));
}

void Slot::clear() const {
  for (Ref local : locals_)
    gang_->ir.store(LLVMConstNull(LLVMGetAllocatedType(local)), local);
}

Statements::Statements(const Gang& gang, const Kernel& kernel, const Variations& variations,
                       const Specialization& specialization, const Surroundings& surroundings)
    : mask(gang, Kind::Bool, false), gang_(gang), ir_(gang.ir), kernel_(kernel),
      variations_(variations), specialization_(specialization), surroundings_(surroundings),
      staging_(gang), neighbours_(find_neighbours(kernel, variations)),
      values_(kernel.values.size()), variables_(kernel.variables.size()) {
  reset_mask();
}

Refs Statements::locals_of(Variable variable) const {
  const Locals& locals = *variables_[index(variable)];
  Refs all = locals.lanes.locals();
  if (locals.first)
    all.insert(all.end(), {locals.first, locals.holds});
  return all;
}

void Statements::emit(const Let& let) {
  const auto uniform = [](Ref scalar) { return Operand{{scalar}}; };
  values_[index(let.result)] = match(
      let.definition,
      [&](const Literal& literal) {
        if (specialization_.is_long && kernel_.kind(let.result) == Kind::Int &&
            literal.bits > UINT16_MAX)
          return uniform(kept_in_memory(gang_, ir_.int32(static_cast<std::int32_t>(literal.bits))));
        return uniform(emit_literal(gang_, kernel_.kind(let.result), literal.bits));
      },
      [&](const Apply& operation) { return apply(let.result, operation); },
      [&](const Read& source) { return read(source.variable); },
      [&](const Constant& constant) { return uniform(surroundings_.constants[constant.slot]); },
      [&](const Position& position) { return surroundings_.position[position.axis]; },
      [&](const PositionInGroup&) { return surroundings_.position_in_group; },
      [&](const Size& size) {
        return uniform(surroundings_.surfaces[index(size.memory)].extent[size.axis]);
      });
}

/// LLVM would find the rotation too, but only after tracing the known bits through both shifts,
/// which is slow in a long hash.
Lanes Statements::rotate(const Apply& left_shift) const {
  gang_.count(Path::Rotation);
  const Bits bits = variations_.definition<Literal>(left_shift.operands[1])->bits % 32;
  Ref distance = ir_.int32(static_cast<std::int64_t>(bits));
  // Without an instruction to rotate, LLVM shuffles whole bytes, and then decodes the shuffle anew
  // for each operation nearby. That would be a quarter of a long hash's compile.
  if (specialization_.is_long && bits % 8 == 0 && gang_.target.vectors != VectorSet::Avx512)
    distance = hidden(gang_, distance);
  return gang_.map([&](Ref x, Ref n) { return ir_.intrinsic("llvm.fshl", {x, x, n}); },
                   lanes(left_shift.operands[0]), Lanes{distance});
}

Operand Statements::apply(Value result, const Apply& apply) const {
  if (const Apply* shift = find_rotation(variations_, apply))
    return {rotate(*shift)};
  const auto operand = [&](unsigned i) -> const Operand& {
    return values_[index(apply.operands[std::min(i, arity(apply.op) - 1)])];
  };
  const Variation& variation = variations_[result];
  if (gang_.target.vectors == VectorSet::Avx512 && !variation.stride)
    if (const std::optional<Apply> extremum = find_extremum(variations_, apply))
      return {emit_extremum(gang_, extremum->op, lanes(extremum->operands[0]),
                            lanes(extremum->operands[1]))};
  if (specialization_.refines_quotients && apply.op == Op::Quotient &&
      kernel_.kind(result) == Kind::Double && !variation.is_uniform())
    return {emit_refined_quotient(gang_, operand(0).lanes, operand(1).lanes, live_lanes())};
  Operand value{
      gang_.map([&](Ref a, Ref b, Ref c) { return emit_operation(gang_, apply.op, a, b, c); },
                operand(0).lanes, operand(1).lanes, operand(2).lanes)};
  const bool is_whole =
      apply.op == Op::SignedToFloat || operand(0).progression || operand(1).progression;
  if (variation.is_strided() && apply.op == Op::Select)
    value.progression = select_progression(ir_, operand(0).lanes[0], *operand(1).progression,
                                           *operand(2).progression);
  else if (variation.is_strided() || (counts_in_integers() && variation.is_uniform() && is_whole &&
                                      keeps_whole(apply.op, kernel_.kind(result))))
    value.progression =
        emit_progression(gang_, apply.op, *variation.stride, operand(0), operand(1));
  else if (kernel_.kind(result) == Kind::Int)
    value.runs = emit_runs(gang_, apply.op, operand(0), operand(1));
  return value;
}

Lanes Statements::live_lanes() const {
  const bool is_unshuffled = std::ranges::any_of(surroundings_.surfaces, &Surface::is_unshuffled);
  return is_unshuffled ? gang_.first_lanes(ir_.int32(gang_.size())) : mask.get();
}

void Statements::emit(const Declare& declare) {
  const Variation& variation = variations_[declare.variable];
  const bool in_memory = kernel_.stays_in_memory(declare.variable);
  if (in_memory)
    gang_.count(Path::VariableInMemory);
  Locals locals{Slot(gang_, kernel_.kind(declare.variable), variation.is_uniform(), in_memory)};
  locals.lanes.clear();
  if (variation.is_strided() || (counts_in_integers() && variation.is_uniform() &&
                                 kernel_.kind(declare.variable) == Kind::Float)) {
    locals.first = ir_.local(ir_.i32);
    locals.holds = ir_.local(ir_.i1);
    ir_.store(ir_.int32(0), locals.first);
    ir_.store(ir_.truth(false), locals.holds);
  }
  variables_[index(declare.variable)] = locals;
}

Operand Statements::read(Variable variable) const {
  const Locals& locals = *variables_[index(variable)];
  Operand value{locals.lanes.get()};
  if (locals.first)
    value.progression = {ir_.get(locals.first), *variations_[variable].stride,
                         ir_.get(locals.holds)};
  return value;
}

void Statements::emit(const Write& write) {
  const Locals& locals = *variables_[index(write.variable)];
  const Operand& value = values_[index(write.value)];
  if (variations_.masked_writes.contains(&write))
    return locals.lanes.blend(mask.get(), value.lanes);
  locals.lanes.set(value.lanes);
  if (locals.first) {
    const Progression progression = progression_of(gang_, value);
    ir_.store(progression.first, locals.first);
    ir_.store(progression.holds, locals.holds);
  }
}

Coordinates Statements::coordinates(const std::vector<Value>& values) const {
  const auto operand_of = [&](Op op, Value value) {
    const auto* apply = variations_.definition<Apply>(value);
    return apply && apply->op == op ? std::optional(apply->operands[0]) : std::nullopt;
  };
  Coordinates result;
  if (values.empty())
    for (const Operand& position : surroundings_.position)
      result.push_back({position});
  for (const Value value : values) {
    result.push_back({values_[index(value)]});
    if (const std::optional<Value> real = operand_of(Op::FloatToSigned, value))
      result.back().real =
          lanes(without_added_zero(variations_, operand_of(Op::Floor, *real).value_or(*real)));
  }
  return result;
}

Ref Statements::stream_address(Memory memory) const {
  const auto& [x, y, z] = surroundings_.position;
  return address_at(ir_, surroundings_.surfaces[index(memory)],
                    {x.progression->first, y.lanes[0], z.lanes[0]});
}

Activity Statements::activity_of(const Load& load) const {
  return {mask.get(),
          surroundings_.count,
          loops > 0 ? surroundings_.bailout : nullptr,
          surroundings_.is_interior &&
              std::ranges::binary_search(specialization_.interior_loads, load.results[0]),
          specialization_.unrolls_gathers && is_scattered_gather(kernel_, variations_, load),
          specialization_.prefetching && loops > 0};
}

void Statements::emit(const Load& load) {
  const Surface& surface = surroundings_.surfaces[index(load.memory)];
  const bool is_stream = load.coordinates.empty() && specialization_.contained;
  if (is_stream && specialization_.prefetching)
    emit_prefetch(gang_, surface.format,
                  ir_.advance(stream_address(load.memory), surface.lookahead));
  const auto neighbour = neighbours_.find(&load);
  const std::vector<Lanes> components =
      is_stream
          ? emit_stream_load(gang_, surface, stream_address(load.memory))
          : emit_load(gang_, surface, coordinates(load.coordinates), activity_of(load), staging_,
                      neighbour == neighbours_.end() ? nullptr : &pairs_[neighbour->second]);
  for (std::size_t c = 0; c < components.size(); ++c)
    values_[index(load.results[c])] = {components[c]};
}

void Statements::emit(const Store& store) {
  const Surface& surface = surroundings_.surfaces[index(store.memory)];
  if (store.coordinates.empty() && specialization_.contained) {
    std::vector<Lanes> values;
    values.reserve(store.values.size());
    for (const std::optional<Value>& value : store.values)
      values.push_back(lanes(*value));
    return emit_stream_store(gang_, surface, stream_address(store.memory), std::move(values),
                             surroundings_.count, specialization_, staging_);
  }
  std::vector<std::optional<Lanes>> values;
  values.reserve(store.values.size());
  for (const std::optional<Value>& value : store.values)
    values.push_back(value ? std::optional(lanes(*value)) : std::nullopt);
  std::optional<Sink> sink;
  if (surroundings_.sink && kernel_.memories[index(store.memory)].access == Access::Scatter) {
    sink = surroundings_.sink;
    sink->memory = store.memory;
  }
  emit_store(gang_, surface, coordinates(store.coordinates), values,
             {mask.get(), surroundings_.count}, staging_, sink);
}

} // namespace brooksim::jit
