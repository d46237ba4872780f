// A user's project in a folder of its own, with a cache of its own.
#pragma once

#include "grammar/files.h"
#include "sdk/installation.h"
#include "sdk/process.h"

#include <catch2/catch.hpp>

#include <set>

namespace brooksim {

class Project {
public:
  Project() {
    std::string name = std::filesystem::temp_directory_path() / "brooksim-XXXXXX";
    REQUIRE(mkdtemp(name.data()));
    root = name;
    folder = root / "my $project #1";
    create_directory(folder);
    environment["XDG_CACHE_HOME"] = root / "a cache";
  }
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project() {
    std::error_code ignored;
    remove_all(root, ignored);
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

  std::filesystem::path root, folder;
  std::map<std::string, std::string> environment;
};

} // namespace brooksim
