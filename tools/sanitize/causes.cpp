#include "tools/sanitize/causes.h"

#include "tools/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

using namespace core;

constexpr std::string_view stream_hint =
    "the card never cleared new streams; fill this one first, with streamRead or with a kernel "
    "whose domain covers it";

std::string describe_contents(const AllocationEvent& event) {
  switch (event.contents) {
  case AllocationEvent::Contents::Recycled:
    return fmt::format("what the freed {} left", event.previous_owner);
  case AllocationEvent::Contents::VideoMemory:
    return fmt::format("stale video memory ({})", event.previous_owner);
  case AllocationEvent::Contents::Zeros: break;
  }
  return "zeros here, but on a card whatever was last in that memory";
}

/// "rows 5 to 9 of 'a'"
std::string describe_spread(const Shadow::Spread& spread, std::string_view name,
                            const Extent& extent) {
  if (spread.count == volume(extent))
    return fmt::format("any element of '{}'", name);
  if (spread.count == volume(spread.bounds.extent))
    return fmt::format("{} of '{}'", describe_box(spread.bounds, extent), name);
  const Point& first = spread.first;
  return fmt::format("{} of '{}', the first being {}", counted(spread.count, "element"), name,
                     describe_element(name, {first[0], first[1], first[2]}, extent));
}

std::vector<Note> describe_history(const Note& origin, const Shadow& shadow) {
  std::vector<Note> notes{origin};
  if (const auto& writer = shadow.writer)
    notes.push_back({writer->output,
                     fmt::format("kernel '{}' wrote other elements, in a launch domain ({}) at {}",
                                 writer->kernel, describe_size(writer->domain.extent),
                                 to_string(writer->domain.origin))});
  return notes;
}

/// "pos" for "pos.x".
std::string_view root_of(std::string_view name) { return name.substr(0, name.find('.')); }

/// Lowering reads a variable on behalf of an `out` parameter, to store it or to pass it to a
/// sub-kernel. Such a read has the place of the parameter.
std::pair<Site, Description> describe_read(const VariableInfo& variable, const Location& place,
                                           const Kernel& kernel) {
  const std::string root(root_of(variable.name));
  const Site of_variable{Problem::UnassignedVariable, kernel.name, place, root};
  const Site of_output{Problem::UnassignedOutput, kernel.name, place, root};
  if (variable.is_return_value)
    return {of_output,
            {.message = fmt::format("the sub-kernel {} ends without returning a value", root),
             .hint = "end every path through it with a 'return'"}};

  const bool is_output = std::ranges::any_of(kernel.memories, [&](const MemoryInfo& memory) {
    return (memory.access == Access::Output || memory.access == Access::Scatter) &&
           root_of(memory.name) == root;
  });
  if (is_output && variable.location == place)
    return {of_output,
            {.message = fmt::format("the output '{}' is left unassigned", variable.name),
             .hint = "the card stores every output, assigned or not, so the stream's old contents "
                     "are lost; assign it on every path"}};

  const Note declaration{variable.location, fmt::format("'{}' is declared here", root)};
  const auto parameter = std::ranges::find(kernel.variables, place, &VariableInfo::location);
  if (parameter != kernel.variables.end() && variable.location != place)
    return {of_output,
            {.message = fmt::format("the sub-kernel leaves its output '{}' unassigned, or reads it "
                                    "first, and '{}' had no value before the call",
                                    root_of(parameter->name), variable.name),
             .hint = "assign the output on every path, before any use of it",
             .notes = {declaration}}};
  return {of_variable,
          {.message = fmt::format("'{}' is read while it is unassigned", variable.name),
           .hint = "assign it first; neither a variable nor an 'out' parameter starts with a value",
           .notes = {declaration}}};
}

} // namespace

Causes::Causes(Findings& findings) : findings_(findings), causes_(blank_shared_memory + 1) {}

std::uint32_t Causes::add(std::variant<Blank, Source> cause) {
  causes_.push_back(std::move(cause));
  return causes_.size() - 1;
}

std::uint32_t Causes::blank_resource(const AllocationEvent& event) {
  if (!findings_.wants(Problem::UnwrittenElement))
    return no_cause;
  const ResourceLabel& label = event.resource.label;
  return add(
      Blank{{label.declaration, fmt::format("they come from {}{}, and hold {}",
                                            event.from_temporary ? "the scatter buffer of " : "",
                                            mention(label), describe_contents(event))}});
}

std::uint32_t Causes::loaded(std::uint32_t blank, const Stmt& load, const Shadow& shadow,
                             const Dispatch& dispatch) {
  if (!findings_.wants(Problem::UnwrittenElement))
    return no_cause;
  const Memory memory = std::get<Load>(load.node).memory;
  const std::string& name = dispatch.info(memory).name;
  const Extent& extent = dispatch.buffer(memory).extent;
  const auto [entry, is_new] =
      sources_.try_emplace({dispatch.kernel.name, load.location, blank, name});
  if (!is_new)
    return entry->second;

  Source source{.site = {Problem::UnwrittenElement, dispatch.kernel.name, load.location},
                .array = name,
                .extent = extent};
  if (blank == blank_shared_memory) {
    source.description = {
        .message = "no instance of the group had written it",
        .hint = "shared memory is not cleared; write it, then call syncGroup(), then read it"};
  } else {
    const Shadow::Spread spread = shadow.spread(blank);
    source.whole_stream = spread.count == volume(extent);
    source.description = {.message = "nothing wrote " + describe_spread(spread, name, extent),
                          .hint = std::string(stream_hint),
                          .notes =
                              describe_history(std::get<Blank>(causes_[blank]).origin, shadow)};
  }
  return entry->second = add(std::move(source));
}

std::uint32_t Causes::read(Variable variable, const Stmt& read, const Dispatch& dispatch) {
  const Kernel& kernel = dispatch.kernel;
  const VariableInfo& info = kernel.variables[index(variable)];
  const auto [entry, is_new] =
      sources_.try_emplace({kernel.name, read.location, no_cause, info.name});
  if (!is_new)
    return entry->second;

  auto [site, description] = describe_read(info, read.location, kernel);
  return entry->second = findings_.wants(site.problem)
                             ? add(Source{std::move(site), std::move(description)})
                             : no_cause;
}

bool Causes::is_from_unwritten_stream(std::uint32_t cause) const {
  return std::get<Source>(causes_[cause]).whole_stream;
}

void Causes::report(const Taint& taint, const Effect& effect) {
  const Source& source = std::get<Source>(causes_[taint.cause]);
  findings_.add(source.site, effect.count, [&] {
    Description description = source.description;
    if (!source.array.empty())
      description.message = fmt::format(
          "the kernel uses the unwritten {}: {}",
          describe_element(source.array, taint.evidence, source.extent), description.message);
    description.instance = taint.instance;
    description.unit = effect.unit;
    description.notes.push_back({effect.location, std::string(effect.text)});
    return description;
  });
}

void Causes::report_blank(std::uint32_t blank, const Shadow& shadow, const TransferEvent& event,
                          std::uint64_t count) {
  const ResourceLabel& label = event.resource.label;
  // Not every host gives places, so the kernel that left the elements out is the best there is.
  const Site site{Problem::UnwrittenElement, shadow.writer ? shadow.writer->kernel : "",
                  !event.site.file && shadow.writer ? shadow.writer->output : event.site};
  findings_.add(site, count, [&] {
    const Shadow::Spread spread = shadow.spread(blank);
    return Description{.message =
                           "unwritten elements reach the host: nothing wrote " +
                           describe_spread(spread, label.name + label.field, label.shape.extent()),
                       .hint = std::string(stream_hint),
                       .instance = spread.first,
                       .notes = describe_history(std::get<Blank>(causes_[blank]).origin, shadow),
                       .unit = "element"};
  });
}

} // namespace brooksim
