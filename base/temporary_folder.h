// A new, empty folder that goes, with all that is in it, when its owner does.
#pragma once

#include <filesystem>

namespace brooksim {

class TemporaryFolder {
public:
  /// Throws Error if it cannot be made.
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace brooksim
