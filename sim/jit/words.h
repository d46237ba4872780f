// Loads 32-bit words from wherever the lanes say, with as few gather instructions as it can.
#pragma once

#include "sim/jit/gang.h"

namespace brooksim::jit {

/// What the first of two loads leaves for the second, which probably wants the next word.
struct WordPair {
  Lanes indices; ///< Empty until the first has been emitted.
  Lanes words, next_words;
};

/// An array of words, with slack after it.
struct Words {
  const Gang& gang;
  Ref address, length;
  const Lanes& mask; ///< The other lanes may be given any word.
  /// Words that turn out to lie within so many vectors are loaded whole, and permuted.
  unsigned window;

  /// The indices lie inside the array, in idle lanes too.
  Lanes at(const Lanes& indices) const;
  /// The same, for each of two loads in turn. A gather takes as long for two words as for one.
  Lanes sharing(WordPair& pair, const Lanes& indices) const;
};

} // namespace brooksim::jit
