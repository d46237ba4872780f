// The engines are driven directly, so that a launch can be anything that Engine allows.
#include "tests/random/trial.h"

#include "grammar/brook/module.h"
#include "tests/random/data.h"
#include "tests/random/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim::fuzz {
namespace {

/// Returns what every buffer holds afterwards, those that should not have changed too.
std::vector<Bytes> execute(Engine& engine, const Plan& plan) {
  const core::Kernel& kernel = plan.kernel;
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const PlannedBuffer& planned : plan.buffers) {
    owned.push_back(engine.allocate(planned.memory.format, planned.extent));
    engine.upload(planned.contents, *owned.back());
    buffers.push_back(owned[planned.in_place_of.value_or(buffers.size())].get());
  }
  const auto executable = engine.compile(kernel);
  if (kernel.is_reduction) {
    const std::size_t leaves = kernel.reduced_leaves();
    engine.reduce({executable.get(),
                   std::span(buffers).first(leaves),
                   std::span(buffers).subspan(leaves, leaves),
                   plan.constants,
                   plan.passes,
                   {},
                   std::span(buffers).subspan(2 * leaves)});
  } else {
    const std::uint32_t size = kernel.group_size;
    const std::uint32_t groups = size > 0 ? (volume(plan.domain.extent) + size - 1) / size : 0;
    engine.launch({executable.get(), buffers, plan.constants, plan.domain, groups});
  }
  std::vector<Bytes> results;
  for (const Buffer* buffer : buffers)
    engine.download(*buffer, results.emplace_back(buffer->size_in_bytes()));
  return results;
}

std::string shape(const Extent& extent) {
  return fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]);
}

std::string describe_launch(const Plan& plan, std::size_t number) {
  const Box& domain = plan.domain;
  std::string text = fmt::format("domain {} from ({}, {}); constants", shape(domain.extent),
                                 domain.origin[0], domain.origin[1]);
  for (const core::Bits constant : plan.constants)
    text += fmt::format(" {:#x}", constant);
  for (const ReductionPass& pass : plan.passes)
    text += fmt::format("\npass by {} to {}", shape(pass.factor), shape(pass.output));
  for (const PlannedBuffer& planned : plan.buffers) {
    text += fmt::format("\n{} is {}", planned.memory.name, shape(planned.extent));
    if (planned.in_place_of)
      text += ", in place";
    else if (number < volume(planned.extent))
      text += ", with that element at first" +
              element_text(planned.memory.format, planned.contents, number);
  }
  return text;
}

std::optional<Failure> compare(const Plan& plan, std::span<Engine* const> engines) {
  const std::vector<Bytes> expected = execute(*engines[0], plan);
  for (Engine* engine : engines.subspan(1)) {
    const std::vector<Bytes> actual = execute(*engine, plan);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const auto place = std::ranges::mismatch(actual[i], expected[i]).in1;
      if (place == actual[i].end())
        continue;
      const PlannedBuffer& planned = plan.buffers[i];
      const std::size_t number = (place - actual[i].begin()) / size_of(planned.memory.format);
      return Failure{Failure::Kind::Differed,
                     fmt::format("element {} of {} differs\n{}:{}\n{}:{}\n{}", number,
                                 planned.memory.name, engines[0]->describe(),
                                 element_text(planned.memory.format, expected[i], number),
                                 engine->describe(),
                                 element_text(planned.memory.format, actual[i], number),
                                 describe_launch(plan, number))};
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<Failure> run_trial(const Case& trial, const std::string& source,
                                 std::span<Engine* const> engines, Census* census) {
  const Module module = compile_module({"random.br", source}, {trial.dialect});
  for (const Diagnostic& diagnostic : module.diagnostics)
    if (diagnostic.severity == Severity::Error)
      return Failure{Failure::Kind::Refused, render(diagnostic)};
  try {
    const Plan plan = make_plan(trial, *module.kernels.back());
    if (census) {
      census->count(*module.kernels.back());
      for (const Circumstance circumstance : plan.circumstances)
        census->count(circumstance);
    }
    return compare(plan, engines);
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Threw, error.what()};
  }
}

void shrink(Case& trial, Failure& failure, const Attempt& attempt) {
  // Leaving out a declaration also gets a program refused, so a refusal is shown as it is.
  if (failure.kind == Failure::Kind::Refused)
    return;
  const auto still_fails = [&](const std::string& source) {
    const std::optional<Failure> found = attempt(source);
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
