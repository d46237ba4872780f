// Nests lines into statements and functions. A construct is opened before its line is checked, so
// that a mistake there does not orphan its end.
#include "grammar/brook/input_limits.h"
#include "grammar/il/atoms.h"
#include "grammar/il/checker.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim::il {
namespace {

void expect_alone(const Command& command) {
  command.allow("");
  command.expect_operands(0);
}

std::string_view closer_of(const Statement& statement) {
  return std::holds_alternative<If>(statement.node)     ? "endif"
         : std::holds_alternative<Loop>(statement.node) ? "endloop"
                                                        : "endswitch";
}

} // namespace

template <class Node>
Node& Checker::open(Location location) {
  if (open_.size() == max_nesting) {
    has_ended_ = true;
    reject(location, fmt::format("branches and loops are nested more than {} deep", max_nesting));
  }
  open_.push_back({{Node{}, location}});
  return std::get<Node>(open_.back().statement.node);
}

template <class Node>
Checker::Open& Checker::innermost(const Command& command, std::string_view opener) {
  if (open_.empty())
    reject(command.line.location, fmt::format("'{}' without '{}'", command.name, opener));
  const Statement& statement = open_.back().statement;
  if (!std::holds_alternative<Node>(statement.node))
    throw Rejection{
        {.location = command.line.location,
         .message = fmt::format("expected '{}' before '{}'", closer_of(statement), command.name),
         .notes = {{statement.location, "to match this"}}}};
  return open_.back();
}

void Checker::steer(const Command& command, Steering steering) {
  const Location location = command.line.location;
  switch (steering.structure) {
  case Structure::PixelShader: return begin_shader(command, false);
  case Structure::ComputeShader: return begin_shader(command, true);
  case Structure::Mdef: return define_macro(command);
  case Structure::Mcall: return expand_macro(command);
  case Structure::Func: return begin_function(command);
  case Structure::Case: return add_case(command, false);
  case Structure::Default: return add_case(command, true);
  case Structure::Break:
  case Structure::Continue:
  case Structure::Return:
  case Structure::Discard:
  case Structure::Call: return add_jump(command, steering);
  case Structure::If: {
    If& branch = open<If>(location);
    branch.condition = condition(command, steering.test);
    return;
  }
  case Structure::Switch: {
    Switch& choice = open<Switch>(location);
    command.allow("");
    command.expect_operands(1);
    choice.selector = source(command.line.operands[0], Type::Int);
    return;
  }

  // The rest have no operands.
  case Structure::Mend:
    if (!std::exchange(recording_, nullptr))
      reject(location, "'mend' without 'mdef'");
    break;
  case Structure::Ret:
    append({Jump::Return, location});
    if (open_.empty() && routine_ != &shader_.main)
      end_routine();
    break;
  case Structure::EndFunc:
    if (routine_ == &shader_.main)
      reject(location, "'endfunc' without 'func'");
    end_routine();
    break;
  case Structure::EndMain:
    if (routine_ != &shader_.main)
      reject(location, "main has ended already");
    end_routine();
    break;
  case Structure::End:
    has_ended_ = true;
    end_routine();
    break;
  case Structure::Nop: break;
  case Structure::Else:
    if (std::exchange(innermost<If>(command, "if").has_else, true))
      reject(location, "this 'if' has an 'else' already");
    break;
  case Structure::WhileLoop: open<Loop>(location); break;
  case Structure::EndIf:
    innermost<If>(command, "if");
    close();
    break;
  case Structure::EndLoop:
    innermost<Loop>(command, "whileloop");
    close();
    break;
  case Structure::EndSwitch:
    innermost<Switch>(command, "switch");
    close();
    break;
  }
  expect_alone(command);
}

void Checker::begin_shader(const Command& command, bool is_compute) {
  if (shader_.location.file)
    reject(command.line.location, "the shader has begun already");
  shader_.location = command.line.location;
  shader_.is_compute = is_compute;
  routine_ = &shader_.main;
  for (const syntax::Part& version : command.controls)
    whole_number(version.name, "a version");
  command.expect_operands(0);
  require_feature(!is_compute || features_.compute_shaders, shader_.location, "compute shaders");
}

void Checker::begin_function(const Command& command) {
  if (routine_)
    complain({Severity::Error, command.line.location,
              fmt::format("expected '{}' before 'func'",
                          routine_ == &shader_.main ? "endmain" : "ret")});
  end_routine();
  command.allow("");
  command.expect_operands(1);
  const std::uint32_t label = whole_number(bare(command.line.operands[0]), "a function's label");
  const auto [function, is_new] = shader_.functions.try_emplace(label);
  routine_ = &function->second;
  if (!is_new)
    reject(command.line.location, fmt::format("there is a 'func {}' already", label));
}

void Checker::end_routine() {
  for (const Open& unclosed : open_)
    complain({Severity::Error, unclosed.statement.location,
              fmt::format("this has no '{}'", closer_of(unclosed.statement))});
  open_.clear();
  routine_ = nullptr;
}

void Checker::close() {
  Statement statement = std::move(open_.back().statement);
  open_.pop_back();
  append(std::move(statement));
}

void Checker::add_case(const Command& command, bool is_default) {
  Open& choice = innermost<Switch>(command, "switch");
  Case& added = std::get<Switch>(choice.statement.node).cases.emplace_back();
  added.location = command.line.location;
  command.allow("");
  command.expect_operands(is_default ? 0 : 1);
  if (!is_default)
    added.value = integer_bits(bare(command.line.operands[0]));
  if (!choice.labels.insert(added.value).second)
    reject(added.location, fmt::format("the switch has this '{}' already", command.name));
}

void Checker::add_jump(const Command& command, Steering steering) {
  const Location location = command.line.location;
  const auto is_within = [&]<class... Nodes>(const Nodes&...) {
    return std::ranges::any_of(open_, [](const Open& outer) {
      return (std::holds_alternative<Nodes>(outer.statement.node) || ...);
    });
  };
  const bool is_call = steering.structure == Structure::Call;
  Condition guard = condition(command, steering.test, is_call ? 1 : 0);

  Statement jump{Jump::Return, location};
  if (is_call) {
    const syntax::Atom& label = bare(command.line.operands.back());
    calls_.emplace_back(whole_number(label, "a function's label"), label.location);
    jump.node = Call{calls_.back().first};
  } else if (steering.structure == Structure::Break) {
    if (!is_within(Loop{}, Switch{}))
      reject(location, fmt::format("'{}' is not inside a loop or a switch", command.name));
    jump.node = Jump::Break;
  } else if (steering.structure == Structure::Continue) {
    if (!is_within(Loop{}))
      reject(location, fmt::format("'{}' is not inside a loop", command.name));
    jump.node = Jump::Continue;
  } else if (steering.structure == Structure::Discard) {
    require_stage(false, location, command.name);
    jump.node = Jump::Discard;
  }
  if (steering.test != Test::Always)
    jump = {If{std::move(guard), {jump}}, location};
  append(std::move(jump));
}

Condition Checker::condition(const Command& command, Test test, std::size_t other_operands) {
  const bool compares = test == Test::Relation;
  const std::size_t count = compares ? 2 : test == Test::Always ? 0 : 1;
  command.allow(compares ? "relop" : "");
  command.expect_operands(count + other_operands);
  Condition result{compares             ? relation_of(command.require("relop"))
                   : test == Test::Zero ? Relation::Eq
                                        : Relation::Ne};
  const Type type = compares || test == Test::NonZeroFloat ? Type::Float : Type::Int;
  for (std::size_t i = 0; i < count; ++i)
    result.sources.push_back(source(command.line.operands[i], type));
  if (test == Test::NonZeroFloat)
    result.sources.push_back({.from = {File::Literal}, .type = type});
  return result;
}

void Checker::append(Statement statement) {
  if (!routine_)
    reject(statement.location, "this is outside main and any function",
           "'endmain' closes main, and 'ret' a function; to return early, write ret_dyn");
  if (open_.empty())
    return routine_->push_back(std::move(statement));
  auto& outer = open_.back().statement.node;
  if (auto* branch = std::get_if<If>(&outer))
    (open_.back().has_else ? branch->else_block : branch->then_block)
        .push_back(std::move(statement));
  else if (auto* loop = std::get_if<Loop>(&outer))
    loop->body.push_back(std::move(statement));
  else if (std::vector<Case>& cases = std::get<Switch>(outer).cases; !cases.empty())
    cases.back().body.push_back(std::move(statement));
  else
    reject(statement.location, "expected 'case' or 'default' after 'switch'");
}

} // namespace brooksim::il
