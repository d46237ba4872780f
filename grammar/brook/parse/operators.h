// C's operators: how each is spelt and how tightly it binds.
#pragma once

#include "grammar/brook/syntax.h"

namespace brooksim {

// clang-format off
/// Weakest first.
enum class Precedence {
  Assignment, Conditional, LogicalOr, LogicalAnd, BitOr, BitXor, BitAnd, Equality, Order, Shift,
  Sum, Product,
};
// clang-format on

struct InfixOperator {
  std::optional<syntax::BinaryOp> op; ///< Empty for `=` and `?`.
  Precedence precedence;
};

InfixOperator infix_operator(std::string_view spelling);
syntax::UnaryOp prefix_operator(std::string_view spelling);
std::string_view spelling_of(syntax::BinaryOp op);

} // namespace brooksim
