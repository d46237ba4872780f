#include "sim/runtime/loaded_kernel.h"

#include "base/match.h"
#include "sim/runtime/host_value.h"
#include "sim/runtime/other_format.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <bit>

namespace brooksim {
namespace {

using typed::Role;

/// Small integers widen to 32 bits.
core::Bits bits_of(Scalar scalar, const std::byte* from) {
  return visit_scalar(scalar, from, []<class T>(T value) -> core::Bits {
    if constexpr (std::is_integral_v<T>)
      return static_cast<std::uint32_t>(+value);
    else if constexpr (std::is_same_v<T, float>)
      return std::bit_cast<std::uint32_t>(value);
    else
      return std::bit_cast<std::uint64_t>(value);
  });
}

/// 0 if a size is left out, or the array is larger than any buffer.
std::uint32_t declared_length(const typed::Variable& array) {
  std::uint64_t length = 1;
  for (const std::uint32_t size : array.dimensions) {
    length *= size;
    if (length > limits::elements)
      return 0;
  }
  return length;
}

std::string_view what_it_takes(const LoadedKernel::Parameter& parameter) {
  if (parameter.source.role == Role::Value)
    return "a value";
  if (parameter.source.role == Role::Reduce)
    return "a stream or a variable";
  return parameter.takes_stream ? "a stream" : "a C array";
}

} // namespace

LoadedKernel::LoadedKernel(const typed::Kernel& source, const Profile& profile)
    : source(source), profile(profile) {
  for (const auto& variable : source.parameters) {
    const std::size_t index = parameters.size();
    Parameter& parameter =
        parameters.emplace_back(Parameter{*variable, element_of(variable->stored_type())});
    switch (variable->role) {
    case Role::Gather:
      parameter.array_length = declared_length(*variable);
      parameter.takes_stream =
          profile.sdk.sized_arrays_take_streams || !is_constant_array(source, index, profile);
      inputs.push_back(index);
      break;
    case Role::Input: inputs.push_back(reduced = index); break;
    case Role::Scatter: scatter = index; [[fallthrough]];
    case Role::Output:
    case Role::Reduce: outputs.push_back(index); break;
    case Role::Value:
    case Role::Local:
    case Role::Shared: parameter.takes_stream = false;
    }
  }
  const Bindings bindings = bind_shader(source, profile, {});
  passes = bindings.passes;
  for (const BoundStream& stream : bindings.streams)
    if (stream.binding.kind == Binding::Kind::Output)
      parameters[stream.parameter].passes.push_back(stream.pass);
}

const CompiledKernel& LoadedKernel::compile(Engine& engine, const Variant& variant) {
  for (const CompiledKernel& compiled : variants)
    if (compiled.executable && compiled.variant == variant)
      return compiled;
  CompiledKernel& compiled =
      variants.emplace_back(CompiledKernel{variant, lower(source, profile, variant)});
  compiled.executable = engine.compile(compiled.kernel);
  return compiled;
}

void LoadedKernel::check(const Call& call) const {
  if (call.arguments.size() != parameters.size())
    throw Error(call.site, fmt::format("kernel '{}' takes {} arguments, not {}", source.name,
                                       parameters.size(), call.arguments.size()));
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    const Role role = parameter.source.role;
    const auto refuse = [&](std::string_view problem, std::string hint = {}) {
      throw Error(call.site,
                  fmt::format("parameter '{}' of kernel '{}' {}", parameter.source.name,
                              source.name, problem),
                  std::move(hint));
    };
    const auto require = [&](bool fits, const void* pointer) {
      if (!fits)
        refuse(fmt::format("takes {}", what_it_takes(parameter)),
               role == Role::Gather && !parameter.takes_stream
                   ? "brcc 1.4 makes a small sized array a constant array; -c makes it a stream"
                   : "");
      if (pointer == nullptr)
        refuse("is given a null pointer");
    };
    match(
        call.arguments[index],
        [&](const Stream* stream) {
          require(parameter.takes_stream, stream);
          if (!stream->valid() || same_leaves(stream->info().element, parameter.element))
            return;
          if (role == Role::Reduce || parameter.source.push_limit ||
              !may_stand_for(stream->info().element, parameter.element))
            refuse(fmt::format("takes a stream of {}, not {}", parameter.element.name,
                               describe(stream->info())));
        },
        [&](ConstantArgument constant) { require(role == Role::Value, constant.value); },
        [&](ArrayArgument array) { require(parameter.array_length > 0, array.elements); },
        [&](ResultArgument result) { require(role == Role::Reduce, result.variable); });
  }
}

void LoadedKernel::append_constants(const Call& call, std::span<const Operand> operands,
                                    std::vector<core::Bits>& constants) const {
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (operands[index].storage && parameters[index].source.dimensions.size() == 4)
      constants.push_back(operands[index].storage->info.shape.sizes[2]);
    const auto* constant = std::get_if<ConstantArgument>(&call.arguments[index]);
    if (constant == nullptr)
      continue;
    for (const auto& [leaf, offset] : parameters[index].element.parts) {
      const std::byte* first = static_cast<const std::byte*>(constant->value) + offset;
      const Scalar scalar = leaf.type.scalar;
      for (unsigned component = 0; component < leaf.type.width; ++component)
        constants.push_back(bits_of(scalar, first + component * size_of(scalar)));
    }
  }
}

} // namespace brooksim
