// An array of our tokens behind ANTLR's interfaces. Its own token classes would copy each token's
// text and take five times the memory.
#pragma once

#include <Token.h>
#include <TokenStream.h>

#include <algorithm>

namespace brooksim {

/// What a parser needs of a token. Messages are not made from the rest.
class BareToken : public antlr4::Token {
public:
  BareToken(std::size_t type, std::size_t index) : type_(type), index_(index) {}

  std::size_t getType() const final { return type_; }
  std::size_t getTokenIndex() const final { return index_; }
  std::size_t getChannel() const final { return DEFAULT_CHANNEL; }
  std::size_t getCharPositionInLine() const final { return 0; }
  std::size_t getStartIndex() const final { return 0; }
  std::size_t getStopIndex() const final { return 0; }
  antlr4::TokenSource* getTokenSource() const final { return nullptr; }
  antlr4::CharStream* getInputStream() const final { return nullptr; }
  std::string toString() const final { return getText(); }

private:
  std::size_t type_, index_;
};

template <class Element>
class TokenArray final : public antlr4::TokenStream {
public:
  /// The last of `tokens` is the EOF.
  void load(std::vector<Element> tokens) {
    tokens_ = std::move(tokens);
    at_ = 0;
  }

  antlr4::Token* LT(ssize_t k) override {
    const ssize_t index = static_cast<ssize_t>(at_) + (k > 0 ? k - 1 : k);
    return index < 0 ? nullptr : get(index);
  }
  antlr4::Token* get(std::size_t index) const override {
    return const_cast<Element*>(&tokens_[std::min(index, tokens_.size() - 1)]);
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
  std::vector<Element> tokens_;
  std::size_t at_ = 0;
};

} // namespace brooksim
