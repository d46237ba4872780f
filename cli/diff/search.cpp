// `brooksim diff --against --search`: makes the runs that tools/diff/search.h asks for, and
// reports.

#include "tools/diff/search.h"

#include "cli/diff/recording.h"
#include "cli/load.h"
#include "tools/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <cmath>

namespace brooksim::cli {
namespace {

using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

RunRequest with(RunRequest request, const diff::Guess& guess) {
  add_options(request, fmt::format("{}", fmt::join(guess.words(), " ")));
  return request;
}

/// The value of each cell of an output; NaN for all but decimal numbers.
std::vector<double> values_in(std::string_view output) {
  std::vector<double> values;
  for (diff::Scanner scanner(output); const std::optional<diff::Token> token = scanner.next();)
    values.push_back(
        token->kind == diff::Token::Kind::Decimal ? static_cast<double>(value_of(*token)) : NAN);
  return values;
}

class Reruns : public diff::Trials {
public:
  Reruns(const RunRequest& request, const Recording& recording, const SearchLimits& limits)
      : request_(request), recording_(recording), limits_(limits) {}

  /// The run with the options as they were given, which alone shows its messages.
  diff::Distance run_as_given() {
    std::optional<std::string> output = output_of(request_);
    // A quirk can make a loop endless.
    patience_ =
        request_.options.timeout > 0 ? request_.options.timeout : 10 + 20 * seconds_since(start_);
    if (output) {
      const auto comparison = recording_.beside(*output);
      recording_.excuse_undetermined(*comparison, request_);
      undetermined_ = comparison->texts.undetermined;
    }
    return measure({}, std::move(output));
  }

  diff::Distance run(const diff::Guess& guess) override {
    RunRequest request = with(request_, guess);
    const double left = std::max(limits_.seconds - seconds_since(start_), 0.001);
    add_options(request, fmt::format("--timeout {:.3f}", std::min(patience_, left)));
    return measure(guess, output_again(request, recording_.input_start));
  }

  bool may_go_on() const override {
    return runs < limits_.runs && seconds_since(start_) < limits_.seconds;
  }

  /// How far from `value` the runs under `--arith varied` took a cell.
  double reach(std::size_t cell, double value) const {
    return cell < extremes_.size()
               ? std::max(value - extremes_[cell].first, extremes_[cell].second - value)
               : 0;
  }

  unsigned runs = 0;

private:
  diff::Distance measure(const diff::Guess& guess, std::optional<std::string> output) {
    diff::Distance distance;
    if (output) {
      const auto comparison = recording_.beside(std::move(*output));
      comparison->texts.undetermined = undetermined_;
      distance = compare(comparison->texts).cells.different;
      if (guess.seed)
        widen_extremes(values_in(comparison->output));
    }
    show_progress(guess, distance);
    return distance;
  }

  void widen_extremes(const std::vector<double>& values) {
    extremes_.resize(std::max(extremes_.size(), values.size()), {HUGE_VAL, -HUGE_VAL});
    for (std::size_t i = 0; i < values.size(); ++i)
      extremes_[i] = {std::fmin(extremes_[i].first, values[i]),
                      std::fmax(extremes_[i].second, values[i])};
  }

  void show_progress(const diff::Guess& guess, diff::Distance distance) {
    Words words = guess.words();
    for (std::string& word : words)
      if (const auto commas = std::ranges::count(word, ','); commas >= 3)
        word = fmt::format("({} of them)", commas + 1);
    relay(fmt::format("run {}: {}: {}\n", ++runs,
                      words.empty() ? "as given" : fmt::format("{}", fmt::join(words, " ")),
                      !distance        ? "refused or stopped"
                      : *distance == 0 ? "same"
                                       : counted(*distance, "cell differs", "cells differ")));
  }

  const RunRequest& request_;
  const Recording& recording_;
  const SearchLimits limits_;
  const Clock::time_point start_ = Clock::now();
  double patience_ = 0; ///< Seconds for one run.
  /// Those of the first run. They only guide the search: the verdict finds its own.
  std::vector<bool> undetermined_;
  std::vector<std::pair<double, double>> extremes_; ///< By cell.
};

/// The command that runs the program under a guess.
std::string command_for(const RunRequest& request, const diff::Guess& guess) {
  Words words{"brooksim", request.kernel ? "call" : "run"};
  words.insert(words.end(), request.sources.begin(), request.sources.end());
  if (request.kernel) {
    words.push_back(*request.kernel);
    words.insert(words.end(), request.arguments.begin(), request.arguments.end());
  }
  if (request.host != Host::Auto)
    words.insert(words.end(), {"--host", request.host == Host::Native ? "native" : "interp"});
  const Words given = split_options(request.options_text), found = guess.words();
  for (auto word = given.begin(); word != given.end(); ++word) {
    const bool is_overruled = std::ranges::count(found, *word) > 0 && word->starts_with("--") &&
                              !word->ends_with("quirk");
    if (is_overruled || *word == "--ulp" || *word == "--abs")
      ++word;
    else if (*word != "--json")
      words.push_back(*word);
  }
  words.insert(words.end(), found.begin(), found.end());
  if (!request.kernel && !request.arguments.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), request.arguments.begin(), request.arguments.end());
  }
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::format("{}", fmt::join(words, " "));
}

struct Conclusion {
  bool is_found, is_cut_short;
  unsigned runs;
  std::string command;
  diff::SearchResult result;
  std::size_t different;
  std::vector<diff::Pair>
      fragile;                   ///< The first of the differing cells that arithmetic can explain,
  std::size_t fragile_count = 0; ///< and how many there are.
};

void find_fragile_cells(const diff::Texts& texts, const Reruns& reruns, Conclusion& conclusion) {
  constexpr std::size_t most_listed = 1000;
  std::size_t cell = 0;
  for_each_pair(texts, [&](const diff::Pair& pair) {
    const auto is_decimal = [](const auto& token) {
      return token && token->kind == diff::Token::Kind::Decimal;
    };
    cell += pair.simulated.has_value();
    if (!pair.differs() || !is_decimal(pair.simulated) || !is_decimal(pair.recorded))
      return;
    const auto ours = static_cast<double>(value_of(*pair.simulated));
    if (std::abs(static_cast<double>(value_of(*pair.recorded)) - ours) <=
            reruns.reach(cell - 1, ours) &&
        conclusion.fragile_count++ < most_listed)
      conclusion.fragile.push_back(pair);
  });
}

std::string to_text(const Conclusion& it) {
  constexpr std::size_t most_shown = 10;
  std::string text = fmt::format(
      "{} {}{}{}:\n  {}\n", it.is_found ? "found in" : "not found in", counted(it.runs, "run"),
      it.is_cut_short ? ", when --search-runs or --search-time ended the search" : "",
      it.is_found ? "" : "; the nearest miss is", it.command);
  const diff::Guess& guess = it.result.nearest;
  if (guess.sdk)
    text +=
        fmt::format("--sdk {}: that SDK's own rules matter, beyond its quirks\n", guess.sdk->name);
  for (const Quirk quirk : it.result.quirks)
    text += fmt::format("{}: {}\n", describe(quirk).name, describe(quirk).effect);
  if (guess.seed || guess.is_exact)
    text += "--arith: the result depends on rounding that AMD did not document, so a match may be "
            "luck\n";
  if (it.is_found)
    return text;
  text += fmt::format("undocumented bits could explain {} of the {}\n", it.fragile_count,
                      counted(it.different, "cell that differs", "cells that differ"));
  for (const diff::Pair& pair :
       std::span(it.fragile).first(std::min(it.fragile.size(), most_shown)))
    text += fmt::format("  line {}: {}, simulated as {}\n", pair.recorded->line,
                        pair.recorded->text, pair.simulated->text);
  return text;
}

/// `comparison` is the document of `--against`.
std::string to_json(const Conclusion& it, const std::string& comparison) {
  using Json = nlohmann::ordered_json;
  Json search{{"found", it.is_found},
              {"runs", it.runs},
              {"cut_short", it.is_cut_short},
              {"command", it.command},
              {"options", it.result.nearest.words()},
              {"quirks", Json::array()},
              {"fragile_count", it.fragile_count},
              {"fragile", Json::array()}};
  for (const Quirk quirk : it.result.quirks)
    search["quirks"].push_back(
        {{"name", describe(quirk).name}, {"effect", describe(quirk).effect}});
  for (const diff::Pair& pair : it.fragile)
    search["fragile"].push_back({{"line", pair.recorded->line},
                                 {"recorded", pair.recorded->text},
                                 {"simulated", pair.simulated->text}});
  Json document = Json::parse(comparison);
  document["search"] = std::move(search);
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

int search_for_output(const RunRequest& request, const std::filesystem::path& path,
                      const SearchLimits& limits) {
  if (!request.options.cards.vram_file.empty())
    throw Error("--search runs the program many times, and each run would change the --vram file",
                "leave --vram out");
  const Recording recording(path, request.options);
  Reruns reruns(request, recording, limits);
  const diff::Distance start = reruns.run_as_given();
  const diff::SearchResult result =
      start == 0U ? diff::SearchResult{{}, start} : search(request.options.profile, start, reruns);
  const bool is_cut_short = !reruns.may_go_on();

  // Once more, for the verdict, and so that any files that the program writes are those of this
  // run.
  const RunRequest nearest = with(request, result.nearest);
  std::optional<std::string> output =
      result.distance ? output_again(nearest, recording.input_start) : std::nullopt;
  if (!output)
    throw Error("nothing was compared: the program was refused or stopped under all the options "
                "that were tried");
  const auto comparison = recording.beside(std::move(*output));
  recording.excuse_undetermined(*comparison, nearest);
  const diff::TextReport report = recording.judge(*comparison);

  Conclusion conclusion{report.cells.different == 0,          is_cut_short, reruns.runs,
                        command_for(request, result.nearest), result,       report.cells.different};
  find_fragile_cells(comparison->texts, reruns, conclusion);
  print_report(request.options.json
                   ? to_json(conclusion, to_json(report, comparison->ignored, path))
                   : to_text(report, comparison->ignored, path) + to_text(conclusion),
               request.options);
  return static_cast<int>(conclusion.is_found ? diff::Verdict::Same : diff::Verdict::Different);
}

} // namespace brooksim::cli
