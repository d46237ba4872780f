#include "grammar/brook/preprocess/sources.h"

#include "base/files.h"
#include "grammar/brook/builtin_headers.h"
#include "grammar/brook/input_limits.h"
#include "grammar/brook/preprocess/scanner.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view builtin_folder = "<built-in>";

constexpr std::string_view predefined_macros = R"(#define __BROOKSIM__ 1
#define __linux__ 1
#define __attribute__(ignored)
#define __declspec(ignored)
)";

/// `-D NAME=VALUE` as a line of source.
std::string definition(std::string_view option) {
  option = option.substr(0, option.find_first_of("\r\n"));
  const std::size_t equals = option.find('=');
  if (equals == std::string_view::npos)
    return fmt::format("#define {} 1\n", option);
  return fmt::format("#define {} {}\n", option.substr(0, equals), option.substr(equals + 1));
}

std::string canonical_name(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error).string();
}

/// Wave finds these faults too, but does not say where the #if was.
void require_matched_conditions(Tokens file) {
  std::vector<const Token*> open;
  for (std::size_t at = 1; at < file.size(); ++at) {
    const Token& name = file[at];
    if (!file[at - 1].starts_line || !name.in_directive || name.starts_line)
      continue;
    if (is_one_of(name, "if", "ifdef", "ifndef"))
      open.push_back(&name);
    else if (open.empty() && is_one_of(name, "elif", "else", "endif"))
      reject(name.location, fmt::format("this #{} has no #if", name.text));
    else if (name == "endif")
      open.pop_back();
  }
  if (!open.empty())
    reject(open.back()->location, fmt::format("this #{} has no #endif", open.back()->text));
}

} // namespace

bool is_builtin(const SourceFile& file) { return file.path.starts_with(builtin_folder); }

Reading Sources::start() {
  const SourceFile& main = *module_.files.front();
  known_[canonical_name(main.path)] = &main;

  std::string definitions;
  for (const std::string& option : options_.defines)
    definitions += definition(option);
  read(add_file(std::string(builtin_folder),
                fmt::format("{}{}", predefined_macros, builtin_prelude())),
       {});
  read(add_file("<command line>", std::move(definitions)), {});
  return {0, read(main, {&main}).last};
}

std::optional<Reading> Sources::include(std::size_t directive, std::string_view header) {
  const Token start = tokens_[directive];
  const Token end = tokens_[line_end(directive) - 1];
  if (++includes_ > max_includes)
    reject(end.location, fmt::format("the source has more than {} #includes", max_includes));

  // A standard header is ours even if an -I folder has one: that may be the SDK's, which is C++.
  const std::string name(header.substr(1, header.size() - 2));
  const bool quoted = header.starts_with('"');
  const bool local_first = quoted && !name.starts_with("brook");
  const SourceFile* file = local_first ? nullptr : find_builtin_file(name);
  if (!file)
    file = find_user_file(name, start, quoted);
  if (!file)
    file = find_builtin_file(name);
  if (!file) {
    module_.host.missing_headers.push_back({name, end.location});
    return std::nullopt;
  }

  if (options_.outline && !is_builtin(*file))
    module_.outline.includes.push_back({{start.location.file, start.begin, end.end}, file});
  if (once_.contains(file))
    return std::nullopt;
  if (is_builtin(*file))
    once_.insert(file);
  return read(*file, end.location);
}

std::size_t Sources::line_end(std::size_t index) const {
  do
    ++index;
  while (index < tokens_.size() && !tokens_[index].starts_line);
  return index;
}

const SourceFile& Sources::add_file(std::string path, std::string text) {
  return *module_.files.emplace_back(
      std::make_unique<SourceFile>(std::move(path), std::move(text)));
}

const SourceFile* Sources::find_user_file(std::string_view name, const Token& directive,
                                          bool quoted) {
  const SourceFile& includer = *directive.location.file;
  if (is_builtin(includer))
    return nullptr;
  std::vector<fs::path> folders = options_.include_folders;
  folders.insert(quoted ? folders.begin() : folders.end(), fs::path(includer.path).parent_path());
  for (const fs::path& folder : folders) {
    const std::optional<fs::path> path = find_file(folder, name);
    if (!path)
      continue;
    const SourceFile*& file = known_[canonical_name(*path)];
    try {
      if (!file)
        file = &add_file(path->string(), read_file(*path, max_source_bytes));
    } catch (const Error& error) {
      reject(directive.location, error.diagnostic().message);
    }
    return file;
  }
  return nullptr;
}

const SourceFile* Sources::find_builtin_file(const std::string& spelling) {
  const std::string name = folded_path(spelling);
  const std::optional<std::string_view> text = builtin_header(name);
  if (!text)
    return nullptr;
  const std::string path = fmt::format("{}/{}", builtin_folder, name);
  const SourceFile*& file = known_[path];
  if (!file)
    file = &add_file(path, std::string(*text));
  return file;
}

Reading Sources::read(const SourceFile& file, Location from) {
  bytes_read_ += file.text.size();
  if (bytes_read_ > max_source_bytes)
    reject(from, fmt::format("the source, with all that it includes, is longer than {} MiB",
                             max_source_bytes >> 20));
  const std::size_t first = tokens_.size();
  Diagnostics warnings = scan(file, tokens_, spellings_);
  if (scanned_.insert(&file).second)
    std::ranges::move(warnings, std::back_inserter(module_.diagnostics));
  require_matched_conditions(tokens().subspan(first));
  return {first, tokens_.size()};
}

} // namespace brooksim
