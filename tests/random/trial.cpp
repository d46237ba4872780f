// The engines are driven directly, so that a launch can be anything that Engine allows. Each
// buffer's shape and contents come from the seed and its name, and so survive shrinking.
#include "tests/random/trial.h"

#include "grammar/module.h"
#include "sim/model/lower.h"
#include "tests/random/data.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace brooksim::fuzz {
namespace {

using core::Access;
using Bytes = std::vector<std::byte>;

struct Binding {
  const core::MemoryInfo* memory;
  Extent extent;
  Bytes contents;
  std::optional<std::size_t> in_place_of; ///< The earlier binding whose buffer this one shares.
};

struct Plan {
  std::vector<Binding> bindings; ///< For a reduction: the inputs, then the outputs.
  std::vector<core::Bits> constants;
  std::vector<ReductionPass> passes;
};

Dice dice_for(const Case& trial, std::string_view name) {
  std::uint64_t seed = trial.seed;
  for (const char c : name)
    seed = seed * 1'000'003 + c;
  return Dice(seed);
}

unsigned awkwardness(const Case& trial) { return dice_for(trial, "data").pick({0U, 3U, 15U, 60U}); }

/// The least extent that holds the domain.
Extent covering(const Box& domain) {
  return {domain.origin[0] + domain.extent[0], domain.origin[1] + domain.extent[1],
          domain.origin[2] + domain.extent[2]};
}

Extent choose_extent(Dice& dice, const Case& trial, const typed::Variable& parameter) {
  Extent extent = covering(trial.domain);
  const std::size_t rank = parameter.dimensions.size();
  if (rank > 0 && parameter.dimensions[0] > 0) {
    extent = {1, 1, 1};
    for (const std::uint32_t size : parameter.dimensions)
      extent[0] *= size;
    return extent;
  }
  if (parameter.role == typed::Role::Scatter)
    extent[0] *= dice.pick({1U, 4U, 8U});
  else if (dice.percent(rank > 0 ? 60 : 10))
    extent = {dice.below(70) + 1, dice.below(9) + 1, dice.below(3) + 1};
  if (rank > 0)
    std::fill(extent.begin() + std::ptrdiff_t(rank), extent.end(), 1);
  return extent;
}

Binding bind(Dice& dice, const Case& trial, const core::MemoryInfo& memory, Extent extent) {
  const std::size_t size = size_of(memory.format.scalar);
  const unsigned awkward = awkwardness(trial);
  Bytes contents(volume(extent) * size_of(memory.format));
  for (std::size_t offset = 0; offset < contents.size(); offset += size) {
    const core::Bits bits = random_scalar(dice, memory.format.scalar, awkward);
    std::memcpy(&contents[offset], &bits, size);
  }
  return {&memory, extent, std::move(contents)};
}

void plan_launch(Plan& plan, const Case& trial, const typed::Kernel& source,
                 const core::Kernel& kernel) {
  std::optional<std::size_t> reusable; // An input that each instance reads at its own position.
  for (const core::MemoryInfo& memory : kernel.memories) {
    if (memory.access == Access::Shared)
      continue;
    Dice dice = dice_for(trial, memory.name);
    const Extent extent = choose_extent(dice, trial, *source.parameters[memory.parameter]);
    Binding binding = bind(dice, trial, memory, extent);
    if (memory.access == Access::Input && extent == covering(trial.domain))
      reusable = plan.bindings.size();
    if (memory.access == Access::Output && reusable &&
        plan.bindings[*reusable].memory->format == memory.format &&
        extent == covering(trial.domain))
      binding.in_place_of = std::exchange(reusable, std::nullopt);
    plan.bindings.push_back(std::move(binding));
  }
}

/// The passes are chosen from the last to the first.
void plan_reduction(Plan& plan, const Case& trial, const core::Kernel& kernel) {
  Dice dice = dice_for(trial, "passes");
  const Extent output = dice.percent(50) ? Extent{1, 1, 1} : trial.domain.extent;
  const unsigned rank = dice.pick({1U, 1U, 2U, 2U, 3U});
  Extent input = output;
  for (int count = dice.between(1, 12); count > 0 && (plan.passes.empty() || volume(input) < 4000);
       --count) {
    ReductionPass pass{.factor = {1, 1, 1}, .output = input, .domain = {.extent = input}};
    while (volume(pass.factor) == 1)
      for (unsigned axis = 0; axis < rank; ++axis)
        pass.factor[axis] = dice.pick({1U, 2U, 2U, 2U, 2U, 2U, 3U, 5U, rank == 1 ? 19U : 2U});
    std::ranges::transform(input, pass.factor, input.begin(), std::multiplies{});
    plan.passes.insert(plan.passes.begin(), pass);
  }
  const std::size_t leaves = kernel.memories.size() / 3;
  for (std::size_t i = leaves; i < 3 * leaves; ++i)
    plan.bindings.push_back(bind(dice, trial, kernel.memories[i], i < 2 * leaves ? input : output));
}

Plan make_plan(const Case& trial, const typed::Kernel& source, const core::Kernel& kernel) {
  Plan plan;
  if (kernel.is_reduction)
    plan_reduction(plan, trial, kernel);
  else
    plan_launch(plan, trial, source, kernel);
  for (const auto& parameter : source.parameters) {
    if (parameter->role != typed::Role::Value)
      continue;
    Dice dice = dice_for(trial, parameter->name);
    const auto [scalar, width] = std::get<Numeric>(parameter->type);
    for (unsigned i = 0; i < width; ++i)
      plan.constants.push_back(
          random_scalar(dice, is_integer(scalar) ? Scalar::Int : scalar, awkwardness(trial)));
  }
  return plan;
}

/// Returns what every buffer holds afterwards, those that should not have changed too.
std::vector<Bytes> execute(Engine& engine, const core::Kernel& kernel, const Plan& plan,
                           const Box& domain) {
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const Binding& binding : plan.bindings) {
    owned.push_back(engine.allocate(binding.memory->format, binding.extent));
    engine.upload(binding.contents, *owned.back());
    buffers.push_back(owned[binding.in_place_of.value_or(buffers.size())].get());
  }
  const auto executable = engine.compile(kernel);
  if (kernel.is_reduction) {
    const std::size_t leaves = buffers.size() / 2;
    engine.reduce({executable.get(), std::span(buffers).first(leaves),
                   std::span(buffers).last(leaves), plan.constants, plan.passes});
  } else {
    const std::uint32_t size = kernel.group_size;
    const std::uint32_t groups = size > 0 ? (volume(domain.extent) + size - 1) / size : 0;
    engine.launch({executable.get(), buffers, plan.constants, domain, groups});
  }
  std::vector<Bytes> results;
  for (const Buffer* buffer : buffers)
    engine.download(*buffer, results.emplace_back(buffer->size_in_bytes()));
  return results;
}

std::string shape(const Extent& extent) {
  return fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]);
}

std::string element(const Binding& binding, const Bytes& bytes, std::size_t number) {
  const auto [scalar, width] = binding.memory->format;
  std::string text;
  for (unsigned i = 0; i < width; ++i) {
    core::Bits bits = 0;
    std::memcpy(&bits, &bytes[(number * width + i) * size_of(scalar)], size_of(scalar));
    text += fmt::format(" {:#x}", bits);
  }
  return text;
}

std::string describe_launch(const Plan& plan, const Box& domain, std::size_t number) {
  std::string text = fmt::format("domain {} from ({}, {}); constants", shape(domain.extent),
                                 domain.origin[0], domain.origin[1]);
  for (const core::Bits constant : plan.constants)
    text += fmt::format(" {:#x}", constant);
  for (const ReductionPass& pass : plan.passes)
    text += fmt::format("\npass by {} to {}", shape(pass.factor), shape(pass.output));
  for (const Binding& binding : plan.bindings) {
    text += fmt::format("\n{} is {}", binding.memory->name, shape(binding.extent));
    if (binding.in_place_of)
      text += ", in place";
    else if (number < volume(binding.extent))
      text += ", with that element at first" + element(binding, binding.contents, number);
  }
  return text;
}

std::optional<Failure> compare(const core::Kernel& kernel, const Plan& plan, const Box& domain,
                               std::span<Engine* const> engines) {
  const std::vector<Bytes> expected = execute(*engines[0], kernel, plan, domain);
  for (Engine* engine : engines.subspan(1)) {
    const std::vector<Bytes> actual = execute(*engine, kernel, plan, domain);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const auto place = std::ranges::mismatch(actual[i], expected[i]).in1;
      if (place == actual[i].end())
        continue;
      const Binding& binding = plan.bindings[i];
      const std::size_t number = (place - actual[i].begin()) / size_of(binding.memory->format);
      return Failure{Failure::Kind::Differed,
                     fmt::format("element {} of {} differs\n{}:{}\n{}:{}\n{}", number,
                                 binding.memory->name, engines[0]->describe(),
                                 element(binding, expected[i], number), engine->describe(),
                                 element(binding, actual[i], number),
                                 describe_launch(plan, domain, number))};
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<Failure> run_trial(const Case& trial, const std::string& source,
                                 std::span<Engine* const> engines) {
  const Module module = compile_module({"random.br", source}, {});
  for (const Diagnostic& diagnostic : module.diagnostics)
    if (diagnostic.severity == Severity::Error)
      return Failure{Failure::Kind::Refused, render(diagnostic)};
  const typed::Kernel& checked = *module.kernels.back();
  Variant variant;
  for (std::size_t i = 0; i < checked.parameters.size(); ++i)
    if (is_constant_array(checked, i, {}))
      variant.constant_arrays.push_back(i);
  try {
    const core::Kernel kernel = lower(checked, {}, variant);
    return compare(kernel, make_plan(trial, checked, kernel), trial.domain, engines);
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Threw, error.what()};
  }
}

void shrink(Case& trial, Failure& failure, std::span<Engine* const> engines) {
  // Leaving out a declaration also gets a program refused, so a refusal is shown as it is.
  if (failure.kind == Failure::Kind::Refused)
    return;
  const auto still_fails = [&](const std::string& source) {
    const std::optional<Failure> found = run_trial(trial, source, engines);
    if (!found || found->kind != failure.kind)
      return false;
    failure = *found;
    return true;
  };
  const auto shrink_domain = [&] {
    for (auto* three : {&trial.domain.origin, &trial.domain.extent}) {
      const std::uint32_t least = three == &trial.domain.extent ? 1 : 0;
      for (std::uint32_t& size : *three) {
        while (size > least) {
          const std::uint32_t before = std::exchange(size, size / 2);
          if (!still_fails(to_string(trial.program))) {
            size = before;
            break;
          }
        }
      }
    }
  };
  // Only a large domain is cut down first: a small program fails more readily on many instances.
  if (volume(trial.domain.extent) > 4000)
    shrink_domain();
  shrink(trial.program, still_fails);
  shrink_domain();
}

} // namespace brooksim::fuzz
