// From the tokens of one top-level piece to its syntax. ANTLR's types go no further than this.
#pragma once

#include "grammar/brook/module.h"
#include "grammar/brook/parse/classify.h"

namespace brooksim {

/// Parses the pieces of one module, in order, since each may use the typedefs of those before.
class PieceParser {
public:
  explicit PieceParser(Dialect dialect, StanfordNames stanford = {});
  ~PieceParser();

  /// Adds the piece's errors to `diagnostics`. There is no syntax if they left no sense in it.
  std::optional<syntax::TopLevel> parse(Tokens tokens, Diagnostics& diagnostics);

private:
  class Antlr;
  std::unique_ptr<Antlr> antlr_;
  Dialect dialect_;
  StanfordNames stanford_;
  TypeNames type_names_;
};

} // namespace brooksim
