// From a checked kernel to the core tree.
#pragma once

#include "grammar/brook/kernel/tree.h"
#include "sim/ir/core.h"
#include "sim/lower/brook/resize.h"
#include "sim/lower/profile.h"

namespace brooksim {

/// What lowering must know about one launch. A runtime keeps one lowered kernel for each it meets.
struct Variant {
  /// The Gather parameters, by position, that are given a C array. Each is bound as a buffer of one
  /// row that holds the whole array.
  std::vector<std::size_t> constant_arrays;
  std::vector<ResizedInput> resized_inputs;
  /// The parameters that are given a stream of another format than their own, with that format.
  std::vector<std::pair<std::size_t, Numeric>> other_formats;
  bool has_fourth_axis = false; ///< The domain has rank 4, and `indexof` is to know.
  /// The first launch of a kernel with `vout` streams, which stores nothing else: see push.h.
  bool counts_pushes = false;
  /// For a write query: one last Output of uchars, with 1 where the instance did not discard.
  bool marks_writes = false;
  /// The launch uses address translation. It matters only to a gather outside its array.
  bool translated = false;
  bool mark_hazards = false; ///< Emit core::Hazard and core::BoundsCheck, for the sanitizer.
  /// Leave out what the card's addressing makes of a subscript that is out of range. This is for
  /// emit_il(), whose shader does that addressing itself.
  bool keeps_subscripts = false;
  bool fixed_as_floats = false; ///< Likewise leave `fixed` to the card's textures,
  /// and `discard` to its output stage. The Outputs of a kernel that discards are then stored
  /// within its last region, against the rules.
  bool keeps_outputs = false;

  bool operator==(const Variant&) const = default;
};

/// Splits vectors and structs into scalars, inlines sub-kernels, and applies the profile's quirks.
/// The result has one memory for each leaf of each stream or array parameter, in their order (but
/// see core::Kernel on reductions). Throws Error if inlining passes its limit, or where brcc 1.4
/// failed. The constants are, in order:
///   - those of the resized inputs;
///   - with a fourth axis, the size on z of the domain, and then of each resized input;
///   - by parameter, each scalar of a Value, or the size on z of a stream that has four subscripts.
///
/// A kernel that discards has Scatters for its outputs, which it stores at its own position.
/// A Scatter store beyond the end of a row goes where the card's pitch would put it.
core::Kernel lower(const typed::Kernel& kernel, const Profile& profile,
                   const Variant& variant = {});

/// Whether brcc would have made this parameter a constant array, which takes a C array.
bool is_constant_array(const typed::Kernel& kernel, std::size_t parameter, const Profile& profile);

} // namespace brooksim
