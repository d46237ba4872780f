// Moves stretches of generated code into functions of their own.
//
// The code is written as if it were all one function: a callee may use any value or local, and jump
// to any block without phis, that it could have there. Such a jump becomes a return, with a number
// that tells the caller where to go on. What two functions share gets a place in one block of
// memory, the *storage*, whose address is a callee's only parameter. It may be too large for a
// stack.
#pragma once

#include "sim/jit/ir.h"

#include <unordered_map>

namespace brooksim::jit {

class Outliner {
public:
  /// `root` is the function being written. The callees get its attributes.
  Outliner(Ir& ir, Ref root) : ir_(ir), functions_{root} {}

  /// Calls a new function, which `body` writes.
  void outline(const Ir::Body& body);
  /// Once the root is complete, lets the functions share their values. Until then they are invalid.
  /// `find_storage` writes the root's code to get its address. Returns the size that it needs.
  std::size_t connect(const std::function<Ref()>& find_storage);

private:
  struct Callee {
    Ref call, exit; ///< Its only call, and its only return.
    bool is_leaf;   ///< It calls no other.
  };

  struct Use {
    Ref instruction;
    unsigned operand;
  };

  /// Each use of a value outside its own function, and every use of a local that has such a one.
  std::vector<Use> shared_uses() const;
  /// In a function that uses the value, the first place where it is sure to have been stored.
  Ref place_to_load(Ref value, Ref function) const;

  Ir& ir_;
  Refs functions_;                          ///< The root first.
  std::unordered_map<Ref, Callee> callees_; ///< By function.
};

} // namespace brooksim::jit
