// Loads and stores. An object in memory has an address of the form `base + index * stride +
// offset`, so that `p[i].x` is one closure with one check.
#include "grammar/host/arithmetic.h"
#include "interp/host/compiler.h"

#include <utility>

namespace brooksim::host {

struct Compiler::Address {
  Code base, index;
  Word stride = 0, offset = 0;

  template <Access access>
  std::byte* bytes(const Memory& memory, Frame frame, std::size_t size, const Location& at) const {
    const Word start = base(frame);
    return memory.bytes<access>(start, start + index(frame) * stride + offset, size, at);
  }
};

namespace {

/// How a scalar of type T lies in memory. The machine is little-endian.
template <class T>
struct Plain {
  static constexpr std::size_t size = sizeof(T);

  Word read(const std::byte* bytes) const {
    T value;
    std::memcpy(&value, bytes, size);
    return to_word(value);
  }

  /// Returns what a read would now give.
  Word write(std::byte* bytes, Word word) const {
    std::memcpy(bytes, &word, size);
    return word;
  }
};

/// Likewise for a bit-field.
struct Packed {
  std::size_t size;
  BitRange bits;
  bool is_signed;

  Word read(const std::byte* bytes) const {
    Word unit = 0;
    std::memcpy(&unit, bytes, size);
    unit <<= 64 - bits.shift - bits.width;
    return is_signed ? to_word(from_word<std::int64_t>(unit) >> (64 - bits.width))
                     : unit >> (64 - bits.width);
  }

  Word write(std::byte* bytes, Word word) const {
    const Word mask = UINT64_MAX >> (64 - bits.width) << bits.shift;
    Word unit = 0;
    std::memcpy(&unit, bytes, size);
    unit = (unit & ~mask) | (word << bits.shift & mask);
    std::memcpy(bytes, &unit, size);
    return read(bytes);
  }
};

/// Only the size and the sign matter: a float is moved as an unsigned int.
template <class Use>
Code with_layout(const Type* type, BitRange bits, Use use) {
  const bool is_signed = type->is_signed();
  if (bits.width > 0)
    return use(Packed{size_of(type), bits, is_signed});
  switch (size_of(type)) {
  case 1: return is_signed ? use(Plain<std::int8_t>{}) : use(Plain<std::uint8_t>{});
  case 2: return is_signed ? use(Plain<std::int16_t>{}) : use(Plain<std::uint16_t>{});
  case 4: return is_signed ? use(Plain<std::int32_t>{}) : use(Plain<std::uint32_t>{});
  default: return use(Plain<Word>{});
  }
}

BitRange bits_of(const Expr& object) {
  const auto* member = object.as<Member>();
  return member ? member->bits : BitRange{};
}

} // namespace

std::optional<Slot> Compiler::slot_named(const Expr& expr) {
  const auto* name = expr.as<Name>();
  if (!name || !expr.type->is_scalar() || name->variable->is_static ||
      name->variable->address_taken)
    return std::nullopt;
  return slot_of(*name->variable);
}

Code Compiler::block_of(const Variable& variable) {
  return variable.is_static ? Code::constant(machine_.static_cell(variable))
                            : Code::slot(slot_of(variable));
}

Compiler::Address Compiler::address(const Expr& object) {
  if (const auto* name = object.as<Name>())
    return {block_of(*name->variable)};
  if (const auto* node = object.as<Dereference>())
    return target_of(*node->pointer);
  if (const auto* node = object.as<Temporary>())
    return {temporary(*node)};
  if (const auto* member = object.as<Member>()) {
    Address result = address(*member->object);
    result.offset += member->offset;
    return result;
  }
  return {value(object)}; // A string, a function, or a struct that is only a value.
}

Compiler::Address Compiler::target_of(const Expr& pointer) {
  if (const auto* node = pointer.as<AddressOf>())
    return address(*node->object);
  const auto* node = pointer.as<Offset>();
  if (!node)
    return {value(pointer)};

  Address result = target_of(*node->pointer);
  if (const auto* count = node->index->as<Constant>()) {
    result.offset += count->bits * to_word(node->stride);
    return result;
  }
  if (result.stride != 0)
    result = {materialize(std::move(result), node->pointer->location)};
  result.index = node->stride != 0 ? value(*node->index) : Code();
  result.stride = to_word(node->stride);
  return result;
}

Code Compiler::materialize(Address address, const Location& at) {
  if (address.stride == 0 && address.offset == 0)
    return std::move(address.base);
  return Code::closure([&memory = machine_.memory, address = std::move(address), &at](Frame frame) {
    const Word start = address.base(frame);
    return memory.advance(start, address.index(frame) * address.stride + address.offset, at);
  });
}

Code Compiler::pointer(const Expr& expr) { return materialize(target_of(expr), expr.location); }

Code Compiler::load(const Expr& object) {
  if (const std::optional<Slot> slot = slot_named(object))
    return Code::slot(*slot);
  const Location& at = object.location;
  Address from = address(object);
  if (!object.type->is_scalar())
    return materialize(std::move(from), at);
  return with_layout(object.type, bits_of(object), [&](auto layout) {
    return Code::closure(
        [&memory = machine_.memory, from = std::move(from), layout, &at](Frame frame) {
          return layout.read(from.bytes<Access::Read>(memory, frame, layout.size, at));
        });
  });
}

/// The value is computed first, since that may free the target.
Code Compiler::store(Address to, BitRange bits, const Expr& source, const Location& at) {
  Memory& memory = machine_.memory;
  if (!source.type->is_scalar())
    return Code::closure([&memory, from = value(source), to = materialize(std::move(to), at),
                          size = size_of(source.type), &at](Frame frame) {
      const Word original = from(frame);
      const Word copy = to(frame);
      memory.copy(copy, original, size, at);
      return copy;
    });
  return with_layout(source.type, bits, [&](auto layout) {
    return Code::closure(
        [&memory, from = value(source), to = std::move(to), layout, &at](Frame frame) {
          const Word word = from(frame);
          return layout.write(to.bytes<Access::Write>(memory, frame, layout.size, at), word);
        });
  });
}

Code Compiler::assign(const Assign& node) {
  const Expr& target = *node.target;
  if (target.type->is(Kind::Stream))
    return sequence(store_stream(*target.as<Name>()->variable, *node.value), value(target));
  if (const std::optional<Slot> slot = slot_named(target))
    return Code::closure([slot = *slot, source = value(*node.value)](Frame frame) {
      return frame[slot] = source(frame);
    });
  return store(address(target), bits_of(target), *node.value, target.location);
}

Code Compiler::updated_value(const Update& node, Slot previous) {
  const Slot outer = std::exchange(previous_, previous);
  Code code = value(*node.value);
  previous_ = outer;
  return code;
}

Code Compiler::update(const Update& node) {
  const Expr& target = *node.target;
  const bool yields_previous = node.yields_previous;
  if (const std::optional<Slot> slot = slot_named(target))
    return Code::closure(
        [slot = *slot, next = updated_value(node, *slot), yields_previous](Frame frame) {
          const Word previous = frame[slot];
          frame[slot] = next(frame);
          return yields_previous ? previous : frame[slot];
        });

  const Slot previous = new_slot();
  return with_layout(target.type, bits_of(target), [&](auto layout) {
    return Code::closure([&memory = machine_.memory, place = address(target),
                          next = updated_value(node, previous), layout, previous, yields_previous,
                          &at = target.location](Frame frame) {
      std::byte* bytes = place.bytes<Access::Write>(memory, frame, layout.size, at);
      frame[previous] = layout.read(bytes);
      const Word stored = layout.write(bytes, next(frame));
      return yields_previous ? frame[previous] : stored;
    });
  });
}

Code Compiler::initialize(const Variable& variable, const Initializer& initializer) {
  std::vector<Code> stores;
  for (const InitialValue& item : initializer)
    stores.push_back(store({block_of(variable), {}, 0, item.offset}, item.bits, *item.value,
                           item.value->location));
  return Code::closure([stores = std::move(stores), block = block_of(variable)](Frame frame) {
    for (const Code& store : stores)
      store(frame);
    return block(frame);
  });
}

Code Compiler::temporary(const Temporary& node) {
  const Variable& variable = *node.variable;
  if (variable.is_static)
    return initialize(variable, node.initializer);
  return sequence(scratch(new_local("", variable.location, variable.type, slot_of(variable))),
                  initialize(variable, node.initializer));
}

Code Compiler::scratch(const Local& local) {
  return Code::closure([&machine = machine_, &local, size = size_of(local.type)](Frame frame) {
    if (frame[local.slot] == 0)
      machine.create(local, frame, size);
    return frame[local.slot];
  });
}

} // namespace brooksim::host
