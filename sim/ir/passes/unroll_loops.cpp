// A loop is counted by running what can be run of it on literals alone. Then its body is simply
// repeated, tests and all: simplify() will fold them away.

#include "sim/ir/passes/unroll_loops.h"

#include "sim/ir/analysis/folding.h"
#include "sim/ir/clone.h"
#include "sim/ir/walk.h"

#include <span>

namespace brooksim::core {
namespace {

// Estimates. The loads allow a filter of 8x8, and the statements bound the time to compile it.
constexpr std::size_t max_unrolled_loads = 64;
constexpr std::size_t max_unrolled_statements = 2500;

class Unroller {
public:
  explicit Unroller(Kernel& kernel)
      : kernel_(kernel), builder_(kernel), values_(kernel.values.size()),
        variables_(kernel.variables.size()) {}

  void statements(Block& block) {
    for (Stmt& stmt : block) {
      follow(stmt);
      auto* region = std::get_if<Region>(&stmt.node);
      const LastTrip last = region && region->repeats ? count(*region) : LastTrip{};
      forget(stmt);
      for_each_block(stmt, [&](Block& inner) { statements(inner); });
      forget(stmt);
      if (last.number != 0 && is_affordable(region->body, last.number - 1))
        unroll(*region, last);
    }
  }

  bool has_unrolled = false;

private:
  /// The trip, from 1, in which a loop is left at the latest, and how much of the body it runs.
  struct LastTrip {
    std::size_t number, statements;
  };

  void unroll(Region& loop, LastTrip last) {
    loop.body = builder_.block([&] {
      for (std::size_t trip = 1; trip <= last.number; ++trip) {
        Cloner copy(builder_);
        for (const Stmt& stmt :
             std::span(loop.body).first(trip < last.number ? loop.body.size() : last.statements))
          copy.append(stmt);
      }
    });
    loop.repeats = false;
    values_.resize(kernel_.values.size());
    variables_.resize(kernel_.variables.size());
    has_unrolled = true;
  }

  /// Notes what a statement without blocks makes known.
  void follow(const Stmt& stmt) {
    if (const auto* write = std::get_if<Write>(&stmt.node))
      variables_[index(write->variable)] = values_[index(write->value)];
    else if (const auto* let = std::get_if<Let>(&stmt.node))
      values_[index(let->result)] = value_of(let->definition);
  }

  std::optional<Bits> value_of(const Let::Definition& definition) const {
    if (const auto* literal = std::get_if<Literal>(&definition))
      return literal->bits;
    if (const auto* read = std::get_if<Read>(&definition))
      return kernel_.stays_in_memory(read->variable) ? std::nullopt
                                                     : variables_[index(read->variable)];
    const auto* apply = std::get_if<Apply>(&definition);
    return apply ? evaluate_known(kernel_, *apply, values_) : std::nullopt;
  }

  void forget(const Stmt& construct) {
    for_each_block(construct, [&](const Block& block) {
      for_each_statement(block, [&](const Stmt& stmt) {
        if (const auto* write = std::get_if<Write>(&stmt.node))
          variables_[index(write->variable)] = std::nullopt;
      });
    });
  }

  /// Its number is 0 if the loop cannot be counted.
  LastTrip count(const Region& loop) {
    for (std::size_t trip = 1;
         trip <= max_unrolled_loads && trip * loop.body.size() <= max_unrolled_statements; ++trip)
      for (const Stmt& stmt : loop.body) {
        follow(stmt);
        const auto* test = std::get_if<If>(&stmt.node);
        if (test && values_[index(test->condition)]) {
          const Block& arm =
              *values_[index(test->condition)] != 0 ? test->then_block : test->else_block;
          const auto* leave = arm.empty() ? nullptr : std::get_if<Leave>(&arm.back().node);
          if (leave && leave->label == loop.label)
            return LastTrip{trip, static_cast<std::size_t>(&stmt - loop.body.data()) + 1};
        }
      }
    return {};
  }

  static bool is_affordable(const Block& body, std::size_t copies) {
    std::size_t statements = 0, loads = 0;
    bool has_loop = false;
    for_each_statement(body, [&](const Stmt& stmt) {
      const auto* region = std::get_if<Region>(&stmt.node);
      has_loop |= region && region->repeats;
      loads += std::holds_alternative<Load>(stmt.node);
      ++statements;
    });
    return !has_loop && loads > 0 && copies * loads <= max_unrolled_loads &&
           copies * statements <= max_unrolled_statements;
  }

  const Kernel& kernel_;
  Builder builder_;
  std::vector<std::optional<Bits>> values_, variables_;
};

} // namespace

std::optional<Kernel> unroll_loops(Kernel kernel) {
  Unroller unroller(kernel);
  unroller.statements(kernel.body);
  return unroller.has_unrolled ? std::optional(std::move(kernel)) : std::nullopt;
}

} // namespace brooksim::core
