#include "tests/random/call.h"

#include "sim/lower/brook/lower.h"
#include "sim/runtime/layout.h"
#include "tests/brcc/shader_kernel.h"
#include "tests/random/data.h"

#include <algorithm>

namespace brooksim::fuzz {
namespace {

using typed::Role;

Shape shape_of(const Extent& extent, std::size_t rank) {
  return Shape(std::span(extent).first(rank));
}

class CallMaker {
public:
  CallMaker(const Case& trial, const typed::Kernel& kernel)
      : trial_(trial), kernel_(kernel), call_{.domain = trial.domain},
        awkwardness_(dice_for(trial.seed, "data").pick({0U, 0U, 3U, 15U, 60U})) {}

  RandomCall make() && {
    choose_output();
    bool& translated = call_.technique.translated;
    translated = kernel_.group_size > 0 || dice_for(trial_.seed, "translation").percent(25);
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
      const typed::Variable& parameter = *kernel_.parameters[i];
      CallArgument& argument = call_.arguments.emplace_back(CallArgument{choose_shape(i)});
      translated = translated || is_translated(argument.shape);
      Dice dice = dice_for(trial_.seed, parameter.name + " contents");
      for (const Leaf& leaf : leaves(parameter.type))
        argument.leaves.push_back(
            random_elements(dice, leaf.type, argument.shape.count(), awkwardness_));
    }
    return std::move(call_);
  }

private:
  /// The shape of the first output, and a domain that fits it.
  void choose_output() {
    const typed::Variable& first = *kernel_.parameters[amd::first_output(kernel_)];
    auto& [origin, extent] = call_.domain;
    std::size_t rank = extent[2] > 1 ? 3 : extent[1] + origin[1] > 1 ? 2 : 1;
    for (const auto& parameter : kernel_.parameters)
      if (parameter->role == Role::Scatter &&
          (parameter.get() == &first || parameter->dimensions.size() == 3))
        rank = parameter->dimensions.size();
    for (std::size_t axis = rank; axis < 3; ++axis) {
      origin[axis] = 0;
      extent[axis] = 1;
    }
    if (is_translated(shape_of(extent, rank)))
      origin = {};

    Extent whole;
    std::ranges::transform(origin, extent, whole.begin(), std::plus{});
    if (kernel_.group_size > 0) {
      // Surplus instances, which would lie outside the stream, are the runtime's business.
      const auto threads = static_cast<std::uint32_t>(round_up(volume(extent), kernel_.group_size));
      whole[rank - 1] = 1;
      whole[rank - 1] = round_up(threads, volume(whole)) / volume(whole);
      call_.domain = {.extent = {threads, 1, 1}};
    } else if (first.role == Role::Scatter && rank < 3) {
      // A translated shader knows the stream's shape and no domain, so it gets no spare room.
      Extent roomy = whole;
      roomy[0] *= dice_for(trial_.seed, "room").pick({1U, 4U, 8U});
      whole = is_translated(shape_of(roomy, rank)) ? whole : roomy;
    }
    output_ = shape_of(whole, rank);
  }

  Shape choose_shape(std::size_t position) {
    const typed::Variable& parameter = *kernel_.parameters[position];
    Dice dice = dice_for(trial_.seed, parameter.name);
    if (parameter.role == Role::Value)
      return {};
    if (is_constant_array(kernel_, position, trial_.profile)) {
      call_.technique.constant_arrays.push_back(position);
      std::uint32_t count = 1;
      for (const std::uint32_t size : parameter.dimensions)
        count *= size;
      return {count};
    }
    if (parameter.role == Role::Input && kernel_.is_reduction) {
      Shape input = output_;
      for (unsigned axis = 0; axis < input.rank; ++axis) {
        call_.factor[axis] = dice.pick({axis == 0 ? 2U : 1U, 2U, 3U, 5U});
        input.sizes[axis] *= call_.factor[axis];
      }
      return input;
    }
    const std::size_t rank = parameter.dimensions.size();
    const bool is_free =
        parameter.role == Role::Gather ||
        (parameter.role == Role::Scatter && rank < 3 && position != amd::first_output(kernel_));
    if (!is_free)
      return output_;
    if (rank == 4)
      return {dice.below(20) + 1, dice.below(9) + 1, dice.below(3) + 1, dice.below(3) + 1};
    return shape_of({dice.below(70) + 1, dice.below(9) + 1, dice.below(3) + 1}, rank);
  }

  const Case& trial_;
  const typed::Kernel& kernel_;
  RandomCall call_;
  const unsigned awkwardness_;
  Shape output_;
};

} // namespace

RandomCall make_call(const Case& trial, const typed::Kernel& kernel) {
  return CallMaker(trial, kernel).make();
}

} // namespace brooksim::fuzz
