// How tools watch the card. The events are in the machine's terms, so a tool that needs no more
// serves any language and runtime. Those of Brook+ are in sim/runtime/runtime_observer.h.
//
// Events come one at a time, on the thread that caused them, with the device locked. An observer
// may use the engine (to download a buffer, say) but not the device. What an event points to lasts
// only for the call.
#pragma once

#include "base/diagnostic.h"
#include "sim/device/resource.h"

namespace brooksim {

/// Nothing in the resource is the program's own, whatever the engine has seen written or uploaded
/// there so far. The same resource may come again.
struct AllocationEvent {
  enum class Contents {
    Zeros,       ///< Memory that nothing has used.
    Recycled,    ///< What `previous_owner` held when it was freed.
    VideoMemory, ///< What lay at `address`, perhaps since an earlier run.
  };

  const Resource& resource;
  Contents contents = Contents::Zeros;
  std::string_view previous_owner;      ///< In words.
  std::optional<std::uint64_t> address; ///< Known only with `--vram`.
  bool from_temporary = false;          ///< See Device::fill_from().
};

/// Sent after the engine has made the copy.
struct TransferEvent {
  enum class Kind {
    Upload,   ///< From the host.
    Download, ///< To the host.
    Copy,     ///< From another resource, to all or part of this one.
  };

  Kind kind;
  const Resource& resource;
  Location site;
};

/// What one buffer of a launch is to the program.
struct Backing {
  enum class Kind {
    Resource,    ///< The resource's own buffer.
    Snapshot,    ///< A copy of it, since the launch also writes it.
    Discarded,   ///< It stands in for the resource, and what is stored there is thrown away.
    Constants,   ///< A constant buffer, which was filled for this launch.
    Bookkeeping, ///< The runtime's own, which no program sees.
  };

  Kind kind = Kind::Constants;
  const ResourceLabel* label = nullptr; ///< Null for the last two.
};

/// What launches and reductions have in common.
struct WorkEvent {
  std::uint64_t call;         ///< From Device::begin_call().
  const core::Kernel& kernel; ///< As given to Engine::compile.
  Location site;              ///< Of the call; nowhere if the program does not say.
};

struct LaunchEvent : WorkEvent {
  const Launch& launch;
  std::span<const Backing> backings; ///< Parallel to launch.buffers and kernel.memories.
};

struct ReductionEvent : WorkEvent {
  const Reduction& reduction;
  const ResourceLabel& input;       ///< Of the first leaf.
  const ResourceLabel& output;      ///< Likewise.
  std::span<const Backing> gathers; ///< Parallel to reduction.gathers.
};

/// The program asked for a launch or a reduction, and its runtime did not pass it on.
struct SkipEvent {
  std::string_view kernel;
  const Diagnostic& cause;
  bool is_empty = false; ///< There was nothing to compute, so nothing is lost.
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void allocated(const AllocationEvent& /*event*/) {}
  /// The program is done with the resource. It may be destroyed, or be allocated again.
  virtual void freed(const Resource& /*resource*/) {}
  virtual void transferred(const TransferEvent& /*event*/) {}

  virtual void before_launch(const LaunchEvent& /*event*/) {}
  virtual void after_launch(const LaunchEvent& /*event*/) {}
  virtual void before_reduction(const ReductionEvent& /*event*/) {}
  virtual void after_reduction(const ReductionEvent& /*event*/) {}
  virtual void skipped(const SkipEvent& /*event*/) {}

  /// From Device::finish.
  virtual void finished() {}
};

} // namespace brooksim
