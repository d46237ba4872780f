#include "sim/ir/pipeline.h"

#include "base/match.h"
#include "sim/ir/passes/assume_values.h"
#include "sim/ir/passes/defer_canonicalization.h"
#include "sim/ir/passes/flatten_components.h"
#include "sim/ir/passes/fold_blocks.h"
#include "sim/ir/passes/fuse_passes.h"
#include "sim/ir/passes/separate_phases.h"
#include "sim/ir/passes/simplify.h"
#include "sim/ir/passes/split_variables.h"
#include "sim/ir/passes/unroll_and_jam.h"
#include "sim/ir/passes/unroll_loops.h"
#include "sim/ir/verify.h"

#include <cstdlib>

namespace brooksim::core {
namespace {

/// Holds the tree between passes, and shows it to the verifier and to whoever else has asked.
class PassRunner {
public:
  explicit PassRunner(const PassOptions& options) : options_(options) {}

  void accept(Pass pass, Kernel result) {
    kernel_ = std::move(result);
    form_.has_no_intrinsics |= pass == Pass::ExpandIntrinsics;
    form_.has_split_variables = pass == Pass::SplitVariables;
    if (std::getenv("BROOKSIM_VERIFY"))
      verify(kernel_, name(pass), form_);
    if (options_.after_pass)
      options_.after_pass(pass, kernel_);
  }

  void run_if(bool is_wanted, Pass pass, const auto& function, const auto&... arguments) {
    if (is_wanted)
      accept(pass, function(std::move(kernel_), arguments...));
  }

  Kernel result() && { return std::move(kernel_); }

private:
  const PassOptions& options_;
  Kernel kernel_;
  Form form_;
};

/// `author` is what made `kernel`.
Kernel run_passes_after(Pass author, Kernel kernel, const PassOptions& options) {
  const bool fuses = kernel.is_reduction && !options.fused_factors.empty();
  const bool folds = kernel.is_reduction && !fuses;
  const bool has_copies = fuses || author == Pass::UnrollLoops; // Fold them before they grow.
  const bool expands = options.expand_intrinsics != nullptr;

  PassRunner runner(options);
  runner.accept(author, std::move(kernel));
  if (author == Pass::SeparatePhases)
    return std::move(runner).result();
  runner.run_if(folds, Pass::FoldBlocks, fold_blocks);
  runner.run_if(fuses, Pass::FusePasses, fuse_passes, options.fused_factors);
  runner.run_if(options.optimize && has_copies, Pass::Simplify, simplify);
  runner.run_if(expands, Pass::ExpandIntrinsics, options.expand_intrinsics);
  runner.run_if(options.optimize, Pass::Simplify, simplify);
  runner.run_if(options.optimize, Pass::DeferCanonicalization, defer_canonicalization);
  runner.run_if(options.split_variables, Pass::SplitVariables, split_variables,
                options.max_result_writes);
  return std::move(runner).result();
}

} // namespace

Kernel run_passes(Kernel kernel, const PassOptions& options) {
  return run_passes_after(Pass::Lower, std::move(kernel), options);
}

std::optional<Kernel> transform(const Kernel& kernel, const Transformation& transformation,
                                const PassOptions& options) {
  const auto finish = [&](Pass pass, std::optional<Kernel> result) {
    if (result)
      result = run_passes_after(pass, std::move(*result), options);
    return result;
  };
  return match(
      transformation,
      [&](const AssumeValues& it) {
        return finish(Pass::AssumeValues, assume_values(kernel, it.assumptions));
      },
      [&](FlattenComponents) {
        return finish(Pass::FlattenComponents, flatten_components(kernel));
      },
      [&](UnrollLoops) { return finish(Pass::UnrollLoops, unroll_loops(kernel)); },
      [&](UnrollAndJam it) { return finish(Pass::UnrollAndJam, unroll_and_jam(kernel, it.rows)); },
      [&](SeparatePhases) { return finish(Pass::SeparatePhases, separate_phases(kernel)); });
}

std::string_view name(Pass pass) {
  switch (pass) {
  case Pass::Lower: return "lower";
  case Pass::FoldBlocks: return "fold_blocks";
  case Pass::FusePasses: return "fuse_passes";
  case Pass::ExpandIntrinsics: return "expand_intrinsics";
  case Pass::Simplify: return "simplify";
  case Pass::DeferCanonicalization: return "defer_canonicalization";
  case Pass::SplitVariables: return "split_variables";
  case Pass::AssumeValues: return "assume_values";
  case Pass::FlattenComponents: return "flatten_components";
  case Pass::UnrollLoops: return "unroll_loops";
  case Pass::UnrollAndJam: return "unroll_and_jam";
  case Pass::SeparatePhases: return "separate_phases";
  }
  return {};
}

} // namespace brooksim::core
