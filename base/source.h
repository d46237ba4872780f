// Source files, and places in them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace brooksim {

/// Windows editors start a file with it. It takes up no column.
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct SourceFile {
  std::string path; ///< As the user or the #include spelt it.
  std::string text;
};

/// A place in the text that the user wrote. Valid while the module that owns the file lives.
struct Location {
  const SourceFile* file = nullptr; ///< Null for "nowhere".
  std::uint32_t line = 0;           ///< From 1.
  std::uint32_t column = 0;         ///< From 1, in bytes.
  std::uint32_t length = 1;         ///< Bytes to underline.

  auto operator<=>(const Location&) const = default;
};

/// "path:line:column", or "brooksim" for nowhere.
std::string to_string(const Location& location);

/// The line that holds `location`, without its ending; empty if the text is not at hand.
std::string_view source_line(const Location& location);

/// All its lines, for whoever needs many of them.
std::vector<std::string_view> source_lines(const SourceFile& file);

} // namespace brooksim
