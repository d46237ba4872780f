// The file behind `--vram`. All numbers are 64 bits, little-endian.
//
//   "BROOKVRM", version, number of banks
//   number of tenants; for each: address, size, length of the description, the description
//   number of pages; for each, in rising order: address / 4096, 4096 bytes
//   the SHA-256 of all the above, as 64 hexadecimal digits
//
// Version 1 has no number of banks: its textures were tiled over four. They cannot be tiled anew,
// since the file does not hold the shape of all that was ever written, so such a memory keeps four.
#pragma once

#include "sim/device/video_memory.h"

#include <filesystem>
#include <string_view>

namespace brooksim {

std::string encode_vram(const VideoMemory& memory);

/// Throws Error, which calls the file `name`, if the contents are not of this format, or of a later
/// version.
VideoMemory decode_vram(std::string_view contents, std::string_view name);

/// A file that does not exist yet, or is empty, holds zeros. Throws Error.
VideoMemory load_vram(const std::filesystem::path& path);

} // namespace brooksim
