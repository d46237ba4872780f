// The passes in their order. Every engine gets its kernels from here.
//
// If the environment has BROOKSIM_VERIFY, as it does in the tests, the verifier checks the tree as
// lowered and after every pass.
#pragma once

#include "base/geometry.h"
#include "sim/ir/analysis/launch_values.h"
#include "sim/ir/core.h"

#include <functional>
#include <span>

namespace brooksim::core {

/// Each has a header of its name in passes/, but the intrinsics are in sim/chip/arithmetic.h.
enum class Pass {
  Lower, ///< Stands for the front end.
  FoldBlocks,
  FusePasses,
  ExpandIntrinsics,
  Simplify,
  DeferCanonicalization,
  SplitVariables,
  AssumeValues,
  FlattenComponents,
  UnrollLoops,
  UnrollAndJam,
  SeparatePhases,
};

/// That of its function: "fold_blocks".
std::string_view name(Pass pass);

struct PassOptions {
  /// For a reduction: the factors of the passes that one kernel shall do. With none, it does any
  /// one pass.
  std::span<const Extent> fused_factors;
  /// The chip's definitions. Null leaves the intrinsics to the engine.
  Kernel (*expand_intrinsics)(Kernel) = nullptr;
  /// This folds constants as the chip would, so it suits no other arithmetic.
  bool optimize = false;
  bool split_variables = false;
  /// See split_variables(). An estimate: 400 compile in no time, and 40,000 were measured at 29 s.
  std::size_t max_result_writes = 2048;
  std::function<void(Pass, const Kernel&)> after_pass;
};

/// From a kernel as it was lowered to the one that an engine executes.
Kernel run_passes(Kernel kernel, const PassOptions& options);

// A transformation pays only in some launches, so an engine asks for it when it meets one.

struct AssumeValues {
  std::vector<Assumption> assumptions;
  auto operator<=>(const AssumeValues&) const = default;
};
struct FlattenComponents {
  auto operator<=>(const FlattenComponents&) const = default;
};
struct UnrollLoops {
  auto operator<=>(const UnrollLoops&) const = default;
};
struct UnrollAndJam {
  unsigned rows;
  auto operator<=>(const UnrollAndJam&) const = default;
};
struct SeparatePhases {
  auto operator<=>(const SeparatePhases&) const = default;
};
using Transformation =
    std::variant<AssumeValues, FlattenComponents, UnrollLoops, UnrollAndJam, SeparatePhases>;

/// Takes a result of run_passes() with split variables, transforms it, and runs the passes again,
/// unless it is SeparatePhases, which must come last. Gives nothing if the transformation does not
/// apply to the kernel.
std::optional<Kernel> transform(const Kernel& kernel, const Transformation& transformation,
                                const PassOptions& options);

} // namespace brooksim::core
