// PNG through libpng's simplified interface, encoded in memory so that the file appears whole.
#include "inspect/png.h"

#include "grammar/diagnostic.h"
#include "grammar/files.h"

#include <fmt/core.h>
#include <png.h>

namespace brooksim {

static_assert(sizeof(Rgb) == 3, "libpng reads the pixels in place");

void write_png(const std::filesystem::path& path, const Image& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = image.width,
                .height = image.height,
                .format = PNG_FORMAT_RGB};
  std::string encoded(PNG_IMAGE_PNG_SIZE_MAX(png), '\0');
  png_alloc_size_t size = encoded.size();
  if (!png_image_write_to_memory(&png, encoded.data(), &size, 0, image.pixels.data(), 0, nullptr))
    throw Error(fmt::format("cannot make the {}x{} picture '{}': {}", image.width, image.height,
                            path.string(), std::string_view(png.message)));
  encoded.resize(size);
  write_file_atomically(path, encoded);
}

} // namespace brooksim
