// Operands are evaluated left to right. Nothing short-circuits: the card computes both sides of &&
// and ||, and both arms of ?:.

#include "base/match.h"
#include "sim/lower/brook/body.h"
#include "sim/lower/brook/constant_array.h"
#include "sim/lower/brook/parts.h"
#include "sim/lower/brook/retyping.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace brooksim::lowering {
namespace {

using typed::BinaryOp;
using typed::Expr;

/// As part(), but Quirk::NestedSwizzle applies the last of several swizzles to the vector itself.
/// Doubles have a register for each component, and escape. Where that would read past the end of
/// the vector, which the card leaves open, we keep the right meaning.
Part compiled_part(Emitter& emitter, const Expr& expr) {
  Part right = part(expr);
  if (!emitter.profile.has(Quirk::NestedSwizzle) ||
      !std::holds_alternative<typed::Swizzle>(expr.node) || scalar_of(expr.type) == Scalar::Double)
    return right;
  Part meant = right;
  while (std::holds_alternative<typed::Swizzle>(meant.whole->node)) {
    const Part inner = part(*meant.whole);
    meant = {inner.whole, meant.of(inner.selection)};
  }
  if (std::ranges::max(right.selection) >= scalar_count(meant.whole->type))
    return meant;
  if (meant.selection != right.selection)
    emitter.hazard(Quirk::NestedSwizzle);
  return {meant.whole, right.selection};
}

/// The value as it would be read back from a variable of the type, free of pending conversions.
Numbers stored(Numbers value, const Type& type) {
  const auto* numeric = std::get_if<Numeric>(&type);
  for (Number& number : value)
    number = {settled(number), numeric ? numeric->scalar : number.scalar};
  return value;
}

Term takes_first_arm(Emitter& emitter, const Number& condition) {
  const Term holds = truth(condition);
  if (!is_real(condition.term.kind()) || !emitter.profile.has(Quirk::NegativeZeroCondition))
    return holds;
  const bool is_float = condition.term.kind() == core::Kind::Float;
  const Term has_bits = apply(is_float ? core::Op::ToBits : core::Op::LowWord, condition.term) != 0;
  emitter.hazard(Quirk::NegativeZeroCondition, [&] { return has_bits ^ holds; });
  return has_bits;
}

/// Quirk::DoubleComparison converts the mask of all ones as if it were a double, which is a NaN.
Number comparison_as_double(Emitter& emitter, const Number& number) {
  if (number.term.kind() != core::Kind::Bool || number.scalar != Scalar::Double ||
      !emitter.profile.has(Quirk::DoubleComparison))
    return number;
  emitter.hazard(Quirk::DoubleComparison, [&] { return number.term; });
  const Term nan =
      emitter.builder.literal(core::Kind::Float, -std::numeric_limits<double>::quiet_NaN());
  return {select(number.term, nan, nan.like(0)), Scalar::Float};
}

/// `numbers` as a vector of another width: cut short, broadcast, or filled with zeros.
Numbers with_width(Numbers numbers, unsigned width, bool broadcasts = true) {
  const Number first = numbers[0];
  if (numbers.size() > width)
    numbers.erase(numbers.begin() + width, numbers.end());
  if (numbers.size() < width)
    numbers.resize(width, numbers.size() == 1 && broadcasts
                              ? first
                              : Number{first.term.like(0), first.scalar, first.mistaken_for_int});
  return numbers;
}

/// Whether any component differs, a NaN counting as equal to all.
Term differs(const Numbers& a, const Numbers& b) {
  Term any = a[0].term.builder->literal(core::Kind::Bool, 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Term x = settled(a[i]), y = settled(b[i]);
    const Term below = x < y;
    any = any | (below | (y < x));
  }
  return any;
}

void broadcast_x(Emitter& emitter, Numbers& value) {
  if (value.size() == 1)
    return;
  const Numbers meant = std::exchange(value, Numbers(value.size(), value[0]));
  emitter.hazard(Quirk::ScalarElement, [&] { return differs(value, meant); });
}

} // namespace

bool BodyLowering::passes_for_scalar(const Expr& expr) const {
  const auto* type = std::get_if<Numeric>(&expr.type);
  if (!type || !emitter_.profile.has(Quirk::ScalarElement))
    return false;
  return type->width == 1 ||
         match(
             expr.node,
             [&](const typed::Subscript& subscript) {
               const Array& array = arrays_.at(subscript.array);
               return array.access == core::Access::Scatter || !array.constant_dimensions.empty();
             },
             [&](const typed::Convert& it) {
               return it.implicit && passes_for_scalar(*it.operand);
             },
             [&](const typed::Unary& it) { return passes_for_scalar(*it.operand); },
             [&](const typed::Binary& it) {
               return passes_for_scalar(*it.right) && passes_for_scalar(*it.left);
             },
             [](const auto&) { return false; });
}

Numbers BodyLowering::value(const Expr& expr) {
  Numbers result = retyped_value(expr);
  if (const auto* type = std::get_if<Numeric>(&expr.type); type && retypes())
    for (Number& number : result)
      if (core::kind_of(number.scalar) != core::kind_of(type->scalar))
        number = convert(emitter_, number, type->scalar);
  return result;
}

Numbers BodyLowering::operand(const Expr& expr) {
  const typed::Convert* conversion = implicit_conversion(expr);
  if (!conversion || !retypes())
    return retyped_value(expr);
  return converted(operand(*conversion->operand), expr, true);
}

/// The value of the conversion `expr`, given that of its operand.
Numbers BodyLowering::converted(Numbers value, const Expr& expr, bool as_operand) {
  const auto [scalar, width, is_fixed] = std::get<Numeric>(expr.type);
  value = with_width(std::move(value), width);
  if (!as_operand || !retypes())
    for (Number& number : value)
      number = convert(emitter_, number, scalar, true);
  return value;
}

std::vector<Numbers> BodyLowering::values(const std::vector<const Expr*>& exprs, bool as_operands) {
  std::vector<Numbers> results;
  std::vector<std::size_t> marks;
  for (const Expr* expr : exprs) {
    results.push_back(as_operands ? operand(*expr) : value(*expr));
    marks.push_back(assigned_.size());
  }
  for (std::size_t i = 0; i < exprs.size(); ++i)
    read_late(*exprs[i], marks[i], as_operands, results[i]);
  return results;
}

void BodyLowering::read_late(const Expr& expr, std::size_t since, bool as_operand, Numbers& value) {
  const typed::Convert* conversion = implicit_conversion(expr);
  const Expr* variable = register_of(conversion ? *conversion->operand : expr);
  if (since == assigned_.size() || !variable || !emitter_.profile.has(Quirk::LateRead))
    return;
  const Place source = place(*variable, Use::Read);
  const std::span assigned = std::span(assigned_).subspan(since);
  if (std::ranges::find_first_of(assigned, std::get<Variables>(source.storage)) == assigned.end())
    return;
  Numbers late = read(builder_, source);
  if (conversion)
    late = converted(std::move(late), expr, as_operand);
  emitter_.hazard(Quirk::LateRead, [&] { return differs(late, value); });
  value = std::move(late);
}

void BodyLowering::assign(const Place& place, const Numbers& value) {
  write(builder_, place, value);
  if (const auto* variables = std::get_if<Variables>(&place.storage))
    for (const std::size_t i : place.selection)
      assigned_.push_back((*variables)[i]);
}

Numbers BodyLowering::retyped_value(const Expr& expr) {
  const Visit visit(*this, expr.location);
  Numbers result = std::visit(
      [&](const auto& node) {
        if constexpr (requires { this->lower(node, expr.type); }) {
          return this->lower(node, expr.type);
        } else {
          if (is_place(expr))
            return is_element(expr) ? element(expr) : read(builder_, place(expr, Use::Read));
          const Part selected = compiled_part(emitter_, expr);
          if (const auto* index = std::get_if<typed::IndexOf>(&selected.whole->node))
            return index_of(emitter_, place_in(index->stream), selected.selection);
          return selected.of(retyped_value(*selected.whole));
        }
      },
      expr.node);
  const bool is_operation = std::holds_alternative<typed::Unary>(expr.node) ||
                            std::holds_alternative<typed::Binary>(expr.node);
  if (is_operation && passes_for_scalar(expr))
    broadcast_x(emitter_, result);
  if (cut_early_.contains(&expr))
    cut_early(expr, result);
  return result;
}

/// An element of an array, or a part of one. brcc reads shared memory as floats, and gathers every
/// integer that is no field as an int.
Numbers BodyLowering::element(const Expr& expr) {
  const Place source = place(expr, Use::Read);
  Numbers result = read(builder_, source);
  const Array& array = *std::get<ArrayElement>(source.storage).array;
  if (array.access == core::Access::Shared && is_integer(result[0].scalar) &&
      emitter_.profile.has(Quirk::SharedAsFloat)) {
    for (Number& number : result) {
      emitter_.hazard(Quirk::SharedAsFloat, [&] { return truth(number); });
      const Number misread{apply(core::Op::FromBits, number.term), Scalar::Float};
      number = retypes() ? misread : convert(emitter_, misread, number.scalar);
    }
  }
  if (array.access != core::Access::Gather || !array.constant_dimensions.empty() ||
      !std::holds_alternative<Numeric>(outermost(expr).type) ||
      !emitter_.profile.has(Quirk::SignedGather))
    return result;
  for (Number& number : result)
    if (number.scalar == Scalar::UInt)
      number.mistaken_for_int = Quirk::SignedGather;
    else if (is_integer(number.scalar))
      number.scalar = Scalar::Int;
  return result;
}

void BodyLowering::cut_early(const Expr& expr, Numbers& value) {
  for (Number& number : value) {
    const Number cut{settled(convert(emitter_, number, Scalar::Float)), Scalar::Float};
    const auto restored = [&] { return convert(emitter_, cut, scalar_of(expr.type)); };
    emitter_.hazard(Quirk::PastedCast, [&] {
      return differs({restored()}, {convert(emitter_, number, scalar_of(expr.type))});
    });
    number = retypes() ? cut : restored();
  }
}

Place BodyLowering::place(const Expr& expr, Use use) {
  if (const auto* name = std::get_if<typed::Name>(&expr.node))
    return whole(variables_.at(name->variable), expr.type);
  if (const auto* subscript = std::get_if<typed::Subscript>(&expr.node))
    return whole(address(emitter_, arrays_.at(subscript->array), *subscript, use,
                         [&](const Expr& index) { return retyped_value(index); }),
                 expr.type);
  const Part selected = compiled_part(emitter_, expr);
  Place result = place(*selected.whole, use);
  result.selection = selected.of(result.selection);
  return result;
}

/// `target op= operand`, done in the type `checked`.
Numbers BodyLowering::update(const Expr& target, BinaryOp op, const Numbers& operand,
                             Scalar checked, bool postfix, bool only_x) {
  Place updated = place(target, Use::Write);
  if (is_element(target) && emitter_.profile.has(Quirk::RepeatedTarget)) {
    const auto first =
        std::get<ArrayElement>(std::exchange(updated, place(target, Use::Write)).storage);
    const auto& second = std::get<ArrayElement>(updated.storage);
    for (std::size_t axis = 0; axis < first.coordinates.size(); ++axis)
      emitter_.hazard(Quirk::RepeatedTarget, [&] {
        return builder_.apply(core::Op::NotEqual, first.coordinates[axis],
                              second.coordinates[axis]);
      });
  }
  const Numbers before = read(builder_, updated);
  const bool shifts = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
  Numbers after;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Scalar scalar = before[i].scalar;
    const auto left = [&] {
      return convert(emitter_, before[i], shifts ? scalar : operand[i].scalar, true);
    };
    const Number result =
        retypes() ? retyped_binary(emitter_, op, before[i], operand[i], shifts ? scalar : checked)
                  : binary(emitter_, op, left(), operand[i]);
    after.push_back(convert(emitter_, result, scalar));
  }
  after = stored(std::move(after), target.type);
  if (only_x)
    broadcast_x(emitter_, after);
  assign(updated, after);
  return postfix ? before : after;
}

Numbers BodyLowering::lower(const typed::Literal& literal, const Type& type) {
  const Scalar scalar = scalar_of(type);
  Number number{builder_.literal(core::kind_of(scalar), literal.value), scalar};
  constexpr double largest_int = std::numeric_limits<std::int32_t>::max();
  if (literal.decimal && std::abs(literal.value) > largest_int &&
      emitter_.profile.has(Quirk::SaturatedLiteral)) {
    emitter_.hazard(Quirk::SaturatedLiteral);
    number.term = number.term.like(std::copysign(largest_int, literal.value));
  }
  if (literal.decimal && literal.has_u && emitter_.profile.has(Quirk::DecimalUnsignedLiteral))
    number.mistaken_for_int = Quirk::DecimalUnsignedLiteral;
  return {number};
}

Numbers BodyLowering::lower(const typed::Unary& unary, const Type& type) {
  Numbers result = operand(*unary.operand);
  for (Number& number : result)
    number = retypes() ? retyped_unary(emitter_, unary.op, number, scalar_of(type))
                       : lowering::unary(emitter_, unary.op, number);
  return result;
}

Numbers BodyLowering::lower(const typed::Binary& binary, const Type& type) {
  const std::vector<Numbers> sides = values({binary.left.get(), binary.right.get()}, true);
  Numbers result;
  result.reserve(sides[0].size());
  for (std::size_t i = 0; i < sides[0].size(); ++i)
    result.push_back(
        retypes() ? retyped_binary(emitter_, binary.op, sides[0][i], sides[1][i], scalar_of(type))
                  : lowering::binary(emitter_, binary.op, sides[0][i], sides[1][i]));
  return result;
}

Numbers BodyLowering::lower(const typed::Assign& assignment, const Type& type) {
  const Expr& source = *assignment.value;
  if (assignment.op)
    return update(*assignment.target, *assignment.op, operand(source), scalar_of(source.type),
                  false, passes_for_scalar(*assignment.target) && passes_for_scalar(source));
  const Place target = place(*assignment.target, Use::Write);
  Numbers result = stored(value(source), type);
  if (type == Type(Numeric{Scalar::Double, 2}) && emitter_.profile.has(Quirk::LateRead) &&
      std::holds_alternative<Variables>(target.storage)) {
    // The components are moved one after the other, which spoils `v = v.yx`.
    const std::size_t mark = assigned_.size();
    assign({target.storage, {target.selection[0]}}, {result[0]});
    Numbers late = result;
    read_late(source, mark, false, late);
    result[1] = late[1];
  }
  assign(target, result);
  return result;
}

Numbers BodyLowering::lower(const typed::Increment& increment, const Type& type) {
  const Scalar scalar = scalar_of(type);
  const Numbers step(scalar_count(type),
                     {builder_.literal(core::kind_of(scalar), increment.step), scalar});
  Numbers result = update(*increment.target, BinaryOp::Add, step, scalar, increment.postfix,
                          passes_for_scalar(*increment.target));
  // The old value is kept in the type of `v + 1`.
  if (increment.postfix && is_integer(scalar) && emitter_.profile.has(Quirk::MixedSignedness))
    for (Number& number : result)
      number = convert(emitter_, {number.term, Scalar::Int}, scalar, true);
  return result;
}

Numbers BodyLowering::lower(const typed::Conditional& conditional, const Type& type) {
  Numbers conditions = retyped_value(*conditional.condition);
  if (conditions.size() > 1) {
    Numbers result = value(*conditional.if_true);
    const Numbers otherwise = value(*conditional.if_false);
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] =
          choose(emitter_, takes_first_arm(emitter_, conditions[i]), result[i], otherwise[i]);
    return result;
  }
  Term holds = takes_first_arm(emitter_, conditions[0]);
  const auto arm = [&](const Expr& expr, bool if_holds) {
    const std::optional<Term> outer = emitter_.chosen;
    if (emitter_.variant.mark_hazards) {
      const Term taken = if_holds ? holds : ~holds;
      emitter_.chosen = outer ? *outer & taken : taken;
    }
    Numbers numbers = operand(expr);
    emitter_.chosen = outer;
    return numbers;
  };
  const std::size_t after_condition = assigned_.size();
  Numbers result = arm(*conditional.if_true, true);
  const std::size_t after_first = assigned_.size();
  const Numbers otherwise = arm(*conditional.if_false, false);

  const core::Value early = conditions[0].term;
  read_late(*conditional.condition, after_condition, true, conditions);
  if (conditions[0].term.value != early)
    holds = takes_first_arm(emitter_, conditions[0]);
  read_late(*conditional.if_true, after_first, true, result);
  const bool is_retyped = retypes() && std::holds_alternative<Numeric>(type);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = is_retyped
                    ? retyped_choice(emitter_, holds, result[i], otherwise[i], scalar_of(type))
                    : choose(emitter_, holds, result[i], otherwise[i]);

  // Only the low word is moved, and that alone is a denormal.
  if (type == Type(Numeric{Scalar::Double}) && result[0].term.kind() == core::Kind::Double &&
      emitter_.profile.has(Quirk::DoubleChoice)) {
    emitter_.hazard(Quirk::DoubleChoice, [&] { return truth(result[0]); });
    result[0].term = result[0].term.like(0);
  }
  return result;
}

Numbers BodyLowering::lower(const typed::Convert& conversion, const Type& type) {
  const auto [scalar, width, is_fixed] = std::get<Numeric>(type);
  Numbers result = retyped_value(*conversion.operand);
  if (result.size() > width)
    result = with_width(std::move(result), width);
  const bool compares = std::holds_alternative<typed::Binary>(conversion.operand->node);
  for (Number& number : result) {
    if (compares && scalar != Scalar::Double)
      number = comparison_as_double(emitter_, number);
    number = convert(emitter_, number, scalar, conversion.implicit);
    if (!conversion.implicit && retypes())
      number.term = settled(number);
  }
  const bool fills = !conversion.implicit && emitter_.profile.has(Quirk::CastFillsZeros);
  if (fills && result.size() == 1 && width > 1)
    emitter_.hazard(Quirk::CastFillsZeros, [&] { return truth(result[0]); });
  return with_width(std::move(result), width, !fills);
}

Numbers BodyLowering::lower(const typed::Construct& construct, const Type& type) {
  Numbers given;
  for (const Numbers& part : values(addresses_of(construct.parts), false))
    given.insert(given.end(), part.begin(), part.end());
  Numbers result;
  for (const Leaf& leaf : leaves(type))
    for (unsigned component = 0; component < leaf.type.width; ++component)
      result.push_back({result.size() < given.size()
                            ? settled(given[result.size()])
                            : builder_.literal(core::kind_of(leaf.type.scalar), 0),
                        leaf.type.scalar});
  return result;
}

Numbers BodyLowering::lower(typed::Position position, const Type& type) {
  Numbers result(4, {builder_.integer(0), scalar_of(type)});
  if (position == typed::Position::InstanceInGroup)
    result[0].term = builder_.define(core::Kind::Int, core::PositionInGroup{});
  else
    for (unsigned axis = 0; axis < 3; ++axis)
      result[axis].term = builder_.position(axis);
  return result;
}

const StreamPlace& BodyLowering::place_in(const typed::Variable* stream) const {
  const auto found = frame.resized_places.find(stream);
  return found == frame.resized_places.end() ? frame.output_place : found->second;
}

Numbers BodyLowering::lower(const typed::IndexOf& index, const Type& /*type*/) {
  return index_of(emitter_, place_in(index.stream), std::array<std::size_t, 4>{0, 1, 2, 3});
}

Numbers BodyLowering::lower(const typed::Comma& comma, const Type& /*type*/) {
  value(*comma.first);
  return value(*comma.second);
}

} // namespace brooksim::lowering
