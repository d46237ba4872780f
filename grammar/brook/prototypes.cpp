#include "grammar/brook/prototypes.h"

#include "grammar/brook/parse/split.h"
#include "grammar/brook/preprocess/kernel_text.h"

namespace brooksim {

Module compile_prototypes(std::string_view kernel_text, Dialect dialect) {
  std::vector<std::unique_ptr<SourceFile>> files;
  Spellings spellings;
  const std::vector<Token> tokens = read_kernel_text(kernel_text, files, spellings);

  std::vector<Token> kept; // The types, and the prototypes with `{}` for their `;`.
  for (const Piece& piece : split(tokens)) {
    if (piece.kernel && piece.tokens.back() != ";")
      continue;
    kept.insert(kept.end(), piece.tokens.begin(), piece.tokens.end());
    if (piece.kernel) {
      kept.back().text = "{";
      kept.push_back(kept.back());
      kept.back().text = "}";
    }
  }
  return compile_kernel_text(write_kernel_text(*files.front(), std::array{Tokens(kept)}), dialect);
}

} // namespace brooksim
