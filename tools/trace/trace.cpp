// The core tree keeps source positions and variable names, so a trace is its writes, loads, stores
// and branches, gathered by line. A line is printed when the instance leaves it or branches.
#include "tools/trace/trace.h"

#include "base/diagnostic.h"
#include "base/match.h"
#include "sim/ir/walk.h"
#include "tools/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace brooksim {
namespace {

using namespace core;

/// "pos" and "x" for "pos.x". The second is empty if the variable is no component of a vector.
std::pair<std::string_view, std::string_view> split_component(std::string_view name) {
  const std::size_t dot = name.size() - 2;
  if (name.size() > 2 && name[dot] == '.' && name.back() >= 'w' && name.back() <= 'z')
    return {name.substr(0, dot), name.substr(dot + 1)};
  return {name, {}};
}

/// "xyz" for the `pos.x` of a float3, whose components are variables in a row. Empty for `pos.y`.
std::string components_from(Variable first, const Kernel& kernel) {
  const std::string_view vector = split_component(kernel.variables[index(first)].name).first;
  std::string components;
  for (const VariableInfo& variable : std::span(kernel.variables).subspan(index(first))) {
    const auto [its_vector, component] = split_component(variable.name);
    if (its_vector != vector || component.empty() || component[0] != "xyzw"[components.size()])
      break;
    components += component;
  }
  return components;
}

Location line_of(const Location& location) { return {location.file, location.line}; }

std::set<Location> find_silent_lines(const Kernel& kernel) {
  std::set<Location> lines, with_entries;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const bool has_entry = match(
        stmt.node, //
        [&](const Write& write) { return !kernel.variables[index(write.variable)].name.empty(); },
        [](const Load& load) { return !load.coordinates.empty(); },
        [](const If& branch) { return !branch.is_artificial; }, [](const Store&) { return true; },
        [](const auto&) { return false; });
    (has_entry ? with_entries : lines).insert(line_of(stmt.location));
  });
  std::erase_if(lines,
                [&](const Location& line) { return !line.file || with_entries.contains(line); });
  return lines;
}

} // namespace

void Tracer::before_launch(const LaunchEvent& event) {
  run_.call = event.call;
  run_.pass.reset();
}

void Tracer::before_reduction(const ReductionEvent& event) {
  run_.call = event.call;
  run_.pass = 0;
}

void Tracer::finished() {
  if (has_printed_)
    return;
  Diagnostic warning{.severity = Severity::Warning};
  if (found_) {
    warning.message = fmt::format(
        "nothing was traced: instance {} of '{}' ran, but not what the trace is narrowed to",
        to_string(target_.instance), target_.kernel);
    warning.hint = "check --trace-lines, --trace-vars and --trace-launches";
  } else if (last_domain_) {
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
  if (run_.pass)
    ++*run_.pass;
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
    if (!filter_.has_launch(run_.call))
      return;
    first_instance_ = wavefront.first_instance;
    lane_ = lane;
    blank_variables_.assign(kernel.variables.size(), false);
    blank_values_.assign(kernel.values.size(), false);
    last_file_ = nullptr;
    silent_lines_ = find_silent_lines(kernel);
    owes_heading_ = true;
  }
}

void Tracer::executed(const Stmt& statement, const Wavefront& wavefront) {
  if (first_instance_ != wavefront.first_instance || !has_lane(wavefront.active, lane_))
    return;
  const Location& location = statement.location;
  if (silent_lines_.contains(line_of(location)))
    move_to(location);
  match(
      statement.node, //
      [&](const Declare& declare) { blank_variables_[index(declare.variable)] = true; },
      [&](const Let& let) {
        if (const auto* read = std::get_if<Read>(&let.definition))
          blank_values_[index(let.result)] = blank_variables_[index(read->variable)];
      },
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
      [&](const If& node) { branch(node, location, wavefront); },
      [&](const Leave&) {
        if (location != last_branch_) // The exit of a loop shows as its condition's "false".
          move_to(location);
      },
      [&](const Barrier&) { move_to(location); }, //
      [](const auto&) {});
}

void Tracer::write(const Write& write, const Location& location, const Wavefront& wavefront) {
  const Kernel& kernel = wavefront.dispatch.kernel;
  const VariableInfo& variable = kernel.variables[index(write.variable)];
  blank_variables_[index(write.variable)] = blank_values_[index(write.value)];
  if (variable.name.empty())
    return;
  move_to(location);
  std::vector<TraceEntry>& entries = line_->entries;
  const auto [subject, component] = split_component(variable.name);
  const bool continues = !entries.empty() && !component.empty() &&
                         entries.back().subject == subject &&
                         entries.back().components.find(component) == std::string::npos;
  if (!continues)
    entries.push_back({.event = TraceEvent::Assign,
                       .subject = std::string(subject),
                       .all_components = components_from(write.variable, kernel)});
  entries.back().components += component;
  entries.back().values.push_back(show(write.value, variable.scalar, wavefront));
}

void Tracer::access(Memory memory, std::span<const Value> coordinates,
                    std::span<const std::optional<Value>> values, bool is_load,
                    const Wavefront& wavefront) {
  const MemoryInfo& info = wavefront.dispatch.info(memory);
  TraceEntry entry{.event = is_load ? TraceEvent::Load : TraceEvent::Store,
                   .subject = describe_element(info.name, wavefront.address(coordinates, lane_),
                                               wavefront.dispatch.buffer(memory).extent),
                   .all_components = std::string("xyzw", values.size()),
                   .outside = has_lane(wavefront.outside, lane_)};
  for (std::size_t part = 0; part < values.size(); ++part)
    if (values[part]) {
      entry.components += entry.all_components[part];
      entry.values.push_back(show(*values[part], info.format.scalar, wavefront));
    }
  line_->entries.push_back(std::move(entry));
}

void Tracer::branch(const If& branch, const Location& location, const Wavefront& wavefront) {
  last_branch_ = location;
  if (branch.is_artificial)
    return;
  move_to(location);
  line_->entries.push_back({.event = TraceEvent::Branch,
                            .values = {wavefront[branch.condition][lane_] ? "true" : "false"}});
  print_line();
}

std::string Tracer::show(Value value, Scalar scalar, const Wavefront& wavefront) const {
  const Bits bits = wavefront[value][lane_];
  if (blank_values_[index(value)])
    return "?";
  return style_.hex ? fmt::format("0x{:0{}x}", bits, scalar == Scalar::Double ? 16 : 8)
                    : describe_number(value_of(bits, scalar), scalar);
}

void Tracer::move_to(const Location& location) {
  if (line_ && (line_->location.file != location.file || line_->location.line != location.line))
    print_line();
  if (!line_)
    line_ = {location};
}

void Tracer::print_line() {
  std::optional<TraceLine> line = std::exchange(line_, std::nullopt);
  if (!line || !filter_.has_line(line->location.line))
    return;
  std::erase_if(line->entries,
                [&](const TraceEntry& entry) { return !filter_.has_subject(entry.subject); });
  if (line->entries.empty() && !filter_.variables.empty())
    return;
  has_printed_ = true;
  if (style_.json)
    return print_as_json(*line, run_);
  if (std::exchange(owes_heading_, false))
    print_heading(run_);
  print_as_text(*line, std::exchange(last_file_, line->location.file) != line->location.file);
}

} // namespace brooksim
