#include "sim/runtime/runtime.h"

#include "grammar/files.h"
#include "sim/runtime/invocation.h"
#include "sim/runtime/vram_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace brooksim {

void RuntimeOptions::read_environment() {
  permit_aliasing = std::getenv("BRT_PERMIT_READ_WRITE_ALIASING") != nullptr;
  disable_resize = std::getenv("BRT_DISABLE_STREAM_RESIZE") != nullptr;
  if (const char* size = std::getenv("BRT_ERROR_LOG_SIZE"))
    error_log_size = std::strtoul(size, nullptr, 10);
}

RuntimeState::RuntimeState(Engine& engine, const Profile& profile, RuntimeOptions settings)
    : engine(engine), profile(profile), options(std::move(settings)), scratch(engine) {
  if (!options.vram_file.empty()) {
    cards.emplace_back(engine, options.vram_size, load_vram(options.vram_file),
                       options.vram_places);
    vram_file = absolute(options.vram_file);
  } else if (!options.vram_places.empty()) {
    throw Error("--vram-place has no effect without --vram", "add --vram FILE");
  }
  while (cards.size() < std::max(options.cards, 1U))
    cards.emplace_back(engine, options.vram_size);
}

void RuntimeState::refuse(const Failure& failure, const Diagnostic& diagnostic) {
  report_once(failure.log, diagnostic);
  notify(&Observer::refused, RefusalEvent{failure.code, diagnostic});
}

void RuntimeState::report_once(std::string_view reason, const Diagnostic& diagnostic) {
  const bool has_place = diagnostic.location.file != nullptr;
  if (reported.emplace(diagnostic.location, has_place ? reason : diagnostic.message).second)
    report(diagnostic);
}

Runtime::Runtime(Engine& engine, const Profile& profile, RuntimeOptions options)
    : state_(std::make_unique<RuntimeState>(engine, profile, std::move(options))) {}

Runtime::~Runtime() = default;

const Profile& Runtime::profile() const { return state_->profile; }

const RuntimeOptions& Runtime::options() const { return state_->options; }

void Runtime::read_environment() { state_->options.read_environment(); }

void Runtime::add_observer(Observer& observer) {
  const std::scoped_lock lock(state_->mutex);
  state_->observers.push_back(&observer);
}

Stream Runtime::create(StreamInfo info) {
  const std::scoped_lock lock(state_->mutex);
  if (info.card >= state_->cards.size())
    throw Error(info.declaration, fmt::format("there is no card {}", info.card));
  return Stream(std::make_shared<StreamState>(
      StreamState{std::make_shared<Storage>(*state_, std::move(info))}));
}

LoadedKernel& Runtime::load(const typed::Kernel& kernel, const Profile& profile) {
  const std::scoped_lock lock(state_->mutex);
  return state_->kernels.emplace_back(kernel, profile);
}

void Runtime::call(LoadedKernel& kernel, const Call& call) {
  const std::scoped_lock lock(state_->mutex);
  invoke(*state_, kernel, call);
}

void Runtime::finish() {
  const std::scoped_lock lock(state_->mutex);
  state_->notify(&Observer::finished);
  if (!state_->vram_file.empty())
    write_file_atomically(state_->vram_file, encode_vram(state_->cards.front().settle()));
}

} // namespace brooksim
