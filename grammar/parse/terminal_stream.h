// Our terminals behind ANTLR's interfaces. Its own token classes would copy each token's text and
// take five times the memory.
#pragma once

#include "grammar/parse/classify.h"

#include <Token.h>
#include <TokenStream.h>

#include <algorithm>

namespace brooksim {

class AntlrToken final : public antlr4::Token {
public:
  AntlrToken(Terminal terminal, std::size_t type, std::size_t index)
      : terminal_(terminal), type_(type), index_(index) {}

  const Terminal& terminal() const { return terminal_; }

  std::string getText() const override { return std::string(terminal_.token->text); }
  std::size_t getType() const override { return type_; }
  std::size_t getLine() const override { return terminal_.token->location.line; }
  std::size_t getCharPositionInLine() const override { return terminal_.token->location.column; }
  std::size_t getChannel() const override { return DEFAULT_CHANNEL; }
  std::size_t getTokenIndex() const override { return index_; }
  std::size_t getStartIndex() const override { return terminal_.token->begin; }
  std::size_t getStopIndex() const override { return terminal_.token->end; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
  std::string toString() const override { return getText(); }

private:
  Terminal terminal_;
  std::size_t type_, index_;
};

inline const Terminal& terminal_of(const antlr4::Token* token) {
  return static_cast<const AntlrToken*>(token)->terminal();
}

inline const Token& token_of(const antlr4::Token* token) { return *terminal_of(token).token; }

/// The tokens lie in one array, which ends in an EOF.
inline const Token& token_after(const antlr4::Token* token) {
  return token_of(static_cast<const AntlrToken*>(token) + 1);
}

class TerminalStream final : public antlr4::TokenStream {
public:
  /// The last of `tokens` is the EOF.
  void load(std::vector<AntlrToken> tokens) {
    tokens_ = std::move(tokens);
    at_ = 0;
  }

  antlr4::Token* LT(ssize_t k) override {
    const ssize_t index = static_cast<ssize_t>(at_) + (k > 0 ? k - 1 : k);
    return index < 0 ? nullptr : get(index);
  }
  antlr4::Token* get(std::size_t index) const override {
    return const_cast<AntlrToken*>(&tokens_[std::min(index, tokens_.size() - 1)]);
  }
  std::size_t LA(ssize_t k) override { return LT(k)->getType(); }
  void consume() override { ++at_; }
  void seek(std::size_t index) override { at_ = index; }
  std::size_t index() override { return at_; }
  std::size_t size() override { return tokens_.size(); }

  // Nothing is buffered, and messages are not made from these.
  ssize_t mark() override { return 0; }
  void release(ssize_t) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }

private:
  std::vector<AntlrToken> tokens_;
  std::size_t at_ = 0;
};

} // namespace brooksim
