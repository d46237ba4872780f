// PNG through libpng, encoded in memory so that the file appears whole. Its simplified interface
// will not do, since that stops at a million rows.
#include "tools/formats/png.h"

#include "base/diagnostic.h"
#include "base/files.h"

#include <fmt/format.h>
#include <png.h>

#include <csetjmp>

namespace brooksim {
namespace {

static_assert(sizeof(Rgb) == 3, "libpng reads the pixels in place");

class PngEncoder {
public:
  PngEncoder() = default;
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

  /// Fills `bytes`, or else returns false and leaves the cause in `failure`.
  bool encode(const Image& image) {
    if (!info_)
      throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)))
      return false;
    png_set_write_fn(png_, this, append, [](png_structp) {});
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png_, info_, image.width, image.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png_, info_);
    for (std::size_t row = 0; row < image.height; ++row)
      png_write_row(png_, reinterpret_cast<png_const_bytep>(&image.pixels[row * image.width]));
    png_write_end(png_, nullptr);
    return true;
  }

  std::string bytes, failure;

private:
  static void append(png_structp png, png_bytep data, std::size_t size) {
    static_cast<PngEncoder*>(png_get_io_ptr(png))
        ->bytes.append(reinterpret_cast<char*>(data), size);
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngEncoder*>(png_get_error_ptr(png))->failure = message;
    png_longjmp(png, 1);
  }

  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, nullptr);
  png_infop info_ = png_create_info_struct(png_);
};

} // namespace

void write_png(const std::filesystem::path& path, const Image& image) {
  PngEncoder encoder;
  if (!encoder.encode(image))
    throw Error(fmt::format("cannot make the {}x{} picture '{}': {}", image.width, image.height,
                            path.string(), encoder.failure));
  write_file_atomically(path, encoder.bytes);
}

} // namespace brooksim
