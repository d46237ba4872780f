// A `syncGroup()` must be reached by the whole group at once.
//
// After one that is not, the group's wavefronts are out of step and would miss each other at every
// later barrier too, so only the first counts.
#include "tools/sanitize/check.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim {
namespace {

class Barriers : public Check {
public:
  using Check::Check;

  void wavefront_started(const Wavefront& wavefront) override {
    if (wavefront.number == 0)
      first_instance_ = wavefront.first_instance;
    in_step_ = true;
  }

  void executed(const core::Stmt& statement, const Wavefront& wavefront) override {
    if (const auto* it = std::get_if<core::Barrier>(&statement.node); !it || it->is_fence)
      return;
    // Wavefronts that wait at a later barrier have skipped this one.
    if (!barrier_ || statement.location < barrier_->location) {
      barrier_ = &statement;
      arrived_ = {};
    }
    if (barrier_ == &statement)
      arrived_[wavefront.number] = wavefront.active;
  }

  void group_synchronized(const Dispatch& dispatch) override {
    const std::uint32_t size = dispatch.kernel.group_size;
    std::uint32_t present = 0;
    for (const Mask lanes : arrived_)
      present += std::popcount(lanes);
    if (barrier_ && present < size && std::exchange(in_step_, false))
      findings_.add({Problem::DivergentSync, dispatch.kernel.name, barrier_->location}, 1, [&] {
        return Description{
            .message = fmt::format("divergent syncGroup(): {} of the group's {} instances reach it",
                                   present, size),
            .hint = "move it out of the branch or loop, and let no instance return before it",
            .instance =
                dispatch.position(first_instance_ + first_absent(dispatch.kernel.wavefront_size)),
            .unit = "group"};
      });
    barrier_ = nullptr;
    arrived_ = {};
  }

private:
  unsigned first_absent(unsigned wavefront_size) const {
    unsigned member = 0;
    while (has_lane(arrived_[member / wavefront_size], member % wavefront_size))
      ++member;
    return member;
  }

  // Of the running group.
  std::uint64_t first_instance_ = 0;
  bool in_step_ = true;
  const core::Stmt* barrier_ = nullptr; ///< The earliest in the source that a wavefront waits at,
  std::array<Mask, limits::group_size / core::min_wavefront_size> arrived_{}; ///< and who is there.
};

} // namespace

std::unique_ptr<Check> check_barriers(Findings& findings) {
  return std::make_unique<Barriers>(findings);
}

} // namespace brooksim
