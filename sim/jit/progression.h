// Sees through float arithmetic on indices.
//
// Brook+ programs index with floats, as in `image[indexof(result).xy + offset]`. Beside the vector
// code for such a value goes scalar code that finds its first lane as an integer, and checks that
// nothing was rounded. If it holds, a load needs neither the vector nor a clamp for each lane.
// LLVM then drops whichever is unused, and hoists the checks that do not change in a loop.
#pragma once

#include "sim/jit/gang.h"

namespace brooksim::jit {

/// If `holds`, lane i of an Int or a Float is exactly `first` + i * `stride`. An Int wraps around.
struct Progression {
  Ref first;
  int stride;
  Ref holds;
};

/// If `holds`, lane i of each part of an Int is exactly that part's first + i. See runs.h.
struct Runs {
  Refs firsts;
  Ref holds;
};

/// A value of the kernel, as it has been emitted.
struct Operand {
  Lanes lanes;
  /// For one that is strided. In a speculative or interior gang, also for a uniform one that was
  /// worked out in floats and is likely to be whole: then the floats are not needed at all.
  std::optional<Progression> progression;
  std::optional<Runs> runs; ///< Only for one that has no progression.
};

/// A scalar Int as the sum of another and a literal, which may be 0.
std::pair<Ref, Ref> split_offset(const Ir& ir, Ref number);

/// Of an operand that has one, or is uniform.
Progression progression_of(const Gang& gang, const Operand& operand);

/// Whether the operation, giving `kind`, is one on floats that turns whole numbers into another.
bool keeps_whole(core::Op op, core::Kind kind);

/// The progression of an operation for which find_variations() gave `stride`. `a` and `b` are its
/// first and last operands.
Progression emit_progression(const Gang& gang, core::Op op, int stride, const Operand& a,
                             const Operand& b);

/// That of a Select between two with one stride, by a uniform condition.
Progression select_progression(const Ir& ir, Ref condition, const Progression& a,
                               const Progression& b);

} // namespace brooksim::jit
