// A kernel made ready for the fast engine, and what the engine has to run it with.
#pragma once

#include "sim/ir/analysis/interior.h"
#include "sim/ir/analysis/shape_constants.h"
#include "sim/ir/pipeline.h"
#include "sim/jit/compiler.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/traits.h"
#include "sim/jit/workers.h"

#include <chrono>
#include <set>

namespace brooksim::jit {

/// What all the kernels of an engine share.
struct Resources {
  explicit Resources(const JitOptions& options)
      : options(options), compiler(find_target(options.cpu), options.disk_cache, options.paths),
        workers(options.threads) {}

  void count(Path path) const { jit::count(options.paths, path); }

  const JitOptions options;
  Compiler compiler;
  Workers workers;
};

/// What an analysis found for one launch, which the next is likely to want again.
template <class Answer>
class LatestAnswer {
public:
  const Answer& get(const core::LaunchFacts& launch, const std::invocable auto& analyse) {
    if (!answer_ || positions_ != launch.positions ||
        !std::ranges::equal(constants_, launch.constants) ||
        !std::ranges::equal(extents_, launch.extents)) {
      answer_ = analyse();
      positions_ = launch.positions;
      constants_.assign(launch.constants.begin(), launch.constants.end());
      extents_.assign(launch.extents.begin(), launch.extents.end());
    }
    return *answer_;
  }

private:
  Box positions_;
  std::vector<core::Bits> constants_;
  std::vector<Extent> extents_;
  std::optional<Answer> answer_;
};

class PreparedKernel : public Executable {
public:
  /// `kernel` has been through the passes of jit_pass_options().
  PreparedKernel(core::Kernel kernel, Compiler& compiler);

  /// Compiles it the first time.
  const Code& code(const Specialization& specialization);

  /// This kernel after core::transform(), which runs the first time. Null if that does not apply.
  PreparedKernel* variant(const core::Transformation& transformation);
  /// The variant for launches in which the assumptions hold. Null if there are none, or if it is
  /// new and the kernel has `max_variants` such already.
  PreparedKernel* assuming(std::vector<core::Assumption> assumptions, std::ptrdiff_t max_variants);

  const core::SettledTests& settled_tests(const core::LaunchFacts& launch);
  /// That of a launch. It has no loads if they would be a new set, and the kernel has met too many.
  const core::Interior& interior(const core::LaunchFacts& launch);

  const core::Kernel kernel;
  const Traits traits;
  const core::ShapeConstants shape_constants{kernel};
  std::chrono::steady_clock::duration busy{}; ///< In large launches so far.

private:
  Compiler& compiler_;
  LatestAnswer<core::SettledTests> settled_tests_;
  LatestAnswer<core::Interior> interior_;
  std::set<std::vector<core::Value>> interior_loads_;
  std::map<Specialization, Code> codes_;
  std::map<core::Transformation, std::unique_ptr<PreparedKernel>> variants_;
};

BufferView view_of(const Buffer& buffer);
BufferView packed_view(std::byte* data, Numeric format, const Extent& extent);

} // namespace brooksim::jit
