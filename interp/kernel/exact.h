// `--arith exact`: kernels computed in multiple precision, to say which of two engines is right.
//
// Float and Double values have 256 bits and are rounded only when they are stored to a stream of
// the program's, so not in shared memory nor between the passes of a reduction. Division and the
// intrinsics have their mathematical meaning, and nothing is flushed to zero. Integers are as ever.
#pragma once

#include "interp/kernel/datapath.h"

namespace brooksim {

std::unique_ptr<Datapath> make_exact_datapath();

} // namespace brooksim
