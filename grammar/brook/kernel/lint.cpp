#include "grammar/brook/kernel/lint.h"

#include "grammar/brook/kernel/walk.h"

#include <fmt/format.h>

#include <cmath>

namespace brooksim::typed {
namespace {

bool has_effect(const Expr& expr) {
  if (const auto* call = std::get_if<Call>(&expr.node))
    if (call->callee->discards ||
        std::ranges::count(call->callee->parameters, Role::Output, &Variable::role) > 0)
      return true;
  bool found =
      std::holds_alternative<Assign>(expr.node) || std::holds_alternative<Increment>(expr.node);
  for_each_part(expr, [&](const Expr& part) { found = found || has_effect(part); });
  return found;
}

void warn_if_idle(const Expr& expr, Diagnostics& warnings) {
  if (std::holds_alternative<Comma>(expr.node))
    return for_each_part(expr, [&](const Expr& part) { warn_if_idle(part, warnings); });
  if (has_effect(expr))
    return;
  const auto* binary = std::get_if<Binary>(&expr.node);
  warnings.push_back({Severity::Warning, expr.location, "this statement has no effect",
                      binary && binary->op == BinaryOp::Equal
                          ? "'==' compares; to assign, write '='"
                          : "its value is thrown away; assign it to something"});
}

/// A literal, perhaps with a minus before it.
std::optional<double> number_written(const Expr& expr) {
  if (const auto* literal = std::get_if<Literal>(&expr.node))
    return literal->value;
  const auto* unary = std::get_if<Unary>(&expr.node);
  const auto* operand =
      unary && unary->op == UnaryOp::Negate ? std::get_if<Literal>(&unary->operand->node) : nullptr;
  return operand && !is_unsigned(std::get<Numeric>(expr.type).scalar)
             ? std::optional(-operand->value)
             : std::nullopt;
}

struct Change {
  double from, to;
  std::string_view remedy;
};

/// Nearly every fraction is rounded, and its writer knows. A count or a mask is meant exactly.
std::optional<Change> change_to_float(double number) {
  const auto rounded = static_cast<float>(number);
  if (std::isinf(rounded))
    return Change{number, rounded, "the largest float is about 3.4e38"};
  if (number != 0 && !std::isnormal(rounded))
    return Change{number, 0, "the chip takes any float below about 1.2e-38 for zero"};
  if (rounded != number && number == std::trunc(number) && std::abs(number) <= 0x1p32)
    return Change{number, rounded,
                  "a float holds every whole number only up to 2^24; compute in ints, or write the "
                  "rounded value"};
  return std::nullopt;
}

/// An integer's bits may be written with either sign, as in `uint all = -1`.
std::optional<Change> change_to_integer(double number, bool is_real, Scalar to) {
  const double count = std::ldexp(1, static_cast<int>(8 * size_of(to)));
  if (is_real) {
    const double least = is_unsigned(to) ? 0 : -count / 2;
    const double whole = std::clamp(std::trunc(number), least, least + count - 1);
    if (whole != number && (size_of(to) == 4 || whole == std::trunc(number)))
      return Change{number, whole, "write a whole number that fits, or keep it in a float"};
  } else if (number < -count / 2 || number >= count) {
    const double low = number - count * std::floor(number / count + (is_unsigned(to) ? 0 : 0.5));
    return Change{number, low, "a stream of this type keeps only the low bits; use a wider one"};
  }
  return std::nullopt;
}

std::optional<Change> change_in(const Expr& expr, Scalar scalar) {
  if (const auto* literal = std::get_if<Literal>(&expr.node)) {
    if (scalar == Scalar::Int && literal->decimal && literal->value > INT32_MAX)
      return Change{literal->value, INT32_MAX,
                    "that is AMD's bug 'saturated-literal'; write it in hexadecimal"};
    return scalar == Scalar::Float && literal->unrounded ? change_to_float(*literal->unrounded)
                                                         : std::nullopt;
  }
  const auto* conversion = std::get_if<Convert>(&expr.node);
  const std::optional<double> number =
      conversion && conversion->implicit ? number_written(*conversion->operand) : std::nullopt;
  if (!number)
    return std::nullopt;
  const Scalar from = std::get<Numeric>(conversion->operand->type).scalar;
  if (from == scalar || scalar == Scalar::Double)
    return std::nullopt;
  return is_integer(scalar) ? change_to_integer(*number, !is_integer(from), scalar)
                            : change_to_float(*number);
}

void warn_of_literals(const Expr& expr, Diagnostics& warnings) {
  const auto* type = std::get_if<Numeric>(&expr.type);
  if (const std::optional<Change> change = type ? change_in(expr, type->scalar) : std::nullopt)
    warnings.push_back({Severity::Warning, expr.location,
                        fmt::format("{} becomes {} as '{}'", change->from, change->to,
                                    to_string(Numeric{type->scalar})),
                        std::string(change->remedy)});
  else
    for_each_part(expr, [&](const Expr& part) { warn_of_literals(part, warnings); });
}

} // namespace

Diagnostics lint(const Kernel& kernel) {
  Diagnostics warnings = unassigned_outputs(kernel);
  for_each_full_expression(kernel.body, [&](const Expr& expr, bool is_used) {
    if (!is_used)
      warn_if_idle(expr, warnings);
    warn_of_literals(expr, warnings);
  });
  // A macro's body is at one place, however often it is used.
  const auto place = [](const Diagnostic& it) {
    return std::tie(it.location.line, it.location.column, it.message);
  };
  std::ranges::stable_sort(warnings, {}, place);
  warnings.erase(std::ranges::unique(warnings, {}, place).begin(), warnings.end());
  return warnings;
}

} // namespace brooksim::typed
