#include "sim/lower/brook/intrinsics.h"

#include <limits>
#include <stdexcept>

namespace brooksim::lowering {
namespace {

using core::Op;
using typed::Intrinsic;
using Terms = std::vector<Term>;

Term dot(Emitter& emitter, const Terms& a, const Terms& b) {
  Term sum = product(emitter, a[0], b[0]);
  for (std::size_t i = 1; i < a.size(); ++i)
    sum = sum + product(emitter, a[i], b[i]);
  return sum;
}

Term sign(Term x) {
  const Term otherwise = select(x < 0, x.like(-1), x.like(0));
  return select(x > 0, x.like(1), otherwise);
}

/// Component `i` of the result, from float arguments.
Term on_floats(Emitter& emitter, Intrinsic intrinsic, const std::vector<Terms>& arguments,
               std::size_t i) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Term x = arguments[0][i];
  const auto with_second = [&](Op op) { return apply(op, x, arguments[1][i]); };
  switch (intrinsic) {
  case Intrinsic::Abs: return apply(Op::Abs, x);
  case Intrinsic::Acos: return apply(Op::Acos, x);
  case Intrinsic::Asin: return apply(Op::Asin, x);
  case Intrinsic::Atan: return apply(Op::Atan, x);
  case Intrinsic::Clamp: return apply(Op::Min, with_second(Op::Max), arguments[2][i]);
  case Intrinsic::Cos: return apply(Op::Cos, x);
  case Intrinsic::Cross: {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    const Term first = product(emitter, arguments[0][j], arguments[1][k]);
    return first - product(emitter, arguments[0][k], arguments[1][j]);
  }
  case Intrinsic::Exp: return apply(Op::Exp, x);
  case Intrinsic::Exp2: return apply(Op::Exp2, x);
  case Intrinsic::Floor: return apply(Op::Floor, x);
  case Intrinsic::Fmod: return with_second(Op::Fmod);
  case Intrinsic::Frac: return x - apply(Op::Floor, x);
  case Intrinsic::IsFinite: return apply(Op::Abs, x) < infinity;
  case Intrinsic::IsInf: return apply(Op::Abs, x) == infinity;
  case Intrinsic::IsNan: return apply(Op::NotEqual, x, x);
  case Intrinsic::Lerp: return x + product(emitter, arguments[2][i], arguments[1][i] - x);
  case Intrinsic::Log: return apply(Op::Log, x);
  case Intrinsic::Log2: return apply(Op::Log2, x);
  case Intrinsic::Max: return with_second(Op::Max);
  case Intrinsic::Min: return with_second(Op::Min);
  case Intrinsic::Normalize:
    return apply(Op::Divide, x, apply(Op::Sqrt, dot(emitter, arguments[0], arguments[0])));
  case Intrinsic::Pow: return with_second(Op::Pow);
  case Intrinsic::Round: return apply(Op::Floor, x + 0.5);
  case Intrinsic::Rsqrt: return apply(Op::Rsqrt, x);
  case Intrinsic::Sign: return sign(x);
  case Intrinsic::Sin: return apply(Op::Sin, x);
  case Intrinsic::Sqrt: return apply(Op::Sqrt, x);
  case Intrinsic::All:
  case Intrinsic::Any:
  case Intrinsic::Dot: break;
  }
  throw std::logic_error("the intrinsic does not work component by component");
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
  case Intrinsic::Min:
    return min(x, arguments[1][i]);
    // clang-format off
  case Intrinsic::Acos: case Intrinsic::All: case Intrinsic::Any: case Intrinsic::Asin:
  case Intrinsic::Cos: case Intrinsic::Cross: case Intrinsic::Dot: case Intrinsic::Exp:
  case Intrinsic::Floor: case Intrinsic::Fmod: case Intrinsic::Frac: case Intrinsic::IsFinite:
  case Intrinsic::IsInf: case Intrinsic::IsNan: case Intrinsic::Lerp: case Intrinsic::Log:
  case Intrinsic::Normalize: case Intrinsic::Pow: case Intrinsic::Round: case Intrinsic::Rsqrt:
  case Intrinsic::Sign: case Intrinsic::Sin: case Intrinsic::Sqrt: case Intrinsic::Atan:
  case Intrinsic::Exp2: case Intrinsic::Log2:
    // clang-format on
    break;
  }
  return std::nullopt;
}

/// Tells the sanitizer when computing in float loses something that a double would have kept.
void flag_cut_to_float(Emitter& emitter, Intrinsic intrinsic, Term argument, Term cut) {
  switch (intrinsic) {
  case Intrinsic::IsNan: return;
  case Intrinsic::IsFinite:
  case Intrinsic::IsInf:
    return emitter.cut_to_float([&] { return (argument - argument == 0) & (cut - cut != 0); });
  case Intrinsic::Sign: return emitter.cut_to_float([&] { return (argument != 0) & (cut == 0); });
  case Intrinsic::Abs:
  case Intrinsic::Clamp:
  case Intrinsic::Floor:
  case Intrinsic::Frac:
  case Intrinsic::Max:
  case Intrinsic::Min:
  case Intrinsic::Round:
    return emitter.cut_to_float([&] {
      const Term kept = apply(Op::FloatToDouble, cut);
      return (kept < argument) | (kept > argument);
    });
    // clang-format off
  case Intrinsic::Acos: case Intrinsic::All: case Intrinsic::Any: case Intrinsic::Asin:
  case Intrinsic::Cos: case Intrinsic::Cross: case Intrinsic::Dot: case Intrinsic::Exp:
  case Intrinsic::Fmod: case Intrinsic::Lerp: case Intrinsic::Log: case Intrinsic::Normalize:
  case Intrinsic::Pow: case Intrinsic::Rsqrt: case Intrinsic::Sin: case Intrinsic::Sqrt:
  case Intrinsic::Atan: case Intrinsic::Exp2: case Intrinsic::Log2:
    // clang-format on
    return emitter.cut_to_float(); // The result is rounded, even if the argument was not.
  }
}

Numbers through_float(Emitter& emitter, Intrinsic intrinsic, const std::vector<Numbers>& arguments,
                      Scalar result) {
  std::vector<Terms> floats;
  for (const Numbers& argument : arguments) {
    floats.emplace_back();
    for (const Number& number : argument) {
      floats.back().push_back(settled(convert(emitter, number, Scalar::Float)));
      if (number.scalar == Scalar::Double)
        flag_cut_to_float(emitter, intrinsic, settled(number), floats.back().back());
    }
  }
  Numbers numbers;
  for (std::size_t i = 0; i < floats[0].size(); ++i)
    numbers.push_back(
        convert(emitter, {on_floats(emitter, intrinsic, floats, i), Scalar::Float}, result));
  return numbers;
}

Term any_or_all(Emitter& emitter, Intrinsic intrinsic, std::span<const Number> components) {
  const auto verdict_on = [&](std::span<const Number> tested) {
    Term verdict = truth(tested[0]);
    for (const Number& number : tested.subspan(1))
      verdict = apply(intrinsic == Intrinsic::All ? Op::And : Op::Or, verdict, truth(number));
    return verdict;
  };
  const bool is_double2 = components.size() == 2 && components[0].scalar == Scalar::Double;
  if (!emitter.profile.has(Quirk::UntestedComponent) || (components.size() < 4 && !is_double2))
    return verdict_on(components);
  const Term verdict = verdict_on(is_double2 ? components.last(1) : components.first(3));
  emitter.hazard(Quirk::UntestedComponent, [&] { return verdict ^ verdict_on(components); });
  return verdict;
}

} // namespace

Numbers call_intrinsic(Emitter& emitter, Intrinsic intrinsic, const std::vector<Numbers>& arguments,
                       Scalar result) {
  if (intrinsic == Intrinsic::All || intrinsic == Intrinsic::Any)
    return {{any_or_all(emitter, intrinsic, arguments[0]), result}};

  if (intrinsic != Intrinsic::Dot && !is_integer(result))
    return through_float(emitter, intrinsic, arguments, result);

  std::vector<Terms> terms(arguments.size());
  std::optional<Quirk> mistake;
  for (std::size_t k = 0; k < arguments.size(); ++k)
    for (const Number& number : arguments[k]) {
      terms[k].push_back(settled(number));
      result = promoted(result, number.scalar);
      if (is_integer(result) && !mistake)
        mistake = number.mistaken_for_int;
    }
  if (intrinsic == Intrinsic::Dot)
    return {{dot(emitter, terms[0], terms[1]), result, mistake}};

  Numbers numbers;
  for (std::size_t i = 0; i < terms[0].size(); ++i) {
    const std::optional<Term> term =
        on_integers(intrinsic, terms, i, is_unsigned(result) && !mistake);
    if (!term)
      return through_float(emitter, intrinsic, arguments, result);
    if (mistake)
      emitter.hazard(*mistake, [&] { return *term != *on_integers(intrinsic, terms, i, true); });
    numbers.push_back({*term, result, mistake});
  }
  return numbers;
}

} // namespace brooksim::lowering
