// A recording is often copied from a console, with text that the program did not print: prompts,
// the line of `pause`, and colour codes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace brooksim::diff {

/// The file's text, in UTF-8 if it was in UTF-16. Throws Error if it cannot be read.
std::string read_recording(const std::filesystem::path& path);

/// Which of a terminal's escape sequences are compared.
enum class EscapesKept {
  None,
  Drawing, ///< Colours and moves of the cursor, but not modes and titles, which shells set.
};

/// What was taken out before comparing.
struct Ignored {
  struct Line {
    std::uint32_t number = 0;
    std::string text;
  };
  std::vector<Line> lines; ///< Of the recording; only the first few.
  std::size_t line_count = 0;
  std::size_t escapes = 0; ///< In either text.
  EscapesKept escapes_kept = EscapesKept::None;
};

/// Takes out what the console added, and leaves the lines their numbers. What looks the same but is
/// also in the simulated output is the program's, and stays.
Ignored remove_console_text(std::string& simulated, std::string& recorded);

/// Returns how many there were.
std::size_t remove_escapes(std::string& text, EscapesKept kept);

} // namespace brooksim::diff
