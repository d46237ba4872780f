// A kernel made ready for the fast engine, and what the engine has to run it with.
#pragma once

#include "sim/jit/compiler.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/traits.h"
#include "sim/jit/workers.h"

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

  const core::Kernel kernel;
  const Traits traits;

private:
  Compiler& compiler_;
  std::map<Specialization, Code> codes_;
};

Binding binding_of(const Buffer& buffer);
Binding packed_binding(std::byte* data, Numeric format, const Extent& extent);

} // namespace brooksim::jit
