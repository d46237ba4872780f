// The `brcc` command. It reads its arguments with getopt, as AMD's did, because Makefiles count on
// that grammar: flags cluster, and `-pp` is `-p` with the value `p`.

#include "base/files.h"
#include "cli/standard_streams.h"
#include "sdk/translation/translate.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>

#include <getopt.h>

namespace {

using namespace brooksim;
namespace fs = std::filesystem;

constexpr const char* help = R"(Translates a Brook+ file into C++ to be linked with libbrook.
Usage: brcc [OPTIONS] FILE.br

  -o PREFIX        Write PREFIX.cpp, PREFIX.h and PREFIX_gpu.h; by default beside FILE.br
  -D NAME[=VALUE]  Define a macro, for the kernels and the host code
  -I, -i FOLDER    Look for headers here
  -a               Allow implicit conversions under --sdk 1.4
  -c               Pass small sized arrays as streams
  -r               Do without address translation
  -k               Also write each kernel's IL: PREFIX_KERNEL.il, PREFIX_KERNEL_addr.il
  -e               Declare the host functions in PREFIX.h, as extern "C"
  -n l             Write no #line directives
  -w LEVEL         Show no warnings (0) or all of them (1 to 3)
  -x               Treat warnings as errors
  -v               Name the files that are written
  --sdk, --quirk, --no-quirk, --chip, --max-inputs
                   As for `brooksim run`; the program remembers them
  --depfile FILE   Write a rule for make that lists the files read
  -h, --help, --version

The options in the environment's BROOKSIM_OPTIONS, such as --sdk stanford, overrule these.

Accepted for old Makefiles, with no effect: -pp, -p cpu, -p cal, -l, -s, -b, -f, -d;
and Stanford's -p ps30 and the like, -a ARCH, -f COMPILER, -w WORKSPACE, -t, -y, -A, -N, -S.

Example:
  brcc -o brookgenfiles/kernels kernels.br
  c++ main.cpp brookgenfiles/kernels.cpp $(pkg-config --cflags --libs brooksim)
)";

struct Request {
  fs::path source, prefix, depfile;
  Options options;
  TranslateOptions how;
  bool verbose = false;
};

[[noreturn]] void wrong_usage(const std::string& message) {
  throw Error(message, "see `brcc --help`");
}

void expect_one_of(char flag, std::string value, std::initializer_list<std::string_view> values) {
  boost::to_lower(value);
  if (std::ranges::find(values, value) == values.end())
    wrong_usage(fmt::format("-{} cannot be '{}'", flag, value));
}

/// Makefiles from Windows part their folders with backslashes.
fs::path path_from(std::string argument) {
  if (!fs::exists(argument))
    std::ranges::replace(argument, '\\', '/');
  return argument;
}

void apply_flag(char flag, const std::string& value, Request& request) {
  Profile& profile = request.options.profile;
  switch (flag) {
  case 'o': request.prefix = path_from(value); break;
  case 'D': request.options.defines.push_back(value); break;
  case 'i':
  case 'I': request.options.include_folders.push_back(path_from(value)); break;
  case 'a': profile.weak_types = true; break;
  case 'c': profile.constant_arrays = false; break;
  case 'r': profile.address_translation = false; break;
  case 'e': request.how.extern_c = true; break;
  case 'l': request.how.line_directives = true; break;
  case 'x': request.how.warnings_are_errors = true; break;
  case 'v': request.verbose = true; break;
  case 'p':
    expect_one_of(
        flag, value,
        {"p", "cpu", "cal", "cpumt", "ps20", "ps2a", "ps2b", "ps30", "arb", "fp30", "fp40"});
    break;
  case 'n':
    expect_one_of(flag, value, {"l"});
    request.how.line_directives = false;
    break;
  case 'w':
    if (const long workspace = std::strtol(value.c_str(), nullptr, 0);
        workspace >= 16 && workspace <= 2048)
      break;
    expect_one_of(flag, value, {"0", "1", "2", "3"});
    request.how.show_warnings = value != "0";
    break;
  case 'k': request.how.keeps_shaders = true; break;
  case 's': report({Severity::Warning, {}, "-s has no effect: this brcc splits no kernels"}); break;
  default: break; // The rest traced AMD's parser, or tuned Stanford's shaders.
  }
}

/// Stanford's -a and -f took a value, which getopt would take for a file, since AMD's took none.
std::vector<char*> without_stanford_values(std::span<char*> arguments) {
  const auto is_stanfords = [](const std::string& joined) {
    static constexpr std::array known{"-adefault", "-ax800", "-a6800",
                                      "-fdefault", "-fcgc",  "-ffxc"};
    return std::ranges::count(known, boost::to_lower_copy(joined)) > 0;
  };
  std::vector<char*> kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    if (word.size() == 2 && word[1] >= 'a' && i + 1 < arguments.size() &&
        is_stanfords(word + arguments[i + 1]))
      ++i;
    else if (!is_stanfords(word))
      kept.push_back(arguments[i]);
  }
  return kept;
}

/// Nothing if the arguments asked for help or the version, which has then been given.
std::optional<Request> parse_arguments(std::vector<char*> argv) {
  const auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  enum : int { Shared = 256, Depfile, Version };
  const std::array<option, 9> long_options{{{"sdk", required_argument, nullptr, Shared},
                                            {"quirk", required_argument, nullptr, Shared},
                                            {"no-quirk", required_argument, nullptr, Shared},
                                            {"chip", required_argument, nullptr, Shared},
                                            {"max-inputs", required_argument, nullptr, Shared},
                                            {"depfile", required_argument, nullptr, Depfile},
                                            {"help", no_argument, nullptr, 'h'},
                                            {"version", no_argument, nullptr, Version}}};
  Request request;
  std::string shared_options;
  int flag = 0, index = 0;
  while ((flag = getopt_long(argc, argv.data(), ":abcd:efhi:kln:o:p:rstvw:xyAD:I:NS",
                             long_options.data(), &index)) != -1) {
    const std::string value = optarg ? optarg : "";
    if (flag == 'h' || flag == Version) {
      std::fputs(flag == 'h' ? help : "brcc (brooksim) " BROOKSIM_VERSION "\n", stdout);
      return std::nullopt;
    }
    if (flag == ':')
      wrong_usage(fmt::format("{} needs a value", argv[optind - 1]));
    if (flag == '?')
      wrong_usage(optopt > 0 && optopt < Shared
                      ? fmt::format("there is no option -{:c}", optopt)
                      : fmt::format("there is no option {}", argv[optind - 1]));
    if (flag == Shared)
      shared_options += fmt::format(" --{} {}", long_options[index].name, quote_option(value));
    else if (flag == Depfile)
      request.depfile = value;
    else
      apply_flag(static_cast<char>(flag), value, request);
  }
  apply_options(shared_options, request.options, "the arguments");
  if (const char* text = std::getenv("BROOKSIM_OPTIONS"))
    apply_options(text, request.options);

  if (argc - optind != 1)
    wrong_usage(fmt::format("brcc takes one .br file, and was given {}", argc - optind));
  request.source = path_from(argv[optind]);
  if (request.prefix.empty())
    request.prefix = fs::path(request.source).replace_extension();
  request.how.name = request.prefix.filename();
  if (request.how.name.empty() || request.how.name.find_first_of("\"\r\n") != std::string::npos)
    throw Error(fmt::format("C++ cannot #include a header named '{}.h'", request.how.name),
                "choose another name with -o");
  return request;
}

std::string for_make(const fs::path& path) {
  std::string word = path;
  boost::replace_all(word, " ", "\\ ");
  boost::replace_all(word, "#", "\\#");
  boost::replace_all(word, "$", "$$");
  return word;
}

void write_depfile(const Request& request, const fs::path& target, const Translation& parts) {
  std::string rule = for_make(target) + ':';
  for (const fs::path& input : parts.inputs)
    rule += ' ' + for_make(input);
  write_file_atomically(request.depfile, rule + '\n');
}

int brcc(const Request& request) {
  const auto output = [&](const char* ending) { return fs::path(request.prefix) += ending; };
  const fs::path source = output(".cpp"), header = output(".h"), kernels = output("_gpu.h");
  const auto is_ours = [](const fs::path& path) { return is_generated(read_file(path)); };
  for (const fs::path& path : {source, header})
    if (fs::is_regular_file(path) && !fs::is_empty(path) && !is_ours(path))
      throw Error(fmt::format("'{}' would be overwritten, and no brcc wrote it", path.string()),
                  "choose other names with -o, or delete it");

  const std::optional<Translation> parts = translate(request.source, request.options, request.how);
  if (!parts) { // A script that goes on regardless must not build the last good version.
    for (const fs::path& path : {source, header, kernels})
      if (fs::is_regular_file(path) && is_ours(path))
        fs::remove(path);
    return 1;
  }

  const auto write = [&](const fs::path& path, std::string_view text) {
    write_file_atomically(path, text);
    if (request.verbose)
      fmt::print(stderr, "brcc: wrote {}\n", path.string());
  };
  fs::create_directories(fs::absolute(source).parent_path());
  write(header, parts->header);
  write(kernels, parts->kernels);
  for (const auto& [ending, text] : parts->shaders)
    if (text)
      write(output(ending.c_str()), *text);
    else // An earlier run's would pass for this kernel's.
      fs::remove(output(ending.c_str()));
  if (!request.depfile.empty())
    write_depfile(request, source, *parts);
  // Last, since make takes this file for all three.
  write(source, fmt::format("{0}#include \"{1}.h\"\n#include \"{1}_gpu.h\"\n{2}", parts->opening,
                            request.how.name, parts->body));
  return 0;
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only reporting can throw
  try {
    const std::optional<Request> request =
        parse_arguments(without_stanford_values({argv, argv + argc}));
    cli::require_written(stdout);
    return request ? brcc(*request) : 0;
  } catch (const Error& error) {
    report(error);
  } catch (const std::exception& failure) {
    report(Error(failure.what()));
  }
  return 1;
}
