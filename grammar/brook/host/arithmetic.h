// C's arithmetic on Words, defined once for the checker, which folds constants, and for the
// interpreter, which builds a closure around each operation.
//
// Each `with_` function picks an operation by type and hands it to `use` as a stateless function
// object. What C leaves undefined comes out as on x86-64: signed overflow wraps, a shift count is
// taken modulo the width, and a float out of range converts to the most negative integer.
#pragma once

#include "grammar/brook/host/tree.h"

#include <bit>
#include <functional>
#include <limits>
#include <stdexcept>

namespace brooksim::host {

template <class T>
T from_word(Word word) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(word);
  else
    return static_cast<T>(word);
}

template <class T>
Word to_word(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<std::uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<Word>(value);
  else
    return static_cast<Word>(value); // NOLINT(bugprone-signed-char-misuse): the sign must extend.
}

/// Calls `use` with a zero of the C++ type that holds a promoted `kind`.
template <class Use>
auto with_promoted(Kind kind, Use use) {
  switch (kind) {
  case Kind::Int: return use(std::int32_t{});
  case Kind::UInt: return use(std::uint32_t{});
  case Kind::Long: return use(std::int64_t{});
  case Kind::Float: return use(float{});
  case Kind::Double: return use(double{});
  default: return use(Word{});
  }
}

/// Likewise for any scalar.
template <class Use>
auto with_scalar(Kind kind, Use use) {
  switch (kind) {
  case Kind::Char: return use(std::int8_t{});
  case Kind::Bool:
  case Kind::UChar: return use(std::uint8_t{});
  case Kind::Short: return use(std::int16_t{});
  case Kind::UShort: return use(std::uint16_t{});
  default: return with_promoted(kind, use);
  }
}

template <class To, class From>
To cast(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    if (std::is_same_v<To, Word> && value >= 0x1p63)
      return static_cast<To>(value < 0x1p64 ? static_cast<Word>(value) : 0);
    using Wide = std::conditional_t<sizeof(To) < 4 || std::is_same_v<To, std::int32_t>,
                                    std::int32_t, std::int64_t>;
    constexpr Wide lowest = std::numeric_limits<Wide>::min();
    const bool in_range = value > From{lowest} && value < -From{lowest};
    return static_cast<To>(in_range ? static_cast<Wide>(value) : lowest);
  } else {
    return static_cast<To>(value);
  }
}

template <class Use>
auto with_conversion(Kind from, Kind to, Use use) {
  const auto from_source = [&]<class From>(From) {
    if (to == Kind::Bool)
      return use([](Word a) -> Word { return from_word<From>(a) != 0; });
    return with_scalar(to, [&]<class To>(To) {
      return use([](Word a) { return to_word(cast<To>(from_word<From>(a))); });
    });
  };
  if (from == Kind::Float)
    return from_source(float{});
  if (from == Kind::Double)
    return from_source(double{});
  return from <= Kind::Long ? from_source(std::int64_t{}) : from_source(Word{});
}

inline Word convert_word(Word word, Kind from, Kind to) {
  return with_conversion(from, to, [word](auto conversion) { return conversion(word); });
}

template <class Use>
auto with_unary(UnaryOp op, Kind kind, Use use) {
  if (op == UnaryOp::LogicalNot)
    return use([](Word a) -> Word { return a == 0; });
  return with_promoted(kind, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>)
      return use([](Word a) { return to_word(-from_word<T>(a)); });
    else if (op == UnaryOp::Negate)
      return use([](Word a) { return to_word(static_cast<T>(-a)); });
    else
      return use([](Word a) { return to_word(static_cast<T>(~a)); });
  });
}

constexpr bool is_logical(BinaryOp op) { return op >= BinaryOp::LogicalAnd; }

constexpr bool is_comparison(BinaryOp op) {
  return op >= BinaryOp::Equal && op <= BinaryOp::GreaterEqual;
}

template <class T>
Word wrap(Word word) {
  return to_word(static_cast<T>(word));
}

/// `+`, `-` or `*`, which wrap around on integers.
template <class T, class Operation>
Word ring_operation(Word a, Word b) {
  if constexpr (std::is_floating_point_v<T>)
    return to_word(Operation{}(from_word<T>(a), from_word<T>(b)));
  else
    return wrap<T>(Operation{}(a, b));
}

template <class T, class Use>
auto with_operation(BinaryOp op, Use use) {
  using enum BinaryOp;
  // The checker lets only integers reach the operations that use this.
  using Integer = std::conditional_t<std::is_integral_v<T>, T, Word>;
  static constexpr auto get = from_word<T>;
  static constexpr auto integer = from_word<Integer>;
  static constexpr Word count_mask = sizeof(T) * 8 - 1;
  // The processor traps on the most negative number divided by -1.
  static constexpr auto is_minus_one = [](Word b) {
    return std::is_signed_v<Integer> && b == ~Word{0};
  };
  switch (op) {
  case Add: return use([](Word a, Word b) { return ring_operation<T, std::plus<>>(a, b); });
  case Subtract: return use([](Word a, Word b) { return ring_operation<T, std::minus<>>(a, b); });
  case Multiply:
    return use([](Word a, Word b) { return ring_operation<T, std::multiplies<>>(a, b); });
  case Divide:
    return use([](Word a, Word b) {
      return is_minus_one(b) ? wrap<Integer>(-a) : to_word(get(a) / get(b));
    });
  case Remainder:
    return use(
        [](Word a, Word b) { return is_minus_one(b) ? 0 : to_word(integer(a) % integer(b)); });
  case BitAnd: return use([](Word a, Word b) { return a & b; });
  case BitOr: return use([](Word a, Word b) { return a | b; });
  case BitXor: return use([](Word a, Word b) { return a ^ b; });
  case ShiftLeft: return use([](Word a, Word b) { return wrap<Integer>(a << (b & count_mask)); });
  case ShiftRight:
    return use([](Word a, Word b) { return to_word(integer(a) >> (b & count_mask)); });
  case Equal: return use([](Word a, Word b) -> Word { return get(a) == get(b); });
  case NotEqual: return use([](Word a, Word b) -> Word { return get(a) != get(b); });
  case Less: return use([](Word a, Word b) -> Word { return get(a) < get(b); });
  case LessEqual: return use([](Word a, Word b) -> Word { return get(a) <= get(b); });
  case Greater: return use([](Word a, Word b) -> Word { return get(a) > get(b); });
  case GreaterEqual: return use([](Word a, Word b) -> Word { return get(a) >= get(b); });
  case LogicalAnd:
  case LogicalOr: break;
  }
  throw std::logic_error("&& and || do not evaluate both operands");
}

/// Not for && and ||. The caller rules out an integer division by zero.
template <class Use>
auto with_binary(BinaryOp op, Kind kind, Use use) {
  return with_promoted(kind, [&]<class T>(T) { return with_operation<T>(op, use); });
}

inline bool is_integer_division(BinaryOp op, const Type* type) {
  return (op == BinaryOp::Divide || op == BinaryOp::Remainder) && type->is_integer();
}

} // namespace brooksim::host
