// Sees through masks on indices.
//
// A butterfly finds its partner as `data[x ^ span]` or `data[x & ~span]`. Such an index has no
// progression, but if the mask leaves the low bits alone, each vector of it is still a run of
// consecutive numbers. Scalar code finds where each run starts, so the load need not wait for the
// vector.
#pragma once

#include "sim/jit/progression.h"

namespace brooksim::jit {

/// Of an operation on Ints, if one operand is uniform and the other has runs, or a stride of 1.
std::optional<Runs> emit_runs(const Gang& gang, core::Op op, const Operand& a, const Operand& b);

} // namespace brooksim::jit
