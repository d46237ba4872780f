// A function as the interpreter runs it: a flat list of steps over a frame of slots.
//
// Each step is a closure, made for one operation on one type, so nothing is looked up or tested as
// it runs. A scalar whose address is never taken lives in a slot, and so does each intermediate
// result. Any other variable is a block of Memory, and its slot holds the pointer.
#pragma once

#include "grammar/brook/host/tree.h"

namespace brooksim::host {

using Frame = Word*;
using Slot = std::uint32_t;

// The slots that every frame has.
constexpr Slot zero_slot = 0;
constexpr Slot result_slot = 1;   ///< The result; for a struct, where the caller wants it.
constexpr Slot variadic_slot = 2; ///< Points to the arguments that matched `...`.
constexpr Slot first_parameter_slot = 3;

/// Where a step finds a value: in a slot or as a constant, which are read alike, without a branch.
/// The value of a struct is a pointer to it, and that of a stream is a ticket (see Streams).
struct Operand {
  Slot slot = zero_slot;
  Word constant = 0;

  Word operator()(Frame frame) const { return frame[slot] + constant; }
  /// The same, where it lies.
  const Word& word(Frame frame) const { return slot == zero_slot ? constant : frame[slot]; }
};

constexpr Operand immediate(Word value) { return {zero_slot, value}; }

/// A step ends by calling the next, which an optimising compiler turns into a jump. So that the
/// stack stays small under any other, a step that jumps returns its target instead.
struct Step {
  virtual ~Step() = default;
  /// Returns the step to go on with, or null when the function returns.
  virtual const Step* run(Frame frame) const = 0;

  const Step* next = nullptr;
  const Location* place = nullptr; ///< The innermost loop, or else the statement.
  Slot result = zero_slot;         ///< Where its value goes, if it has one.
};

/// A block of memory that ends with its scope. Its slot holds 0 while it does not exist.
struct Local {
  const char* name;
  const Location* place;
  const Type* type;
  Slot slot;
  Slot bytes = 0; ///< Where a small block lies in the frame itself; 0 for the others.
  /// Scopes are numbered as they begin. These are its own, and the last one within that.
  std::uint32_t first_scope = 0, last_scope = UINT32_MAX;
};

struct LibraryEntry;

struct Routine {
  const Function* function;
  const LibraryEntry* built_in = nullptr;

  std::vector<std::unique_ptr<Step>> steps; ///< None until the first call.
  std::deque<const Step*> labels;           ///< The step that each stands before.
  std::vector<Local> locals;
  std::vector<Slot> variables; ///< These start at 0, so that no run differs from another.
  Slot frame_slots = first_parameter_slot;
};

} // namespace brooksim::host
