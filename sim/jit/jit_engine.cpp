// A kernel's way through this folder:
//
//   program      runs the model's passes, then split_variables, and notes its traits
//   launch       chooses a Specialization and the tiles; collisions and scatter_sinks keep order;
//                  a kernel that treats components alike goes through flatten_components;
//                  a kernel that keeps running goes through unroll_loops and stack_rows
//   reducer      does the same for a reduction, with fuse_passes
//   codegen      writes the loops over a tile; variation says what is uniform
//     body         control flow and masks
//     statements   variables, and by way of arithmetic, progression, loads and stores, the rest
//   compiler     optimises, runs split_blocks, links and caches

#include "sim/jit/jit_engine.h"

#include "sim/jit/launch.h"
#include "sim/jit/reducer.h"
#include "sim/runtime/host_engine.h"

#include <fmt/core.h>

namespace brooksim {
namespace {

class JitEngine : public HostEngine {
public:
  explicit JitEngine(const JitOptions& options) : machine_(options) {}

  std::string describe() const override {
    const jit::Target& target = machine_.compiler.target;
    return fmt::format("sim ({}, {} lanes)", target.cpu, target.lanes());
  }

  std::unique_ptr<Executable> compile(const core::Kernel& kernel) override {
    if (kernel.is_reduction)
      return std::make_unique<jit::Reducer>(kernel, machine_);
    return std::make_unique<jit::Program>(kernel, machine_.compiler);
  }

  void launch(const Launch& launch) override {
    jit::run_launch(machine_, static_cast<jit::Program&>(*launch.executable), launch);
  }

  void reduce(const Reduction& reduction) override {
    static_cast<jit::Reducer&>(*reduction.executable).run(*this, reduction);
  }

private:
  jit::Machine machine_;
};

} // namespace

std::unique_ptr<Engine> make_jit_engine(const JitOptions& options) {
  return std::make_unique<JitEngine>(options);
}

} // namespace brooksim
