// Makes the syntax tree from the labels of ANTLR's rules. Each function is named after its rule in
// Brook.g4, and rejects what the grammar lets through but C does not.
#pragma once

#include "BrookParser.h"

#include "grammar/brook/module.h"
#include "grammar/brook/parse/terminal_stream.h"
#include "grammar/rejection.h"

namespace brooksim {

[[noreturn]] void reject_too_deep(Location location);

class SyntaxBuilder {
public:
  /// What only the dialect forbids goes to `diagnostics`, and building goes on.
  SyntaxBuilder(Dialect dialect, Diagnostics& diagnostics)
      : dialect_(dialect), diagnostics_(diagnostics) {}

  syntax::TopLevel top_level(const BrookParser::TopLevelContext& rule);

private:
  using P = BrookParser;
  class Chain;

  /// Counts levels of the tree for as long as it lives.
  class Descent {
  public:
    Descent(SyntaxBuilder& builder, const antlr4::ParserRuleContext& rule, std::size_t levels = 1);
    Descent(const Descent&) = delete;
    ~Descent() { depth_ -= levels_; }

  private:
    std::size_t& depth_;
    std::size_t levels_;
  };

  // build_declarations.cpp
  void refuse_under_1_4(Location location, std::string_view message, std::string_view remedy);
  syntax::FunctionDefinition function_definition(const P::TopLevelContext& rule);
  syntax::Declaration declaration(const P::DeclarationContext& rule);
  syntax::Declarator init_declarator(const P::InitDeclaratorContext& rule);
  syntax::Specifiers specifiers(const std::vector<P::SpecifierContext*>& rules, Location location);
  syntax::Record record(const P::RecordContext& rule);
  syntax::Enum enumeration(const P::EnumerationContext& rule);
  template <class Rule>
  syntax::Declarator declarator(const Rule& rule);
  syntax::Derivation suffix(const P::SuffixContext& rule);
  syntax::Parameter parameter(const P::ParameterContext& rule);
  syntax::Initializer initializer(const P::InitializerContext& rule);
  syntax::Initializer initializer_list(const P::InitializerListContext& rule);

  // build_code.cpp
  syntax::Block block(const P::BlockContext& rule);
  void append_statement(const P::StatementContext& rule, std::vector<syntax::Stmt>& statements);
  syntax::StmtPtr branch(const P::StatementContext* rule);
  syntax::Stmt control(const P::ControlContext& rule);
  void refuse_late_declaration(Location location);
  syntax::Expr expression(const P::ExpressionContext& rule);
  syntax::ExprPtr optional_expression(const P::ExpressionContext* rule);
  syntax::Expr assignment(const P::AssignmentContext& rule);
  syntax::ExprPtr optional_assignment(const P::AssignmentContext* rule);
  syntax::Expr extent(const P::ExtentContext& rule);
  syntax::Expr operand(const P::OperandContext& rule);
  syntax::Expr primary(const P::OperandContext& rule);
  syntax::Expr postfix(syntax::Expr operand, const P::PostfixContext& rule);
  syntax::TypeNamePtr type_name(const P::ParameterContext& rule);
  std::vector<syntax::Expr> arguments(const P::ArgumentsContext& rule);

  static Location location_of(const antlr4::ParserRuleContext& rule) {
    return token_of(rule.start).location;
  }

  static syntax::Identifier identifier(const antlr4::Token* token) {
    return {token->getText(), token_of(token).location};
  }

  template <class Node>
  static std::unique_ptr<Node> boxed(Node node) {
    return std::make_unique<Node>(std::move(node));
  }

  Dialect dialect_;
  Diagnostics& diagnostics_;
  std::size_t depth_ = 0;
};

} // namespace brooksim
