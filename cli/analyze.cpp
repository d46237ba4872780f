// `brooksim analyze`: what kernels would cost on the card.

#include "cli/commands.h"
#include "cli/load.h"
#include "tools/analyze/analysis.h"

#include <fmt/format.h>

namespace brooksim::cli {

int analyze(const AnalyzeRequest& request, const Options& options) {
  const std::span<const Board> boards =
      request.on_one_card ? std::span(&board_of(options.profile.chip), 1) : all_boards();
  std::string text;
  const auto add = [&](const analyze::Analysis& analysis) {
    text += options.json ? to_json(analysis) : to_text(analysis) + '\n';
  };

  if (is_il_source(request.file)) {
    const il::Shader shader = load_shader(request.file, request.kernel, options);
    if (!report_all(shader.diagnostics))
      return 1;
    add(analyze::analyze_shader(shader, boards));
  } else {
    const Module module = request.kernel.empty()
                              ? load_module(request.file, options)
                              : load_kernel(request.file, request.kernel, options);
    if (!report_all(module.diagnostics))
      return 1;
    if (!request.kernel.empty())
      add(analyze::analyze_kernel(find_kernel(module, request.kernel, "analyze"), options.profile,
                                  boards));
    for (const auto& kernel : module.kernels)
      if (request.kernel.empty() && is_launchable(*kernel))
        add(analyze::analyze_kernel(*kernel, options.profile, boards));
  }
  if (text.empty())
    throw Error(fmt::format("'{}' has no kernel that a host can launch", request.file));
  fmt::print("{}{}", text, options.json ? "" : fmt::format("{}\n", estimate_notice));
  return 0;
}

} // namespace brooksim::cli
