// Random statements: assignments, divergent control flow, scatters and shared memory.
#pragma once

#include "tests/random/expressions.h"

namespace brooksim::fuzz {

struct SharedArray {
  Array array;
  unsigned slots = 1; ///< Elements for each instance.
};

/// What the statements of one kernel may do.
struct Rules {
  std::optional<Type> result; ///< For a sub-kernel that returns a value.
  std::optional<Array> scatter;
  bool reads_scatter = false;
  std::optional<SharedArray> shared;
  bool may_race = false; ///< See Order::Lockstep.
  bool discards = false;
  std::vector<Name> vouts;
};

class Statements {
public:
  /// Writes about `budget` statements in all. Every loop ends after a few turns.
  Statements(Dice& dice, Scope& scope, Rules rules, int budget)
      : dice_(dice), scope_(scope), rules_(std::move(rules)), expressions_(dice, scope),
        budget_(budget) {}

  /// The variables that it declares stay in scope.
  Phrase body();

private:
  struct Place {
    int depth = 0;
    bool in_loop = false; ///< `break` and `continue` are allowed.
    bool may_continue = true;
    bool converged = true; ///< All instances that have not ended get here together.
  };

  Phrase block(Place place);
  Phrase statement(Place place);
  Phrase declaration();
  Phrase assignment();
  Phrase branch(Place place);
  Phrase loop(Place place);
  Phrase exchange(Place place);
  Phrase strided_load(const Name& counter);
  Phrase jump(Place place);
  std::optional<Phrase> call();
  Phrase store(const Array& array, bool may_read);
  Phrase shared_store();
  Phrase push();
  std::string new_name();

  Dice& dice_;
  Scope& scope_;
  Rules rules_;
  Expressions expressions_;
  int budget_;
  unsigned variables_ = 0;
};

} // namespace brooksim::fuzz
