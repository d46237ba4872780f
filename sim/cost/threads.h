// How a launch is cut into the threads that run together, and where each of them is.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

using Words4 = std::array<Word, channel_count>;

/// A wavefront of a pixel shader, or a whole group of a compute shader.
struct Team {
  Box domain; ///< The launch's pixels, or its groups.
  Box part;   ///< A tile of the former, or one of the latter.
  Extent group_size{1, 1, 1};
  unsigned wavefront = 0;

  std::size_t thread_count() const { return volume(part.extent) * volume(group_size); }
  std::size_t wavefront_count() const { return (thread_count() + wavefront - 1) / wavefront; }
  Point pixel_of(std::size_t thread) const;
  /// The register of IL that tells a thread where it is.
  Words4 position(il::File file, std::size_t thread) const;
};

class Teams {
public:
  /// `domain` counts pixels, or for a compute shader groups.
  Teams(const il::Shader& shader, const Box& domain, unsigned wavefront);

  std::size_t size() const { return volume(count_); }
  Team operator[](std::size_t number) const;

private:
  Team first_;
  Extent count_{};
};

} // namespace brooksim::cost
