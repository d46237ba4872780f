// A kernel's way through this folder:
//
//   prepared_kernel  holds the tree after the passes, with its traits, its variants and their code
//   launch           chooses a variant, a Specialization and the tiles; scatter_sinks keeps order
//   reducer          does the same for a reduction
//   codegen          writes the loops over a tile
//     body             control flow and masks
//     phase_loops      the loops over a group's gangs
//     chunks           cuts a long kernel; outliner makes functions of the pieces
//     statements       variables; and through arithmetic, progression, loads and stores, the rest
//   compiler         optimises, runs split_blocks, links and caches

#include "sim/jit/jit_engine.h"

#include "sim/chip/arithmetic.h"
#include "sim/device/host_engine.h"
#include "sim/jit/chunks.h"
#include "sim/jit/launch.h"
#include "sim/jit/reducer.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class JitEngine : public HostEngine {
public:
  explicit JitEngine(const JitOptions& options) : resources_(options) {}

  std::string describe() const override {
    const jit::Target& target = resources_.compiler.target;
    return fmt::format("sim ({}, {} lanes)", target.cpu, target.lanes());
  }

  std::unique_ptr<Executable> compile(const core::Kernel& kernel) override {
    if (kernel.is_reduction)
      return std::make_unique<jit::Reducer>(kernel, resources_);
    core::PassOptions passes = jit_pass_options();
    if (resources_.options.always_long)
      passes.max_result_writes = 0;
    return std::make_unique<jit::PreparedKernel>(run_passes(kernel, passes), resources_.compiler);
  }

  void launch(const Launch& launch) override {
    jit::run_launch(resources_, static_cast<jit::PreparedKernel&>(*launch.executable), launch);
  }

  void reduce(const Reduction& reduction) override {
    static_cast<jit::Reducer&>(*reduction.executable).run(*this, reduction);
  }

protected:
  void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job) override {
    resources_.workers.share(count, [&](const jit::NextJob& next_job) {
      while (const std::optional<std::size_t> number = next_job())
        job(*number);
    });
  }

private:
  jit::Resources resources_;
};

} // namespace

core::PassOptions jit_pass_options() {
  return {.expand_intrinsics = expand_intrinsics, .optimize = true, .split_variables = true};
}

double jit_compile_time(const core::Kernel& kernel) {
  constexpr double seconds_a_step = 40e-6, seconds_a_memory = 1.5e-3; // Estimates.
  return seconds_a_step * jit::steps_to_compile(kernel.body) +
         seconds_a_memory * kernel.memories.size();
}

std::unique_ptr<Engine> make_jit_engine(const JitOptions& options) {
  return std::make_unique<JitEngine>(options);
}

} // namespace brooksim
