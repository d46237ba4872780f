#include "sim/runtime/stream_info.h"

#include "base/match.h"

#include <algorithm>

namespace brooksim {
namespace {

std::size_t alignment_of(const Type& type) {
  std::size_t alignment = 1;
  for (const Leaf& leaf : leaves(type))
    alignment = std::max(alignment, size_of(leaf.type.scalar));
  return alignment;
}

/// Appends the offset of each leaf of a value that starts at or after `end`, and moves `end` on.
void place(const Type& type, std::size_t& end, std::vector<std::size_t>& offsets) {
  const std::size_t alignment = alignment_of(type);
  end = round_up(end, alignment);
  match(
      type, [](Void) {},
      [&](Numeric numeric) {
        offsets.push_back(end);
        end += size_of(numeric);
      },
      [&](const Struct* record) {
        for (const Field& field : record->fields)
          place(field.type, end, offsets);
      });
  end = round_up(end, alignment);
}

} // namespace

Element element_of(const Type& type) {
  Element element{.name = to_string(type)};
  std::vector<std::size_t> offsets;
  place(type, element.size, offsets);
  for (Leaf& leaf : leaves(type))
    element.parts.push_back({std::move(leaf), offsets[element.parts.size()]});
  return element;
}

std::string describe(const StreamInfo& stream) { return describe(label_of(stream, 0)); }

ResourceLabel label_of(const StreamInfo& stream, std::size_t leaf) {
  const auto& parts = stream.element.parts;
  return {"stream",
          stream.name,
          leaf < parts.size() ? parts[leaf].leaf.path : "",
          stream.element.name,
          stream.shape,
          stream.declaration};
}

} // namespace brooksim
