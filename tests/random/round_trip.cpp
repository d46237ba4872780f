#include "tests/random/round_trip.h"

#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"
#include "sim/lower/emit/emit.h"

#include <algorithm>

namespace brooksim::fuzz {
namespace {

bool reads_scatter_array(const core::Kernel& kernel) {
  bool reads = false;
  for_each_statement(kernel.body, [&](const core::Stmt& stmt) {
    const auto* load = std::get_if<core::Load>(&stmt.node);
    reads = reads || (load && kernel.memories[index(load->memory)].access == core::Access::Scatter);
  });
  return reads;
}

} // namespace

std::optional<Failure> round_trip(Engine& engine, const typed::Kernel& kernel,
                                  const Profile& profile, const RandomCall& call, Counts* counts) {
  try {
    Technique technique = call.technique;
    technique.factor = call.factor;
    std::vector<std::string> passes(bind_shader(kernel, profile, technique).passes);
    if (passes.size() > 1 && reads_scatter_array(lower(kernel, profile)))
      return Failure{Failure::Kind::Unfit, "a later pass would read what an earlier one scattered"};
    for (unsigned pass = 0; pass < passes.size(); ++pass)
      passes[pass] = emit_il(kernel, profile, technique, pass).text;
    if (counts)
      count_traits(kernel, call, passes.size(), *counts);
    const amd::ShaderKernel shaders(engine, kernel, profile, technique, passes);
    const CallResults from_il = run_shaders(engine, kernel, call, shaders);
    return compare(kernel, call, from_il, run_source(engine, kernel, profile, call));
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Threw, error.what()};
  }
}

std::optional<Failure> round_trip(Engine& engine, const Case& trial, const std::string& source,
                                  Counts* counts) {
  const Module module = compile_module({"random.br", source}, {trial.dialect});
  const auto refusal =
      std::ranges::find(module.diagnostics, Severity::Error, &Diagnostic::severity);
  if (refusal != module.diagnostics.end())
    return Failure{Failure::Kind::Refused, render(*refusal)};
  const typed::Kernel& kernel = *module.kernels.back();
  if (!is_launchable(kernel))
    return Failure{Failure::Kind::Unfit, "it has no output"};
  return round_trip(engine, kernel, trial.profile, make_call(trial, kernel), counts);
}

} // namespace brooksim::fuzz
