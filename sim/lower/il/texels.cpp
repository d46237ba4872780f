// A texel is first taken as a row of Ints, its *cells*: a double is two, and any other component
// one. Each place of the register then comes from one cell, or from a field of the only one.
#include "sim/lower/il/texels.h"

#include "sim/lower/il/arithmetic.h"

namespace brooksim::il {
namespace {

using Encoding = TexelFormat::Encoding;

struct BitField {
  unsigned shift, width;

  std::uint32_t largest() const { return (1U << width) - 1; }
};

/// Red, which is x, has the highest bits. None if the format is not packed.
std::optional<BitField> packed_field(Encoding encoding, unsigned place) {
  switch (encoding) {
  case Encoding::Rgb565: return std::array<BitField, 3>{{{11, 5}, {5, 6}, {0, 5}}}[place];
  case Encoding::Rgb555: return BitField{10 - 5 * place, 5};
  case Encoding::Rgb10: return BitField{20 - 10 * place, 10};
  case Encoding::Plain:
  case Encoding::Normalized:
  case Encoding::Half: break;
  }
  return std::nullopt;
}

/// The integer that stands for 1.0.
double normalized_one(Scalar scalar) {
  return static_cast<double>((1ULL << (8 * size_of(scalar) - (is_unsigned(scalar) ? 0 : 1))) - 1);
}

Expr from_normalized(Expr number, double one) {
  const Expr real = apply(Op::SignedToFloat, number);
  const Expr quotient = apply(Op::Quotient, real, real.like(one));
  return to_bits(select(quotient < -1, real.like(-1), quotient));
}

/// A NaN gives 0.
Expr to_normalized(Expr word, double one, bool is_signed) {
  const Expr x = from_bits(word);
  const Expr inside = select(x != x, x.like(0), clamped(x, x.like(is_signed ? -1 : 0), x.like(1)));
  return apply(Op::FloatToSigned, round_to_nearest(inside * one));
}

// A half has 13 bits less of fraction than a float, and its exponent's bias is 112 less.
constexpr std::uint32_t extra_fraction_bits = 13, rebias = 112 << 23;
constexpr std::uint32_t half_infinity = 0x7C00, float_infinity = 0x7F80'0000;

Expr from_half(Expr half) {
  const Expr magnitude = half & 0x7FFF, widened = magnitude << extra_fraction_bits;
  const Expr denormal = to_bits(apply(Op::SignedToFloat, magnitude) * 0x1p-24);
  return select(magnitude < 0x400, denormal,
                select(magnitude < half_infinity, widened + rebias, widened | float_infinity)) |
         (half & 0x8000) << 16;
}

/// To nearest even. Adding 1/2 rounds a small number to a multiple of 2^-24, as a denormal half is.
Expr to_half(Expr word) {
  constexpr std::uint32_t least_normal = 0x3880'0000, too_large = 0x4780'0000;
  const Expr magnitude = word & ~sign_bit;
  const Expr denormal = to_bits(from_bits(magnitude) + 0.5) - 0x3F00'0000;
  const Expr is_odd = shift_right(magnitude, extra_fraction_bits) & 1;
  const Expr normal = shift_right(magnitude - rebias + 0xFFF + is_odd, extra_fraction_bits);
  const Expr special =
      select(magnitude > float_infinity, word.like(0x7E00), word.like(half_infinity));
  return select(magnitude < least_normal, denormal,
                select(magnitude < too_large, normal, special)) |
         (shift_right(word, 16) & 0x8000);
}

std::vector<Expr> cells_of(const std::vector<Expr>& components) {
  std::vector<Expr> cells;
  for (const Expr component : components)
    if (component.kind() == Kind::Double)
      cells.insert(cells.end(), {apply(Op::LowWord, component), apply(Op::HighWord, component)});
    else
      cells.push_back(component.kind() == Kind::Float ? to_bits(component) : component);
  return cells;
}

std::vector<Expr> components_of(const std::vector<Expr>& cells, Scalar scalar) {
  std::vector<Expr> components;
  for (std::size_t i = 0; i < cells.size(); i += scalar == Scalar::Double ? 2 : 1)
    components.push_back(scalar == Scalar::Double  ? apply(Op::FromWords, cells[i], cells[i + 1])
                         : scalar == Scalar::Float ? from_bits(cells[i])
                                                   : cells[i]);
  return components;
}

} // namespace

unsigned places_in(TexelFormat format) {
  if (packed_field(format.encoding, 0))
    return 3;
  return format.storage.width * (format.storage.scalar == Scalar::Double ? 2 : 1);
}

Places<Expr> decode_texel(TexelFormat format, const std::vector<Expr>& components) {
  const Scalar scalar = format.storage.scalar;
  const std::vector<Expr> cells = cells_of(components);
  const Expr zero = cells[0].like(0);
  const bool gives_integers = format.encoding == Encoding::Plain && is_integer(scalar);
  Places<Expr> words{zero, zero, zero,
                     gives_integers ? zero.like(1) : to_bits(from_bits(zero).like(1))};
  for (unsigned place = 0; place < places_in(format); ++place)
    if (const std::optional<BitField> field = packed_field(format.encoding, place))
      words[place] =
          from_normalized(shift_right(cells[0], field->shift) & field->largest(), field->largest());
    else if (format.encoding == Encoding::Normalized)
      words[place] = from_normalized(cells[place], normalized_one(scalar));
    else
      words[place] = format.encoding == Encoding::Half ? from_half(cells[place]) : cells[place];
  return words;
}

std::vector<Expr> encode_texel(TexelFormat format, const std::vector<OutputWord>& words,
                               const std::vector<Expr>& old) {
  const Scalar scalar = format.storage.scalar;
  const bool is_packed = packed_field(format.encoding, 0).has_value();
  std::vector<Expr> cells = cells_of(old);
  cells.resize(is_packed ? 1 : words.size(), words[0].word.like(0));
  for (unsigned place = 0; place < words.size(); ++place) {
    Expr& cell = cells[is_packed ? 0 : place];
    Expr encoded = words[place].word;
    if (const std::optional<BitField> field = packed_field(format.encoding, place))
      encoded = (cell & ~(field->largest() << field->shift)) |
                to_normalized(encoded, field->largest(), false) << field->shift;
    else if (format.encoding == Encoding::Normalized)
      encoded = to_normalized(encoded, normalized_one(scalar), !is_unsigned(scalar));
    else if (format.encoding == Encoding::Half)
      encoded = to_half(encoded);
    cell = select(words[place].is_written, encoded, cell);
  }
  return components_of(cells, scalar);
}

} // namespace brooksim::il
