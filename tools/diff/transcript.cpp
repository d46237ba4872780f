// Whatever is ignored could hide a difference, so the rules are narrow. A prompt counts only before
// or after all the output, and only so many prompts and pauses go as the recording has in excess.
#include "tools/diff/transcript.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "tools/diff/printed.h"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace brooksim::diff {
namespace {

constexpr std::size_t largest_recording = std::size_t{256} << 20;
constexpr std::size_t longest_prompt = 400, most_lines_listed = 10;
constexpr std::size_t npos = std::string_view::npos;

/// Stretches of a text, in order.
using Pieces = std::vector<std::string_view>;

std::string from_utf16(std::string_view bytes, const std::filesystem::path& path) {
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  std::u16string wide(bytes.size() / 2, u' ');
  for (std::size_t i = 0; i < wide.size(); ++i)
    wide[i] = static_cast<unsigned char>(bytes[2 * i + high]) << 8 |
              static_cast<unsigned char>(bytes[2 * i + 1 - high]);
  const auto damaged = [&] {
    return Error(
        fmt::format("cannot read '{}': its UTF-16 is damaged or cut short", path.string()));
  };
  if (bytes.size() % 2 != 0)
    throw damaged();
  try {
    return boost::locale::conv::utf_to_utf<char>(wide, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw damaged();
  }
}

bool draws(std::string_view escape) { return escape[1] == '[' && escape[2] != '?'; }

bool has_drawing_escapes(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('\33', at)) != npos; ++at)
    if (escape_length(text.substr(at)) > 0 && draws(text.substr(at)))
      return true;
  return false;
}

/// The start of the line as the console showed it, with no white space around it.
std::string as_shown(std::string_view line) {
  std::string shown(line.substr(0, longest_prompt));
  remove_escapes(shown, EscapesKept::None);
  const std::vector<Token> tokens = tokenize(shown);
  return tokens.empty() ? "" : std::string(tokens.front().text.begin(), tokens.back().text.end());
}

enum class End { First, Last };

bool is_prompt(const std::string& line, End end) {
  static const std::regex prompt(
      R"((\([\w.-]+\) )?()"                                   // (venv), and then:
      R"((PS )?[A-Za-z]:\\([^<>|?*":]*[^<>|?*": =-])?>)"      // C:\samples>
      R"(|PS( [/~][^>]*)?>)"                                  // PS /home/me>
      R"(|[a-z_][\w.-]*@[\w.-]+: ?[~/][^$#]*[$#]( |$))"       // me@box:~/samples$
      R"(|\[[\w.-]+@[\w.-]+ [^\]]+\][$#]( |$))"               // [me@box samples]$
      R"(|[a-z_][\w.-]*@[\w.-]+ \S+ [$%]( |$))"               // me@box samples %
      R"(|[\w.-]+@[\w.-]+ (MINGW\d\d |MSYS )?[~/]\S*$)"       // Cygwin's line above its $
      R"(|(ba)?sh-[\d.]+[$#]( |$)|\$$|[$#%>] (?=\.[/\\]\w)))" // bash-3.2$, $, # ./sum
      R"((?! *[-+\d]))");                                     // A number is no command.
  // Many a line of output begins with `$`, so it needs a command, and output to follow.
  static const std::regex command(R"(\$ [A-Za-z./~][^:]*$)");
  constexpr auto at_start = std::regex_constants::match_continuous;
  return std::regex_search(line, prompt, at_start) ||
         (end == End::First && std::regex_search(line, command, at_start));
}

/// The prompts that only blank lines part from that end of the text, the outermost first.
Pieces prompts_at(End end, std::string_view text) {
  Pieces prompts;
  while (!text.empty()) {
    const std::string_view line =
        end == End::First ? text.substr(0, text.find('\n')) : text.substr(text.rfind('\n') + 1);
    const std::string shown = as_shown(line);
    if (!shown.empty() && is_prompt(shown, end))
      prompts.push_back(line);
    else if (!shown.empty() || line.size() > longest_prompt)
      break;
    const std::size_t length = std::min(line.size() + 1, text.size());
    text = text.substr(end == End::First ? length : 0, text.size() - length);
  }
  return prompts;
}

/// The opening prompt as far as its `@`, if it has one.
std::string login_of(std::string_view text) {
  const Pieces prompts = prompts_at(End::First, text);
  const std::string shown = prompts.empty() ? "" : as_shown(prompts.back());
  return shown.substr(0, shown.find('@') + 1);
}

/// Where the output ends without a newline, sh puts its prompt on the same line. It begins at the
/// login, or else is the last word.
Pieces prompt_after_output(std::string_view text, std::string_view login) {
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  const std::string_view line = text.substr(text.rfind('\n') + 1);
  const std::size_t start = login.empty() ? line.find_last_of(" \t") + 1 : line.rfind(login);
  if (start == npos || start == 0)
    return {};
  const std::string shown = as_shown(line.substr(start));
  return shown.find('@') != npos && is_prompt(shown, End::Last) ? Pieces{line.substr(start)}
                                                                : Pieces{};
}

/// What `pause` and Visual Studio print, wherever it stands; the last first.
Pieces pauses_in(std::string_view text) {
  constexpr std::string_view opening = "Press any key to ";
  Pieces pauses;
  for (std::size_t at = 0; (at = text.find(opening, at)) != npos; at += opening.size())
    for (const std::string_view ending :
         {"continue . . .", "continue...", "continue", "close this window . . ."})
      if (text.substr(at + opening.size()).starts_with(ending)) {
        pauses.push_back(text.substr(at, opening.size() + ending.size()));
        break;
      }
  std::ranges::reverse(pauses);
  return pauses;
}

/// Blanks the first of what `find` sees in the recording, until the output has as many.
template <class Find>
void remove_excess(Find find, std::string_view simulated, std::string& recorded, Ignored& ignored) {
  Pieces pieces = find(recorded);
  pieces.resize(pieces.size() - std::min(pieces.size(), find(simulated).size()));
  std::ranges::sort(pieces, {}, [](std::string_view piece) { return piece.data(); });
  for (const std::string_view piece : pieces) {
    const auto start = recorded.begin() + (piece.data() - recorded.data());
    if (ignored.line_count++ < most_lines_listed)
      ignored.lines.push_back(
          {static_cast<std::uint32_t>(std::count(recorded.begin(), start, '\n') + 1),
           as_shown(piece)});
    std::fill_n(start, piece.size(), ' ');
  }
}

} // namespace

std::string read_recording(const std::filesystem::path& path) {
  std::string bytes = read_file(path, largest_recording);
  // PowerShell's `>` writes UTF-16.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return from_utf16(bytes, path);
  return bytes;
}

Ignored remove_console_text(std::string& simulated, std::string& recorded) {
  Ignored ignored;
  const auto remove = [&](auto find) { remove_excess(find, simulated, recorded, ignored); };
  const std::string login = login_of(recorded);
  remove(pauses_in);
  remove([](std::string_view text) { return prompts_at(End::First, text); });
  remove([&](std::string_view text) { return prompt_after_output(text, login); });
  remove([](std::string_view text) { return prompts_at(End::Last, text); });
  std::ranges::stable_sort(ignored.lines, {}, &Ignored::Line::number);

  // If both have colours, those may be the very results.
  if (has_drawing_escapes(simulated) && has_drawing_escapes(recorded))
    ignored.escapes_kept = EscapesKept::Drawing;
  ignored.escapes = remove_escapes(simulated, ignored.escapes_kept) +
                    remove_escapes(recorded, ignored.escapes_kept);
  return ignored;
}

std::size_t remove_escapes(std::string& text, EscapesKept kept) {
  std::size_t count = 0, end = std::min(text.find('\33'), text.size());
  for (std::size_t at = end; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    const std::size_t length = escape_length(rest);
    if (length == 0 || (kept == EscapesKept::Drawing && draws(rest))) {
      text[end++] = text[at++];
      continue;
    }
    // A move of the cursor parts two cells. A colour, or erasing the rest of the line, does not.
    if (const char final = rest[length - 1]; draws(rest) && final != 'm' && final != 'K')
      text[end++] = '\r';
    at += length;
    ++count;
  }
  text.resize(end);
  return count;
}

} // namespace brooksim::diff
