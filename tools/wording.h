// How traces and findings speak of sizes, elements and numbers.
#pragma once

#include "interp/kernel/wavefront.h"

namespace brooksim {

/// "8 elements", "640 wide and 480 high", "4 wide, 4 high and 2 deep".
std::string describe_size(const Extent& extent);

/// "a[7]" or "a[2][7]", with x last as a kernel writes it.
std::string describe_element(std::string_view array, const Address& address, const Extent& extent);

/// "elements 4 to 7", "rows 5 to 9", "columns 0 to 3 of row 2": a box in a buffer of that extent.
std::string describe_box(const Box& box, const Extent& extent);

/// In row-major order, the first point of `whole` that is not in its corner `part`.
Point first_beyond(const Extent& part, const Extent& whole);

/// With the fewest digits that tell it from the other numbers of its type.
std::string describe_number(double number, Scalar scalar);

/// "1 element", "25 elements".
std::string counted(std::uint64_t count, std::string_view noun);
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural);

} // namespace brooksim
