#include "tests/corpus/expectation.h"

#include "base/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace brooksim::test {
namespace {

std::vector<std::string> lines(const std::string& text) {
  std::vector<std::string> result;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    result.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
  return result;
}

std::vector<std::string> words(const std::string& text) {
  std::vector<std::string> result;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);)
    result.push_back(word);
  return result;
}

void read_markers(const std::filesystem::path& file, std::vector<Message>& messages) {
  const std::string marker = "//~ ";
  unsigned number = 0;
  for (const std::string& line : lines(read_file(file))) {
    ++number;
    for (std::size_t at = line.find(marker); at != std::string::npos;) {
      const std::size_t start = at + marker.size();
      const std::size_t colon = line.find(": ", start);
      at = line.find(marker, start);
      std::string text = line.substr(colon + 2, at - colon - 2);
      text.erase(text.find_last_not_of(' ') + 1);
      messages.push_back({file.filename(), number, line.substr(start, colon - start), text});
    }
  }
}

std::optional<Message> parse_message(const std::string& line) {
  for (const std::string severity : {"error", "warning", "note"}) {
    const std::size_t at = line.find(": " + severity + ": ");
    if (at == std::string::npos || line.starts_with(' '))
      continue;
    const std::size_t colon = line.find(':');
    return Message{std::filesystem::path(line.substr(0, colon)).filename(),
                   colon < at ? static_cast<unsigned>(std::stoul(line.substr(colon + 1))) : 0,
                   severity, line.substr(at + severity.size() + 4)};
  }
  return std::nullopt;
}

} // namespace

std::optional<Expectation> read_expectation(const std::filesystem::path& program) {
  Expectation expected;
  std::optional<int> status;
  for (const std::string& line : lines(read_file(program))) {
    std::string value;
    const auto is = [&](const std::string& directive) {
      const std::string prefix = "// " + directive + ": ";
      value = line.substr(std::min(prefix.size(), line.size()));
      return line.starts_with(prefix);
    };
    if (is("command"))
      expected.command = value;
    else if (is("options"))
      expected.options = words(value);
    else if (is("sources"))
      expected.sources = words(value);
    else if (is("args"))
      expected.arguments = words(value);
    else if (is("engines"))
      expected.engines = words(value);
    else if (is("env"))
      expected.environment[value.substr(0, value.find('='))] = value.substr(value.find('=') + 1);
    else if (is("stdin"))
      expected.input += value + "\n";
    else if (is("stderr"))
      expected.err.push_back(value);
    else if (is("exit"))
      status = std::stoi(value);
  }

  read_markers(program, expected.messages);
  for (const std::string& source : expected.sources)
    read_markers(program.parent_path() / source, expected.messages);
  const bool fails = std::ranges::count(expected.messages, "error", &Message::severity) > 0;
  expected.status = status.value_or(!fails ? 0 : expected.command == "check" ? 1 : 125);

  const auto out_file = std::filesystem::path(program).replace_extension(".out");
  if (exists(out_file))
    expected.out = read_file(out_file);
  else if (!status && expected.messages.empty() && expected.command == "run")
    return std::nullopt;
  return expected;
}

std::vector<std::string> mismatches(const Expectation& expected, const std::string& err) {
  std::vector<std::string> result;
  for (const std::string& text : expected.err)
    if (err.find(text) == std::string::npos)
      result.push_back("missing: " + text);

  std::vector<Message> missing = expected.messages;
  for (const std::string& line : lines(err)) {
    const std::optional<Message> printed = parse_message(line);
    if (!printed)
      continue;
    const auto marked = std::ranges::find_if(missing, [&](const Message& message) {
      return message.file == printed->file && message.line == printed->line &&
             message.severity == printed->severity &&
             printed->text.find(message.text) != std::string::npos;
    });
    const auto is_in_line = [&](const std::string& text) {
      return line.find(text) != std::string::npos;
    };
    if (marked != missing.end())
      missing.erase(marked);
    else if (printed->severity != "note" && std::ranges::none_of(expected.err, is_in_line))
      result.push_back("unexpected: " + line);
  }
  for (const Message& message : missing)
    result.push_back(fmt::format("missing: {}:{}: {}: {}", message.file, message.line,
                                 message.severity, message.text));
  return result;
}

} // namespace brooksim::test
