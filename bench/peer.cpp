#include "bench/peer.h"

#include "base/diagnostic.h"
#include "sim/jit/target.h"

#include <dlfcn.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <filesystem>
#include <utility>

namespace brooksim::bench {
namespace {

std::filesystem::path path_of(const std::string& module) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "peers" / (module + ".so");
}

} // namespace

struct Peer::State {
  void* module;
  tbb::affinity_partitioner partitioner; ///< A thread finds its part of the data in its cache.
};

Peer::Peer(std::string name) : name_(std::move(name)), state_(std::make_unique<State>()) {
  state_->module = dlopen(path_of(name_).c_str(), RTLD_NOW);
  if (!state_->module)
    throw Error(dlerror());
}

Peer::Peer(Peer&&) noexcept = default;
Peer::~Peer() = default;

void* Peer::find(const char* function) const {
  void* entry = dlsym(state_->module, function);
  if (!entry)
    throw Error(dlerror());
  return entry;
}

void Peer::share(int count, int grain, const std::function<void(int, int)>& part) const {
  using Range = tbb::blocked_range<int>;
  tbb::parallel_for(
      Range(0, (count + grain - 1) / grain),
      [&](const Range& range) {
        part(range.begin() * grain, std::min(range.end() * grain, count));
      },
      state_->partitioner);
}

const Peer& baseline_peer() {
  static const Peer peer("cpp-baseline");
  return peer;
}

Peer cpp_peer(const std::string& cpu) {
  const jit::VectorSet vectors = jit::find_target(cpu).vectors;
  return Peer(vectors == jit::VectorSet::Avx512 ? "cpp-avx512"
              : vectors == jit::VectorSet::Avx2 ? "cpp-avx2"
                                                : "cpp-baseline");
}

std::vector<Peer> ispc_peers(const std::string& cpu) {
  const jit::VectorSet vectors = jit::find_target(cpu).vectors;
  const std::string family = vectors == jit::VectorSet::Avx512 ? "ispc-avx512skx"
                             : vectors == jit::VectorSet::Avx2 ? "ispc-avx2"
                                                               : "none";
  std::vector<Peer> peers;
  for (const char* gang : {"-i32x8", "-i32x16"})
    if (exists(path_of(family + gang)))
      peers.emplace_back(family + gang);
  return peers;
}

void with_threads(unsigned threads, const std::function<void()>& work) {
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

} // namespace brooksim::bench
