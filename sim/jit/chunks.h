// Cuts a long kernel into *chunks*, each of which becomes a function.
//
// Many of LLVM's passes take time that is quadratic, or worse, in a function's blocks, loops or
// live values. As one function, 400 short loops were measured to take 40 times as long to compile
// as 100.
#pragma once

#include "sim/ir/core.h"

#include <functional>
#include <span>

namespace brooksim::jit {

/// A guess at the work of compiling the statements, where a plain operation is one step. Inputs and
/// Outputs do not count: their number is limited, and chunks were measured to slow them down.
std::size_t steps_to_compile(std::span<const core::Stmt> statements);

class Chunker {
public:
  using Body = std::function<void()>;
  using Emit = std::function<void(std::span<const core::Stmt>)>;

  /// No function will have more than about `chunk_size` steps. `outline` has its argument write a
  /// new function, and calls that.
  Chunker(std::size_t chunk_size, std::function<void(const Body&)> outline)
      : chunk_size_(chunk_size), outline_(std::move(outline)), room_(chunk_size) {}

  /// Gives all the statements to `emit`, in order, and some of them inside new functions. `emit`
  /// comes back here for their own blocks.
  void block(std::span<const core::Stmt> statements, const Emit& emit);
  /// Has `body` write a function of its own.
  void chunk(const Body& body);

private:
  /// Runs `body`, which writes so many steps, in the present function or else in a new one.
  void place(std::size_t steps, const Body& body);

  const std::size_t chunk_size_;
  const std::function<void(const Body&)> outline_;
  std::size_t room_;        ///< The steps that the present function may still take.
  bool is_counted_ = false; ///< What is being written has been placed as a whole.
};

} // namespace brooksim::jit
