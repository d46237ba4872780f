// Where two types meet. By default they mix as under brcc's `-a`: a scalar is broadcast, the longer
// of two vectors is cut short, and the higher scalar type wins. With strict types they do not mix.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

inline typed::ExprPtr boxed(typed::Expr expr) {
  return std::make_unique<typed::Expr>(std::move(expr));
}

/// Rejects a struct or a call that has no result. `what` is, for example, "an index".
Numeric numeric_type(const typed::Expr& expr, std::string_view what);

Numeric common_type(Numeric a, Numeric b);

/// A Convert node. It warns if that changes a literal more than C would.
typed::Expr conversion(Context& context, typed::Expr operand, Numeric type, bool implicit,
                       Location location);

/// An implicit conversion, whatever the dialect; nothing if the type is right already.
typed::Expr converted(Context& context, typed::Expr expr, Numeric type);

/// To the type checker of AMD's compiler, a shift has the higher of its operands' types, although
/// the card computes it in the left one's; and a literal without `u` is an int, however large.
/// Strict types are content with either reading.
Type type_to_brcc(const typed::Expr& expr);
bool passes_for(const typed::Expr& expr, const Type& type);

/// The value as it is stored in a `type`: in an assignment, an initialiser or a `return`.
typed::Expr assigned(Context& context, typed::Expr value, const Type& type);

/// Rejects with the option that would accept the program.
[[noreturn]] void reject_as_strict(Location location, std::string message, std::string_view remedy);

/// How to make a `to` of `from` in so many words: "write 2.0f", "cast it with (int)".
std::string how_to_convert(const typed::Expr& from, Numeric to);

} // namespace brooksim::check
