// `--trace KERNEL@X,Y`: the source lines that one instance runs, each with the values it produces.
#pragma once

#include "interp/kernel/probe.h"
#include "interp/kernel/trace_target.h"
#include "sim/runtime/observer.h"

#include <set>

namespace brooksim {

/// Writes to stderr, at every launch of the kernel. It is both the engine's probe and the runtime's
/// observer.
class Tracer : public Probe, public Observer {
public:
  explicit Tracer(TraceTarget target) : target_(std::move(target)) {}

  void before_launch(const LaunchEvent& event) override;
  void before_reduction(const ReductionEvent& event) override;
  /// Warns if the instance never ran.
  void finished() override;

  void dispatch_started(const Dispatch& dispatch) override;
  void dispatch_finished(const Dispatch& dispatch) override;
  void wavefront_started(const Wavefront& wavefront) override;
  void executed(const core::Stmt& statement, const Wavefront& wavefront) override;

private:
  /// Something that a line did: `pos.xy = (1, 2)` has a subject, components, a verb and values.
  struct Entry {
    std::string subject, components;
    std::string_view verb;
    std::vector<std::string> values;
    std::string_view remark;
  };

  void write(const core::Write& write, const Location& location, const Wavefront& wavefront);
  void access(core::Memory memory, std::span<const core::Value> coordinates,
              std::span<const std::optional<core::Value>> values, bool is_load,
              const Wavefront& wavefront);
  void move_to(const Location& location);
  void print_line();

  TraceTarget target_;
  std::set<std::string> kernels_;  ///< All that have been launched.
  std::optional<Box> last_domain_; ///< Of the target's kernel.
  bool found_ = false;

  std::uint64_t call_ = 0;
  std::optional<unsigned> pass_; ///< In a reduction.
  /// The instance, while its launch runs: its wavefront's first, and its own lane.
  std::optional<std::uint64_t> first_instance_;
  unsigned lane_ = 0;

  const SourceFile* file_ = nullptr; ///< Of the last line printed.
  std::optional<Location> line_;     ///< The line that `entries_` belong to.
  std::vector<Entry> entries_;
};

} // namespace brooksim
