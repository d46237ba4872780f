// From a checked kernel to the core tree.
#pragma once

#include "grammar/kernel_tree.h"
#include "sim/model/core.h"
#include "sim/model/profile.h"
#include "sim/model/resize.h"

namespace brooksim {

/// What lowering must know about one launch. A runtime keeps one lowered kernel for each it meets.
struct Variant {
  /// The Gather parameters, by position, that are given a C array. Each is bound as a buffer of one
  /// row that holds the whole array.
  std::vector<std::size_t> constant_arrays;
  std::vector<ResizedInput> resized_inputs;
  /// The launch uses address translation. It matters only under Quirk::WrappingGather.
  bool translated = false;
  bool mark_hazards = false; ///< Emit core::Hazard statements, for the sanitizer.

  auto operator<=>(const Variant&) const = default;
};

/// Splits vectors and structs into scalars, inlines sub-kernels, and applies the profile's quirks.
/// The result has one memory for each leaf of each stream or array parameter, in their order (but
/// see core::Kernel on reductions). Throws Error if inlining passes its limit, or where brcc 1.4
/// failed.
///
/// A Scatter store beyond the end of a row goes where the card's pitch would put it.
core::Kernel lower(const typed::Kernel& kernel, const Profile& profile,
                   const Variant& variant = {});

/// Whether brcc would have made this parameter a constant array, which takes a C array.
bool is_constant_array(const typed::Kernel& kernel, std::size_t parameter, const Profile& profile);

} // namespace brooksim
