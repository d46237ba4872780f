// A line of IL as it was written. Its text is in lower case, and belongs to the scanner.
#pragma once

#include "base/source.h"

#include <vector>

namespace brooksim::il::syntax {

/// A word or a number.
struct Atom {
  std::string_view text;
  Location location;
  bool is_number = false;
  bool is_negative = false;
};

/// `sample`, `_ieee` or `_type(2d,unnorm)`. The name has no underscore.
struct Part {
  Atom name;
  std::vector<Atom> arguments;
};

/// `-1.5`, or `cb0[r1.x + 2].xy_neg(y)`.
struct Operand {
  Atom head;
  std::vector<Operand> index;   ///< The terms of a sum.
  std::vector<Atom> components; ///< Without the dot. Only one is legal.
  std::vector<Part> modifiers;
};

struct Line {
  std::vector<Part> parts; ///< The opcode and its controls; at least one.
  std::vector<Operand> operands;
  std::size_t outputs = 0; ///< How many of the operands of an `mcall` are in its first list.
  std::size_t tokens = 0;
  Location location; ///< Of the parts.
};

} // namespace brooksim::il::syntax
