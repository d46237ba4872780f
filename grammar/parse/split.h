// Cuts the preprocessed tokens into top-level pieces, each to be parsed by itself.
//
// Host code may be C++, or depend on headers that we cannot read. Kernels are therefore found
// first, by their look alone, and nothing that is wrong with the text between them can reach them.
#pragma once

#include "grammar/diagnostic.h"
#include "grammar/preprocess/token.h"

namespace brooksim {

struct Piece {
  Tokens tokens; ///< Never empty.
  /// The kernel's name if this is a kernel's definition or prototype; null if it is host code.
  const Token* kernel = nullptr;
};

/// Reports closing braces that nothing opened, since one too many cuts a kernel short.
std::vector<Piece> split(Tokens tokens, Diagnostics& diagnostics);

} // namespace brooksim
