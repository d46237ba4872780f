// `--trace KERNEL@X,Y`: the source lines that one instance runs, each with the values it produces.
#pragma once

#include "interp/kernel/probe.h"
#include "sim/device/observer.h"
#include "tools/trace/trace_line.h"
#include "tools/trace/trace_target.h"

#include <set>

namespace brooksim {

struct TraceStyle {
  bool json = false, hex = false;
};

/// Writes to stderr, at every launch of the kernel. It is both the engine's probe and the device's
/// observer.
class Tracer : public Probe, public Observer {
public:
  Tracer(TraceTarget target, TraceFilter filter, TraceStyle style)
      : target_(std::move(target)), filter_(std::move(filter)), style_(style) {}

  void before_launch(const LaunchEvent& event) override;
  void before_reduction(const ReductionEvent& event) override;
  /// Warns if the instance never ran.
  void finished() override;

  void dispatch_started(const Dispatch& dispatch) override;
  void dispatch_finished(const Dispatch& dispatch) override;
  void wavefront_started(const Wavefront& wavefront) override;
  void executed(const core::Stmt& statement, const Wavefront& wavefront) override;

private:
  void write(const core::Write& write, const Location& location, const Wavefront& wavefront);
  void access(core::Memory memory, std::span<const core::Value> coordinates,
              std::span<const std::optional<core::Value>> values, bool is_load,
              const Wavefront& wavefront);
  void branch(const core::If& branch, const Location& location, const Wavefront& wavefront);
  std::string show(core::Value value, Scalar scalar, const Wavefront& wavefront) const;
  void move_to(const Location& location);
  void print_line();

  TraceTarget target_;
  TraceFilter filter_;
  TraceStyle style_;
  std::set<std::string> kernels_;  ///< All that have been launched.
  std::optional<Box> last_domain_; ///< Of the target's kernel.
  bool found_ = false, has_printed_ = false;

  TracedRun run_{target_};
  /// The instance, while its launch runs: its wavefront's first, and its own lane.
  std::optional<std::uint64_t> first_instance_;
  unsigned lane_ = 0;
  /// For each variable and value: it is unassigned, or a plain copy of one that is.
  std::vector<bool> blank_variables_, blank_values_;
  /// The kernel's lines that compute or declare, but have no entry to show.
  std::set<Location> silent_lines_;
  bool owes_heading_ = false;

  std::optional<TraceLine> line_; ///< Not yet printed.
  Location last_branch_;
  const SourceFile* last_file_ = nullptr; ///< Of the last line printed.
};

} // namespace brooksim
