// Whenever the interpreter hands over, each instance must run once, and in order, if a result could
// tell.
#include "sim/device/tiered_engine.h"

#include "interp/kernel/reference_engine.h"
#include "sim/device/forwarding_engine.h"
#include "tests/support/catch.h"

#include <thread>

namespace brooksim {
namespace {

using namespace std::chrono_literals;

struct Record {
  std::vector<Point> instances;
  std::vector<char> tiers; ///< By instance.
  std::string compiled;    ///< The tiers that have compiled the kernel.
};

/// Runs nothing, but notes what it was asked for.
class RecordingEngine : public ForwardingEngine {
public:
  RecordingEngine(Record& record, char tier, std::chrono::milliseconds launch_time)
      : ForwardingEngine(make_reference_engine()), record_(record), tier_(tier),
        launch_time_(launch_time) {}

  std::unique_ptr<Executable> compile(const core::Kernel& /*kernel*/) override {
    record_.compiled += tier_;
    return std::make_unique<Executable>();
  }

  void launch(const Launch& launch) override {
    const auto [origin, extent] = launch.domain;
    for (std::uint32_t z = 0; z < extent[2]; ++z)
      for (std::uint32_t y = 0; y < extent[1]; ++y)
        for (std::uint32_t x = 0; x < extent[0]; ++x)
          record_.instances.push_back({origin[0] + x, origin[1] + y, origin[2] + z});
    record_.tiers.resize(record_.instances.size(), tier_);
    std::this_thread::sleep_for(launch_time_);
  }

  void reduce(const Reduction& /*reduction*/) override {}

private:
  Record& record_;
  char tier_;
  std::chrono::milliseconds launch_time_;
};

/// How a kernel with two memories uses them.
enum class Use { Scatters, UpdatesInPlace, Copies };

Record run_tiered(const Box& domain, double compile_seconds,
                  std::chrono::milliseconds interpreter_time, std::uint32_t group_size = 0,
                  Use use = Use::Scatters) {
  Record record;
  const auto engine =
      make_tiered_engine(std::make_unique<RecordingEngine>(record, 'f', 0ms),
                         std::make_unique<RecordingEngine>(record, 'i', interpreter_time),
                         [&](const core::Kernel&) { return compile_seconds; });
  core::Kernel kernel;
  kernel.group_size = group_size;
  kernel.memories = {
      {.access = core::Access::Input},
      {.access = use == Use::Scatters ? core::Access::Scatter : core::Access::Output}};
  const auto from = engine->allocate({Scalar::Float}, {1, 1, 1});
  const auto to = engine->allocate({Scalar::Float}, {1, 1, 1});
  const std::array buffers{from.get(), use == Use::UpdatesInPlace ? from.get() : to.get()};
  engine->launch({engine->compile(kernel).get(), buffers, {}, domain});

  Record whole;
  RecordingEngine(whole, 'f', 0ms).launch({nullptr, {}, {}, domain});
  const auto repeated = use == Use::Copies ? std::ranges::count(record.tiers, 'i') : 0;
  CHECK(std::vector(record.instances.begin() + repeated, record.instances.end()) ==
        whole.instances);
  return record;
}

TEST_CASE("A kernel that is quick to compile, or has groups, is never interpreted") {
  CHECK(run_tiered({.extent = {9, 9, 1}}, 0.01, 0ms).compiled == "f");
  CHECK(run_tiered({.extent = {128, 1, 1}}, 1e6, 0ms, 64).compiled == "f");
}

TEST_CASE("A launch that ends sooner than a compile would is never compiled") {
  const Extent extent = GENERATE(Extent{1, 1, 1}, Extent{1000, 1, 1}, Extent{1, 700, 1},
                                 Extent{37, 5, 9}, Extent{3, 2, 90});
  CHECK(run_tiered({{5, 6, 7}, extent}, 1e6, 0ms).compiled == "i");
}

TEST_CASE("The fast engine takes over a launch that the interpreter would be slow to end") {
  const Extent extent = GENERATE(Extent{5000, 1, 1}, Extent{37, 25, 9});
  const Use use = GENERATE(Use::Scatters, Use::UpdatesInPlace, Use::Copies);
  const Record record = run_tiered({{5, 6, 7}, extent}, 0.2, 20ms, 0, use);
  CHECK(record.compiled == "if");
  CHECK(record.tiers.front() == 'i');
  CHECK(record.tiers.back() == 'f');
}

} // namespace
} // namespace brooksim
