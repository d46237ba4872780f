#include "grammar/brook/kernel/conversions.h"

#include "grammar/brook/kernel/brcc_failures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace brooksim::check {
namespace {

/// The value of a literal, perhaps with a minus before it.
std::optional<double> written_value(const typed::Expr& expr) {
  if (const auto* literal = std::get_if<typed::Literal>(&expr.node))
    return literal->value;
  const auto* unary = std::get_if<typed::Unary>(&expr.node);
  const bool negates = unary && unary->op == typed::UnaryOp::Negate &&
                       !is_unsigned(std::get<Numeric>(expr.type).scalar);
  const std::optional<double> operand = negates ? written_value(*unary->operand) : std::nullopt;
  return operand ? std::optional(-*operand) : std::nullopt;
}

/// The card converts between integers and doubles by way of float, even a literal.
void warn_if_cut_to_float(Context& context, const typed::Expr& operand, Scalar to) {
  const Scalar from = std::get<Numeric>(operand.type).scalar;
  const std::optional<double> written = written_value(operand);
  if (!written || std::max(from, to) != Scalar::Double || !is_integer(std::min(from, to)) ||
      std::abs(*written) > UINT32_MAX)
    return;
  const double intended = std::trunc(*written);
  const double cut = std::trunc(static_cast<float>(*written));
  if (cut != intended)
    context.report({Severity::Warning, operand.location,
                    fmt::format("{} becomes {:.0f}, since it goes to '{}' by way of float",
                                *written, cut, to_string(Numeric{to})),
                    fmt::format("write {:.0f}{}", intended, is_integer(to) ? "" : ".0")});
}

} // namespace

Numeric numeric_type(const typed::Expr& expr, std::string_view what) {
  if (const auto* numeric = std::get_if<Numeric>(&expr.type))
    return *numeric;
  reject(
      expr.location,
      fmt::format("{} must be a number or a vector, but this is '{}'", what, to_string(expr.type)),
      expr.type == Type(Void{}) ? "" : "work on the struct's fields one by one");
}

Numeric common_type(Numeric a, Numeric b) {
  const bool broadcast = a.width == 1 || b.width == 1;
  return {std::max(a.scalar, b.scalar),
          broadcast ? std::max(a.width, b.width) : std::min(a.width, b.width)};
}

typed::Expr conversion(Context& context, typed::Expr operand, Numeric type, bool implicit,
                       Location location) {
  warn_if_cut_to_float(context, operand, type.scalar);
  return {typed::Convert{boxed(std::move(operand)), implicit}, type, location};
}

typed::Expr converted(Context& context, typed::Expr expr, Numeric type) {
  if (expr.type == Type(type))
    return expr;
  const Location location = expr.location;
  typed::Expr result = conversion(context, std::move(expr), type, true, location);
  refuse_failing_operation(context, result);
  return result;
}

Type type_to_brcc(const typed::Expr& expr) {
  const auto* literal = std::get_if<typed::Literal>(&expr.node);
  if (literal && !literal->has_u && expr.type == Type(Numeric{Scalar::UInt}))
    return Numeric{Scalar::Int};
  if (const auto* unary = std::get_if<typed::Unary>(&expr.node))
    return type_to_brcc(*unary->operand);
  if (const auto* binary = std::get_if<typed::Binary>(&expr.node))
    return common_type(std::get<Numeric>(type_to_brcc(*binary->left)),
                       std::get<Numeric>(type_to_brcc(*binary->right)));
  return expr.type;
}

bool passes_for(const typed::Expr& expr, const Type& type) {
  return expr.type == type || type_to_brcc(expr) == type;
}

typed::Expr assigned(Context& context, typed::Expr value, const Type& type) {
  if (value.type == type && type != Type(Void{}))
    return value;
  const auto* from = std::get_if<Numeric>(&value.type);
  const auto* to = std::get_if<Numeric>(&type);
  if (!from || !to)
    reject(value.location,
           fmt::format("cannot convert '{}' to '{}'", to_string(value.type), to_string(type)));
  if (context.dialect.strict_types && !passes_for(value, type))
    reject_as_strict(value.location,
                     fmt::format("mismatched types: '{}' is not converted to '{}'",
                                 to_string(*from), to_string(*to)),
                     how_to_convert(value, *to));
  return converted(context, std::move(value), *to);
}

void reject_as_strict(Location location, std::string message, std::string_view remedy) {
  throw Rejection{{.location = location,
                   .message = std::move(message),
                   .hint = std::string(remedy),
                   .offer = {"-a", "; --sdk 1.4 has strict types, so -a also accepts this"}}};
}

std::string how_to_convert(const typed::Expr& from, Numeric to) {
  const unsigned width = std::get<Numeric>(from.type).width;
  if (width > to.width)
    return fmt::format("pick components with a swizzle such as .{}",
                       std::string_view("xyzw").substr(0, to.width));
  if (width < to.width)
    return fmt::format("give every component in {}(...)", to_string(to));
  const auto* literal = std::get_if<typed::Literal>(&from.node);
  if (literal && to.scalar == Scalar::Float) {
    const std::string digits = fmt::format("{}", literal->value);
    const bool is_whole = digits.find_first_of(".e") == std::string::npos;
    return fmt::format("write {}{}f", digits, is_whole ? ".0" : "");
  }
  return fmt::format("cast it with ({})", to_string(to));
}

} // namespace brooksim::check
