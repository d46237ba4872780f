#include "sim/jit/workers.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>

namespace brooksim::jit {
namespace {

/// Several times what it takes to wake the other threads.
constexpr std::chrono::microseconds patience{40};

} // namespace

struct Workers::Pool {
  explicit Pool(unsigned threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads),
        arena(static_cast<int>(
            tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism))) {}

  tbb::global_control limit; ///< Without it, TBB would stop at one thread a core.
  tbb::task_arena arena;
  tbb::affinity_partitioner partitioner;
};

Workers::Workers(unsigned threads) : threads_(threads) {}
Workers::~Workers() = default;

unsigned Workers::threads() {
  if (threads_ == 0)
    threads_ = tbb::info::default_concurrency();
  return threads_;
}

void Workers::share(std::size_t count, const Jobs& jobs) {
  if (count <= 1 || threads() == 1)
    return jobs(0, count);
  if (!pool_)
    pool_ = std::make_unique<Pool>(threads());
  pool_->arena.execute([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, count),
        [&](const tbb::blocked_range<std::size_t>& part) { jobs(part.begin(), part.end()); },
        pool_->partitioner);
  });
}

void Workers::share_if_slow(std::size_t count, const Jobs& jobs) {
  if (count <= 1)
    return jobs(0, count);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::size_t done = 0;
  for (; done < count && std::chrono::steady_clock::now() < deadline; ++done)
    jobs(done, done + 1);
  share(count - done,
        [&](std::size_t first, std::size_t last) { jobs(done + first, done + last); });
}

} // namespace brooksim::jit
