// Random well-typed expressions over the names in scope.
#pragma once

#include "grammar/type.h"
#include "tests/random/dice.h"
#include "tests/random/phrase.h"

namespace brooksim::fuzz {

inline constexpr Numeric int_type{Scalar::Int, 1}, float_type{Scalar::Float, 1};

struct Name {
  std::string text; ///< "v3", or "p.a" for a field.
  Numeric type;
  bool assignable = false;
  bool uniform = false; ///< The same in every instance.
};

struct Array {
  std::string name;
  Numeric type;
  unsigned rank = 1;
  std::string only_subscript; ///< If not empty, no other element may be touched.
};

struct SubKernel {
  std::string name;
  Numeric result;
  std::vector<Numeric> parameters;
  std::optional<Array> gather;   ///< Passed after them,
  std::optional<Numeric> output; ///< and then this.
};

struct Scope {
  std::vector<Name> names;
  std::vector<Array> arrays; ///< Those that may be read.
  std::vector<SubKernel> sub_kernels;
  std::vector<Name> positions; ///< Such as `instance()`.
};

Numeric random_type(Dice& dice);

class Expressions {
public:
  Expressions(Dice& dice, const Scope& scope) : dice_(dice), scope_(scope) {}

  Phrase any(Numeric type, int depth);
  Phrase condition(int depth);

  /// An int or float of the kind that programs subscript with: mostly small, and often uniform or
  /// consecutive across instances, which is what an optimising engine looks for.
  Phrase index(Numeric type, int depth);
  Phrase subscript(const Array& array, int depth);

  Phrase convert(Phrase value, Numeric from, Numeric to);

  /// The arguments before any `out` one.
  Phrase arguments(const SubKernel& callee, int depth);

  /// Expressions over what all instances agree on.
  Expressions uniform() const;

private:
  Phrase literal(Numeric type);
  Phrase leaf(Numeric type);
  Phrase operation(Numeric type, int depth);
  Phrase intrinsic(Numeric type, int depth);
  Phrase construct(Numeric type, int depth);
  Phrase apply(Numeric type, std::string text, Numeric operands, int depth);
  Phrase index_leaf(Numeric type);
  std::vector<Name> names(std::optional<Scalar> scalar) const;

  Dice& dice_;
  const Scope& scope_;
  bool uniform_ = false;
};

} // namespace brooksim::fuzz
