// Remembers what the compiler and the linker made, and from what.
//
// Nothing in the cache is trusted: each file is checked against its content's hash before it is
// used, and made again if it is damaged. Files appear by renaming, so parallel runs need no locks.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace brooksim {

/// One run of the compiler's driver.
struct BuildStep {
  std::vector<std::string> command; ///< Without `-o`.
  std::string product;              ///< A name for the file that it makes.
  bool reads_headers = false;       ///< Whether to ask it which files it read.
  std::string context;              ///< Whatever else the product depends on.
};

struct BuildResult {
  std::optional<std::filesystem::path> product; ///< None if the command failed.
  std::string messages;                         ///< What it said, if it failed.
};

/// Several threads and processes may use one cache at once.
class BuildCache {
public:
  explicit BuildCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A folder that holds these files, and whose path depends on nothing but them.
  std::filesystem::path folder_with(const std::map<std::string, std::string>& files) const;

  /// Runs the step, unless it has been run on files with the same contents.
  BuildResult run(const BuildStep& step) const;

private:
  std::optional<std::filesystem::path> recall(const std::filesystem::path& record,
                                              const BuildStep& step) const;
  std::filesystem::path product_path(std::string_view hash, const BuildStep& step) const;

  std::filesystem::path folder_;
};

} // namespace brooksim
