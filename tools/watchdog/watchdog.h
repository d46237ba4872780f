// A thread that keeps an eye on a long run: it enforces `--timeout`, and on a terminal shows which
// kernel is keeping the user waiting.
#pragma once

#include "interp/kernel/probe.h"
#include "sim/device/observer.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace brooksim {

/// As a probe of the reference engine it also learns which loop the kernel is in.
class Watchdog : public Observer, public Probe {
public:
  static bool is_needed(double timeout);

  /// After `timeout` seconds, unless that is 0, it says where the program is, calls `last_words`
  /// and ends the process.
  Watchdog(double timeout, const std::atomic<const Location*>& host_position,
           std::function<void()> last_words);
  ~Watchdog() override;

  void before_launch(const LaunchEvent& event) override { enter(event); }
  void after_launch(const LaunchEvent& /*event*/) override { leave(); }
  void before_reduction(const ReductionEvent& event) override { enter(event); }
  void after_reduction(const ReductionEvent& /*event*/) override { leave(); }
  void finished() override;
  void still_running(const Wavefront& wavefront, const OpenLoop& loop) override;

private:
  struct Running {
    const core::Kernel* kernel;
    Location site;
    std::uint64_t number;
    OpenLoop loop;
    Point instance{}; ///< One that is in the loop.
  };

  /// A forked process has no watching thread, and may have the mutex as that thread left it.
  bool is_inherited() const { return getpid() != process_; }
  void enter(const WorkEvent& event);
  void leave();
  void watch();
  [[noreturn]] void time_out() const;

  const double timeout_;
  const std::atomic<const Location*>& host_position_;
  const std::function<void()> last_words_;
  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Running> running_;
  bool progress_shown_ = false;
  bool finished_ = false;
  std::thread thread_;
};

} // namespace brooksim
