// TBB lends the threads, but its partitioners do not deal the jobs. They cannot take back a chunk
// that a thread has begun, so at the end of a launch most threads would wait for the slowest.

#include "sim/jit/workers.h"

#include "sim/jit/calling.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <span>
#include <vector>

namespace brooksim::jit {
namespace {

/// An estimate: a few times what it takes to wake the other threads.
constexpr std::chrono::microseconds patience{40};

/// The consecutive jobs that one thread has yet to begin. Other threads may take from their end.
class alignas(2 * cache_line) Share { // Processors fetch lines in pairs.
public:
  /// Only while the share is empty.
  void assign(std::uint32_t first, std::uint32_t last) { jobs_.store({first, last}, relaxed); }

  std::optional<std::size_t> take_first() {
    for (Jobs jobs = jobs_.load(relaxed); jobs.first != jobs.last;)
      if (jobs_.compare_exchange_weak(jobs, {jobs.first + 1, jobs.last}, relaxed))
        return jobs.first;
    return std::nullopt;
  }

  /// Moves the later half of the victim's jobs to this empty share, and takes the first of them.
  std::optional<std::size_t> steal_from(Share& victim) {
    for (Jobs jobs = victim.jobs_.load(relaxed); jobs.first != jobs.last;) {
      const std::uint32_t middle = std::midpoint(jobs.first, jobs.last);
      if (victim.jobs_.compare_exchange_weak(jobs, {jobs.first, middle}, relaxed)) {
        assign(middle + 1, jobs.last);
        return middle;
      }
    }
    return std::nullopt;
  }

private:
  /// A launch has at most as many jobs as a stream has elements, so 32 bits number them.
  struct alignas(std::uint64_t) Jobs {
    std::uint32_t first, last;
  };

  /// Jobs pass nothing to each other, and TBB orders them with what comes before and after.
  static constexpr auto relaxed = std::memory_order_relaxed;

  std::atomic<Jobs> jobs_;
};

std::optional<std::size_t> next_job(std::span<Share> shares, std::size_t own) {
  std::optional<std::size_t> job = shares[own].take_first();
  for (std::size_t distance = 1; !job && distance < shares.size(); ++distance)
    job = shares[own].steal_from(shares[(own + distance) % shares.size()]);
  return job;
}

void run_range(std::size_t first, std::size_t last, const Work& work) {
  work([&] { return first < last ? std::optional(first++) : std::nullopt; });
}

} // namespace

void run_in_order(std::size_t count, const Work& work) { run_range(0, count, work); }

struct Workers::Pool {
  explicit Pool(unsigned threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads),
        arena(static_cast<int>(
            tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism))),
        shares(arena.max_concurrency()) {}

  tbb::global_control limit; ///< Without it, TBB would stop at one thread a core.
  tbb::task_arena arena;
  std::vector<Share> shares;
  pid_t process = getpid();
};

Workers::Workers(unsigned threads) : threads_(threads) {}
Workers::~Workers() = default;

unsigned Workers::threads() {
  if (threads_ == 0)
    threads_ = tbb::info::default_concurrency();
  return threads_;
}

void Workers::share(std::size_t count, const Work& work) { share_range(0, count, work); }

void Workers::share_if_slow(std::size_t count, const Work& work) {
  if (count <= 1)
    return run_in_order(count, work);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::size_t done = 0;
  work([&] {
    const bool goes_on = done < count && std::chrono::steady_clock::now() < deadline;
    return goes_on ? std::optional(done++) : std::nullopt;
  });
  if (done < count)
    share_range(done, count, work);
}

void Workers::share_range(std::size_t first, std::size_t last, const Work& work) {
  const std::size_t count = last - first;
  if (count <= 1 || threads() == 1)
    return run_range(first, last, work);
  if (!pool_)
    pool_ = std::make_unique<Pool>(threads());
  if (pool_->process != getpid()) // A fork keeps none of the threads, but any lock that they held.
    return run_range(first, last, work);

  const auto shares = std::span(pool_->shares).first(std::min(count, pool_->shares.size()));
  for (std::size_t i = 0; i < shares.size(); ++i)
    shares[i].assign(first + count * i / shares.size(), first + count * (i + 1) / shares.size());
  const auto serve = [&](std::size_t own) { work([&] { return next_job(shares, own); }); };
  // This partitioner gives each number to the same thread every time.
  pool_->arena.execute(
      [&] { tbb::parallel_for(std::size_t{0}, shares.size(), serve, tbb::static_partitioner()); });
}

} // namespace brooksim::jit
