// `diff --image`: a stream as each side computed it, and where they part.
#pragma once

#include "tools/diff/comparison.h"
#include "tools/formats/png.h"

namespace brooksim::diff {

namespace colours {
inline constexpr Rgb margin{255, 255, 255};
inline constexpr Rgb not_finite{255, 0, 255};
inline constexpr Rgb same{0, 0, 0};
inline constexpr Rgb undetermined{40, 80, 200};
} // namespace colours

/// Three panels, left to right: one component on each side, on one grey scale, and the differences,
/// from yellow for the nearest to red for the farthest. However large the stream, none is lost.
Image draw(const Outcome& outcome, const Tolerance& tolerance);

} // namespace brooksim::diff
