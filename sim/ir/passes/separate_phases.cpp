#include "sim/ir/passes/separate_phases.h"

#include "sim/ir/analysis/phases.h"
#include "sim/ir/analysis/variation.h"
#include "sim/ir/builder.h"
#include "sim/ir/walk.h"

#include <unordered_map>

namespace brooksim::core {
namespace {

class Separator {
public:
  explicit Separator(Kernel& kernel)
      : kernel_(kernel), builder_(kernel),
        variations_(find_variations(kernel, /*along_rows=*/false)), phases_(find_phases(kernel)),
        homes_(kernel.values.size()), carriers_(kernel.values.size()) {}

  void separate() && {
    for (const Phase phase : phases_)
      rewritten_.push_back(with_imports(phase));
    replace_phases(kernel_.body);
  }

private:
  /// A copy of the next phase, after a Let for each value that it takes from an earlier one.
  Block with_imports(Phase phase) {
    const std::size_t here = rewritten_.size();
    Block body(phase.begin(), phase.end());
    std::unordered_map<Value, Value> imports;
    return builder_.block([&] {
      for_each_statement(body, [&](Stmt& stmt) {
        builder_.location = stmt.location;
        for_each_result(stmt, [&](Value result) { homes_[index(result)] = here; });
        for_each_operand(stmt, [&](Value& operand) {
          if (homes_[index(operand)] == here || variations_[operand].is_uniform())
            return;
          const auto [import, is_new] = imports.try_emplace(operand);
          if (is_new)
            import->second = imported(operand);
          operand = import->second;
        });
      });
      for (Stmt& stmt : body)
        builder_.append(std::move(stmt));
    });
  }

  /// Defines a value anew, in a later phase than its own. A split variable may be read again: only
  /// the last statements of a loop's body write one after its Read.
  Value imported(Value value) {
    const Kind kind = kernel_.kind(value);
    const auto* read = variations_.definition<Read>(value);
    if ((read && !kernel_.stays_in_memory(read->variable)) ||
        variations_.definition<Position>(value) || variations_.definition<PositionInGroup>(value))
      return builder_.define(kind, *variations_.definitions[index(value)]);

    std::optional<Variable>& carrier = carriers_[index(value)];
    if (!carrier)
      carrier = exported(builder_.term(value));
    return kind == Kind::Bool ? builder_.read(*carrier) < 0 : builder_.read(*carrier);
  }

  /// Ends the value's own phase with a Write of it. A Bool becomes the sign of an Int.
  Variable exported(Term value) {
    Variable carrier{};
    const Block saving = builder_.block([&] {
      const Kind kind = value.kind();
      carrier = builder_.declare(kind == Kind::Double  ? Scalar::Double
                                 : kind == Kind::Float ? Scalar::Float
                                                       : Scalar::Int);
      if (kind != Kind::Bool)
        return builder_.write(carrier, value);
      const Term negative = builder_.integer(-1), zero = builder_.integer(0);
      builder_.write(carrier, select(value, negative, zero));
    });
    Block& home = rewritten_[homes_[index(value.value)]];
    home.insert(home.end(), saving.begin(), saving.end());
    return carrier;
  }

  void replace_phases(Block& block) {
    Block result;
    for (auto stmt = block.begin(); stmt != block.end();) {
      if (replaced_ < phases_.size() && &*stmt == phases_[replaced_].data()) {
        std::ranges::move(rewritten_[replaced_], std::back_inserter(result));
        stmt += std::ssize(phases_[replaced_++]);
      } else {
        for_each_block(*stmt, [&](Block& inner) { replace_phases(inner); });
        result.push_back(std::move(*stmt++));
      }
    }
    block = std::move(result);
  }

  Kernel& kernel_;
  Builder builder_;
  const Variations variations_; ///< Uniform values are the same in the whole group.
  const std::vector<Phase> phases_;
  std::vector<Block> rewritten_;                  ///< By phase.
  std::vector<std::size_t> homes_;                ///< By value: the phase that defines it.
  std::vector<std::optional<Variable>> carriers_; ///< By value: the variable that it goes through.
  std::size_t replaced_ = 0;                      ///< Of the phases.
};

} // namespace

std::optional<Kernel> separate_phases(Kernel kernel) {
  if (!allows_fission(kernel))
    return std::nullopt;
  Separator(kernel).separate();
  return kernel;
}

} // namespace brooksim::core
