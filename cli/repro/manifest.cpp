#include "cli/repro/manifest.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "session/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace brooksim::repro {
namespace {

constexpr std::int64_t manifest_version = 1;
constexpr std::size_t largest_manifest = std::size_t{1} << 20;

Location locate(const SourceFile& file, const toml::source_region& region) {
  return {&file, region.begin.line, region.begin.column};
}

/// A table of the manifest. It refuses unknown keys, since a misspelt one would check nothing.
class Table {
public:
  Table(const SourceFile& file, const toml::table& table,
        std::initializer_list<std::string_view> keys)
      : file_(file), table_(table) {
    for (const auto& [key, value] : table)
      if (std::ranges::count(keys, key.str()) == 0)
        throw Error(locate(file, key.source()), fmt::format("unknown key '{}'", key.str()),
                    fmt::format("the keys here are {}", fmt::join(keys.begin(), keys.end(), ", ")));
  }

  /// Points at the key's value, or at the table if it has no such key.
  [[noreturn]] void refuse(std::string_view key, std::string_view problem,
                           std::string hint = {}) const {
    const toml::node* node = table_.get(key);
    throw Error(locate(file_, node != nullptr ? node->source() : table_.source()),
                fmt::format("'{}' {}", key, problem), std::move(hint));
  }

  template <class T>
  std::optional<T> find(std::string_view key) const {
    const toml::node* node = table_.get(key);
    return node != nullptr ? std::optional(value_of<T>(*node, key)) : std::nullopt;
  }

  template <class T>
  T require(std::string_view key) const {
    if (!table_.contains(key))
      refuse(key, "is missing");
    return *find<T>(key);
  }

  /// Empty if the key is missing.
  template <class T>
  std::vector<T> list(std::string_view key) const {
    std::vector<T> values;
    for (const toml::node& item : items(key))
      values.push_back(value_of<T>(item, key));
    return values;
  }

  std::vector<Table> tables(std::string_view key,
                            std::initializer_list<std::string_view> keys) const {
    std::vector<Table> tables;
    for (const toml::node& item : items(key)) {
      if (!item.is_table())
        refuse(key, "takes a list of tables");
      tables.emplace_back(file_, *item.as_table(), keys);
    }
    return tables;
  }

private:
  const toml::array& items(std::string_view key) const {
    static const toml::array none;
    const toml::node* node = table_.get(key);
    if (node != nullptr && !node->is_array())
      refuse(key, "takes a list", "write it in [brackets], or head a table with [[double ones]]");
    return node != nullptr ? *node->as_array() : none;
  }

  template <class T>
  T value_of(const toml::node& node, std::string_view key) const {
    if (const std::optional<T> value = node.value_exact<T>())
      return *value;
    refuse(key, std::is_same_v<T, std::string> ? "takes text in quotes"
                : std::is_same_v<T, bool>      ? "takes true or false"
                                               : "takes whole numbers");
  }

  const SourceFile& file_;
  const toml::table& table_;
};

/// Removes each `--quirk` and `--no-quirk` from `words`. Returns the option that each name had.
std::multimap<std::string, std::string> take_quirks(std::vector<std::string>& words) {
  std::multimap<std::string, std::string> options;
  for (auto word = words.begin(); word != words.end() && *word != "--";) {
    const std::size_t equals = word->find('=');
    const std::string option = word->substr(0, equals);
    const int length = equals == std::string::npos ? 2 : 1;
    if ((option != "--quirk" && option != "--no-quirk") || words.end() - word < length) {
      ++word;
      continue;
    }
    std::istringstream names(length == 2 ? word[1] : word->substr(equals + 1));
    for (std::string name; std::getline(names, name, ',');)
      options.emplace(name, option);
    word = words.erase(word, word + length);
  }
  return options;
}

/// The profile's words, to stand before a command's own, which so win. But a command line may not
/// switch a quirk both ways, so those that the command names are left out.
std::vector<std::string> options_before(std::vector<std::string> command,
                                        const std::string& profile) {
  std::vector<std::string> words = split_options(profile);
  const auto overruled = take_quirks(command);
  for (const auto& [name, option] : take_quirks(words))
    if (!overruled.contains(name))
      words.insert(words.end(), {option, name});
  return words;
}

Step read_step(const Table& table, const std::string& profile) {
  Step step{split_options(table.require<std::string>("command"))};
  const std::string name = step.words.empty() ? "" : step.words.front();
  if (name != "run" && name != "check" && name != "call" && name != "analyze")
    table.refuse("command", "must start with run, check, call or analyze");
  const std::vector<std::string> options = options_before(step.words, profile);
  step.words.insert(step.words.begin() + 1, options.begin(), options.end());

  for (const std::int64_t address : table.list<std::int64_t>("fitted_addresses")) {
    if (address < 0)
      table.refuse("fitted_addresses", "holds a negative address");
    step.fitted_addresses.push_back(address);
  }
  return step;
}

std::optional<Step> read_input(const Table& table, const std::string& profile) {
  const std::optional<std::string> command = table.find<std::string>("input_from");
  if (!command)
    return std::nullopt;
  Step step{split_options(*command)};
  if (step.words.empty() || step.words.front() != "show")
    table.refuse("input_from", "must start with show");
  const std::vector<std::string> options = options_before(step.words, profile);
  step.words.insert(step.words.begin() + 1, options.begin(), options.end());
  return step;
}

std::set<std::uint32_t> read_unexplained_lines(const Table& table, const std::string& output) {
  const std::int64_t count = std::ranges::count(output, '\n') + (output.ends_with('\n') ? 0 : 1);
  std::set<std::uint32_t> lines;
  for (const std::int64_t line : table.list<std::int64_t>("unexplained_lines")) {
    if (line < 1 || line > count)
      table.refuse("unexplained_lines", fmt::format("names line {}, which 'output' lacks", line));
    lines.insert(line);
  }
  if (std::ssize(lines) == count)
    table.refuse("unexplained_lines", "leaves no line of 'output' to check");
  return lines;
}

Run read_run(const Table& table, const std::string& profile) {
  Run run{.title = table.require<std::string>("title"),
          .answer = table.find<std::string>("answer").value_or(""),
          .input = read_input(table, profile),
          .step = read_step(table, profile),
          .is_reported = table.find<bool>("reported").value_or(false),
          .output = table.find<std::string>("output"),
          .messages = table.list<std::string>("messages")};
  for (const Table& earlier : table.tables("earlier", {"command", "fitted_addresses"}))
    run.earlier.push_back(read_step(earlier, profile));
  run.unexplained_lines = read_unexplained_lines(table, run.output.value_or(""));

  const std::int64_t exit = table.find<std::int64_t>("exit").value_or(0);
  if (exit < 0 || exit > 255)
    table.refuse("exit", "must be from 0 to 255");
  run.exit = static_cast<int>(exit);

  if (std::ranges::count(run.messages, "") > 0)
    table.refuse("messages", "holds an empty one, which any run would match");
  if (!run.output && run.messages.empty())
    table.refuse("output", "is missing, and so is 'messages'",
                 "say what the run prints; output = \"\" means nothing at all");
  return run;
}

std::vector<Run> read_runs(const Table& manifest, std::string_view key,
                           const std::string& profile) {
  std::vector<Run> runs;
  for (const Table& table : manifest.tables(key, {"title", "answer", "command", "input_from",
                                                  "fitted_addresses", "earlier", "reported", "exit",
                                                  "output", "unexplained_lines", "messages"})) {
    runs.push_back(read_run(table, profile));
    if (runs.back().answer.empty() == (key == "question"))
      table.refuse("answer", key == "question" ? "is missing" : "belongs in a [[question]]");
  }
  return runs;
}

toml::table parse_manifest(const SourceFile& file) {
  try {
    return toml::parse(file.text);
  } catch (const toml::parse_error& error) {
    throw Error(locate(file, error.source()), std::string(error.description()));
  }
}

} // namespace

Case read_case(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / manifest_name;
  const SourceFile file{path, read_file(path, largest_manifest)};
  const toml::table root = parse_manifest(file);
  // Before the keys are judged, since another version may have others.
  if (root["version"] != manifest_version)
    throw Error(
        locate(file, root.contains("version") ? root["version"].node()->source() : root.source()),
        fmt::format("this brooksim reads manifests with version = {}", manifest_version));

  const Table manifest(file, root,
                       {"version", "title", "source", "profile", "observation", "cause", "inferred",
                        "fix", "run", "fixed", "question"});
  const auto optional_text = [&](std::string_view key) {
    return manifest.find<std::string>(key).value_or("");
  };
  const std::string profile = optional_text("profile");
  Case result{.name = canonical(folder).filename(),
              .folder = folder,
              .title = manifest.require<std::string>("title"),
              .source = optional_text("source"),
              .profile = profile,
              .observation = manifest.require<std::string>("observation"),
              .cause = optional_text("cause"),
              .inferred = optional_text("inferred"),
              .fix = optional_text("fix"),
              .runs = read_runs(manifest, "run", profile),
              .fixed = read_runs(manifest, "fixed", profile),
              .questions = read_runs(manifest, "question", profile)};
  if (result.runs.empty())
    manifest.refuse("run", "is missing", "add a [[run]] table, with a title, command and output");
  return result;
}

std::vector<std::filesystem::path> find_cases(const std::filesystem::path& shelf) {
  std::vector<std::filesystem::path> folders;
  for (const auto& entry : std::filesystem::directory_iterator(shelf))
    if (exists(entry.path() / manifest_name))
      folders.push_back(entry.path());
  std::ranges::sort(folders);
  return folders;
}

} // namespace brooksim::repro
