// The values of literals. Each function rejects a literal that is ill-formed.
#pragma once

#include "grammar/brook/preprocess/token.h"
#include "grammar/brook/syntax.h"

namespace brooksim {

/// An integer or a floating-point number.
syntax::Expr number_literal(const Token& token);

syntax::Expr character_literal(const Token& token);

/// The bytes between the quotes, with escapes decoded.
std::string string_bytes(const Token& token);

} // namespace brooksim
