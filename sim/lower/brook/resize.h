// An input of another size than the output: on each axis, instance i reads element
// floor(i * from / to). The card filled a temporary of the output's size. Here the kernel gathers
// from the stream itself, so resizing takes no memory.
#pragma once

#include "sim/ir/builder.h"

namespace brooksim {

struct ResizedInput {
  std::size_t parameter;
  std::array<bool, 3> axes; ///< Those of its buffer that are resized. The last holds z and w.

  auto operator<=>(const ResizedInput&) const = default;
};

/// The sizes of a stream, x first. None is above limits::elements.
using StreamSizes = std::array<std::uint32_t, 4>;

/// Also appends the constants that a Resizer takes.
ResizedInput plan_resize(std::size_t parameter, const StreamSizes& from, const StreamSizes& to,
                         std::vector<core::Bits>& constants);

/// Finds the element that the instance reads.
class Resizer {
public:
  /// In float is how AMD's runtime did it: see Quirk::FloatResize.
  enum class Division { Exact, InFloat };

  /// Adds constants to the kernel.
  Resizer(core::Builder& builder, const ResizedInput& input);

  std::array<core::Term, 3> coordinates(Division division) const;

private:
  /// The constants of one axis of the stream.
  struct Scale {
    core::Term from, to, ratio;

    core::Term operator()(core::Term i, Division division) const;
  };

  core::Term coordinate(unsigned axis, Division division) const;

  core::Builder& builder_;
  std::array<std::optional<Scale>, 4> scales_; ///< For the axes that are resized.
};

} // namespace brooksim
