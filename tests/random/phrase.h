// A random program as a tree of text, and how one that fails is made small.
//
// The shrinker knows nothing of Brook+. What keeps a program valid (a loop's bound, the barriers
// around a shared store) is fixed text of one phrase, and so stays or goes whole.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brooksim::fuzz {

struct Phrase {
  std::string text; ///< Each `@` stands for the next part.
  std::vector<Phrase> parts;
  std::string sort; ///< Phrases of one sort can stand for each other; empty if none can.
  std::optional<std::string> simplest; ///< The text to try first in its place.
};

/// One that may be left out: a statement, a parameter, a sub-kernel.
Phrase removable(std::string text, std::vector<Phrase> parts = {}, std::string sort = {});

Phrase sequence(std::vector<Phrase> parts, std::string sort = {});

/// The text with its parts filled in.
std::string flat_text(const Phrase& phrase);

/// The text, indented by its braces.
std::string to_string(const Phrase& phrase);

/// Simplifies `program` for as long as `still_fails` holds of its text.
void shrink(Phrase& program, const std::function<bool(const std::string&)>& still_fails);

} // namespace brooksim::fuzz
