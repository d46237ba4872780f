// The operators and conversions of the kernel language, one component at a time.
#pragma once

#include "grammar/brook/kernel/tree.h"
#include "sim/ir/builder.h"
#include "sim/lower/brook/lower.h"
#include "sim/lower/difference.h"

namespace brooksim::lowering {

using core::Term;

/// Where every part of lowering puts its code, and the rules by which it chooses that code.
struct Emitter {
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
  /// Likewise where Stanford's Brook gave another result.
  void differs(const Difference& difference, const std::function<Term()>& condition);
  /// Likewise for an index that lowering has clamped, where no engine can see it.
  void clamped(core::Memory array, const std::function<Term()>& condition);
};

/// One component of an expression's value. Conversions are put off until they are needed, so the
/// term may still be the Bool of a comparison, or the Int of a number whose type is float.
///
/// A difference of uchars or ushorts may be negative, as after C's promotions. So its `scalar` is
/// Int, whatever the checker said, and so is that of anything computed from it, until it is stored
/// or cast.
struct Number {
  Term term;
  Scalar scalar;
  /// The bug that makes AMD's compiler take this for a signed int, whatever its type. Five quirks
  /// set it, each on a construct of its own; from there it spreads alike for all.
  std::optional<Quirk> mistaken_for_int;
};

/// A whole value: the components of its leaves, end to end.
using Numbers = std::vector<Number>;

/// The number as a variable of its type would hold it.
Term settled(const Number& number);

/// Whether it is not zero.
Term truth(const Number& number);

/// Of two operands that the checker gave one type, the scalar that their operation is done in.
Scalar promoted(Scalar a, Scalar b);

Number convert(Emitter& emitter, const Number& number, Scalar to, bool implicit = false);
Number unary(Emitter& emitter, typed::UnaryOp op, const Number& operand);
Number binary(Emitter& emitter, typed::BinaryOp op, const Number& left, const Number& right);
/// `a * b`, for whatever multiplies on the program's behalf: see Quirk::ZeroProduct.
Term product(Emitter& emitter, Term a, Term b);
/// One component of `?:`.
Number choose(const Emitter& emitter, Term holds, const Number& first, const Number& second);

/// Division that rounds toward zero, done on magnitudes. `op` is the unsigned quotient or
/// remainder.
Term divide_signed(core::Op op, Term a, Term b);

} // namespace brooksim::lowering
