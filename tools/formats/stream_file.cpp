#include "tools/formats/stream_file.h"

#include "base/files.h"
#include "sim/lower/profile.h"
#include "tools/formats/npy.h"
#include "tools/formats/png.h"

#include <algorithm>
#include <cmath>

namespace brooksim {
namespace {

struct Range {
  double black, white;
};

Range range_of(const NumberArray& array, std::size_t components) {
  if (array.scalar == Scalar::UChar)
    return {0, 255};
  Range range{INFINITY, -INFINITY};
  for (std::size_t i = 0; i < array.count(); ++i)
    if (const double value = array.at(i); i % components < 3 && std::isfinite(value))
      range = {std::min(range.black, value), std::max(range.white, value)};
  const bool is_unit = range.black >= 0 && range.white <= 1;
  return is_unit || range.black == range.white ? Range{0, 1} : range;
}

Image picture(const NumberArray& array, std::size_t components) {
  const std::size_t elements = array.count() / components;
  // A long 1D stream wraps, since viewers and libpng refuse very wide pictures.
  const std::size_t width =
      std::min<std::size_t>(array.axes[array.axes.size() - (components > 1 ? 2 : 1)], limits::side);
  Image image(width, round_up(elements, width) / width);
  const auto [black, white] = range_of(array, components);
  for (std::size_t i = 0; i < elements; ++i) {
    std::array<std::uint8_t, 3> levels{};
    bool has_nan = false;
    for (std::size_t channel = 0; channel < (components == 2 ? 2 : 3); ++channel) {
      const double value = array.at(i * components + (components == 1 ? 0 : channel));
      const double share =
          (value / 2 - black / 2) / (white / 2 - black / 2); // halved against overflow
      has_nan = has_nan || std::isnan(share);
      levels[channel] = has_nan ? 0 : std::lround(std::clamp(share, 0.0, 1.0) * 255);
    }
    image.pixels[i] = has_nan ? Rgb{255, 0, 255} : Rgb{levels[0], levels[1], levels[2]};
  }
  return image;
}

} // namespace

void save_stream(const std::filesystem::path& path, const NumberArray& array,
                 std::size_t components) {
  if (path.extension() == ".png" && array.count() == 0)
    throw Error("cannot draw '" + path.string() + "': the stream has no elements");
  if (path.extension() == ".png")
    write_png(path, picture(array, components));
  else
    write_file_atomically(path, format_npy(array));
}

} // namespace brooksim
