// `diff --engines`: runs every launch again on a second engine, and compares what the two stored.
//
// The program runs on the first engine and sees only its results. The second is given the first's
// buffers as they were before each launch, so one difference does not spread to later launches.
#pragma once

#include "sim/device/observer.h"
#include "tools/diff/blame.h"
#include "tools/diff/options.h"
#include "tools/diff/report.h"

#include <unordered_map>

namespace brooksim::diff {

class Lockstep : public Observer {
public:
  /// `first` is the device's engine. `seed` is that of a side whose arithmetic is varied.
  Lockstep(Engine& first, std::unique_ptr<Engine> second, Options options, std::uint32_t seed,
           bool json);

  /// Gives the report and the picture, and returns the status for the program to exit with.
  int finish(int program_status) const;

  void allocated(const AllocationEvent& event) override;
  void freed(const Resource& resource) override;
  void transferred(const TransferEvent& event) override;
  void before_launch(const LaunchEvent& event) override;
  void after_launch(const LaunchEvent& event) override;
  void before_reduction(const ReductionEvent& event) override;
  void after_reduction(const ReductionEvent& event) override;

private:
  struct Compiled {
    core::Kernel kernel;
    std::unique_ptr<Executable> executable;
  };

  /// A buffer that the current launch stores to.
  struct Target {
    const Buffer* buffer;
    Outcome outcome;
  };

  Executable& second_executable(const Executable* first, const core::Kernel& kernel);
  Buffer* second_buffer(const Buffer* buffer);
  std::vector<Cell> cells_after(const Buffer& buffer, const std::vector<bool>& stored);
  void add_target(const std::string& name, const Shape& shape, const Buffer& buffer,
                  std::vector<Cell> cells);
  /// Runs the event's work on another engine, with the buffers that `twin_of` gives for its own.
  using Twins = std::function<Buffer*(const Buffer*)>;
  using Rerun =
      std::function<void(Engine&, Executable&, const Twins& twin_of, const Point& wanted)>;
  void conclude(const WorkEvent& event, const Rerun& rerun);
  std::optional<unsigned> side_to_blame() const;
  std::optional<Departure> find_culprit(const core::Kernel& kernel, const Buffer& target,
                                        const Difference& worst, const Rerun& rerun) const;
  Verdict verdict() const;
  void publish() const;

  Options options_;
  std::uint32_t seed_;
  bool json_;
  Engine& first_;
  std::unique_ptr<Engine> second_;
  std::unordered_map<const Executable*, Compiled> compiled_;
  std::unordered_map<const Buffer*, std::unique_ptr<Buffer>> twins_; ///< For the current launch.
  /// What they held before it, while there may be something to blame.
  std::unordered_map<const Buffer*, std::vector<std::byte>> originals_;
  std::vector<Target> targets_;
  std::unordered_map<const Buffer*, std::vector<bool>> written_; ///< Absent if all of it is.
  Report report_;
  std::optional<Outcome> example_; ///< To draw: the first stream that differed, or else the last.
  bool example_differs_ = false;
};

} // namespace brooksim::diff
