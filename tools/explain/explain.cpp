#include "tools/explain/explain.h"

#include "tools/wording.h"

#include <fmt/format.h>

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
    values += (values.empty() ? "" : ",") + describe_number(value, slot.scalar);
  return fmt::format("    constant cb{}[{}] = ({})  {}\n", slot.buffer, slot.index, values,
                     slot.meaning);
}

std::string to_text(const PassBuffer& buffer) {
  const std::string what = buffer.parameter.empty() ? fmt::format("resource '{}'", buffer.stream)
                           : buffer.stream.empty()
                               ? buffer.parameter + ": temporary"
                               : fmt::format("{}: stream '{}'", buffer.parameter, buffer.stream);
  std::string text = fmt::format("    {:<8} {} = {} ({}, {}), buffer {}x{}, pitch {}\n",
                                 role_of(buffer), to_string(buffer.binding), what,
                                 to_string(buffer.format), to_string(buffer.shape),
                                 buffer.surface.width, buffer.surface.height, buffer.surface.pitch);
  for (const std::string& remark : buffer.remarks)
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

  for (const PassBuffer& buffer : pass.buffers)
    text += to_text(buffer);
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
  const ResourceLabel& label = event.resource.label;
  return fmt::format("video memory: {}{}{}{} starts with {}\n",
                     event.from_temporary ? "the scatter temporary of " : "", describe(label),
                     label.field,
                     event.address ? fmt::format(" lies at address {} and", *event.address) : "",
                     what_it_holds(event));
}

std::string to_text(const RefusalEvent& event) {
  return fmt::format("{}: sets {}: {}\n", to_string(event.diagnostic.location), name(event.code),
                     event.diagnostic.message);
}

} // namespace

template <class Subject>
void Explainer::print(const Subject& subject) {
  std::fflush(stdout);
  if (!json_ && !std::exchange(has_begun_, true))
    std::fputs(legend, stderr);
  std::fputs((json_ ? to_json(subject) : to_text(subject)).c_str(), stderr);
}

void Explainer::explain(const CardCall& call) { print(call); }

/// An allocation is worth a line only if it has an address or something in it.
void Explainer::allocated(const AllocationEvent& event) {
  if (event.address || event.contents != AllocationEvent::Contents::Zeros)
    print(event);
}

void Explainer::launching(const PassEvent& event) {
  if (const std::optional<CardCall> call = card_call(event))
    print(*call);
}

void Explainer::reducing(const FoldEvent& event) { print(card_call(event)); }

void Explainer::refused(const RefusalEvent& event) { print(event); }

std::string_view role_of(const PassBuffer& buffer) {
  switch (buffer.access) {
  case core::Access::Input: return "input";
  case core::Access::Gather: return "gather";
  case core::Access::Output: return "output";
  case core::Access::Scatter: return "scatter";
  case core::Access::Shared: break;
  }
  return "shared";
}

std::string what_it_holds(const AllocationEvent& event) {
  switch (event.contents) {
  case AllocationEvent::Contents::Zeros: return "zeros";
  case AllocationEvent::Contents::Recycled:
    return fmt::format("the bytes of the freed {}", event.previous_owner);
  case AllocationEvent::Contents::VideoMemory: break;
  }
  return fmt::format("the bytes of {}", event.previous_owner);
}

} // namespace brooksim::explain
