// time.h, sys/time.h and the sleeps of unistd.h. The clocks are the machine's own.
#include "interp/host/library/library.h"

#include <ctime>
#include <sys/time.h>
#include <unistd.h>

namespace brooksim::host {
namespace {

/// The program's `struct tm`: the nine members that C names, with which the system's begins.
using BrokenTime = std::array<int, 9>;

std::tm load_time(const Arguments& a, Word pointer) {
  std::tm time{};
  std::memcpy(&time, a.readable(pointer, sizeof(BrokenTime)), sizeof(BrokenTime));
  return time;
}

Word store_time(const Arguments& a, Word pointer, const std::tm& time) {
  std::memcpy(a.writable(pointer, sizeof(BrokenTime)), &time, sizeof(BrokenTime));
  return pointer;
}

template <std::tm* (*convert)(const std::time_t*, std::tm*)>
Word break_down(Arguments& a) {
  const auto seconds = a.load<std::time_t>(a[0]);
  Word& shared = a.machine.library.broken_time;
  if (shared == 0)
    shared = a.machine.memory.allocate(sizeof(BrokenTime), {Storage::Static, "struct tm"});
  std::tm time{};
  return convert(&seconds, &time) ? store_time(a, shared, time) : 0;
}

Word make_time(Arguments& a) {
  std::tm time = load_time(a, a[0]);
  const std::time_t seconds = std::mktime(&time);
  store_time(a, a[0], time);
  return to_word(seconds);
}

Word format_time(Arguments& a) {
  const std::tm time = load_time(a, a[3]);
  const std::string format(a.text(2));
  return std::strftime(a.writable(a[0], a[1]), a[1], format.c_str(), &time);
}

const LibraryEntry time_entries[] = {
    {"long clock()", [](Arguments&) { return to_word(std::clock()); }},
    {"long time(long*)",
     [](Arguments& a) {
       const std::time_t now = std::time(nullptr);
       if (a[0] != 0)
         a.store(a[0], now);
       return to_word(now);
     }},
    {"int gettimeofday(timeval*, void*)",
     [](Arguments& a) {
       timeval now{};
       const int status = gettimeofday(&now, nullptr);
       a.store(a[0], now);
       return to_word(status);
     }},
    {"int clock_gettime(int, timespec*)",
     [](Arguments& a) {
       timespec now{};
       const int status = clock_gettime(a.integer(0), &now);
       a.store(a[1], now);
       return to_word(status);
     }},
    {"double difftime(long, long)",
     [](Arguments& a) { return to_word(std::difftime(a.get<long>(0), a.get<long>(1))); }},
    {"tm* localtime(const long*)", break_down<localtime_r>},
    {"tm* gmtime(const long*)", break_down<gmtime_r>},
    {"long mktime(tm*)", make_time},
    {"size_t strftime(char*, size_t, const char*, const tm*)", format_time},
    {"char* asctime(const tm*)",
     [](Arguments& a) {
       const std::tm time = load_time(a, a[0]);
       return a.constant(
           std::asctime(&time)); // NOLINT(bugprone-unsafe-functions): it is asked for.
     }},
    {"char* ctime(const long*)",
     [](Arguments& a) {
       const auto seconds = a.load<std::time_t>(a[0]);
       return a.constant(std::ctime(&seconds)); // NOLINT(bugprone-unsafe-functions): likewise.
     }},
    {"unsigned sleep(unsigned)", [](Arguments& a) { return to_word(sleep(a.get<unsigned>(0))); }},
    {"int usleep(unsigned)", [](Arguments& a) { return to_word(usleep(a.get<unsigned>(0))); }},
};

} // namespace

Library time_library() { return time_entries; }

} // namespace brooksim::host
