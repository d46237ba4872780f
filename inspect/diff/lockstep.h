// `diff --engines`: runs every launch again on a second engine, and compares what the two stored.
//
// The program runs on the first engine and sees only its results. The second is given the first's
// buffers as they were before each launch, so one difference does not spread to later launches.
#pragma once

#include "inspect/diff/report.h"
#include "sim/runtime/observer.h"

#include <unordered_map>

namespace brooksim::diff {

class Lockstep : public Observer {
public:
  /// `first` is the runtime's engine. `names` are the sides as the user wrote them.
  Lockstep(Engine& first, std::unique_ptr<Engine> second, const std::array<std::string, 2>& names,
           Tolerance tolerance);

  const Report& report() const { return report_; }

  /// The first stream that differed or else the last that was compared, if there was one.
  const std::optional<Outcome>& example() const { return example_; }

  void allocated(const AllocationEvent& event) override;
  void freed(const StreamInfo& stream, std::span<Buffer* const> buffers) override;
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
  std::vector<Buffer*> second_buffers(std::span<Buffer* const> buffers);
  std::vector<Cell> cells_after(const Buffer& buffer, const std::vector<bool>& stored);
  void add_target(const std::string& name, const Shape& shape, const Buffer& buffer,
                  std::vector<Cell> cells);
  void conclude(const CallEvent& event);

  Engine& first_;
  std::unique_ptr<Engine> second_;
  std::unordered_map<const Executable*, Compiled> compiled_;
  std::unordered_map<const Buffer*, std::unique_ptr<Buffer>> twins_; ///< For the current launch.
  std::vector<Target> targets_;
  std::unordered_map<const Buffer*, std::vector<bool>> written_; ///< Absent if all of it is.
  Report report_;
  std::optional<Outcome> example_;
  bool example_differs_ = false;
};

} // namespace brooksim::diff
