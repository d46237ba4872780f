// The syntax builder's statements and expressions.
#include "grammar/brook/parse/literals.h"
#include "grammar/brook/parse/operators.h"
#include "grammar/brook/parse/syntax_builder.h"

namespace brooksim {

using namespace syntax;

// ---- Statements ----

Block SyntaxBuilder::block(const P::BlockContext& rule) {
  Block result;
  result.statements.reserve(rule.statements.size());
  bool past_declarations = false;
  for (const auto* statement : rule.statements) {
    if (statement->declared && past_declarations)
      refuse_late_declaration(location_of(*statement->declared));
    past_declarations = past_declarations || !statement->declared;
    append_statement(*statement, result.statements);
  }
  return result;
}

void SyntaxBuilder::append_statement(const P::StatementContext& rule,
                                     std::vector<Stmt>& statements) {
  const Descent descent(*this, rule);
  for (const auto* label : rule.labels) {
    if (label->name)
      statements.push_back({Label{identifier(label->name)}, location_of(*label)});
    else
      statements.push_back({Case{optional_assignment(label->value)}, location_of(*label)});
  }
  if (rule.declared)
    statements.push_back({declaration(*rule.declared), location_of(*rule.declared)});
  else if (rule.nested)
    statements.push_back({block(*rule.nested), location_of(*rule.nested)});
  else if (rule.value)
    statements.push_back({expression(*rule.value), location_of(*rule.value)});
  else if (rule.controlled)
    statements.push_back(control(*rule.controlled));
  else
    statements.push_back({Block{}, token_of(rule.stop).location});
}

/// The body of an `if` or a loop, which becomes a block if it has labels.
StmtPtr SyntaxBuilder::branch(const P::StatementContext* rule) {
  if (!rule)
    return nullptr;
  if (rule->declared)
    reject(location_of(*rule), "a declaration cannot stand alone here", "put it in braces");
  std::vector<Stmt> statements;
  append_statement(*rule, statements);
  if (statements.size() == 1)
    return boxed(std::move(statements.front()));
  return boxed(Stmt{Block{std::move(statements)}, location_of(*rule)});
}

Stmt SyntaxBuilder::control(const P::ControlContext& rule) {
  const Token& keyword = token_of(rule.start);
  const Location at = keyword.location;
  if (keyword == "if")
    return {If{expression(*rule.condition), branch(rule.body), branch(rule.otherwise)}, at};
  if (keyword == "switch")
    return {Switch{expression(*rule.condition), branch(rule.body)}, at};
  if (keyword == "while")
    return {While{expression(*rule.condition), branch(rule.body)}, at};
  if (keyword == "do")
    return {DoWhile{branch(rule.body), expression(*rule.condition)}, at};
  if (keyword == "goto")
    return {Goto{identifier(rule.target)}, at};
  if (keyword == "break")
    return {Break{}, at};
  if (keyword == "continue")
    return {Continue{}, at};
  if (keyword == "return")
    return {Return{optional_expression(rule.result)}, at};

  StmtPtr initial;
  if (rule.declared) {
    refuse_late_declaration(location_of(*rule.declared));
    initial = boxed(Stmt{declaration(*rule.declared), location_of(*rule.declared)});
  } else if (rule.initial) {
    initial = boxed(Stmt{expression(*rule.initial), location_of(*rule.initial)});
  }
  return {For{std::move(initial), optional_expression(rule.condition),
              optional_expression(rule.step), branch(rule.body)},
          at};
}

void SyntaxBuilder::refuse_late_declaration(Location location) {
  if (dialect_.declarations_first)
    diagnostics_.push_back(
        {.location = location,
         .message = "AMD's compiler takes declarations only at the start of a block",
         .hint = "move it there",
         .offer = without_sdk()});
}

// ---- Expressions ----

/// Groups a flat run of operands and operators by precedence climbing.
class SyntaxBuilder::Chain {
public:
  Chain(SyntaxBuilder& builder, std::span<P::OperandContext* const> operands,
        std::span<P::ExpressionContext* const> middles = {})
      : builder_(builder), operands_(operands), middles_(middles) {}

  /// Takes the next operand, and all operators after it that bind at least as tightly as `weakest`.
  Expr take(Precedence weakest = Precedence::Assignment) {
    Expr left = builder_.operand(*operands_[taken_++]);
    while (taken_ < operands_.size()) {
      const Token& sign = token_after(operands_[taken_ - 1]->stop);
      const auto [op, precedence] = infix_operator(sign.text);
      if (precedence < weakest)
        break;
      ExprPtr first = boxed(std::move(left));
      if (precedence == Precedence::Assignment) {
        left = {Assign{op, std::move(first), boxed(take(precedence))}, sign.location};
      } else if (precedence == Precedence::Conditional) {
        ExprPtr middle = boxed(builder_.expression(*middles_[middles_taken_++]));
        left = {Conditional{std::move(first), std::move(middle), boxed(take(precedence))},
                sign.location};
      } else {
        const auto tighter = static_cast<Precedence>(static_cast<int>(precedence) + 1);
        left = {Binary{*op, std::move(first), boxed(take(tighter))}, sign.location};
      }
    }
    return left;
  }

private:
  SyntaxBuilder& builder_;
  std::span<P::OperandContext* const> operands_;
  std::span<P::ExpressionContext* const> middles_;
  std::size_t taken_ = 0, middles_taken_ = 0;
};

Expr SyntaxBuilder::expression(const P::ExpressionContext& rule) {
  const Descent descent(*this, rule, rule.parts.size() - 1);
  Expr result = assignment(*rule.parts.front());
  for (std::size_t i = 1; i < rule.parts.size(); ++i)
    result = {Comma{boxed(std::move(result)), boxed(assignment(*rule.parts[i]))},
              token_after(rule.parts[i - 1]->stop).location};
  return result;
}

ExprPtr SyntaxBuilder::optional_expression(const P::ExpressionContext* rule) {
  return rule ? boxed(expression(*rule)) : nullptr;
}

Expr SyntaxBuilder::assignment(const P::AssignmentContext& rule) {
  const Descent descent(*this, rule, rule.operands.size() - 1);
  return Chain(*this, rule.operands, rule.middles).take();
}

ExprPtr SyntaxBuilder::optional_assignment(const P::AssignmentContext* rule) {
  return rule ? boxed(assignment(*rule)) : nullptr;
}

Expr SyntaxBuilder::extent(const P::ExtentContext& rule) {
  const Descent descent(*this, rule, rule.operands.size() - 1);
  return Chain(*this, rule.operands).take();
}

Expr SyntaxBuilder::operand(const P::OperandContext& rule) {
  const Descent descent(*this, rule, 1 + rule.postfixes.size());
  const Token& first = token_of(rule.start);
  if (first == "sizeof" && rule.inner)
    return {SizeOf{boxed(operand(*rule.inner))}, first.location};
  if (first == "sizeof")
    return {SizeOf{type_name(*rule.type)}, first.location};
  if (rule.inner && rule.type)
    return {Cast{type_name(*rule.type), boxed(operand(*rule.inner))}, first.location};
  if (rule.inner)
    return {Unary{prefix_operator(first.text), boxed(operand(*rule.inner))}, first.location};

  Expr result = primary(rule);
  for (const auto* suffix : rule.postfixes)
    result = postfix(std::move(result), *suffix);
  return result;
}

Expr SyntaxBuilder::primary(const P::OperandContext& rule) {
  const Terminal& terminal = terminal_of(rule.start);
  const Token& first = *terminal.token;
  if (rule.grouped) {
    Expr result = expression(*rule.grouped);
    result.parenthesized = true;
    return result;
  }
  if (rule.list)
    return {CompoundLiteral{type_name(*rule.type), boxed(initializer_list(*rule.list))},
            first.location};

  switch (terminal.category) {
  case Terminal::Category::Identifier: return {Name{std::string(first.text)}, first.location};
  case Terminal::Category::Number: return number_literal(first);
  case Terminal::Category::Character: return character_literal(first);
  case Terminal::Category::Constructor:
    return {Construct{terminal.numeric, arguments(*rule.values)}, first.location};
  case Terminal::Category::String: {
    StringLiteral joined;
    for (const auto* part : rule.strings)
      joined.bytes += string_bytes(token_of(part));
    return {std::move(joined), first.location};
  }
  default: { // `indexof s`, without parentheses.
    const Token& stream = token_after(rule.start);
    Call call{boxed(Expr{Name{"indexof"}, first.location})};
    call.arguments.push_back({Name{std::string(stream.text)}, stream.location});
    return {std::move(call), first.location};
  }
  }
}

Expr SyntaxBuilder::postfix(Expr operand, const P::PostfixContext& rule) {
  const Token& sign = token_of(rule.start);
  ExprPtr inner = boxed(std::move(operand));
  if (rule.index)
    return {Subscript{std::move(inner), boxed(expression(*rule.index))}, sign.location};
  if (rule.values) {
    const Location callee = inner->location;
    return {Call{std::move(inner), arguments(*rule.values)}, callee};
  }
  if (is_one_of(sign, ".", "->"))
    return {Member{std::move(inner), identifier(rule.stop), sign == "->"},
            token_of(rule.stop).location};
  return {Unary{sign == "++" ? UnaryOp::PostIncrement : UnaryOp::PostDecrement, std::move(inner)},
          sign.location};
}

TypeNamePtr SyntaxBuilder::type_name(const P::ParameterContext& rule) {
  Parameter type = parameter(rule);
  if (!type.declarator.name.text.empty())
    reject(type.declarator.name.location, "expected ')' before this name");
  return boxed(std::move(type));
}

std::vector<Expr> SyntaxBuilder::arguments(const P::ArgumentsContext& rule) {
  std::vector<Expr> result;
  result.reserve(rule.values.size());
  for (const auto* value : rule.values)
    result.push_back(assignment(*value));
  return result;
}

} // namespace brooksim
