#include "base/memory_file.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

namespace brooksim {

MemoryFile::MemoryFile(std::string_view contents)
    : descriptor_(memfd_create("brooksim", MFD_CLOEXEC)) {
  if (descriptor_ < 0 ||
      pwrite(descriptor_, contents.data(), contents.size(), 0) != std::ssize(contents))
    throw Error(fmt::format("cannot make a file in memory: {}", std::strerror(errno)));
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const {
  std::string text;
  std::array<char, 65536> block;
  ssize_t count = 0;
  while ((count = pread(descriptor_, block.data(), block.size(), std::ssize(text))) > 0)
    text.append(block.data(), count);
  return text;
}

} // namespace brooksim
