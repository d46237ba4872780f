#include "cli/call/destinations.h"

#include <fmt/format.h>

namespace brooksim::cli {
namespace {

namespace fs = std::filesystem;

struct Claim {
  std::string owner; ///< An output, or an option.
  fs::path spelling, file;
};

/// Follows links, even to a file that is yet to be written. Throws Error if its folder is missing.
fs::path resolve_destination(const fs::path& spelling) {
  std::error_code error;
  fs::path file = absolute(spelling);
  // A loop of links is not `not_found`, so this ends.
  while (is_symlink(file, error) && status(file, error).type() == fs::file_type::not_found)
    file = file.parent_path() / read_symlink(file);
  file = canonical(file.parent_path(), error) / file.filename();
  if (error)
    throw Error(fmt::format("cannot write '{}': {}", spelling.string(), error.message()));
  return file;
}

} // namespace

void check_destinations(std::span<const PlannedArgument> plan, const Options& options) {
  std::vector<Claim> claims;
  const auto claim = [&](const std::string& owner, const fs::path& spelling) {
    std::error_code missing;
    if (spelling.empty() || is_other(spelling, missing)) // A pipe or device takes all that it gets.
      return;
    const fs::path file = resolve_destination(spelling);
    for (const Claim& earlier : claims)
      if (earlier.file == file || equivalent(earlier.file, file, missing))
        throw Error(fmt::format("{} and {} would be written to the same file, '{}'", earlier.owner,
                                owner, earlier.spelling.string()),
                    "give each a file of its own");
    claims.push_back({owner, spelling, file});
  };
  for (const PlannedArgument& argument : plan)
    claim("'" + argument.parameter->name + "'", argument.file);
  claim("--vram", options.cards.vram_file);
  claim("--image", options.diff.image);
}

} // namespace brooksim::cli
