// brcc numbers each kind of binding in the order of the parameters, and then adds what the shader's
// own addressing needs.
#include "sim/lower/brook/bindings.h"

#include "sim/lower/brook/lower.h"

#include <algorithm>
#include <numeric>

namespace brooksim {
namespace {

class ShaderBinder {
public:
  ShaderBinder(const typed::Kernel& kernel, const Profile& profile, const Technique& technique)
      : kernel_(kernel), profile_(profile), technique_(technique) {
    for (std::size_t position = 0; position < kernel.parameters.size(); ++position)
      if (kernel.parameters[position]->role == typed::Role::Scatter)
        scatter_ = position;
  }

  Bindings bind() && {
    result_.arrays = technique_.constant_arrays;
    for (std::size_t position = 0; position < kernel_.parameters.size(); ++position)
      if (std::ranges::count(result_.arrays, position) == 0)
        add_parameter(position);
    if (scatter_ && kernel_.parameters[*scatter_]->dimensions.size() == 2)
      result_.constants.push_back({Contents::Pitch, scatter_});
    add_shapes(std::nullopt);
    return std::move(result_);
  }

private:
  using Contents = BoundConstant::Contents;

  void add_parameter(std::size_t position) {
    const typed::Variable& parameter = *kernel_.parameters[position];
    const std::size_t leaf_count = leaves(parameter.type).size();
    for (std::size_t leaf = 0; leaf < leaf_count; ++leaf)
      add_leaf(parameter.role, position, leaf);

    const bool is_input = parameter.role == typed::Role::Input;
    if (is_input && kernel_.is_reduction && profile_.sdk.reduction_factor_is_constant)
      result_.constants.push_back({Contents::ReductionFactor, position});
    // Other inputs have the shape of the output, and are read at its position.
    if (parameter.role == typed::Role::Gather || (is_input && (scatter_ || kernel_.is_reduction)))
      add_shapes(position);
  }

  void add_leaf(typed::Role role, std::size_t position, std::size_t leaf) {
    using enum typed::Role;
    switch (role) {
    case Value: result_.constants.push_back({Contents::Value, position, leaf}); break;
    case Input:
    case Gather:
      result_.streams.push_back({position, leaf, {Binding::Kind::Input, inputs_++}});
      break;
    case Scatter: result_.streams.push_back({position, leaf, {Binding::Kind::Global}}); break;
    case Reduce:
      result_.streams.push_back({position, leaf, {Binding::Kind::Output, outputs_++}});
      break;
    case Output: {
      const unsigned pass = outputs_ / limits::outputs_per_pass;
      const unsigned number = outputs_++ % limits::outputs_per_pass;
      result_.streams.push_back({position, leaf, {Binding::Kind::Output, number}, pass});
      result_.passes = pass + 1;
      break;
    }
    case Local:
    case Shared: break;
    }
  }

  void add_shapes(std::optional<std::size_t> position) {
    if (technique_.translated)
      for (const Contents contents : {Contents::StreamShape, Contents::BufferShape})
        result_.constants.push_back({contents, position});
  }

  const typed::Kernel& kernel_;
  const Profile& profile_;
  const Technique& technique_;
  std::optional<std::size_t> scatter_;
  unsigned inputs_ = 0, outputs_ = 0;
  Bindings result_;
};

} // namespace

Bindings bind_shader(const typed::Kernel& kernel, const Profile& profile,
                     const Technique& technique) {
  return ShaderBinder(kernel, profile, technique).bind();
}

bool is_launchable(const typed::Kernel& kernel) {
  return std::holds_alternative<Void>(kernel.result) &&
         std::ranges::any_of(kernel.parameters, [](const auto& parameter) {
           return parameter->role == typed::Role::Output ||
                  parameter->role == typed::Role::Scatter || parameter->role == typed::Role::Reduce;
         });
}

Technique brcc_technique(const typed::Kernel& kernel, const Profile& profile, bool translated) {
  Technique technique{translated};
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    if (is_constant_array(kernel, i, profile))
      technique.constant_arrays.push_back(i);
  return technique;
}

Binding constant_buffer(const Bindings& bindings) {
  return {Binding::Kind::Constant, static_cast<unsigned>(bindings.arrays.size())};
}

std::string describe(const typed::Kernel& kernel, const BoundConstant& constant) {
  const typed::Variable* parameter =
      constant.parameter ? kernel.parameters[*constant.parameter].get() : nullptr;
  const std::string stream = kernel.is_reduction
                                 ? (parameter ? "the pass's input" : "the pass's output")
                                 : (parameter ? parameter->name : "the first output");
  using enum BoundConstant::Contents;
  switch (constant.contents) {
  case StreamShape: return "stream shape of " + stream;
  case BufferShape: return "buffer shape of " + stream;
  case Pitch: return "pitch of " + stream;
  case ReductionFactor: return "reduction factor: the elements folded along x, y and z";
  case Value: break;
  }
  const typed::Variable& value = *kernel.parameters[*constant.parameter];
  return value.name + leaves(value.type)[constant.leaf].path;
}

std::uint32_t array_length(const typed::Variable& array) {
  return std::accumulate(array.dimensions.begin(), array.dimensions.end(), 1U, std::multiplies{});
}

} // namespace brooksim
