// Where each word of IL's registers is.
//
// Within a block a word is simply the operand that was last moved into it, so IL's moves cost
// nothing. At the end of a block each word that has changed is copied to a variable of its own.
// remove_dead_code() and coalesce() take nearly all of those copies away again.
#pragma once

#include "sim/cost/select/builder.h"

namespace brooksim::cost {

class Words {
public:
  struct Name {
    il::File file;
    Word number;
    unsigned place;

    auto operator<=>(const Name&) const = default;
  };

  explicit Words(Builder& builder) : builder_(builder) {}

  /// A word that nothing has written is 0.
  Operand read(Name name) const;
  void write(Name name, const Operand& value);
  bool was_written(Name name) const { return words_.contains(name); }

  /// Call before each jump and each join. `kept` are changed to operands that still hold
  /// afterwards.
  void save(std::span<Operand> kept = {});

  /// From here on, another path may have written the word.
  void forget(Name name);
  /// The same for every word that was saved since mark().
  std::size_t mark() const { return saved_.size(); }
  void forget_since(std::size_t mark);

private:
  struct Content {
    Operand variable;
    /// What the word equals, for as long as that has this version.
    std::optional<Operand> value;
    std::size_t version = 0;
    bool has_changed = false;
  };

  Content& content_of(Name name);

  Builder& builder_;
  std::map<Name, Content> words_;
  std::vector<Content*> changed_, saved_;
};

} // namespace brooksim::cost
