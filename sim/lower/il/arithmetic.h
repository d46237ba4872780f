// What each opcode computes, and what the modifiers do.
#pragma once

#include "grammar/il/tree.h"
#include "sim/lower/il/emitter.h"

namespace brooksim::il {

/// Gives the word in a place.
using WordAt = std::function<Expr(unsigned place)>;

/// The word in a place of a source, given those that its swizzle picks.
Expr modified(const Source& source, unsigned place, const WordAt& swizzled);

/// Gives the word in a place of one of the instruction's sources.
using SourceWord = std::function<Expr(unsigned source, unsigned place)>;

/// One place of the result, of any kind; none if the opcode leaves that place alone. The opcode is
/// not one for memory.
std::optional<Expr> compute(const Instruction& instruction, unsigned place, const SourceWord& word);

/// The word that a place gets of a result, once that has been scaled and saturated.
Expr result_word(Expr result, unsigned place, const Controls& controls);

Expr compare(Relation relation, Expr a, Expr b);

/// To the nearest whole number, or of two the even one.
Expr round_to_nearest(Expr x);

/// A NaN gives `least`.
Expr clamped(Expr x, Expr least, Expr most);

} // namespace brooksim::il
