// Host code that the interpreter refuses may be C++, or use more of C than the interpreter has.
// Only a compiler can tell, so it is asked.
#pragma once

#include "grammar/brook/host/check.h"
#include "sdk/native/native.h"

namespace brooksim::cli {

struct SecondOpinion {
  std::optional<std::filesystem::path> executable;
  bool compiles = false;

  // Without an executable, what to tell the user, in this order.
  std::string compiler_messages; ///< Empty if the interpreter's errors are the more useful.
  Diagnostics diagnostics;
};

/// `host` is the host code of `sources`, and has errors. The kernels have none.
SecondOpinion ask_compiler(const HostCode& host, std::span<const std::filesystem::path> sources,
                           const Options& options);

/// A note of the line that the interpreter could not take.
Diagnostic why_compiled(const HostCode& host);

} // namespace brooksim::cli
