// Runs the generated parser over one piece. Its own error handling is replaced: the messages are
// worded as a C compiler's, and parsing resumes at the next statement.
#include "grammar/brook/parse/parse.h"

#include "grammar/brook/input_limits.h"
#include "grammar/brook/parse/stray.h"
#include "grammar/brook/parse/syntax_builder.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

bool is_end(const antlr4::Token* token) { return token->getType() == antlr4::Token::EOF; }

/// The place just after a token, where something is missing.
Location after(const antlr4::Token* token) {
  const Location at = token_of(token).location;
  return {at.file, at.line, at.column + at.length};
}

class Recovery final : public antlr4::DefaultErrorStrategy {
public:
  Diagnostics errors;

  /// Without this check before every choice, an error is found at the next token that must match.
  void sync(antlr4::Parser*) override {}

  /// A token that must come next does not.
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    antlr4::TokenStream& stream = *parser->getTokenStream();
    const antlr4::atn::ATNState& state = *parser->getATN().states[parser->getState()];
    const std::size_t type = state.transitions.front()->label().getMinElement();
    std::string expected(parser->getVocabulary().getLiteralName(type));
    if (type == BrookParser::Identifier)
      expected = "a name";
    else if (expected.empty())
      expected = "the end of the declaration";
    else if (expected == "'}'" && in_rule(parser, BrookParser::RuleBlock) && !is_end(stream.LT(1)))
      expected = "a statement";
    else if (expected == "')'" && (in_rule(parser, BrookParser::RuleSuffix) ||
                                   in_rule(parser, BrookParser::RuleArguments)))
      expected = "',' or ')'";
    const std::size_t known = errors.size();
    complain(stream, expected);
    if (expected == "'}'" && errors.size() > known)
      errors.back().notes.push_back(
          {token_of(parser->getContext()->start).location, "to match this '{'"});

    // A `;` left off the end of a line is the commonest slip, and what follows it is sound.
    if (expected == "';'" && !is_end(stream.LT(1)) &&
        stream.LT(1)->getLine() > stream.LT(-1)->getLine())
      return stream.LT(-1);
    throw antlr4::InputMismatchException(parser);
  }

  /// No alternative of a rule fits. This is called again for each rule that is given up after it.
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException&) override {
    antlr4::TokenStream& stream = *parser->getTokenStream();
    const antlr4::ParserRuleContext& rule = *parser->getContext();
    const bool at_start = rule.start == stream.LT(1);
    switch (rule.getRuleIndex()) {
    case BrookParser::RuleOperand:
    case BrookParser::RuleInitializer: return complain(stream, "an expression");
    case BrookParser::RuleStatement: return complain(stream, "a statement");
    case BrookParser::RuleSpecifier: return complain(stream, "a type");
    case BrookParser::RuleSuffix: return complain(stream, "a parameter");
    case BrookParser::RuleControl: return complain(stream, "an expression");
    case BrookParser::RuleTopLevel:
      return complain(stream, at_start ? "a declaration" : "a name, ';' or a function's body");
    default: return complain(stream, "a name");
    }
  }

  /// Gives up every rule out to the innermost statement of a block, and skips the rest of that.
  void recover(antlr4::Parser* parser, std::exception_ptr error) override {
    const antlr4::ParserRuleContext& rule = *parser->getContext();
    const auto* parent = static_cast<const antlr4::ParserRuleContext*>(rule.parent);
    antlr4::TokenStream& stream = *parser->getTokenStream();
    if (!parent)
      return;
    if (parent->getRuleIndex() != BrookParser::RuleBlock || errors.size() >= max_errors ||
        !skip_statement(stream, rule.start->getTokenIndex()))
      std::rethrow_exception(error);
  }

  void reset(antlr4::Parser*) override {
    errors.clear();
    last_error_ = nullptr;
  }

private:
  static bool in_rule(antlr4::Parser* parser, std::size_t rule) {
    return parser->getContext()->getRuleIndex() == rule;
  }

  /// Moves past the `;` or `}` that ends the statement, if there is one.
  static bool skip_statement(antlr4::TokenStream& stream, std::size_t start) {
    const std::size_t error = stream.index();
    const bool is_for = token_of(stream.get(start)) == "for";
    std::size_t braces = 0, parentheses = 0;
    for (std::size_t at = start; !is_end(stream.get(at)); ++at) {
      const Token& token = token_of(stream.get(at));
      if (token == "}" && braces == 0) {
        stream.seek(at);
        return true;
      }
      braces += (token == "{") - (token == "}");
      parentheses += (token == "(") - (token == ")" && parentheses > 0);
      const bool ends = token == "}" || (token == ";" && (parentheses == 0 || !is_for));
      if (ends && braces == 0 && at >= error && token_of(stream.get(at + 1)) != "else") {
        stream.seek(at + 1);
        return true;
      }
    }
    return false;
  }

  void complain(antlr4::TokenStream& stream, std::string_view expected) {
    const antlr4::Token* found = stream.LT(1);
    if (std::exchange(last_error_, found) == found)
      return;
    const Token& token = token_of(found);
    if (token.kind == TokenKind::Stray && !is_end(found))
      return errors.push_back(describe_stray(token));

    const antlr4::Token* previous = stream.LT(-1);
    const bool closes = expected == "';'" || expected.ends_with("')'") || expected == "']'";
    Diagnostic error{Severity::Error, token.location};
    if (previous && (is_end(found) || (closes && found->getLine() > previous->getLine()))) {
      error.location = after(previous);
      error.message = fmt::format("expected {} after '{:.40}'", expected, token_of(previous).text);
    } else {
      error.message = fmt::format("expected {} before '{:.40}'", expected, token.text);
    }
    errors.push_back(std::move(error));
  }

  const antlr4::Token* last_error_ = nullptr;
};

} // namespace

class PieceParser::Antlr final : public BrookParser {
public:
  Antlr() : BrookParser(nullptr) {
    setBuildParseTree(false);
    removeErrorListeners();
    setErrorHandler(recovery_);
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
    for (std::size_t type = 1; type <= getVocabulary().getMaxTokenType(); ++type)
      if (const std::string quoted(getVocabulary().getLiteralName(type)); !quoted.empty())
        types_[quoted.substr(1, quoted.size() - 2)] = type;
    types_["?"] = Question;
  }

  /// The result lasts until `forget`.
  TopLevelContext* parse(const std::vector<Terminal>& terminals, const brooksim::Token& last) {
    std::vector<AntlrToken> tokens;
    tokens.reserve(terminals.size() + 1);
    for (const Terminal& terminal : terminals)
      tokens.emplace_back(terminal, type_of(terminal), tokens.size());
    tokens.emplace_back(Terminal{&last}, antlr4::Token::EOF, tokens.size());
    stream_.load(std::move(tokens));
    setTokenStream(&stream_);
    setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);
    return topLevel();
  }

  /// Frees the rules and tokens, which take more memory than any later form of the piece.
  void forget() {
    reset();
    stream_.load({});
  }

  Diagnostics& errors() { return recovery_->errors; }

  void enterRule(antlr4::ParserRuleContext* rule, std::size_t state, std::size_t index) override {
    while (!open_rules_.empty() && open_rules_.back() != rule->parent)
      open_rules_.pop_back();
    open_rules_.push_back(rule);
    // No level of the tree takes more than four rules. The builder checks the exact limit.
    if (open_rules_.size() > 4 * max_tree_depth)
      reject_too_deep(token_of(stream_.LT(1)).location);
    BrookParser::enterRule(rule, state, index);
  }

private:
  std::size_t type_of(const Terminal& terminal) const {
    // In the order of Terminal::Category.
    static constexpr std::array<std::size_t, 10> categories{
        0,          Identifier, TypedefName, NumericType, Constructor,
        SizeofType, Number,     Character,   String,      Stray};
    if (terminal.category != Terminal::Category::AsSpelt)
      return categories.at(static_cast<std::size_t>(terminal.category));
    const auto found = types_.find(std::string(terminal.token->text));
    return found == types_.end() ? std::size_t{Stray} : found->second;
  }

  std::shared_ptr<Recovery> recovery_ = std::make_shared<Recovery>();
  std::unordered_map<std::string, std::size_t> types_; ///< Of the keywords and punctuators.
  TerminalStream stream_;
  std::vector<const antlr4::ParserRuleContext*> open_rules_;
};

PieceParser::PieceParser(Dialect dialect, StanfordNames stanford)
    : antlr_(std::make_unique<Antlr>()), dialect_(dialect), stanford_(std::move(stanford)) {}
PieceParser::~PieceParser() = default;

std::optional<syntax::TopLevel> PieceParser::parse(Tokens tokens, Diagnostics& diagnostics) {
  std::optional<syntax::TopLevel> result;
  try {
    auto* parsed = antlr_->parse(classify(tokens, type_names_, stanford_), tokens.back());
    if (antlr_->errors().empty())
      result = SyntaxBuilder(dialect_, diagnostics).top_level(*parsed);
    diagnostics.insert(diagnostics.end(), antlr_->errors().begin(), antlr_->errors().end());
  } catch (Rejection& rejection) {
    diagnostics.push_back(std::move(rejection.diagnostic));
  }
  antlr_->forget();
  return result;
}

} // namespace brooksim
