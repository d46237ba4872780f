#include "sim/runtime/runtime.h"

#include "sim/runtime/invocation.h"

#include <fmt/format.h>

#include <cstdlib>

namespace brooksim {

void RuntimeOptions::read_environment() {
  permit_aliasing = std::getenv("BRT_PERMIT_READ_WRITE_ALIASING") != nullptr;
  disable_resize = std::getenv("BRT_DISABLE_STREAM_RESIZE") != nullptr;
  if (const char* size = std::getenv("BRT_ERROR_LOG_SIZE"))
    error_log_size = std::strtoul(size, nullptr, 10);
}

RuntimeState::RuntimeState(Device& device, const Profile& profile, RuntimeOptions options)
    : device(device), profile(profile), options(options), scratch(device.engine()) {
  for (unsigned card = 0; card < device.card_count(); ++card)
    pools.emplace_back(device, card);
}

void RuntimeState::refuse(const Failure& failure, const Diagnostic& diagnostic) {
  report_once(failure.log, diagnostic);
  notify(&RuntimeObserver::refused, RefusalEvent{failure.code, diagnostic});
}

void RuntimeState::report_once(std::string_view reason, const Diagnostic& diagnostic) {
  const bool has_place = diagnostic.location.file != nullptr;
  if (reported.emplace(diagnostic.location, has_place ? reason : diagnostic.message).second)
    report(diagnostic);
}

Runtime::Runtime(Device& device, const Profile& profile, RuntimeOptions options)
    : state_(std::make_unique<RuntimeState>(device, profile, options)) {}

Runtime::~Runtime() = default;

const Profile& Runtime::profile() const { return state_->profile; }

unsigned Runtime::card_count() const { return state_->pools.size(); }

void Runtime::read_environment() { state_->options.read_environment(); }

void Runtime::add_observer(RuntimeObserver& observer) {
  const std::scoped_lock lock(state_->device.mutex());
  state_->observers.push_back(&observer);
}

Stream Runtime::create(StreamInfo info) {
  const std::scoped_lock lock(state_->device.mutex());
  if (info.card >= card_count())
    throw Error(info.declaration, fmt::format("there is no card {}", info.card));
  return Stream(std::make_shared<StreamState>(
      StreamState{std::make_shared<Storage>(*state_, std::move(info))}));
}

LoadedKernel& Runtime::load(const typed::Kernel& kernel, const Profile& profile) {
  const std::scoped_lock lock(state_->device.mutex());
  return state_->kernels.emplace_back(kernel, profile);
}

void Runtime::call(LoadedKernel& kernel, const Call& call) {
  const std::scoped_lock lock(state_->device.mutex());
  invoke(*state_, kernel, call);
}

void Runtime::finish() {
  const std::scoped_lock lock(state_->device.mutex());
  for (ResourcePool& pool : state_->pools)
    if (pool.card().memory()) // What was freed has lain there longer than what is still alive.
      pool.drain();
}

} // namespace brooksim
