#include "sdk/native/compiler.h"

#include "base/diagnostic.h"
#include "base/process.h"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace brooksim {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Words words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

} // namespace

// Code of 2008 takes liberties that today's compilers refuse, or optimise into something else. One
// is to end a function without returning its value, after which they let it run on into the next.
// g++ has no flag against that, but refrains when asked to check for unreachable code.
Words SystemCompiler::compile_flags(std::string_view language) const {
  std::string flags = "-c -O2 -g1 -w -pthread -fno-strict-aliasing -fwrapv -ffp-contract=off "
                      "-fsigned-char ";
  if (language == "c")
    return words_of(flags + "-std=gnu11 -fcommon -Wno-implicit-int -Wno-int-conversion "
                            "-Wno-implicit-function-declaration -Wno-incompatible-pointer-types");
  flags += "-std=gnu++14 -fpermissive -Wno-narrowing ";
  return words_of(flags + (is_clang ? "-fno-strict-return -Wno-reserved-user-defined-literal"
                                    : "-fsanitize=unreachable -fsanitize-undefined-trap-on-error"));
}

bool SystemCompiler::finds(const std::string& header, const std::string& last_folder) const {
  Command ask{.arguments = command,
              .input = fmt::format("#if !__has_include(<{}>)\n#error\n#endif\n", header),
              .capture_out = true,
              .capture_err = true};
  ask.arguments.insert(ask.arguments.end(), user_flags.begin(), user_flags.end());
  ask.arguments.insert(ask.arguments.end(), {"-idirafter", last_folder, "-E", "-x", "c++", "-"});
  return run_process(ask).status == 0;
}

SystemCompiler find_compiler() {
  SystemCompiler compiler{words_of(variable("CXX")), words_of(variable("CXXFLAGS")),
                          words_of(variable("LDFLAGS"))};
  if (compiler.command.empty())
    compiler.command = {"c++"};
  Command ask{.arguments = compiler.command, .capture_out = true, .capture_err = true};
  ask.arguments.emplace_back("--version");
  try {
    compiler.identity = run_process(ask).out;
  } catch (const Error&) {
    throw Error(fmt::format("this program needs a C++ compiler, and '{}' cannot be run",
                            compiler.command[0]),
                "install g++, or set CXX to another");
  }
  compiler.is_clang = compiler.identity.find("clang") != std::string::npos;
  compiler.identity += std::filesystem::current_path();
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    compiler.identity += fmt::format("\n{}", variable(name));
  return compiler;
}

} // namespace brooksim
