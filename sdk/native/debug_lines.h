// From addresses in an executable to the lines of its source, by its debugging information.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace brooksim {

struct DebugLine {
  std::filesystem::path file;
  std::uint32_t number = 0;
};

/// For each address its line, and then those of the calls that were inlined to put it there,
/// innermost first. An address that the executable says nothing about gives none.
std::vector<DebugLine> debug_lines(const std::filesystem::path& executable,
                                   std::span<const std::uintptr_t> addresses);

} // namespace brooksim
