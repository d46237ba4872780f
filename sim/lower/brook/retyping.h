// Quirk::RetypedOperand. brcc checks a kernel, and then prints it for a second compiler without the
// implicit conversions. That one has its own idea of three things: a comparison is a bool, `sign`
// gives a float, and so does an intrinsic of doubles. Operands meet by those types.
//
// Here a Number's `scalar` is that second compiler's, and a term of the kind Bool is a bool.
// `checked` is the scalar that the language gives the operation.
#pragma once

#include "sim/lower/brook/numbers.h"

namespace brooksim::lowering {

Number retyped_unary(Emitter& emitter, typed::UnaryOp op, const Number& operand, Scalar checked);
Number retyped_binary(Emitter& emitter, typed::BinaryOp op, const Number& left, const Number& right,
                      Scalar checked);
Number retyped_choice(Emitter& emitter, Term holds, const Number& first, const Number& second,
                      Scalar checked);
Numbers retyped_intrinsic(Emitter& emitter, typed::Intrinsic intrinsic,
                          std::vector<Numbers> arguments, Scalar checked);

} // namespace brooksim::lowering
