// A user's project in a folder of its own, with a cache of its own.
#pragma once

#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"
#include "session/installation.h"
#include "tests/support/catch.h"

#include <set>

namespace brooksim {

class Project {
public:
  Project() {
    create_directory(folder);
    environment["XDG_CACHE_HOME"] = root / "a cache";
  }

  void write(const std::string& name, std::string_view text) const {
    create_directories((folder / name).parent_path());
    write_file_atomically(folder / name, text);
  }

  std::string read(const std::string& name) const { return read_file(folder / name); }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
      if (entry.is_regular_file())
        names.insert(entry.path().lexically_relative(folder));
    return names;
  }

  /// Runs `brcc` or `brooksim` in the folder.
  Outcome run(std::vector<std::string> arguments) const {
    arguments[0] = find_installation().bin / arguments[0];
    return run_process({std::move(arguments), environment, folder, "", true, true});
  }

  /// Runs a shell script in the folder. There our commands are on the PATH, `$LIB` is the folder of
  /// libbrook, and `build` compiles and links with it.
  Outcome run_script(const std::string& script) const {
    const Installation installation = find_installation();
    const std::string prologue = R"(PATH=$0:$PATH INCLUDE=$1 LIB=$2
      build() { ${CXX:-c++} $CXXFLAGS "$@" -I"$INCLUDE" -L"$LIB" -Wl,-rpath,"$LIB" -lbrook; }
    )";
    const std::vector<std::string> words{
        "sh", "-ec", prologue + script, installation.bin, installation.include, installation.lib};
    return run_process({words, environment, folder, "", true, true});
  }

  TemporaryFolder temporary;
  std::filesystem::path root = temporary.path(), folder = root / "my $project #1";
  std::map<std::string, std::string> environment;
};

} // namespace brooksim
