// Textures, constant buffers, `g[]` and the UAV.
#include "sim/lower/il/fold.h"
#include "sim/lower/il/lowerer.h"
#include "sim/lower/il/texels.h"

#include <cmath>

namespace brooksim::il {
namespace {

/// What a constant outside its buffer reads as.
constexpr std::uint32_t missing_constant = 0x7FFF'FFFF;

Binding texture_of(const Instruction& instruction) {
  return {Binding::Kind::Input, instruction.controls.resource};
}

} // namespace

Places<Expr> Lowerer::read_memory(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Sample)
    return sample(instruction);
  if (instruction.opcode == Opcode::Load)
    return load_texel(instruction);
  if (instruction.opcode == Opcode::ResInfo)
    return texture_size(instruction);
  if (instruction.opcode == Opcode::LdsReadVec)
    return read_shared(instruction);
  const Expr address = uav_address(instruction);
  Places<Expr> words;
  for (unsigned place = 0; place < place_count; ++place)
    if (instruction.destination.mask[place] <= Pick::W)
      words[place] = load_linear(address + place)[0];
  return words;
}

void Lowerer::write_memory(const Instruction& instruction, const Results& results) {
  if (instruction.opcode == Opcode::LdsWriteVec)
    return write_shared(instruction, results);
  const Expr address = uav_address(instruction);
  for (unsigned place = 0; place < place_count; ++place)
    if (results[place])
      store_linear(address + place, {*results[place]});
}

/// A sample at the pixel's own position is an Input, like a stream of Brook+.
Places<Expr> Lowerer::sample(const Instruction& instruction) {
  const Binding binding = texture_of(instruction);
  const Texture& texture = shader_.textures.at(binding.number);
  const auto gather = [&] { return memory(binding, View::Texels, core::Access::Gather); };
  std::vector<core::Value> texel;
  for (unsigned axis = 0; axis < texture.axes; ++axis) {
    Expr coordinate = float_operand(fetch(instruction.sources[0], axis));
    if (texture.is_normalized)
      coordinate = coordinate * apply(Op::SignedToFloat, emitter_.size(gather(), axis));
    if (const float offset = instruction.controls.texel_offset[axis]; offset != 0)
      coordinate = coordinate + offset;
    texel.push_back(texel_at(coordinate));
  }

  const TexelFormat format = state_.formats.at(binding);
  if (shader_.is_compute ||
      texel != std::vector<core::Value>{emitter_.position(0), emitter_.position(1)})
    return decode_texel(format, emitter_.load(gather(), texel));
  std::vector<Expr>& own = own_texels_[binding.number];
  if (own.empty())
    own = emitter_.load_input(memory(binding, View::Texels, core::Access::Input));
  return decode_texel(format, own);
}

Places<Expr> Lowerer::load_texel(const Instruction& instruction) {
  const Binding binding = texture_of(instruction);
  const core::Memory gather = memory(binding, View::Texels, core::Access::Gather);
  std::vector<core::Value> texel;
  std::optional<Expr> is_inside;
  for (unsigned axis = 0; axis < shader_.textures.at(binding.number).axes; ++axis) {
    const Expr coordinate =
        fetch(instruction.sources[0], axis) + std::floor(instruction.controls.texel_offset[axis]);
    const Expr fits = apply(Op::LessUnsigned, coordinate, emitter_.size(gather, axis));
    is_inside = is_inside ? *is_inside & fits : fits;
    texel.push_back(coordinate);
  }
  Places<Expr> words = decode_texel(state_.formats.at(binding), emitter_.load(gather, texel));
  for (Expr& word : words)
    word = select(*is_inside, word, word.like(0));
  return words;
}

/// An axis that the declaration lacks counts as 0, and there is one level of detail.
Places<Expr> Lowerer::texture_size(const Instruction& instruction) {
  const Binding binding = texture_of(instruction);
  const Expr zero = emitter_.integer(0);
  Places<Expr> words{zero, zero, zero, zero.like(1)};
  for (unsigned axis = 0; axis < shader_.textures.at(binding.number).axes; ++axis)
    words[axis] = emitter_.size(memory(binding, View::Texels, core::Access::Gather), axis);
  if (!instruction.controls.as_integers)
    for (Expr& word : words)
      word = to_bits(apply(Op::SignedToFloat, word));
  return words;
}

Expr Lowerer::constant_word(const Register& from, unsigned place) {
  if (!loaded_.contains(&from)) {
    const Expr index = index_of(from);
    const std::uint32_t declared = shader_.constant_buffers.at(from.number);
    if (const std::optional<core::Bits> slot = index.literal())
      return *slot < declared ? constant({ConstantSource::Kind::Buffer, from.number,
                                          static_cast<unsigned>(*slot) * place_count + place})
                              : index.like(missing_constant);
    const core::Memory cells =
        memory({Binding::Kind::Constant, from.number}, View::Cells, core::Access::Gather);
    const Expr bound = emitter_.size(cells, 0);
    loaded_.emplace(&from,
                    load_or(cells, index, select(bound < declared, bound, bound.like(declared)),
                            missing_constant));
  }
  return loaded_.at(&from)[place];
}

/// The sanitizer takes a read outside a Gather for a sampler's harmless clamping, so it gets none.
core::Memory Lowerer::linear_memory() {
  const LinearMemory& linear = shader_.uav ? *shader_.uav : *shader_.global;
  return memory({shader_.uav ? Binding::Kind::Uav : Binding::Kind::Global, linear.number},
                shader_.uav ? View::Words : View::Cells,
                linear.is_written || state_.mark_hazards ? core::Access::Scatter
                                                         : core::Access::Gather);
}

/// In words.
Expr Lowerer::uav_address(const Instruction& instruction) {
  const Expr first = fetch(instruction.sources[0], 0);
  if (shader_.uav->stride == 0)
    return shift_right(first, 2);
  const std::uint32_t words = shader_.uav->stride / 4;
  const Expr address = first * words + shift_right(fetch(instruction.sources[0], 1), 2);
  // An index so large that the product would wrap must stay out of range.
  constexpr std::uint32_t far = 1U << 30;
  return select(apply(Op::LessUnsigned, first, emitter_.integer(far / words + 1)), address,
                first.like(far));
}

/// Each word is `fallback` unless the index is below `size`.
Places<Expr> Lowerer::load_or(core::Memory memory, Expr index, Expr size, std::uint32_t fallback) {
  const Expr is_inside = apply(Op::LessUnsigned, index, size);
  const std::vector<Expr> loaded = emitter_.load(memory, {index});
  Places<Expr> words;
  for (std::size_t place = 0; place < loaded.size(); ++place) {
    const Expr word = loaded[place];
    // The sanitizer reports a stray read only if its value is used, so for it the value cancels
    // out.
    words[place] = state_.mark_hazards ? word ^ select(is_inside, word.like(0), word ^ fallback)
                                       : select(is_inside, word, word.like(fallback));
  }
  return words;
}

Places<Expr> Lowerer::load_linear(Expr index) {
  const core::Memory linear = linear_memory();
  return load_or(linear, index, emitter_.size(linear, 0), 0);
}

void Lowerer::store_linear(Expr index, std::vector<std::optional<core::Value>> values) {
  const core::Memory linear = linear_memory();
  if (state_.mark_hazards)
    builder_.append({core::BoundsCheck{linear, {index}}, builder_.location});
  builder_.store(linear, {index}, std::move(values));
}

} // namespace brooksim::il
