// The threads that run kernels.
#pragma once

#include <functional>
#include <memory>

namespace brooksim::jit {

/// Runs the jobs numbered [first, last).
using Jobs = std::function<void(std::size_t first, std::size_t last)>;

class Workers {
public:
  /// 0 for one a core. No thread starts before it is needed.
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads();

  /// Runs `count` jobs in any order. Where it can, it gives each to the thread that had its number
  /// last time, whose cache may still hold the data.
  void share(std::size_t count, const Jobs& jobs);

  /// For work that looks too small to share. It starts on the calling thread, and is shared after
  /// all if it takes long.
  void share_if_slow(std::size_t count, const Jobs& jobs);

private:
  struct Pool;

  unsigned threads_;
  std::unique_ptr<Pool> pool_;
};

} // namespace brooksim::jit
