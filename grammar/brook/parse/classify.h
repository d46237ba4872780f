// Decides what each word is before the parser sees it.
//
// C cannot be parsed without knowing which names are types: `a * b;` may declare `b`. This pass
// follows just enough of each declaration to know the name that it declares, in which scope, and
// whether by typedef. The grammar then needs no predicates and hardly any lookahead.
#pragma once

#include "grammar/brook/stanford_names.h"
#include "grammar/brook/type.h"

#include <optional>
#include <unordered_map>

namespace brooksim {

/// A token as the grammar sees it.
struct Terminal {
  // clang-format off
  /// All but the first are the token types of the same names in Brook.g4.
  enum class Category : std::uint8_t {
    AsSpelt, Identifier, TypedefName, NumericType, Constructor, SizeofType,
    Number, Character, String, Stray,
  };
  // clang-format on

  const Token* token;
  Category category;
  Numeric numeric = {}; ///< Of a NumericType or a Constructor.
};

/// Which names are typedefs, in scopes that nest.
class TypeNames {
public:
  /// Empty if the name is not known.
  std::optional<bool> is_type(std::string_view name) const;
  void declare(std::string_view name, bool is_type);

  std::size_t open_scope() const { return order_.size(); }
  void close_scope(std::size_t opened);

private:
  std::unordered_map<std::string_view, std::vector<bool>> meanings_; ///< Innermost last.
  std::vector<std::string_view> order_;
};

/// Classifies one top-level piece, and adds its typedefs to `names`. Rejects brackets that nest
/// more than `max_nesting` deep.
std::vector<Terminal> classify(Tokens tokens, TypeNames& names, const StanfordNames& stanford);

} // namespace brooksim
