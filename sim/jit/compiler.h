// From a kernel to machine code in this process.
#pragma once

#include "sim/jit/calling.h"
#include "sim/jit/target.h"
#include "sim/model/core.h"

#include <map>
#include <memory>

namespace brooksim::jit {

class Compiler {
public:
  Compiler(Target target, bool disk_cache);
  ~Compiler();

  /// `kernel` has been through split_variables(). The code lives as long as the compiler.
  Entry compile(const core::Kernel& kernel, const Specialization& specialization);

  const Target target;

private:
  class Llvm;

  const bool disk_cache_;
  std::unique_ptr<Llvm> llvm_;          ///< Started for the first kernel.
  std::map<std::string, Entry> linked_; ///< By the key of the object.
};

} // namespace brooksim::jit
