// Cuts a file into C's preprocessing tokens.
//
// Wave has a lexer of its own, but it forgets byte offsets, which brcc needs, and it stops at what
// old files and pasted posts are full of: odd spaces, a DOS end mark, an apostrophe under `#if 0`.
#pragma once

#include "grammar/preprocess/token.h"

namespace brooksim {

/// Appends the file's tokens. Rejects a file that is not text, a comment that is never closed, and
/// more than `max_tokens` in all.
void scan(const SourceFile& file, std::vector<Token>& tokens, Spellings& spellings);

/// Without their endings, as the scanner counts them.
std::vector<std::string_view> lines_of(const SourceFile& file);

/// The kind of the token that `text` starts with.
TokenKind kind_of(std::string_view text);

} // namespace brooksim
