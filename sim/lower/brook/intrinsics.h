// The intrinsics of the kernel language, in terms of core operations, as AMD's compiler built them.
#pragma once

#include "sim/lower/brook/numbers.h"

namespace brooksim::lowering {

/// `result` is the scalar type of the call.
Numbers call_intrinsic(Emitter& emitter, typed::Intrinsic intrinsic,
                       const std::vector<Numbers>& arguments, Scalar result);

} // namespace brooksim::lowering
