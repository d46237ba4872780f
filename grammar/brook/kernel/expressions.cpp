// Literals and operators, and the dispatch of every other expression.
#include "base/match.h"
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/brcc_failures.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/types.h"
#include "grammar/brook/parse/operators.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::check {
namespace {

using typed::BinaryOp;
using typed::Expr;

bool is_shift(BinaryOp op) { return op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight; }
bool is_logical(BinaryOp op) { return op == BinaryOp::LogicalAnd || op == BinaryOp::LogicalOr; }
bool needs_integers(BinaryOp op) { return op >= BinaryOp::Remainder && op <= BinaryOp::ShiftRight; }

bool differ_in_sign_at_most(const Type& first, const Type& second) {
  const auto *a = std::get_if<Numeric>(&first), *b = std::get_if<Numeric>(&second);
  return a && b && a->width == b->width && is_integer(a->scalar) && is_integer(b->scalar) &&
         size_of(a->scalar) == size_of(b->scalar);
}

Expr float_literal(const Context& context, const syntax::FloatLiteral& literal, Location location) {
  if (literal.type == syntax::Basic::LongDouble)
    context.refuse_under_1_4(location, "takes no 'L' after a fraction", "remove it");
  const Scalar scalar = literal.type == syntax::Basic::Float ? Scalar::Float : Scalar::Double;
  return {typed::Literal{.value = literal.value, .unrounded = literal.unrounded}, Numeric{scalar},
          location};
}

Expr integer_literal(const Dialect& dialect, const syntax::IntegerLiteral& literal,
                     Location location) {
  if (literal.character) {
    const auto value = static_cast<std::int32_t>(literal.value);
    return {typed::Literal{static_cast<double>(value)},
            Numeric{value == static_cast<std::int8_t>(value) ? Scalar::Char : Scalar::Int},
            location};
  }
  if (literal.value > UINT32_MAX)
    reject(location, "this integer does not fit in 32 bits, the most that a kernel has");
  const bool stays_int = literal.decimal ? dialect.large_decimal_is_int : dialect.large_hex_is_int;
  const bool is_unsigned = literal.is_unsigned || (literal.value > INT32_MAX && !stays_int);
  return {typed::Literal{static_cast<double>(literal.value), literal.decimal, literal.is_unsigned},
          Numeric{is_unsigned ? Scalar::UInt : Scalar::Int}, location};
}

/// The digits of a negative decimal integer, such as `-12`, or else 0.
std::uint64_t negated_digits(const syntax::Unary& unary) {
  const auto* literal = std::get_if<syntax::IntegerLiteral>(&unary.operand->node);
  const bool is_one =
      unary.op == syntax::UnaryOp::Negate && literal && literal->decimal && !literal->is_unsigned;
  return is_one ? literal->value : 0;
}

Expr check_unary(Body& body, const syntax::Unary& unary, Location location) {
  using enum syntax::UnaryOp;
  if (unary.op == AddressOf || unary.op == Dereference)
    reject_pointer(location);
  constexpr std::uint64_t least_int_digits = std::uint64_t{1} << 31; // Alone, they are no int.
  const std::uint64_t digits = negated_digits(unary);
  if (digits == least_int_digits)
    return {typed::Literal{INT32_MIN, true}, Numeric{Scalar::Int}, location};

  Expr operand = check_expression(body, *unary.operand);
  const Numeric type = numeric_type(operand, "an operand");
  if (digits > least_int_digits && type.scalar == Scalar::UInt)
    body.context.report({Severity::Warning, location,
                         fmt::format("-{} does not fit in an int, and becomes {}", digits,
                                     static_cast<std::uint32_t>(-digits)),
                         fmt::format("for a float, write -{}.0f", digits)});
  const auto make = [&](typed::UnaryOp op) {
    return Expr{typed::Unary{op, boxed(std::move(operand))}, type, location};
  };
  switch (unary.op) {
  case Plus: return {typed::Convert{boxed(std::move(operand)), true}, type, location};
  case Negate: return make(typed::UnaryOp::Negate);
  case LogicalNot: return make(typed::UnaryOp::LogicalNot);
  case Complement:
    if (!is_integer(type.scalar))
      reject(location, fmt::format("'~' takes an integer, not '{}'", to_string(type)));
    return make(typed::UnaryOp::Complement);
  case AddressOf:
  case Dereference:
  case PreIncrement:
  case PreDecrement:
  case PostIncrement:
  case PostDecrement: break;
  }
  require_updatable(body, operand);
  const int step = unary.op == PreIncrement || unary.op == PostIncrement ? 1 : -1;
  const bool postfix = unary.op == PostIncrement || unary.op == PostDecrement;
  if (indexed_vector(operand))
    return update_component(body.context, std::move(operand),
                            step > 0 ? BinaryOp::Add : BinaryOp::Subtract,
                            {typed::Literal{1}, type, location}, postfix);
  return {typed::Increment{boxed(std::move(operand)), step, postfix}, type, location};
}

/// Under strict types, rejects two operands that differ. It is the right one that is to be mended,
/// unless the left is a literal or a scalar beside a vector.
void require_matching(const Context& context, std::string_view sign, const Expr& left,
                      const Expr& right, Location location) {
  const auto a = std::get<Numeric>(left.type), b = std::get<Numeric>(right.type);
  if (!context.dialect.strict_types || a == b || type_to_brcc(left) == type_to_brcc(right))
    return;
  const bool mend_left =
      a.width == b.width ? std::holds_alternative<typed::Literal>(left.node) : a.width == 1;
  reject_as_strict(
      location, fmt::format("mismatched operands: '{}' {} '{}'", to_string(a), sign, to_string(b)),
      fmt::format("on the {}, {}", mend_left ? "left" : "right",
                  mend_left ? how_to_convert(left, b) : how_to_convert(right, a)));
}

/// The type that `left op right` is done in.
Numeric operation_type(BinaryOp op, const Expr& left, const Expr& right, Location location) {
  const Numeric a = numeric_type(left, "an operand"), b = numeric_type(right, "an operand");
  const Numeric common = common_type(a, b);
  if (needs_integers(op) && !is_integer(common.scalar))
    reject(location,
           fmt::format("'{}' takes integers, not '{}' and '{}'", spelling_of(op), to_string(a),
                       to_string(b)),
           op == BinaryOp::Remainder ? "use fmod(x, y)" : "cast to int or uint first");

  return is_shift(op) ? Numeric{a.scalar, common.width} : common;
}

Expr check_binary(Body& body, const syntax::Binary& binary, Location location) {
  Expr left = check_expression(body, *binary.left);
  Expr right = check_expression(body, *binary.right);
  const Numeric type = operation_type(binary.op, left, right, location);
  if (!is_shift(binary.op) ||
      std::get<Numeric>(left.type).width != std::get<Numeric>(right.type).width)
    require_matching(body.context, spelling_of(binary.op), left, right, location);
  const auto operand = [&](Expr& expr, bool keeps_scalar) {
    const Scalar scalar = keeps_scalar ? std::get<Numeric>(expr.type).scalar : type.scalar;
    return boxed(converted(body.context, std::move(expr), {scalar, type.width}));
  };
  const bool logical = is_logical(binary.op);
  return {typed::Binary{binary.op, operand(left, logical),
                        operand(right, logical || is_shift(binary.op))},
          type, location};
}

Expr check_assign(Body& body, const syntax::Assign& assign, Location location) {
  Expr target = check_expression(body, *assign.target);
  require_updatable(body, target);
  Expr value = check_expression(body, *assign.value);
  const Type type = target.type;
  // Strict types let an assignment change the signedness, though not an initialiser or a `return`.
  const bool is_alike = differ_in_sign_at_most(value.type, type);
  if (!assign.op) {
    value = is_alike ? converted(body.context, std::move(value), std::get<Numeric>(type))
                     : assigned(body.context, std::move(value), type);
  } else {
    const Numeric done_in = operation_type(*assign.op, target, value, location);
    if (!is_alike)
      require_matching(body.context, fmt::format("{}=", spelling_of(*assign.op)), target, value,
                       location);
    const unsigned width = std::get<Numeric>(type).width;
    if (done_in.width < width)
      reject(location,
             fmt::format("'{}' has too few components to update a '{}'", to_string(value.type),
                         to_string(type)),
             "put a swizzle such as .xy on the left");
    value = converted(body.context, std::move(value), {done_in.scalar, width});
  }
  if (indexed_vector(target))
    return update_component(body.context, std::move(target), assign.op, std::move(value), false);
  return {typed::Assign{assign.op, boxed(std::move(target)), boxed(std::move(value))}, type,
          location};
}

constexpr const char* how_to_test_a_vector = "use any(...) or all(...), or test one component";

/// Stanford's Brook let a vector choose each component, and programs for the early SDKs rely on it.
void allow_vector_choice(Context& context, const Expr& condition) {
  context.refuse_under_1_4(
      condition.location,
      fmt::format("takes only a scalar before '?', and this is '{}'", to_string(condition.type)),
      how_to_test_a_vector);
  if (context.dialect.warns_of_vector_choice && !std::exchange(context.has_vector_choice, true))
    context.report(
        {Severity::Warning, condition.location,
         "here and below, a vector before '?' chooses each component by itself",
         "that is how Stanford's Brook read it; AMD's manual says that x alone decides"});
}

Expr check_conditional(Body& body, const syntax::Conditional& choice, Location location) {
  Expr condition = check_expression(body, *choice.condition);
  const Numeric tested = numeric_type(condition, "a condition");
  if (tested.width > 1)
    allow_vector_choice(body.context, condition);
  Expr if_true = check_expression(body, *choice.if_true);
  Expr if_false = check_expression(body, *choice.if_false);
  if (if_true.type != if_false.type || if_true.type == Type(Void{}) || tested.width > 1) {
    Numeric common = common_type(numeric_type(if_true, "an arm of '?:'"),
                                 numeric_type(if_false, "an arm of '?:'"));
    require_matching(body.context, ":", if_true, if_false, location);
    if (tested.width > 1) {
      common.width = common_type(common, tested).width;
      condition = converted(body.context, std::move(condition), {tested.scalar, common.width});
    }
    if_true = converted(body.context, std::move(if_true), common);
    if_false = converted(body.context, std::move(if_false), common);
  }
  const Type type = if_true.type;
  return {typed::Conditional{boxed(std::move(condition)), boxed(std::move(if_true)),
                             boxed(std::move(if_false))},
          type, location};
}

template <class Check>
Expr sequence(Body& body, const syntax::Comma& comma, Location location, Check check) {
  typed::Comma both{boxed(check(body, *comma.first)), boxed(check(body, *comma.second))};
  const Type type = both.second->type;
  return {std::move(both), type, location};
}

Expr check_operation(Body& body, const syntax::Expr& expr) {
  const Location at = expr.location;
  return match(
      expr.node,
      [&](const syntax::IntegerLiteral& literal) {
        return integer_literal(body.context.dialect, literal, at);
      },
      [&](const syntax::FloatLiteral& literal) { return float_literal(body.context, literal, at); },
      [&](const syntax::StringLiteral&) -> Expr { reject(at, "kernels have no strings"); },
      [&](const syntax::Name& name) { return check_name(body, name, at); },
      [&](const syntax::Unary& unary) { return check_unary(body, unary, at); },
      [&](const syntax::Binary& binary) { return check_binary(body, binary, at); },
      [&](const syntax::Assign& assign) { return check_assign(body, assign, at); },
      [&](const syntax::Conditional& choice) { return check_conditional(body, choice, at); },
      [&](const syntax::Comma& comma) {
        body.context.refuse_under_1_4(
            at, "takes the comma operator only in the first and last clause of a 'for'",
            "write two statements");
        return sequence(body, comma, at, check_expression);
      },
      [&](const syntax::Call& call) { return check_call(body, call, at); },
      [&](const syntax::Subscript&) { return check_subscript(body, expr); },
      [&](const syntax::Member& member) { return check_member(body, member); },
      [&](const syntax::Cast& cast) { return check_cast(body, cast, at); },
      [&](const syntax::Construct& construct) { return check_construct(body, construct, at); },
      [&](const syntax::CompoundLiteral& literal) {
        return check_compound_literal(body, literal, at);
      },
      [&](const syntax::SizeOf&) -> Expr {
        reject(at, "kernels have no 'sizeof'", "pass the size as a parameter");
      });
}

} // namespace

Expr check_expression(Body& body, const syntax::Expr& expr) {
  Expr checked = check_operation(body, expr);
  checked.parenthesized = expr.parenthesized;
  refuse_failing_operation(body.context, checked);
  return checked;
}

Expr check_clause(Body& body, const syntax::Expr& expr) {
  const auto* comma = std::get_if<syntax::Comma>(&expr.node);
  return comma ? sequence(body, *comma, expr.location, check_clause) : check_expression(body, expr);
}

Expr check_condition(Body& body, const syntax::Expr& expr) {
  Expr condition = check_expression(body, expr);
  if (const Numeric type = numeric_type(condition, "a condition"); type.width > 1)
    reject(condition.location,
           fmt::format("a condition must be a scalar, but this is '{}'", to_string(type)),
           how_to_test_a_vector);
  return condition;
}

} // namespace brooksim::check
