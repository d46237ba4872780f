// The frame of a launched kernel: constants and inputs come in, the body runs, outputs go out.
// lowering/ does the body.

#include "sim/model/lower.h"

#include "sim/model/lowering/body.h"

#include <algorithm>

namespace brooksim {
namespace {

using namespace lowering;
using core::Access;
using typed::Role;

class Frame {
public:
  Frame(const typed::Kernel& source, Context& context)
      : source_(source), context_(context), builder_(context.builder), body_(context) {}

  void lower() {
    for (const ResizedInput& input : context_.variant.resized_inputs)
      resized_[input.parameter] = resized_coordinates(builder_, input);
    if (source_.is_reduction)
      reduction_streams();
    for (std::size_t i = 0; i < source_.parameters.size(); ++i) {
      builder_.location = source_.parameters[i]->location;
      if (source_.parameters[i]->role == Role::Value)
        constant(*source_.parameters[i]);
      else if (!source_.is_reduction)
        stream(i);
    }
    body_.run(source_);
    for (const auto& [parameter, array, variables] : outputs_) {
      builder_.location = parameter->location;
      write(builder_, whole(Element{&array, {}}, parameter->type), read(builder_, variables));
    }
  }

private:
  using Coordinates = std::vector<core::Value>;

  struct Output {
    const typed::Variable* parameter;
    Array array;
    Place variables;
  };

  void constant(const typed::Variable& parameter) {
    Numbers value;
    for (const Leaf& leaf : leaves(parameter.type))
      for (unsigned component = 0; component < leaf.type.width; ++component)
        value.push_back({builder_.add_constant(core::kind_of(leaf.type.scalar)), leaf.type.scalar});
    write(builder_, body_.declare(parameter), value);
  }

  void stream(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    if (parameter.role == Role::Input) {
      input(position);
    } else if (parameter.role == Role::Output) {
      output(position, body_.declare(parameter));
    } else {
      Array array =
          memories(position, parameter.role == Role::Gather ? Access::Gather : Access::Scatter);
      if (std::ranges::count(context_.variant.constant_arrays, position) > 0)
        array.constant_dimensions = parameter.dimensions;
      body_.bind(parameter, std::move(array));
    }
  }

  void reduction_streams() {
    const auto position_of = [&](Role role) {
      return std::ranges::find(source_.parameters, role, &typed::Variable::role) -
             source_.parameters.begin();
    };
    const Place accumulator = input(position_of(Role::Reduce));
    input(position_of(Role::Input));
    output(position_of(Role::Reduce), accumulator);
  }

  Place input(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    const Array array =
        memories(position, resized_.contains(position) ? Access::Gather : Access::Input);
    const Element element{&array,
                          array.access == Access::Gather ? resized_[position] : Coordinates{}};
    builder_.location = parameter.location;
    Place variables = body_.declare(parameter);
    write(builder_, variables, read(builder_, whole(element, parameter.type)));
    return variables;
  }

  void output(std::size_t position, const Place& variables) {
    outputs_.push_back(
        {source_.parameters[position].get(), memories(position, Access::Output), variables});
  }

  Array memories(std::size_t position, Access access) {
    const typed::Variable& parameter = *source_.parameters[position];
    Array array{access};
    for (const Leaf& leaf : leaves(parameter.type))
      array.leaves.push_back(
          builder_.add_memory({parameter.name + leaf.path, access, leaf.type, position,
                               array.leaves.size(), 0, resized_.contains(position)}));
    return array;
  }

  const typed::Kernel& source_;
  Context& context_;
  core::Builder& builder_;
  BodyLowering body_;
  std::vector<Output> outputs_;
  std::map<std::size_t, Coordinates> resized_; ///< By parameter.
};

} // namespace

core::Kernel lower(const typed::Kernel& kernel, const Profile& profile, const Variant& variant) {
  core::Kernel result{.name = kernel.name,
                      .location = kernel.location,
                      .is_reduction = kernel.is_reduction,
                      .group_size = kernel.group_size};
  Context context{core::Builder(result), profile, variant};
  Frame(kernel, context).lower();
  return result;
}

bool is_constant_array(const typed::Kernel& kernel, std::size_t parameter, const Profile& profile) {
  const typed::Variable& array = *kernel.parameters[parameter];
  if (!profile.constant_arrays || array.role != Role::Gather)
    return false;
  std::uint64_t elements = 1;
  for (const std::uint32_t size : array.dimensions)
    elements = std::min<std::uint64_t>(elements * size, limits::constant_array_elements + 1);
  const auto earlier_arrays = std::ranges::count(std::span(kernel.parameters).first(parameter),
                                                 Role::Gather, &typed::Variable::role);
  return elements > 0 && elements <= limits::constant_array_elements &&
         earlier_arrays < limits::constant_arrays;
}

} // namespace brooksim
