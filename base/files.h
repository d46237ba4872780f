// Reading and writing whole files, for every part of brooksim.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace brooksim {

/// Throws Error, naming the cause, if the file cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t max_bytes = std::numeric_limits<std::size_t>::max());

/// Readers see the old file or the new one, never a part. Throws Error, naming the cause, and then
/// the old file is untouched. A link is followed; a device or pipe is simply written to.
void write_file_atomically(const std::filesystem::path& path, std::string_view contents);

/// The file that `spelling` names within `folder`, read as Windows would: a backslash parts folders
/// too, and where no name matches exactly, letter case does not matter.
std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder,
                                               std::string_view spelling);

/// In lower case and with `/` for `\`, so that paths compare as they do on Windows.
std::string folded_path(const std::string& spelling);

/// `$XDG_CACHE_HOME/brooksim`, or `~/.cache/brooksim`. Creates it, or throws Error.
std::filesystem::path cache_folder();

/// SHA-256, as 64 hexadecimal digits.
std::string content_hash(std::string_view contents);

} // namespace brooksim
