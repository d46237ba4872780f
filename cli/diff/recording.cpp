// `brooksim diff --against`.

#include "cli/diff/recording.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::cli {
namespace {

/// The cells of `output` that change with what the program leaves undetermined, and not otherwise.
std::vector<bool> find_undetermined(const RunRequest& request, off_t input_start,
                                    std::string_view output, const diff::Ignored& ignored) {
  const auto changes_in = [&](const RunRequest& another) {
    std::optional<std::string> again = output_again(another, input_start);
    if (!again)
      return std::vector<diff::Change>();
    remove_escapes(*again, ignored.escapes_kept);
    return diff::find_changes(output, *again);
  };
  RunRequest scrambling = request;
  add_options(scrambling, "--diff-scramble");
  // The plain run comes last, so that any files that the program writes end as they should.
  const std::vector<diff::Change> scrambled = changes_in(scrambling);
  const std::vector<diff::Change> repeated = changes_in(request);
  std::vector<bool> undetermined(std::min(scrambled.size(), repeated.size()));
  for (std::size_t i = 0; i < undetermined.size(); ++i)
    undetermined[i] = scrambled[i] == diff::Change::Value && repeated[i] == diff::Change::None;
  return undetermined;
}

} // namespace

Recording::Recording(std::filesystem::path file, const Options& options)
    : path(std::move(file)), tolerance_(options.diff.tolerance) {
  if (!options.diff.sides.empty() || !options.diff.image.empty())
    throw Error("--against compares printed text, and takes neither --engines nor --image",
                "choose what runs the program with --engine and --arith");
  text_ = diff::read_recording(path);
}

Recording::Comparison::Comparison(std::string printed, std::string wanted,
                                  const diff::Tolerance& tolerance)
    : output(std::move(printed)), recorded(std::move(wanted)),
      ignored(diff::remove_console_text(output, recorded)), texts{output, recorded, tolerance} {}

std::unique_ptr<Recording::Comparison> Recording::beside(std::string output) const {
  return std::make_unique<Comparison>(std::move(output), text_, tolerance_);
}

std::unique_ptr<Recording::Comparison> Recording::beside_for_good(std::string output) {
  return std::make_unique<Comparison>(std::move(output), std::move(text_), tolerance_);
}

void Recording::excuse_undetermined(Comparison& comparison, const RunRequest& request) const {
  // With --vram the user has said what unwritten memory holds, and a second run would change it.
  if (!agree(comparison.texts) && request.options.cards.vram_file.empty())
    comparison.texts.undetermined =
        find_undetermined(request, input_start, comparison.output, comparison.ignored);
}

diff::TextReport Recording::judge(const Comparison& comparison) const {
  diff::TextReport report = compare(comparison.texts);
  if (report.cells.compared == 0)
    throw Error(report.cells.undetermined > 0
                    ? "nothing was compared: the program determines none of what it printed"
                    : fmt::format("nothing was compared: the program printed nothing, and '{}' "
                                  "holds no output",
                                  path.string()));
  return report;
}

int diff_output(const RunRequest& request, const std::filesystem::path& path) {
  Recording recording(path, request.options);
  std::optional<std::string> output = output_of(request);
  if (!output)
    return static_cast<int>(diff::Verdict::CouldNotCompare);
  const auto comparison = recording.beside_for_good(std::move(*output));
  recording.excuse_undetermined(*comparison, request);
  const diff::TextReport report = recording.judge(*comparison);
  print_report(request.options.json ? to_json(report, comparison->ignored, path)
                                    : to_text(report, comparison->ignored, path),
               request.options);
  return static_cast<int>(report.cells.different > 0 ? diff::Verdict::Different
                                                     : diff::Verdict::Same);
}

} // namespace brooksim::cli
