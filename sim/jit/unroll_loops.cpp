// A loop is counted by running what can be run of it on literals alone. Then its body is simply
// repeated: each copy defines the same Values anew, and simplify() folds the tests away.

#include "sim/jit/unroll_loops.h"

#include "sim/model/passes.h"
#include "sim/model/walk.h"

namespace brooksim::jit {
namespace {

using namespace core;

constexpr std::size_t max_unrolled_loads = 64;
constexpr std::size_t max_unrolled_statements = 2500;

class Unroller {
public:
  explicit Unroller(const Kernel& kernel)
      : kernel_(kernel), values_(kernel.values.size()), variables_(kernel.variables.size()) {}

  void statements(Block& block) {
    for (Stmt& stmt : block) {
      follow(stmt);
      auto* region = std::get_if<Region>(&stmt.node);
      const LastTrip last = region && region->repeats ? count(*region) : LastTrip{};
      forget(stmt);
      for_each_block(stmt, [&](Block& inner) { statements(inner); });
      forget(stmt);
      if (last.number != 0 && is_affordable(region->body, last.number - 1)) {
        const Block body = region->body;
        for (std::size_t trip = 1; trip < last.number; ++trip)
          region->body.insert(region->body.end(), body.begin(), body.end());
        region->body.resize(region->body.size() - body.size() + last.statements);
        region->repeats = false;
      }
    }
  }

private:
  /// The trip, from 1, in which a loop is left at the latest, and how much of the body it runs.
  struct LastTrip {
    std::size_t number, statements;
  };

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
      return variables_[index(read->variable)];
    const auto* apply = std::get_if<Apply>(&definition);
    if (!apply)
      return std::nullopt;
    std::array<Bits, 3> bits{};
    const unsigned operands = arity(apply->op);
    for (unsigned i = 0; i < operands; ++i) {
      if (!values_[index(apply->operands[i])])
        return std::nullopt;
      bits[i] = *values_[index(apply->operands[i])];
    }
    return evaluate(apply->op, kernel_.kind(apply->operands[operands - 1]), bits[0], bits[1],
                    bits[2]);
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
  std::vector<std::optional<Bits>> values_, variables_;
};

} // namespace

Kernel unroll_loops(Kernel kernel) {
  Unroller(kernel).statements(kernel.body);
  return simplify(kernel);
}

} // namespace brooksim::jit
