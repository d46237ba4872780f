// A sub-kernel is inlined where it is called. An intrinsic is left to intrinsics.h, once its
// arguments have suffered what AMD's compiler did to them.

#include "sim/lower/brook/body.h"
#include "sim/lower/brook/constant_array.h"
#include "sim/lower/brook/intrinsics.h"
#include "sim/lower/brook/parts.h"
#include "sim/lower/brook/retyping.h"

#include <algorithm>
#include <ranges>

namespace brooksim::lowering {
namespace {

using typed::Expr;

/// What a cast applies to, if it is pasted before the expression's text. brcc prints only the
/// parentheses that precedence needs.
const Expr& first_operand(const Expr& expr, int weakest = 0) {
  if (const typed::Convert* conversion = implicit_conversion(expr); conversion && weakest > 0)
    return first_operand(*conversion->operand, weakest);
  const auto* binary = std::get_if<typed::Binary>(&expr.node);
  if (!binary || precedence(binary->op) < weakest)
    return expr; // NOLINT(bugprone-return-const-ref-from-parameter): it is a node of the tree
  return first_operand(*binary->left, precedence(binary->op));
}

/// Whether the expression has no swizzle, or one such as `.xy` that moves nothing.
bool is_in_order(const Expr& expr) {
  const auto* swizzle = std::get_if<typed::Swizzle>(&expr.node);
  return !swizzle || std::ranges::equal(
                         swizzle->components,
                         std::views::iota(0U, static_cast<unsigned>(swizzle->components.size())));
}

} // namespace

/// Arguments are copied in, and those for `out` parameters copied back.
Numbers BodyLowering::lower(const typed::Call& call, const Type& /*type*/) {
  const auto& parameters = call.callee->parameters;
  std::vector<Numbers> arguments(parameters.size());
  std::vector<std::optional<Place>> results(parameters.size());
  std::map<std::size_t, std::size_t> marks;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Expr& argument = call.arguments[i];
    if (parameters[i]->role == typed::Role::Output) {
      results[i] = place(argument, Use::Write);
      const Visit visit(*this, parameters[i]->location); // The sanitizer blames the parameter.
      if (!is_element(argument))
        arguments[i] = read(builder_, *results[i]);
    } else if (parameters[i]->role != typed::Role::Gather) {
      arguments[i] = value(argument);
      marks[i] = assigned_.size();
    }
  }
  for (const auto& [i, mark] : marks)
    read_late(call.arguments[i], mark, false, arguments[i]);

  // Only now, since an argument may itself have called this sub-kernel.
  std::vector<Place> copies(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i]->role == typed::Role::Gather) {
      bind(*parameters[i], arrays_.at(std::get<typed::Name>(call.arguments[i].node).variable));
    } else {
      const Visit visit(*this, parameters[i]->location); // A trace shows the arguments there.
      copies[i] = declare(*parameters[i]);
      write(builder_, copies[i], arguments[i]);
      // A stream that is passed on keeps its place, for `indexof`.
      const auto* name = std::get_if<typed::Name>(&call.arguments[i].node);
      frame.resized_places[parameters[i].get()] = place_in(name ? name->variable : nullptr);
    }
  }
  Numbers result = run(*call.callee);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (results[i])
      assign(*results[i], read(builder_, copies[i]));
  return result;
}

/// AMD's compiler computes `(x ^ sign) - sign`, and leaves the first step in the register of x.
void BodyLowering::clobber_operand_of_abs(const Expr& argument) {
  const Expr* variable = register_of(argument);
  if (!variable || scalar_of(variable->type) != Scalar::Int || !is_in_order(*variable))
    return;
  const Place target = place(*variable, Use::Read);
  Numbers contents = read(builder_, target);
  for (Number& number : contents) {
    const Term x = number.term;
    emitter_.hazard(Quirk::AbsClobbersOperand, [&] { return x < 0; });
    number.term = x ^ apply(core::Op::ShiftRightSigned, x, x.like(31));
  }
  assign(target, contents);
}

Numbers BodyLowering::lower(const typed::IntrinsicCall& call, const Type& type) {
  using enum typed::Intrinsic;
  const bool takes_doubles =
      call.intrinsic == All || call.intrinsic == Any || call.intrinsic == Dot;
  if (scalar_of(type) == Scalar::Double && !takes_doubles &&
      emitter_.profile.has(Quirk::PastedCast))
    for (const Expr& argument : call.arguments)
      if (const Expr& first = first_operand(argument); &first != &argument)
        cut_early_.insert(&first);

  const std::vector<Numbers> arguments = values(addresses_of(call.arguments), true);
  if (call.intrinsic == Abs && emitter_.profile.has(Quirk::AbsClobbersOperand))
    clobber_operand_of_abs(call.arguments[0]);
  return retypes() ? retyped_intrinsic(emitter_, call.intrinsic, arguments, scalar_of(type))
                   : call_intrinsic(emitter_, call.intrinsic, arguments, scalar_of(type));
}

} // namespace brooksim::lowering
