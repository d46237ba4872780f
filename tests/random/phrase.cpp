// Greedy shrinking, outermost phrases first, until a whole sweep gains nothing.
#include "tests/random/phrase.h"

#include <sstream>
#include <utility>

namespace brooksim::fuzz {
namespace {

void append_text(const Phrase& phrase, std::string& text) {
  auto part = phrase.parts.begin();
  for (const char c : phrase.text) {
    if (c == '@')
      append_text(*part++, text);
    else
      text += c;
  }
}

/// The outermost phrases of a sort inside `phrase`.
void find_inside(const Phrase& phrase, const std::string& sort, std::vector<Phrase>& found) {
  for (const Phrase& part : phrase.parts) {
    if (part.sort == sort)
      found.push_back(part);
    else
      find_inside(part, sort, found);
  }
}

std::vector<Phrase> replacements(const Phrase& phrase) {
  std::vector<Phrase> found;
  if (phrase.simplest && phrase.text != *phrase.simplest)
    found.push_back({.text = *phrase.simplest});
  if (!phrase.sort.empty())
    find_inside(phrase, phrase.sort, found);
  return found;
}

bool sweep(Phrase& phrase, const std::function<bool()>& still_fails) {
  for (Phrase& replacement : replacements(phrase)) {
    std::swap(phrase, replacement);
    if (still_fails()) {
      sweep(phrase, still_fails);
      return true;
    }
    std::swap(phrase, replacement);
  }
  // Last to first, so that the uses of a name go before its declaration is tried.
  bool gained = false;
  for (std::size_t i = phrase.parts.size(); i-- > 0;)
    gained |= sweep(phrase.parts[i], still_fails);
  return gained;
}

} // namespace

Phrase removable(std::string text, std::vector<Phrase> parts, std::string sort) {
  return {std::move(text), std::move(parts), std::move(sort), ""};
}

Phrase sequence(std::vector<Phrase> parts, std::string sort) {
  std::string holes(parts.size(), '@');
  return removable(std::move(holes), std::move(parts), std::move(sort));
}

std::string flat_text(const Phrase& phrase) {
  std::string text;
  append_text(phrase, text);
  return text;
}

std::string to_string(const Phrase& phrase) {
  std::istringstream lines(flat_text(phrase));
  std::string text;
  std::size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    depth -= line.starts_with('}');
    text += std::string(2 * depth, ' ') + line + '\n';
    depth += line.ends_with('{');
  }
  return text;
}

void shrink(Phrase& program, const std::function<bool(const std::string&)>& still_fails) {
  while (sweep(program, [&] { return still_fails(to_string(program)); })) {
  }
}

} // namespace brooksim::fuzz
