#include "grammar/brook/kernel/intrinsics.h"

#include "grammar/brook/kernel/conversions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace brooksim::check {
namespace {

using typed::Intrinsic;

/// The integers that an intrinsic takes as they are. All take float, and all but `cross` double.
enum class Integers { None, Signed, All };

struct Signature {
  std::string_view name;
  Intrinsic intrinsic;
  std::size_t arguments = 1;
  Integers integers = Integers::None;
};

constexpr auto signatures = std::to_array<Signature>({
    {"abs", Intrinsic::Abs, 1, Integers::Signed},
    {"acos", Intrinsic::Acos},
    {"all", Intrinsic::All, 1, Integers::All},
    {"any", Intrinsic::Any, 1, Integers::All},
    {"asin", Intrinsic::Asin},
    {"atan", Intrinsic::Atan},
    {"clamp", Intrinsic::Clamp, 3},
    {"cos", Intrinsic::Cos},
    {"cross", Intrinsic::Cross, 2, Integers::Signed},
    {"dot", Intrinsic::Dot, 2, Integers::All},
    {"exp", Intrinsic::Exp},
    {"exp2", Intrinsic::Exp2},
    {"floor", Intrinsic::Floor},
    {"fmod", Intrinsic::Fmod, 2},
    {"frac", Intrinsic::Frac},
    {"isfinite", Intrinsic::IsFinite},
    {"isinf", Intrinsic::IsInf},
    {"isnan", Intrinsic::IsNan},
    {"lerp", Intrinsic::Lerp, 3},
    {"log", Intrinsic::Log},
    {"log2", Intrinsic::Log2},
    {"max", Intrinsic::Max, 2, Integers::All},
    {"min", Intrinsic::Min, 2, Integers::All},
    {"normalize", Intrinsic::Normalize},
    {"pow", Intrinsic::Pow, 2},
    {"round", Intrinsic::Round},
    {"rsqrt", Intrinsic::Rsqrt},
    {"sign", Intrinsic::Sign, 1, Integers::All},
    {"sin", Intrinsic::Sin},
    {"sqrt", Intrinsic::Sqrt},
});

constexpr auto replacements = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"atan", "asin(x * rsqrt(1.0f + x * x))"},
    {"atan2", "acos(x * rsqrt(x * x + y * y)), negated where y < 0"},
    {"ceil", "-floor(-x)"},
    {"cosh", "0.5f * (exp(x) + exp(-x))"},
    {"degrees", "x * 57.29578f"},
    {"distance", "sqrt(dot(a - b, a - b))"},
    {"exp2", "pow(2.0f, x)"},
    {"fabs", "abs(x)"},
    {"fmax", "max(x, y)"},
    {"fmin", "min(x, y)"},
    {"frc", "frac(x)"},
    {"ldexp", "x * pow(2.0f, n)"},
    {"length", "sqrt(dot(v, v))"},
    {"log10", "log(x) * 0.43429448f"},
    {"log2", "log(x) * 1.44269504f"},
    {"radians", "x * 0.017453293f"},
    {"reflect", "i - 2.0f * dot(n, i) * n"},
    {"saturate", "clamp(x, 0.0f, 1.0f)"},
    {"sinh", "0.5f * (exp(x) - exp(-x))"},
    {"step", "x >= edge"},
    {"tan", "sin(x) / cos(x)"},
    {"tanh", "1.0f - 2.0f / (exp(2.0f * x) + 1.0f)"},
    {"trunc", "sign(x) * floor(abs(x))"},
});

const Signature* find_signature(std::string_view name) {
  const auto* found = std::ranges::find(signatures, name, &Signature::name);
  return found == signatures.end() ? nullptr : found;
}

bool gives_scalar(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::Dot || intrinsic == Intrinsic::Any || intrinsic == Intrinsic::All;
}

bool is_literal(const typed::Expr& expr) {
  const auto* unary = std::get_if<typed::Unary>(&expr.node);
  return std::holds_alternative<typed::Literal>((unary ? *unary->operand : expr).node);
}

/// The type that the call is done in.
Numeric working_type(const Signature& signature, const std::vector<typed::Expr>& arguments) {
  Numeric type{Scalar::Char};
  for (const typed::Expr& argument : arguments)
    type = common_type(type, numeric_type(argument, "an intrinsic's argument"));
  // The card works in float anyway, so the 2.0 of `pow(x, 2.0)` need not make a double of it all.
  if (type.scalar == Scalar::Double && std::ranges::none_of(arguments, is_computed_double) &&
      !std::ranges::all_of(arguments, is_literal))
    type.scalar = Scalar::Float;

  const bool takes_it = !is_integer(type.scalar) || signature.integers == Integers::All ||
                        (signature.integers == Integers::Signed && !is_unsigned(type.scalar));
  if (!takes_it || (signature.intrinsic == Intrinsic::Cross && type.scalar == Scalar::Double))
    type.scalar = Scalar::Float;
  return type;
}

std::string types_of(const std::vector<typed::Expr>& arguments) {
  std::string list;
  for (const typed::Expr& argument : arguments)
    list += (list.empty() ? "" : ", ") + to_string(argument.type);
  return list;
}

} // namespace

bool is_intrinsic(std::string_view name) { return find_signature(name) != nullptr; }

bool is_cg_intrinsic(std::string_view name) {
  return is_intrinsic(name) && find_signature(name)->intrinsic >= Intrinsic::Atan;
}

void require_argument_count(std::string_view name, std::size_t wanted, std::size_t given,
                            Location location) {
  if (given != wanted)
    reject(location, fmt::format("'{}' takes {} argument{}, not {}", name, wanted,
                                 wanted == 1 ? "" : "s", given));
}

bool is_computed_double(const typed::Expr& argument) {
  return std::get<Numeric>(argument.type).scalar == Scalar::Double && !is_literal(argument);
}

void warn_of_doubles(Context& context, std::string_view name, Location location) {
  context.report({Severity::Warning, location,
                  fmt::format("'{}' of a double is computed in float", name),
                  "cast the argument to float, or work it out from + - * / to keep the precision"});
}

typed::Expr check_intrinsic(Context& context, std::string_view name,
                            std::vector<typed::Expr> arguments, Location location) {
  const Signature& signature = *find_signature(name);
  const Intrinsic intrinsic = signature.intrinsic;
  require_argument_count(name, signature.arguments, arguments.size(), location);

  const Numeric type = working_type(signature, arguments);
  if (intrinsic == Intrinsic::Cross && type.width != 3)
    reject(location, "'cross' takes two vectors of three components", "pick three with .xyz");
  if (intrinsic == Intrinsic::Normalize && type.width == 1)
    reject(location, "'normalize' takes a vector", "for a scalar, use sign(x)");
  if ((intrinsic == Intrinsic::Any || intrinsic == Intrinsic::All) && type.width == 1)
    context.refuse_under_1_4(location, fmt::format("takes only a vector in '{}'", name),
                             "test the scalar itself");
  if (!std::ranges::all_of(arguments, [&](const auto& each) { return passes_for(each, type); }))
    context.refuse_under_1_4(location,
                             fmt::format("has no {}({}), even with -a", name, types_of(arguments)),
                             fmt::format("make every argument a {}", to_string(type)));

  if (intrinsic == Intrinsic::Abs && is_unsigned(std::get<Numeric>(arguments[0].type).scalar)) {
    const Type own = arguments[0].type; // Through float, it would lose its low bits.
    return {typed::IntrinsicCall{intrinsic, std::move(arguments)}, own, location};
  }
  if (type.scalar == Scalar::Double && !gives_scalar(intrinsic))
    warn_of_doubles(context, name, location);

  for (typed::Expr& argument : arguments)
    argument = converted(context, std::move(argument), type);
  return {typed::IntrinsicCall{intrinsic, std::move(arguments)},
          gives_scalar(intrinsic) ? Numeric{type.scalar} : type, location};
}

std::optional<std::string> replacement_for(std::string_view name) {
  for (const auto& [lacking, formula] : replacements)
    if (name == lacking)
      return fmt::format("write {}", formula);
  if (!name.ends_with('f') || name.ends_with("ff"))
    return std::nullopt;
  name.remove_suffix(1); // C's `sinf`.
  return is_intrinsic(name) && !is_cg_intrinsic(name) ? fmt::format("write {}", name)
                                                      : replacement_for(name);
}

} // namespace brooksim::check
