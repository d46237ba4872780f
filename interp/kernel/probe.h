// How a tool watches the reference engine from the inside, statement by statement.
//
// The engine knows nothing of the sanitizer's checks or of the trace but this interface. What the
// device does around a launch is seen through its own Observer.
#pragma once

#include "interp/kernel/wavefront.h"

namespace brooksim {

struct OpenLoop {
  Location location;
  std::uint64_t iterations = 0;
};

class Probe {
public:
  virtual ~Probe() = default;

  /// A new buffer, the engine's own temporaries included. Its address may have been another's.
  virtual void buffer_created(const Buffer& /*buffer*/) {}
  /// After Engine::copy.
  virtual void buffer_copied(const Buffer& /*from*/, Box /*source*/, const Buffer& /*to*/,
                             Box /*target*/) {}

  /// Each pass of a reduction is a dispatch too.
  virtual void dispatch_started(const Dispatch& /*dispatch*/) {}
  virtual void dispatch_finished(const Dispatch& /*dispatch*/) {}

  /// Only for a kernel with groups. Its Shared memories are new.
  virtual void group_started(const Dispatch& /*dispatch*/) {}
  /// Every wavefront of the group has reached a barrier or its end.
  virtual void group_synchronized(const Dispatch& /*dispatch*/) {}

  /// The wavefront has been given new instances. Those of a group all start before any runs.
  virtual void wavefront_started(const Wavefront& /*wavefront*/) {}
  /// The active lanes have executed a statement; for an If or a Region, they have entered it.
  virtual void executed(const core::Stmt& /*statement*/, const Wavefront& /*wavefront*/) {}
  /// Every few thousand statements: of the loops that the wavefront is in, the one that has gone
  /// round most often, if there is any.
  virtual void still_running(const Wavefront& /*wavefront*/, const OpenLoop& /*loop*/) {}
};

} // namespace brooksim
