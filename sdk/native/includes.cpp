#include "sdk/native/includes.h"

#include "grammar/files.h"
#include "sdk/translation/raw_tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_headers = "/usr/include";

/// As Windows compares names.
std::string folded(std::string name) {
  for (char& c : name)
    c = c == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name;
}

class IncludeScanner {
public:
  explicit IncludeScanner(const IncludeSearch& search) : search_(search) {}

  void scan(std::string_view text, const fs::path& folder) {
    const std::vector<RawToken> tokens = raw_tokens(text);
    for (std::size_t at = 0; tokens[at].kind != RawToken::End; ++at) {
      const std::string_view word = tokens[at].text;
      if (tokens[at].kind == RawToken::HeaderName && word.size() > 2)
        include(std::string(word.substr(1, word.size() - 2)), word[0] == '"', folder);
      if (word == "void" && tokens[at + 1].text == "main")
        result.has_void_main = true;
    }
  }

  IncludeScan result;

private:
  void include(const std::string& name, bool is_quoted, const fs::path& folder) {
    std::vector<fs::path> folders = search_.folders;
    if (folded(name).starts_with("brook/"))
      folders.insert(folders.begin(), search_.sdk_folder);
    if (is_quoted)
      folders.insert(folders.begin(), folder);
    for (const fs::path& candidate : folders)
      if (std::error_code ignored; fs::is_regular_file(candidate / name, ignored))
        return follow(candidate / name);
    if (name.starts_with('/'))
      return;

    Files& stand_ins = is_quoted ? result.quoted : result.angled;
    for (const GeneratedHeader& header : search_.generated) {
      const fs::path file = fs::path(folded(name)).filename();
      if (file == folded(header.name) || file == folded(header.name) + "pp") { // `x.hpp` before 1.3
        if (stand_ins.emplace(name, header.text).second)
          scan(header.text, folder);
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
    // One of the system's, as in <gl\glut.h> or "Math.H". The compiler looks here last.
    const std::optional<fs::path> found = find_file(system_headers, name);
    const std::string spelling =
        found ? found->lexically_relative(system_headers).string() : folded(name);
    if (spelling != name)
      result.angled.emplace(name, fmt::format("#include <{}>\n", spelling));
  }

  void follow(const fs::path& header) {
    if (!seen_.insert(fs::canonical(header)).second)
      return;
    result.headers.push_back(header);
    const std::string text = read_file(header);
    for (const GeneratedHeader& generated : search_.generated) {
      if (text.find("#ifndef " + generated.guard) != std::string::npos) {
        result.preface += generated.text;
        return scan(generated.text, header.parent_path());
      }
    }
    scan(text, header.parent_path());
  }

  const IncludeSearch& search_;
  std::set<fs::path> seen_;
};

} // namespace

IncludeScan scan_includes(std::string_view text, const fs::path& folder,
                          const IncludeSearch& search) {
  IncludeScanner scanner(search);
  scanner.scan(text, folder);
  return std::move(scanner.result);
}

} // namespace brooksim
