// The operators and conversions of the kernel language, one component at a time.
#pragma once

#include "grammar/kernel_tree.h"
#include "sim/model/builder.h"
#include "sim/model/lower.h"

namespace brooksim::lowering {

using core::Term;

/// What every part of lowering works with.
struct Context {
  core::Builder builder;
  const Profile& profile;
  const Variant& variant;

  bool declares_doubles = false;
  /// Inside the arms of ?:, whether the result will be used. A hazard elsewhere harms nothing.
  std::optional<Term> chosen;

  /// Tells the sanitizer, if there is one, that a bug changes the result: when `condition` holds,
  /// or always.
  void hazard(Quirk quirk, const std::function<Term()>& condition = {});
  /// Likewise for a double that goes through float. A kernel whose only doubles are literals
  /// without an `f` never expected more than float, so nothing is said of it.
  void cut_to_float(const std::function<Term()>& condition = {});
};

/// One component of an expression's value. Conversions are put off until they are needed, so the
/// term may still be the Bool of a comparison, or the Int of a number whose type is float.
struct Number {
  Term term;
  Scalar scalar;
  /// The bug that makes AMD's compiler take this for a signed int, whatever its type.
  std::optional<Quirk> mistaken_for_int;
};

/// A whole value: the components of its leaves, end to end.
using Numbers = std::vector<Number>;

/// The number as a variable of its type would hold it.
Term settled(const Number& number);

/// Whether it is not zero.
Term truth(const Number& number);

Number convert(Context& context, const Number& number, Scalar to, bool implicit = false);
Number unary(Context& context, typed::UnaryOp op, const Number& operand);
Number binary(Context& context, typed::BinaryOp op, const Number& left, const Number& right);

/// Division that rounds toward zero, done on magnitudes. `op` is the unsigned quotient or
/// remainder.
Term divide_signed(core::Op op, Term a, Term b);

} // namespace brooksim::lowering
