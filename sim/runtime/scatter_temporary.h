// The linear buffer that stands in for a scatter's target while the kernel runs.
//
// AMD's runtime copies the target into it only if the target has been written, and afterwards
// copies all of it back. So in a new stream, the elements that the kernel skips show whatever lay
// where the temporary did. The engine scatters straight into the stream's own buffer, and this
// class only makes that buffer, and video memory, look as if it had not.
#pragma once

#include "sim/runtime/invocation.h"

namespace brooksim {

class ScatterTemporary {
public:
  ScatterTemporary() = default;
  ScatterTemporary(const ScatterTemporary&) = delete;
  ScatterTemporary& operator=(const ScatterTemporary&) = delete;
  ~ScatterTemporary();

  /// Takes the video memory, if the call needs a temporary. Refuses the call if it cannot.
  bool reserve(const Invocation& invocation);

  /// Before the launch, once the target is allocated.
  void copy_in() const;
  /// After the launch.
  void copy_out() const;

private:
  Storage* target_ = nullptr;
  std::optional<Reservation> reservation_; ///< Empty if there is no temporary.
};

} // namespace brooksim
