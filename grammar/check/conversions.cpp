#include "grammar/check/conversions.h"

#include "grammar/check/brcc_failures.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim::check {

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

typed::Expr converted(const Context& context, typed::Expr expr, Numeric type) {
  if (expr.type == Type(type))
    return expr;
  const Location location = expr.location;
  typed::Expr result{typed::Convert{boxed(std::move(expr)), true}, type, location};
  refuse_failing_operation(context, result);
  return result;
}

Type type_to_brcc(const typed::Expr& expr) {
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

typed::Expr assigned(const Context& context, typed::Expr value, const Type& type) {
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
  reject(location, std::move(message),
         fmt::format("{}; --sdk 1.4 has strict types, so -a also accepts this", remedy));
}

std::string how_to_convert(const typed::Expr& from, Numeric to) {
  const unsigned width = std::get<Numeric>(from.type).width;
  if (width > to.width)
    return fmt::format("pick components with a swizzle such as .{}",
                       std::string_view("xyzw").substr(0, to.width));
  if (width < to.width)
    return fmt::format("give every component in {}(...)", to_string(to));
  const auto* literal = std::get_if<typed::Literal>(&from.node);
  if (literal && to.scalar == Scalar::Float)
    return fmt::format("write {:#}f", literal->value);
  return fmt::format("cast it with ({})", to_string(to));
}

} // namespace brooksim::check
