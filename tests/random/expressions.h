// Random well-typed expressions over the names in scope.
#pragma once

#include "tests/random/phrase.h"
#include "tests/random/scope.h"

namespace brooksim::fuzz {

class Expressions {
public:
  Expressions(Dice& dice, const Scope& scope) : dice_(dice), scope_(scope) {}

  /// Of exactly this type.
  Phrase any(const Type& type, int depth);
  /// What can be stored in a `type`: now and then a value that must be converted first.
  Phrase storable(const Type& type, int depth);
  /// As storable(), or a list in braces.
  Phrase initializer(const Type& type, int depth);
  Phrase condition(int depth);

  /// An int or float of the kind that programs subscript with: mostly small, and often uniform or
  /// consecutive across instances, which is what an optimising engine looks for.
  Phrase index(Numeric type, int depth);
  Phrase subscript(const Array& array, int depth);
  /// The `i` of a `v[i]`.
  Phrase computed_component();

  /// A `to` that is made from the value or, if that is a struct, from one of its fields.
  Phrase convert(Phrase value, const Type& type, Numeric to);

  /// The arguments before any `out` one.
  Phrase arguments(const SubKernel& callee, int depth);

  /// A variable that may be written, or some of its components.
  Name target();
  /// Sometimes narrows the target to some of its components.
  Name mask(Name target);
  /// `=`, `+=` or another that the type takes.
  std::string assignment_operator(Scalar scalar);

  /// Expressions over what all instances agree on.
  Expressions uniform() const;

private:
  Phrase numeric(Numeric type, int depth);
  Phrase record(const Struct* type, int depth);
  Phrase literal(Numeric type);
  Phrase leaf(Numeric type);
  Phrase operation(Numeric type, int depth);
  Phrase mixed_operation(Numeric type, int depth);
  Phrase rotation(Numeric type);
  Phrase operand_of_abs(Numeric type, int depth);
  Phrase intrinsic(Numeric type, int depth);
  Phrase cg_function(Numeric type, int depth);
  Phrase component(Numeric type, int depth);
  Phrase choice(const Type& type, int depth);
  Phrase side_effect(Numeric type, int depth);
  Phrase construct(Numeric type, int depth);
  Phrase list(const Type& type, int depth);
  Phrase call(const SubKernel& callee, int depth);
  Phrase apply(Numeric type, std::string text, Numeric operands, int depth);
  Phrase cast(Numeric type, Phrase value) const;
  Phrase index_leaf(Numeric type);
  std::vector<Name> names(std::optional<Scalar> scalar) const;
  std::vector<SubKernel> functions() const;

  Dice& dice_;
  const Scope& scope_;
  bool for_brcc_ = scope_.manner.is_for_brcc;
  bool uniform_ = false;
};

} // namespace brooksim::fuzz
