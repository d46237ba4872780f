// An input of another size than the output is resized without a word. Stretching one is common. It
// is seldom meant if the two shapes are each other's transpose, or if most of the input is never
// read.
#include "tools/sanitize/check.h"
#include "tools/wording.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class Resizing : public Check {
public:
  using Check::Check;

  void launching(const PassEvent& event) override {
    for (const core::MemoryInfo& memory : event.kernel.memories)
      if (memory.is_resized && memory.leaf == 0)
        judge(event, *event.source.parameters[memory.parameter],
              *event.streams[memory.parameter].info);
  }

private:
  void judge(const PassEvent& event, const typed::Variable& parameter, const StreamInfo& input) {
    const Shape &from = input.shape, &to = event.first_output.shape;
    std::uint64_t read = 1;
    for (unsigned axis = 0; axis < from.rank; ++axis)
      read *= std::min(from.sizes[axis], to.sizes[axis]);
    const bool is_exchanged = std::ranges::is_permutation(from.sizes, to.sizes);
    if (!is_exchanged && 2 * read >= from.count())
      return;

    const Location location = event.call.site.file ? event.call.site : parameter.location;
    findings_.add({Problem::ResizedInput, event.kernel.name, location, parameter.name}, 1, [&] {
      return Description{
          .message =
              fmt::format("the input '{}' ({}) is resized to the output's shape ({}){}, and {} of "
                          "its {} are never read",
                          parameter.name, describe_size(from.extent()), describe_size(to.extent()),
                          is_exchanged ? ", with its axes exchanged" : "", from.count() - read,
                          counted(from.count(), "element")),
          .hint = is_exchanged ? "give both streams one shape: a declaration is <height, width>, "
                                 "while Stream's constructor takes the width first"
                               : "resizing picks elements, and does not add them up; give both "
                                 "streams one shape, or take a domain() of the input, or gather",
          .notes = {{input.declaration, fmt::format("it is given {}", describe(input))}},
          .severity = Severity::Note};
    });
  }
};

} // namespace

std::unique_ptr<Check> check_resizing(Findings& findings) {
  return std::make_unique<Resizing>(findings);
}

} // namespace brooksim
