// The formats that a stream's elements are made of, and the way from a C++ type to them.
#ifndef BROOKSIM_FORMATS_H
#define BROOKSIM_FORMATS_H

#include "VectorDataType.h"

namespace brook {

// clang-format off
enum BRformat {
  BR_FORMAT_FLOAT_1,  BR_FORMAT_FLOAT_2,  BR_FORMAT_FLOAT_3,  BR_FORMAT_FLOAT_4,
  BR_FORMAT_UINT_1,   BR_FORMAT_UINT_2,   BR_FORMAT_UINT_3,   BR_FORMAT_UINT_4,
  BR_FORMAT_INT_1,    BR_FORMAT_INT_2,    BR_FORMAT_INT_3,    BR_FORMAT_INT_4,
  BR_FORMAT_DOUBLE_1, BR_FORMAT_DOUBLE_2,
  BR_FORMAT_UCHAR_1,  BR_FORMAT_UCHAR_2,  BR_FORMAT_UCHAR_3,  BR_FORMAT_UCHAR_4,
  BR_FORMAT_CHAR_1,   BR_FORMAT_CHAR_2,   BR_FORMAT_CHAR_3,   BR_FORMAT_CHAR_4,
  BR_FORMAT_USHORT_1, BR_FORMAT_USHORT_2, BR_FORMAT_USHORT_3, BR_FORMAT_USHORT_4,
  BR_FORMAT_SHORT_1,  BR_FORMAT_SHORT_2,  BR_FORMAT_SHORT_3,  BR_FORMAT_SHORT_4,
  BR_FORMAT_FORCE_DWORD = 0x7fffffff
};
// clang-format on

/// The formats of T's numeric parts, in an array for the caller to `delete[]`. brcc specialises
/// this for each struct.
template <class T>
BRformat* getStreamType(T*, unsigned int&) {
  return T::is_not_a_type_that_a_stream_can_hold;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BROOKSIM_FORMAT(T, FORMAT)                                                                 \
  template <>                                                                                      \
  inline BRformat* getStreamType(T*, unsigned int& count) {                                        \
    BRformat* formats = new BRformat[count = 1];                                                   \
    formats[0] = FORMAT;                                                                           \
    return formats;                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define BROOKSIM_FORMATS(T, PREFIX)                                                                \
  BROOKSIM_FORMAT(T, PREFIX##_1)                                                                   \
  BROOKSIM_FORMAT(T##2, PREFIX##_2)                                                                \
  BROOKSIM_FORMAT(T##3, PREFIX##_3)                                                                \
  BROOKSIM_FORMAT(T##4, PREFIX##_4)

BROOKSIM_FORMATS(float, BR_FORMAT_FLOAT)
BROOKSIM_FORMATS(uint, BR_FORMAT_UINT)
BROOKSIM_FORMATS(int, BR_FORMAT_INT)
BROOKSIM_FORMATS(uchar, BR_FORMAT_UCHAR)
BROOKSIM_FORMATS(char, BR_FORMAT_CHAR)
BROOKSIM_FORMATS(ushort, BR_FORMAT_USHORT)
BROOKSIM_FORMATS(short, BR_FORMAT_SHORT)
BROOKSIM_FORMAT(signed char, BR_FORMAT_CHAR_1)
BROOKSIM_FORMAT(double, BR_FORMAT_DOUBLE_1)
BROOKSIM_FORMAT(double2, BR_FORMAT_DOUBLE_2)

#undef BROOKSIM_FORMATS
#undef BROOKSIM_FORMAT

} // namespace brook

#endif
