// Definite assignment, as Java defines it, for each scalar of each output. A condition counts as
// either true or false unless it is a literal, so some of the paths may be ones that no data takes.
#include "grammar/assigned.h"
#include "grammar/brook/kernel/lint.h"
#include "grammar/brook/kernel/walk.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::typed {
namespace {

/// A scalar of an output, by its name: "o", "o.x", "p.pos.z".
using Scalars = std::vector<std::string>;
using Paths = Assigned<std::string>;

Scalars scalars_in(const std::string& name, const Type& type) {
  Scalars scalars;
  for (const auto& [path, leaf] : leaves(type))
    for (unsigned i = 0; i < leaf.width; ++i)
      scalars.push_back(leaf.width == 1 ? name + path
                                        : fmt::format("{}{}.{}", name, path, "xyzw"[i]));
  return scalars;
}

bool is_stored(const Variable& variable) {
  return variable.role == Role::Output && !variable.push_limit;
}

/// Those that an assignment to the expression gives values.
Scalars scalars_of(const Expr& target) {
  return match(
      target.node,
      [](const Name& it) {
        return is_stored(*it.variable) ? scalars_in(it.variable->name, it.variable->type)
                                       : Scalars{};
      },
      [](const Swizzle& it) {
        const Scalars all = scalars_of(*it.vector);
        Scalars picked;
        for (const unsigned component : it.components)
          if (component < all.size())
            picked.push_back(all[component]);
        return picked;
      },
      [](const Member& it) {
        const Scalars all = scalars_of(*it.record);
        const std::vector<Field>& fields = std::get<const Struct*>(it.record->type)->fields;
        std::ptrdiff_t first = 0;
        for (std::size_t i = 0; i < it.field; ++i)
          first += std::ssize(scalars_in("", fields[i].type));
        const std::ptrdiff_t count = std::ssize(scalars_in("", fields[it.field].type));
        return all.empty() ? all : Scalars(all.begin() + first, all.begin() + first + count);
      },
      [](const auto&) { return Scalars{}; });
}

class PathFinder {
public:
  /// What is assigned when the kernel ends.
  Paths at_exit(const Kernel& kernel) && {
    block(kernel.body);
    here_.meet(returned_, last_return_);
    return std::move(here_);
  }

private:
  void assign(const Expr& target) {
    for (std::string& scalar : scalars_of(target))
      here_.cells.insert(std::move(scalar));
  }

  /// Both arms of ?:, && and || are evaluated, as on the card.
  void expression(const Expr& expr) {
    for_each_part(expr, [&](const Expr& part) { expression(part); });
    if (const auto* assignment = std::get_if<Assign>(&expr.node))
      assign(*assignment->target);
    else if (const auto* increment = std::get_if<Increment>(&expr.node))
      assign(*increment->target);
    else if (const auto* call = std::get_if<Call>(&expr.node)) // The callee answers for its own.
      for (std::size_t i = 0; i < call->arguments.size(); ++i)
        if (call->callee->parameters[i]->role == Role::Output)
          assign(call->arguments[i]);
  }

  void expression(const std::optional<Expr>& expr) {
    if (expr)
      expression(*expr);
  }

  void jump_to(Paths& target, const Location& place) {
    target.meet(std::exchange(here_, Paths::nowhere()), place);
  }

  void block(const Block& statements) {
    for (const Stmt& stmt : statements)
      match(
          stmt.node, //
          [&](const Declare& it) { expression(it.initial); },
          [&](const Evaluate& it) { expression(it.expr); },
          [&](const If& it) { branch(it, stmt.location); },
          [&](const Loop& it) { loop(it, stmt.location); },
          [&](const Break&) { jump_to(broken_, stmt.location); },
          [&](const Continue&) { jump_to(continued_, stmt.location); },
          [&](const Return& it) {
            expression(it.value);
            jump_to(returned_, last_return_ = stmt.location);
          },
          [&](const Discard&) { here_ = Paths::nowhere(); }, [](const SyncGroup&) {},
          [](const Push&) {});
  }

  /// Evaluates a condition. Keeps the paths on which it may hold, and returns those on which it may
  /// not.
  Paths test(const Expr& condition) {
    expression(condition);
    const auto* literal = std::get_if<Literal>(&condition.node);
    return !literal              ? here_
           : literal->value != 0 ? Paths::nowhere()
                                 : std::exchange(here_, Paths::nowhere());
  }

  void branch(const If& branch, const Location& place) {
    Paths other = test(branch.condition);
    block(branch.then_block);
    std::swap(here_, other);
    block(branch.else_block);
    here_.meet(other, place);
  }

  /// One iteration is enough, since a later one starts with no less assigned.
  void loop(const Loop& loop, const Location& place) {
    Paths outer_broken = std::exchange(broken_, Paths::nowhere());
    Paths outer_continued = std::exchange(continued_, Paths::nowhere());
    if (loop.condition && loop.test_first)
      broken_ = test(*loop.condition);
    block(loop.body);
    here_.meet(continued_, place);
    expression(loop.step);
    if (loop.condition)
      broken_.meet(test(*loop.condition), place);
    here_ = std::exchange(broken_, std::move(outer_broken));
    continued_ = std::move(outer_continued);
  }

  Paths here_, broken_ = Paths::nowhere(), continued_ = broken_, returned_ = broken_;
  Location last_return_;
};

} // namespace

Diagnostics unassigned_outputs(const Kernel& kernel) {
  const Paths paths = PathFinder().at_exit(kernel);
  Diagnostics warnings;
  for (const auto& parameter : kernel.parameters) {
    Scalars missing =
        is_stored(*parameter) ? scalars_in(parameter->name, parameter->type) : Scalars{};
    const std::size_t assigned =
        std::erase_if(missing, [&](const std::string& it) { return paths.has(it); });
    if (missing.empty())
      continue;
    const auto parting = paths.partings.find(missing.front());
    const bool is_partial = parting != paths.partings.end();
    warnings.push_back(
        {Severity::Warning, parameter->location,
         fmt::format("the output '{}' is {}", assigned > 0 ? missing.front() : parameter->name,
                     is_partial ? "not assigned on every path" : "never assigned"),
         "an output starts with no value, and is stored whether it is assigned or not; give it one "
         "at the top"});
    if (is_partial)
      warnings.back().notes.push_back(
          {parting->second, "one way through this statement assigns it, and another does not"});
  }
  return warnings;
}

} // namespace brooksim::typed
