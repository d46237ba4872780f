// A small stream is magnified. In a large one a pixel stands for a block of elements, and shows the
// worst of them.
#include "tools/diff/picture.h"

#include <algorithm>
#include <cmath>

namespace brooksim::diff {
namespace {

constexpr std::uint32_t smallest_side = 256, largest_side = 1024, margin = 8;

/// The slices of a 3D stream lie one under another, and a long 1D one is folded into a square.
std::uint32_t row_length(const Shape& shape) {
  const std::uint32_t width = shape.sizes[0];
  return shape.count() == width && width > 64
             ? static_cast<std::uint32_t>(std::ceil(std::sqrt(width)))
             : width;
}

/// Maps the elements along one axis to pixels.
struct Axis {
  std::size_t elements;
  std::uint32_t pixels;

  std::uint32_t first_pixel(std::size_t element) const { return element * pixels / elements; }
  std::uint32_t end_pixel(std::size_t element) const {
    return std::max(first_pixel(element) + 1, first_pixel(element + 1));
  }
};

class Canvas {
public:
  explicit Canvas(const Shape& shape)
      : x_{row_length(shape)}, y_{(shape.count() + x_.elements - 1) / x_.elements} {
    const std::size_t zoom =
        std::max<std::size_t>(1, smallest_side / std::max(x_.elements, y_.elements));
    for (Axis* axis : {&x_, &y_})
      axis->pixels = std::clamp<std::size_t>(axis->elements * zoom, margin, largest_side);
    image = Image(3 * x_.pixels + 4 * margin, y_.pixels + 2 * margin, colours::margin);
  }

  void paint(unsigned panel, std::size_t element, Rgb colour) {
    const std::size_t column = element % x_.elements, row = element / x_.elements;
    const std::uint32_t left = margin + panel * (x_.pixels + margin);
    for (std::uint32_t y = y_.first_pixel(row); y < y_.end_pixel(row); ++y)
      for (std::uint32_t x = x_.first_pixel(column); x < x_.end_pixel(column); ++x)
        image.at(left + x, margin + y) = colour;
  }

  Image image{0, 0};

private:
  Axis x_, y_;
};

void paint_sides(Canvas& canvas, const Outcome& outcome, unsigned component) {
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (unsigned side = 0; side < 2; ++side) {
    for (std::size_t element = 0; element < outcome.cells.size(); ++element) {
      if (const double value = outcome.at(side, element, component).value(); std::isfinite(value)) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
    }
  }
  const double half_range = high / 2 - low / 2; // The whole of it might overflow.
  for (unsigned side = 0; side < 2; ++side) {
    for (std::size_t element = 0; element < outcome.cells.size(); ++element) {
      const double value = outcome.at(side, element, component).value();
      Rgb colour = colours::not_finite;
      if (std::isfinite(value)) {
        const double share = half_range > 0 ? (value / 2 - low / 2) / half_range : 0.5;
        const auto grey = static_cast<std::uint8_t>(224 * share); // White is the margin.
        colour = {grey, grey, grey};
      }
      canvas.paint(side, element, colour);
    }
  }
}

/// Paints what matters more over what matters less, for the pixels that elements share.
void paint_differences(Canvas& canvas, const Outcome& outcome, const Tolerance& tolerance,
                       std::uint64_t farthest) {
  constexpr unsigned panel = 2;
  std::array<std::vector<std::uint32_t>, 256> by_heat;
  const double scale = std::log2(std::max<double>(2, static_cast<double>(farthest)));
  for (std::size_t element = 0; element < outcome.cells.size(); ++element)
    canvas.paint(panel, element, colours::same);
  for (std::size_t element = 0; element < outcome.cells.size(); ++element) {
    const std::optional<Difference> found = difference_at(outcome, element, tolerance);
    if (found && outcome.cells[element] != Cell::Contested) {
      const double bits = std::log2(std::max<double>(1, static_cast<double>(found->distance)));
      by_heat[static_cast<std::size_t>(255 * (bits / scale))].push_back(element);
    } else if (outcome.cells[element] != Cell::Determined) {
      canvas.paint(panel, element, colours::undetermined);
    }
  }
  for (std::size_t heat = 0; heat < by_heat.size(); ++heat)
    for (const std::uint32_t element : by_heat[heat])
      canvas.paint(panel, element, {255, static_cast<std::uint8_t>(255 - heat), 0});
}

} // namespace

Image draw(const Outcome& outcome, const Tolerance& tolerance) {
  const Difference worst = compare(outcome, tolerance).worst.value_or(Difference{});
  Canvas canvas(outcome.shape);
  paint_sides(canvas, outcome, worst.component);
  paint_differences(canvas, outcome, tolerance, worst.distance);
  return std::move(canvas.image);
}

} // namespace brooksim::diff
