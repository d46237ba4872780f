// What may stand together in a bundle, and in an ALU clause.
#pragma once

#include "sim/chip/chip.h"
#include "sim/cost/code.h"

#include <set>

namespace brooksim::cost {

inline constexpr unsigned fetches_per_clause = 8;

/// The slots that the opcode needs on this chip; never Shift.
Slots slots_on(const Chip& chip, Opcode opcode);

/// Gives each instruction its slot, if there is a way to meet the rules on slots, read ports,
/// constants and literals. Virtual operands must have their channels. So must a result that is not
/// free to take its slot's.
bool arrange(std::span<Instruction> bundle, const Chip& chip);

/// What an ALU clause has used up.
class ClauseBudget {
public:
  /// Whether any bundle at all would still fit.
  bool has_words_left() const;
  /// Whether the clause can see these constants as well.
  bool can_see(Bundle bundle) const;
  void add(Bundle bundle);

private:
  using Windows = std::set<std::pair<unsigned, Word>>;
  Windows windows_with(Bundle bundle) const;

  std::size_t words_ = 0;
  Windows windows_;
};

} // namespace brooksim::cost
