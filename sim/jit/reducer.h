// Runs reductions, with every step in the order of the hardware's passes.
#pragma once

#include "sim/jit/prepared_kernel.h"

namespace brooksim::jit {

class Reducer : public Executable {
public:
  /// `step` outlives it.
  Reducer(const core::Kernel& step, Resources& resources) : step_(step), resources_(resources) {}

  /// `engine` owns the buffers.
  void run(Engine& engine, const Reduction& reduction);

private:
  /// Neighbouring passes that one kernel does in registers.
  using Stage = std::vector<Extent>;

  std::vector<Stage> plan_stages(const Reduction& reduction) const;
  bool fits_one_kernel(const Stage& stage) const;
  void run_stages(const std::vector<Stage>& stages, const Reduction& reduction,
                  std::span<Buffer* const> output);
  Entry entry_for(const Stage& stage, bool prefetching);

  const core::Kernel& step_;
  Resources& resources_;
  std::unique_ptr<PreparedKernel> any_pass_;
  std::map<Stage, std::unique_ptr<PreparedKernel>> fused_;
};

} // namespace brooksim::jit
