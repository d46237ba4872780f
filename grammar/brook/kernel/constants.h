// Integer constant expressions: the sizes of arrays and groups, and the values of enumerators.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

/// Rejects an expression that is not constant, or whose value no 32-bit integer holds.
std::int64_t constant_value(const Context& context, const syntax::Expr& expr);

/// A constant above zero. `what` names it in a message.
std::uint32_t constant_size(const Context& context, const syntax::Expr& expr,
                            std::string_view what);

} // namespace brooksim::check
