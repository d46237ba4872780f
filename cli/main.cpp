// The `brooksim` command line. Each command's work is in the file or folder of its name.

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/standard_streams.h"
#include "session/session.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <sstream>

namespace {

using namespace brooksim;
using namespace brooksim::cli;

struct Subcommand {
  CLI::App* app;
  int failure; ///< The exit status for an Error, or for wrong usage.
  std::function<int()> action;
};

/// Prints the examples as they are written. Newer versions of CLI11 would refill them as prose.
struct HelpFormatter : CLI::Formatter {
  std::string make_footer(const CLI::App*) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    const std::string help = Formatter::make_help(app, std::move(name), mode);
    return mode == CLI::AppFormatMode::Sub ? help : help + Formatter::make_footer(app);
  }
};

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      const std::string& examples) {
  return *app.add_subcommand(name, description)->footer("Examples:\n" + examples);
}

void add_sources(CLI::App& command, RunRequest& request, const std::string& description) {
  command
      .add_option_function<std::vector<std::string>>(
          "FILE",
          [&request](const std::vector<std::string>& files) {
            request.sources.assign(files.begin(), files.end());
          },
          description)
      ->required()
      ->type_name("");
}

/// What the commands that run a whole program take.
void add_program(CLI::App& command, RunRequest& request) {
  add_sources(command, request, ".br, .c and .cpp files; the program's arguments follow --");
  command
      .add_option_function<std::string>(
          "--host",
          [&request](const std::string& host) {
            request.host = host == "interp"   ? Host::Interpreted
                           : host == "native" ? Host::Native
                                              : Host::Auto;
          },
          "Interpret the host code, or build it with the C++ compiler")
      ->check(CLI::IsMember({"auto", "interp", "native"}).description(""))
      ->type_name("auto|interp|native");
  add_language_options(command, request.options);
  add_run_options(command, request.options);
}

Subcommand add_run(CLI::App& app, RunRequest& request) {
  CLI::App& command = add_command(app, "run", "Run a program's main",
                                  "  brooksim run program.br\n"
                                  "  brooksim run kernels.br main.cpp --sanitize -- -n 512");
  add_program(command, request);
  return {&command, exit_status::stopped, [&request] { return run(request); }};
}

/// Reads the words of `FILE.br KERNEL NAME=VALUE...`, which were first taken for files.
void take_call_form(RunRequest& request) {
  auto& words = request.sources;
  request.kernel = words.size() > 1 ? words[1].string() : "";
  if (words.size() > 2)
    request.arguments.insert(request.arguments.begin(), words.begin() + 2, words.end());
  words.resize(1);
}

Subcommand add_call(CLI::App& app, RunRequest& request) {
  CLI::App& command = add_command(
      app, "call", "Run one kernel, with no host code",
      "  brooksim call kernels.br saxpy a=2 x=1,2,3 y=y.npy\n"
      "  brooksim call kernels.br blur image=random:256x256 result=blurred.png\n\n"
      "An input is an .npy file, a literal (1,2/3,4 has two rows), or one of random, iota, zeros,\n"
      "ones and fill:NUMBER with a shape, width first; random:SHAPE:SEED sets the seed. An output\n"
      "is printed, or goes to an .npy or .png file. It has the shape of the first input, unless "
      "it\n"
      "is given one: result=640x480, result=out.png:640x480.");
  add_sources(command, request,
              "The .br or .il file, then KERNEL, then NAME=VALUE for each parameter");
  add_language_options(command, request.options);
  add_run_options(command, request.options);
  return {&command, exit_status::stopped, [&request] {
            take_call_form(request);
            return call(request);
          }};
}

Subcommand add_check(CLI::App& app, RunRequest& request) {
  CLI::App& command = add_command(app, "check", "Compile kernels and check limits; run nothing",
                                  "  brooksim check kernels.br --sdk 1.4 --chip rv730");
  add_sources(command, request, ".br and .il files, each checked by itself");
  add_language_options(command, request.options);
  command.add_flag("--json", request.options.json, "Give the diagnostics as JSON, on stdout");
  return {&command, 1, [&request] { return check(request); }};
}

Subcommand add_show(CLI::App& app, ShowRequest& request, Options& options) {
  CLI::App& command = add_command(app, "show", "Print a kernel as an engine gets it",
                                  "  brooksim show kernels.br blur --as ir\n"
                                  "  brooksim show kernels.br blur --after simplify --sdk 1.4\n"
                                  "  brooksim show kernels.br blur --as opencl");
  command.add_option("FILE", request.file, "The .br or .il file")->required()->type_name("");
  command.add_option("KERNEL", request.kernel, "The kernel's name")->type_name("");
  command
      .add_option("--as", request.stage,
                  "The core tree (default), AMD's IL, the chip's bundles, or OpenCL C")
      ->check(CLI::IsMember({"ir", "il", "isa", "opencl"}).description(""))
      ->type_name("ir|il|isa|opencl");
  command.add_flag("--translated", request.translated, "Show the shader with address translation");
  command
      .add_option("--arith", request.arithmetic, "OpenCL with the chip's arithmetic, or its own")
      ->check(CLI::IsMember({"r700", "native"}).description(""))
      ->type_name("r700|native");
  command
      .add_option_function<std::string>(
          "--after", [&request](const std::string& pass) { request.pass = pass; },
          "Print the core tree after this pass; `lower` comes before all")
      ->type_name("PASS");
  add_language_options(command, options);
  return {&command, 1, [&request, &options] { return show(request, options); }};
}

Subcommand add_analyze(CLI::App& app, AnalyzeRequest& request, Options& options) {
  CLI::App& command =
      add_command(app, "analyze", "Estimate what kernels would cost on each card, and say why",
                  "  brooksim analyze kernels.br\n"
                  "  brooksim analyze kernels.br blur --chip rv730 -r\n"
                  "  brooksim analyze shader.il --json");
  command.add_option("FILE", request.file, "The .br or .il file")->required()->type_name("");
  command.add_option("KERNEL", request.kernel, "One kernel, in place of all")->type_name("");
  add_language_options(command, options);
  command.add_flag("--json", options.json, "Give a line of JSON for each kernel and card");
  return {&command, 1, [&] {
            request.on_one_card = command.count("--chip") > 0;
            return cli::analyze(request, options);
          }};
}

Subcommand add_diff(CLI::App& app, RunRequest& request, SearchLimits& limits) {
  CLI::App& command = add_command(
      app, "diff", "Compare two engines launch by launch, or the output with a recording",
      "  brooksim diff program.br --engines sim,gpu:native --ulp 4 --image where.png\n"
      "  brooksim diff kernels.br saxpy a=2 x=random:4096 y=y.npy --engines sim,interp:exact\n"
      "  brooksim diff program.br --against hd4870.txt\n"
      "  brooksim diff program.br --against hd4870.txt --search\n\n"
      "The exit status is 0 for the same, 1 for different, and 2 if it could not compare.");
  add_program(command, request);
  add_diff_options(command, request.options);
  CLI::Option* against =
      command.add_option("--against", "Compare the output with text recorded on a card")
          ->type_name("OUTPUT.txt");
  CLI::Option* search =
      command.add_flag("--search")
          ->description(
              "Run the program again and again, to find options under which it prints that")
          ->needs(against);
  command
      .add_option("--search-runs", limits.runs, "End the search after so many runs; 200 by default")
      ->type_name("N")
      ->needs(search);
  command.add_option("--search-time", limits.seconds, "Or after so long; 300 by default")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""))
      ->needs(search);
  return {&command, 2, [&request, &limits, against, search] {
            if (request.sources.size() > 1 && !request.sources[1].has_extension())
              take_call_form(request);
            if (*search)
              return search_for_output(request, against->as<std::string>(), limits);
            return *against ? diff_output(request, against->as<std::string>())
                            : diff_engines(request);
          }};
}

Subcommand add_repro(CLI::App& app, ReproRequest& request) {
  CLI::App& command =
      add_command(app, "repro", "List the forum's bug reports, or replay and explain them",
                  "  brooksim repro\n"
                  "  brooksim repro scatter-transpose\n"
                  "  brooksim repro ./my-case --json");
  CLI::Option* cases =
      command
          .add_option("CASE", request.cases, "A name from the list, or a folder with a case.toml")
          ->type_name("");
  command.add_flag("--all", request.all, "Replay every case of the list")->excludes(cases);
  for (const std::string name : {"--engine", "--device", "--threads"})
    command
        .add_option_function<std::string>(
            name,
            [&request, name](const std::string& value) {
              request.engine_options.insert(request.engine_options.end(), {name, value});
            },
            "As for `brooksim run`")
        ->type_name("VALUE");
  command.add_flag("--json", request.json, "Give the report as JSON");
  return {&command, 2, [&request] { return reproduce(request); }};
}

Subcommand add_devices(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, "devices", "List the chips and the OpenCL devices", "  brooksim devices");
  command.add_flag("--json", options.json, "Give the list as JSON");
  return {&command, 1, [&options] { return devices(options); }};
}

/// CLI11 would call the word an argument that it did not expect.
void refuse_unknown_command(const std::string& word, std::span<const Subcommand> commands) {
  std::vector<std::string> names;
  for (const Subcommand& command : commands)
    names.push_back(command.app->get_name());
  if (!word.starts_with('-') && std::ranges::count(names, word) == 0)
    throw Error(fmt::format("unknown command '{}'", word),
                word.ends_with(".br") ? "to run it: brooksim run " + shell_word(word)
                                      : fmt::format("the commands are {}", fmt::join(names, ", ")));
}

int perform(const Subcommand& command) {
  const int status = command.action();
  // A program's own failure says more than ours would, and what it prints on stderr is its affair.
  // The session answers for the reports that go there.
  const bool is_programs = command.failure == exit_status::stopped;
  if (!is_programs || status == 0)
    require_written(stdout);
  if (!is_programs)
    require_written(stderr);
  return status;
}

int dispatch(std::vector<std::string> words) {
  RunRequest request;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    request.arguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  if (std::ranges::count(words, "--json") > 0) // Before anything can go wrong.
    switch_reports_to_json();
  std::ranges::reverse(words); // as CLI11 takes them

  CLI::App app("Runs AMD Brook+ programs as a Radeon HD 4000 did, without the card.", "brooksim");
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer("Examples:\n  brooksim run program.br\n  brooksim run --help");
  app.set_version_flag("--version", "brooksim " BROOKSIM_VERSION);
  app.require_subcommand(0, 1);
  ShowRequest show_request;
  AnalyzeRequest analyze_request;
  SearchLimits search_limits;
  ReproRequest repro_request;
  const std::array commands{
      add_run(app, request),
      add_call(app, request),
      add_check(app, request),
      add_show(app, show_request, request.options),
      add_analyze(app, analyze_request, request.options),
      add_diff(app, request, search_limits),
      add_repro(app, repro_request),
      add_devices(app, request.options),
  };
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [](const Subcommand& it) { return it.app->parsed(); });
  };

  try {
    if (!words.empty())
      refuse_unknown_command(words.back(), commands);
    try {
      app.parse(words);
    } catch (const CLI::Success& query) { // --help or --version
      std::ostringstream text;
      app.exit(query, text);
      fmt::print("{}", text.str());
      require_written(stdout);
      return 0;
    }
    if (chosen() == commands.end()) {
      std::fputs(app.help().c_str(), stderr);
      return 2;
    }
    request.options_text = given_options(*chosen()->app);
    return perform(*chosen());
  } catch (const CLI::ParseError& error) {
    const std::string command = chosen() == commands.end() ? "" : chosen()->app->get_name() + " ";
    report(Error(error.what(), "see `brooksim " + command + "--help`"));
  } catch (const Error& error) {
    report(error);
  } catch (const std::bad_alloc&) {
    report(Error("out of memory"));
  } catch (const std::exception& error) {
    report(Error(error.what()));
  }
  return chosen() == commands.end() ? 2 : chosen()->failure;
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only a bug in the set-up throws
int main(int argc, char** argv) {
  reserve_standard_streams();
  return dispatch({argv + 1, argv + argc});
}
