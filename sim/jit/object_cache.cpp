// A file is an object file, which objdump can read, followed by a seal: the hash of the format's
// version, the key and the object. The first digits of the key choose the slot.

#include "sim/jit/object_cache.h"

#include "base/diagnostic.h"
#include "base/files.h"

namespace brooksim::jit {
namespace {

constexpr std::size_t slot_digits = 3;
constexpr std::size_t max_object_size = std::size_t{64} << 20;

std::filesystem::path path_of(const std::string& key) {
  return cache_folder() / "kernels" / (key.substr(0, slot_digits) + ".o");
}

std::string seal(const std::string& key, const std::string& object) {
  return content_hash("brooksim kernel 1\n" + key + object);
}

} // namespace

std::optional<std::string> find_cached_object(const std::string& key) {
  try {
    const std::filesystem::path path = path_of(key);
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
      return std::nullopt;
    const std::string file = read_file(path, max_object_size);
    std::string object = file.substr(0, file.size() - std::min(file.size(), key.size()));
    return file == object + seal(key, object) ? std::optional(std::move(object)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void cache_object(const std::string& key, const std::string& object) {
  try {
    const std::filesystem::path path = path_of(key);
    std::error_code shown_by_the_write;
    std::filesystem::create_directory(path.parent_path(), shown_by_the_write);
    write_file_atomically(path, object + seal(key, object));
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next run compiles it again
  }
}

} // namespace brooksim::jit
