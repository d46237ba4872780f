#include "sim/cost/evaluate.h"

#include "sim/chip/arithmetic.h"
#include "sim/ir/formula.h"
#include "sim/ir/primitives.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

using core::Bits;
using core::Kind;
using core::Op;
using core::Term;

/// Applies a function of up to three floats that `define` writes as a core tree.
Row by_definition(std::span<const Row> operands,
                  const std::function<Term(Term, Term, Term)>& define) {
  core::Kernel kernel;
  core::Builder builder(kernel);
  const Term a = builder.add_constant(Kind::Float), b = builder.add_constant(Kind::Float);
  const core::Value result = define(a, b, builder.add_constant(Kind::Float));
  core::Formula formula(std::move(kernel));
  Row results(operands[0].size());
  for (std::size_t lane = 0; lane < results.size(); ++lane) {
    std::array<Bits, 3> constants{};
    for (std::size_t i = 0; i < operands.size(); ++i)
      constants[i] = operands[i][lane];
    formula.evaluate(constants);
    results[lane] = formula[result];
  }
  return results;
}

Row intrinsic(Op op, std::span<const Row> operands) {
  return by_definition(operands,
                       [op](Term a, Term b, Term c) { return definition_of(op, a, b, c); });
}

Row of_turns(Term (*define)(Term), std::span<const Row> operands) {
  return by_definition(operands, [define](Term turns, Term, Term) { return define(turns); });
}

/// Applies a function of one, two or three words to each lane.
template <class Function>
Row each(std::span<const Row> operands, const Function& function) {
  Row results(operands[0].size());
  for (std::size_t lane = 0; lane < results.size(); ++lane)
    if constexpr (std::invocable<Function, Word>)
      results[lane] = function(operands[0][lane]);
    else if constexpr (std::invocable<Function, Word, Word>)
      results[lane] = function(operands[0][lane], operands[1][lane]);
    else
      results[lane] = function(operands[0][lane], operands[1][lane], operands[2][lane]);
  return results;
}

template <Op op, Kind kind = Kind::Float>
Row unary(std::span<const Row> operands) {
  return each(operands, [](Word a) { return core::primitive(op, kind, a, 0, 0); });
}

template <Op op, Kind kind = Kind::Float>
Row binary(std::span<const Row> operands) {
  return each(operands, [](Word a, Word b) { return core::primitive(op, kind, a, b, 0); });
}

float as_float(Word word) { return core::flushed(std::bit_cast<float>(word)); }
std::int32_t as_int(Word word) { return std::bit_cast<std::int32_t>(word); }
Word as_uint(Word word) { return word; }

template <auto read, class Relation>
Row comparison(std::span<const Row> operands, Relation holds, Word truth = all_ones) {
  return each(operands, [&](Word a, Word b) { return holds(read(a), read(b)) ? truth : 0; });
}

Row filled(std::size_t lanes, float number) { return Row(lanes, real(number).number); }
Row sum(Row a, Row b) { return binary<Op::Add>(std::array{std::move(a), std::move(b)}); }

Row product(std::span<const Row> operands, bool is_ieee) {
  return is_ieee ? binary<Op::Multiply>(operands) : intrinsic(Op::MultiplyLegacy, operands);
}

Row multiply_add(std::span<const Row> operands, bool is_ieee, Rounding rounding) {
  switch (rounding) {
  case Rounding::Twice: return sum(product(operands.first(2), is_ieee), operands[2]);
  case Rounding::Fused:
    return each(operands, [](Word a, Word b, Word c) {
      return core::evaluate(Op::Fma, Kind::Float, a, b, c);
    });
  case Rounding::Chip: break;
  }
  return is_ieee ? intrinsic(Op::MultiplyAdd, operands)
                 : intrinsic(Op::MultiplyAddLegacy, operands);
}

Row dot_product(std::span<const Row> operands, bool is_ieee) {
  Row total = product(operands.first(2), is_ieee);
  for (std::size_t term = 2; term < operands.size(); term += 2)
    total = sum(std::move(total), product(operands.subspan(term, 2), is_ieee));
  return total;
}

/// For a function that has a pole at zero, where its sign is that of `direction`.
Row with_pole(Row results, const Row& operand, il::ZeroOp zero_op, float direction) {
  const float pole =
      zero_op == il::ZeroOp::Zero ? 0 : direction * std::numeric_limits<float>::max();
  for (std::size_t lane = 0; lane < results.size() && zero_op != il::ZeroOp::Infinity; ++lane)
    if (as_float(operand[lane]) == 0)
      results[lane] = real(pole).number;
  return results;
}

/// Applies a function of three doubles to each lane. It gives as many words as it has results.
template <class Function>
Row each_double(std::span<const Row> operands, const Function& function) {
  const std::size_t lanes = operands[0].size();
  Row results(3 * lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    std::array<Bits, 3> doubles{};
    for (std::size_t i = 0; i < operands.size(); ++i)
      doubles[i / 2] |= Bits{operands[i][lane]} << (i % 2 * 32);
    const std::array<Word, 3> words = std::apply(function, doubles);
    for (std::size_t i = 0; i < words.size(); ++i)
      results[i * lanes + lane] = words[i];
  }
  return results;
}

double as_double(Bits bits) { return core::flushed(std::bit_cast<double>(bits)); }
std::array<Word, 3> words_of(Bits bits) {
  return {static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
}

template <Op op>
auto double_result(Bits a, Bits b, Bits /*unused*/) {
  return words_of(core::evaluate(op, Kind::Double, a, b));
}

template <class Relation>
auto double_mask(Bits a, Bits b, Bits /*unused*/) {
  return words_of(Relation{}(as_double(a), as_double(b)) ? all_ones : 0);
}

auto double_multiply_add(Bits a, Bits b, Bits c) {
  return double_result<Op::Add>(core::evaluate(Op::Multiply, Kind::Double, a, b), c, 0);
}

auto double_fraction(Bits a, Bits /*unused*/, Bits /*unused*/) {
  const double x = as_double(a);
  return words_of(core::canonical(std::min(x - (std::floor(x) + 0), 1 - 0x1p-53)));
}

auto double_scaled(Bits a, Bits power, Bits /*unused*/) {
  return words_of(core::canonical(std::ldexp(as_double(a), as_int(power))));
}

/// The exponent, and then the fraction.
std::array<Word, 3> double_taken_apart(Bits a, Bits /*unused*/, Bits /*unused*/) {
  int exponent = -1;
  const double x = as_double(a);
  const std::array fraction =
      words_of(std::isfinite(x) ? core::to_bits(std::frexp(x + 0, &exponent)) : core::double_nan);
  return {static_cast<Word>(exponent), fraction[0], fraction[1]};
}

auto widened(Bits twice, Bits /*unused*/, Bits /*unused*/) {
  return words_of(core::evaluate(Op::FloatToDouble, Kind::Float, twice >> 32));
}

Row unmodified(Opcode opcode, const Controls& controls, std::span<const Row> in) {
  using enum Opcode;
  constexpr Word one = real(1).number;
  const auto rounded = [&](float (*round)(float)) {
    return each(in, [&](Word a) { return core::canonical(round(as_float(a))); });
  };
  const auto choice = [&](auto holds) {
    return each(in, [&](Word a, Word b, Word c) {
      return core::canonical(as_float(holds(as_float(a), 0) ? b : c));
    });
  };
  switch (opcode) {
  case Mov: return in[0];
  case MovFloat: return unary<Op::Canonicalize>(in);
  case Add: return binary<Op::Add>(in);
  case Mul:
  case MulIeee: return product(in, opcode == MulIeee);
  case MulAdd:
  case MulAddIeee: return multiply_add(in, opcode == MulAddIeee, controls.rounding);
  case Min: return intrinsic(Op::Min, in);
  case Max: return intrinsic(Op::Max, in);
  case Floor: return unary<Op::Floor>(in);
  case Trunc: return unary<Op::Truncate>(in);
  case Ceil: return rounded([](float x) { return std::ceil(x); });
  case RoundEven: return rounded([](float x) { return std::nearbyint(x); });
  case Fract: return rounded([](float x) { return x - std::floor(x); });
  case Dot:
  case DotIeee: return dot_product(in, opcode == DotIeee);
  case SetE:
  case MaskE: return comparison<as_float>(in, std::equal_to{}, opcode == SetE ? one : all_ones);
  case SetNe:
  case MaskNe:
    return comparison<as_float>(in, std::not_equal_to{}, opcode == SetNe ? one : all_ones);
  case SetGt:
  case MaskGt: return comparison<as_float>(in, std::greater{}, opcode == SetGt ? one : all_ones);
  case SetGe:
  case MaskGe:
    return comparison<as_float>(in, std::greater_equal{}, opcode == SetGe ? one : all_ones);
  case CndE: return choice(std::equal_to<float>{});
  case CndGt: return choice(std::greater<float>{});
  case Recip: return with_pole(intrinsic(Op::Reciprocal, in), in[0], controls.zero_op, 1);
  case RecipSqrt: return with_pole(intrinsic(Op::Rsqrt, in), in[0], controls.zero_op, 1);
  case Log: return with_pole(intrinsic(Op::Log2, in), in[0], controls.zero_op, -1);
  case Sqrt: return unary<Op::Sqrt>(in);
  case Exp: return intrinsic(Op::Exp2, in);
  case Sin: return of_turns(sin_of_turns, in);
  case Cos: return of_turns(cos_of_turns, in);
  case Asin: return intrinsic(Op::Asin, in);
  case Acos: return intrinsic(Op::Acos, in);
  case Atan: return intrinsic(Op::Atan, in);
  case FloatToInt: return unary<Op::FloatToSigned>(in);
  case FloatToUint: return unary<Op::FloatToUnsigned>(in);
  case IntToFloat: return unary<Op::SignedToFloat, Kind::Int>(in);
  case UintToFloat: return unary<Op::UnsignedToFloat, Kind::Int>(in);

  case AddInt: return each(in, std::plus<Word>{});
  case SubInt: return each(in, std::minus<Word>{});
  case And: return each(in, std::bit_and<Word>{});
  case Or: return each(in, std::bit_or<Word>{});
  case Xor: return each(in, std::bit_xor<Word>{});
  case Not: return each(in, std::bit_not<Word>{});
  case ShiftLeft: return binary<Op::ShiftLeft, Kind::Int>(in);
  case ShiftRightInt: return binary<Op::ShiftRightSigned, Kind::Int>(in);
  case ShiftRightUint: return binary<Op::ShiftRightUnsigned, Kind::Int>(in);
  case MinInt: return each(in, [](Word a, Word b) { return as_int(a) < as_int(b) ? a : b; });
  case MaxInt: return each(in, [](Word a, Word b) { return as_int(a) < as_int(b) ? b : a; });
  case MinUint: return each(in, [](Word a, Word b) { return std::min(a, b); });
  case MaxUint: return each(in, [](Word a, Word b) { return std::max(a, b); });
  case MulLow: return each(in, std::multiplies<Word>{});
  case MulHighInt: return binary<Op::MultiplyHighSigned, Kind::Int>(in);
  case MulHighUint: return binary<Op::MultiplyHighUnsigned, Kind::Int>(in);
  case RecipUint: return each(in, [](Word a) { return a <= 1 ? all_ones : (Bits{1} << 32) / a; });
  case MaskEInt: return comparison<as_int>(in, std::equal_to{});
  case MaskNeInt: return comparison<as_int>(in, std::not_equal_to{});
  case MaskGtInt: return comparison<as_int>(in, std::greater{});
  case MaskGeInt: return comparison<as_int>(in, std::greater_equal{});
  case MaskGtUint: return comparison<as_uint>(in, std::greater{});
  case MaskGeUint: return comparison<as_uint>(in, std::greater_equal{});
  case CndEInt: return each(in, [](Word a, Word b, Word c) { return a == 0 ? b : c; });

  case Add64: return each_double(in, double_result<Op::Add>);
  case Mul64: return each_double(in, double_result<Op::Multiply>);
  case MulAdd64: return each_double(in, double_multiply_add);
  case Div64: return each_double(in, double_result<Op::Quotient>);
  case Fract64: return each_double(in, double_fraction);
  case Ldexp64: return each_double(in, double_scaled);
  case Frexp64: return each_double(in, double_taken_apart);
  case MaskE64: return each_double(in, double_mask<std::equal_to<>>);
  case MaskGt64: return each_double(in, double_mask<std::greater<>>);
  case MaskGe64: return each_double(in, double_mask<std::greater_equal<>>);
  case Narrow: return each_double(in, double_result<Op::DoubleToFloat>);
  case Widen:
    return each_double(in, widened);

    // clang-format off
  case Sample: case Load: case TextureSize: case ReadConstant: case ReadGlobal: case ReadUav: case ReadScratch:
  case ReadShared: case WriteOutput: case WriteGlobal: case WriteUav: case WriteScratch:
  case WriteShared: case Preload: case Barrier: break;
    // clang-format on
  }
  throw std::logic_error("not an instruction of the ALU");
}

} // namespace

Row evaluate(Opcode opcode, const Controls& controls, std::span<const Row> operands) {
  Row result = unmodified(opcode, controls, operands);
  const std::size_t lanes = result.size();
  if (controls.scale != 1)
    result = product(std::array{result, filled(lanes, controls.scale)}, true);
  if (controls.clamp)
    result = intrinsic(Op::Min, std::array{intrinsic(Op::Max, std::array{result, filled(lanes, 0)}),
                                           filled(lanes, 1)});
  return result;
}

unsigned effort_of(const Instruction& instruction) {
  using enum Opcode;
  constexpr std::array by_formula{Mul, MulAdd, Min, Max, Dot,  Recip, RecipSqrt,
                                  Exp, Log,    Sin, Cos, Asin, Acos,  Atan};
  const bool is_slow =
      instruction.unit() != Unit::Alu || describe(instruction.opcode).reads == Reads::Doubles ||
      std::ranges::count(by_formula, instruction.opcode) > 0 || instruction.controls.clamp ||
      (instruction.opcode == MulAddIeee && instruction.controls.rounding == Rounding::Chip);
  return is_slow ? 16 : 1;
}

} // namespace brooksim::cost
