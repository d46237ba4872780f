// The habits of programs written on Windows: waiting for a key before the console closes, and the
// timers of windows.h.
#include "interp/host/console.h"
#include "interp/host/library/library.h"

#include <chrono>
#include <thread>

namespace brooksim::host {
namespace {

Word hidden_key(Arguments&) { return to_word(get_key(false)); }
Word shown_key(Arguments&) { return to_word(get_key(true)); }
Word has_key(Arguments&) { return key_is_waiting(); }
Word system_command(Arguments& a) { return to_word(run_command(a[0] ? a.c_str(0) : nullptr)); }

std::int64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Word milliseconds(Arguments&) { return wrap<unsigned>(nanoseconds() / 1'000'000); }

const LibraryEntry entries[] = {
    {"int system(const char*)", system_command},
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

Library windows_library() { return entries; }

} // namespace brooksim::host
