// What the statements that compute and move data do to a wavefront, in the R700's arithmetic.
//
// An intrinsic is one step, so that probes see what the source says and not how the chip does it.
// Exact arithmetic (exact.h) is the one other datapath. Control flow is the same for both.
#pragma once

#include "interp/kernel/wavefront.h"

#include <unordered_map>

namespace brooksim {

class Datapath {
public:
  Datapath();
  virtual ~Datapath();

  /// Zeros that no program sees as a stream: shared memory, or the result of a reduction pass.
  virtual std::unique_ptr<HostBuffer> allocate_temporary(Numeric format, Extent extent) const;

  /// Call when a wavefront has been given new instances.
  virtual void start(const Wavefront& wavefront);

  virtual void execute(const core::Let& let, Wavefront& wavefront);
  virtual void execute(const core::Declare& declare, Wavefront& wavefront);
  virtual void execute(const core::Write& write, Wavefront& wavefront);
  virtual void execute(const core::Load& load, Wavefront& wavefront);
  virtual void execute(const core::Store& store, Wavefront& wavefront);

private:
  class Subroutine;

  Subroutine& subroutine(core::Op intrinsic);
  bool claim(const std::byte* component, std::uint64_t instance);

  /// The latest instance, in row-major order, to have scattered to each component. Instances run in
  /// that order except within a group or wavefront, so only the running one is remembered.
  std::unordered_map<const std::byte*, std::uint64_t> scatterers_;
  std::unordered_map<core::Op, std::unique_ptr<Subroutine>> subroutines_;
};

} // namespace brooksim
