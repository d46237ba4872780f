#include "base/temporary_folder.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace brooksim {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = absolute(parent) / "brooksim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Error(
        fmt::format("cannot make a folder in '{}': {}", parent.string(), std::strerror(errno)),
        "set TMPDIR, or for the cache XDG_CACHE_HOME, to a folder that you may write to");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

} // namespace brooksim
