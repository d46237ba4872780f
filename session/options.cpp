#include "session/options.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>

namespace brooksim {
namespace {

// The headings in --help. They also mark the options that BROOKSIM_OPTIONS can carry.
constexpr const char* language_group = "Language";
constexpr const char* run_group = "Running";
constexpr const char* diff_group = "Comparing";

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const Choices<T>& choices, const std::string& description) {
  std::string names;
  for (const auto& choice : choices)
    names += (names.empty() ? "" : "|") + choice.first;
  const auto choose = [=, &target](const std::string& given) {
    const auto choice = std::ranges::find(choices, given, &std::pair<std::string, T>::first);
    if (choice == choices.end())
      throw CLI::ValidationError(name, fmt::format("'{}' is not one of {}", given, names));
    target = choice->second;
  };
  return app.add_option_function<std::string>(name, choose, description)->type_name(names);
}

template <class T>
Choices<T> by_name(std::span<const T> all) {
  Choices<T> choices;
  for (const T& item : all)
    choices.emplace_back(item.name, item);
  return choices;
}

/// Sets the heading of the options added while it lives. Of an option given twice, the last counts.
class Group {
public:
  Group(CLI::App& app, const char* name) : app_(app), outer_(*app.option_defaults()) {
    app.option_defaults()->group(name)->take_last();
  }
  ~Group() { *app_.option_defaults() = outer_; }

private:
  CLI::App& app_;
  CLI::OptionDefaults outer_;
};

/// An option that may be repeated, with one value each time.
template <class T>
CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<T>& list,
                      const std::string& description) {
  const auto append = [&list](const std::vector<std::string>& given) {
    list.insert(list.end(), given.begin(), given.end());
  };
  return app.add_option_function<std::vector<std::string>>(name, append, description)
      ->allow_extra_args(false)
      ->take_all();
}

/// Makes an option take values with commas between them, as often as it is given.
void with_commas(CLI::Option* option, const std::string& type) {
  option->type_name(type)->delimiter(',')->allow_extra_args(false)->take_all();
}

Quirk quirk_named(const std::string& option, const std::string& name) {
  std::vector<std::string_view> names;
  for (const QuirkInfo& known : all_quirks()) {
    if (known.name == name)
      return known.quirk;
    names.push_back(known.name);
  }
  throw CLI::ValidationError(option,
                             fmt::format("'{}' is not one of {}", name, fmt::join(names, ", ")));
}

/// Adds `--quirk` or `--no-quirk`. One list of options may not give a name to both, but a later
/// list overrules an earlier one.
void add_quirk_switch(CLI::App& app, Profile& profile, bool on, const std::string& description) {
  const std::string option = on ? "--quirk" : "--no-quirk",
                    opposite = on ? "--no-quirk" : "--quirk";
  const auto switch_all = [=, &app, &profile](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      profile.switch_quirk(quirk_named(option, name), on);
      if (std::ranges::count(app.get_option(opposite)->results(), name) > 0)
        throw CLI::ValidationError(option, fmt::format("'{}' is also given to {}", name, opposite));
    }
  };
  with_commas(app.add_option_function<std::vector<std::string>>(option, switch_all, description),
              "NAME,...");
}

void add_memory_options(CLI::App& app, CardOptions& options) {
  app.add_option_function<std::string>(
         "--vram", [&options](const std::string& file) { options.vram_file = file; },
         "Keep the card's memory in this file from one run to the next")
      ->type_name("FILE");
  app.add_option("--vram-size", options.vram_size,
                 "The card's memory, as in 512M or 1G; no limit by default")
      ->type_name("BYTES")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 40).description(""));
  with_commas(app.add_option_function<std::vector<std::uint64_t>>(
                  "--vram-place", [&options](const auto& places) { options.vram_places = places; },
                  "With --vram, where the first allocations lie"),
              "ADDRESS,...");
}

void add_problems(CLI::App& app, const std::string& option,
                  const std::function<void(Problem)>& take, const std::string& description) {
  const auto take_all = [=](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const auto known = std::ranges::find(problem_names, name);
      if (known == problem_names.end())
        throw CLI::ValidationError(
            option, fmt::format("'{}' is not one of {}", name, fmt::join(problem_names, ", ")));
      take(static_cast<Problem>(known - problem_names.begin()));
    }
  };
  with_commas(app.add_option_function<std::vector<std::string>>(option, take_all, description),
              "KIND,...");
}

void add_debugging_options(CLI::App& app, Options& options) {
  app.add_flag("--explain", options.explain,
               "Print each launch as the card got it: passes, domain, buffers and constants");
  app.add_flag("--profile", options.profiles,
               "After the run, estimate what each kernel would have cost on the card");
  app.add_flag("--sanitize", options.sanitize,
               "Look for bugs in the kernels and their launches; exit with 123 if there are any");

  add_problems(
      app, "--no-sanitize", [&options](Problem kind) { options.problems.ignored.insert(kind); },
      "Do not look for these kinds, named as in a finding's [brackets]");
  const auto fail_on = [&options](Problem kind) {
    options.problems.fatal.insert(kind);
    options.sanitize = true;
  };
  add_problems(app, "--fail-on", fail_on, "Sanitize, and take the notes of these kinds for errors");
}

void add_trace_options(CLI::App& app, Options& options) {
  const auto trace = [&options](const std::string& text) {
    options.trace = parse_trace_target(text);
    if (!options.trace)
      throw CLI::ValidationError("--trace", fmt::format("'{}' is not of the form blur@3,0", text));
  };
  app.add_option_function<std::string>("--trace", trace,
                                       "Print one instance's source lines with their values")
      ->type_name("KERNEL@X,Y");

  const auto add_ranges = [&app](const std::string& option, std::vector<NumberRange>& ranges,
                                 const std::string& description) {
    const auto take_all = [option, &ranges](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) {
        const std::optional<NumberRange> range = parse_range(text);
        if (!range)
          throw CLI::ValidationError(option,
                                     fmt::format("'{}' is not of the form 7 or 10-20", text));
        ranges.push_back(*range);
      }
    };
    with_commas(app.add_option_function<std::vector<std::string>>(option, take_all, description),
                "N|N-M,...");
  };
  TraceFilter& filter = options.trace_filter;
  add_ranges("--trace-lines", filter.lines, "Of the trace, print only these lines");
  add_ranges("--trace-launches", filter.launches, "Only in these launches, counting all from 1");
  with_commas(add_list(app, "--trace-vars", filter.variables,
                       "Only what happens to these variables and arrays"),
              "NAME,...");
}

} // namespace

void add_language_options(CLI::App& app, Options& options) {
  const Group group(app, language_group);
  Profile& profile = options.profile;
  add_choice(app, "--chip", profile.chip, by_name(all_chips()), "The chip to simulate");
  add_choice(app, "--sdk", profile.sdk, by_name(all_sdks()),
             "Behave as this release of AMD's SDK did, bugs included, or as Stanford's Brook");
  add_quirk_switch(app, profile, true, "Switch on these bugs of AMD's, whatever --sdk says");
  add_quirk_switch(app, profile, false, "Switch these off");
  app.add_flag("-a", profile.weak_types, "Allow implicit conversions under --sdk 1.4");
  app.add_flag_callback(
      "-c", [&profile] { profile.constant_arrays = false; }, "Pass small sized arrays as streams");
  app.add_flag_callback(
      "-r", [&profile] { profile.address_translation = false; }, "Do without address translation");
  app.add_option_function<unsigned>(
         "--max-inputs", [&profile](unsigned count) { profile.max_inputs = count; },
         "Input streams that a kernel may have, in place of the SDK's limit")
      ->type_name("N");
  add_list(app, "-D", options.defines, "Define a macro")->type_name("NAME[=VALUE]");
  add_list(app, "-I", options.include_folders, "Look for headers here")->type_name("FOLDER");
}

void add_run_options(CLI::App& app, Options& options) {
  const Group group(app, run_group);
  add_choice<EngineKind>(
      app, "--engine", options.engine,
      {{"sim", EngineKind::Sim}, {"interp", EngineKind::Interp}, {"gpu", EngineKind::Gpu}},
      "What runs the kernels: vector code, the reference interpreter, or OpenCL");
  add_choice<Arithmetic>(
      app, "--arith", options.arithmetic,
      {{"r700", Arithmetic::R700},
       {"native", Arithmetic::Native},
       {"exact", Arithmetic::Exact},
       {"varied", Arithmetic::Varied}},
      "The chip's arithmetic, the OpenCL device's own, multiple precision, or another R700's");
  app.add_option("--seed", options.seed, "Which other R700 --arith varied is; 1 by default")
      ->type_name("N");
  app.add_option("--cpu", options.cpu, "Compile kernels for this CPU, such as x86-64-v3")
      ->type_name("NAME");
  app.add_option("--threads", options.threads, "Threads for the sim engine; one a core by default")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_option("--device", options.device, "The OpenCL device for the gpu engine")
      ->type_name("gpu|cpu|INDEX");
  app.add_option("--cards", options.cards.count, "Simulated cards that the program can find")
      ->type_name("N")
      ->check(CLI::Range(1, 64).description(""));
  app.add_option_function<std::string>(
         "--dump", [&options](const std::string& folder) { options.dump.folder = folder; },
         "Save the streams of every launch here")
      ->type_name("FOLDER");
  add_choice<std::string>(app, "--dump-format", options.dump.format,
                          {{"npy", "npy"}, {"png", "png"}}, "As numbers or as pictures");
  app.add_option("--timeout", options.timeout, "Stop after this long, and say where")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e7).description(""));
  add_memory_options(app, options.cards);
  add_debugging_options(app, options);
  add_trace_options(app, options);
  app.add_flag("--hex", options.hex, "Print the bits of numbers, in `call` and --trace");
  app.add_flag("--json", options.json, "Give reports as JSON");
}

void add_diff_options(CLI::App& app, Options& options) {
  const Group group(app, diff_group);
  diff::Options& diff = options.diff;
  const auto set_sides = [&diff](const std::string& given) {
    diff.sides = CLI::detail::split(given, ',');
    const CLI::Validator is_side =
        CLI::IsMember({"sim", "sim:r700", "sim:varied", "interp", "interp:r700", "interp:varied",
                       "interp:exact", "gpu", "gpu:r700", "gpu:varied", "gpu:native"});
    if (diff.sides.size() != 2)
      throw CLI::ValidationError("--engines", "name two, as in sim,gpu:native");
    for (std::string& side : diff.sides)
      if (const std::string problem = is_side(side); !problem.empty())
        throw CLI::ValidationError("--engines", problem);
  };
  app.add_option_function<std::string>("--engines", set_sides,
                                       "The two sides, each ENGINE[:ARITH]; sim,gpu by default")
      ->type_name("A,B");
  app.add_option("--ulp", diff.tolerance.ulp, "Accept floating-point values this many steps apart")
      ->type_name("N")
      ->check(CLI::Range(0.0, 1e18).description(""));
  app.add_option("--abs", diff.tolerance.absolute, "Accept values this far apart")
      ->type_name("X")
      ->check(CLI::Range(0.0, 1e308).description(""));
  app.add_option("--image", diff.image, "Draw both sides and their difference")
      ->type_name("FILE.png");
  app.add_option("--diff-report", diff.report_file)->group("");
  app.add_flag("--diff-scramble", diff.scramble)->group("");
}

Options for_side(Options options, const std::string& side) {
  if (options.engine || options.arithmetic != Arithmetic::R700)
    throw Error("--engine and --arith do not apply when two engines are compared",
                "name both sides with --engines, as in sim,gpu:native");
  const std::vector<std::string> parts = CLI::detail::split(side, ':');
  if ((options.sanitize || options.trace) && parts[0] != "interp")
    throw Error("--sanitize and --trace watch the first side, and work only on the interp engine",
                "put it first, as in --engines interp,sim");
  apply_options(
      fmt::format("--engine {} --arith {}", parts[0], parts.size() > 1 ? parts[1] : "r700"),
      options);
  return options;
}

std::vector<std::string> split_options(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);)
    words.push_back(word);
  return words;
}

std::string quote_option(const std::string& word) {
  std::ostringstream text;
  text << std::quoted(word);
  return text.str();
}

std::string given_options(const CLI::App& app) {
  std::string text;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() != language_group && option->get_group() != run_group &&
        option->get_group() != diff_group)
      continue;
    const std::string name = option->get_lnames().empty() ? "-" + option->get_snames().front()
                                                          : "--" + option->get_lnames().front();
    for (const std::string& value : option->results())
      text += option->get_expected_max() == 0 ? " " + name : " " + name + " " + quote_option(value);
  }
  return text;
}

std::string profile_options(const Profile& profile) {
  std::string text =
      fmt::format("--chip {} --sdk {}{}{}{}", profile.chip.name, profile.sdk.name,
                  profile.weak_types ? " -a" : "", profile.constant_arrays ? "" : " -c",
                  profile.address_translation ? "" : " -r");
  if (profile.max_inputs)
    text += fmt::format(" --max-inputs {}", *profile.max_inputs);
  for (const QuirkInfo& known : all_quirks()) {
    if (profile.switched_on.contains(known.quirk))
      text += fmt::format(" --quirk {}", known.name);
    if (profile.switched_off.contains(known.quirk))
      text += fmt::format(" --no-quirk {}", known.name);
  }
  return text;
}

void apply_options(std::string_view text, Options& options, std::string_view origin) {
  std::vector<std::string> words = split_options(text);
  std::ranges::reverse(words); // CLI11 takes them last first
  if (words.empty())
    return;

  CLI::App app;
  app.set_help_flag();
  add_language_options(app, options);
  add_run_options(app, options);
  add_diff_options(app, options);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("in {}: {}", origin, error.what()),
                "`brooksim run --help` lists the options");
  }
}

} // namespace brooksim
