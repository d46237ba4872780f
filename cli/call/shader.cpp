// A shader's names are dressed as the parameters of a kernel, so that their values are read as
// those of any call. IL has no types, so the user gives them: `i0:int2=1,2,3,4`.
#include "cli/call/shader.h"

#include "cli/call/destinations.h"
#include "cli/call/output.h"
#include "cli/load.h"
#include "cli/standard_streams.h"
#include "sdk/cal/error.h"
#include "sdk/cal/loaded_shader.h"

#include <fmt/format.h>

#include <charconv>

namespace brooksim::cli {
namespace {

/// The words of the command line, without the types and the number of groups.
struct ShaderArguments {
  std::vector<std::string> assignments;
  std::map<std::string, Numeric> types;
  std::optional<std::uint32_t> groups;
};

Numeric texel_type(const std::string& name) {
  for (unsigned scalar = 0; scalar <= static_cast<unsigned>(Scalar::Double); ++scalar)
    for (const unsigned width : {1, 2, 4})
      if (const Numeric type{static_cast<Scalar>(scalar), width};
          to_string(type) == name && size_of(type) <= global_cell_size)
        return type;
  throw Error(fmt::format("'{}' is not a type that a resource can have", name),
              "write a scalar or a vector of 2 or 4, such as float, int4 or double2");
}

ShaderArguments split_arguments(const std::vector<std::string>& words) {
  ShaderArguments result;
  for (std::string word : words) {
    const std::size_t equals = word.find('='), colon = word.find(':');
    if (word.starts_with("groups=")) {
      const char* end = word.data() + word.size();
      const auto [stop, error] = std::from_chars(&word[equals + 1], end, result.groups.emplace());
      if (error != std::errc() || stop != end)
        throw Error(fmt::format("'{}' does not give a whole number of groups", word));
      continue;
    }
    if (colon < equals && equals != std::string::npos) {
      result.types[word.substr(0, colon)] = texel_type(word.substr(colon + 1, equals - colon - 1));
      word.erase(colon, equals - colon);
    }
    result.assignments.push_back(std::move(word));
  }
  return result;
}

/// Whether the word gives `g` or a UAV contents to start with, and not just a shape or a file.
bool gives_contents(const ShaderArguments& arguments, const std::string& name) {
  for (const std::string& word : arguments.assignments)
    if (word.starts_with(name + '='))
      return !is_destination(word.substr(name.size() + 1));
  return false;
}

bool is_written(Binding binding) {
  return binding.kind != Binding::Kind::Input && binding.kind != Binding::Kind::Constant;
}

typed::Kernel as_kernel(std::span<const Binding> names, const ShaderArguments& arguments) {
  typed::Kernel kernel{.name = "main"};
  for (const Binding binding : names) {
    typed::Variable parameter{.name =
                                  binding.kind == Binding::Kind::Global ? "g" : to_string(binding)};
    const auto type = arguments.types.find(parameter.name);
    parameter.type = type != arguments.types.end() ? type->second : Numeric{Scalar::Float, 4};
    if (binding.kind == Binding::Kind::Input || binding.kind == Binding::Kind::Output) {
      parameter.role = is_written(binding) ? typed::Role::Output : typed::Role::Input;
      parameter.stream_brackets = true;
    } else {
      const bool starts_empty = is_written(binding) && !gives_contents(arguments, parameter.name);
      parameter.role = starts_empty ? typed::Role::Scatter : typed::Role::Gather;
      parameter.dimensions = {0};
    }
    kernel.parameters.push_back(std::make_unique<typed::Variable>(std::move(parameter)));
  }
  return kernel;
}

/// A pixel, or a thread, for each element of the first output.
cal::Grid grid_for(const il::Shader& shader, const Shape& output,
                   std::optional<std::uint32_t> groups) {
  if (!shader.is_compute && groups)
    throw Error("a pixel shader has no groups", "its domain is the shape of its first output");
  if (!shader.is_compute)
    return {.pixels = {.extent = output.extent()}};
  const std::uint64_t size = volume(shader.group_size);
  return {.groups = {groups.value_or(round_up(output.count(), size) / size), 1, 1}};
}

int run_once(cal::LoadedShader& shader, std::vector<PlannedArgument>& plan,
             std::optional<std::uint32_t> groups, Session& session) {
  std::deque<cal::Allocation> allocations;
  cal::BoundAllocations bound;
  std::vector<PlannedArgument*> outputs;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const typed::Variable& parameter = *plan[i].parameter;
    auto& [shape, elements] = plan[i].contents;
    if (shape.rank > 2)
      throw Error(fmt::format("'{}' is {}, but a resource has at most two dimensions",
                              parameter.name, to_string(shape)));
    const Numeric format = std::get<Numeric>(parameter.type);
    elements.resize(shape.count() * size_of(format));
    bound[shader.names()[i]] = &allocations.emplace_back(
        session.device(), cal::Allocation::Description{.name = parameter.name,
                                                       .format = {format},
                                                       .shape = shape,
                                                       .place = cal::Allocation::Place::Pinned,
                                                       .memory = elements.data()});
    if (is_written(shader.names()[i]))
      outputs.push_back(&plan[i]);
  }
  if (outputs.empty())
    throw Error("the shader has no output, no g[] and no UAV, so there is nothing to show");

  try {
    shader.run(bound, grid_for(shader.shader(), outputs.front()->contents.shape, groups));
  } catch (const cal::CallError& error) {
    throw Error(error.what());
  }
  for (const PlannedArgument* output : outputs)
    deliver(*output, output->contents.elements, session.options());
  require_written(stdout);
  return 0;
}

} // namespace

int call_shader(const RunRequest& request) {
  const il::Shader shader = load_shader(request.sources.front(), *request.kernel, request.options);
  if (!report_all(shader.diagnostics))
    return exit_status::stopped;
  const ShaderArguments arguments = split_arguments(request.arguments);
  const typed::Kernel kernel = as_kernel(il::declared_bindings(shader), arguments);
  std::vector<PlannedArgument> plan = plan_call(shader.source->path, kernel, arguments.assignments);
  check_destinations(plan, request.options);

  Session session(request.options);
  cal::LoadedShader loaded(shader, session);
  return session.conclude([&] { return run_once(loaded, plan, arguments.groups, session); });
}

} // namespace brooksim::cli
