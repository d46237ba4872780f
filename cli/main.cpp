// The `brooksim` command line. Each command's work is in the file of its name.

#include "cli/commands.h"
#include "sdk/session.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace {

using namespace brooksim;
using namespace brooksim::cli;

struct Subcommand {
  CLI::App* app;
  int failure; ///< The exit status for an Error, or for wrong usage.
  std::function<int()> action;
};

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      const std::string& examples) {
  return *app.add_subcommand(name, description)->footer("Examples:\n" + examples);
}

void add_sources(CLI::App& command, Invocation& invocation, const std::string& description) {
  command
      .add_option_function<std::vector<std::string>>(
          "FILE",
          [&invocation](const std::vector<std::string>& files) {
            invocation.sources.assign(files.begin(), files.end());
          },
          description)
      ->required()
      ->type_name("");
}

/// What the commands that run a whole program take.
void add_program(CLI::App& command, Invocation& invocation) {
  add_sources(command, invocation, ".br, .c and .cpp files; the program's arguments follow --");
  command
      .add_option_function<std::string>(
          "--host",
          [&invocation](const std::string& host) {
            invocation.host = host == "interp"   ? Host::Interpreted
                              : host == "native" ? Host::Native
                                                 : Host::Auto;
          },
          "Interpret the host code, or build it with the C++ compiler")
      ->check(CLI::IsMember({"auto", "interp", "native"}).description(""))
      ->type_name("auto|interp|native");
  add_language_options(command, invocation.options);
  add_run_options(command, invocation.options);
}

Subcommand add_run(CLI::App& app, Invocation& invocation) {
  CLI::App& command = add_command(app, "run", "Run a program's main",
                                  "  brooksim run program.br\n"
                                  "  brooksim run kernels.br main.cpp --sanitize -- -n 512");
  add_program(command, invocation);
  return {&command, exit_status::stopped, [&invocation] { return run(invocation); }};
}

/// Reads the words of `FILE.br KERNEL NAME=VALUE...`, which were first taken for files.
void take_call_form(Invocation& invocation) {
  auto& words = invocation.sources;
  invocation.kernel = words.size() > 1 ? words[1].string() : "";
  if (words.size() > 2)
    invocation.arguments.insert(invocation.arguments.begin(), words.begin() + 2, words.end());
  words.resize(1);
}

Subcommand add_call(CLI::App& app, Invocation& invocation) {
  CLI::App& command = add_command(
      app, "call", "Run one kernel, with no host code",
      "  brooksim call kernels.br saxpy a=2 x=1,2,3 y=y.npy\n"
      "  brooksim call kernels.br blur image=random:256x256 result=blurred.png\n\n"
      "An input is an .npy file, a literal (1,2/3,4 has two rows), or one of random, iota, zeros,\n"
      "ones and fill:NUMBER with a shape, width first; random:SHAPE:SEED sets the seed. An output\n"
      "is printed, or goes to an .npy or .png file. It has the shape of the first input, unless "
      "it\n"
      "is given one: result=640x480, result=out.png:640x480.");
  add_sources(command, invocation, "The .br file, then KERNEL, then NAME=VALUE for each parameter");
  add_language_options(command, invocation.options);
  add_run_options(command, invocation.options);
  return {&command, exit_status::stopped, [&invocation] {
            take_call_form(invocation);
            return call(invocation);
          }};
}

Subcommand add_check(CLI::App& app, Invocation& invocation) {
  CLI::App& command = add_command(app, "check", "Compile kernels and check limits; run nothing",
                                  "  brooksim check kernels.br --sdk 1.4 --chip rv730");
  add_sources(command, invocation, ".br files, each checked by itself");
  add_language_options(command, invocation.options);
  command.add_flag("--json", invocation.options.json, "Give the diagnostics as JSON, on stdout");
  return {&command, 1, [&invocation] { return check(invocation); }};
}

Subcommand add_diff(CLI::App& app, Invocation& invocation) {
  CLI::App& command = add_command(
      app, "diff", "Compare two engines launch by launch, or the output with a recording",
      "  brooksim diff program.br --engines sim,gpu:native --ulp 4 --image where.png\n"
      "  brooksim diff kernels.br saxpy a=2 x=random:4096 y=y.npy --engines sim,interp:exact\n"
      "  brooksim diff program.br --against hd4870.txt\n\n"
      "The exit status is 0 for the same, 1 for different, and 2 if it could not compare.");
  add_program(command, invocation);
  add_diff_options(command, invocation.options);
  const CLI::Option* against =
      command.add_option("--against", "Compare the output with text recorded on a card")
          ->type_name("OUTPUT.txt");
  return {&command, 2, [&invocation, against] {
            if (invocation.sources.size() > 1 && !invocation.sources[1].has_extension())
              take_call_form(invocation);
            return *against ? diff_output(invocation, against->as<std::string>())
                            : diff_engines(invocation);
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

int dispatch(std::vector<std::string> words) {
  Invocation invocation;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    invocation.arguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  std::ranges::reverse(words); // as CLI11 takes them

  CLI::App app("Runs AMD Brook+ programs as a Radeon HD 4000 did, without the card.", "brooksim");
  app.footer("Examples:\n  brooksim run program.br\n  brooksim run --help");
  app.set_version_flag("--version", "brooksim " BROOKSIM_VERSION);
  app.require_subcommand(0, 1);
  ReproRequest repro_request;
  const std::array commands{
      add_run(app, invocation),      add_call(app, invocation),
      add_check(app, invocation),    add_diff(app, invocation),
      add_repro(app, repro_request), add_devices(app, invocation.options),
  };
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [](const Subcommand& it) { return it.app->parsed(); });
  };

  try {
    app.parse(words);
    if (chosen() == commands.end()) {
      std::fputs(app.help().c_str(), stderr);
      return 2;
    }
    invocation.options_text = given_options(*chosen()->app);
    return chosen()->action();
  } catch (const CLI::Success& request) { // --help or --version
    return app.exit(request);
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
int main(int argc, char** argv) { return dispatch({argv + 1, argv + argc}); }
