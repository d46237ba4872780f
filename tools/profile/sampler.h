// How often a wavefront runs each block of a shader: loops as they ran, and both arms of a branch
// on which its threads disagree. It runs what decides the jumps for some of a launch's wavefronts.
//
// That is hundreds of times slower than the fast engine, so it lives on an allowance, which grows
// with the work that the engine does. The allowance counts instructions and not time, so a profile
// is the same in every run.
#pragma once

#include "sim/cost/run.h"

namespace brooksim::profile {

class Sampler {
public:
  /// The arguments outlive this.
  Sampler(const il::Shader& shader, const cost::Code& whole, const cost::Code& control_flow);

  /// Looks at a launch, if it can afford to. Otherwise the last figures stand.
  void sample(const cost::Teams& teams, cost::Surroundings& surroundings);

  /// By block, for the average wavefront.
  const std::vector<double>& runs() const { return runs_; }
  /// Changes whenever runs() may have.
  std::size_t revision() const { return revision_; }
  /// Some wavefronts were not looked at, and might have taken other paths.
  bool has_skipped() const { return has_skipped_; }
  /// A wavefront ran too long to be followed to its end.
  bool has_given_up() const { return has_given_up_; }

private:
  double earnings(const cost::Teams& teams) const;

  const il::Shader& shader_;
  const cost::Code &whole_, &control_flow_;
  bool has_choices_ = false, follows_position_ = false;
  std::vector<double> runs_;
  double allowance_;
  std::size_t revision_ = 1, next_ = 0;
  bool has_skipped_ = false, has_given_up_ = false;
};

} // namespace brooksim::profile
