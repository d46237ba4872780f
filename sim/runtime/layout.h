// How AMD's runtime lays a stream out on the card, whose textures have at most two dimensions.
// Engines do not do this: their buffers are packed, in the stream's shape.
#pragma once

#include "base/shape.h"
#include "sim/chip/texture.h"

namespace brooksim {

/// Streams longer than a row of the card, and all of rank 3 or more, are folded into rows. A kernel
/// then needs *address translation* to find their elements.
bool is_translated(const Shape& shape);

Surface surface_of(const Shape& shape);

/// For one leaf of a stream.
Texture stream_texture(Numeric format, const Shape& shape);

/// Whether a scatter goes through a temporary. Only a short 1D stream of 16-byte texels does not.
bool scatters_through_temporary(Numeric format, const Shape& shape);
Texture scatter_texture(Numeric format, const Shape& shape);

} // namespace brooksim
