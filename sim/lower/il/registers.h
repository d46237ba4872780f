// What each word of each register holds, at the point that lowering has reached.
//
// Every write of a word goes to a variable, which is what a trace shows. But while the value is
// known and in scope, a read just takes it, so a `mov` costs nothing. The variable is read only
// after paths that differ have joined.
//
// IL reuses a register for unrelated things, so one variable for each word would have no one type.
// Instead there is one for each *web*: the writes that can reach a common read. Each write starts
// as its own web, and a read unites those that reach it.
#pragma once

#include "sim/lower/il/emitter.h"

namespace brooksim::il {

/// Four times a register's number, plus the place.
using Word = std::uint32_t;

class Registers {
  using Definition = std::uint32_t; ///< A write, a join of several, or the lack of any.

  struct Content {
    Definition definition;
    std::optional<core::Value> value; ///< An Int.
  };

public:
  /// A point that several paths reach. It looks only at the words that change after it is opened.
  class Join {
    friend Registers;

    struct Arrivals {
      Content at_start;
      std::vector<Definition> definitions;
      std::optional<core::Value> value; ///< If all brought the same.
    };

    std::size_t seen_changes_ = 0, outer_values_ = 0;
    bool is_reached_ = false;
    std::map<Word, Arrivals> words_;
    std::vector<Word> changed_; ///< Since the last arrival.
  };

  /// The joins at the top of a loop, which are used before all their paths are known.
  using LoopHead = std::vector<std::pair<Word, Definition>>;

  explicit Registers(Emitter& emitter) : emitter_(emitter) {}

  /// Returns its word x. A register without a name stays out of traces.
  Word add(std::string name);

  Expr read(Word word);
  void write(Word word, Expr value);

  /// Call it before the construct that ends in the join.
  Join open_join() const;
  /// The present path goes to the join.
  void arrive(Join& join);
  /// Starts another path from where the join was opened.
  void rewind(Join& join);
  /// Goes on after the construct. Returns whether any path does.
  bool close(Join& join);

  LoopHead enter_loop(const std::vector<Word>& written);
  void repeat_loop(const LoopHead& head);

  /// Grows with the time and the memory that have been used.
  std::size_t effort() const { return effort_; }

  /// Gives the kernel an Int variable for each web, not yet declared. Returns their words.
  std::vector<Word> finish();

private:
  struct Node {
    Word word;
    Definition parent; ///< In the union-find forest of webs.
    bool is_read = false;
    std::vector<Definition> joined; ///< Until it is read.
  };

  Definition define(Word word, std::vector<Definition> joined = {});
  Definition web_of(Definition definition);
  void unite_reaching(Definition definition);
  void set(Word word, Content content);
  void catch_up(Join& join);

  Emitter& emitter_;
  std::vector<std::string> names_;                ///< By register.
  std::vector<Content> contents_;                 ///< By word.
  std::vector<Node> nodes_;                       ///< By definition.
  std::vector<std::pair<Word, Content>> changes_; ///< Each with what it replaced.
  std::size_t effort_ = 0;
};

} // namespace brooksim::il
