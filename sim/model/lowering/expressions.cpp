// Operands are evaluated left to right. Nothing short-circuits: the card computes both sides of &&
// and ||, and both arms of ?:.

#include "grammar/match.h"
#include "sim/model/lowering/body.h"
#include "sim/model/lowering/intrinsics.h"

#include <limits>
#include <numeric>
#include <utility>

namespace brooksim::lowering {
namespace {

using typed::BinaryOp;
using typed::Expr;

Scalar scalar_of(const Type& type) { return std::get<Numeric>(type).scalar; }

/// The expression that a swizzle or member is a part of, and the scalars of it that are meant.
struct Part {
  const Expr* whole = nullptr;
  std::vector<std::size_t> selection;

  template <class T>
  std::vector<T> of(const std::vector<T>& all) const {
    std::vector<T> result;
    result.reserve(selection.size());
    for (const std::size_t i : selection)
      result.push_back(all[i]);
    return result;
  }
};

Part part(const Expr& expr) {
  if (const auto* swizzle = std::get_if<typed::Swizzle>(&expr.node))
    return {swizzle->vector.get(), {swizzle->components.begin(), swizzle->components.end()}};
  const auto* member = std::get_if<typed::Member>(&expr.node);
  if (!member)
    return {};
  std::size_t first = 0;
  for (std::size_t field = 0; field < member->field; ++field)
    first += scalar_count(std::get<const Struct*>(member->record->type)->fields[field].type);
  Part result{member->record.get(), std::vector<std::size_t>(scalar_count(expr.type))};
  std::iota(result.selection.begin(), result.selection.end(), first);
  return result;
}

const Expr& outermost(const Expr& expr) {
  const Expr* result = &expr;
  while (const Expr* whole = part(*result).whole)
    result = whole;
  return *result;
}

bool is_element(const Expr& expr) {
  return std::holds_alternative<typed::Subscript>(outermost(expr).node);
}

bool is_place(const Expr& expr) {
  return is_element(expr) || std::holds_alternative<typed::Name>(outermost(expr).node);
}

/// The value as it would be read back from a variable of the type, free of pending conversions.
Numbers stored(Numbers value, const Type& type) {
  const auto* numeric = std::get_if<Numeric>(&type);
  for (Number& number : value)
    number = {settled(number), numeric ? numeric->scalar : number.scalar};
  return value;
}

} // namespace

Numbers BodyLowering::value(const Expr& expr) {
  const Visit visit(*this, expr.location);
  return std::visit(
      [&](const auto& node) {
        if constexpr (requires { this->lower(node, expr.type); }) {
          return this->lower(node, expr.type);
        } else {
          if (is_place(expr))
            return read(builder_, place(expr, Use::Read));
          const Part selected = part(expr);
          return selected.of(value(*selected.whole));
        }
      },
      expr.node);
}

Place BodyLowering::place(const Expr& expr, Use use) {
  if (const auto* name = std::get_if<typed::Name>(&expr.node))
    return whole(variables_.at(name->variable), expr.type);
  if (const auto* subscript = std::get_if<typed::Subscript>(&expr.node))
    return whole(address(context_, arrays_.at(subscript->array), *subscript, use,
                         [&](const Expr& index) { return value(index); }),
                 expr.type);
  const Part selected = part(expr);
  Place result = place(*selected.whole, use);
  result.selection = selected.of(result.selection);
  return result;
}

/// `target op= operand`, done in the operand's type.
Numbers BodyLowering::update(const Expr& target, BinaryOp op, const Numbers& operand,
                             bool postfix) {
  Place updated = place(target, Use::Write);
  if (is_element(target) && context_.profile.has(Quirk::RepeatedTarget)) {
    const auto first = std::get<Element>(std::exchange(updated, place(target, Use::Write)).storage);
    const auto& second = std::get<Element>(updated.storage);
    for (std::size_t axis = 0; axis < first.coordinates.size(); ++axis)
      context_.hazard(Quirk::RepeatedTarget, [&] {
        return builder_.apply(core::Op::NotEqual, first.coordinates[axis],
                              second.coordinates[axis]);
      });
  }
  const Numbers before = read(builder_, updated);
  const bool shifts = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
  Numbers after;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Scalar scalar = before[i].scalar;
    const Number left = convert(context_, before[i], shifts ? scalar : operand[i].scalar, true);
    after.push_back(convert(context_, binary(context_, op, left, operand[i]), scalar));
  }
  after = stored(std::move(after), target.type);
  write(builder_, updated, after);
  return postfix ? before : after;
}

Numbers BodyLowering::lower(const typed::Literal& literal, const Type& type) {
  const Scalar scalar = scalar_of(type);
  Number number{builder_.literal(core::kind_of(scalar), literal.value), scalar};
  constexpr double largest_int = std::numeric_limits<std::int32_t>::max();
  if (literal.decimal && literal.value > largest_int &&
      context_.profile.has(Quirk::SaturatedLiteral)) {
    context_.hazard(Quirk::SaturatedLiteral);
    number.term = number.term.like(largest_int);
  }
  if (scalar == Scalar::UInt && literal.decimal &&
      context_.profile.has(Quirk::DecimalUnsignedLiteral))
    number.mistaken_for_int = Quirk::DecimalUnsignedLiteral;
  return {number};
}

Numbers BodyLowering::lower(const typed::Unary& unary, const Type& /*type*/) {
  Numbers result = value(*unary.operand);
  for (Number& number : result)
    number = lowering::unary(context_, unary.op, number);
  return result;
}

Numbers BodyLowering::lower(const typed::Binary& binary, const Type& /*type*/) {
  Numbers result = value(*binary.left);
  const Numbers right = value(*binary.right);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = lowering::binary(context_, binary.op, result[i], right[i]);
  return result;
}

Numbers BodyLowering::lower(const typed::Assign& assign, const Type& type) {
  if (assign.op)
    return update(*assign.target, *assign.op, value(*assign.value), false);
  const Place target = place(*assign.target, Use::Write);
  Numbers result = stored(value(*assign.value), type);
  write(builder_, target, result);
  return result;
}

Numbers BodyLowering::lower(const typed::Increment& increment, const Type& type) {
  const Scalar scalar = scalar_of(type);
  const Numbers step(scalar_count(type),
                     {builder_.literal(core::kind_of(scalar), increment.step), scalar});
  return update(*increment.target, BinaryOp::Add, step, increment.postfix);
}

Numbers BodyLowering::lower(const typed::Conditional& conditional, const Type& type) {
  const Numbers conditions = value(*conditional.condition);
  if (conditions.size() > 1) { // Only before SDK 1.3, which has no quirks.
    Numbers result = stored(value(*conditional.if_true), type);
    const Numbers otherwise = stored(value(*conditional.if_false), type);
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i].term = select(truth(conditions[i]), result[i].term, otherwise[i].term);
    return result;
  }
  const Number& tested = conditions[0];
  Term holds = truth(tested);
  if (is_real(tested.term.kind()) && context_.profile.has(Quirk::NegativeZeroCondition)) {
    const Term inverse = apply(core::Op::Quotient, tested.term.like(1), tested.term);
    const Term negative_zero = ~holds & (inverse < 0);
    context_.hazard(Quirk::NegativeZeroCondition, [&] { return negative_zero; });
    holds = holds | negative_zero;
  }
  const auto arm = [&](const Expr& expr, bool if_holds) {
    const std::optional<Term> outer = context_.chosen;
    if (context_.variant.mark_hazards) {
      const Term taken = if_holds ? holds : ~holds;
      context_.chosen = outer ? *outer & taken : taken;
    }
    Numbers numbers = stored(value(expr), type);
    context_.chosen = outer;
    return numbers;
  };
  Numbers result = arm(*conditional.if_true, true);
  const Numbers otherwise = arm(*conditional.if_false, false);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i].term = select(holds, result[i].term, otherwise[i].term);
  return result;
}

Numbers BodyLowering::lower(const typed::Convert& conversion, const Type& type) {
  const auto [scalar, width] = std::get<Numeric>(type);
  Numbers result = value(*conversion.operand);
  if (result.size() > width)
    result.erase(result.begin() + width, result.end());
  for (Number& number : result)
    number = convert(context_, number, scalar, conversion.implicit);
  if (result.size() < width)
    result.resize(width, result.size() == 1
                             ? result[0]
                             : Number{builder_.literal(core::kind_of(scalar), 0), scalar});
  return result;
}

Numbers BodyLowering::lower(const typed::Construct& construct, const Type& type) {
  Numbers given;
  for (const Expr& part : construct.parts)
    for (const Number& number : value(part))
      given.push_back(number);
  Numbers result;
  for (const Leaf& leaf : leaves(type))
    for (unsigned component = 0; component < leaf.type.width; ++component)
      result.push_back({result.size() < given.size()
                            ? settled(given[result.size()])
                            : builder_.literal(core::kind_of(leaf.type.scalar), 0),
                        leaf.type.scalar});
  return result;
}

/// Arguments are copied in, and those for `out` parameters copied back.
Numbers BodyLowering::lower(const typed::Call& call, const Type& /*type*/) {
  const auto& parameters = call.callee->parameters;
  std::vector<Numbers> arguments(parameters.size());
  std::vector<std::optional<Place>> results(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Expr& argument = call.arguments[i];
    if (parameters[i]->role == typed::Role::Output) {
      results[i] = place(argument, Use::Write);
      const Visit visit(*this, parameters[i]->location); // The sanitizer blames the parameter.
      if (!is_element(argument))
        arguments[i] = read(builder_, *results[i]);
    } else if (parameters[i]->role != typed::Role::Gather) {
      arguments[i] = value(argument);
    }
  }

  // Only now, since an argument may itself have called this sub-kernel.
  std::vector<Place> copies(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i]->role == typed::Role::Gather) {
      bind(*parameters[i], arrays_.at(std::get<typed::Name>(call.arguments[i].node).variable));
    } else {
      const Visit visit(*this, parameters[i]->location); // A trace shows the arguments there.
      copies[i] = declare(*parameters[i]);
      write(builder_, copies[i], arguments[i]);
    }
  }
  Numbers result = run(*call.callee);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (results[i])
      write(builder_, *results[i], read(builder_, copies[i]));
  return result;
}

Numbers BodyLowering::lower(const typed::IntrinsicCall& call, const Type& type) {
  std::vector<Numbers> arguments;
  arguments.reserve(call.arguments.size());
  for (const Expr& argument : call.arguments)
    arguments.push_back(value(argument));
  return call_intrinsic(context_, call.intrinsic, arguments, scalar_of(type));
}

Numbers BodyLowering::lower(typed::Position position, const Type& type) {
  Numbers result(4, {builder_.integer(0), scalar_of(type)});
  if (position == typed::Position::InstanceInGroup)
    result[0].term = builder_.define(core::Kind::Int, core::PositionInGroup{});
  else
    for (unsigned axis = 0; axis < 3; ++axis)
      result[axis].term = builder_.position(axis);
  if (position == typed::Position::IndexOf && context_.profile.has(Quirk::IntegerIndexOf))
    for (Number& number : result)
      number.mistaken_for_int = Quirk::IntegerIndexOf;
  return result;
}

Numbers BodyLowering::lower(const typed::Comma& comma, const Type& /*type*/) {
  value(*comma.first);
  return value(*comma.second);
}

} // namespace brooksim::lowering
