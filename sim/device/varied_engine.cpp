#include "sim/device/varied_engine.h"

#include "sim/chip/varied.h"
#include "sim/device/forwarding_engine.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class VariedEngine : public ForwardingEngine {
public:
  VariedEngine(std::unique_ptr<Engine> engine, std::uint32_t seed)
      : ForwardingEngine(std::move(engine)), seed_(seed) {}

  std::string describe() const override {
    return fmt::format("{}, arithmetic varied by seed {}", inner_->describe(), seed_);
  }

  std::unique_ptr<Executable> compile(const core::Kernel& kernel) override {
    auto result = std::make_unique<Varied>();
    result->kernel = vary_arithmetic(kernel, seed_).kernel;
    result->executable = inner_->compile(result->kernel);
    return result;
  }

  void launch(const Launch& launch) override { inner_->launch(unwrapped(launch)); }
  void reduce(const Reduction& reduction) override { inner_->reduce(unwrapped(reduction)); }

private:
  struct Varied : Executable {
    core::Kernel kernel;
    std::unique_ptr<Executable> executable;
  };

  template <class Work>
  static Work unwrapped(Work work) {
    work.executable = static_cast<Varied*>(work.executable)->executable.get();
    return work;
  }

  std::uint32_t seed_;
};

} // namespace

std::unique_ptr<Engine> make_varied_engine(std::unique_ptr<Engine> engine, std::uint32_t seed) {
  return std::make_unique<VariedEngine>(std::move(engine), seed);
}

} // namespace brooksim
