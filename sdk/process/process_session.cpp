#include "sdk/process/process_session.h"

#include "sdk/process/backtrace.h"
#include "sdk/process/entry_point.h"

#include <cstdlib>

namespace brooksim {
namespace {

std::atomic<bool> has_finished = false;

// glibc lets the handler call exit() again, and then goes on with the next handler.
void finish_session(int status, void* session) {
  const int verdict = entry_point([&] { return static_cast<Session*>(session)->finish(status); });
  has_finished = true;
  if (verdict != status)
    std::exit(verdict);
}

} // namespace

Options process_options(std::string_view brcc_options) {
  Options options;
  if (!brcc_options.empty())
    apply_options(brcc_options, options, "the options that brcc was given");
  if (const char* text = std::getenv("BROOKSIM_OPTIONS")) {
    if (std::ranges::count(split_options(text), "--json") > 0) // Before anything can go wrong.
      switch_reports_to_json();
    apply_options(text, options);
  }
  return options;
}

Session& process_session(std::string_view brcc_options) {
  static Session& session = *[&] {
    auto* made = new Session(process_options(brcc_options));
    arm_backtrace();
    on_exit(finish_session, made);
    return made;
  }();
  return session;
}

bool is_exiting() { return has_finished; }

} // namespace brooksim
