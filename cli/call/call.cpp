// `brooksim call`: plays the host program for one launch.

#include "cli/call/destinations.h"
#include "cli/call/output.h"
#include "cli/call/shader.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/standard_streams.h"
#include "session/session.h"
#include "sim/lower/brook/lower.h"
#include "sim/runtime/runtime_observer.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::cli {
namespace {

/// An error code alone does not tell whether the launch was refused: some are set and it runs.
struct LaunchWitness : Observer, RuntimeObserver {
  void after_launch(const LaunchEvent& /*event*/) override { ran = true; }
  void after_reduction(const ReductionEvent& /*event*/) override { ran = true; }
  /// Such a reduction writes its output, though no pass folds anything.
  void hit_quirk(Quirk quirk, Location /*site*/) override {
    ran = ran || quirk == Quirk::ReductionConstantOrder;
  }

  bool ran = false;
};

int launch(Runtime& runtime, const typed::Kernel& kernel, std::vector<PlannedArgument> plan,
           const LaunchWitness& witness, const Options& options) {
  std::vector<Stream> streams(plan.size());
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const typed::Variable& parameter = *plan[i].parameter;
    Contents& contents = plan[i].contents;
    if (parameter.role == typed::Role::Value) {
      arguments.emplace_back(ConstantArgument{contents.elements.data()});
    } else if (is_constant_array(kernel, i, runtime.profile())) {
      arguments.emplace_back(ArrayArgument{contents.elements.data()});
    } else {
      streams[i] = runtime.create(
          {plan[i].row.element, contents.shape, 0, parameter.name, parameter.location});
      if (!is_output(parameter))
        streams[i].read(std::exchange(contents.elements, {}).data(), parameter.location);
      arguments.emplace_back(&streams[i]);
    }
  }
  runtime.call(runtime.load(kernel), {.arguments = arguments});

  if (!witness.ran) {
    report(Error(kernel.location, fmt::format("kernel '{}' did not run", kernel.name),
                 kernel.is_reduction
                     ? "a reduction needs more elements in its input than in its output"
                     : ""));
    return exit_status::stopped;
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!is_output(*plan[i].parameter))
      continue;
    plan[i].contents.shape = streams[i].info().shape; // A `vout` has a new one.
    std::vector<std::byte> elements(streams[i].size_in_bytes());
    if (!elements.empty())
      streams[i].write(elements.data(), plan[i].parameter->location);
    deliver(plan[i], std::move(elements), options);
  }
  require_written(stdout);
  return 0;
}

} // namespace

int call(const RunRequest& request) {
  if (is_il_source(request.sources.front()))
    return call_shader(request);
  const Module module = load_kernel(request.sources.front(), *request.kernel, request.options);
  if (!report_all(module.diagnostics))
    return exit_status::stopped;
  const typed::Kernel& kernel =
      find_kernel(module, *request.kernel, "call",
                  fmt::format("`brooksim call {} KERNEL` shows what to give it",
                              shell_word(module.files.front()->path)));
  std::vector<PlannedArgument> plan =
      plan_call(module.files.front()->path, kernel, request.arguments);
  check_destinations(plan, request.options);

  LaunchWitness witness;
  Session session(request.options);
  session.device().add_observer(witness);
  session.runtime().add_observer(witness);
  return session.conclude(
      [&] { return launch(session.runtime(), kernel, std::move(plan), witness, request.options); });
}

} // namespace brooksim::cli
