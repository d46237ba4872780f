#include "grammar/brook/kernel/constants.h"

#include "base/match.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

using Op = syntax::BinaryOp;

/// Both operands fit in 32 bits, so only a product or a shift can overflow 64; those saturate.
std::int64_t apply(Op op, std::int64_t a, std::int64_t b, Location location) {
  if ((op == Op::Divide || op == Op::Remainder) && b == 0)
    reject(location, "this constant is divided by zero");
  if ((op == Op::ShiftLeft || op == Op::ShiftRight) && (b < 0 || b > 31))
    reject(location, "a constant is shifted by 0 to 31 bits");
  std::int64_t product = 0;
  switch (op) {
  case Op::Add: return a + b;
  case Op::Subtract: return a - b;
  case Op::Multiply: return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
  case Op::Divide: return a / b;
  case Op::Remainder: return a % b;
  case Op::BitAnd: return a & b;
  case Op::BitOr: return a | b;
  case Op::BitXor: return a ^ b;
  case Op::ShiftLeft: return a << b;
  case Op::ShiftRight: return a >> b;
  case Op::Equal: return a == b;
  case Op::NotEqual: return a != b;
  case Op::Less: return a < b;
  case Op::LessEqual: return a <= b;
  case Op::Greater: return a > b;
  case Op::GreaterEqual: return a >= b;
  case Op::LogicalAnd: return a && b;
  case Op::LogicalOr: return a || b;
  }
  return 0;
}

} // namespace

std::int64_t constant_value(const Context& context, const syntax::Expr& expr) {
  using Value = std::optional<std::int64_t>;
  const auto of = [&](const syntax::ExprPtr& part) { return constant_value(context, *part); };
  const Value value = match(
      expr.node,
      [](const syntax::IntegerLiteral& literal) -> Value {
        return literal.character ? literal.value
                                 : std::min<std::uint64_t>(literal.value, INT64_MAX);
      },
      [&](const syntax::Name& name) -> Value {
        const Meaning* meaning = context.names.find(name.text);
        const auto* enumerator = meaning ? std::get_if<Enumerator>(&meaning->what) : nullptr;
        return enumerator ? Value(enumerator->value) : std::nullopt;
      },
      [&](const syntax::Unary& unary) -> Value {
        switch (unary.op) {
        case syntax::UnaryOp::Plus: return of(unary.operand);
        case syntax::UnaryOp::Negate: return -of(unary.operand);
        case syntax::UnaryOp::LogicalNot: return !of(unary.operand);
        case syntax::UnaryOp::Complement: return ~of(unary.operand);
        case syntax::UnaryOp::AddressOf:
        case syntax::UnaryOp::Dereference:
        case syntax::UnaryOp::PreIncrement:
        case syntax::UnaryOp::PreDecrement:
        case syntax::UnaryOp::PostIncrement:
        case syntax::UnaryOp::PostDecrement: break;
        }
        return std::nullopt;
      },
      [&](const syntax::Binary& binary) -> Value {
        const std::int64_t left = of(binary.left);
        return apply(binary.op, left, of(binary.right), expr.location);
      },
      [&](const syntax::Conditional& choice) -> Value {
        return of(of(choice.condition) ? choice.if_true : choice.if_false);
      },
      [](const auto&) -> Value { return std::nullopt; });
  if (!value)
    reject(expr.location, "this is not an integer constant", "use a literal, a #define or an enum");
  if (*value < INT32_MIN || *value > UINT32_MAX)
    reject(expr.location, "this constant does not fit in 32 bits");
  return *value;
}

std::uint32_t constant_size(const Context& context, const syntax::Expr& expr,
                            std::string_view what) {
  const std::int64_t size = constant_value(context, expr);
  if (size <= 0)
    reject(expr.location, fmt::format("{} must be above zero, but it is {}", what, size));
  if (!std::holds_alternative<syntax::IntegerLiteral>(expr.node))
    context.refuse_under_1_4(expr.location, fmt::format("takes only a literal as {}", what),
                             fmt::format("write {}", size));
  return size;
}

} // namespace brooksim::check
