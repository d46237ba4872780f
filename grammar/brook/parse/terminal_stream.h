// Our terminals as ANTLR's tokens.
#pragma once

#include "grammar/brook/parse/classify.h"
#include "grammar/token_array.h"

namespace brooksim {

class AntlrToken final : public BareToken {
public:
  AntlrToken(Terminal terminal, std::size_t type, std::size_t index)
      : BareToken(type, index), terminal_(terminal) {}

  const Terminal& terminal() const { return terminal_; }

  std::string getText() const override { return std::string(terminal_.token->text); }
  std::size_t getLine() const override { return terminal_.token->location.line; }

private:
  Terminal terminal_;
};

inline const Terminal& terminal_of(const antlr4::Token* token) {
  return static_cast<const AntlrToken*>(token)->terminal();
}

inline const Token& token_of(const antlr4::Token* token) { return *terminal_of(token).token; }

/// The tokens lie in one array, which ends in an EOF.
inline const Token& token_after(const antlr4::Token* token) {
  return token_of(static_cast<const AntlrToken*>(token) + 1);
}

using TerminalStream = TokenArray<AntlrToken>;

} // namespace brooksim
