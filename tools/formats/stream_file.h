// Saves the contents of a stream, as numbers or as a picture.
#pragma once

#include "tools/formats/number_array.h"

#include <filesystem>

namespace brooksim {

/// Writes a picture if the name ends in `.png`, and otherwise an `.npy` file. Throws Error.
///
/// In a picture, row 0 is at the top, and the planes of a 3D stream stand one above the other. One
/// component is grey; more are red, green and blue. Black and white are 0 and 1 if all values lie
/// between them, 0 and 255 for uchar, and otherwise the least and the greatest. A NaN is magenta.
void save_stream(const std::filesystem::path& path, const NumberArray& array,
                 std::size_t components);

} // namespace brooksim
