// `brooksim call`: plays the host program for one launch.

#include "cli/call/plan.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "inspect/stream_file.h"
#include "sdk/session.h"
#include "sim/model/lower.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <utility>

namespace brooksim::cli {
namespace {

/// An error code alone does not tell whether the launch was refused: some are set and it runs.
struct LaunchWitness : Observer {
  void after_launch(const LaunchEvent& /*event*/) override { ran = true; }
  void after_reduction(const ReductionEvent& /*event*/) override { ran = true; }

  bool ran = false;
};

/// A row of the stream to a line, a vector in parentheses, and a blank line between planes.
void print_text(const PlannedArgument& output, const NumberArray& numbers) {
  const Shape& shape = output.contents.shape;
  const std::size_t width = output.row.columns.size();
  fmt::print("{}: {} {}\n", output.parameter->name, output.row.element.name, to_string(shape));
  for (std::size_t element = 0; element < shape.count(); ++element) {
    std::vector<std::string> parts(width);
    for (std::size_t i = 0; i < width; ++i)
      parts[i] = number_text(output.row.columns[i].scalar, numbers.at(element * width + i));
    const std::size_t done = element + 1;
    const bool ends_plane =
        done % (std::size_t{shape.sizes[0]} * shape.sizes[1]) == 0 && done < shape.count();
    fmt::print("{}{}", width == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", ")),
               ends_plane                   ? "\n\n"
               : done % shape.sizes[0] == 0 ? "\n"
                                            : " ");
  }
}

/// Every string here is an identifier or a number's text, so none needs escaping.
void print_json(const PlannedArgument& output, const NumberArray& numbers) {
  fmt::print(
      R"({{"format":"brooksim-output","version":1,"name":"{}","type":"{}","axes":[{}],"values":[)",
      output.parameter->name, output.row.element.name, fmt::join(numbers.axes, ","));
  for (std::size_t i = 0; i < numbers.count(); ++i)
    fmt::print("{0}{1}{2}{1}", i == 0 ? "" : ",", std::isfinite(numbers.at(i)) ? "" : "\"",
               number_text(numbers.scalar, numbers.at(i)));
  fmt::print("]}}\n");
}

void deliver(const PlannedArgument& output, const Stream& stream, bool json) {
  std::vector<std::byte> elements(stream.size_in_bytes());
  stream.write(elements.data(), output.parameter->location);
  const NumberArray numbers = output.row.unpack(std::move(elements), output.contents.shape);
  if (!output.file.empty())
    save_stream(output.file, numbers, output.row.columns.size());
  else if (json)
    print_json(output, numbers);
  else
    print_text(output, numbers);
}

int launch(Runtime& runtime, const typed::Kernel& kernel, std::vector<PlannedArgument> plan,
           const LaunchWitness& witness, bool json) {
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
  for (std::size_t i = 0; i < plan.size(); ++i)
    if (is_output(*plan[i].parameter))
      deliver(plan[i], streams[i], json);
  if (std::fflush(stdout) != 0)
    throw Error(fmt::format("cannot print the outputs: {}", std::strerror(errno)));
  return 0;
}

} // namespace

int call(const Invocation& invocation) {
  const Module module = load_module(invocation.sources.front(), invocation.options);
  if (!report_all(module.diagnostics))
    return exit_status::stopped;
  const typed::Kernel& kernel = find_kernel(module, *invocation.kernel);
  std::vector<PlannedArgument> plan = plan_call(module, kernel, invocation.arguments);

  LaunchWitness witness;
  Session session(invocation.options);
  session.runtime().add_observer(witness);
  return session.conclude([&] {
    return launch(session.runtime(), kernel, std::move(plan), witness, invocation.options.json);
  });
}

} // namespace brooksim::cli
