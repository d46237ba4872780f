// The buffers that one call needs and no program can see: snapshots and C arrays.
// They are kept from call to call, so that a launch in a loop neither allocates nor faults.
#pragma once

#include "sim/device/engine.h"

#include <deque>

namespace brooksim {

class Scratch {
public:
  explicit Scratch(Engine& engine) : engine_(engine) {}

  /// A buffer with any contents, until release_all(). It may be swapped for another of its kind.
  std::unique_ptr<Buffer>& take(Numeric format, Extent extent);
  void release_all();

  /// Drops the buffers that are not taken, if they are many or large. Call it before memory grows.
  void trim();

private:
  struct Slot {
    std::unique_ptr<Buffer> buffer; ///< Null once it has been dropped.
    bool taken = false;
  };

  Engine& engine_;
  std::deque<Slot> slots_;
};

} // namespace brooksim
