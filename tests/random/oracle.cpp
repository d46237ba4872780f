#include "tests/random/oracle.h"

#include "tests/brcc/compiler.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::fuzz {
namespace {

const char* fate(amd::Compilation::Ending ending) {
  using enum amd::Compilation::Ending;
  switch (ending) {
  case Refused: return "refused by brcc";
  case Crashed: return "crashed brcc";
  case Hung: return "hung brcc";
  case Accepted: break;
  }
  return "accepted by brcc";
}

} // namespace

std::optional<Failure> Oracle::consult(const Case& trial, const std::string& source,
                                       Findings* findings) const {
  const Module module = compile_module({"random.br", source}, {trial.profile.dialect()});
  const auto refusal =
      std::ranges::find(module.diagnostics, Severity::Error, &Diagnostic::severity);
  const bool is_refused = refusal != module.diagnostics.end();
  if (is_refused && !findings) // Shrinking makes many such, and brcc is slow.
    return Failure{Failure::Kind::Unfit};

  const amd::Compilation compiled = amd::run_brcc(brcc, source, "test");
  if (findings)
    ++findings->counts[fate(compiled.ending)];
  if (compiled.ending != amd::Compilation::Ending::Accepted)
    return Failure{Failure::Kind::Unfit,
                   fmt::format("{}\n{}{}", fate(compiled.ending), compiled.errors,
                               is_refused ? render(*refusal) : "")};
  if (is_refused)
    return Failure{Failure::Kind::Refused, render(*refusal)};

  const typed::Kernel& kernel = *module.kernels.back();
  if (!is_launchable(kernel))
    return Failure{Failure::Kind::Unfit, "it has no output"};
  try {
    const RandomCall call = make_call(trial, kernel);
    const auto& passes = call.technique.translated ? compiled.translated : compiled.plain;
    const amd::ShaderKernel shaders(engine, kernel, trial.profile, call.technique, passes);
    const CallResults amds = run_shaders(engine, kernel, call, shaders);
    const auto compare_under = [&](const Profile& profile) {
      return compare(kernel, call, amds, run_source(engine, kernel, profile, call));
    };
    std::optional<Failure> failure = compare_under(trial.profile);
    if (failure && shaders.has_shuffled_buffers()) {
      if (findings)
        ++findings->counts["passed over: they differ, and brcc has mixed up its constant buffers"];
      return Failure{Failure::Kind::Unfit, "brcc has mixed up its constant buffers"};
    }
    if (!findings || failure)
      return failure;

    count_traits(kernel, call, passes.size(), findings->counts);
    findings->counts["with constant buffers out of order"] += shaders.has_shuffled_buffers();
    for (const QuirkInfo& known : all_quirks()) {
      if (!is_in_compiler(known.quirk) || findings->witnesses.contains(known.quirk))
        continue;
      Profile without = trial.profile;
      without.switch_quirk(known.quirk, false);
      if (compare_under(without))
        findings->witnesses[known.quirk] = trial.seed;
    }
    return std::nullopt;
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Threw, error.what()};
  }
}

} // namespace brooksim::fuzz
