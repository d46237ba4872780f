// Loads, stores and assignments, of variables in slots and of objects in memory.
#include "grammar/brook/host/arithmetic.h"
#include "interp/host/compiler.h"

#include <utility>

namespace brooksim::host {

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
Operand with_layout(const Type* type, BitRange bits, Use use) {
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

/// An Address whose rank is known to the C++ compiler.
template <std::size_t rank>
struct Ranked : Address {
  Word displacement(Frame frame) const {
    Word bytes = offset;
    for (std::size_t i = 0; i != rank; ++i)
      bytes += frame[indices[i].slot] * indices[i].stride;
    return bytes;
  }
};

template <class Use>
Operand with_rank(const Address& address, Use use) {
  switch (address.rank) {
  case 0: return use(Ranked<0>{address});
  case 1: return use(Ranked<1>{address});
  default: return use(Ranked<2>{address});
  }
}

/// Splits `i + 1` into `i` and 1. Unsigned arithmetic is left alone, since it may wrap on purpose.
std::pair<const Expr*, Word> split_index(const Expr& index) {
  const auto* sum = index.as<Binary>();
  const auto* known = sum && index.type->is_signed() ? sum->right->as<Constant>() : nullptr;
  if (!known || (sum->op != BinaryOp::Add && sum->op != BinaryOp::Subtract))
    return {&index, 0};
  return {sum->left.get(), sum->op == BinaryOp::Add ? known->bits : -known->bits};
}

BitRange bits_of(const Expr& object) {
  const auto* member = object.as<Member>();
  return member ? member->bits : BitRange{};
}

} // namespace

std::optional<Slot> RoutineCompiler::slot_named(const Expr& expr) {
  const auto* name = expr.as<Name>();
  if (!name || !expr.type->is_scalar() || name->variable->is_static ||
      name->variable->address_taken)
    return std::nullopt;
  return slot_of(*name->variable);
}

Operand RoutineCompiler::block_of(const Variable& variable) {
  return variable.is_static ? immediate(machine_.pointer_to(variable)) : Operand{slot_of(variable)};
}

Address RoutineCompiler::address(const Expr& object) {
  if (const auto* name = object.as<Name>())
    return {block_of(*name->variable)};
  if (const auto* node = object.as<Dereference>())
    return target_of(*node->pointer);
  if (const auto* node = object.as<Temporary>()) {
    const Variable& variable = *node->variable;
    if (!variable.is_static)
      new_block("", variable.location, variable.type, slot_of(variable));
    initialize(variable, node->initializer);
    return {block_of(variable)};
  }
  if (const auto* member = object.as<Member>()) {
    Address result = address(*member->object);
    result.offset += member->offset;
    return result;
  }
  return {value(object)}; // A string, a function, or a struct that is only a value.
}

Address RoutineCompiler::target_of(const Expr& pointer) {
  if (const auto* node = pointer.as<AddressOf>())
    return address(*node->object);
  const auto* node = pointer.as<Offset>();
  if (!node)
    return {value(pointer)};

  Address result = target_of(*node->pointer);
  if (result.rank == result.indices.size())
    result = {materialize(result, node->pointer->location)};
  const auto [varying, known] = split_index(*node->index);
  const Operand index = value(*varying);
  result.offset += (index.constant + known) * to_word(node->stride);
  if (index.slot != zero_slot)
    result.indices[result.rank++] = {index.slot, to_word(node->stride)};
  return result;
}

Operand RoutineCompiler::materialize(const Address& address, const Location& at) {
  if (address.rank == 0 && address.offset == 0)
    return address.base;
  return with_rank(address, [&](auto ranked) {
    return compute([&memory = machine_.memory, ranked, &at](Frame frame) {
      return memory.advance(ranked.base(frame), ranked.displacement(frame), at);
    });
  });
}

Operand RoutineCompiler::pointer(const Expr& expr) {
  return materialize(target_of(expr), expr.location);
}

Operand RoutineCompiler::load(const Expr& object) {
  const std::optional<Slot> slot = slot_named(object);
  return slot ? Operand{*slot} : load(address(object), object);
}

Operand RoutineCompiler::load(const Address& address, const Expr& object) {
  const Location& at = object.location;
  if (object.type->is(Kind::Stream))
    return load_stream(address.base, at);
  if (!object.type->is_scalar())
    return materialize(address, at);
  return with_layout(object.type, bits_of(object), [&](auto layout) {
    return with_rank(address, [&](auto from) {
      return compute([&memory = machine_.memory, from, layout, &at](Frame frame) {
        return layout.read(memory.bytes<Access::Read>(from.base(frame), from.displacement(frame),
                                                      layout.size, at));
      });
    });
  });
}

Operand RoutineCompiler::store(const Address& address, BitRange bits, const Type* type,
                               Operand source, const Location& at) {
  Memory& memory = machine_.memory;
  if (type->is(Kind::Stream)) {
    store_stream(address.base, source, at);
    return {};
  }
  if (!type->is_scalar()) {
    const Operand copy = materialize(address, at);
    perform([&memory, copy, source, size = size_of(type), &at](Frame frame) {
      memory.copy(copy(frame), source(frame), size, at);
    });
    return copy;
  }
  return with_layout(type, bits, [&](auto layout) {
    return with_rank(address, [&](auto to) {
      return compute([&memory, to, source, layout, &at](Frame frame) {
        return layout.write(
            memory.bytes<Access::Write>(to.base(frame), to.displacement(frame), layout.size, at),
            source(frame));
      });
    });
  });
}

Operand RoutineCompiler::assign(const Assign& node) {
  const Expr& target = *node.target;
  const Operand source = value(*node.value);
  if (const std::optional<Slot> slot = slot_named(target)) {
    set(*slot, source);
    return {*slot};
  }
  const Address place = address(target);
  const Operand stored = store(place, bits_of(target), target.type, source, target.location);
  return target.type->is(Kind::Stream) ? load(place, target) : stored;
}

Operand RoutineCompiler::update(const Update& node, bool yields_previous) {
  const Expr& target = *node.target;
  const std::optional<Slot> slot = slot_named(target);
  const Address place = slot ? Address{} : address(target);
  Operand previous = slot ? Operand{*slot} : load(place, target);
  if (slot && yields_previous)
    previous = compute(previous);

  const Operand outer = std::exchange(previous_, previous);
  Operand next = value(*node.value);
  previous_ = outer;
  if (slot)
    set(*slot, std::exchange(next, {*slot}));
  else
    next = store(place, bits_of(target), target.type, next, target.location);
  return yields_previous ? previous : next;
}

void RoutineCompiler::initialize(const Variable& variable, const Initializer& initializer) {
  const std::size_t spares = spares_in_use_;
  for (const auto& [offset, bits, item] : initializer) {
    store({block_of(variable), offset}, bits, item->type, value(*item), item->location);
    spares_in_use_ = spares;
  }
}

} // namespace brooksim::host
