// Changes every cell that the program does not determine: those that nothing has written, and those
// that colliding scatters stored. A run with it, beside one without, shows which output they reach.
#pragma once

#include "sim/device/observer.h"
#include "tools/sanitize/scatter_cells.h"

namespace brooksim::diff {

class Scrambler : public Observer {
public:
  explicit Scrambler(Engine& engine) : engine_(engine) {}

  void allocated(const AllocationEvent& event) override;
  void before_launch(const LaunchEvent& event) override;
  void after_launch(const LaunchEvent& event) override;

private:
  void scramble(Buffer& buffer, const std::vector<bool>& elements);

  Engine& engine_;
  std::vector<ScatterCells> scattered_; ///< By the current launch.
};

} // namespace brooksim::diff
