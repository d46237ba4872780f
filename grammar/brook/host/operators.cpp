// The typing rules of C's operators.
#include "grammar/brook/host/arithmetic.h"
#include "grammar/brook/host/checker.h"

#include <array>

namespace brooksim::host {
namespace {

[[noreturn]] void fail_operands(BinaryOp op, const Type* left, const Type* right,
                                Location location) {
  static constexpr std::array signs{"+",  "-",  "*",  "/", "%",  "&", "|",  "^",  "<<",
                                    ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"};
  std::string hint;
  for (const Type* type : {left, right}) {
    if (type->is(Kind::Stream))
      hint = "only a kernel can compute with a stream";
    else if (type->is(Kind::Record) && type->record->vector)
      hint = "in host code a vector is a plain struct; work on .x, .y, .z and .w";
  }
  fail(location,
       fmt::format("'{}' cannot be applied to {} and {}", signs.at(static_cast<std::size_t>(op)),
                   quoted(left), quoted(right)),
       hint);
}

/// The bytes from one element to the next.
Expr stride(const Type* pointer, Location location) {
  if (!is_complete(pointer->base) && !pointer->base->is(Kind::Void))
    fail(location, fmt::format("arithmetic on {}, whose elements have no size", quoted(pointer)));
  return convert(size_in_bytes(pointer->base, location), basic(Kind::Long));
}

Expr offset(Expr pointer, Expr index, std::int64_t direction, Location location) {
  const Type* type = pointer.type;
  Expr step = stride(type, location);
  if (const auto* known = step.as<Constant>())
    direction *= from_word<std::int64_t>(known->bits);
  else
    index = operate(BinaryOp::Multiply, convert(std::move(index), basic(Kind::Long)),
                    std::move(step), location);
  const auto* base = pointer.as<Constant>();
  if (const auto* count = index.as<Constant>(); count && base)
    return {Constant{base->bits + count->bits * to_word(direction)}, type, location};
  return {Offset{box(std::move(pointer)), box(std::move(index)), direction}, type, location};
}

/// Nothing if `op` does not apply to these, of which at least one is a pointer.
std::optional<Expr> pointer_operation(BinaryOp op, Expr left, Expr right, Location location) {
  const bool both = left.type->kind == right.type->kind;
  if (op == BinaryOp::Add && left.type->is_integer())
    return offset(std::move(right), std::move(left), 1, location);
  if ((op == BinaryOp::Add || op == BinaryOp::Subtract) && right.type->is_integer())
    return offset(std::move(left), std::move(right), op == BinaryOp::Add ? 1 : -1, location);
  if (op == BinaryOp::Subtract && both && compatible(left.type->base, right.type->base)) {
    Expr step = stride(left.type, location);
    Expr bytes{Distance{box(std::move(left)), box(std::move(right))}, basic(Kind::Long), location};
    return operate(BinaryOp::Divide, std::move(bytes), std::move(step), location);
  }
  if (is_comparison(op) && (both || is_null_constant(left.type->is(Kind::Pointer) ? right : left)))
    return operate(op, convert(std::move(left), basic(Kind::ULong)),
                   convert(std::move(right), basic(Kind::ULong)), location);
  return std::nullopt;
}

void require_assignable(const Expr& target, Location location) {
  if (target.type->is(Kind::Array))
    fail(location, "an array cannot be assigned to", "copy its elements, with a loop or memcpy");
  if (!is_lvalue(target) || !(is_complete(target.type) || target.type->is(Kind::Stream)))
    fail(location, "this expression cannot be assigned to");
  if (target.type->is_const) {
    const auto* name = target.as<Name>();
    fail(location,
         name ? fmt::format("'{}' is const, so it cannot be assigned to", name->variable->name)
              : fmt::format("a {} cannot be assigned to", quoted(target.type)));
  }
}

} // namespace

Expr Checker::unary(const syntax::Unary& syntax, Location location) {
  using enum syntax::UnaryOp;
  Expr operand = expression(*syntax.operand);
  const Type* type = operand.type;
  if (syntax.op == AddressOf) {
    if (!is_lvalue(operand) && !type->is(Kind::Function))
      fail(location, "this expression has no address");
    return address_of(std::move(operand), type);
  }
  if (syntax.op >= PreIncrement) {
    const bool up = syntax.op == PreIncrement || syntax.op == PostIncrement;
    return update(up ? BinaryOp::Add : BinaryOp::Subtract, std::move(operand),
                  constant(1, Kind::Int, location), syntax.op >= PostIncrement, location);
  }

  operand = decay(std::move(operand));
  if (syntax.op == Dereference)
    return dereference(std::move(operand), location);
  if (syntax.op == LogicalNot) {
    operand = condition(std::move(operand));
    type = basic(Kind::Int);
  } else {
    if (syntax.op == Complement ? !type->is_integer() : !type->is_arithmetic())
      fail(location, fmt::format("this operator cannot be applied to {}", quoted(type)));
    type = promoted(operand);
    operand = convert(std::move(operand), type);
  }
  if (syntax.op == Plus)
    return operand;

  const UnaryOp op = syntax.op == Negate       ? UnaryOp::Negate
                     : syntax.op == Complement ? UnaryOp::Complement
                                               : UnaryOp::LogicalNot;
  if (const auto* known = operand.as<Constant>()) {
    const auto fold = [&](auto operation) -> Word { return operation(known->bits); };
    return {Constant{with_unary(op, type->kind, fold)}, type, location};
  }
  return {Unary{op, box(std::move(operand))}, type, location};
}

Expr Checker::dereference(Expr pointer, Location location) {
  const Type* type = pointer.type;
  if (!type->is(Kind::Pointer))
    fail(location, fmt::format("{} is not a pointer", quoted(type)));
  if (type->base->is(Kind::Void))
    fail(location, "a 'void*' does not say what it points to", "cast it to another pointer type");
  return {Dereference{box(std::move(pointer))}, type->base, location};
}

Expr Checker::binary(BinaryOp op, Expr left, Expr right, Location location) {
  const Type* a = left.type;
  const Type* b = right.type;
  if (!a->is_scalar() || !b->is_scalar())
    fail_operands(op, a, b, location);
  if (is_logical(op))
    return operate(op, condition(std::move(left)), condition(std::move(right)), location);
  if (a->is(Kind::Pointer) || b->is(Kind::Pointer)) {
    std::optional<Expr> result = pointer_operation(op, std::move(left), std::move(right), location);
    if (!result)
      fail_operands(op, a, b, location);
    return std::move(*result);
  }

  const bool integers_only = op >= BinaryOp::Remainder && op <= BinaryOp::ShiftRight;
  if (integers_only && !(a->is_integer() && b->is_integer()))
    fail_operands(op, a, b, location);
  const bool is_shift = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
  const Type* type = is_shift ? promoted(left) : common_type(left, right);
  return operate(op, convert(std::move(left), type), convert(std::move(right), is_shift ? b : type),
                 location);
}

Expr Checker::conditional(const syntax::Conditional& syntax, Location location) {
  Expr test = condition(value(*syntax.condition));
  Expr if_true = value(*syntax.if_true);
  Expr if_false = value(*syntax.if_false);
  const Type* a = if_true.type;
  const Type* b = if_false.type;

  const Type* type = a;
  if (a->is_arithmetic() && b->is_arithmetic())
    type = common_type(if_true, if_false);
  else if (b->is(Kind::Void) ||
           (b->is(Kind::Pointer) && !is_null_constant(if_false) && b->base->is(Kind::Void)) ||
           (b->is(Kind::Pointer) && is_null_constant(if_true)))
    type = b;
  for (Expr* arm : {&if_true, &if_false})
    *arm = type->is(Kind::Void) ? discard(std::move(*arm))
                                : coerce(std::move(*arm), type, "to match the other arm of '?:'");

  if (const auto* known = test.as<Constant>(); known && type->is_scalar())
    return std::move(known->bits != 0 ? if_true : if_false);
  return {Conditional{box(std::move(test)), box(std::move(if_true)), box(std::move(if_false))},
          type, location};
}

Expr Checker::assign(Expr target, Expr value, Location location) {
  require_assignable(target, location);
  const Type* type = target.type;
  value = coerce(std::move(value), type, "in an assignment");
  return {Assign{box(std::move(target)), box(std::move(value))}, type, location};
}

Expr Checker::compound_assign(BinaryOp op, Expr target, const syntax::Expr& operand,
                              Location location) {
  const std::size_t earlier_calls = calls_;
  Expr right = value(operand);
  if (calls_ == earlier_calls || !right.type->is_scalar())
    return update(op, std::move(target), std::move(right), false, location);

  // A call may change the target, or free it, so it is made before the target is read.
  const Variable& held = new_variable("", location, right.type);
  Expr hold{Assign{box(name_of(held, location)), box(std::move(right))}, held.type, location};
  return comma(std::move(hold),
               update(op, std::move(target), name_of(held, location), false, location), location);
}

Expr Checker::update(BinaryOp op, Expr target, Expr operand, bool yields_previous,
                     Location location) {
  require_assignable(target, location);
  const Type* type = target.type;
  Expr previous{Previous{}, type, target.location};
  if (type->is_integer())
    previous = convert(std::move(previous), promoted(target));
  Expr result = coerce(binary(op, std::move(previous), std::move(operand), location), type,
                       "in an assignment");
  return {Update{box(std::move(target)), box(std::move(result)), yields_previous}, type, location};
}

} // namespace brooksim::host
