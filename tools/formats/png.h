// Pictures, and writing them as PNG files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace brooksim {

struct Rgb {
  std::uint8_t red = 0, green = 0, blue = 0;

  bool operator==(const Rgb&) const = default;
};

struct Image {
  Image(std::uint32_t width, std::uint32_t height, Rgb fill = {})
      : width(width), height(height), pixels(std::size_t{width} * height, fill) {}

  Rgb& at(std::uint32_t x, std::uint32_t y) { return pixels[std::size_t{y} * width + x]; }

  std::uint32_t width, height;
  std::vector<Rgb> pixels; ///< Row after row, the top one first.
};

/// Throws Error, naming the cause, and then leaves any earlier file as it was.
void write_png(const std::filesystem::path& path, const Image& image);

} // namespace brooksim
