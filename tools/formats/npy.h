// NumPy's `.npy` files, versions 1.0 to 3.0.
#pragma once

#include "tools/formats/number_array.h"

#include <string_view>

namespace brooksim {

/// Reads booleans, integers and floats of any size, in either order and byte order, and converts
/// them to `scalar`. Throws Error, naming `file` and the cause.
NumberArray parse_npy(std::string_view contents, Scalar scalar, std::string_view file);

/// Version 1.0, little-endian, in C order.
std::string format_npy(const NumberArray& array);

} // namespace brooksim
