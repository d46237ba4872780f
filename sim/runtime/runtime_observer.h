// What only Brook+'s runtime can tell a tool: the streams and the source behind a launch, AMD's
// bugs, and error codes. A tool that can do without watches the device: see sim/device/observer.h,
// whose rules hold here too.
#pragma once

#include "base/diagnostic.h"
#include "sim/device/engine.h"
#include "sim/lower/brook/bindings.h"
#include "sim/lower/difference.h"
#include "sim/runtime/runtime.h"

namespace brooksim {

/// What is passed for one parameter.
struct PassedStream {
  const StreamInfo* info = nullptr; ///< Null for a constant or a C array.
  bool written = true;              ///< The runtime held it to be written before this call.
};

/// What launches and reductions have in common.
struct CallEvent {
  std::uint64_t number; ///< From Device::begin_call().
  const typed::Kernel& source;
  const Profile& profile;
  const Call& call;
  const Technique& technique; ///< The one that the card would run.
  /// By parameter. For a reduction to a host's variable, that is a hidden stream of one element.
  std::span<const PassedStream> streams;
};

/// One Device::launch. That is a whole call, unless a program could tell its passes apart or its
/// instances do not make one box.
struct PassEvent : CallEvent {
  const core::Kernel& kernel;
  const Launch& launch;
  const StreamInfo& first_output; ///< It sets the default domain.
  std::optional<unsigned> pass;   ///< From 0, if this launch is only one of the card's passes.
};

/// One Device::reduce.
struct FoldEvent : CallEvent {
  std::span<const ReductionPass> passes;
};

/// An operation failed, in a way that AMD's runtime showed only through `error()`. Sent each time,
/// while stderr gets each message at most once.
struct RefusalEvent {
  ErrorCode code;
  const Diagnostic& diagnostic;
};

/// The sizes of a reduction's result do not divide those of its input.
struct DropEvent {
  const typed::Kernel& source;
  const StreamInfo& input;
  Extent folded; ///< The part of the input that counts.
  const Diagnostic& diagnostic;
};

class RuntimeObserver {
public:
  virtual ~RuntimeObserver() = default;

  /// These two come just before the device's own events.
  virtual void launching(const PassEvent& /*event*/) {}
  virtual void reducing(const FoldEvent& /*event*/) {}

  /// One of the bugs of AMD's runtime is on, and has just changed a result.
  virtual void hit_quirk(Quirk /*quirk*/, Location /*site*/) {}
  /// Stanford's Brook would have given another result.
  virtual void differs(const Difference& /*difference*/, Location /*site*/) {}
  virtual void refused(const RefusalEvent& /*event*/) {}
  virtual void dropped(const DropEvent& /*event*/) {}
};

} // namespace brooksim
