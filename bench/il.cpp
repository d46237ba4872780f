// The programs on the fast engine: from source, and from the IL that AMD's brcc makes of
// them.

#include "base/match.h"
#include "base/process.h"
#include "bench/bench.h"
#include "bench/results.h"
#include "sim/jit/jit_engine.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/reduction_plan.h"
#include "tests/brcc/compiler.h"
#include "tests/brcc/shader_kernel.h"

#include <fmt/format.h>

#include <cstring>

namespace brooksim::bench {
namespace {

using amd::CardStream;

constexpr int turns = 5;
constexpr double seconds_a_side = 0.1;

/// brcc has no macros, and has a function `transpose` of its own.
std::string text_for_brcc(const BenchmarkProgram& program) {
  const Outcome outcome = run_process(
      {.arguments = {"cpp", "-P", fmt::format("-D{}=timed", program.name), program.source("br")},
       .capture_out = true});
  if (outcome.status != 0)
    throw Error("cannot preprocess " + program.source("br").string());
  return outcome.out;
}

/// Launches the shaders of a program's last kernel. A scatter's result stays in the 16-byte cells
/// of `g[]`: the copy that AMD's runtime made of it is no part of the kernel.
class ShaderHost : public KernelHost {
public:
  ShaderHost(const Settings& settings, const std::string& text)
      : engine_(make_jit_engine({.threads = settings.threads})),
        module_(compile_module({"timed.br", text}, {})), kernel_(*module_.kernels.back()),
        compiled_(amd::run_brcc(settings.brcc, text, kernel_.name)) {
    if (compiled_.ending != amd::Compilation::Ending::Accepted)
      throw Error("brcc does not accept the program: " + compiled_.errors);
  }

  void run(const std::string& /*kernel*/, const Parameters& parameters) override {
    std::vector<amd::ShaderArgument> arguments;
    arguments.reserve(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i)
      arguments.push_back(match(
          parameters[i],
          [&](const Array* array) -> amd::ShaderArgument {
            return &stream_of(*array, kernel_.parameters[i]->role);
          },
          [](auto number) -> amd::ShaderArgument {
            return std::vector{Cell{std::bit_cast<std::uint32_t>(number)}};
          }));
    if (kernel_.is_reduction)
      reduce(std::get<const CardStream*>(arguments[0]), std::get<const CardStream*>(arguments[1]));
    else
      launch({arguments});
  }

  std::vector<float> fetch(const Array& array) const {
    const amd::Bytes bytes = streams_.at(&array).download(0);
    std::vector<float> scalars(array.scalars.size());
    std::memcpy(scalars.data(), bytes.data(), bytes.size());
    return scalars;
  }

private:
  const CardStream& stream_of(const Array& array, typed::Role role) {
    using enum CardStream::Layout;
    const auto [place, is_new] =
        streams_.try_emplace(&array, *engine_, array.format, array.shape,
                             role == typed::Role::Scatter ? Cells : Textures);
    if (is_new && array.is_input)
      place->second.upload(0, std::as_bytes(std::span(array.scalars)));
    return place->second;
  }

  void reduce(const CardStream* input, const CardStream* result) {
    std::vector<ReductionPass> passes;
    plan_by_primes(
        input->shape().extent(), result->shape().extent(),
        [](const Extent&, const Extent&) { return true; }, passes);
    for (const ReductionPass& pass : passes) {
      const CardStream* output = result;
      if (&pass != &passes.back())
        output =
            &temporaries_
                 .try_emplace(pass.output, *engine_, kernel_.parameters[0]->type,
                              Shape{pass.output[0], pass.output[1]}, CardStream::Layout::Textures)
                 .first->second;
      launch({.arguments = {input, output}, .factor = pass.factor});
      input = output;
    }
  }

  void launch(amd::ShaderCall call) {
    bool translated = kernel_.group_size > 0;
    for (const amd::ShaderArgument& argument : call.arguments)
      if (const auto* stream = std::get_if<const CardStream*>(&argument))
        translated = translated || is_translated((*stream)->shape());
    const auto* output = std::get<const CardStream*>(call.arguments[amd::first_output(kernel_)]);
    call.domain.extent = output->shape().extent();
    if (!shaders_.contains(translated))
      shaders_.try_emplace(translated, *engine_, kernel_, Profile{}, Technique{translated},
                           translated ? compiled_.translated : compiled_.plain);
    shaders_.at(translated).launch(call);
  }

  std::unique_ptr<Engine> engine_;
  Module module_;
  const typed::Kernel& kernel_;
  amd::Compilation compiled_;
  std::map<bool, amd::ShaderKernel> shaders_; ///< With address translation, or without.
  std::map<const Array*, CardStream> streams_;
  std::map<Extent, CardStream> temporaries_;
};

} // namespace

void compare_with_il(const Settings& settings) {
  if (settings.brcc.empty())
    return fmt::print("This needs --brcc, with the path of AMD's compiler.\n");
  if (!settings.check_only)
    fmt::print("| Program | Size | Source, ms | IL, ms | Source / IL |\n|---|---|--:|--:|--:|\n");
  GeometricMean mean;
  for_each_workload(settings, [&](const BenchmarkProgram& program, const Workload& work) {
    work.expect();
    BrookHost from_source(program.source("br"), {.threads = settings.threads});
    ShaderHost from_il(settings, text_for_brcc(program));
    work.brook(from_source);
    work.brook(from_il);
    // The two take turns, so that a change in the machine's load falls on both.
    std::vector<double> source_times, il_times;
    for (int turn = 0; turn < (settings.check_only ? 0 : turns); ++turn) {
      source_times.push_back(median_seconds([&] { work.brook(from_source); }, seconds_a_side));
      il_times.push_back(median_seconds([&] { work.brook(from_il); }, seconds_a_side));
    }
    check_results(program, work, from_source, "the source");
    check_results(program, work, from_il, "brcc's IL");
    if (settings.check_only)
      return fmt::print("{}: both agree\n", program.name);
    const double source = median(source_times), il = median(il_times);
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} |\n", program.name, work.size, 1e3 * source,
               1e3 * il, mean.add(source / il));
  });
  if (mean.count > 1)
    fmt::print("| Geometric mean | | | | {:.2f} |\n", mean.value());
}

} // namespace brooksim::bench
