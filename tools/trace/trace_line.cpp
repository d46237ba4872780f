#include "tools/trace/trace_line.h"

#include "interp/kernel/wavefront.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

namespace brooksim {
namespace {

constexpr std::size_t source_width = 48;
constexpr int trace_version = 1;

/// The line without its indentation or comment, as plain ASCII that fits the column.
std::string excerpt(const Location& location) {
  const std::string_view line = source_line(location);
  std::string text(line.substr(0, line.find("//")));
  std::ranges::replace(text, '\t', ' ');
  text.erase(0, text.find_first_not_of(' '));
  text.erase(text.find_last_not_of(' ') + 1);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > source_width ? text.substr(0, source_width - 3) + "..." : text;
}

std::string name_of(const TraceEntry& entry) {
  const bool is_whole = entry.components == entry.all_components;
  return is_whole ? entry.subject : entry.subject + "." + entry.components;
}

std::string describe_entry(const TraceEntry& entry) {
  std::string value = entry.values.size() == 1 ? entry.values.front()
                                               : fmt::format("({})", fmt::join(entry.values, ", "));
  if (entry.event == TraceEvent::Branch)
    return value;
  return fmt::format("{} {} {}{}", name_of(entry), entry.event == TraceEvent::Load ? "is" : "=",
                     value, entry.outside ? " (out of range)" : "");
}

/// After what the program has printed so far.
void print_in_order(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "{}\n", text);
}

} // namespace

void print_heading(const TracedRun& run) {
  print_in_order(fmt::format("trace of '{}' at {}, call {}{}", run.target.kernel,
                             to_string(run.target.instance), run.call,
                             run.pass ? fmt::format(", pass {}", *run.pass) : ""));
}

void print_as_text(const TraceLine& line, bool in_new_file) {
  if (in_new_file && line.location.file)
    print_in_order(line.location.file->path + ":");
  std::string text =
      fmt::format("{:5} | {:{}} |", line.location.line, excerpt(line.location), source_width);
  for (const TraceEntry& entry : line.entries)
    text += (&entry == &line.entries.front() ? " " : ", ") + describe_entry(entry);
  print_in_order(text);
}

void print_as_json(const TraceLine& line, const TracedRun& run) {
  using Json = nlohmann::ordered_json;
  constexpr std::array event_names{"assign", "load", "store", "branch"};
  Json object;
  object["format"] = "brooksim-trace";
  object["version"] = trace_version;
  object["kernel"] = run.target.kernel;
  object["instance"] = run.target.instance;
  object["call"] = run.call;
  object["pass"] = run.pass ? Json(*run.pass) : Json();
  object["file"] = line.location.file ? Json(line.location.file->path) : Json();
  object["line"] = line.location.line;
  object["events"] = Json::array();
  for (const TraceEntry& entry : line.entries) {
    Json& event = object["events"].emplace_back();
    event["event"] = event_names[static_cast<std::size_t>(entry.event)];
    event["name"] = entry.subject.empty() ? Json() : Json(name_of(entry));
    event["values"] = entry.values;
    event["out_of_range"] = entry.outside;
  }
  print_in_order(object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace brooksim
