#include "sim/model/lowering/intrinsics.h"

#include <limits>

namespace brooksim::lowering {
namespace {

using core::Op;
using typed::BinaryOp;
using typed::Intrinsic;
using Terms = std::vector<Term>;

Term dot(const Terms& a, const Terms& b) {
  Term sum = a[0] * b[0];
  for (std::size_t i = 1; i < a.size(); ++i)
    sum = sum + a[i] * b[i];
  return sum;
}

Term sign(Term x) {
  const Term otherwise = select(x < 0, x.like(-1), x.like(0));
  return select(x > 0, x.like(1), otherwise);
}

/// Component `i` of the result, from float arguments.
Term on_floats(Intrinsic intrinsic, const std::vector<Terms>& arguments, std::size_t i) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Term x = arguments[0][i];
  const auto with_second = [&](Op op) { return apply(op, x, arguments[1][i]); };
  switch (intrinsic) {
  case Intrinsic::Abs: return apply(Op::Abs, x);
  case Intrinsic::Acos: return apply(Op::Acos, x);
  case Intrinsic::Asin: return apply(Op::Asin, x);
  case Intrinsic::Clamp: return apply(Op::Min, with_second(Op::Max), arguments[2][i]);
  case Intrinsic::Cos: return apply(Op::Cos, x);
  case Intrinsic::Cross: {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    return arguments[0][j] * arguments[1][k] - arguments[0][k] * arguments[1][j];
  }
  case Intrinsic::Exp: return apply(Op::Exp, x);
  case Intrinsic::Floor: return apply(Op::Floor, x);
  case Intrinsic::Fmod: return with_second(Op::Fmod);
  case Intrinsic::Frac: return x - apply(Op::Floor, x);
  case Intrinsic::IsFinite: return apply(Op::Abs, x) < infinity;
  case Intrinsic::IsInf: return apply(Op::Abs, x) == infinity;
  case Intrinsic::IsNan: return apply(Op::NotEqual, x, x);
  case Intrinsic::Lerp: return x + arguments[2][i] * (arguments[1][i] - x);
  case Intrinsic::Log: return apply(Op::Log, x);
  case Intrinsic::Max: return with_second(Op::Max);
  case Intrinsic::Min: return with_second(Op::Min);
  case Intrinsic::Normalize:
    return apply(Op::Divide, x, apply(Op::Sqrt, dot(arguments[0], arguments[0])));
  case Intrinsic::Pow: return with_second(Op::Pow);
  case Intrinsic::Round: return apply(Op::Floor, x + 0.5);
  case Intrinsic::Rsqrt: return apply(Op::Rsqrt, x);
  case Intrinsic::Sign: return sign(x);
  case Intrinsic::Sin: return apply(Op::Sin, x);
  default: return apply(Op::Sqrt, x);
  }
}

/// Component `i` of the result, if the intrinsic has an integer form.
std::optional<Term> on_integers(Intrinsic intrinsic, const std::vector<Terms>& arguments,
                                std::size_t i, bool is_unsigned) {
  const Op less = is_unsigned ? Op::LessUnsigned : Op::Less;
  const auto min = [&](Term a, Term b) { return select(apply(less, a, b), a, b); };
  const auto max = [&](Term a, Term b) { return select(apply(less, a, b), b, a); };
  const Term x = arguments[0][i];
  switch (intrinsic) {
  case Intrinsic::Abs: return is_unsigned ? x : select(x < 0, -x, x);
  case Intrinsic::Clamp: return min(max(x, arguments[1][i]), arguments[2][i]);
  case Intrinsic::Max: return max(x, arguments[1][i]);
  case Intrinsic::Min: return min(x, arguments[1][i]);
  default: return std::nullopt;
  }
}

/// Tells the sanitizer when computing in float loses something that a double would have kept.
void flag_cut_to_float(Context& context, Intrinsic intrinsic, Term argument, Term cut) {
  switch (intrinsic) {
  case Intrinsic::IsNan: return;
  case Intrinsic::IsFinite:
  case Intrinsic::IsInf:
    return context.cut_to_float([&] { return (argument - argument == 0) & (cut - cut != 0); });
  case Intrinsic::Sign: return context.cut_to_float([&] { return (argument != 0) & (cut == 0); });
  case Intrinsic::Abs:
  case Intrinsic::Clamp:
  case Intrinsic::Floor:
  case Intrinsic::Frac:
  case Intrinsic::Max:
  case Intrinsic::Min:
  case Intrinsic::Round:
    return context.cut_to_float([&] {
      const Term kept = apply(Op::FloatToDouble, cut);
      return (kept < argument) | (kept > argument);
    });
  default: // the result is rounded, even if the argument was not
    return context.cut_to_float();
  }
}

Numbers through_float(Context& context, Intrinsic intrinsic, const std::vector<Numbers>& arguments,
                      Scalar result) {
  std::vector<Terms> floats;
  for (const Numbers& argument : arguments) {
    floats.emplace_back();
    for (const Number& number : argument) {
      floats.back().push_back(settled(convert(context, number, Scalar::Float)));
      if (number.scalar == Scalar::Double)
        flag_cut_to_float(context, intrinsic, settled(number), floats.back().back());
    }
  }
  Numbers numbers;
  for (std::size_t i = 0; i < floats[0].size(); ++i)
    numbers.push_back(convert(context, {on_floats(intrinsic, floats, i), Scalar::Float}, result));
  return numbers;
}

} // namespace

Numbers call_intrinsic(Context& context, Intrinsic intrinsic, const std::vector<Numbers>& arguments,
                       Scalar result) {
  if (intrinsic == Intrinsic::All || intrinsic == Intrinsic::Any) {
    const BinaryOp op = intrinsic == Intrinsic::All ? BinaryOp::LogicalAnd : BinaryOp::LogicalOr;
    Number verdict{truth(arguments[0][0]), result};
    for (const Number& number : std::span(arguments[0]).subspan(1))
      verdict = binary(context, op, verdict, number);
    return {verdict};
  }

  const Scalar scalar = arguments[0][0].scalar;
  if (intrinsic != Intrinsic::Dot && !is_integer(scalar))
    return through_float(context, intrinsic, arguments, result);

  std::vector<Terms> terms(arguments.size());
  for (std::size_t k = 0; k < arguments.size(); ++k)
    for (const Number& number : arguments[k])
      terms[k].push_back(settled(number));
  if (intrinsic == Intrinsic::Dot)
    return {convert(context, {dot(terms[0], terms[1]), scalar}, result)};

  Numbers numbers;
  for (std::size_t i = 0; i < terms[0].size(); ++i) {
    std::optional<Quirk> mistake;
    for (const Numbers& argument : arguments)
      mistake = mistake ? mistake : argument[i].mistaken_for_int;
    const std::optional<Term> term =
        on_integers(intrinsic, terms, i, is_unsigned(scalar) && !mistake);
    if (!term)
      return through_float(context, intrinsic, arguments, result);
    if (mistake)
      context.hazard(*mistake, [&] { return *term != *on_integers(intrinsic, terms, i, true); });
    numbers.push_back({*term, result, mistake});
  }
  return numbers;
}

} // namespace brooksim::lowering
