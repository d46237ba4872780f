// Runs the generated parser, and copies its labels into a syntax::Line.
#include "grammar/il/parse.h"

#include "grammar/rejection.h"
#include "grammar/token_array.h"

#include <IlParser.h>
#include <fmt/format.h>

namespace brooksim::il {
namespace {

/// One of our tokens behind ANTLR's interface.
class ParserToken final : public BareToken {
public:
  ParserToken(const il::Token& token, std::size_t type, std::size_t index)
      : BareToken(type, index), token(token) {}

  std::string getText() const override { return std::string(token.text); }
  std::size_t getLine() const override { return token.location.line; }

  il::Token token;
};

const Token& ours(const antlr4::Token* token) {
  return static_cast<const ParserToken*>(token)->token;
}

std::size_t terminal_type(const Token& token) {
  switch (token.kind) {
  case Token::Kind::Word: return token.text == "mcall" ? IlParser::Mcall : IlParser::Word;
  case Token::Kind::Suffix: return IlParser::Suffix;
  case Token::Kind::Components: return IlParser::Components;
  case Token::Kind::Number: return IlParser::Number;
  case Token::Kind::Other: break;
  }
  switch (token.text.front()) {
  case ',': return IlParser::Comma;
  case '+': return IlParser::Plus;
  case '-': return IlParser::Minus;
  case '(': return IlParser::OpenParenthesis;
  case ')': return IlParser::CloseParenthesis;
  case '[': return IlParser::OpenBracket;
  case ']': return IlParser::CloseBracket;
  default: return IlParser::Stray;
  }
}

/// Gives up the line at its first error.
class GiveUp final : public antlr4::DefaultErrorStrategy {
public:
  void sync(antlr4::Parser*) override {}

  /// A token that must come next does not.
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    const antlr4::atn::ATNState& state = *parser->getATN().states[parser->getState()];
    const std::size_t type = state.transitions.front()->label().getMinElement();
    const std::string literal(parser->getVocabulary().getLiteralName(type));
    complain(*parser, type == IlParser::Number             ? "a number"
                      : type == IlParser::CloseParenthesis ? "',' or ')'"
                      : literal.empty()                    ? "',' or the end of the line"
                                                           : literal);
  }

  /// No alternative of a rule fits.
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException&) override {
    switch (parser->getContext()->getRuleIndex()) {
    case IlParser::RuleLine: complain(*parser, "an opcode");
    case IlParser::RuleArgument: complain(*parser, "a name or a number");
    default: complain(*parser, "a register or a number");
    }
  }

private:
  [[noreturn]] static void complain(antlr4::Parser& parser, std::string_view expected) {
    const antlr4::Token* next = parser.getTokenStream()->LT(1);
    const auto [kind, text, at] = ours(next);
    if (next->getType() == antlr4::Token::EOF)
      reject({at.file, at.line, at.column + at.length},
             fmt::format("expected {} after '{:.40}'", expected, text));
    if (next->getType() != IlParser::Stray)
      reject(at, fmt::format("expected {} before '{:.40}'", expected, text));
    const auto byte = static_cast<unsigned char>(text.front());
    reject(at,
           byte > ' ' && byte < 0x7F ? fmt::format("stray '{}'", text)
                                     : fmt::format("stray byte 0x{:02X}", byte),
           "a comment starts with ';'");
  }
};

syntax::Atom atom_of(const antlr4::Token* token, const antlr4::Token* sign = nullptr) {
  const auto [kind, text, location] = ours(token);
  const bool has_prefix = kind == Token::Kind::Suffix || kind == Token::Kind::Components;
  return {text.substr(has_prefix ? 1 : 0), location, kind == Token::Kind::Number,
          sign && sign->getType() == IlParser::Minus};
}

syntax::Part part_of(const antlr4::Token* name, const IlParser::ArgumentListContext* arguments) {
  syntax::Part part{atom_of(name)};
  if (arguments)
    for (const IlParser::ArgumentContext* argument : arguments->items) {
      syntax::Atom& atom = part.arguments.emplace_back(atom_of(argument->text, argument->sign));
      if (!argument->rest.empty()) {
        atom.text = {atom.text.begin(), ours(argument->rest.back()).text.end()};
        atom.location.length = atom.text.size();
      }
    }
  return part;
}

void add_operands(const std::vector<IlParser::OperandContext*>& parsed,
                  std::vector<syntax::Operand>& operands) {
  operands.reserve(operands.size() + parsed.size());
  for (const IlParser::OperandContext* context : parsed) {
    syntax::Operand& operand = operands.emplace_back();
    operand.head = atom_of(context->text, context->sign);
    add_operands(context->terms, operand.index);
    for (std::size_t i = 0; i < context->signs.size(); ++i)
      operand.index[i + 1].head.is_negative ^= context->signs[i]->getType() == IlParser::Minus;
    for (const antlr4::Token* components : context->components)
      operand.components.push_back(atom_of(components));
    for (const IlParser::SuffixContext* modifier : context->modifiers)
      operand.modifiers.push_back(part_of(modifier->name, modifier->arguments));
  }
}

syntax::Line line_of(const IlParser::LineContext& context) {
  syntax::Line line{.parts = {part_of(context.name, context.arguments)}};
  for (const IlParser::SuffixContext* suffix : context.suffixes)
    line.parts.push_back(part_of(suffix->name, suffix->arguments));
  add_operands(context.operands, line.operands);
  if (context.outputs) {
    add_operands(context.outputs->items, line.operands);
    line.outputs = line.operands.size();
    add_operands(context.inputs->items, line.operands);
  }
  const Location last = line.parts.back().name.location;
  line.location = line.parts.front().name.location;
  line.location.length = last.column + last.length - line.location.column;
  return line;
}

} // namespace

class LineParser::Antlr final : public IlParser {
public:
  Antlr() : IlParser(nullptr) {
    setBuildParseTree(false);
    removeErrorListeners();
    setErrorHandler(std::make_shared<GiveUp>());
  }

  TokenArray<ParserToken> stream;
};

LineParser::LineParser() : antlr_(std::make_unique<Antlr>()) {}
LineParser::~LineParser() = default;

syntax::Line LineParser::parse(const std::vector<Token>& tokens) {
  std::vector<ParserToken> terminals;
  terminals.reserve(tokens.size() + 1);
  for (const Token& token : tokens)
    terminals.emplace_back(token, terminal_type(token), terminals.size());
  terminals.emplace_back(tokens.back(), antlr4::Token::EOF, terminals.size());
  antlr_->stream.load(std::move(terminals));
  antlr_->setTokenStream(&antlr_->stream); // which also frees the last line's rules
  antlr_->setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);

  syntax::Line line = line_of(*antlr_->line());
  line.tokens = tokens.size();
  return line;
}

} // namespace brooksim::il
