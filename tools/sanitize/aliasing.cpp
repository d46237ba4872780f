// A launch that gathers from a stream which it also writes.
//
// Here such a gather reads a snapshot. On a card it read the stream itself, and got the old value
// or the new as the instances happened to run. That makes no difference to an instance that reads
// its own element, or one that the launch does not change.
#include "tools/sanitize/check.h"
#include "tools/wording.h"

#include <fmt/format.h>

#include <cstring>

namespace brooksim {
namespace {

class Aliasing : public Check {
public:
  using Check::Check;

  void before_launch(const LaunchEvent& event) override { backings_ = event.backings; }

  void executed(const core::Stmt& statement, const Wavefront& wavefront) override {
    const auto* load = std::get_if<core::Load>(&statement.node);
    if (!load || load->coordinates.empty() || index(load->memory) >= backings_.size() ||
        backings_[index(load->memory)].kind != Backing::Kind::Snapshot)
      return;
    const Extent& extent = wavefront.dispatch.buffer(load->memory).extent;
    std::vector<bool>& read = reads_[{statement.location, load->memory}];
    read.resize(volume(extent));
    for (const unsigned lane : EachLane{wavefront.active & ~wavefront.surplus})
      if (point_at(wavefront.cells[lane], extent) != wavefront.positions[lane])
        read[wavefront.cells[lane]] = true;
  }

  void after_launch(const LaunchEvent& event) override {
    for (const auto& [gather, read] : reads_)
      for (std::size_t memory = 0; memory < backings_.size(); ++memory)
        if (backings_[memory].kind == Backing::Kind::Resource &&
            backings_[memory].label == backings_[index(gather.second)].label)
          compare(event, gather, read,
                  static_cast<const HostBuffer&>(*event.launch.buffers[memory]));
    reads_.clear();
    backings_ = {};
  }

private:
  using Gather = std::pair<Location, core::Memory>;

  void compare(const LaunchEvent& event, const Gather& gather, const std::vector<bool>& read,
               const HostBuffer& written) {
    const std::size_t memory = index(gather.second), size = size_of(written.format);
    const auto& snapshot = static_cast<const HostBuffer&>(*event.launch.buffers[memory]);
    std::size_t changed = 0, first = 0;
    for (std::size_t cell = 0;
         cell < read.size() && snapshot.size_in_bytes() == written.size_in_bytes(); ++cell)
      if (read[cell] &&
          std::memcmp(snapshot.data() + cell * size, written.data() + cell * size, size) != 0 &&
          changed++ == 0)
        first = cell;

    findings_.add({Problem::AliasedGather, event.kernel.name, gather.first}, changed, [&] {
      const Point element = point_at(first, snapshot.extent);
      Description description{
          .message =
              fmt::format("{} is both gathered from and written in one launch, which changes {} "
                          "while other instances read it",
                          mention(*backings_[memory].label),
                          describe_element(event.kernel.memories[memory].name,
                                           {element[0], element[1], element[2]}, snapshot.extent)),
          .hint = "brooksim reads the old contents, but a card may give the old or the new; write "
                  "to a second stream, and swap the two between launches",
          .instance = element,
          .unit = "element",
          .severity = Severity::Note};
      if (event.site.file)
        description.notes.push_back({event.site, "launched here"});
      return description;
    });
  }

  std::span<const Backing> backings_;         ///< Empty during a reduction.
  std::map<Gather, std::vector<bool>> reads_; ///< The elements that another instance has read.
};

} // namespace

std::unique_ptr<Check> check_aliasing(Findings& findings) {
  return std::make_unique<Aliasing>(findings);
}

} // namespace brooksim
