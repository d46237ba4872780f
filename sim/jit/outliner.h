// Moves stretches of generated code into functions of their own.
//
// The code is written as if it were all one function, so a part may use any value that it could
// have used there. Afterwards, each value or local that two functions share gets a place in a
// block of memory on the stack, whose address is a part's only parameter.
#pragma once

#include "sim/jit/ir.h"

#include <unordered_map>

namespace brooksim::jit {

class Outliner {
public:
  /// `root` is the function being written. The parts get its attributes.
  Outliner(Ir& ir, Ref root) : ir_(ir), functions_{root} {}

  /// Calls a new function, which `body` writes. It must not jump to a block outside itself.
  void outline(const Ir::Body& body);
  /// Once the root is complete, makes the module valid.
  void connect();

private:
  struct Use {
    Ref instruction;
    unsigned operand;
  };

  /// Those of the values that another function than their own uses, and every use of such a local.
  std::vector<Use> shared_uses() const;
  /// In a function that uses the value, the first place where it is sure to have been stored.
  Ref place_to_load(Ref value, Ref function) const;

  Ir& ir_;
  Refs functions_;                     ///< The root first.
  std::unordered_map<Ref, Ref> calls_; ///< By part.
};

} // namespace brooksim::jit
