// A kernel made ready for the fast engine, and what the engine has to run it with.
#pragma once

#include "sim/jit/compiler.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/traits.h"
#include "sim/jit/workers.h"

#include <chrono>

namespace brooksim::jit {

struct Machine {
  explicit Machine(const JitOptions& options)
      : options(options), compiler(find_target(options.cpu), options.disk_cache),
        workers(options.threads) {}

  const JitOptions options;
  Compiler compiler;
  Workers workers;
};

/// A kernel's code for one Specialization.
struct Code {
  Entry entry;
  std::size_t frames_size; ///< What Tile::frames needs.
};

class Program : public Executable {
public:
  /// `source` is as lowering left it.
  Program(const core::Kernel& source, Compiler& compiler);

  /// Compiles it the first time.
  const Code& code(const Specialization& specialization);

  /// This program for launches in which these Bools, in order of definition, are always true.
  Program& assuming(const std::vector<core::Value>& truths);
  /// This program after flatten_components(), or null.
  Program* flattened();
  /// This program after unroll_loops().
  Program& unrolled();
  /// This program after stack_rows().
  Program& stacked(unsigned rows);

  const core::Kernel kernel;
  const Traits traits;
  std::chrono::steady_clock::duration busy{}; ///< In large launches so far.

private:
  Compiler& compiler_;
  std::map<Specialization, Code> codes_;
  std::map<std::vector<core::Value>, std::unique_ptr<Program>> assumptions_;
  std::optional<std::unique_ptr<Program>> flattened_; ///< Once it has been tried.
  std::unique_ptr<Program> unrolled_;
  std::map<unsigned, std::unique_ptr<Program>> stacks_;
};

Binding binding_of(const Buffer& buffer);
Binding packed_binding(std::byte* data, Numeric format, const Extent& extent);

} // namespace brooksim::jit
