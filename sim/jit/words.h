// Loads elements that fit a 32-bit word from wherever the lanes say, with as few gathers as it can.
#pragma once

#include "sim/jit/gang.h"

namespace brooksim::jit {

/// What the first of two loads leaves for the second, which probably wants the next word.
struct WordPair {
  Lanes indices; ///< Empty until the first has been emitted.
  Lanes words, next_words;
};

/// An array of elements of 1, 2 or 4 bytes, with slack after it.
struct Words {
  const Gang& gang;
  Ref address, length;
  unsigned size;
  const Lanes& mask; ///< The other lanes may be given any word.
  /// If set, a gather is Gang::load_each(), and this is room for its cells.
  Ref cells;

  /// Each element in the low bytes of a word. The indices lie inside the array, in idle lanes too.
  Lanes at(const Lanes& indices) const;
  /// The same, for each of two loads of whole words in turn. A gather takes as long for two words
  /// as for one.
  Lanes sharing(WordPair& pair, const Lanes& indices) const;
};

} // namespace brooksim::jit
