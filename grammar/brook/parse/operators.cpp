#include "grammar/brook/parse/operators.h"

#include <algorithm>
#include <array>

namespace brooksim {
namespace {

using Op = syntax::BinaryOp;

struct Entry {
  std::string_view spelling;
  Op op;
  Precedence precedence;
};

constexpr auto binary_operators = std::to_array<Entry>({
    {"+", Op::Add, Precedence::Sum},
    {"-", Op::Subtract, Precedence::Sum},
    {"*", Op::Multiply, Precedence::Product},
    {"/", Op::Divide, Precedence::Product},
    {"%", Op::Remainder, Precedence::Product},
    {"&", Op::BitAnd, Precedence::BitAnd},
    {"|", Op::BitOr, Precedence::BitOr},
    {"^", Op::BitXor, Precedence::BitXor},
    {"<<", Op::ShiftLeft, Precedence::Shift},
    {">>", Op::ShiftRight, Precedence::Shift},
    {"==", Op::Equal, Precedence::Equality},
    {"!=", Op::NotEqual, Precedence::Equality},
    {"<", Op::Less, Precedence::Order},
    {"<=", Op::LessEqual, Precedence::Order},
    {">", Op::Greater, Precedence::Order},
    {">=", Op::GreaterEqual, Precedence::Order},
    {"&&", Op::LogicalAnd, Precedence::LogicalAnd},
    {"||", Op::LogicalOr, Precedence::LogicalOr},
});

} // namespace

InfixOperator infix_operator(std::string_view spelling) {
  if (spelling == "=" || spelling == "?")
    return {std::nullopt, spelling == "=" ? Precedence::Assignment : Precedence::Conditional};
  const auto* entry = std::ranges::find(binary_operators, spelling, &Entry::spelling);
  if (entry != binary_operators.end())
    return {entry->op, entry->precedence};
  spelling.remove_suffix(1); // The `=` of `+=`.
  return {infix_operator(spelling).op, Precedence::Assignment};
}

syntax::UnaryOp prefix_operator(std::string_view spelling) {
  // In the order of UnaryOp.
  constexpr auto spellings =
      std::to_array<std::string_view>({"+", "-", "!", "~", "&", "*", "++", "--"});
  return static_cast<syntax::UnaryOp>(std::ranges::find(spellings, spelling) - spellings.begin());
}

std::string_view spelling_of(syntax::BinaryOp op) {
  return std::ranges::find(binary_operators, op, &Entry::op)->spelling;
}

} // namespace brooksim
