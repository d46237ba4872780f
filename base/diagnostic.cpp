// Renders diagnostics as clang does. Whatever bytes the source holds, the result is UTF-8 without
// control characters, so it is safe on a terminal and in JSON.
#include "base/diagnostic.h"

#include "base/diagnostic_json.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace brooksim {
namespace {

constinit std::atomic<bool> is_json = false;

constexpr std::size_t tab_width = 8;

/// A longer line is shown only around the caret.
constexpr std::size_t excerpt_bytes = 160;

/// The escape sequences of a terminal, or none.
struct Palette {
  std::string_view bold, error, warning, note, caret, plain;
};
constexpr Palette terminal{"\033[1m",    "\033[1;31m", "\033[1;35m",
                           "\033[1;36m", "\033[1;32m", "\033[0m"};

/// Text made fit to show, and how many columns it takes.
struct Shown {
  std::string text;
  std::size_t width = 0;

  void append_ascii(std::string_view ascii) {
    text += ascii;
    width += ascii.size();
  }

  void append(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    for (const char* at = bytes.begin(); at != bytes.end();) {
      const char* start = at;
      const utf::code_point code = utf::utf_traits<char>::decode(at, bytes.end());
      const bool valid = code != utf::illegal && code != utf::incomplete;
      if (code == '\t') {
        append_ascii(std::string(tab_width - width % tab_width, ' '));
      } else if (!valid || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
        append_ascii(fmt::format("<{:02X}>", static_cast<unsigned char>(*start)));
        at = start + 1;
      } else {
        text.append(start, at);
        ++width;
      }
    }
  }
};

/// A message may have several lines, and may quote the user's text.
std::string printable(std::string_view message) {
  Shown shown;
  for (std::size_t end = 0; (end = message.find('\n')) != std::string_view::npos;) {
    shown.append(message.substr(0, end));
    shown.text += '\n';
    message.remove_prefix(end + 1);
  }
  shown.append(message);
  return shown.text;
}

/// The source line and, under it, the caret.
std::string excerpt(const Location& location, const Palette& palette) {
  const std::string_view line = source_line(location);
  if (line.empty())
    return {};
  const std::size_t caret = std::min<std::size_t>(std::max(location.column, 1U) - 1, line.size());
  const bool whole = line.size() <= excerpt_bytes;
  const std::size_t begin = whole ? 0 : caret - std::min(caret, excerpt_bytes / 2);
  const std::size_t end = std::min(line.size(), begin + excerpt_bytes);
  const std::size_t marked_end = std::min<std::size_t>(end, caret + location.length);

  Shown shown;
  shown.append_ascii(begin > 0 ? "..." : "");
  shown.append(line.substr(begin, caret - begin));
  const std::size_t indent = shown.width;
  shown.append(line.substr(caret, marked_end - caret));
  const std::size_t tildes = std::max<std::size_t>(shown.width - indent, 1) - 1;
  shown.append(line.substr(marked_end, end - marked_end));
  shown.append_ascii(end < line.size() ? "..." : "");

  const std::string number = fmt::format("{:5}", location.line);
  return fmt::format("{} | {}\n{} | {}{}^{}{}\n", number, shown.text,
                     std::string(number.size(), ' '), std::string(indent, ' '), palette.caret,
                     std::string(tildes, '~'), palette.plain);
}

std::string entry(Severity severity, const Location& location, std::string_view message,
                  const Palette& palette) {
  const auto [name, colour] = severity == Severity::Error ? std::pair("error", palette.error)
                              : severity == Severity::Warning
                                  ? std::pair("warning", palette.warning)
                                  : std::pair("note", palette.note);
  return fmt::format("{0}{2}: {3}{4}: {1}{0}{5}{1}\n{6}", palette.bold, palette.plain,
                     printable(to_string(location)), colour, name, printable(message),
                     excerpt(location, palette));
}

bool stderr_has_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* term = std::getenv("TERM");
  return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
         !(term && std::string_view(term) == "dumb");
}

void write_to_stderr(const char* text) {
  std::fflush(stdout);
  std::fputs(text, stderr);
}

} // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

std::string render(const Diagnostic& diagnostic, bool colour) {
  const Palette palette = colour ? terminal : Palette{};
  std::string text = entry(diagnostic.severity, diagnostic.location, diagnostic.message, palette);
  for (const Note& note : diagnostic.notes)
    text += entry(Severity::Note, note.location, note.message, palette);
  if (!diagnostic.hint.empty())
    text += fmt::format("  {}hint:{} {}\n", palette.note, palette.plain,
                        printable(diagnostic.whole_hint()));
  return text;
}

void switch_reports_to_json() { is_json = true; }
bool reports_are_json() { return is_json; }

void relay(const std::string& text) {
  if (!text.empty())
    write_to_stderr((is_json ? to_json_line({Severity::Note, {}, text}) : text).c_str());
}

void report(const Diagnostic& diagnostic) {
  write_to_stderr(
      (is_json ? to_json_line(diagnostic) : render(diagnostic, stderr_has_colour())).c_str());
}

Error::Error(const Diagnostic& diagnostic)
    : std::runtime_error(render(diagnostic)),
      details_(std::make_shared<Details>(
          Details{diagnostic, render(diagnostic, true), to_json_line(diagnostic)})) {}

Error::Error(std::string message, std::string hint)
    : Error(Location{}, std::move(message), std::move(hint)) {}

Error::Error(Location location, std::string message, std::string hint)
    : Error(Diagnostic{Severity::Error, location, std::move(message), std::move(hint)}) {}

void report(const Error& error) {
  write_to_stderr(is_json               ? error.json_line()
                  : stderr_has_colour() ? error.coloured()
                                        : error.what());
}

} // namespace brooksim
