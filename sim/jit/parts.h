// Cuts a long kernel into parts, each of which becomes a function (see outliner.h).
//
// Many of LLVM's steps take time that is quadratic, or worse, in a function's blocks, loops or live
// values. As one function, 400 short loops were measured to take 40 times as long to compile as
// 100.
#pragma once

#include "sim/ir/core.h"

#include <span>

namespace brooksim::jit {

/// A guess at the work of compiling the statements, where a plain operation is one step. It leaves
/// out Inputs and Outputs: their number is limited, and 1,000 were measured to run slower in parts.
std::size_t steps_to_compile(std::span<const core::Stmt> statements);

struct Stretch {
  std::span<const core::Stmt> statements;
  bool is_part; ///< If not, they stay in the function around them.
};

/// Covers the statements, in order. A part has at most `part_size` steps. A statement that is too
/// long for one stays where it is, and its own blocks can be cut.
std::vector<Stretch> cut_into_parts(std::span<const core::Stmt> statements, std::size_t part_size);

} // namespace brooksim::jit
