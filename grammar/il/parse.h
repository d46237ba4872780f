// Parses IL a line at a time, so that time is linear and one mistake does not hide the next.
#pragma once

#include "grammar/il/scan.h"
#include "grammar/il/syntax.h"

#include <memory>

namespace brooksim::il {

class LineParser {
public:
  LineParser();
  ~LineParser();

  /// There is at least one token. Throws Rejection.
  syntax::Line parse(const std::vector<Token>& tokens);

private:
  class Antlr;
  std::unique_ptr<Antlr> antlr_;
};

} // namespace brooksim::il
