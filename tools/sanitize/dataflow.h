// Follows doubtful values through a kernel, so that a check can report only those that matter.
//
// Brook+ evaluates both arms of `?:` and loads whole vectors, so correct kernels compute with
// garbage all the time. A check taints a value where it arises, and looks for the taint where a
// value takes effect. Of two taints that meet, one goes on, unless the check says how to join
// their causes.
#pragma once

#include "interp/kernel/wavefront.h"

#include <functional>

namespace brooksim {

struct Taint {
  std::uint32_t cause = 0; ///< The check's own number for it.
  Point instance{};        ///< Which instance it arose in,
  Address evidence{};      ///< and from what: the element if it was loaded, or operands' bits.
  std::uint64_t call = 0;  ///< The launch, for a check that wants it.

  bool operator==(const Taint&) const = default;
};

/// The cause of a value that is computed from two with different causes.
using Join = std::function<std::uint32_t(std::uint32_t, std::uint32_t)>;

/// The taints of one value or variable in a wavefront.
class Taints {
public:
  Mask lanes() const { return lanes_; }
  const Taint& operator[](unsigned lane) const { return (*taints_)[lane]; }

  void clear(Mask lanes = all_lanes) { lanes_ &= ~lanes; }
  void set(unsigned lane, const Taint& taint);
  /// Takes the other's taints in those of `lanes` that have none yet, and joins the rest.
  void absorb(const Taints& other, Mask lanes, const Join& join = {});

private:
  Mask lanes_ = 0;
  std::unique_ptr<Lanes<Taint>> taints_; ///< Most values never need them.
};

/// The taints of a wavefront.
class Flow {
public:
  void start(const Wavefront& wavefront);

  /// Gives what the statement defines the taints of what it reads. Memory is the check's business:
  /// the results of a Load take only the taints of its coordinates.
  void follow(const core::Stmt& statement, const Wavefront& wavefront, const Join& join = {});

  Taints& operator[](core::Value id) { return values_[core::index(id)]; }
  Taints& operator[](core::Variable id) { return variables_[core::index(id)]; }

  /// The lanes in which nothing has been written to the variable since it was declared.
  Mask unassigned(core::Variable id) const { return unassigned_[core::index(id)]; }

private:
  void follow(const core::Apply& apply, Taints& result, const Wavefront& wavefront,
              const Join& join);

  std::vector<Taints> values_, variables_;
  std::vector<Mask> unassigned_;
};

/// A flow for each wavefront of the running group.
class Dataflow {
public:
  void start(const Wavefront& wavefront);
  Flow& operator[](const Wavefront& wavefront) { return flows_[wavefront.number]; }

private:
  std::vector<Flow> flows_;
};

} // namespace brooksim
