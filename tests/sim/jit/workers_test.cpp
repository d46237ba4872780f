// How jobs are dealt to threads.

#include "sim/jit/workers.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <atomic>
#include <semaphore>
#include <thread>

namespace brooksim::jit {
namespace {

using namespace std::chrono_literals;

Work work_of(const std::function<void(std::size_t)>& job) {
  return [job](const NextJob& next_job) {
    while (const auto number = next_job())
      job(*number);
  };
}

TEST_CASE("Every job runs once") {
  const unsigned threads = GENERATE(1, 2, 3, 16);
  const auto share = GENERATE(&Workers::share, &Workers::share_if_slow);
  Workers workers(threads);
  for (const std::size_t count : {0, 1, 2, 3, 15, 16, 17, 1000, 100'003, 5}) {
    CAPTURE(threads, count);
    std::vector<std::atomic<int>> runs(count);
    (workers.*share)(count, work_of([&](std::size_t number) {
                       if (number == 1) // Uneven work, and slow enough to be shared.
                         std::this_thread::sleep_for(1ms);
                       ++runs.at(number);
                     }));
    CHECK(std::ranges::all_of(runs, [](const std::atomic<int>& times) { return times == 1; }));
  }
}

TEST_CASE("A thread that is held up keeps no job but its current one") {
  constexpr std::size_t count = 1000;
  const std::size_t held = GENERATE(0, 499, 500, 777);
  std::atomic<std::size_t> others_left = count - 1;
  std::binary_semaphore others_done(0);
  bool was_overtaken = false;
  Workers(2).share(count, work_of([&](std::size_t number) {
                     if (number == held)
                       was_overtaken = others_done.try_acquire_for(60s);
                     else if (--others_left == 0)
                       others_done.release();
                   }));
  CHECK(was_overtaken);
}

TEST_CASE("A job's exception reaches the caller, and leaves no jobs behind") {
  Workers workers(4);
  CHECK_THROWS_AS(workers.share(1000, work_of([](std::size_t) { throw std::bad_alloc(); })),
                  std::bad_alloc);
  std::atomic<std::size_t> total = 0;
  workers.share(3, work_of([&](std::size_t number) { total += 1 + number; }));
  CHECK(total == 1 + 2 + 3);
}

} // namespace
} // namespace brooksim::jit
