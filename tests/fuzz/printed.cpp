// Any recorded output is cut into tokens, each of which equals itself and can be compared with
// others.
#include "inspect/diff/printed.h"
#include "tests/fuzz/fuzzer.h"

namespace brooksim {

void fuzz(std::string_view input) {
  const std::vector<diff::Token> tokens = diff::tokenize(input);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const diff::Token &token = tokens[at], &other = tokens[at / 2];
    require(!token.text.empty(), "a token has text");
    require(likeness(token, token, {}) == diff::Likeness::Equal, "a token equals itself");
    require(likeness(token, other, {}) == likeness(other, token, {}), "likeness is symmetric");
  }
}

} // namespace brooksim
