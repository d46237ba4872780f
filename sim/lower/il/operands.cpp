// An instruction: reads its sources, and writes its destination. An indexed array is so many
// registers, since the core tree has no private memory.
#include "sim/lower/il/arithmetic.h"
#include "sim/lower/il/fold.h"
#include "sim/lower/il/lowerer.h"

#include <fmt/format.h>

#include <stdexcept>

namespace brooksim::il {
namespace {

constexpr std::uint32_t float_one = 0x3F80'0000;

/// In elements. Up to here, a branch for each compiles as quickly as a select.
constexpr std::uint32_t max_branching_array = 64;

/// One axis of a number that counts through a box, x fastest.
Expr along_axis(Expr number, unsigned axis, Expr width, Expr height) {
  if (axis == 0)
    return apply(Op::RemainderUnsigned, number, width);
  return apply(axis == 1 ? Op::RemainderUnsigned : Op::DivideUnsigned,
               apply(Op::DivideUnsigned, number, width), height);
}

} // namespace

void Lowerer::execute(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Fence)
    return fence(instruction.controls.waits_for_group);
  const auto& [to, mask] = instruction.destination;
  const SourceWord word = [&](unsigned source, unsigned place) {
    return fetch(instruction.sources[source], place);
  };
  const bool stores = to.file == File::Memory;
  std::optional<Places<Expr>> loaded;
  if (instruction.opcode >= Opcode::Sample && !stores)
    loaded = read_memory(instruction);

  // All is read before anything is written.
  Results results;
  for (unsigned place = 0; place < place_count; ++place) {
    if (mask[place] == Pick::Zero || mask[place] == Pick::One)
      results[place] = emitter_.integer(mask[place] == Pick::One ? float_one : 0);
    else if (mask[place] != Pick::Keep)
      if (const std::optional<Expr> result = stores   ? fetch(instruction.sources.back(), place)
                                             : loaded ? (*loaded)[place]
                                                      : compute(instruction, place, word))
        results[place] = result_word(*result, place, instruction.controls);
  }
  if (stores)
    return write_memory(instruction, results);
  if (instruction.opcode != Opcode::Cmov)
    return assign(to, results);

  Places<Expr> conditions;
  for (unsigned place = 0; place < place_count; ++place)
    conditions[place] = mask[place] <= Pick::W ? float_operand(word(0, place)) != 0
                                               : emitter_.literal(Kind::Bool, 1);
  for (unsigned place = 0; place < place_count; ++place) {
    Results one;
    one[place] = results[place];
    if (one[place])
      branch(conditions[place], [&] { assign(instruction.destination.to, one); });
  }
}

Expr Lowerer::fetch(const Source& source, unsigned place) {
  return modified(source, place, [&](unsigned wanted) {
    const Pick pick = source.swizzle[wanted];
    return pick <= Pick::W ? word_of(source.from, static_cast<unsigned>(pick))
                           : emitter_.integer(pick == Pick::One ? float_one : 0);
  });
}

Expr Lowerer::word_of(const Register& from, unsigned place) {
  using enum ConstantSource::Kind;
  switch (from.file) {
  case File::Temporary: return registers_.read(from.number * place_count + place);
  case File::Literal: return emitter_.integer(from.literal[place]);
  case File::Constant: return constant_word(from, place);
  case File::Array: return array_element(from, place);
  case File::Global:
    if (!loaded_.contains(&from))
      loaded_.emplace(&from, load_linear(index_of(from)));
    return loaded_.at(&from)[place];
  case File::Position:
    return place < 2 ? to_bits(apply(Op::SignedToFloat, emitter_.position(place)) + 0.5)
                     : emitter_.integer(place == 3 ? float_one : 0);
  case File::ObjectIndex: {
    const Expr x = emitter_.position(0) - constant({DomainX});
    const Expr y = emitter_.position(1) - constant({DomainY});
    return y * constant({DomainWidth}) + x;
  }
  case File::AbsoluteThreadFlat: return emitter_.position(0);
  case File::ThreadInGroupFlat: return emitter_.position_in_group();
  case File::GroupFlat:
    return apply(Op::DivideUnsigned, emitter_.position(0),
                 emitter_.integer(result_.kernel.group_size));
  case File::AbsoluteThread:
  case File::ThreadInGroup:
  case File::Group: return place < 3 ? thread_word(from.file, place) : emitter_.integer(0);
  case File::Output:
  case File::Memory: break;
  }
  throw std::logic_error("the register cannot be read");
}

/// Of the registers that count threads or groups along each axis.
Expr Lowerer::thread_word(File file, unsigned axis) {
  const Extent& size = shader_.group_size;
  if (file == File::AbsoluteThread) {
    const Expr first = thread_word(File::Group, axis) * size[axis];
    return first + thread_word(File::ThreadInGroup, axis);
  }
  if (file == File::Group) {
    const Expr width = constant({ConstantSource::Kind::GridWidth});
    const Expr height = constant({ConstantSource::Kind::GridHeight});
    return along_axis(word_of({File::GroupFlat}, 0), axis, width, height);
  }
  if (size[axis] == 1)
    return emitter_.integer(0);
  if (size[axis] == volume(size))
    return emitter_.position_in_group();
  return along_axis(emitter_.position_in_group(), axis, emitter_.integer(size[0]),
                    emitter_.integer(size[1]));
}

Expr Lowerer::index_of(const Register& indexed) {
  const Expr offset = emitter_.integer(indexed.offset);
  return indexed.index ? fetch(*indexed.index, 0) + offset : offset;
}

/// A store to a long array selects a value for every element, since a branch for each is slow to
/// compile. The sanitizer's engine compiles nothing.
bool Lowerer::is_stored_whole(unsigned array) const {
  return shader_.arrays.at(array) > max_branching_array && !state_.mark_hazards;
}

/// An array that is stored whole would flood a trace, so it has no name. One more register after it
/// shows what is stored.
Word Lowerer::array_word(unsigned array, std::uint32_t slot, unsigned place) {
  if (!arrays_.contains(array)) {
    for (std::uint32_t next = 0; next < shader_.arrays.at(array); ++next)
      arrays_.try_emplace(
          array, registers_.add(is_stored_whole(array) ? "" : fmt::format("x{}[{}]", array, next)));
    arrays_.try_emplace(array, registers_.add(fmt::format("x{}[...]", array)));
    spend(0);
  }
  return arrays_.at(array) + slot * place_count + place;
}

/// An index outside the array reads its first element.
Expr Lowerer::array_element(const Register& from, unsigned place) {
  const Expr index = index_of(from);
  const std::uint32_t size = shader_.arrays.at(from.number);
  const auto element = [&](std::uint32_t slot) {
    return registers_.read(array_word(from.number, slot, place));
  };
  if (const std::optional<core::Bits> slot = index.literal())
    return element(*slot < size ? *slot : 0);
  spend(size);
  Expr chosen = element(0);
  for (std::uint32_t slot = 1; slot < size; ++slot)
    chosen = select(index == slot, element(slot), chosen);
  return chosen;
}

void Lowerer::write_register(Word first, const Results& results) {
  for (unsigned place = 0; place < place_count; ++place)
    if (results[place])
      registers_.write(first + place, *results[place]);
}

void Lowerer::assign(const Register& to, const Results& results) {
  if (to.file == File::Temporary) {
    write_register(to.number * place_count, results);
  } else if (to.file == File::Output) {
    write_register(outputs_.at(to.number).words, results);
    for (unsigned place = 0; place < place_count; ++place)
      if (results[place])
        registers_.write(outputs_.at(to.number).flags + place, emitter_.integer(1));
  } else if (to.file == File::Global) {
    store_linear(index_of(to), {results.begin(), results.end()});
  } else {
    assign_element(to.number, index_of(to), results);
  }
}

/// An index outside the array stores nothing.
void Lowerer::assign_element(unsigned array, Expr index, const Results& results) {
  const std::uint32_t size = shader_.arrays.at(array);
  if (is_stored_whole(array))
    write_register(array_word(array, size, 0), results);
  if (const std::optional<core::Bits> slot = index.literal()) {
    if (*slot < size)
      write_register(array_word(array, *slot, 0), results);
    return;
  }
  for (std::uint32_t slot = 0; slot < size; ++slot) {
    const Word first = array_word(array, slot, 0);
    if (!is_stored_whole(array)) {
      branch(index == slot, [&] { write_register(first, results); });
      continue;
    }
    for (unsigned place = 0; place < place_count; ++place)
      if (results[place])
        registers_.write(first + place,
                         select(index == slot, *results[place], registers_.read(first + place)));
  }
}

} // namespace brooksim::il
