// The core tree keeps source positions and variable names, so a trace is its writes, loads, stores
// and branches, gathered by line. A line is printed when the instance leaves it or branches.
#include "interp/kernel/trace.h"

#include "grammar/match.h"
#include "interp/kernel/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <utility>

namespace brooksim {
namespace {

using namespace core;

constexpr std::size_t source_width = 48;

std::string to_text(Bits bits, Scalar scalar) {
  const double value = value_of(bits, scalar);
  return scalar == Scalar::Float ? fmt::format("{}", static_cast<float>(value))
                                 : fmt::format("{}", value);
}

/// The line without its indentation, as plain ASCII that fits the column.
std::string excerpt(const Location& location) {
  std::string text(source_line(location));
  text.erase(0, text.find_first_not_of(" \t"));
  std::ranges::replace(text, '\t', ' ');
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > source_width ? text.substr(0, source_width - 3) + "..." : text;
}

/// Lowering adds branches of its own, for rare addresses and for the loops of a reduction pass.
bool is_the_programs(const If& branch, const Location& location, const Kernel& kernel) {
  const bool only_corrects = branch.then_block.empty() && !branch.else_block.empty() &&
                             !std::holds_alternative<Leave>(branch.else_block.back().node);
  return !only_corrects && location != kernel.location;
}

} // namespace

std::optional<TraceTarget> parse_trace_target(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == 0 || at == std::string_view::npos)
    return std::nullopt;
  TraceTarget target{std::string(text.substr(0, at))};
  text.remove_prefix(at + 1);
  for (std::uint32_t& coordinate : target.instance) {
    const auto [rest, error] = std::from_chars(text.begin(), text.end(), coordinate);
    if (error == std::errc{} && rest == text.end())
      return target;
    if (error != std::errc{} || *rest != ',')
      break;
    text = {rest + 1, text.end()};
  }
  return std::nullopt;
}

void Tracer::before_launch(const LaunchEvent& event) {
  call_ = event.number;
  pass_.reset();
}

void Tracer::before_reduction(const ReductionEvent& event) {
  call_ = event.number;
  pass_ = 0;
}

void Tracer::finished() {
  if (found_)
    return;
  Diagnostic warning{.severity = Severity::Warning};
  if (last_domain_) {
    warning.message = fmt::format("nothing was traced: kernel '{}' had no instance at {}",
                                  target_.kernel, to_string(target_.instance));
    warning.hint =
        fmt::format("its last launch domain ({}) was at {}; x comes first",
                    describe_size(last_domain_->extent), to_string(last_domain_->origin));
  } else {
    warning.message =
        fmt::format("nothing was traced: no kernel '{}' was launched", target_.kernel);
    if (!kernels_.empty())
      warning.hint = fmt::format("the program launched {}", fmt::join(kernels_, ", "));
  }
  report(warning);
}

void Tracer::dispatch_started(const Dispatch& dispatch) {
  kernels_.insert(dispatch.kernel.name);
  if (dispatch.kernel.name == target_.kernel)
    last_domain_ = dispatch.launch.domain;
  if (pass_)
    ++*pass_;
}

void Tracer::dispatch_finished(const Dispatch& /*dispatch*/) {
  print_line();
  first_instance_.reset();
}

void Tracer::wavefront_started(const Wavefront& wavefront) {
  const Kernel& kernel = wavefront.dispatch.kernel;
  if (kernel.name != target_.kernel)
    return;
  for (const unsigned lane : EachLane{wavefront.occupied}) {
    if (wavefront.positions[lane] != target_.instance)
      continue;
    found_ = true;
    first_instance_ = wavefront.first_instance;
    lane_ = lane;
    file_ = nullptr;
    std::fflush(stdout);
    fmt::print(stderr, "trace of '{}' at {}, call {}{}\n", kernel.name, to_string(target_.instance),
               call_, pass_ ? fmt::format(", pass {}", *pass_) : "");
  }
}

void Tracer::executed(const Stmt& statement, const Wavefront& wavefront) {
  if (first_instance_ != wavefront.first_instance || !has_lane(wavefront.active, lane_))
    return;
  const Location& location = statement.location;
  match(
      statement.node, //
      [&](const Write& node) { write(node, location, wavefront); },
      [&](const Load& load) {
        if (load.coordinates.empty()) // An input shows as the variable that receives it.
          return;
        move_to(location);
        const std::vector<std::optional<Value>> results(load.results.begin(), load.results.end());
        access(load.memory, load.coordinates, results, true, wavefront);
      },
      [&](const Store& store) {
        move_to(location);
        access(store.memory, store.coordinates, store.values, false, wavefront);
      },
      [&](const If& branch) {
        if (!is_the_programs(branch, location, wavefront.dispatch.kernel))
          return;
        move_to(location);
        entries_.push_back({.subject = wavefront[branch.condition][lane_] ? "true" : "false"});
        print_line();
      },
      [&](const Barrier&) { move_to(location); }, //
      [](const auto&) {});
}

void Tracer::write(const Write& write, const Location& location, const Wavefront& wavefront) {
  const VariableInfo& variable = wavefront.dispatch.kernel.variables[index(write.variable)];
  if (variable.name.empty())
    return;
  move_to(location);
  std::string subject = variable.name, component;
  if (const std::size_t dot = subject.rfind('.');
      dot != std::string::npos && dot + 2 == subject.size() && subject.back() >= 'w') {
    component = subject.back();
    subject.resize(dot);
  }
  const bool continues = !entries_.empty() && !component.empty() &&
                         entries_.back().subject == subject &&
                         entries_.back().components.find(component) == std::string::npos;
  if (!continues)
    entries_.push_back({.subject = subject, .verb = "="});
  entries_.back().components += component;
  entries_.back().values.push_back(to_text(wavefront[write.value][lane_], variable.scalar));
}

void Tracer::access(Memory memory, std::span<const Value> coordinates,
                    std::span<const std::optional<Value>> values, bool is_load,
                    const Wavefront& wavefront) {
  const MemoryInfo& info = wavefront.dispatch.info(memory);
  Entry entry{.subject = describe_element(info.name, wavefront.address(coordinates, lane_),
                                          wavefront.dispatch.buffer(memory).extent),
              .verb = is_load ? "is" : "="};
  for (std::size_t part = 0; part < values.size(); ++part)
    if (values[part]) {
      entry.components += "xyzw"[part];
      entry.values.push_back(to_text(wavefront[*values[part]][lane_], info.format.scalar));
    }
  if (entry.values.size() == values.size())
    entry.components.clear();
  if (has_lane(wavefront.outside, lane_))
    entry.remark = is_load ? " (clamped)" : " (out of range)";
  entries_.push_back(std::move(entry));
}

void Tracer::move_to(const Location& location) {
  if (line_ && (line_->file != location.file || line_->line != location.line))
    print_line();
  line_ = location;
}

void Tracer::print_line() {
  if (!line_)
    return;
  if (line_->file && std::exchange(file_, line_->file) != line_->file)
    fmt::print(stderr, "{}:\n", file_->path);

  std::string text = fmt::format("{:5} | {:{}} |", line_->line, excerpt(*line_), source_width);
  for (const Entry& entry : entries_) {
    text += (&entry == &entries_.front() ? " " : ", ") + entry.subject;
    if (!entry.components.empty())
      text += "." + entry.components;
    if (!entry.values.empty())
      text += fmt::format(fmt::runtime(entry.values.size() == 1 ? " {} {}{}" : " {} ({}){}"),
                          entry.verb, fmt::join(entry.values, ", "), entry.remark);
  }
  fmt::print(stderr, "{}\n", text);
  line_.reset();
  entries_.clear();
}

} // namespace brooksim
