// Small edits to C or C++ as it was written, before preprocessing.
//
// Host code goes to the user's own compiler, which may take other branches of an #if than we would,
// and knows more of the language. So we understand as little of it as we can, and change no more.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace brooksim {

/// Replaces bytes `begin` up to `end`.
struct Edit {
  std::size_t begin, end;
  std::string text;
};

/// The line breaks that an edit removes are put back after it, so that lines keep their numbers. Of
/// two edits that overlap, only the one that starts first is made, or else the longer.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

/// A C++ string literal that holds exactly these bytes.
std::string string_literal(std::string_view bytes);

} // namespace brooksim
