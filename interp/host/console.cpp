#include "interp/host/console.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include <poll.h>
#include <termios.h>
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

} // namespace

int get_key(bool shows_it) {
  std::fflush(stdout);
  const RawKeys raw;
  const int key = std::getchar();
  return shows_it && key != EOF ? std::putchar(key) : key;
}

bool key_is_waiting() {
  const RawKeys raw;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

int run_command(const char* command) {
  if (!command)
    return 1;
  const std::string verb(command, std::strcspn(command, " >"));
  std::fflush(stdout);
  if (strcasecmp(verb.c_str(), "cls") == 0)
    return 0;
  if (strcasecmp(verb.c_str(), "pause") != 0)
    return std::system(command); // NOLINT(bugprone-command-processor): the program's own call
  if (isatty(STDIN_FILENO) && isatty(STDERR_FILENO)) {
    std::fputs("Press any key to continue . . .\n", stderr);
    get_key(false);
  }
  return 0;
}

} // namespace brooksim::host
