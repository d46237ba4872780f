// Any recorded output is cut into tokens, each of which equals itself and can be compared with
// others. No cell is lost when two texts are aligned.
#include "tests/fuzz/fuzzer.h"
#include "tools/diff/recording_report.h"

namespace brooksim {

void fuzz(std::string_view input) {
  const std::vector<diff::Token> tokens = diff::tokenize(input);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const diff::Token &token = tokens[at], &other = tokens[at / 2];
    require(!token.text.empty(), "a token has text");
    require(likeness(token, token, {}) == diff::Likeness::Equal, "a token equals itself");
    require(likeness(token, other, {}) == likeness(other, token, {}), "likeness is symmetric");
  }

  std::string simulated(input.substr(0, input.size() / 2)),
      recorded(input.substr(input.size() / 2));
  diff::remove_console_text(simulated, recorded);
  const diff::Texts texts{simulated, recorded};
  std::size_t ours = 0, theirs = 0;
  for_each_pair(texts, [&](const diff::Pair& pair) {
    ours += pair.simulated.has_value();
    theirs += pair.recorded.has_value();
  });
  require(ours == diff::tokenize(simulated).size() && theirs == diff::tokenize(recorded).size(),
          "every cell is visited");
  require(agree(texts) == (compare(texts).cells.different == 0), "alignment keeps the verdict");
}

} // namespace brooksim
