// The habits of programs written on Windows: waiting for a key before the console closes, and the
// timers of windows.h.
#include "interp/host/console.h"
#include "interp/host/library/library.h"

#include <charconv>
#include <chrono>
#include <thread>

namespace brooksim::host {
namespace {

Word hidden_key(Arguments&) { return to_word(get_key(false)); }
Word shown_key(Arguments&) { return to_word(get_key(true)); }
Word has_key(Arguments&) { return key_is_waiting(); }
Word system_command(Arguments& a) { return to_word(run_command(a[0] ? a.c_str(0) : nullptr)); }

/// Only in base ten is there a minus sign.
Word integer_to_text(Arguments& a) {
  const int base = a.integer(2);
  if (base < 2 || base > 36)
    a.fail("needs a base from 2 to 36, but is given " + std::to_string(base));
  std::array<char, 32> digits{};
  const long number = base == 10 ? a.get<long>(0) : a.get<unsigned>(0);
  return a.store_string(
      a[1], {digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr});
}

std::int64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Word milliseconds(Arguments&) { return wrap<unsigned>(nanoseconds() / 1'000'000); }

const LibraryEntry windows_entries[] = {
    {"int system(const char*)", system_command},
    {"char* itoa(int, char*, int)", integer_to_text},
    {"char* _itoa(int, char*, int)", integer_to_text},
    {"int getch()", hidden_key},
    {"int _getch()", hidden_key},
    {"int getche()", shown_key},
    {"int _getche()", shown_key},
    {"int kbhit()", has_key},
    {"int _kbhit()", has_key},
    {"void clrscr()", [](Arguments&) { return Word{}; }},

    {"unsigned GetTickCount()", milliseconds},
    {"unsigned timeGetTime()", milliseconds},
    {"int QueryPerformanceCounter(void*)",
     [](Arguments& a) { return to_word(a.store(a[0], nanoseconds()) != 0); }},
    {"int QueryPerformanceFrequency(void*)",
     [](Arguments& a) { return to_word(a.store(a[0], std::int64_t{1'000'000'000}) != 0); }},
    {"void Sleep(unsigned)",
     [](Arguments& a) {
       std::this_thread::sleep_for(std::chrono::milliseconds(a[0]));
       return Word{};
     }},
};

} // namespace

HeaderFunctions windows_library() { return windows_entries; }

} // namespace brooksim::host
