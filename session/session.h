// One run of a program: the engine, device, runtime and tools that its options ask for.
#pragma once

#include "base/exit_status.h"
#include "session/options.h"
#include "tools/watchdog/watchdog.h"

#include <functional>

namespace brooksim {

class Sanitizer;
class Tracer;
namespace diff {
class Lockstep;
}
namespace explain {
class Explainer;
}
namespace profile {
class Profiler;
}

class Session {
public:
  /// Throws Error if the options contradict each other, or the engine cannot start.
  explicit Session(const Options& options);
  ~Session();

  const Options& options() const { return options_; }
  Device& device() { return *device_; }
  Runtime& runtime() { return *runtime_; }

  /// Null without `--explain`.
  explain::Explainer* explainer() { return explainer_.get(); }

  /// Null without `--profile`.
  profile::Profiler* profiler() { return profiler_.get(); }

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
  std::unique_ptr<explain::Explainer> explainer_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<profile::Profiler> profiler_;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::unique_ptr<diff::Lockstep> lockstep_;
  std::atomic<const Location*> host_position_ = nullptr;
  std::unique_ptr<Watchdog> watchdog_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Runtime> runtime_;
};

} // namespace brooksim
