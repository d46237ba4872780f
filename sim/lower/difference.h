// What Stanford's Brook and Brook+ both ran, with different results. Neither is wrong, so these are
// no quirks: under any other profile, the sanitizer only notes where Stanford's would have
// differed.
#pragma once

#include <string_view>

namespace brooksim {

struct Difference {
  std::string_view name, effect;
};

namespace difference {

inline constexpr Difference resized_indexof{
    "resized-indexof", "indexof of a resized input gives the place in the output, but in "
                       "Stanford's Brook it gave the place in that input"};
inline constexpr Difference fourth_axis{
    "fourth-axis", "indexof shows a stream of rank 4 as one with a longer z, but in Stanford's "
                   "Brook it gave z and w"};
inline constexpr Difference scatter_kernel{
    "scatter-kernel", "streamScatterOp folds from[i] into to[index[i]], but with a reduce kernel "
                      "Stanford's Brook folded from[index[i]] into to[i]"};

inline constexpr std::string_view remedy =
    "if the program was written for Stanford's Brook, pass --sdk stanford";

} // namespace difference
} // namespace brooksim
