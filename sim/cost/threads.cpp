#include "sim/cost/threads.h"

#include <algorithm>
#include <stdexcept>

namespace brooksim::cost {
namespace {

/// The `number`-th point of a box at the origin, x fastest.
Point point_in(const Extent& extent, std::size_t number) {
  return {static_cast<Word>(number % extent[0]), static_cast<Word>(number / extent[0] % extent[1]),
          static_cast<Word>(number / extent[0] / extent[1])};
}

Words4 flat(std::size_t number) { return {static_cast<Word>(number)}; }

} // namespace

Point Team::pixel_of(std::size_t thread) const {
  const Point offset = point_in(part.extent, thread);
  return {part.origin[0] + offset[0], part.origin[1] + offset[1], 0};
}

Words4 Team::position(il::File file, std::size_t thread) const {
  const auto [x, y, z] = part.origin;
  const std::size_t group = (std::size_t{z} * domain.extent[1] + y) * domain.extent[0] + x;
  const Point inside = point_in(group_size, thread), pixel = pixel_of(thread);
  using enum il::File;
  switch (file) {
  case Position: return {real(pixel[0] + 0.5F).number, real(pixel[1] + 0.5F).number};
  case ObjectIndex:
    return flat((pixel[1] - domain.origin[1]) * domain.extent[0] + pixel[0] - domain.origin[0]);
  case AbsoluteThread:
    return {x * group_size[0] + inside[0], y * group_size[1] + inside[1],
            z * group_size[2] + inside[2]};
  case ThreadInGroup: return {inside[0], inside[1], inside[2]};
  case Group: return {x, y, z};
  case AbsoluteThreadFlat: return flat(group * volume(group_size) + thread);
  case ThreadInGroupFlat: return flat(thread);
  case GroupFlat:
    return flat(group);
    // clang-format off
  case Temporary: case Literal: case Constant: case Array: case Global: case Output: case Memory: break;
    // clang-format on
  }
  throw std::logic_error("the register is not preloaded");
}

/// A tile is 8 pixels high, or as high as a thinner domain allows. That shape is our choice.
Teams::Teams(const il::Shader& shader, const Box& domain, unsigned wavefront)
    : first_{domain, {domain.origin}, shader.group_size, wavefront} {
  if (!shader.is_compute) {
    const Word height = std::bit_floor(std::min(domain.extent[1], 8U));
    const Word width = std::min(wavefront / height, std::bit_ceil(domain.extent[0]));
    first_.part.extent = {width, wavefront / width, 1};
  }
  for (unsigned axis = 0; axis < count_.size(); ++axis)
    count_[axis] = (domain.extent[axis] + first_.part.extent[axis] - 1) / first_.part.extent[axis];
}

Team Teams::operator[](std::size_t number) const {
  Team team = first_;
  const Point place = point_in(count_, number);
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    const Word offset = place[axis] * team.part.extent[axis];
    team.part.origin[axis] += offset;
    team.part.extent[axis] = std::min(team.part.extent[axis], team.domain.extent[axis] - offset);
  }
  return team;
}

} // namespace brooksim::cost
