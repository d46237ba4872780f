#include "grammar/brook/type.h"

#include "base/match.h"

namespace brooksim {

Type computed_type(const Type& type) {
  return match(
      type, [](Void) -> Type { return Void{}; },
      [](Numeric numeric) -> Type {
        return numeric.is_fixed ? Numeric{Scalar::Float, numeric.width} : numeric;
      },
      [](const Struct* record) -> Type { return record->computed ? &*record->computed : record; });
}

std::vector<Leaf> leaves(const Type& type) {
  std::vector<Leaf> result;
  if (const auto* numeric = std::get_if<Numeric>(&type))
    result.push_back({"", *numeric});
  if (const auto* record = std::get_if<const Struct*>(&type))
    for (const Field& field : (*record)->fields)
      for (const Leaf& leaf : leaves(field.type))
        result.push_back({"." + field.name + leaf.path, leaf.type});
  return result;
}

std::string to_string(const Type& type) {
  return match(
      type, [](Void) { return std::string("void"); },
      [](Numeric numeric) { return to_string(numeric); },
      [](const Struct* record) { return record->name; });
}

} // namespace brooksim
