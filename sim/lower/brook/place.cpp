#include "sim/lower/brook/place.h"

#include "sim/lower/brook/formats.h"

#include <algorithm>
#include <numeric>

namespace brooksim::lowering {

std::size_t scalar_count(const Type& type) {
  if (const auto* numeric = std::get_if<Numeric>(&type))
    return numeric->width;
  std::size_t count = 0;
  for (const Leaf& leaf : leaves(type))
    count += leaf.type.width;
  return count;
}

Variables declare(core::Builder& builder, const std::string& name, const Type& type) {
  Variables variables;
  for (const Leaf& leaf : leaves(type))
    for (unsigned component = 0; component < leaf.type.width; ++component) {
      std::string path = name + leaf.path;
      if (leaf.type.width > 1)
        path += {'.', "xyzw"[component]};
      variables.push_back(builder.declare(leaf.type.scalar, name.empty() ? "" : path));
    }
  return variables;
}

Place whole(std::variant<Variables, ArrayElement> storage, const Type& type) {
  Place place{std::move(storage), std::vector<std::size_t>(scalar_count(type))};
  std::iota(place.selection.begin(), place.selection.end(), 0);
  return place;
}

Numbers read(core::Builder& builder, const Place& place) {
  const core::Kernel& kernel = builder.kernel();
  Numbers result;
  if (const auto* variables = std::get_if<Variables>(&place.storage)) {
    for (const std::size_t i : place.selection) {
      const core::Variable variable = (*variables)[i];
      result.push_back({builder.read(variable), kernel.variables[index(variable)].scalar});
    }
    return result;
  }

  const auto& element = std::get<ArrayElement>(place.storage);
  Numbers all;
  for (std::size_t i = 0; i < element.array->leaves.size(); ++i) {
    const core::Memory leaf = element.array->leaves[i];
    const Numeric format = kernel.memories[index(leaf)].format, type = element.array->types[i];
    for (const Term term : from_stored(builder.load(leaf, element.coordinates), format, type))
      all.push_back({term, type.scalar});
  }
  for (const std::size_t i : place.selection)
    result.push_back(all[i]);
  return result;
}

void write(core::Builder& builder, const Place& place, const Numbers& value) {
  if (const auto* variables = std::get_if<Variables>(&place.storage)) {
    for (std::size_t i = 0; i < value.size(); ++i)
      builder.write((*variables)[place.selection[i]], settled(value[i]));
    return;
  }

  const auto& element = std::get<ArrayElement>(place.storage);
  if (element.to_check)
    builder.append(
        {core::BoundsCheck{element.array->leaves[0], *element.to_check}, builder.location});
  std::size_t first = 0;
  for (std::size_t number = 0; number < element.array->leaves.size(); ++number) {
    const core::Memory leaf = element.array->leaves[number];
    const unsigned width = element.array->types[number].width;
    std::vector<std::optional<core::Value>> components(width);
    for (std::size_t i = 0; i < value.size(); ++i)
      if (place.selection[i] >= first && place.selection[i] < first + width)
        components[place.selection[i] - first] = settled(value[i]).value;
    components =
        to_stored(builder, std::move(components), builder.kernel().memories[index(leaf)].format);
    if (std::count(components.begin(), components.end(), std::nullopt) < std::ssize(components))
      builder.store(leaf, element.coordinates, std::move(components));
    first += width;
  }
}

} // namespace brooksim::lowering
