// Preprocessed tokens as text, which brcc builds into a program for libbrook to compile when it
// runs.
//
// The text holds each token's place and the source lines of those places, so a message at run time
// points into the `.br` file just as brcc's would, although the file is no longer at hand:
//
//   brooksim-kernels 1
//   file "sum.br"
//   line 4 "  c = a + ONE;" 3 1 "c" 5 1 "=" 7 1 "a" 9 1 "+" 11 3 "1.0f" 14 1 ";"
#pragma once

#include "grammar/brook/preprocess/token.h"

#include <memory>

namespace brooksim {

std::string write_kernel_text(const SourceFile& main, std::span<const Tokens> pieces);

/// Adds the files that the tokens point into, the main one first. They have only the lines that are
/// needed. Throws Error if the text is damaged, or of another version.
std::vector<Token> read_kernel_text(std::string_view text,
                                    std::vector<std::unique_ptr<SourceFile>>& files,
                                    Spellings& spellings);

} // namespace brooksim
