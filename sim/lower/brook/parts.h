// What an expression of the typed tree is a part of: `p.position.xy` is two scalars of `p`.
#pragma once

#include "sim/lower/brook/numbers.h"

namespace brooksim::lowering {

inline Scalar scalar_of(const Type& type) { return std::get<Numeric>(type).scalar; }

/// The expression that a swizzle or member is a part of, and the scalars of it that are meant.
struct Part {
  const typed::Expr* whole = nullptr;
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

/// Its `whole` is null if the expression is neither.
Part part(const typed::Expr& expr);
/// The expression under all swizzles and members.
const typed::Expr& outermost(const typed::Expr& expr);

/// Whether it is an element of an array, or a part of one.
bool is_element(const typed::Expr& expr);
/// Whether it is that, or a variable or a part of one.
bool is_place(const typed::Expr& expr);

/// The variable, or the part of one, whose own register AMD's compiler uses for this value.
const typed::Expr* register_of(const typed::Expr& expr);

/// Null for any other expression.
const typed::Convert* implicit_conversion(const typed::Expr& expr);

std::vector<const typed::Expr*> addresses_of(const std::vector<typed::Expr>& exprs);

} // namespace brooksim::lowering
