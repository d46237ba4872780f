// The programs as C++ and as ISPC, each compiled to a module for each instruction set.
//
// A module has a C function for each program, whose first two parameters are a range of its items:
// rows, say. TBB shares the ranges among threads, as it does the tiles of `sim`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace brooksim::bench {

class Peer {
public:
  /// Throws Error if the build has no such module.
  explicit Peer(std::string name);
  Peer(Peer&&) noexcept;
  ~Peer();

  const std::string& name() const { return name_; }

  /// Runs all `count` items. A range starts at a multiple of `grain`, and has at least as many.
  template <class... Arguments>
  void run(const char* function, std::size_t count, int grain, Arguments... arguments) const {
    const auto entry = reinterpret_cast<void (*)(int, int, Arguments...)>(find(function));
    share(static_cast<int>(count), grain,
          [=](int first, int last) { entry(first, last, arguments...); });
  }

private:
  struct State;

  void* find(const char* function) const;
  void share(int count, int grain, const std::function<void(int, int)>& part) const;

  std::string name_;
  std::unique_ptr<State> state_;
};

/// The C++ that runs on any CPU, whose results the others are checked against.
const Peer& baseline_peer();

// Those that fit `cpu`, which is as for JitOptions.
Peer cpp_peer(const std::string& cpu);
/// Empty if ISPC was not found when the build was configured.
std::vector<Peer> ispc_peers(const std::string& cpu);

/// Runs `work`, whose peers then use so many threads.
void with_threads(unsigned threads, const std::function<void()>& work);

} // namespace brooksim::bench
