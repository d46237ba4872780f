// The frame of a launched kernel: constants and inputs come in, the body runs, outputs go out.
// body.h does the body.

#include "sim/lower/brook/lower.h"

#include "sim/lower/brook/body.h"
#include "sim/lower/brook/formats.h"

#include <algorithm>

namespace brooksim {
namespace {

using namespace lowering;
using core::Access;
using typed::Role;

class KernelLowering {
public:
  KernelLowering(const typed::Kernel& source, Emitter& emitter)
      : source_(source), emitter_(emitter), builder_(emitter.builder), body_(emitter) {}

  void lower() {
    find_places();
    if (source_.is_reduction)
      reduction_streams();
    for (std::size_t i = 0; i < source_.parameters.size(); ++i) {
      const Role role = source_.parameters[i]->role;
      builder_.location = source_.parameters[i]->location;
      if (role == Role::Value)
        constant(*source_.parameters[i]);
      else if (role == Role::Gather || role == Role::Scatter)
        array(i);
      else if (!source_.is_reduction)
        stream(i);
    }
    if (source_.discards)
      discardable_instance();
    else
      instance();
    for (const auto& [memory, count] : counts_)
      builder_.store(memory, {}, {builder_.read(count).value});
  }

private:
  struct Output {
    const typed::Variable* parameter;
    Array array;
    Place variables;
  };

  std::vector<core::Value> resized_coordinates(const ResizedInput& input) {
    using enum Resizer::Division;
    const Resizer resizer(builder_, input);
    const bool is_in_float = emitter_.profile.has(Quirk::FloatResize);
    const std::array element = resizer.coordinates(is_in_float ? InFloat : Exact);
    if (is_in_float) {
      builder_.location = source_.parameters[input.parameter]->location;
      emitter_.hazard(Quirk::FloatResize, [&] {
        const std::array meant = resizer.coordinates(Exact);
        Term differs = element[0] != meant[0];
        for (unsigned axis = 1; axis < element.size(); ++axis)
          differs = differs | (element[axis] != meant[axis]);
        return differs;
      });
    }
    return {element.begin(), element.end()};
  }

  void instance() {
    body_.run(source_);
    for (const auto& [parameter, array, variables] : outputs_) {
      builder_.location = parameter->location;
      ArrayElement element{&array};
      if (array.access == Access::Scatter)
        element.coordinates = {builder_.position(0), builder_.position(1), builder_.position(2)};
      write(builder_, whole(element, parameter->type), read(builder_, variables));
    }
  }

  void discardable_instance() {
    std::optional<core::Variable> wrote;
    if (emitter_.variant.marks_writes) {
      wrote = zeroed_count();
      counts_.emplace_back(bookkeeping("writes", Access::Output, Scalar::UChar), *wrote);
    }
    builder_.region(false, [&](core::Label label) {
      body_.frame.instance = label;
      instance();
      if (wrote)
        builder_.write(*wrote, builder_.integer(1));
    });
  }

  void find_places() {
    const Variant& variant = emitter_.variant;
    BodyLowering::Frame& frame = body_.frame;
    const auto place_of = [&](const ResizedInput& input) -> StreamPlace& {
      return frame.resized_places[source_.parameters[input.parameter].get()];
    };
    for (const ResizedInput& input : variant.resized_inputs)
      place_of(input).resized = resized_coordinates(input);
    if (!variant.has_fourth_axis)
      return;
    frame.output_place.depth = builder_.add_constant(core::Kind::Int);
    for (const ResizedInput& input : variant.resized_inputs)
      place_of(input).depth = builder_.add_constant(core::Kind::Int);
  }

  bool is_resized(const typed::Variable& parameter) const {
    return body_.frame.resized_places.contains(&parameter);
  }

  const Type& format_of(const typed::Variable& parameter) const {
    return emitter_.variant.fixed_as_floats ? parameter.type : parameter.stored_type();
  }

  void constant(const typed::Variable& parameter) {
    Numbers value;
    for (const auto& [path, format] : leaves(format_of(parameter))) {
      const auto type = std::get<Numeric>(computed_type(format));
      std::vector<Term> stored(format.width);
      std::ranges::generate(stored,
                            [&] { return builder_.add_constant(core::kind_of(format.scalar)); });
      for (const Term term : from_stored(std::move(stored), format, type))
        value.push_back({term, type.scalar});
    }
    write(builder_, body_.declare(parameter), value);
  }

  void array(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    Array array =
        memories(position, parameter.role == Role::Gather ? Access::Gather : Access::Scatter);
    if (std::ranges::count(emitter_.variant.constant_arrays, position) > 0)
      array.constant_dimensions = parameter.dimensions;
    else if (parameter.dimensions.size() == 4)
      array.depth = builder_.add_constant(core::Kind::Int);
    body_.bind(parameter, std::move(array));
  }

  void stream(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    if (parameter.role == Role::Input) {
      input(position);
      return;
    }
    const Place variables = body_.declare(parameter);
    if (parameter.push_limit)
      push_target(position);
    else if (!emitter_.variant.counts_pushes)
      output(position, variables);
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
    const Array array = memories(position, is_resized(parameter) ? Access::Gather : Access::Input);
    ArrayElement element{&array};
    if (is_resized(parameter))
      element.coordinates = body_.frame.resized_places[&parameter].resized;
    builder_.location = parameter.location;
    Place variables = body_.declare(parameter);
    write(builder_, variables, read(builder_, whole(element, parameter.type)));
    return variables;
  }

  void output(std::size_t position, const Place& variables) {
    const bool may_skip = source_.discards && !emitter_.variant.keeps_outputs;
    outputs_.push_back({source_.parameters[position].get(),
                        memories(position, may_skip ? Access::Scatter : Access::Output),
                        variables});
  }

  void push_target(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    PushTarget target{zeroed_count(), *parameter.push_limit};
    if (emitter_.variant.counts_pushes) {
      counts_.emplace_back(bookkeeping(parameter.name + ".count", Access::Output), target.count);
    } else {
      target.packed = {memories(position, Access::Scatter),
                       builder_.load(bookkeeping(parameter.name + ".first", Access::Input))[0]};
    }
    body_.frame.push_targets.emplace(&parameter, std::move(target));
  }

  core::Variable zeroed_count() {
    const core::Variable count = builder_.declare(Scalar::Int);
    builder_.write(count, builder_.integer(0));
    return count;
  }

  core::Memory bookkeeping(std::string name, Access access, Scalar scalar = Scalar::UInt) {
    return builder_.add_memory({.name = std::move(name),
                                .access = access,
                                .format = {scalar},
                                .location = builder_.location,
                                .is_bookkeeping = true});
  }

  Array memories(std::size_t position, Access access) {
    const typed::Variable& parameter = *source_.parameters[position];
    const auto& others = emitter_.variant.other_formats;
    const auto other = std::ranges::find(others, position, &std::pair<std::size_t, Numeric>::first);
    Array array{access};
    for (const auto& [path, own] : leaves(format_of(parameter))) {
      array.types.push_back(std::get<Numeric>(computed_type(own)));
      array.leaves.push_back(
          builder_.add_memory({.name = parameter.name + path,
                               .access = access,
                               .format = other == others.end() ? own : other->second,
                               .parameter = position,
                               .leaf = array.leaves.size(),
                               .is_resized = is_resized(parameter),
                               .location = parameter.location}));
    }
    return array;
  }

  const typed::Kernel& source_;
  Emitter& emitter_;
  core::Builder& builder_;
  BodyLowering body_;
  std::vector<Output> outputs_;
  std::vector<std::pair<core::Memory, core::Variable>> counts_; ///< Stored even after a discard.
};

} // namespace

core::Kernel lower(const typed::Kernel& kernel, const Profile& profile, const Variant& variant) {
  core::Kernel result{.name = kernel.name,
                      .location = kernel.location,
                      .is_reduction = kernel.is_reduction,
                      .group_size = kernel.group_size,
                      .wavefront_size = profile.chip.wavefront};
  Emitter emitter{core::Builder(result), profile, variant};
  KernelLowering(kernel, emitter).lower();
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
