// LLVM selects and schedules instructions a block at a time, in more than linear time. An unrolled
// hash can be one block of half a million instructions, so long blocks are cut into short ones.
#pragma once

#include <llvm-c/Types.h>

namespace brooksim::jit {

/// Run it after the optimising passes, which would move the instructions together again.
void split_blocks(LLVMModuleRef module);

} // namespace brooksim::jit
