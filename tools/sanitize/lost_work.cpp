// Launches that were refused, and elements that a reduction left out. The card's runtimes only set
// an error code, which few programs read.
#include "tools/sanitize/check.h"
#include "tools/wording.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class LostWork : public Check {
public:
  using Check::Check;

  void skipped(const SkipEvent& event) override {
    const Diagnostic& cause = event.cause;
    const Site site{Problem::RefusedLaunch, std::string(event.kernel), cause.location,
                    event.is_empty        ? "empty"
                    : cause.location.file ? ""
                                          : cause.message};
    findings_.add(site, 1, [&] {
      if (event.is_empty)
        return Description{
            .message = cause.message,
            .hint = "the domain is empty, so no result is lost; if that is meant, skip the call",
            .severity = Severity::Note};
      return Description{
          .message = cause.message,
          .hint = cause.hint.empty()
                      ? "its outputs keep what they held; their error() tells a program so"
                      : cause.hint};
    });
  }

  void dropped(const DropEvent& event) override {
    const Extent all = event.input.shape.extent();
    const std::uint64_t count = volume(all) - volume(event.folded);
    findings_.add(
        {Problem::DroppedElements, event.source.name, event.diagnostic.location}, count, [&] {
          return Description{
              .message = fmt::format("{}: it drops {} of {}", event.diagnostic.message, count,
                                     counted(volume(all), "element")),
              .hint = event.diagnostic.hint,
              .instance = count == volume(all) ? Point{} : first_beyond(event.folded, all),
              .unit = "element"};
        });
  }
};

} // namespace

std::unique_ptr<Check> check_lost_work(Findings& findings) {
  return std::make_unique<LostWork>(findings);
}

} // namespace brooksim
