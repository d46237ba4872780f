#include "cli/call/plan.h"

#include "cli/load.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace brooksim::cli {
namespace {

using typed::Role;

/// The shape that the declaration fixes: that of a constant, or of an array with sizes.
std::optional<Shape> declared_shape(const typed::Variable& parameter) {
  const auto& sizes = parameter.dimensions;
  if (parameter.role == Role::Value)
    return Shape{1};
  if (sizes.empty() || sizes.front() == 0)
    return std::nullopt;
  return Shape(std::vector(sizes.rbegin(), sizes.rend()));
}

class Planner {
public:
  Planner(const std::string& path, const typed::Kernel& kernel) : path_(path), kernel_(kernel) {}

  std::vector<PlannedArgument> plan(const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments)
      take(assignment);
    require_inputs();

    std::vector<PlannedArgument> arguments;
    arguments.reserve(kernel_.parameters.size());
    for (const auto& parameter : kernel_.parameters)
      arguments.push_back({parameter.get(), Row(parameter->stored_type())});
    // Those with a shape of their own come first, since they lend it to the rest.
    for (const bool borrows : {false, true})
      for (std::size_t i = 0; i < arguments.size(); ++i)
        try {
          if (borrows == borrows_shape(*arguments[i].parameter))
            fill(arguments[i], i + 1);
        } catch (const Error& error) {
          const typed::Variable& parameter = *arguments[i].parameter;
          Diagnostic diagnostic = error.diagnostic();
          diagnostic.notes.push_back(
              {parameter.location, fmt::format("in the value for '{}'", parameter.name)});
          throw Error(diagnostic);
        }
    return arguments;
  }

private:
  void take(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    if (equals == std::string::npos)
      refuse(fmt::format("'{}' is not of the form NAME=VALUE", assignment));
    if (std::ranges::count(kernel_.parameters, name, &typed::Variable::name) == 0)
      refuse(fmt::format("kernel '{}' has no parameter '{}'", kernel_.name, name));
    if (!values_.emplace(name, assignment.substr(equals + 1)).second)
      refuse(fmt::format("'{}' is given twice", name));
  }

  void require_inputs() const {
    std::vector<std::string> missing;
    for (const auto& parameter : kernel_.parameters)
      if (!is_output(*parameter) && !values_.contains(parameter->name))
        missing.push_back(parameter->name);
    if (!missing.empty())
      refuse(fmt::format("no value is given for {}", fmt::join(missing, ", ")));
  }

  std::string value(const typed::Variable& parameter) const {
    const auto given = values_.find(parameter.name);
    return given == values_.end() ? "" : given->second;
  }

  bool borrows_shape(const typed::Variable& parameter) const {
    return is_output(parameter) ? !parse_output(value(parameter)).shape
                                : lacks_shape(value(parameter));
  }

  void fill(PlannedArgument& argument, std::uint64_t seed) {
    const typed::Variable& parameter = *argument.parameter;
    const std::optional<Shape> declared = declared_shape(parameter);
    const std::optional<Shape> lent = stream_shape_ ? stream_shape_ : array_shape_;
    if (is_output(parameter)) {
      const Destination destination = parse_output(value(parameter));
      const auto shape = destination.shape                ? destination.shape
                         : parameter.role == Role::Reduce ? Shape{1}
                                                          : lent;
      if (!shape)
        throw Error(
            fmt::format("output '{}' needs a shape, since no input has one", parameter.name),
            fmt::format("add {0}=8x8 to print it, or {0}={0}.png:256x256", parameter.name));
      argument.contents.shape = *shape;
      argument.file = destination.file;
    } else {
      argument.contents =
          read_input(value(parameter), argument.row, declared ? declared : lent, seed);
    }

    const Shape& shape = argument.contents.shape;
    if (declared && declared->count() != shape.count())
      throw Error(fmt::format("'{}' takes {} {}, but is given {}", parameter.name,
                              declared->count(), argument.row.element.name, shape.count()));
    if (declared)
      argument.contents.shape = *declared;
    else if (auto& lender = parameter.dimensions.empty() ? stream_shape_ : array_shape_;
             !lender && parameter.role != Role::Reduce)
      lender = shape;
  }

  /// A command that runs: what was given, and something likely for the rest.
  std::string example() const {
    std::string command = "brooksim call " + shell_word(path_) + " " + kernel_.name;
    for (const auto& parameter : kernel_.parameters) {
      static constexpr std::array shapes{"8x8", "64", "8x8", "4x4x4", "2x2x2x2"};
      const std::string shape = shapes.at(parameter->dimensions.size());
      const std::string likely = parameter->role == Role::Value    ? "1"
                                 : parameter->role == Role::Reduce ? "-"
                                 : is_output(*parameter)           ? shape
                                 : declared_shape(*parameter)      ? "random"
                                                                   : "random:" + shape;
      command += " " + shell_word(parameter->name + "=" +
                                  (values_.contains(parameter->name) ? value(*parameter) : likely));
    }
    return command;
  }

  [[noreturn]] void refuse(std::string message) const {
    throw Error(Diagnostic{.message = std::move(message),
                           .hint = "try: " + example(),
                           .notes = {{{}, "the kernel is " + signature(kernel_)}}});
  }

  const std::string& path_;
  const typed::Kernel& kernel_;
  std::map<std::string, std::string> values_;
  std::optional<Shape> stream_shape_,
      array_shape_; ///< Of the first `<>` and the first `[]` with one.
};

} // namespace

bool is_output(const typed::Variable& parameter) {
  return parameter.role == Role::Output || parameter.role == Role::Scatter ||
         parameter.role == Role::Reduce;
}

std::vector<PlannedArgument> plan_call(const std::string& path, const typed::Kernel& kernel,
                                       const std::vector<std::string>& assignments) {
  return Planner(path, kernel).plan(assignments);
}

} // namespace brooksim::cli
