// What an instruction of IL reads and writes: registers with their swizzles and modifiers, and
// memory. An indexed array lies in scratch memory.
#include "sim/cost/select/selector.h"

#include <stdexcept>

namespace brooksim::cost {
namespace {

Operand fixed_word(il::Pick pick) { return real(pick == il::Pick::One ? 1 : 0); }

} // namespace

void Selector::execute(const il::Instruction& instruction) {
  const il::Controls& controls = instruction.controls;
  if (instruction.opcode == il::Opcode::Fence) {
    if (shader_.is_compute)
      builder_.perform({Opcode::Barrier});
    return;
  }
  const auto& [to, mask] = instruction.destination;
  std::vector<Vector> sources;
  sources.reserve(instruction.sources.size() + 1);
  for (const il::Source& source : instruction.sources)
    sources.push_back(read(source));
  if (instruction.opcode == il::Opcode::Cmov)
    sources.push_back(read(to));

  const bool stores = to.file == il::File::Memory;
  std::optional<Vector> moved;
  if (instruction.opcode >= il::Opcode::Sample)
    moved = stores ? sources.back() : read_memory(instruction, sources[0]);
  Vector results;
  for (unsigned place = 0; place < il::place_count; ++place)
    if (mask[place] == il::Pick::Zero || mask[place] == il::Pick::One)
      results[place] = fixed_word(mask[place]);
    else if (mask[place] != il::Pick::Keep)
      results[place] = moved ? emit_.scaled((*moved)[place], controls.scale, controls.saturate)
                             : select_place(builder_, emit_, instruction, sources, place);
  if (stores)
    write_memory(instruction, sources[0], results);
  else
    write(to, results);
}

Vector Selector::read(const il::Source& source) {
  const il::Modifiers& modifiers = source.modifiers;
  const Vector whole = read(source.from);
  Vector words;
  for (unsigned place = 0; place < il::place_count; ++place) {
    const il::Pick pick = source.swizzle[place];
    Operand& word = words[place];
    word = pick <= il::Pick::W ? whole[static_cast<unsigned>(pick)] : fixed_word(pick);
    if (modifiers.invert)
      word = emit_(Opcode::Add, real(1), negated(word));
    if (modifiers.bias)
      word = emit_(Opcode::Add, word, real(-0.5F));
    word = emit_.scaled(word, modifiers.x2 ? 2 : 1, false);
    if (modifiers.sign)
      word = emit_.sign(word);
  }
  for (unsigned place = 0; place < il::place_count; ++place) {
    Operand& word = words[place];
    if (source.type == il::Type::Int) {
      word = modifiers.negate[place] ? emit_(Opcode::SubInt, integer(0), word) : word;
    } else if (source.type != il::Type::Double || place % 2 == 1) {
      word = place < modifiers.divisor ? emit_.divide(word, words[modifiers.divisor]) : word;
      word = modifiers.abs ? absolute(word) : word;
      word = emit_.scaled(modifiers.negate[place] ? negated(word) : word, 1, modifiers.clamp);
    }
  }
  return words;
}

Vector Selector::read(const il::Register& from) {
  const auto tabulate = [](const auto& word) { return Vector{word(0), word(1), word(2), word(3)}; };
  using enum il::File;
  switch (from.file) {
  case Temporary:
  case Output:
    return tabulate([&](unsigned place) { return words_.read({from.file, from.number, place}); });
  case Literal: return tabulate([&](unsigned place) { return integer(from.literal[place]); });
  case Constant: {
    const Operand index = index_of(from);
    if (!index.is(Operand::Kind::Literal) ||
        index.number >= shader_.constant_buffers.at(from.number))
      return fetch(Opcode::ReadConstant, {index}, {.resource = from.number});
    return tabulate([&](std::uint8_t place) {
      return Operand{Operand::Kind::Constant, index.number, place,
                     static_cast<std::uint8_t>(from.number)};
    });
  }
  case Array: return fetch(Opcode::ReadScratch, {index_of(from)}, {.resource = from.number});
  case Global: return fetch(Opcode::ReadGlobal, {index_of(from)});
  case Position: {
    const std::vector<Operand> centre = builder_.preloaded(Position);
    return {centre[0], centre[1], real(0), real(1)};
  }
  case ObjectIndex:
  case AbsoluteThreadFlat:
  case ThreadInGroupFlat:
  case GroupFlat: return tabulate([&](unsigned) { return builder_.preloaded(from.file)[0]; });
  case AbsoluteThread:
  case ThreadInGroup:
  case Group:
    return tabulate([&](unsigned place) {
      return place < 3 ? builder_.preloaded(from.file)[place] : integer(0);
    });
  case Memory: break;
  }
  throw std::logic_error("the register cannot be read");
}

Operand Selector::index_of(const il::Register& indexed) {
  return emit_(Opcode::AddInt, indexed.index ? read(*indexed.index)[0] : integer(0),
               integer(indexed.offset));
}

void Selector::write(const il::Register& to, const Vector& words) {
  if (to.file == il::File::Global)
    return store(Opcode::WriteGlobal, words, index_of(to));
  if (to.file == il::File::Array)
    return store(Opcode::WriteScratch, words, index_of(to), {.resource = to.number});
  for (unsigned place = 0; place < il::place_count; ++place)
    if (!words[place].is(Operand::Kind::None))
      words_.write({to.file, to.number, place}, words[place]);
}

/// Repeated fetches are merged, unless the shader may have changed the memory.
Vector Selector::fetch(Opcode opcode, std::vector<Operand> address, const Controls& controls) {
  const Space space = describe(opcode).space;
  const bool is_constant =
      space == Space::None ||
      (space == Space::Linear && !(shader_.uav ? shader_.uav : shader_.global)->is_written);
  Instruction instruction{opcode, std::move(address), controls};
  const std::vector<Operand> words = is_constant
                                         ? builder_.compute(std::move(instruction), any_channels)
                                         : builder_.perform(std::move(instruction), channel_count);
  return {words[0], words[1], words[2], words[3]};
}

Vector Selector::read_memory(const il::Instruction& instruction, const Vector& address) {
  const il::Controls& given = instruction.controls;
  if (instruction.opcode == il::Opcode::LdsReadVec)
    return fetch(Opcode::ReadShared, {address[0], address[1]}, {.exchanges = given.exchanges});
  if (instruction.opcode == il::Opcode::UavRawLoad ||
      instruction.opcode == il::Opcode::UavStructLoad)
    return fetch(Opcode::ReadUav, {uav_address(address)});
  if (instruction.opcode != il::Opcode::ResInfo)
    return fetch(instruction.opcode == il::Opcode::Sample ? Opcode::Sample : Opcode::Load,
                 {address.begin(), address.begin() + shader_.textures.at(given.resource).axes},
                 {.resource = given.resource, .texel_offset = given.texel_offset});
  Vector size = fetch(Opcode::TextureSize, {}, {.resource = given.resource});
  for (Operand& word : size)
    word = given.as_integers ? word : emit_(Opcode::IntToFloat, word);
  return size;
}

void Selector::write_memory(const il::Instruction& instruction, const Vector& address,
                            const Vector& words) {
  if (instruction.opcode != il::Opcode::LdsWriteVec)
    return store(Opcode::WriteUav, words, uav_address(address));
  store(Opcode::WriteShared, words, std::nullopt,
        {.resource = instruction.controls.lds_offset,
         .is_absolute = instruction.controls.is_absolute.value_or(shader_.shared.is_absolute)});
}

void Selector::store(Opcode opcode, const Vector& words, std::optional<Operand> address,
                     const Controls& controls) {
  Instruction instruction{opcode, {words.begin(), words.end()}, controls};
  if (address)
    instruction.operands.push_back(*address);
  builder_.perform(std::move(instruction));
}

/// In words.
Operand Selector::uav_address(const Vector& address) {
  const auto in_words = [&](Operand bytes) {
    return emit_(Opcode::ShiftRightUint, bytes, integer(2));
  };
  if (shader_.uav->stride == 0)
    return in_words(address[0]);
  // An index so large that the product would wrap must stay out of range.
  const Word words = shader_.uav->stride / 4, far = (1U << 30) / words + 1;
  const Operand element =
      emit_(Opcode::MulLow, emit_(Opcode::MinUint, address[0], integer(far)), integer(words));
  return emit_(Opcode::AddInt, element, in_words(address[1]));
}

void Selector::export_outputs() {
  for (const auto& [number, location] : shader_.outputs) {
    Vector words;
    for (unsigned place = 0; place < il::place_count; ++place)
      if (const Words::Name name{il::File::Output, number, place}; words_.was_written(name))
        words[place] = words_.read(name);
    builder_.location = location;
    store(Opcode::WriteOutput, words, std::nullopt, {.resource = number});
  }
}

} // namespace brooksim::cost
