#include "grammar/brook/preprocess/kernel_text.h"

#include "base/diagnostic.h"
#include "grammar/brook/input_limits.h"
#include "grammar/brook/preprocess/scanner.h"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

namespace brooksim {
namespace {

constexpr std::string_view kernel_text_format = "brooksim-kernels 1\n";

[[noreturn]] void refuse_kernel_text() {
  throw Error("this program's kernels were translated by another version of brcc",
              "run brcc on its .br files again, and rebuild it");
}

} // namespace

std::string write_kernel_text(const SourceFile& main, std::span<const Tokens> pieces) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << kernel_text_format << "file " << std::quoted(main.path);
  std::map<const SourceFile*, std::vector<std::string_view>> unwritten_lines;
  Location last{&main};
  for (const Tokens piece : pieces) {
    for (const Token& token : piece) {
      const Location at = token.location;
      if (at.file != last.file)
        text << "\nfile " << std::quoted(at.file->path);
      if (at.file != last.file || at.line != last.line) {
        auto& lines = unwritten_lines[at.file];
        if (lines.empty())
          lines = lines_of(*at.file);
        text << "\nline " << at.line << ' ' << std::quoted(std::exchange(lines[at.line - 1], {}));
      }
      text << ' ' << at.column << ' ' << at.length << ' ' << std::quoted(token.text);
      last = at;
    }
  }
  text << '\n';
  return std::move(text).str();
}

std::vector<Token> read_kernel_text(std::string_view text,
                                    std::vector<std::unique_ptr<SourceFile>>& files,
                                    Spellings& spellings) {
  if (!text.starts_with(kernel_text_format))
    refuse_kernel_text();
  std::istringstream in{std::string(text.substr(kernel_text_format.size()))};
  in.imbue(std::locale::classic()); // The program may have set another.

  std::vector<Token> tokens;
  std::map<std::string, SourceFile*> by_path;
  std::map<SourceFile*, std::map<std::uint32_t, std::string>> lines;
  SourceFile* file = nullptr;
  for (std::string record, quoted; in >> record;) {
    Location at{file};
    if (record == "file" && in >> std::quoted(quoted)) {
      if (!by_path.contains(quoted))
        by_path[quoted] =
            files.emplace_back(std::make_unique<SourceFile>(SourceFile{quoted})).get();
      file = by_path[quoted];
    } else if (record == "line" && file && in >> at.line >> std::quoted(quoted) && at.line > 0 &&
               at.line <= max_source_bytes) {
      lines[file].try_emplace(at.line, quoted);
      while (in.peek() == ' ' && in >> at.column >> at.length >> std::quoted(quoted))
        tokens.push_back(
            {.text = spellings.emplace_back(quoted), .location = at, .kind = kind_of(quoted)});
    } else {
      refuse_kernel_text();
    }
  }
  if (!file || !in.eof())
    refuse_kernel_text();

  for (const auto& [owner, numbered] : lines) {
    std::uint32_t reached = 1;
    for (const auto& [number, line] : numbered)
      owner->text.append(number - std::exchange(reached, number), '\n').append(line);
  }
  return tokens;
}

} // namespace brooksim
