#include "tests/random/plan.h"

#include "sim/lower/brook/lower.h"
#include "tests/random/data.h"

#include <algorithm>
#include <utility>

namespace brooksim::fuzz {
namespace {

using core::Access;
using typed::Role;

class Planner {
public:
  Planner(const Case& trial, const typed::Kernel& source)
      : trial_(trial), source_(source), plan_{.domain = trial.domain},
        awkwardness_(dice_for("data").pick({0U, 3U, 15U, 60U})) {
    const auto& [origin, extent] = trial.domain;
    std::ranges::transform(origin, extent, covering_.begin(), std::plus{});
  }

  Plan plan() && {
    variant_.translated = dice_for("translation").percent(50);
    for (std::size_t i = 0; i < source_.parameters.size(); ++i) {
      const bool is_folded = source_.is_reduction && source_.parameters[i]->role != Role::Gather;
      extents_.push_back(is_folded ? Extent{} : choose_extent(i));
    }
    if (!trial_.profile.sdk.dialect.refuses_brcc_failures)
      choose_older_ways();
    plan_.kernel = lower(source_, trial_.profile, variant_);
    if (source_.is_reduction)
      plan_reduction();
    else
      plan_launch();
    add_constants();
    note(trial_.domain.origin != Point{}, Circumstance::DomainOffset);
    note(variant_.translated && trial_.profile.has(Quirk::WrappingGather),
         Circumstance::TranslatedWithQuirks);
    note(source_.group_size > 32 && plan_.kernel.wavefront_size == 32,
         Circumstance::NarrowWavefronts);
    return std::move(plan_);
  }

private:
  Dice dice_for(std::string_view name) const { return fuzz::dice_for(trial_.seed, name); }

  bool note(bool holds, Circumstance circumstance) {
    if (holds)
      plan_.circumstances.insert(circumstance);
    return holds;
  }

  /// What only programs for Stanford's Brook or the early SDKs ask of a launch.
  void choose_older_ways() {
    Dice dice = dice_for("older ways");
    if (source_.pushes()) {
      variant_.counts_pushes = dice.percent(30);
      note(true,
           variant_.counts_pushes ? Circumstance::CountingPushes : Circumstance::PackingPushes);
    }
    variant_.marks_writes = note(source_.discards && source_.group_size == 0 && dice.percent(50),
                                 Circumstance::WriteQuery);
    note(trial_.profile.sdk.indexof_names_element && !variant_.resized_inputs.empty(),
         Circumstance::IndexOfElement);
    variant_.has_fourth_axis =
        note(trial_.profile.sdk.indexof_names_element && !source_.is_reduction && dice.percent(40),
             Circumstance::FourthAxis);
    if (variant_.has_fourth_axis)
      for (std::size_t i = 0; i <= variant_.resized_inputs.size(); ++i)
        plan_.constants.push_back(1 + dice.below(2));
    for (std::size_t i = 0; i < source_.parameters.size(); ++i)
      choose_format(i);
  }

  void choose_format(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    const auto* type = std::get_if<Numeric>(&parameter.type);
    Dice dice = dice_for(parameter.name + "'s format");
    if (!type || parameter.role == Role::Value || parameter.push_limit ||
        (source_.is_reduction && parameter.role != Role::Gather) || !dice.percent(8))
      return;
    Numeric format{type->scalar, 1 + dice.below(type->scalar == Scalar::Double ? 2 : 4)};
    if (type->scalar == Scalar::Float && dice.percent(30))
      format = {Scalar::UChar, format.width, /*is_fixed=*/true};
    if (note(Type(format) != parameter.stored_type(), Circumstance::OtherFormat))
      variant_.other_formats.emplace_back(position, format);
  }

  /// Of the buffers of all the parameter's leaves. It also settles how the parameter is lowered.
  Extent choose_extent(std::size_t position) {
    const typed::Variable& parameter = *source_.parameters[position];
    Dice dice = dice_for(parameter.name);
    if (is_constant_array(source_, position, trial_.profile) &&
        !note(dice.percent(30), Circumstance::SizedArrayGivenStream)) {
      note(true, Circumstance::ConstantArray);
      variant_.constant_arrays.push_back(position);
      Extent row{1, 1, 1};
      for (const std::uint32_t size : parameter.dimensions)
        row[0] *= size;
      return row;
    }

    const std::size_t rank = parameter.dimensions.size();
    Extent extent = covering_;
    if (parameter.role == Role::Scatter && trial_.is_regular)
      extent[0] = extent[1] = 2 * std::max(extent[0], extent[1]);
    else if (parameter.role == Role::Scatter)
      extent[0] *= dice.pick({1U, 4U, 8U});
    else if (dice.percent(trial_.is_regular ? 4 : rank > 0 ? 60 : 15))
      extent = {dice.below(70) + 1, dice.below(9) + 1, dice.below(3) + 1};
    if (rank == 4)
      extent[2] *= depth_of(parameter);
    else if (rank > 0)
      std::fill(extent.begin() + std::ptrdiff_t(rank), extent.end(), 1);

    if (parameter.role == Role::Input && extent != covering_ &&
        !note(dice.percent(40), Circumstance::ShortInput)) {
      note(true, Circumstance::ResizedInput);
      const auto sizes = [](const Extent& box) { return StreamSizes{box[0], box[1], box[2], 1}; };
      variant_.resized_inputs.push_back(
          plan_resize(position, sizes(extent), sizes(covering_), plan_.constants));
    }
    return extent;
  }

  /// The size on z of a stream of rank 4.
  std::uint32_t depth_of(const typed::Variable& array) const {
    return 1 + dice_for(array.name + "'s depth").below(3);
  }

  PlannedBuffer& add_buffer(const core::MemoryInfo& memory, const Extent& extent) {
    Dice dice = dice_for(memory.name + std::to_string(core::index(memory.access)));
    Bytes contents = random_elements(dice, memory.format, volume(extent), awkwardness_);
    return plan_.buffers.emplace_back(PlannedBuffer{memory, extent, std::move(contents)});
  }

  void plan_launch() {
    std::optional<std::size_t> reusable; // An input that each instance reads at its own position.
    for (const core::MemoryInfo& memory : plan_.kernel.memories) {
      if (memory.access == Access::Shared)
        continue;
      PlannedBuffer& buffer =
          add_buffer(memory, memory.is_bookkeeping ? covering_ : extents_[memory.parameter]);
      if (buffer.extent != covering_)
        continue;
      if (memory.access == Access::Input)
        reusable = plan_.buffers.size() - 1;
      if (memory.access == Access::Output && reusable &&
          plan_.buffers[*reusable].memory.format == memory.format &&
          note(dice_for(memory.name).percent(60), Circumstance::InPlace))
        buffer.in_place_of = std::exchange(reusable, std::nullopt);
    }
  }

  /// The passes are chosen from the last to the first.
  void plan_reduction() {
    Dice dice = dice_for("passes");
    const Extent output = dice.percent(40) ? Extent{1, 1, 1} : trial_.domain.extent;
    const unsigned rank = dice.pick({1U, 1U, 2U, 2U, 3U});
    const bool has_remainders = dice.percent(25);
    Extent input = output;
    for (int count = dice.between(1, 12);
         count > 0 && (plan_.passes.empty() || volume(input) < 4000); --count) {
      ReductionPass pass{.factor = {1, 1, 1}, .output = input, .domain = {.extent = input}};
      while (volume(pass.factor) == 1)
        for (unsigned axis = 0; axis < rank; ++axis)
          pass.factor[axis] = dice.pick({1U, 2U, 2U, 2U, 2U, 2U, 3U, 5U, rank == 1 ? 19U : 2U});
      for (unsigned axis = 0; axis < input.size(); ++axis) {
        const unsigned remainder = has_remainders ? dice.below(pass.factor[axis]) : 0;
        note(remainder > 0, Circumstance::ReductionWithRemainder);
        input[axis] = input[axis] * pass.factor[axis] + remainder;
      }
      plan_.passes.insert(plan_.passes.begin(), pass);
    }
    if (note(!has_remainders && output[0] > 2 && dice.percent(50), Circumstance::ReductionOfPart)) {
      const unsigned first = dice.below(output[0] / 2), count = 1 + dice.below(output[0] / 2);
      for (ReductionPass& pass : plan_.passes) {
        pass.domain.origin[0] = first * (pass.output[0] / output[0]);
        pass.domain.extent[0] = count * (pass.output[0] / output[0]);
      }
    }
    const std::size_t leaves = plan_.kernel.reduced_leaves();
    for (std::size_t i = leaves; i < 3 * leaves; ++i)
      add_buffer(plan_.kernel.memories[i], i < 2 * leaves ? input : output);
    for (const core::MemoryInfo& memory : std::span(plan_.kernel.memories).subspan(3 * leaves))
      add_buffer(memory, extents_[memory.parameter]);
  }

  void add_constants() {
    for (std::size_t position = 0; position < source_.parameters.size(); ++position) {
      const auto& parameter = source_.parameters[position];
      if (parameter->dimensions.size() == 4 &&
          std::ranges::count(variant_.constant_arrays, position) == 0)
        plan_.constants.push_back(depth_of(*parameter));
      if (parameter->role != Role::Value)
        continue;
      Dice dice = dice_for(parameter->name);
      for (const auto& [path, type] : leaves(parameter->stored_type()))
        for (unsigned i = 0; i < type.width; ++i)
          plan_.constants.push_back(random_scalar(
              dice, is_integer(type.scalar) && !type.is_fixed ? Scalar::Int : type.scalar,
              awkwardness_));
    }
  }

  const Case& trial_;
  const typed::Kernel& source_;
  Plan plan_;
  const unsigned awkwardness_;
  Extent covering_; ///< The least extent that holds the domain.
  Variant variant_;
  std::vector<Extent> extents_; ///< By parameter.
};

} // namespace

Plan make_plan(const Case& trial, const typed::Kernel& source) {
  return Planner(trial, source).plan();
}

} // namespace brooksim::fuzz
