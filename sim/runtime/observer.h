// How tools watch a run: `--explain`, `--sanitize`, `--dump` and `diff` are all observers.
//
// Events come one at a time, on the thread that caused them, with the runtime locked. An observer
// may use the engine (to download a buffer, say) but not the runtime or a Stream. What an event
// points to lasts only for the call.
#pragma once

#include "grammar/diagnostic.h"
#include "sim/runtime/engine.h"
#include "sim/runtime/runtime.h"

namespace brooksim {

/// A buffer has been given to a stream, and nothing in it is the program's own, whatever the engine
/// has seen written or uploaded there so far. The same Buffer may come again, when a freed one is
/// reused or a scatter replaces its contents.
struct AllocationEvent {
  enum class Contents {
    Zeros,       ///< Memory that nothing has used.
    FreedStream, ///< What `previous_owner` held when it was freed.
    VideoMemory, ///< What lay at `address`, perhaps since an earlier run.
  };

  const StreamInfo& stream;
  std::size_t leaf;
  Buffer& buffer;
  Contents contents;
  std::string_view previous_owner;      ///< A stream's name, or for VideoMemory a description.
  std::optional<std::uint64_t> address; ///< Known only with `--vram`.
  bool scatter_temporary;               ///< The contents are those of a scatter's temporary.
};

/// Sent after the engine has made the copy.
struct TransferEvent {
  enum class Kind {
    Read,   ///< Host to stream.
    Write,  ///< Stream to host; also the result of a reduction to a variable.
    Assign, ///< From `source`.
    Domain, ///< From `source`, which is the stream's parent or a domain() of it.
  };

  Kind kind;
  const StreamInfo& stream;
  std::span<Buffer* const> buffers; ///< The stream's, one for each leaf.
  const StreamInfo* source;
  Location site;
};

/// Why the engine works on a copy instead of the stream's own buffer.
enum class StandIn {
  None,
  Snapshot, ///< An input that the launch also writes.
  Unused,   ///< An output of another pass; what is stored there is thrown away.
};

/// What lies behind one memory of a launch.
struct Binding {
  const StreamInfo* stream = nullptr; ///< Null for a C array.
  StandIn stand_in = StandIn::None;
  bool written = true; ///< The runtime held the stream to be written before this launch.
};

/// What launches and reductions have in common.
struct CallEvent {
  std::uint64_t number; ///< Counts the calls that reach the engine, from 1.
  const typed::Kernel& source;
  const core::Kernel& kernel; ///< As given to Engine::compile.
  const Profile& profile;
  const Call& call;
  bool translated; ///< The card would run the shader with address translation.
};

/// One Engine::launch. That is a whole call, unless a program could tell its passes apart or its
/// instances do not make one box.
struct LaunchEvent : CallEvent {
  const Launch& launch;
  std::span<const Binding> bindings; ///< Parallel to launch.buffers and kernel.memories.
  const StreamInfo& first_output;    ///< It sets the default domain.
  unsigned passes;                   ///< On the card: one for each eight outputs.
  std::optional<unsigned> pass;      ///< From 0, if this launch is only one of them.
};

/// One Engine::reduce.
struct ReductionEvent : CallEvent {
  const Reduction& reduction;
  const StreamInfo& input;
  const StreamInfo& output; ///< For a host variable, a hidden stream of one element.
};

/// An operation failed, in a way that AMD's runtime showed only through `error()`. Sent each time,
/// while stderr gets each message at most once.
struct RefusalEvent {
  ErrorCode code;
  const Diagnostic& diagnostic;
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void allocated(const AllocationEvent& /*event*/) {}
  /// The stream is gone. Its buffers may be destroyed, or come back in another allocation.
  virtual void freed(const StreamInfo& /*stream*/, std::span<Buffer* const> /*buffers*/) {}
  virtual void transferred(const TransferEvent& /*event*/) {}

  virtual void before_launch(const LaunchEvent& /*event*/) {}
  virtual void after_launch(const LaunchEvent& /*event*/) {}
  virtual void before_reduction(const ReductionEvent& /*event*/) {}
  virtual void after_reduction(const ReductionEvent& /*event*/) {}

  /// One of the bugs of AMD's runtime is on, and has just changed a result.
  virtual void hit_quirk(Quirk /*quirk*/, Location /*site*/) {}
  virtual void refused(const RefusalEvent& /*event*/) {}
  /// From Runtime::finish.
  virtual void finished() {}
};

} // namespace brooksim
