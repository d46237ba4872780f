// Each source becomes a step that compiles it, and the objects a step that links them. The cache
// decides which of the steps have to run.
#include "sdk/native/native.h"

#include "base/files.h"
#include "sdk/native/build_cache.h"
#include "sdk/native/compiler.h"
#include "sdk/native/includes.h"
#include "sdk/translation/translate.h"
#include "session/installation.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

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
struct TranslationUnit {
  fs::path path;   ///< As the user gave it.
  fs::path folder; ///< Where its quoted includes are looked for first.
  std::string text;
  bool is_translated = false;
};

bool is_c(const fs::path& path) { return path.extension() == ".c"; }

struct Leniency {
  bool shows_warnings = true; ///< Those of the kernels.
  bool permissive = true;
};

class Build {
public:
  Build(std::span<const fs::path> sources, const Options& options, Leniency leniency)
      : options_(options), leniency_(leniency) {
    for (const fs::path& folder : options.include_folders)
      search_.folders.push_back(fs::absolute(folder));
    search_.sdk_folder = installation_.include;
    search_.compiler_finds = [this](const std::string& header) {
      return compiler_.finds(header, installation_.include / "brook/windows");
    };
    std::vector<fs::path> brook_sources;
    std::ranges::copy_if(sources, std::back_inserter(brook_sources), is_brook_source);
    const std::vector<Translation> translations =
        translate_program(brook_sources, options, leniency.shows_warnings);
    auto translation = translations.begin();
    for (const fs::path& source : sources)
      add(source, is_brook_source(source) ? &*translation++ : nullptr);
    if (search_.generated.empty())
      units_.push_back({{}, units_.front().folder, no_kernels, true});
    std::erase_if(units_, [&](const TranslationUnit& unit) { return is_left_over(unit); });
  }

  /// `c_language` is the one to compile `.c` files in.
  NativeAttempt run(const std::string& c_language) const {
    std::vector<BuildStep> steps;
    steps.reserve(units_.size());
    for (const TranslationUnit& unit : units_)
      steps.push_back(compile_step(unit, is_c(unit.path) ? c_language : "c++"));

    std::string messages;
    Words objects;
    for (const BuildResult& result : run_in_parallel(steps)) {
      messages += result.messages;
      if (result.product)
        objects.push_back(*result.product);
    }
    if (objects.size() < steps.size())
      return {std::nullopt, false, messages};
    const BuildResult linked = cache_.run(link_step(objects));
    return {linked.product, true, linked.messages};
  }

private:
  void add(const fs::path& source, const Translation* parts) {
    TranslationUnit unit{source, fs::absolute(source).parent_path()};
    if (parts) {
      search_.generated.push_back({source.stem().string() + ".h", parts->guard, parts->header});
      unit.text = parts->opening + parts->header + parts->kernels + parts->body;
      unit.is_translated = true;
    } else {
      unit.text = read_file(source);
    }
    search_.source_folders.push_back(unit.folder);
    units_.push_back(std::move(unit));
  }

  /// Whether an earlier build made it of one of our `.br` files. `*.cpp` may have named it.
  bool is_left_over(const TranslationUnit& unit) const {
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

  BuildStep compile_step(const TranslationUnit& unit, const std::string& language) const {
    const IncludeScan scan = scan_includes(unit.text, unit.folder, search_);
    BuildStep step{compiler_.command, "unit.o", true, compiler_.identity};
    for (const fs::path& header : scan.headers) // A new header may hide one that was read before.
      step.context += '\n' + header.string();

    Words& command = step.command;
    append(command, compiler_.compile_flags(language));
    if (!leniency_.permissive)
      command.emplace_back("-fno-permissive");

    const fs::path windows = installation_.include / "brook/windows";
    if (unit.is_translated)
      append(command, {"-iquote", unit.folder});
    append(command, {"-iquote", folder_of(scan.quoted), "-I", search_.sdk_folder});
    for (const fs::path& folder : search_.folders)
      append(command, {"-I", folder});
    append(command, {"-idirafter", folder_of(scan.angled), "-idirafter", windows, "-idirafter",
                     installation_.include / "CAL"});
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
    append(step.command,
           {"-Wl,--push-state,--as-needed", "-laticalrt", "-laticalcl", "-Wl,--pop-state"});
    // At a fixed address, a backtrace can be read without knowing where the program was loaded.
    append(step.command, {"-no-pie", "-Wl,--wrap=system"});
    append(step.command, compiler_.user_flags);
    append(step.command, compiler_.user_link_flags);
    return step;
  }

  std::vector<BuildResult> run_in_parallel(const std::vector<BuildStep>& steps) const {
    std::vector<BuildResult> results(steps.size());
    tbb::parallel_for(
        std::size_t{0}, steps.size(), [&](std::size_t i) { results[i] = cache_.run(steps[i]); },
        tbb::simple_partitioner());
    return results;
  }

  const Options& options_;
  const Leniency leniency_;
  const Installation installation_ = find_installation();
  const SystemCompiler compiler_ = find_compiler();
  const BuildCache cache_{cache_folder() / "native"};
  IncludeSearch search_;
  std::vector<TranslationUnit> units_;
};

NativeAttempt try_to_build(std::span<const fs::path> sources, const Options& options,
                           Leniency leniency) {
  try {
    const Build build(sources, options, leniency);
    NativeAttempt result = build.run("c");
    // AMD's Makefiles gave `.c` files to g++, so a project may have no `extern "C"` for them.
    if (!result.executable && std::ranges::any_of(sources, is_c))
      if (NativeAttempt second = build.run("c++"); second.executable)
        return second;
    return result;
  } catch (const fs::filesystem_error& failure) {
    throw Error(fmt::format("cannot build the program: '{}': {}", failure.path1().string(),
                            failure.code().message()),
                fmt::format("the cache in '{}' is safe to delete", cache_folder().string()));
  }
}

} // namespace

bool is_brook_source(const fs::path& path) {
  const std::string extension = folded_path(path.extension());
  static constexpr std::array native{".c", ".cc", ".cpp", ".cxx", ".c++"};
  return std::ranges::find(native, extension) == native.end();
}

fs::path build_native(std::span<const fs::path> sources, const Options& options) {
  const NativeAttempt result = try_to_build(sources, options, {});
  if (!result.executable) {
    relay(result.messages);
    throw Error("the host code does not build");
  }
  return *result.executable;
}

NativeAttempt attempt_native(std::span<const fs::path> sources, const Options& options,
                             bool permissive) {
  return try_to_build(sources, options, {.shows_warnings = false, .permissive = permissive});
}

} // namespace brooksim
