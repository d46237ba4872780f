#include "tests/random/scope.h"

namespace brooksim::fuzz {

Numeric random_numeric(Dice& dice) {
  using enum Scalar;
  const Scalar scalar = dice.percent(15) ? dice.pick({Char, UChar, Short, UShort})
                                         : dice.pick({Float, Float, Float, Int, Int, UInt, Double});
  return {scalar, dice.percent(55) ? 1 : dice.below(widest(scalar)) + 1};
}

void Scope::declare(const Named<Type>& variable) {
  const auto& [text, type, assignable, uniform] = variable;
  if (const auto* numeric = std::get_if<Numeric>(&type)) {
    names.push_back({text, *numeric, assignable, uniform});
    return;
  }
  const Struct* record = std::get<const Struct*>(type);
  records.push_back({text, record, assignable, uniform});
  for (const Field& field : record->fields)
    declare({text + '.' + field.name, field.type, assignable, uniform});
}

Type Scope::random_type(Dice& dice, unsigned percent_struct) const {
  if (!structs.empty() && dice.percent(percent_struct))
    return dice.pick(structs);
  return random_numeric(dice);
}

std::string brackets(unsigned rank, const std::string& size) {
  std::string text;
  for (unsigned axis = 0; axis < rank; ++axis)
    text += '[' + size + ']';
  return text;
}

} // namespace brooksim::fuzz
