#include "sdk/session.h"

#include "gpu/gpu_engine.h"
#include "inspect/diff/lockstep.h"
#include "inspect/diff/scrambler.h"
#include "inspect/explain/explain.h"
#include "interp/kernel/reference_engine.h"
#include "interp/kernel/trace.h"
#include "interp/sanitize/sanitizer.h"
#include "sim/jit/jit_engine.h"

namespace brooksim {
namespace {

/// The engine that was asked for, or else the one that the other options need.
EngineKind engine_kind(const Options& options) {
  const auto needing = [&](EngineKind kind, const std::string& option, const std::string& name) {
    if (options.engine.value_or(kind) != kind)
      throw Error(option + " works only on the " + name + " engine", "pass --engine " + name);
    return kind;
  };
  const bool is_watched = options.sanitize || options.trace;
  const std::string watcher = options.sanitize ? "--sanitize" : "--trace";
  if (is_watched && options.arithmetic == Arithmetic::Native)
    throw Error(watcher + " works only on the interp engine, which has no --arith native",
                "leave --arith out");
  if (is_watched)
    return needing(EngineKind::Interp, watcher, "interp");
  if (options.arithmetic == Arithmetic::Exact)
    return needing(EngineKind::Interp, "--arith exact", "interp");
  if (options.arithmetic == Arithmetic::Native)
    return needing(EngineKind::Gpu, "--arith native", "gpu");
  return options.engine.value_or(EngineKind::Sim);
}

std::unique_ptr<Engine> make_engine(const Options& options, std::vector<Probe*> probes) {
  switch (engine_kind(options)) {
  case EngineKind::Sim: return make_jit_engine({.threads = options.threads});
  case EngineKind::Interp: return make_reference_engine(options.arithmetic, std::move(probes));
  case EngineKind::Gpu: break;
  }
  return make_gpu_engine(options.device, options.arithmetic);
}

} // namespace

Session::Session(const Options& options) : options_(options) {
  std::vector<Probe*> probes;
  if (options.sanitize) {
    sanitizer_ = std::make_unique<Sanitizer>(options.ignored_problems);
    probes = sanitizer_->probes();
    options_.runtime.mark_hazards = true;
  }
  if (options.trace) {
    tracer_ = std::make_unique<Tracer>(*options.trace, options.json);
    probes.push_back(tracer_.get());
  }
  if (Watchdog::is_needed(options_.timeout)) {
    watchdog_ = std::make_unique<Watchdog>(options_.timeout, host_position_, [this] {
      if (sanitizer_)
        sanitizer_->report(options_.json);
    });
    probes.push_back(watchdog_.get());
  }
  if (const std::vector<std::string>& sides = options.diff.sides; sides.empty()) {
    engine_ = make_engine(options, std::move(probes));
  } else {
    engine_ = make_engine(for_side(options, sides[0]), std::move(probes));
    const Options second{.threads = options.threads, .device = options.device};
    lockstep_ = std::make_unique<diff::Lockstep>(
        *engine_, make_engine(for_side(second, sides[1]), {}), options.diff, options.json);
  }
  if (options.diff.scramble)
    observers_.push_back(std::make_unique<diff::Scrambler>(*engine_));

  if (options.explain)
    observers_.push_back(explain::make_observer(options.json));
  if (!options.dump.folder.empty())
    observers_.push_back(make_dumper(*engine_, options.dump));

  options_.runtime.read_environment();
  runtime_ = std::make_unique<Runtime>(*engine_, options_.profile, options_.runtime);
  for (const auto& observer : observers_)
    runtime_->add_observer(*observer);
  if (sanitizer_)
    sanitizer_->observe(*runtime_);
  if (tracer_)
    runtime_->add_observer(*tracer_);
  if (watchdog_)
    runtime_->add_observer(*watchdog_);
  if (lockstep_) // After the watchdog, which then blames the kernel for the second engine's time.
    runtime_->add_observer(*lockstep_);
}

Session::~Session() = default;

int Session::conclude(const std::function<int()>& program) {
  int status = exit_status::stopped;
  try {
    status = program();
  } catch (const RuntimeExit& exit) {
    status = exit.status;
  } catch (const Error& error) {
    report(error);
  }
  return finish(status);
}

int Session::finish(int program_status) {
  int status = program_status;
  try {
    runtime_->finish();
    if (lockstep_)
      status = lockstep_->finish(status);
  } catch (const Error& error) {
    report(error);
    status = exit_status::stopped;
  }
  if (sanitizer_) {
    sanitizer_->report(options_.json);
    if (sanitizer_->found_errors() && status != exit_status::stopped)
      status = exit_status::findings;
  }
  return status;
}

} // namespace brooksim
