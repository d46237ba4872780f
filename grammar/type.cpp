#include "grammar/type.h"

#include "grammar/match.h"

#include <array>

namespace brooksim {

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

std::string to_string(Numeric type) {
  static constexpr std::array names{"char", "uchar", "short", "ushort",
                                    "int",  "uint",  "float", "double"};
  const std::string name = names.at(static_cast<std::size_t>(type.scalar));
  return type.width == 1 ? name : name + std::to_string(type.width);
}

std::string to_string(const Type& type) {
  return match(
      type, [](Void) { return std::string("void"); },
      [](Numeric numeric) { return to_string(numeric); },
      [](const Struct* record) { return record->name; });
}

} // namespace brooksim
