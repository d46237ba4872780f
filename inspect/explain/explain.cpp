#include "inspect/explain/explain.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

namespace brooksim::explain {
namespace {

/// Of a C array, the text shows only the first slots.
constexpr unsigned array_slots_shown = 8;

constexpr const char* legend =
    "Each call as the card got it. Sizes are width x height, the reverse of a declaration s<h, "
    "w>.\n"
    "A pass runs the kernel once at each point of its domain. A pitch is the distance between\n"
    "rows, in elements. iN, oN, g[] and cbN[N] are the shader's names for what it is given.\n";

std::string to_text(const Slot& slot) {
  std::string values;
  for (const double value : slot.values)
    values += (values.empty() ? "" : ",") + (slot.scalar == Scalar::Float
                                                 ? fmt::format("{}", static_cast<float>(value))
                                                 : fmt::format("{}", value));
  return fmt::format("    constant cb{}[{}] = ({})  {}\n", slot.buffer, slot.index, values,
                     slot.meaning);
}

std::string to_text(const Resource& resource) {
  std::string text = fmt::format(
      "    {:<8} {} = {}: {} ({}, {}), buffer {}x{}, pitch {}\n", role_of(resource),
      resource.binding, resource.parameter,
      resource.stream.empty() ? "temporary" : fmt::format("stream '{}'", resource.stream),
      to_string(resource.format), to_string(resource.shape), resource.surface.width,
      resource.surface.height, resource.surface.pitch);
  for (const std::string& remark : resource.remarks)
    text += fmt::format("             {}\n", remark);
  return text;
}

std::string to_text(const CardPass& pass, const CardCall& call) {
  std::string text = fmt::format("  pass {} of {}: ", pass.number, call.pass_count);
  if (pass.groups > 0)
    text +=
        fmt::format("{} group{} of {}", pass.groups, pass.groups == 1 ? "" : "s", call.group_size);
  for (const Rectangle& part : pass.domain)
    text += fmt::format("{} {}x{} at ({},{})", &part == pass.domain.data() ? "domain" : " and",
                        part.width, part.height, part.x, part.y);
  if (pass.block)
    text += fmt::format(", folding blocks of {}", to_string(*pass.block));
  text += '\n';

  for (const Resource& resource : pass.resources)
    text += to_text(resource);
  for (const Slot& slot : pass.constants)
    if (!slot.in_array || slot.index < array_slots_shown)
      text += to_text(slot);
    else if (slot.index == array_slots_shown)
      text += fmt::format("    constant cb{}[{}] and on: see --json\n", slot.buffer, slot.index);
  return text;
}

std::string to_text(const CardCall& call) {
  std::string text = fmt::format("{}: call {}: {} '{}'{}\n", to_string(call.site), call.number,
                                 call.is_reduction ? "reduction" : "kernel", call.kernel,
                                 call.translated ? ", with address translation" : "");
  for (const CardPass& pass : call.passes)
    text += to_text(pass, call);
  return text;
}

std::string to_text(const AllocationEvent& event) {
  const std::string_view field = event.stream.element.parts[event.leaf].leaf.path;
  return fmt::format("video memory: {}{}{}{} starts with {}\n",
                     event.scatter_temporary ? "the scatter temporary of " : "",
                     describe(event.stream), field,
                     event.address ? fmt::format(" lies at address {} and", *event.address) : "",
                     what_it_holds(event));
}

std::string to_text(const RefusalEvent& event) {
  return fmt::format("{}: sets {}: {}\n", to_string(event.diagnostic.location), name(event.code),
                     event.diagnostic.message);
}

class Explainer : public Observer {
public:
  explicit Explainer(bool json) : json_(json) {}

  /// An allocation is worth a line only if it has an address or something in it.
  void allocated(const AllocationEvent& event) override {
    if (event.address || event.contents != AllocationEvent::Contents::Zeros)
      print(event);
  }

  void before_launch(const LaunchEvent& event) override {
    if (const std::optional<CardCall> call = card_call(event))
      print(*call);
  }

  void before_reduction(const ReductionEvent& event) override { print(card_call(event)); }

  void refused(const RefusalEvent& event) override { print(event); }

private:
  template <class Subject>
  void print(const Subject& subject) {
    std::fflush(stdout);
    if (!json_ && !std::exchange(has_begun_, true))
      std::fputs(legend, stderr);
    std::fputs((json_ ? to_json(subject) : to_text(subject)).c_str(), stderr);
  }

  bool json_;
  bool has_begun_ = false;
};

} // namespace

std::unique_ptr<Observer> make_observer(bool json) { return std::make_unique<Explainer>(json); }

std::string_view role_of(const Resource& resource) {
  switch (resource.access) {
  case core::Access::Input: return "input";
  case core::Access::Gather: return "gather";
  case core::Access::Output: return "output";
  default: return "scatter";
  }
}

std::string what_it_holds(const AllocationEvent& event) {
  switch (event.contents) {
  case AllocationEvent::Contents::Zeros: return "zeros";
  case AllocationEvent::Contents::FreedStream:
    return fmt::format("the bytes of the freed stream '{}'", event.previous_owner);
  default: return fmt::format("the bytes of {}", event.previous_owner);
  }
}

} // namespace brooksim::explain
