// Each source becomes a step that compiles it, and the objects a step that links them. The cache
// decides which of the steps have to run.
#include "sdk/native.h"

#include "grammar/files.h"
#include "sdk/installation.h"
#include "sdk/native/build_cache.h"
#include "sdk/native/compiler.h"
#include "sdk/native/includes.h"
#include "sdk/translate.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Stands in for the `.br` file of a program that has none, so that libbrook starts with it.
constexpr const char* no_kernels = R"(#include <brook/Abi.h>
__attribute__((constructor(101))) static void start() { brooksim_register(0); }
)";

/// One file to compile.
struct Unit {
  fs::path path;   ///< As the user gave it.
  fs::path folder; ///< Where its quoted includes are looked for first.
  std::string text;
  bool is_translated = false;
};

bool is_c(const fs::path& path) { return path.extension() == ".c"; }

class Build {
public:
  Build(std::span<const fs::path> sources, const Options& options) : options_(options) {
    for (const fs::path& folder : options.include_folders)
      search_.folders.push_back(fs::absolute(folder));
    search_.sdk_folder = installation_.include;
    for (const fs::path& source : sources)
      add(source);
    if (search_.generated.empty())
      units_.push_back({{}, units_.front().folder, no_kernels, true});
    std::erase_if(units_, [&](const Unit& unit) { return is_left_over(unit); });
  }

  /// `c_language` is the one to compile `.c` files in.
  BuildResult run(const std::string& c_language) const {
    std::vector<BuildStep> steps;
    steps.reserve(units_.size());
    for (const Unit& unit : units_)
      steps.push_back(compile_step(unit, is_c(unit.path) ? c_language : "c++"));

    std::string messages;
    Words objects;
    for (const BuildResult& result : run_in_parallel(steps)) {
      messages += result.messages;
      if (result.product)
        objects.push_back(*result.product);
    }
    if (objects.size() < steps.size())
      return {std::nullopt, messages};
    return cache_.run(link_step(objects));
  }

private:
  void add(const fs::path& source) {
    Unit unit{source, fs::absolute(source).parent_path()};
    if (is_brook_source(source)) {
      const std::string name = source.stem();
      const std::optional<Translation> parts = translate(source, options_, {name});
      if (!parts)
        throw Error(fmt::format("the kernels of '{}' have errors", source.string()));
      search_.generated.push_back({name + ".h", parts->guard, parts->header});
      unit.text = parts->opening + parts->header + parts->kernels + parts->body;
      unit.is_translated = true;
    } else {
      unit.text = read_file(source);
    }
    search_.source_folders.push_back(unit.folder);
    units_.push_back(std::move(unit));
  }

  /// Whether an earlier build made it of one of our `.br` files. `*.cpp` may have named it.
  bool is_left_over(const Unit& unit) const {
    return !unit.is_translated && is_generated(unit.text) &&
           std::ranges::count(search_.generated, unit.path.stem().string() + ".h",
                              &GeneratedHeader::name) > 0;
  }

  /// The folder to search for them. It lies as deep as their names climb with `..`.
  fs::path folder_of(const Files& stand_ins) const {
    std::ptrdiff_t depth = 0;
    for (const auto& [name, text] : stand_ins) {
      const fs::path path = name;
      depth = std::max(depth, std::count(path.begin(), path.end(), ".."));
    }
    fs::path inner;
    while (depth-- > 0)
      inner /= "in";
    Files files;
    for (const auto& [name, text] : stand_ins)
      files[inner / name] = text;
    return cache_.folder_with(files) / inner;
  }

  BuildStep compile_step(const Unit& unit, const std::string& language) const {
    const IncludeScan scan = scan_includes(unit.text, unit.folder, search_);
    BuildStep step{compiler_.command, "unit.o", true, compiler_.identity};
    for (const fs::path& header : scan.headers) // A new header may hide one that was read before.
      step.context += '\n' + header.string();

    Words& command = step.command;
    append(command, compiler_.compile_flags(language));

    const fs::path windows = installation_.include / "brook/windows";
    if (unit.is_translated)
      append(command, {"-iquote", unit.folder});
    append(command, {"-iquote", folder_of(scan.quoted), "-I", search_.sdk_folder});
    for (const fs::path& folder : search_.folders)
      append(command, {"-I", folder});
    append(command, {"-idirafter", folder_of(scan.angled), "-idirafter", windows});
    if (!scan.preface.empty() && !unit.is_translated)
      append(command,
             {"-include", cache_.folder_with({{"preface.h", scan.preface}}) / "preface.h"});
    if (scan.has_void_main && language == "c++")
      append(command, {"-include", windows / "void_main.h"});
    if (!unit.is_translated) // A translation has them in its text.
      for (const std::string& define : options_.defines)
        command.push_back("-D" + define);
    append(command, compiler_.user_flags);

    const std::string given = unit.path;
    const fs::path file =
        unit.is_translated ? cache_.folder_with({{"translated.cpp", unit.text}}) / "translated.cpp"
        : given.starts_with('-') || given.starts_with('@') ? "." / unit.path
                                                           : unit.path;
    append(command, {"-x", language, file});
    return step;
  }

  BuildStep link_step(const Words& objects) const {
    BuildStep step{compiler_.command, units_.front().path.stem(), false, compiler_.identity};
    append(step.command, objects);
    append(step.command, {"-L", installation_.lib, "-Xlinker", "-rpath", "-Xlinker",
                          installation_.lib, "-lbrook", "-ldl", "-pthread"});
    // At a fixed address, a backtrace can be read without knowing where the program was loaded.
    append(step.command, {"-no-pie", "-Wl,--wrap=system"});
    append(step.command, compiler_.user_flags);
    append(step.command, compiler_.user_link_flags);
    return step;
  }

  std::vector<BuildResult> run_in_parallel(const std::vector<BuildStep>& steps) const {
    std::vector<BuildResult> results(steps.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < steps.size(); i = next++)
        results[i] = cache_.run(steps[i]);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 <
           std::min<std::size_t>(steps.size(), std::thread::hardware_concurrency()))
      helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& helper : helpers)
      helper.get();
    return results;
  }

  const Options& options_;
  const Installation installation_ = find_installation();
  const Compiler compiler_ = find_compiler();
  const BuildCache cache_{cache_folder() / "native"};
  IncludeSearch search_;
  std::vector<Unit> units_;
};

} // namespace

bool is_brook_source(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  static constexpr std::array native{".c", ".cc", ".cpp", ".cxx", ".c++"};
  return std::ranges::find(native, extension) == native.end();
}

fs::path build_native(std::span<const fs::path> sources, const Options& options) {
  BuildResult result;
  try {
    const Build build(sources, options);
    result = build.run("c");
    // AMD's Makefiles gave `.c` files to g++, so a project may have no `extern "C"` for them.
    if (!result.product && std::ranges::any_of(sources, is_c))
      if (BuildResult second = build.run("c++"); second.product)
        result = std::move(second);
  } catch (const fs::filesystem_error& failure) {
    throw Error(fmt::format("cannot build the program: '{}': {}", failure.path1().string(),
                            failure.code().message()),
                fmt::format("the cache in '{}' is safe to delete", cache_folder().string()));
  }
  if (!result.product) {
    std::fputs(result.messages.c_str(), stderr);
    throw Error("the host code does not build");
  }
  return *result.product;
}

} // namespace brooksim
