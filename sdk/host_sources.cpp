#include "sdk/host_sources.h"

#include "grammar/brook/module.h"

namespace brooksim {
namespace {

SourceFile read_if_present(const std::string& path) {
  try {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
      return read_source(path);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): reports then show no source line
  }
  return {path, {}};
}

} // namespace

Location HostSources::locate(const std::string& path, std::uint32_t line) {
  if (!files_.contains(path))
    files_[path] = read_if_present(path);
  Location location{&files_[path], line, 1};
  const std::string_view text = source_line(location);
  if (const std::size_t indent = text.find_first_not_of(" \t"); indent != text.npos) {
    location.column += indent;
    location.length = text.size() - indent;
  }
  return location;
}

} // namespace brooksim
