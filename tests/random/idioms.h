// Kernels of the shapes that an optimising engine looks for, with random types and arithmetic. A
// kernel that is random throughout would seldom have such a shape.
#pragma once

#include "base/geometry.h"
#include "tests/random/phrase.h"
#include "tests/random/scope.h"

namespace brooksim::fuzz {

struct Idiom {
  Phrase kernel;
  Box domain;
};

/// `scope` has the program's structs, and the constant `n`.
Idiom random_idiom(Dice& dice, const Scope& scope);

} // namespace brooksim::fuzz
