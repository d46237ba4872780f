#include "base/files.h"

#include "base/diagnostic.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <sha2.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::error_code cause) {
  throw Error(fmt::format("cannot {} '{}': {}", verb, path.string(), cause.message()));
}

std::error_code write_file(const fs::path& path, std::string_view contents) {
  File file(std::fopen(path.c_str(), "wbe"));
  if (!file)
    return last_error();
  if (!contents.empty() && std::fwrite(contents.data(), contents.size(), 1, file.get()) != 1)
    return last_error();
  // A full disk may show only when the last bytes are flushed.
  return std::fclose(file.release()) == 0 ? std::error_code() : last_error();
}

/// The entry of `folder` called `name` in any letter case; the first by name if there are several.
std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error))
    return folder / name;
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
       entry.increment(error)) {
    const fs::path candidate = folder / entry->path().filename();
    if (strcasecmp(candidate.filename().c_str(), name.c_str()) == 0)
      found = found ? std::min(*found, candidate) : candidate;
  }
  return found;
}

} // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file)
    fail("read", path, last_error());

  std::string contents;
  std::error_code no_size; // Pipes and devices have none.
  if (const auto size = fs::file_size(path, no_size); !no_size && size <= max_bytes)
    contents.reserve(size);
  std::array<char, 1 << 16> chunk;
  while (!std::feof(file.get())) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()))
      fail("read", path, last_error());
    if (count > max_bytes - contents.size())
      throw Error(fmt::format("cannot read '{}': it is longer than the limit of {} bytes",
                              path.string(), max_bytes));
    contents.append(chunk.data(), count);
  }
  return contents;
}

void write_file_atomically(const fs::path& path, std::string_view contents) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (const std::error_code cause = write_file(path, contents))
      fail("write", path, cause);
    return;
  }

  const fs::path target = fs::weakly_canonical(path, error);
  if (error)
    fail("write", path, error);
  // The thread's number is unique among all running processes.
  const fs::path temporary = target.parent_path() / fmt::format(".brooksim-{}.tmp", gettid());
  error = write_file(temporary, contents);
  if (!error && fs::exists(old))
    fs::permissions(temporary, old.permissions(), error);
  if (!error)
    fs::rename(temporary, target, error);
  if (error) {
    std::remove(temporary.c_str());
    fail("write", path, error);
  }
}

std::optional<fs::path> find_file(const fs::path& folder, std::string_view spelling) {
  std::string name(spelling);
  std::ranges::replace(name, '\\', '/');
  std::optional<fs::path> path = folder;
  for (const fs::path& part : fs::path(name))
    if (path = find_entry(*path, part); !path)
      return std::nullopt;
  std::error_code error;
  return fs::is_regular_file(*path, error) ? path : std::nullopt;
}

std::string folded_path(const std::string& spelling) {
  return boost::to_lower_copy(boost::replace_all_copy(spelling, "\\", "/"));
}

fs::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const std::string hint = "set XDG_CACHE_HOME to a folder that you may write to";
  fs::path folder;
  if (cache && *cache)
    folder = fs::absolute(cache) / "brooksim";
  else if (home && *home)
    folder = fs::path(home) / ".cache" / "brooksim";
  else
    throw Error("there is no cache folder, since HOME is not set", hint);

  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw Error(
        fmt::format("cannot create the cache folder '{}': {}", folder.string(), error.message()),
        hint);
  return folder;
}

std::string content_hash(std::string_view contents) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size(),
                    digits.data());
}

} // namespace brooksim
