// A launch whose domain misses a part of an input stream.
//
// A program that asks for a domain inside its input means to work on that part. It is a mistake
// when the domain is merely the scatter stream's shape, or when it also overruns the input.
#include "tools/sanitize/check.h"
#include "tools/wording.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class Domains : public Check {
public:
  using Check::Check;

  void launching(const PassEvent& event) override {
    const Box& domain = event.launch.domain;
    const bool is_chosen = event.call.domain_size || event.call.domain_offset ||
                           domain.extent != event.first_output.shape.extent();
    for (std::size_t memory = 0; memory < event.launch.buffers.size(); ++memory) {
      const core::MemoryInfo& info = event.kernel.memories[memory];
      if (info.access != core::Access::Input || info.leaf != 0 || info.is_bookkeeping)
        continue;
      const Extent& input = event.launch.buffers[memory]->extent;
      bool misses = false, overruns = false;
      for (unsigned axis = 0; axis < 3; ++axis) {
        misses |= domain.extent[axis] < input[axis];
        overruns |= domain.extent[axis] > input[axis];
      }
      if (misses && (overruns || !is_chosen))
        report(event, *event.source.parameters[info.parameter], input, is_chosen);
    }
  }

private:
  void report(const PassEvent& event, const typed::Variable& parameter, const Extent& input,
              bool is_chosen) {
    const Location location = event.call.site.file ? event.call.site : parameter.location;
    findings_.add({Problem::LaunchDomain, event.kernel.name, location}, 1, [&] {
      const Extent& domain = event.launch.domain.extent;
      Description description{
          .message = fmt::format("the launch domain ({}) does not cover the input '{}' ({})",
                                 describe_size(domain), parameter.name, describe_size(input)),
          .hint = fmt::format("for one instance to each input element, call "
                              "{}.domainSize(uint4({}, {}, {}, 1)) before each launch",
                              event.kernel.name, input[0], input[1], input[2]),
          .instance = first_beyond(domain, input)};
      if (!is_chosen)
        description.notes.push_back(
            {event.first_output.declaration,
             fmt::format("the domain is the shape of the output '{}'", event.first_output.name)});
      return description;
    });
  }
};

} // namespace

std::unique_ptr<Check> check_domains(Findings& findings) {
  return std::make_unique<Domains>(findings);
}

} // namespace brooksim
