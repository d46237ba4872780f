// The threads that run kernels.
#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace brooksim::jit {

/// The number of a job that is now the caller's to do, or nothing when it may stop.
using NextJob = std::function<std::optional<std::size_t>()>;

/// One thread's part: it sets up what it needs, then does jobs until there is none left.
using Work = std::function<void(const NextJob&)>;

/// Runs `count` jobs on the calling thread.
void run_in_order(std::size_t count, const Work& work);

class Workers {
public:
  /// 0 for one a core. No thread starts before it is needed.
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads();

  /// Runs `count` jobs in any order. Where it can, it gives each to the thread that had its number
  /// last time, whose cache may still hold the data.
  void share(std::size_t count, const Work& work);

  /// For work that looks too small to share. It starts on the calling thread, and is shared after
  /// all if it takes long.
  void share_if_slow(std::size_t count, const Work& work);

private:
  struct Pool;

  void share_range(std::size_t first, std::size_t last, const Work& work);

  unsigned threads_;
  std::unique_ptr<Pool> pool_;
};

} // namespace brooksim::jit
