#include "sdk/native/includes.h"

#include "base/files.h"
#include "grammar/brook/preprocess/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_headers = "/usr/include";

bool has_guard(Tokens tokens, std::string_view macro) {
  return std::ranges::adjacent_find(tokens, [&](const Token& directive, const Token& name) {
           return directive.is_directive("ifndef") && name == macro;
         }) != tokens.end();
}

class IncludeScanner {
public:
  explicit IncludeScanner(const IncludeSearch& search) : search_(search) {}

  void scan(Tokens tokens, const fs::path& folder) {
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
      const std::string_view word = tokens[at].text;
      if (tokens[at].kind == TokenKind::HeaderName && word.size() > 2)
        include(std::string(word.substr(1, word.size() - 2)), word[0] == '"', folder);
      if (word == "void" && tokens[at + 1].text == "main")
        result.has_void_main = true;
    }
  }

  IncludeScan result;

private:
  void include(const std::string& name, bool is_quoted, const fs::path& folder) {
    std::vector<fs::path> folders = search_.folders;
    if (folded_path(name).starts_with("brook/"))
      folders.insert(folders.begin(), search_.sdk_folder);
    if (is_quoted)
      folders.insert(folders.begin(), folder);
    for (const fs::path& candidate : folders)
      if (std::error_code ignored; fs::is_regular_file(candidate / name, ignored))
        return follow(candidate / name);
    if (name.starts_with('/'))
      return;

    Files& stand_ins = is_quoted ? result.quoted : result.angled;
    const std::string file = fs::path(folded_path(name)).filename();
    for (const GeneratedHeader& header : search_.generated) {
      if (file == folded_path(header.name) ||
          file == folded_path(header.name) + "pp") { // `x.hpp` before 1.3
        if (stand_ins.emplace(name, header.text).second)
          scan(written_tokens(header.text), folder);
        return;
      }
    }
    folders.insert(folders.end(), search_.source_folders.begin(), search_.source_folders.end());
    for (const fs::path& candidate : folders) {
      const std::optional<fs::path> found = find_file(candidate, name);
      if (found && found->native().find_first_of("\"\r\n") == std::string::npos) {
        stand_ins.emplace(name, fmt::format("#include \"{}\"\n", fs::absolute(*found).string()));
        return follow(*found);
      }
    }
    for (const GeneratedHeader& header : search_.generated) {
      if (file == folded_path(fs::path(header.name).stem()) + "_gpu.h") {
        stand_ins.emplace(name, "// Only the generated source needs the kernels' text.\n");
        return;
      }
    }
    // One of the system's, as in <gl\glut.h> or "Math.H". The compiler looks here last. A header
    // that is nowhere gets no stand-in, so that the compiler's error shows the user's own line.
    const std::optional<fs::path> found = find_file(system_headers, name);
    const std::string spelling =
        found ? found->lexically_relative(system_headers).string() : folded_path(name);
    if (spelling != name && (found || search_.compiler_finds(spelling)))
      result.angled.emplace(name, fmt::format("#include <{}>\n", spelling));
  }

  void follow(const fs::path& header) {
    if (!seen_.insert(fs::canonical(header)).second)
      return;
    result.headers.push_back(header);
    const std::string text = read_file(header);
    const std::vector<Token> tokens = written_tokens(text);
    for (const GeneratedHeader& generated : search_.generated) {
      if (has_guard(tokens, generated.guard)) {
        result.preface += generated.text;
        return scan(written_tokens(generated.text), header.parent_path());
      }
    }
    scan(tokens, header.parent_path());
  }

  const IncludeSearch& search_;
  std::set<fs::path> seen_;
};

} // namespace

IncludeScan scan_includes(std::string_view text, const fs::path& folder,
                          const IncludeSearch& search) {
  IncludeScanner scanner(search);
  scanner.scan(written_tokens(text), folder);
  return std::move(scanner.result);
}

} // namespace brooksim
