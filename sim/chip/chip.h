// The chips that can be simulated, as data.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace brooksim {

struct Chip {
  std::string_view name; ///< As `--chip` takes it.
  std::string_view cards;
  bool has_doubles;
  bool has_groups; ///< And shared memory.
  unsigned wavefront;
  bool shifts_in_any_slot = true;
};

/// The default comes first.
std::span<const Chip> all_chips();

/// Limits that all the chips share.
namespace limits {
inline constexpr std::uint32_t side = 8192;
inline constexpr std::uint64_t elements = std::uint64_t{1} << 26;
inline constexpr unsigned outputs_per_pass = 8;
inline constexpr std::uint32_t pitch_alignment = 64; ///< In elements.
inline constexpr std::uint32_t group_size = 1024;
inline constexpr std::uint32_t shared_elements = 1024;
inline constexpr std::uint32_t shared_elements_per_instance = 16;
inline constexpr std::uint32_t constant_array_elements = 4096;
inline constexpr unsigned constant_arrays = 10;
} // namespace limits

} // namespace brooksim
