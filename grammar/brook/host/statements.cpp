// Statements. Each is checked on its own, so that one mistake does not hide the next.
#include "base/match.h"
#include "grammar/brook/host/arithmetic.h"
#include "grammar/brook/host/checker.h"

namespace brooksim::host {

void Checker::statements(const syntax::Block& syntax, Block& block) {
  for (const syntax::Stmt& stmt : syntax.statements)
    attempt([&] { statement(stmt, block); });
}

Block Checker::scoped(const syntax::Stmt* stmt) {
  Block block;
  scopes_.emplace_back();
  if (const auto* braced = stmt ? std::get_if<syntax::Block>(&stmt->node) : nullptr)
    statements(*braced, block);
  else if (stmt)
    attempt([&] { statement(*stmt, block); });
  scopes_.pop_back();
  return block;
}

void Checker::statement(const syntax::Stmt& stmt, Block& block) {
  const Location at = stmt.location;
  const auto emit = [&](decltype(Stmt::node)&& node) { block.emplace_back(std::move(node), at); };
  match(
      stmt.node, [&](const syntax::Block&) { emit(scoped(&stmt)); },
      [&](const syntax::Declaration& node) { declaration(node, block); },
      [&](const syntax::Expr& node) { emit(discard(value(node))); },
      [&](const syntax::If& node) {
        emit(If{controlling(node.condition), scoped(node.then_branch.get()),
                scoped(node.else_branch.get())});
      },
      [&](const syntax::While& node) {
        block.push_back(loop(&node.condition, nullptr, *node.body, true, at));
      },
      [&](const syntax::DoWhile& node) {
        block.push_back(loop(&node.condition, nullptr, *node.body, false, at));
      },
      [&](const syntax::For& node) {
        Block around;
        scopes_.emplace_back();
        if (node.initial)
          attempt([&] { statement(*node.initial, around); });
        around.push_back(loop(node.condition.get(), node.step.get(), *node.body, true, at));
        scopes_.pop_back();
        emit(std::move(around));
      },
      [&](const syntax::Switch& node) { block.push_back(switch_statement(node, at)); },
      [&](const syntax::Case& node) { block.push_back(case_label(node, at)); },
      [&](const syntax::Label& node) { emit(Label{label(node.name, true), false}); },
      [&](const syntax::Goto& node) { emit(Goto{label(node.label, false)}); },
      [&](const syntax::Break&) {
        if (body_.loops == 0 && !body_.nearest_switch)
          fail(at, "'break' is not inside a loop or a switch");
        emit(Break{});
      },
      [&](const syntax::Continue&) {
        if (body_.loops == 0)
          fail(at, "'continue' is not inside a loop");
        emit(Continue{});
      },
      [&](const syntax::Return& node) { block.push_back(return_statement(node, at)); });
}

Expr Checker::controlling(const syntax::Expr& syntax) {
  Expr result = constant(0, Kind::Int, syntax.location);
  attempt([&] { result = condition(value(syntax)); });
  return result;
}

Stmt Checker::loop(const syntax::Expr* condition, const syntax::Expr* step,
                   const syntax::Stmt& body, bool test_first, Location location) {
  Loop result{.test_first = test_first};
  if (condition && test_first)
    result.condition = box(controlling(*condition));
  if (step)
    attempt([&] { result.step = box(discard(value(*step))); });
  ++body_.loops;
  result.body = scoped(&body);
  --body_.loops;
  if (!test_first)
    result.condition = box(controlling(*condition));
  return {std::move(result), location};
}

Stmt Checker::switch_statement(const syntax::Switch& syntax, Location location) {
  Switch result{constant(0, Kind::Long, location)};
  attempt([&] {
    Expr tested = integer_value(syntax.value, "the value of a switch");
    const Type* type = promoted(tested);
    result.value = convert(std::move(tested), type);
  });
  Switch* const outer = std::exchange(body_.nearest_switch, &result);
  std::set<Word> outer_values = std::exchange(body_.case_values, {});
  result.body = scoped(syntax.body.get());
  body_.nearest_switch = outer;
  body_.case_values = std::move(outer_values);
  return {std::move(result), location};
}

Stmt Checker::case_label(const syntax::Case& syntax, Location location) {
  Switch* const owner = body_.nearest_switch;
  if (!owner)
    fail(location, fmt::format("'{}' is not inside a switch", syntax.value ? "case" : "default"));
  const LabelId id = body_.function->labels++;
  if (syntax.value) {
    const Word chosen = convert_word(integer_constant(*syntax.value, "a case"), Kind::Long,
                                     owner->value.type->kind);
    if (!body_.case_values.insert(chosen).second)
      fail(syntax.value->location,
           fmt::format("this switch already has a case {}", from_word<std::int64_t>(chosen)));
    owner->cases.emplace_back(chosen, id);
  } else if (std::exchange(owner->otherwise, id)) {
    fail(location, "this switch already has a default");
  }
  return {Label{id, true}, location};
}

Stmt Checker::return_statement(const syntax::Return& syntax, Location location) {
  const Function& function = *body_.function;
  const Type* type = function.type->base;
  if (!syntax.value)
    return {Return{}, location}; // C89 allows this in any function.
  Expr result = value(*syntax.value);
  if (!type->is(Kind::Void))
    return {Return{box(coerce(std::move(result), type, "in a return"))}, location};
  // People wrote `void main()` and went on returning 0 from it.
  if (!result.type->is(Kind::Void) && &function != program_.main)
    fail(location, fmt::format("'{}' is void, so it cannot return a value", function.name));
  return {Return{box(discard(std::move(result)))}, location};
}

LabelId Checker::label(const syntax::Identifier& name, bool defines) {
  const auto [entry, is_new] =
      body_.labels.emplace(name.text, NamedLabel{body_.function->labels, name.location});
  if (is_new)
    ++body_.function->labels;
  if (defines && std::exchange(entry->second.defined, true))
    fail(name.location, fmt::format("there are two labels named '{}'", name.text));
  return entry->second.id;
}

} // namespace brooksim::host
