// The releases of AMD's SDK that can be simulated, and Stanford's Brook before them, as data.
//
// No code asks which release it is following. It reads the rule that it needs from `Sdk`, or asks
// `Profile::has` about a quirk, so another release is one more row in profile.cpp.
#pragma once

#include "grammar/brook/module.h"
#include "sim/chip/chip.h"
#include "sim/lower/quirk.h"

#include <optional>
#include <span>
#include <string>

namespace brooksim {

/// Each rule starts as it is in brooksim's own permissive mode.
struct Sdk {
  std::string_view name; ///< The version, as `--sdk` takes it, or "default".

  // The compiler.
  Dialect dialect;
  unsigned max_inputs = 128; ///< `<>` inputs of a kernel; gathers are not counted.
  std::string_view max_inputs_source = "the Brook+ Specification";
  bool warns_of_extra_passes = false; ///< A kernel has more outputs than one pass can write.
  /// `indexof` gives the four coordinates of the element in the stream that it names; or else the
  /// place in the launch domain, which has three.
  bool indexof_names_element = false;

  // The C++ that it generates.
  bool sized_arrays_take_streams = true;
  bool any_reduction_takes_stream = true; ///< Or only one whose reduce parameter has `<>`.
  bool kernels_are_functions = true;      ///< Which a host may declare itself; or only objects.

  // The runtime.
  /// The most elements that a pass of a reduction folds. Without it, a pass folds any prime number.
  std::optional<unsigned> max_reduction_factor;
  bool reduction_factor_is_constant = true; ///< Or there is a shader for each factor.
  bool refuses_aliasing = false;            ///< One stream as both input and output.
  bool passes_see_aliased_outputs = false;  ///< Or such an input keeps its old contents throughout.
  bool resize_is_error = false;             ///< A resized input sets the error code.
  /// With a reduce kernel, `streamScatterOp` applies its indices to the source and not the target.
  bool scatter_kernel_gathers = false;

  Quirks quirks;
};

/// The default comes first.
std::span<const Sdk> all_sdks();

/// A chip, an SDK, and the options that change what a kernel means.
struct Profile {
  Chip chip = all_chips().front();
  Sdk sdk = all_sdks().front();
  bool weak_types = false;            ///< `-a`
  bool constant_arrays = true;        ///< Off with `-c`.
  bool address_translation = true;    ///< Off with `-r`.
  std::optional<unsigned> max_inputs; ///< `--max-inputs`, in place of the SDK's.
  /// `--quirk` and `--no-quirk`. They are kept apart from the SDK's, which may be chosen later.
  Quirks switched_on, switched_off;

  Dialect dialect() const;

  bool has(Quirk quirk) const {
    return switched_on.contains(quirk) ||
           (sdk.quirks.contains(quirk) && !switched_off.contains(quirk));
  }

  /// Overrules the SDK, and any earlier switch of this quirk.
  void switch_quirk(Quirk quirk, bool on);

  /// For a hint: the change of options that would switch off a quirk that is on.
  std::string how_to_switch_off(Quirk quirk) const;
  Offer offer_to_switch_off(Quirk quirk) const;
};

} // namespace brooksim
