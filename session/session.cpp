#include "session/session.h"

#include "gpu/gpu_engine.h"
#include "interp/kernel/reference_engine.h"
#include "sim/device/tiered_engine.h"
#include "sim/device/varied_engine.h"
#include "sim/jit/jit_engine.h"
#include "tools/diff/lockstep.h"
#include "tools/diff/scrambler.h"
#include "tools/explain/explain.h"
#include "tools/profile/profiler.h"
#include "tools/sanitize/sanitizer.h"
#include "tools/trace/trace.h"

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
  const EngineKind kind = engine_kind(options);
  const bool is_varied = options.arithmetic == Arithmetic::Varied;
  const Arithmetic own = is_varied ? Arithmetic::R700 : options.arithmetic;
  std::unique_ptr<Engine> engine =
      kind == EngineKind::Sim
          ? make_tiered_engine(make_jit_engine({.threads = options.threads, .cpu = options.cpu}),
                               make_reference_engine(), jit_compile_time)
      : kind == EngineKind::Interp ? make_reference_engine(own, std::move(probes))
                                   : make_gpu_engine(options.device, own);
  return is_varied ? make_varied_engine(std::move(engine), options.seed) : std::move(engine);
}

} // namespace

Session::Session(const Options& options) : options_(options) {
  if (options.json)
    switch_reports_to_json();
  std::vector<Probe*> probes;
  if (options.sanitize) {
    sanitizer_ = std::make_unique<Sanitizer>(options.problems);
    probes = sanitizer_->probes();
    options_.runtime.mark_hazards = true;
  }
  if (options.trace) {
    tracer_ = std::make_unique<Tracer>(*options.trace, options.trace_filter,
                                       TraceStyle{options.json, options.hex});
    probes.push_back(tracer_.get());
  } else if (options.trace_filter != TraceFilter{}) {
    throw Error("--trace-lines, --trace-launches and --trace-vars only narrow a trace",
                "add --trace KERNEL@X,Y");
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
    const Options second{.seed = options.seed,
                         .cpu = options.cpu,
                         .threads = options.threads,
                         .device = options.device};
    lockstep_ =
        std::make_unique<diff::Lockstep>(*engine_, make_engine(for_side(second, sides[1]), {}),
                                         options.diff, options.seed, options.json);
  }
  if (options.diff.scramble)
    observers_.push_back(std::make_unique<diff::Scrambler>(*engine_));

  if (options.explain)
    explainer_ = std::make_unique<explain::Explainer>(options.json);
  if (options.profiles)
    profiler_ = std::make_unique<profile::Profiler>(*engine_, options.profile.chip);
  if (!options.dump.folder.empty())
    observers_.push_back(make_dumper(*engine_, options.dump));

  device_ = std::make_unique<Device>(*engine_, options.cards);
  for (const auto& observer : observers_)
    device_->add_observer(*observer);
  if (sanitizer_)
    sanitizer_->observe(*device_);
  // The watchdog comes before the lockstep, and so blames the kernel for the second engine's time.
  for (Observer* observer : std::initializer_list<Observer*>{
           explainer_.get(), profiler_.get(), tracer_.get(), watchdog_.get(), lockstep_.get()})
    if (observer)
      device_->add_observer(*observer);

  options_.runtime.read_environment();
  runtime_ = std::make_unique<Runtime>(*device_, options_.profile, options_.runtime);
  if (explainer_)
    runtime_->add_observer(*explainer_);
  if (profiler_)
    runtime_->add_observer(*profiler_);
  if (sanitizer_)
    sanitizer_->observe(*runtime_);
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
    device_->finish();
    if (lockstep_)
      status = lockstep_->finish(status);
  } catch (const Error& error) {
    report(error);
    status = exit_status::stopped;
  }
  if (profiler_)
    profiler_->report(options_.json);
  if (sanitizer_) {
    sanitizer_->report(options_.json);
    if (!options_.json && status != exit_status::stopped)
      sanitizer_->report_if_clean();
    if (sanitizer_->found_errors() && status != exit_status::stopped)
      status = exit_status::findings;
  }
  const bool has_reports = sanitizer_ || tracer_ || lockstep_ || explainer_ || profiler_;
  if (has_reports && status == 0 && std::ferror(stderr))
    status = exit_status::stopped; // They are lost, and there is nowhere to say so.
  return status;
}

} // namespace brooksim
