// From a kernel to machine code in this process.
#pragma once

#include "sim/ir/core.h"
#include "sim/jit/calling.h"
#include "sim/jit/paths.h"
#include "sim/jit/target.h"

#include <map>
#include <memory>

namespace brooksim::jit {

/// Changes with the source files that make machine code of the IR, and so with any setting there.
std::string_view back_end_digest();

class Compiler {
public:
  /// With `paths`, the code counts those that it takes. Objects on disk are shared only with
  /// compilers of the same `back_end`.
  Compiler(Target target, bool disk_cache, PathCounts* paths = nullptr,
           std::string_view back_end = back_end_digest());
  ~Compiler();

  /// `kernel` has been through split_variables(). The code lives as long as the compiler. Its
  /// `frames_size` is left for the entry to tell.
  Code compile(const core::Kernel& kernel, const Specialization& specialization);

  const Target target;

private:
  class Llvm;

  const bool disk_cache_;
  PathCounts* const paths_;
  const std::string back_end_;
  std::unique_ptr<Llvm> llvm_;          ///< Started for the first kernel.
  std::map<std::string, Entry> linked_; ///< By the key of the object.
};

} // namespace brooksim::jit
