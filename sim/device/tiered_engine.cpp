// Nothing tells beforehand how long a launch will take, so the interpreter runs it in growing
// slices, in row-major order, and the fast engine takes over when the rest looks too long.
#include "sim/device/tiered_engine.h"

#include "sim/device/forwarding_engine.h"

#include <algorithm>
#include <chrono>

namespace brooksim {
namespace {

/// A compile that is shorter is not noticed, and its result is kept for later runs.
constexpr double seconds_worth_avoiding = 0.15;

/// The largest box that holds the instances from `first` on, in order, and none from `last` on.
Box box_from(const Box& domain, std::uint64_t first, std::uint64_t last) {
  Box box{domain.origin};
  std::uint64_t step = 1; // Instances from one place on the axis to the next.
  bool is_open = true;    // The box spans all lower axes.
  for (unsigned axis = 0; axis < 3; step *= domain.extent[axis++]) {
    const std::uint64_t place = first / step % domain.extent[axis];
    box.origin[axis] += place;
    if (is_open)
      box.extent[axis] =
          std::max<std::uint64_t>(std::min(domain.extent[axis] - place, (last - first) / step), 1);
    is_open = is_open && box.extent[axis] == domain.extent[axis];
  }
  return box;
}

/// Whether running an instance a second time changes nothing.
bool can_repeat(const core::Kernel& kernel, const Launch& launch) {
  return std::ranges::count(kernel.memories, core::Access::Scatter, &core::MemoryInfo::access) ==
             0 &&
         !updates_in_place(kernel, launch);
}

class TieredEngine : public ForwardingEngine {
public:
  TieredEngine(std::unique_ptr<Engine> fast, std::unique_ptr<Engine> interpreter,
               CompileTime compile_time)
      : ForwardingEngine(std::move(fast)), interpreter_(std::move(interpreter)),
        compile_time_(std::move(compile_time)) {}

  std::unique_ptr<Executable> compile(const core::Kernel& kernel) override {
    auto result = std::make_unique<Tiers>(kernel);
    // Neither groups nor the passes of a reduction can be cut into slices.
    if (const double seconds = compile_time_(kernel);
        seconds >= seconds_worth_avoiding && kernel.group_size == 0 && !kernel.is_reduction) {
      result->interpreted = interpreter_->compile(kernel);
      result->budget = result->left = seconds;
    }
    return result;
  }

  void launch(const Launch& launch) override {
    auto& tiers = static_cast<Tiers&>(*launch.executable);
    if (tiers.interpreted) {
      const std::uint64_t done = interpret(tiers, launch), count = volume(launch.domain.extent);
      // The whole launch is what later ones will be, so one compile serves them all.
      if (done < count)
        run(*inner_, compiled(tiers), launch, can_repeat(tiers.kernel, launch) ? 0 : done, count);
      return;
    }
    Launch whole = launch;
    whole.executable = &compiled(tiers);
    inner_->launch(whole);
  }

  void reduce(const Reduction& reduction) override {
    Reduction whole = reduction;
    whole.executable = &compiled(static_cast<Tiers&>(*reduction.executable));
    inner_->reduce(whole);
  }

private:
  struct Tiers : Executable {
    explicit Tiers(const core::Kernel& kernel) : kernel(kernel) {}

    const core::Kernel& kernel;
    std::unique_ptr<Executable> interpreted; ///< Null once the interpreter's time is up.
    std::unique_ptr<Executable> compiled;
    double budget = 0, left = 0; ///< Of that time, in seconds.
  };

  Executable& compiled(Tiers& tiers) {
    if (!tiers.compiled)
      tiers.compiled = inner_->compile(tiers.kernel);
    return *tiers.compiled;
  }

  /// Runs the instances in [first, last).
  static void run(Engine& engine, Executable& executable, const Launch& launch, std::uint64_t first,
                  std::uint64_t last) {
    Launch part = launch;
    part.executable = &executable;
    for (; first < last; first += volume(part.domain.extent)) {
      part.domain = box_from(launch.domain, first, last);
      engine.launch(part);
    }
  }

  /// Returns how many instances it has run.
  std::uint64_t interpret(Tiers& tiers, const Launch& launch) {
    const std::uint64_t count = volume(launch.domain.extent);
    std::uint64_t done = 0;
    for (std::uint64_t slice = core::max_wavefront_size; done < count && tiers.interpreted;
         slice *= 3) {
      const auto start = std::chrono::steady_clock::now();
      const std::uint64_t end = std::min(count, done + slice);
      run(*interpreter_, *tiers.interpreted, launch, done, end);
      const double seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      done = end;
      tiers.left -= seconds;
      // A short slice is mostly the interpreter's setting up, and foretells little.
      const double rest = seconds < tiers.budget / 20 ? 0 : seconds / slice * (count - done);
      if (rest > tiers.left)
        tiers.interpreted.reset();
    }
    return done;
  }

  const std::unique_ptr<Engine> interpreter_;
  const CompileTime compile_time_;
};

} // namespace

std::unique_ptr<Engine> make_tiered_engine(std::unique_ptr<Engine> fast,
                                           std::unique_ptr<Engine> interpreter,
                                           CompileTime compile_time) {
  return std::make_unique<TieredEngine>(std::move(fast), std::move(interpreter),
                                        std::move(compile_time));
}

} // namespace brooksim
