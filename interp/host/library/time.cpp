// time.h, sys/time.h and the sleeps of unistd.h. The clocks are the machine's own.
#include "interp/host/library/library.h"

#include <cstddef>
#include <ctime>
#include <sys/time.h>
#include <unistd.h>

namespace brooksim::host {
namespace {

// The program's `struct tm` is the system's, but for `tm_zone`, which is a pointer of the
// program's.

std::tm load_time(const Arguments& a, Word pointer) {
  auto time = a.load<std::tm>(pointer);
  time.tm_zone = nullptr;
  return time;
}

Word store_time(const Arguments& a, Word pointer, const std::tm& time) {
  a.store(pointer, time);
  a.store(pointer + offsetof(std::tm, tm_zone), a.constant(time.tm_zone));
  return pointer;
}

template <std::tm* (*convert)(const std::time_t*)>
Word break_down(Arguments& a) {
  const auto seconds = a.load<std::time_t>(a[0]);
  Word& shared = a.machine.library.broken_time;
  if (shared == 0)
    shared = a.machine.memory.allocate(sizeof(std::tm), {BlockKind::Static, "struct tm"});
  const std::tm* time = convert(&seconds);
  return time ? store_time(a, shared, *time) : 0;
}

Word make_time(Arguments& a) {
  std::tm time = load_time(a, a[0]);
  const std::time_t seconds = std::mktime(&time);
  store_time(a, a[0], time);
  return to_word(seconds);
}

Word format_time(Arguments& a) {
  std::tm time = load_time(a, a[3]);
  const std::string format(a.text(2));
  const auto zone = a.load<Word>(a[3] + offsetof(std::tm, tm_zone));
  if (zone != 0 && format.find('Z') != std::string::npos)
    time.tm_zone = a.machine.memory.string(zone, a.site, a.name, UINT64_MAX).data();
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
    {"tm* localtime(const long*)", break_down<std::localtime>},
    {"tm* gmtime(const long*)", break_down<std::gmtime>},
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

HeaderFunctions time_library() { return time_entries; }

} // namespace brooksim::host
