// `brooksim show`: a kernel at some stage of its way to an engine.

#include "cli/commands.h"
#include "cli/load.h"
#include "gpu/listing.h"
#include "sim/ir/print.h"
#include "sim/jit/jit_engine.h"
#include "sim/lower/brook/lower.h"
#include "sim/lower/emit/emit.h"
#include "tools/analyze/costed_shader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace brooksim::cli {
namespace {

using core::Pass;

/// A pass that can be shown without a launch, which assume_values cannot.
struct ShownPass {
  Pass pass;
  std::string_view needs; ///< Of a kernel, if it does not apply to all.
  std::optional<core::Transformation> transformation;
};

std::vector<ShownPass> shown_passes() {
  return {
      {Pass::Lower},
      {Pass::FoldBlocks, "a reduction"},
      {Pass::FusePasses, "a reduction"},
      {Pass::ExpandIntrinsics},
      {Pass::Simplify},
      {Pass::DeferCanonicalization},
      {Pass::SplitVariables},
      {Pass::FlattenComponents, "straight code that treats each component of its streams alike",
       core::FlattenComponents{}},
      {Pass::UnrollLoops, "a short loop that loads, and whose bounds are literals",
       core::UnrollLoops{}},
      {Pass::UnrollAndJam, "a kernel with no groups, no scatter and no branch on y",
       core::UnrollAndJam{.rows = 2}},
      {Pass::SeparatePhases,
       "a kernel with groups, whose instances cannot race or part ways around a barrier",
       core::SeparatePhases{}},
  };
}

ShownPass find_pass(const std::string& wanted) {
  std::vector<std::string_view> names;
  for (const ShownPass& shown : shown_passes()) {
    if (name(shown.pass) == wanted)
      return shown;
    names.push_back(name(shown.pass));
  }
  throw Error(fmt::format("there is no pass '{}' to show", wanted),
              fmt::format("--after takes {}", fmt::join(names, ", ")));
}

/// For the launch that `brooksim call` would make, with streams of one size.
core::Kernel lower_plainly(const typed::Kernel& kernel, const Profile& profile) {
  return lower(kernel, profile, {brcc_technique(kernel, profile, false).constant_arrays});
}

std::string tree_after(const ShownPass& shown, const core::Kernel& lowered) {
  static constexpr std::array<Extent, 2> two_halvings{{{2, 1, 1}, {2, 1, 1}}};
  std::optional<std::string> text;
  core::PassOptions options = jit_pass_options();
  if (shown.pass == Pass::FusePasses)
    options.fused_factors = two_halvings;
  options.after_pass = [&](Pass pass, const core::Kernel& tree) {
    if (pass == shown.pass)
      text = to_string(tree);
  };
  const core::Kernel prepared = run_passes(lowered, options);
  if (shown.transformation)
    transform(prepared, *shown.transformation, options);
  if (!text)
    throw Error(lowered.location,
                fmt::format("{} does not apply to kernel '{}'", name(shown.pass), lowered.name),
                fmt::format("it needs {}", shown.needs));
  return *text;
}

std::string opencl_text(const core::Kernel& lowered, const ShowRequest& request) {
  return opencl::listing(lowered,
                         request.arithmetic == "native" ? Arithmetic::Native : Arithmetic::R700);
}

/// Each pass is a shader of its own.
std::string il_text(const typed::Kernel& kernel, const Profile& profile, bool translated) {
  const Technique technique = brcc_technique(kernel, profile, translated);
  std::vector<std::string> passes(bind_shader(kernel, profile, technique).passes);
  for (unsigned pass = 0; pass < passes.size(); ++pass)
    passes[pass] = emit_il(kernel, profile, technique, pass).text;
  return fmt::format("{}", fmt::join(passes, "\n"));
}

std::string isa_text(const typed::Kernel& kernel, const Profile& profile, bool translated) {
  std::vector<std::string> passes;
  for (const CostedShader& pass :
       costed_passes(kernel, profile, brcc_technique(kernel, profile, translated)))
    passes.push_back(pass.listing());
  return fmt::format("{}", fmt::join(passes, "\n"));
}

std::string tree_text(const core::Kernel& lowered, const ShowRequest& request) {
  return request.stage == "opencl" ? opencl_text(lowered, request)
         : request.pass            ? tree_after(find_pass(*request.pass), lowered)
                                   : to_string(run_passes(lowered, jit_pass_options()));
}

} // namespace

int show(const ShowRequest& request, const Options& options) {
  const bool as_il = request.stage == "il", as_isa = request.stage == "isa";
  if (request.stage != "ir" && request.pass)
    throw Error(fmt::format("--after is for the core tree, and not for --as {}", request.stage),
                "drop one of the two");
  if (request.translated && !as_il && !as_isa)
    throw Error("--translated chooses among a kernel's shaders", "add --as il or --as isa");
  if (!request.arithmetic.empty() && request.stage != "opencl")
    throw Error("--arith chooses among a kernel's OpenCL programs", "add --as opencl");
  if (as_il && is_il_source(request.file))
    throw Error(fmt::format("'{}' is IL already", request.file), "give --as il a .br file");

  const Profile& profile = options.profile;
  if (is_il_source(request.file)) {
    const il::Shader shader = load_shader(request.file, request.kernel, options);
    if (!report_all(shader.diagnostics))
      return 1;
    fmt::print("{}", as_isa ? CostedShader(shader, profile.chip).listing()
                            : tree_text(lower_on_floats(shader, profile.chip), request));
    return 0;
  }
  const Module module = load_kernel(request.file, request.kernel, options);
  if (!report_all(module.diagnostics))
    return 1;
  const typed::Kernel& kernel = find_kernel(module, request.kernel, "show");
  fmt::print("{}", as_il    ? il_text(kernel, profile, request.translated)
                   : as_isa ? isa_text(kernel, profile, request.translated)
                            : tree_text(lower_plainly(kernel, profile), request));
  return 0;
}

} // namespace brooksim::cli
