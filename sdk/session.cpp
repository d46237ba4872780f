#include "sdk/session.h"

#include "interp/kernel/reference_engine.h"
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
  if (options.arithmetic == Arithmetic::Exact)
    return needing(EngineKind::Interp, "--arith exact", "interp");
  if (options.arithmetic == Arithmetic::Native)
    return needing(EngineKind::Gpu, "--arith native", "gpu");
  return options.engine.value_or(EngineKind::Sim);
}

std::unique_ptr<Engine> make_engine(const Options& options) {
  switch (engine_kind(options)) {
  case EngineKind::Sim: return make_jit_engine({.threads = options.threads});
  case EngineKind::Interp: return make_reference_engine(options.arithmetic);
  case EngineKind::Gpu: break;
  }
  throw Error("this build has no gpu engine");
}

} // namespace

Session::Session(const Options& options) : options_(options), engine_(make_engine(options)) {
  options_.runtime.read_environment();
  runtime_ = std::make_unique<Runtime>(*engine_, options_.profile, options_.runtime);
  for (const auto& observer : observers_)
    runtime_->add_observer(*observer);
  if (Watchdog::is_needed(options_.timeout)) {
    watchdog_ = std::make_unique<Watchdog>(options_.timeout, host_position_);
    runtime_->add_observer(*watchdog_);
  }
}

Session::~Session() = default;

int Session::finish(int program_status) {
  try {
    runtime_->finish();
  } catch (const Error& error) {
    report(error);
    return exit_status::stopped;
  }
  return program_status;
}

} // namespace brooksim
