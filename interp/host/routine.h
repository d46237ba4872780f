// A function as the interpreter runs it.
//
// An expression is compiled to a tree of closures, each made for one operation on one type. The
// statements become a flat list of steps, so that `goto` and `switch` are plain jumps. A scalar
// whose address is never taken lives in a slot of the frame; any other variable is a block of
// Memory, and its slot holds the pointer.
#pragma once

#include "grammar/host/tree.h"

namespace brooksim::host {

using Frame = Word*;
using Slot = std::uint32_t;

// The slots that every frame has.
constexpr Slot zero_slot = 0;
constexpr Slot result_slot = 1;   ///< Points to where a struct is to be returned.
constexpr Slot variadic_slot = 2; ///< Points to the arguments that matched `...`.
constexpr Slot first_parameter_slot = 3;

/// Computes a Word. For a struct that is a pointer to it, and for a stream a ticket (see Streams).
///
/// Most operands are constants or slots, and these are read in line, without a call.
class Code {
public:
  Code() = default;

  static Code constant(Word value) {
    Code code;
    code.constant_ = value;
    return code;
  }

  static Code slot(Slot slot) {
    Code code;
    code.slot_ = slot;
    return code;
  }

  template <class Body>
  static Code closure(Body body) {
    Code code;
    code.node_.reset(new Closure<Body>(std::move(body)));
    return code;
  }

  Word operator()(Frame frame) const { return node_ ? node_->run(frame) : frame[slot_] + constant_; }

private:
  struct Node {
    virtual ~Node() = default;
    virtual Word run(Frame frame) const = 0;
  };

  template <class Body>
  struct Closure final : Node {
    explicit Closure(Body body) : body(std::move(body)) {}
    Word run(Frame frame) const override { return body(frame); }
    Body body;
  };

  std::unique_ptr<const Node> node_;
  Word constant_ = 0;
  Slot slot_ = zero_slot;
};

struct Step {
  enum Action : std::uint8_t {
    Run,
    Set,    ///< The operand is the slot.
    JumpIf, ///< The operand is the step to go to.
    JumpUnless,
    Dispatch, ///< The code gives the label to go to.
    Return,
  };

  Action action;
  std::uint32_t operand = 0;
  Code code;
  const Location* place = nullptr; ///< Of a jump.
};

/// A local that must be ended with its scope: a block of memory, or a stream. Its slot holds 0
/// while it does not exist.
struct Local {
  const char* name;
  const Location* place;
  const Type* type;
  Slot slot;
  Slot bytes = 0; ///< Where a small block lies in the frame itself; 0 for the others.
  std::uint32_t scope = 0;
};

struct Arguments;
using LibraryFunction = Word (*)(Arguments&);

struct Routine {
  const Function* function;
  LibraryFunction built_in = nullptr;

  std::vector<Step> steps;           ///< None until the first call.
  std::vector<std::uint32_t> labels; ///< The step that each stands before.
  std::deque<Local> locals;
  Slot frame_slots = first_parameter_slot;
  std::uint64_t array_bytes = 0; ///< What one call takes outside its frame.
  std::uint64_t active_calls = 0;
};

} // namespace brooksim::host
