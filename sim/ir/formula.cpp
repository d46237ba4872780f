#include "sim/ir/formula.h"

#include "base/match.h"

#include <stdexcept>

namespace brooksim::core {

void Formula::evaluate(std::span<const Bits> constants) {
  for (const Stmt& stmt : kernel_.body) {
    const auto& [result, definition] = std::get<Let>(stmt.node);
    values_[index(result)] = match(
        definition, [](Literal literal) { return literal.bits; },
        [&](Constant constant) {
          return constant.slot < constants.size() ? constants[constant.slot] : 0;
        },
        [&](const Apply& apply) {
          const auto [a, b, c] = apply.operands;
          return core::evaluate(apply.op, kernel_.kind(apply.operands[arity(apply.op) - 1]),
                                (*this)[a], (*this)[b], (*this)[c]);
        },
        [](const auto&) -> Bits { throw std::logic_error("a formula has only arithmetic"); });
  }
}

} // namespace brooksim::core
