// The habits of programs written on Windows: waiting for a key before the console closes, and the
// timers of windows.h.
#include "interp/host/library/library.h"

#include <chrono>
#include <poll.h>
#include <strings.h>
#include <termios.h>
#include <thread>
#include <unistd.h>

namespace brooksim::host {
namespace {

/// While it lives, a terminal gives each key at once and does not show it. Ctrl-C is then a key
/// like any other, so that the terminal is never left in this state.
class RawKeys {
public:
  RawKeys() : is_terminal_(tcgetattr(STDIN_FILENO, &saved_) == 0) {
    termios raw = saved_;
    raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
    if (is_terminal_)
      tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  RawKeys(const RawKeys&) = delete;
  RawKeys& operator=(const RawKeys&) = delete;
  ~RawKeys() {
    if (is_terminal_)
      tcsetattr(STDIN_FILENO, TCSANOW, &saved_);
  }

private:
  termios saved_{};
  bool is_terminal_;
};

Word get_key(Arguments&) {
  std::fflush(stdout);
  const RawKeys raw;
  return to_word(std::getchar());
}

Word get_and_show_key(Arguments& a) {
  const int key = from_word<int>(get_key(a));
  return to_word(key == EOF ? EOF : std::putchar(key));
}

Word key_is_waiting(Arguments&) {
  const RawKeys raw;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

/// `pause` waits only if somebody is there to press a key, and `cls` clears nothing.
Word run_command(Arguments& a) {
  if (a[0] == 0)
    return 1;
  const std::string_view command = a.text(0);
  const std::string verb(command.substr(0, command.find_first_of(" >")));
  std::fflush(stdout);
  if (strcasecmp(verb.c_str(), "cls") == 0)
    return 0;
  if (strcasecmp(verb.c_str(), "pause") != 0)
    return to_word(std::system(a.c_str(0)));
  if (isatty(STDIN_FILENO) && isatty(STDERR_FILENO)) {
    std::fputs("Press any key to continue . . .\n", stderr);
    get_key(a);
  }
  return 0;
}

std::int64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Word milliseconds(Arguments&) { return wrap<unsigned>(nanoseconds() / 1'000'000); }

const LibraryEntry entries[] = {
    {"int system(const char*)", run_command},
    {"int getch()", get_key},
    {"int _getch()", get_key},
    {"int getche()", get_and_show_key},
    {"int _getche()", get_and_show_key},
    {"int kbhit()", key_is_waiting},
    {"int _kbhit()", key_is_waiting},
    {"void clrscr()", [](Arguments&) { return Word{}; }},

    {"unsigned GetTickCount()", milliseconds},
    {"unsigned timeGetTime()", milliseconds},
    {"int QueryPerformanceCounter(void*)", [](Arguments& a) { return to_word(a.store(a[0], nanoseconds()) != 0); }},
    {"int QueryPerformanceFrequency(void*)",
     [](Arguments& a) { return to_word(a.store(a[0], std::int64_t{1'000'000'000}) != 0); }},
    {"void Sleep(unsigned)",
     [](Arguments& a) {
       std::this_thread::sleep_for(std::chrono::milliseconds(a[0]));
       return Word{};
     }},
};

} // namespace

Library windows_library() { return entries; }

} // namespace brooksim::host
