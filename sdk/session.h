// One run of a program: the engine, runtime and tools that its options ask for.
#pragma once

#include "sdk/options.h"
#include "sdk/watchdog.h"
#include "sim/runtime/observer.h"

#include <functional>

namespace brooksim {

class Sanitizer;
class Tracer;
namespace diff {
class Lockstep;
}

/// Exit statuses that are brooksim's and not the program's.
namespace exit_status {
inline constexpr int findings = 123;
inline constexpr int timed_out = 124;
inline constexpr int stopped = 125;
} // namespace exit_status

class Session {
public:
  /// Throws Error if the options contradict each other, or the engine cannot start.
  explicit Session(const Options& options);
  ~Session();

  Runtime& runtime() { return *runtime_; }

  /// Where interpreted host code is, for `--timeout` to name.
  std::atomic<const Location*>& host_position() { return host_position_; }

  /// Call once, however the program ends. Gives the tools' reports, saves what is to be saved, and
  /// returns the status to exit with, given the program's own.
  int finish(int program_status);

  /// Runs a whole program, reports any Error that stops it, and finishes.
  int conclude(const std::function<int()>& program);

private:
  Options options_;
  std::unique_ptr<Sanitizer> sanitizer_;
  std::unique_ptr<Tracer> tracer_;
  std::unique_ptr<Engine> engine_;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::unique_ptr<diff::Lockstep> lockstep_;
  std::atomic<const Location*> host_position_ = nullptr;
  std::unique_ptr<Watchdog> watchdog_;
  std::unique_ptr<Runtime> runtime_;
};

} // namespace brooksim
