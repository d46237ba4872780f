// One shader as the card would run it: machine code, and the way back to the user's source.
#pragma once

#include "sim/cost/estimate.h"
#include "sim/lower/brook/bindings.h"

namespace brooksim {

/// What one thread spends on one line of the source.
struct LineCost {
  Location location;  ///< Of something on the line.
  double bundles = 0; ///< Each bundle is shared out among the slots that it fills.
  double t_operations = 0, fetches = 0;
};

/// By file and line.
using LineCosts = std::map<std::pair<std::string_view, std::uint32_t>, LineCost>;

class CostedShader {
public:
  /// The shader has no errors, and outlives this. Both throw Error if it is too large.
  CostedShader(const il::Shader& shader, const Chip& chip, cost::ElementSizes sizes = {});
  /// One pass of a kernel, by way of our IL.
  CostedShader(const typed::Kernel& kernel, const Profile& profile, const Technique& technique,
               unsigned pass);

  const il::Shader& shader() const { return *shader_; }
  const cost::Code& code() const { return code_; }

  /// The place in the user's file that a place in the IL came from.
  Location origin(const Location& in_il) const;
  /// `runs` says how often the thread's wavefront runs each block.
  cost::Work work(std::span<const double> runs) const;
  void add_lines(std::span<const double> runs, LineCosts& lines) const;

  /// The bundles, under a heading that gives their counts.
  std::string listing() const;

private:
  std::shared_ptr<const il::Shader> emitted_;
  std::vector<Location> origins_; ///< By line of `emitted_`.
  const il::Shader* shader_ = nullptr;
  const Chip* chip_;
  cost::ElementSizes sizes_;
  cost::Code code_;
};

/// One for each pass.
std::vector<CostedShader> costed_passes(const typed::Kernel& kernel, const Profile& profile,
                                        const Technique& technique);

/// Said wherever we give a figure.
inline constexpr std::string_view estimate_notice =
    "This is an estimate from brooksim's own schedule, not from AMD's compiler.";

} // namespace brooksim
