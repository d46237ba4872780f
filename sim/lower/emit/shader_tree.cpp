// Address translation divides with signs, as brcc's did, so that it costs what it did on the card.

#include "sim/lower/emit/shader_tree.h"

#include "sim/ir/passes/fold_blocks.h"
#include "sim/ir/passes/simplify.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace brooksim::emit {
namespace {

using core::Access;
using core::Op;
using core::Term;
using core::Value;
using Terms = std::vector<Term>;
using Contents = BoundConstant::Contents;

constexpr unsigned words_per_slot = 4;

Term at_least(Term x, Term least) { return select(x < least, least, x); }
Term at_most(Term x, Term most) { return select(x < most, x, most); }
Term within(Term i, Term size) { return at_most(at_least(i, i.like(0)), size - 1); }

/// The column and the row of element `flat`.
Terms split_by(Term flat, Term width) {
  const Term row = lowering::divide_signed(Op::DivideUnsigned, flat, width);
  return {flat - row * width, row};
}

Term row_major(const Terms& point, const Terms& sizes) {
  Term flat = point.back();
  for (std::size_t axis = point.size() - 1; axis-- > 0;)
    flat = flat * sizes[axis] + point[axis];
  return flat;
}

/// A cell holds a whole word, of which a small integer keeps only the low bits.
Term narrowed(Term word, Scalar scalar) {
  if (size_of(scalar) >= 4)
    return word;
  const Term spare = word.like(32 - 8 * static_cast<int>(size_of(scalar)));
  return apply(is_unsigned(scalar) ? Op::ShiftRightUnsigned : Op::ShiftRightSigned, word << spare,
               spare);
}

/// stride * instanceInGroup().x + offset
struct GroupIndex {
  std::uint32_t stride, offset;
};

std::optional<GroupIndex> combined(Op op, GroupIndex a, GroupIndex b) {
  if (op == Op::Add)
    return GroupIndex{a.stride + b.stride, a.offset + b.offset};
  if (op == Op::Subtract)
    return GroupIndex{a.stride - b.stride, a.offset - b.offset};
  if (op == Op::Multiply && (a.stride == 0 || b.stride == 0))
    return GroupIndex{a.stride * b.offset + b.stride * a.offset, a.offset * b.offset};
  if (op == Op::ShiftLeft && b.stride == 0)
    return combined(Op::Multiply, a, {0, 1U << b.offset % 32});
  return std::nullopt;
}

/// The values that have that form.
std::map<Value, GroupIndex> find_group_indices(const core::Kernel& kernel) {
  std::map<Value, GroupIndex> found;
  for_each_statement(kernel.body, [&](const core::Stmt& stmt) {
    const auto* let = std::get_if<core::Let>(&stmt.node);
    if (!let || kernel.kind(let->result) != core::Kind::Int)
      return;
    std::optional<GroupIndex> index;
    if (const auto* literal = std::get_if<core::Literal>(&let->definition)) {
      index = {0, static_cast<std::uint32_t>(literal->bits)};
    } else if (std::holds_alternative<core::PositionInGroup>(let->definition)) {
      index = {1, 0};
    } else if (const auto* apply = std::get_if<core::Apply>(&let->definition)) {
      const auto [a, b, c] = apply->operands;
      if (found.contains(a) && found.contains(b))
        index = combined(apply->op, found[a], found[b]);
    }
    if (index)
      found.emplace(let->result, *index);
  });
  return found;
}

class AddressWriter {
public:
  AddressWriter(const Shader& shader, const Profile& profile, core::Kernel source)
      : shader_(shader), profile_(profile), source_(std::move(source)), builder_(tree_.kernel),
        replacements_(source_.values.size()) {
    core::Block body = std::exchange(source_.body, {});
    tree_.kernel = source_;
    source_.body = std::move(body);
    builder_.location = source_.location;
    if (source_.group_size > 0)
      group_indices_ = find_group_indices(source_);
  }

  ShaderTree write() && {
    bind_memories();
    bind_constants();
    find_position();
    const auto body = [&] { statements(source_.body); };
    if (skips_padding())
      builder_.branch(position_[2] < stream_sizes(std::nullopt)[2], body);
    else
      body();
    tree_.kernel = simplify(tree_.kernel);
    return std::move(tree_);
  }

private:
  using Parameter = std::optional<std::size_t>; ///< Empty for the first output.

  void bind_memories() {
    std::map<std::pair<std::size_t, std::size_t>, BoundStream> streams;
    for (const BoundStream& stream : shader_.bindings.streams)
      streams.emplace(std::pair(stream.parameter, stream.leaf), stream);
    const std::vector<std::size_t>& arrays = shader_.bindings.arrays;
    for (const core::MemoryInfo& memory : source_.memories) {
      if (memory.access == Access::Shared)
        continue;
      if (memory.access == Access::Scatter && memory.leaf > 0)
        throw Error(memory.location,
                    fmt::format("IL cannot scatter to '{}': a shader has one global buffer, and "
                                "each field of a struct would need its own",
                                shader_.kernel.parameters[memory.parameter]->name),
                    "scatter to a vector type");
      const auto stream = streams.find({memory.parameter, memory.leaf});
      const auto array = std::ranges::find(arrays, memory.parameter) - arrays.begin();
      const bool is_stream = stream != streams.end();
      tree_.memories.push_back(
          is_stream ? stream->second.binding
                    : Binding{Binding::Kind::Constant, static_cast<unsigned>(array)});
      passes_.push_back(is_stream ? stream->second.pass : 0);
    }
  }

  /// Lowering has a constant for each scalar of a Value, in the order of their slots. The depths of
  /// its gathers of rank 4, and the constants that fold_blocks() adds, are replaced.
  void bind_constants() {
    const Binding buffer = constant_buffer(shader_.bindings);
    std::vector<ShaderTree::ConstantPlace> added;
    std::size_t next_parameter = 0;
    const auto add_depths_before = [&](std::size_t end) {
      for (; next_parameter < end; ++next_parameter)
        if (has_four_axes(next_parameter)) {
          depths_[tree_.constants.size()] = next_parameter;
          tree_.constants.emplace_back();
        }
    };
    for (unsigned slot = 0; slot < shader_.bindings.constants.size(); ++slot) {
      const auto& [contents, parameter, leaf] = shader_.bindings.constants[slot];
      if (contents == Contents::Value) {
        add_depths_before(*parameter);
        const Numeric type = leaves(shader_.kernel.parameters[*parameter]->type)[leaf].type;
        for (unsigned i = 0; i < type.width; ++i)
          tree_.constants.push_back({buffer, slot, type.scalar == Scalar::Double ? 2 * i : i});
        continue;
      }
      const Parameter owner = contents == Contents::ReductionFactor ? std::nullopt : parameter;
      for (unsigned place = 0; place < words_per_slot; ++place) {
        slots_[{contents, owner}].push_back(builder_.add_constant(core::Kind::Int));
        added.push_back({buffer, slot, place});
      }
    }
    add_depths_before(shader_.kernel.parameters.size());
    first_factor_ = tree_.constants.size();
    tree_.constants.resize(source_.constants.size());
    tree_.constants.insert(tree_.constants.end(), added.begin(), added.end());
  }

  bool has_four_axes(std::size_t parameter) const {
    return shader_.kernel.parameters[parameter]->dimensions.size() == 4 &&
           std::ranges::count(shader_.bindings.arrays, parameter) == 0;
  }

  /// A stream of rank 4 shows as one of rank 3.
  Terms stream_sizes(Parameter parameter) {
    const Terms& shape = slots_.at({Contents::StreamShape, parameter});
    return {shape[0], shape[1], shape[2] * shape[3]};
  }

  Term texture_width(Parameter parameter) const {
    return slots_.at({Contents::BufferShape, parameter})[0];
  }

  void find_position() {
    const bool has_groups = source_.group_size > 0;
    const Term zero = builder_.integer(0);
    position_ = {builder_.position(0), has_groups ? zero : builder_.position(1), zero};
    if (!shader_.technique.translated)
      return;
    const Terms sizes = stream_sizes(std::nullopt);
    const Term flat =
        has_groups ? position_[0] : position_[1] * texture_width(std::nullopt) + position_[0];
    const Terms in_row = split_by(flat, sizes[0]), in_plane = split_by(in_row[1], sizes[1]);
    position_ = {in_row[0], in_plane[0], in_plane[1]};
  }

  /// The runtime launches whole rows of a translated stream. Only a scatter could tell.
  bool skips_padding() const {
    return shader_.technique.translated && source_.group_size == 0 &&
           !profile_.has(Quirk::PaddingInstances) &&
           std::ranges::count(source_.memories, Access::Scatter, &core::MemoryInfo::access) > 0;
  }

  void statements(const core::Block& block) {
    for (const core::Stmt& stmt : block) {
      builder_.location = stmt.location;
      if (const auto* branch = std::get_if<core::If>(&stmt.node))
        builder_.branch(
            replaced(branch->condition), [&] { statements(branch->then_block); },
            [&] { statements(branch->else_block); });
      else if (const auto* region = std::get_if<core::Region>(&stmt.node))
        builder_.append({core::Region{region->label, region->repeats,
                                      builder_.block([&] { statements(region->body); })},
                         stmt.location});
      else
        simple(stmt);
    }
  }

  Value replaced(Value value) const { return replacements_[index(value)].value_or(value); }

  void simple(core::Stmt stmt) {
    for_each_operand(stmt, [&](Value& value) { value = replaced(value); });
    if (const auto* load = std::get_if<core::Load>(&stmt.node))
      return read(*load);
    if (auto* store = std::get_if<core::Store>(&stmt.node))
      return write(std::move(*store));
    if (const auto* let = std::get_if<core::Let>(&stmt.node)) {
      replacements_[index(let->result)] = given(let->definition);
      if (replacements_[index(let->result)])
        return;
    }
    builder_.append(std::move(stmt));
  }

  /// The shader's own value for what an engine would be given.
  std::optional<Value> given(const core::Let::Definition& definition) {
    if (const auto* position = std::get_if<core::Position>(&definition))
      return position_[position->axis];
    const auto* constant = std::get_if<core::Constant>(&definition);
    // Without address translation every stream is flat.
    const bool is_flat = !shader_.technique.translated;
    if (const auto* size = std::get_if<core::Size>(&definition))
      return is_flat ? builder_.integer(1)
                     : stream_sizes(source_.memories[index(size->memory)].parameter)[size->axis];
    if (constant && depths_.contains(constant->slot))
      return is_flat ? builder_.integer(1)
                     : slots_.at({Contents::StreamShape, depths_[constant->slot]})[2];
    if (!constant || constant->slot < first_factor_)
      return std::nullopt;
    const std::size_t axis = constant->slot - first_factor_;
    const auto factor = slots_.find({Contents::ReductionFactor, std::nullopt});
    return factor != slots_.end() ? factor->second[axis]
                                  : builder_.integer(shader_.technique.factor[axis]);
  }

  Terms terms(const std::vector<Value>& values) {
    Terms result;
    for (const Value value : values)
      result.push_back(builder_.term(value));
    return result;
  }

  void read(const core::Load& load) {
    const core::MemoryInfo& memory = source_.memories[index(load.memory)];
    const Terms point = terms(load.coordinates);
    const Terms address = memory.access == Access::Shared    ? owner_and_offset(point[0])
                          : memory.access == Access::Scatter ? Terms{cell(memory, point)}
                          : memory.access == Access::Input   ? own_texel(memory)
                          : tree_.memories[index(load.memory)].kind == Binding::Kind::Constant
                              ? Terms{array_slot(memory, point[0])}
                              : texel(memory, point);
    const Terms loaded = builder_.load(load.memory, {address.begin(), address.end()});

    for (std::size_t i = 0; i < loaded.size(); ++i)
      replacements_[index(load.results[i])] =
          memory.access == Access::Scatter ? narrowed(loaded[i], memory.format.scalar) : loaded[i];
  }

  void write(core::Store store) {
    const core::MemoryInfo& memory = source_.memories[index(store.memory)];
    if (memory.access == Access::Scatter) {
      store.coordinates = {cell(memory, terms(store.coordinates))};
    } else if (memory.access == Access::Shared) {
      const std::optional<std::uint32_t> slot = own_slot(memory, store.coordinates[0]);
      if (!slot)
        return;
      store.coordinates = {builder_.integer(*slot * words_per_slot)};
    } else if (passes_[index(store.memory)] != shader_.pass) {
      return;
    }
    builder_.store(store.memory, std::move(store.coordinates), std::move(store.values));
  }

  /// An input with shapes of its own may be folded otherwise than the output.
  Terms own_texel(const core::MemoryInfo& memory) {
    if (!slots_.contains({Contents::StreamShape, memory.parameter}))
      return source_.group_size > 0 ? Terms{position_[0], position_[1]} : Terms{};
    const Terms sizes = stream_sizes(memory.parameter);
    Terms point;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
      point.push_back(at_most(position_[axis], sizes[axis] - 1));
    return split_by(row_major(point, sizes), texture_width(memory.parameter));
  }

  /// The sampler clamps to a texture, but knows nothing of the stream that is folded into it.
  Terms texel(const core::MemoryInfo& memory, Terms point) {
    if (!shader_.technique.translated || point.size() == 2)
      return {point[0], point.size() > 1 ? point[1] : point[0].like(0)};
    const Terms sizes = stream_sizes(memory.parameter);
    const bool wraps = profile_.has(Quirk::WrappingGather) && !has_four_axes(memory.parameter);
    if (!wraps && shader_.kernel.parameters[memory.parameter]->role == typed::Role::Gather)
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        point[axis] = within(point[axis], sizes[axis]);
    return split_by(row_major(point, sizes), texture_width(memory.parameter));
  }

  Term array_slot(const core::MemoryInfo& memory, Term i) {
    const typed::Variable& array = *shader_.kernel.parameters[memory.parameter];
    const Term first = within(i, builder_.integer(array_length(array))) *
                       static_cast<double>(leaves(array.type).size());
    return first + static_cast<double>(memory.leaf);
  }

  /// A stream of three axes is always translated, and brcc takes it to have the first output's
  /// shape.
  Term cell(const core::MemoryInfo& memory, const Terms& point) {
    if (point.size() == 2)
      return row_major(point, slots_.at({Contents::Pitch, memory.parameter}));
    return point.size() > 2 && shader_.technique.translated
               ? row_major(point, stream_sizes(std::nullopt))
               : point[0];
  }

  Terms owner_and_offset(Term i) {
    const std::uint32_t slots = shared_slots(shader_.kernel);
    if (slots == 1)
      return {i, i.like(0)};
    const Term owner = apply(Op::DivideUnsigned, i, i.like(slots));
    return {owner, (i - owner * slots) * words_per_slot};
  }

  /// Nothing for a store that lies outside the array, and so has no effect.
  std::optional<std::uint32_t> own_slot(const core::MemoryInfo& memory, Value i) const {
    const std::uint32_t slots = shared_slots(shader_.kernel);
    if (const auto known = group_indices_.find(i); known != group_indices_.end()) {
      const auto [stride, offset] = known->second;
      if (offset < slots && (stride == slots || source_.group_size == 1))
        return offset;
      if (stride == 0 && offset >= memory.shared_length)
        return std::nullopt;
    }
    throw Error(builder_.location,
                fmt::format("IL cannot make this store to '{}': on the chip an instance writes "
                            "only fixed slots of its own",
                            memory.name),
                fmt::format("write the subscript as {0} * instanceInGroup().x + k, with a literal "
                            "k below {0}",
                            slots));
  }

  const Shader& shader_;
  const Profile& profile_;
  core::Kernel source_;
  ShaderTree tree_;
  core::Builder builder_;
  std::vector<std::optional<Value>> replacements_; ///< By value of the source.
  std::vector<unsigned> passes_;                   ///< By memory: the pass that stores an Output.
  std::map<std::pair<Contents, Parameter>, Terms> slots_; ///< What the runtime adds to a call.
  std::size_t first_factor_ = 0;                          ///< Among the source's constants.
  std::map<std::size_t, std::size_t> depths_; ///< By constant: the gather whose size on z it is.
  std::map<Value, GroupIndex> group_indices_;
  Terms position_;
};

} // namespace

ShaderTree shader_tree(const Shader& shader, const Profile& profile) {
  if (shader.kernel.pushes())
    throw Error(shader.kernel.location,
                fmt::format("IL cannot push to the 'vout' of '{}': a shader's outputs have one "
                            "element for each pixel",
                            shader.kernel.name),
                "write to a scatter array");
  if (shader.kernel.discards && shader.kernel.group_size > 0)
    throw Error(shader.kernel.location,
                fmt::format("IL cannot 'discard' in '{}', which has groups", shader.kernel.name),
                "write 'return'");
  core::Kernel kernel = lower(shader.kernel, profile,
                              {.constant_arrays = shader.technique.constant_arrays,
                               .translated = shader.technique.translated,
                               .keeps_subscripts = true,
                               .fixed_as_floats = true,
                               .keeps_outputs = true});
  if (kernel.is_reduction)
    kernel = fold_blocks_by_axis(kernel, shader.technique.translated ? 3 : 2);
  ShaderTree tree = AddressWriter(shader, profile, simplify(kernel)).write();
  if (shader.kernel.discards)
    tree.discard = std::get<core::Region>(kernel.body.back().node).label;
  return tree;
}

std::uint32_t shared_slots(const typed::Kernel& kernel) {
  const auto array = std::ranges::find(kernel.locals, typed::Role::Shared, &typed::Variable::role);
  return array == kernel.locals.end() ? 0 : (*array)->dimensions[0] / kernel.group_size;
}

} // namespace brooksim::emit
