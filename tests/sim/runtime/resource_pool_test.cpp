#include "sim/device/host_engine.h"
#include "sim/runtime/resource_pool.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <random>

namespace brooksim {
namespace {

struct IdleEngine : HostEngine {
  std::string describe() const override { return "idle"; }
  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override {
    return std::make_unique<Buffer>(format, extent);
  }
  std::unique_ptr<Executable> compile(const core::Kernel&) override { return nullptr; }
  void launch(const Launch&) override {}
  void reduce(const Reduction&) override {}
};

TEST_CASE("of many freed buffers, a stream gets the first made of its shape and format") {
  IdleEngine engine;
  Device device(engine);
  ResourcePool pool(device, 0);
  const auto format = [](std::uint64_t kind) {
    return Numeric{kind % 2 == 0 ? Scalar::Float : Scalar::Int, 1};
  };
  const auto label = [](std::uint64_t kind) {
    return ResourceLabel{.shape = kind % 4 < 2 ? Shape{4} : Shape{4, 1}};
  };
  constexpr std::uint64_t count = 40'000;
  std::vector<Resource*> live(count);
  for (std::uint64_t i = 0; i < count; ++i)
    live[i] = pool.allocate(format(i), label(i));
  std::ranges::shuffle(live, std::mt19937(1));
  for (Resource* resource : live)
    pool.release(*resource);
  std::uint64_t wrong = 0;
  for (std::uint64_t i = 0; i < count; ++i)
    wrong += pool.recycle(format(i ^ 3), label(i ^ 3))->number != (i ^ 3);
  CHECK(wrong == 0);
  CHECK(pool.recycle(format(0), label(0)) == nullptr);
}

} // namespace
} // namespace brooksim
