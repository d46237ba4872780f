#include "tools/watchdog/watchdog.h"

#include "base/diagnostic.h"
#include "base/exit_status.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace brooksim {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds tick{0.05};
constexpr Seconds patience{2}; ///< A shorter run shows no progress.

constexpr std::uint64_t long_loop = 100; ///< One of fewer turns is hardly to blame.

bool has_terminal() { return isatty(STDERR_FILENO) != 0 && !reports_are_json(); }

} // namespace

bool Watchdog::is_needed(double timeout) { return timeout > 0 || has_terminal(); }

Watchdog::Watchdog(double timeout, const std::atomic<const Location*>& host_position,
                   std::function<void()> last_words)
    : timeout_(timeout), host_position_(host_position), last_words_(std::move(last_words)),
      thread_([this] { watch(); }) {}

Watchdog::~Watchdog() { Watchdog::finished(); }

void Watchdog::finished() {
  if (is_inherited())
    return;
  leave();
  std::unique_lock lock(mutex_);
  if (std::exchange(finished_, true))
    return;
  lock.unlock();
  wake_.notify_one();
  thread_.join();
}

void Watchdog::still_running(const Wavefront& wavefront, const OpenLoop& loop) {
  if (is_inherited())
    return;
  const std::scoped_lock lock(mutex_);
  if (running_) {
    running_->loop = loop;
    running_->instance = wavefront.positions[first_lane(wavefront.active)];
  }
}

void Watchdog::enter(const WorkEvent& event) {
  if (is_inherited())
    return;
  const std::scoped_lock lock(mutex_);
  running_ = {&event.kernel, event.site, event.call};
}

/// The progress line goes before the program can print again, so the two never mix.
void Watchdog::leave() {
  if (is_inherited())
    return;
  const std::scoped_lock lock(mutex_);
  running_.reset();
  if (std::exchange(progress_shown_, false))
    std::fputs("\33[K", stderr);
}

void Watchdog::watch() {
  const auto start = std::chrono::steady_clock::now();
  const bool shows_progress = has_terminal();
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, tick, [this] { return finished_; })) {
    const Seconds elapsed = std::chrono::steady_clock::now() - start;
    if (timeout_ > 0 && elapsed.count() >= timeout_)
      time_out();
    if (shows_progress && running_ && elapsed > patience) {
      // Drawn dim, after the cursor, which is then put back.
      const std::string line =
          fmt::format("\0337\33[2m[{:.0f} s, launch {}: {:.40}]\33[0m\33[K\0338", elapsed.count(),
                      running_->number, running_->kernel->name);
      std::fputs(line.c_str(), stderr);
      progress_shown_ = true;
    }
  }
}

/// A kernel cannot be asked to stop, so the process ends here, without unwinding.
void Watchdog::time_out() const {
  if (progress_shown_)
    std::fputs("\33[K", stderr);
  Diagnostic diagnostic{.message = fmt::format("timed out after {} s in ", timeout_)};
  if (running_) {
    diagnostic.location = running_->kernel->location;
    diagnostic.message += fmt::format("kernel '{}'", running_->kernel->name);
    if (const OpenLoop& loop = running_->loop; loop.iterations >= long_loop)
      diagnostic.notes.push_back(
          {loop.location, fmt::format("instance {} has gone round this loop {} times",
                                      to_string(running_->instance), loop.iterations)});
    if (running_->site.file)
      diagnostic.notes.push_back({running_->site, "launched here"});
  } else {
    if (const Location* position = host_position_.load())
      diagnostic.location = *position;
    diagnostic.message += "host code";
  }
  report(diagnostic);
  last_words_();
  if (!running_)
    std::quick_exit(exit_status::timed_out); // libbrook then finds where compiled host code was.
  std::_Exit(exit_status::timed_out);
}

} // namespace brooksim
