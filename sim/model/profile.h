// The chips and SDK releases that can be simulated, as data.
#pragma once

#include "grammar/module.h"
#include "sim/model/quirk.h"

#include <cstdint>
#include <optional>
#include <span>

namespace brooksim {

struct Chip {
  std::string_view name; ///< As `--chip` takes it.
  std::string_view cards;
  bool has_doubles;
  bool has_groups; ///< And shared memory.
  unsigned wavefront;
};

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

struct Sdk {
  std::string_view name; ///< As `--sdk` takes it; "default" is brooksim's own permissive mode.
  Dialect dialect;
  unsigned max_inputs = 128;         ///< `<>` inputs of a kernel; gathers are not counted.
  unsigned max_reduction_factor = 0; ///< Elements that one pass can fold; 0 for any number.
  bool refuses_aliasing = false;     ///< One stream as both input and output.
  bool resize_is_error = false;      ///< A resized input sets the error code.
  bool sized_arrays_take_streams = true;
  bool has_quirks = false;
};

/// The default comes first.
std::span<const Chip> all_chips();
std::span<const Sdk> all_sdks();

/// A chip, an SDK, and the options of brcc that change what a kernel means.
struct Profile {
  Chip chip = all_chips().front();
  Sdk sdk = all_sdks().front();
  bool weak_types = false;            ///< `-a`
  bool constant_arrays = true;        ///< Off with `-c`.
  bool address_translation = true;    ///< Off with `-r`.
  std::optional<unsigned> max_inputs; ///< `--max-inputs`, in place of the SDK's.

  Dialect dialect() const;

  /// The quirks are one SDK's, so they come and go together.
  bool has(Quirk /*quirk*/) const { return sdk.has_quirks; }
};

} // namespace brooksim
