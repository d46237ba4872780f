#include "cli/standard_streams.h"

#include "base/diagnostic.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace brooksim::cli {

void reserve_standard_streams() {
  // `open` takes the lowest free number.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void require_written(std::FILE* stream) {
  const char* name = stream == stdout ? "stdout" : "stderr";
  if (std::fflush(stream) != 0)
    throw Error(fmt::format("cannot write to {}: {}", name, std::strerror(errno)));
  if (std::ferror(stream))
    throw Error(fmt::format("cannot write to {}: some of the output is lost", name));
}

} // namespace brooksim::cli
