// A file that lives in memory, for handing text to another process and getting text back. Unlike a
// pipe it never fills up, so nobody has to read and write at the same time.
#pragma once

#include <string>
#include <string_view>

namespace brooksim {

class MemoryFile {
public:
  /// It is closed on exec. Throws Error if it cannot be made.
  explicit MemoryFile(std::string_view contents = {});
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::string contents() const;

private:
  int descriptor_;
};

} // namespace brooksim
