// Beside `unfinished/`, where steps run, the cache has three folders in which each name is a hash:
//
//   sources/   generated files, by their contents
//   products/  objects and executables, by their contents
//   records/   one for each step, by its command: a line that gives the format, a line "HASH PATH"
//              for each file that it read, and last the hash of what it made
#include "sdk/native/build_cache.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include <sys/stat.h>
#include <unistd.h>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view record_format = "brooksim build record 1";

std::optional<std::string> contents_of(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool has_hash(const fs::path& path, std::string_view hash) {
  const std::optional<std::string> contents = contents_of(path);
  return contents && content_hash(*contents) == hash;
}

/// Adds a part to a text that is to be hashed, so that it cannot run into the next.
void append_part(std::string& key, std::string_view part) {
  key += fmt::format("{}:{}", part.size(), part);
}

/// A build that was interrupted has left its folder.
void remove_abandoned(const fs::path& parent) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code gone; // Another run may be at the same work.
  for (const auto& folder : fs::directory_iterator(parent))
    if (fs::last_write_time(folder, gone) < long_ago && !gone)
      fs::remove_all(folder, gone);
}

/// The files after the colon of a rule that `-MD` wrote for make.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files(1);
  for (rule.remove_prefix(rule.find(':') + 1); !rule.empty(); rule.remove_prefix(1)) {
    if (rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$")) {
      rule.remove_prefix(1);
      files.back() += rule[0];
    } else if (rule[0] == ' ' || rule[0] == '\n' || rule.starts_with("\\\n")) {
      files.emplace_back();
    } else {
      files.back() += rule[0];
    }
  }
  std::erase(files, "");
  return files;
}

bool changed_since(const std::string& path, const timespec& time) {
  struct stat status{};
  return stat(path.c_str(), &status) != 0 ||
         std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >
             std::pair(time.tv_sec, time.tv_nsec);
}

/// None if a file was saved while the compiler ran, since we cannot tell which version it saw.
std::optional<std::string> record_of(const std::vector<std::string>& inputs, const timespec& start,
                                     std::string_view product_hash) {
  std::string record = fmt::format("{}\n", record_format);
  for (const std::string& input : inputs) {
    const std::optional<std::string> contents = contents_of(input);
    if (!contents || changed_since(input, start))
      return std::nullopt;
    record += fmt::format("{} {}\n", content_hash(*contents), input);
  }
  return record + fmt::format("{}\n", product_hash);
}

} // namespace

fs::path BuildCache::folder_with(const std::map<std::string, std::string>& files) const {
  std::string key;
  for (const auto& [name, text] : files) {
    append_part(key, name);
    append_part(key, text);
  }
  fs::path folder = folder_ / "sources" / content_hash(key);
  for (const auto& [name, text] : files) {
    const fs::path path = folder / name;
    if (contents_of(path) != text) {
      fs::create_directories(path.parent_path());
      write_file_atomically(path, text);
    }
  }
  return folder;
}

fs::path BuildCache::product_path(std::string_view hash, const BuildStep& step) const {
  return folder_ / "products" / hash / step.product;
}

std::optional<fs::path> BuildCache::recall(const fs::path& record, const BuildStep& step) const {
  std::istringstream lines(contents_of(record).value_or(""));
  std::string line;
  if (!std::getline(lines, line) || line != record_format)
    return std::nullopt;
  while (std::getline(lines, line)) {
    const std::size_t space = line.find(' ');
    if (space == std::string::npos) {
      const fs::path product = product_path(line, step);
      const bool is_usable = step.reads_headers || access(product.c_str(), X_OK) == 0;
      return is_usable && has_hash(product, line) ? std::optional(product) : std::nullopt;
    }
    if (!has_hash(line.substr(space + 1), line.substr(0, space)))
      break;
  }
  return std::nullopt;
}

BuildResult BuildCache::run(const BuildStep& step) const {
  std::string key;
  append_part(key, step.context);
  for (const std::string& argument : step.command)
    append_part(key, argument);
  const fs::path record_path = folder_ / "records" / content_hash(key);
  if (std::optional<fs::path> product = recall(record_path, step))
    return {std::move(product), {}};

  const fs::path unfinished = folder_ / "unfinished";
  fs::create_directories(unfinished);
  remove_abandoned(unfinished);
  const TemporaryFolder temporary(unfinished);
  const fs::path output = temporary.path() / "output", rule = temporary.path() / "rule";
  Command command{.arguments = step.command, .input = "", .capture_out = true, .capture_err = true};
  command.arguments.insert(command.arguments.end(), {"-o", output});
  if (step.reads_headers)
    command.arguments.insert(command.arguments.end(), {"-MD", "-MT", "output", "-MF", rule});
  if (isatty(STDERR_FILENO))
    command.arguments.emplace_back("-fdiagnostics-color=always");

  timespec start{};
  clock_gettime(CLOCK_REALTIME, &start);
  const Outcome outcome = run_process(command);
  if (outcome.status != 0)
    return {std::nullopt, outcome.out + outcome.err};

  const std::string hash = content_hash(read_file(output));
  const fs::path product = product_path(hash, step);
  fs::create_directories(product.parent_path());
  fs::rename(output, product);

  const auto inputs =
      step.reads_headers ? prerequisites(read_file(rule)) : std::vector<std::string>();
  if (const std::optional<std::string> record = record_of(inputs, start, hash)) {
    fs::create_directories(record_path.parent_path());
    write_file_atomically(record_path, *record);
  }
  return {product, {}};
}

} // namespace brooksim
