// Converts between a texel, as the components that an engine's buffer holds, and a register's
// words.
#pragma once

#include "grammar/il/tree.h"
#include "sim/chip/texel_format.h"
#include "sim/lower/il/emitter.h"

namespace brooksim::il {

/// How many places of a register the format has. It reads the rest as 0, 0, 0, 1.
unsigned places_in(TexelFormat format);

Places<Expr> decode_texel(TexelFormat format, const std::vector<Expr>& components);

/// What a shader leaves in one place of an output.
struct OutputWord {
  Expr is_written; ///< A Bool.
  Expr word;
};

/// There is a word for each place that the format has. Where one is not written, the bits of `old`
/// stay; that may be empty if all certainly are.
std::vector<Expr> encode_texel(TexelFormat format, const std::vector<OutputWord>& words,
                               const std::vector<Expr>& old);

} // namespace brooksim::il
