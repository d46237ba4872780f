// Cuts C and C++ into preprocessing tokens, for the preprocessor and for brcc's edits alike.
//
// Wave has a lexer of its own, but it forgets byte offsets, which brcc needs, and it stops at what
// old files and pasted posts are full of: odd spaces, a DOS end mark, an apostrophe under `#if 0`.
#pragma once

#include "base/diagnostic.h"
#include "grammar/brook/preprocess/token.h"

namespace brooksim {

/// The tokens of any text as it was written, for code that edits or searches it. Never fails.
///
/// Comments are left out. A directive starts with a Directive and ends with a LineEnd, and one more
/// LineEnd ends the text. `>=` comes as two tokens, since it may close a stream, as in `(*p)<>=&s`.
/// A token's text keeps its continuations, and its location has no file.
std::vector<Token> written_tokens(std::string_view text);

/// Appends the file's tokens for the preprocessor, and returns warnings. Rejects a file that is not
/// text, a comment that is never closed, and more than `max_tokens` in all.
Diagnostics scan(const SourceFile& file, std::vector<Token>& tokens, Spellings& spellings);

/// Without their endings, as the scanner counts them.
std::vector<std::string_view> lines_of(const SourceFile& file);

/// The kind of the token that `text` starts with.
TokenKind kind_of(std::string_view text);

} // namespace brooksim
