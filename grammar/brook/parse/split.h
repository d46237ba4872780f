// Cuts the preprocessed tokens into top-level pieces, each to be parsed by itself.
//
// Host code may be C++, or depend on headers that we cannot read. Kernels are therefore found
// first, by their look alone, and nothing that is wrong with the text between them can reach them.
#pragma once

#include "grammar/brook/preprocess/token.h"

namespace brooksim {

struct Piece {
  Tokens tokens; ///< Never empty.
  /// The kernel's name if this is a kernel's definition or prototype; null if it is host code.
  const Token* kernel = nullptr;
  /// It is a `}` that nothing opened. One too many may have cut the kernel before it short.
  bool closes_nothing = false;
};

std::vector<Piece> split(Tokens tokens);

/// Drops the kernels that the named one does not call, directly or not, with the stray braces that
/// follow them. Drops nothing if no kernel has that name.
void keep_only_kernel(std::vector<Piece>& pieces, std::string_view name);

} // namespace brooksim
