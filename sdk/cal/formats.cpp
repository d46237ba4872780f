#include "sdk/cal/formats.h"

#include "sdk/cal/error.h"

#include <array>

namespace brooksim::cal {

TexelFormat texel_format(unsigned format) {
  using enum Scalar;
  using enum TexelFormat::Encoding;
  struct Family {
    Scalar scalar;
    TexelFormat::Encoding encoding;
    std::vector<CALformat> formats; ///< Of 1, 2 and 4 components.
  };
#define BROOKSIM_FORMATS(stem) {CAL_FORMAT_##stem##_1, CAL_FORMAT_##stem##_2, CAL_FORMAT_##stem##_4}
  static const std::vector<Family> families{
      {Float, Plain, BROOKSIM_FORMATS(FLOAT32)},
      {Double, Plain, {CAL_FORMAT_FLOAT64_1, CAL_FORMAT_FLOAT64_2}},
      {UInt, Plain, BROOKSIM_FORMATS(UNORM_INT32)},
      {Int, Plain, BROOKSIM_FORMATS(SNORM_INT32)},
      {UInt, Plain, BROOKSIM_FORMATS(UNSIGNED_INT32)},
      {Int, Plain, BROOKSIM_FORMATS(SIGNED_INT32)},
      {UShort, Plain, BROOKSIM_FORMATS(UNSIGNED_INT16)},
      {Short, Plain, BROOKSIM_FORMATS(SIGNED_INT16)},
      {UChar, Plain, BROOKSIM_FORMATS(UNSIGNED_INT8)},
      {Char, Plain, BROOKSIM_FORMATS(SIGNED_INT8)},
      {UShort, Normalized, BROOKSIM_FORMATS(UNORM_INT16)},
      {Short, Normalized, BROOKSIM_FORMATS(SNORM_INT16)},
      {UChar, Normalized, BROOKSIM_FORMATS(UNORM_INT8)},
      {Char, Normalized, BROOKSIM_FORMATS(SNORM_INT8)},
      {UShort, Half, BROOKSIM_FORMATS(FLOAT16)},
      {UShort, Rgb565, {CAL_FORMAT_UNORM_SHORT_565}},
      {UShort, Rgb555, {CAL_FORMAT_UNORM_SHORT_555}},
      {UInt, Rgb10, {CAL_FORMAT_UNORM_INT10_3}},
  };
#undef BROOKSIM_FORMATS
  for (const auto& [scalar, encoding, formats] : families)
    for (std::size_t i = 0; i < formats.size(); ++i)
      if (formats[i] == format)
        return {{scalar, 1U << i}, encoding};
  fail(CAL_RESULT_INVALID_PARAMETER, "{} is not a CALformat", format);
}

} // namespace brooksim::cal
