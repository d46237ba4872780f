// string.h and ctype.h.
#include "interp/host/library/library.h"

#include <algorithm>
#include <cctype>
#include <strings.h>

namespace brooksim::host {
namespace {

/// The pointer `found` bytes into the first argument; null if nothing was found.
Word at_offset(const Arguments& a, std::size_t found) {
  return found == std::string_view::npos ? 0 : a[0] + found;
}

std::string_view with_zero(std::string_view text) { return {text.data(), text.size() + 1}; }

Word move_bytes(Arguments& a) {
  const char* from = a.readable(a[1], a[2]);
  std::memmove(a.writable(a[0], a[2]), from, a[2]);
  return a[0];
}

Word copy_padded(Arguments& a) {
  const std::string_view text = a.text(1, a[2]);
  char* to = a.writable(a[0], a[2]);
  std::memmove(to, text.data(), text.size());
  std::fill(to + text.size(), to + a[2], '\0');
  return a[0];
}

Word append(Arguments& a, std::string_view text) {
  a.store_string(a[0] + a.text(0).size(), text);
  return a[0];
}

Word duplicate(Arguments& a, std::string_view text) {
  const Word copy = a.machine.memory.allocate(text.size() + 1, {BlockKind::Heap, "", &a.site});
  return copy == 0 ? 0 : a.store_string(copy, text);
}

/// It stops at the first match, so only the bytes up to there need exist.
Word find_byte(Arguments& a) {
  if (a[2] == 0)
    return 0;
  const std::size_t found =
      a.machine.memory.rest(a[0], a.site, a.name).substr(0, a[2]).find(a.get<char>(1));
  if (found == std::string_view::npos)
    a.readable(a[0], a[2]);
  return at_offset(a, found);
}

Word next_token(Arguments& a) {
  Word& next = a.machine.library.next_token;
  if (a[0] != 0)
    next = a[0];
  const std::string_view text = a.machine.memory.string(next, a.site, a.name);
  const std::size_t begin = std::min(text.find_first_not_of(a.text(1)), text.size());
  const std::size_t end = std::min(text.find_first_of(a.text(1), begin), text.size());
  const Word token = begin == end ? 0 : next + begin;
  next += end;
  if (end < text.size())
    a.store(next++, '\0');
  return token;
}

template <int (*compare)(const char*, const char*)>
Word compare_strings(Arguments& a) {
  return to_word(compare(a.c_str(0), a.c_str(1)));
}

template <int (*compare)(const char*, const char*, std::size_t)>
Word compare_prefixes(Arguments& a) {
  const std::string left(a.text(0, a[2])), right(a.text(1, a[2]));
  return to_word(compare(left.c_str(), right.c_str(), a[2]));
}

/// The system's functions index a table, so they must not be given just any number.
template <int (*classify)(int)>
Word test_character(Arguments& a) {
  return to_word(a[0] <= UINT8_MAX ? classify(a.integer(0)) : 0);
}

template <int (*change)(int)>
Word change_case(Arguments& a) {
  return a[0] <= UINT8_MAX ? to_word(change(a.integer(0))) : a[0];
}

const LibraryEntry string_entries[] = {
    {"void* memcpy(void*, const void*, size_t)", move_bytes},
    {"void* memmove(void*, const void*, size_t)", move_bytes},
    {"void* memset(void*, int, size_t)",
     [](Arguments& a) {
       std::memset(a.writable(a[0], a[2]), a.integer(1), a[2]);
       return a[0];
     }},
    {"void bzero(void*, size_t)",
     [](Arguments& a) {
       std::memset(a.writable(a[0], a[1]), 0, a[1]);
       return Word{};
     }},
    {"int memcmp(const void*, const void*, size_t)",
     [](Arguments& a) {
       return to_word(std::memcmp(a.readable(a[0], a[2]), a.readable(a[1], a[2]), a[2]));
     }},
    {"void* memchr(const void*, int, size_t)", find_byte},

    {"size_t strlen(const char*)", [](Arguments& a) { return a.text(0).size(); }},
    {"size_t strnlen(const char*, size_t)", [](Arguments& a) { return a.text(0, a[1]).size(); }},
    {"char* strcpy(char*, const char*)",
     [](Arguments& a) { return a.store_string(a[0], a.text(1)); }},
    {"char* strncpy(char*, const char*, size_t)", copy_padded},
    {"char* strcat(char*, const char*)", [](Arguments& a) { return append(a, a.text(1)); }},
    {"char* strncat(char*, const char*, size_t)",
     [](Arguments& a) { return append(a, a.text(1, a[2])); }},
    {"char* strdup(const char*)", [](Arguments& a) { return duplicate(a, a.text(0)); }},
    {"char* _strdup(const char*)", [](Arguments& a) { return duplicate(a, a.text(0)); }},
    {"char* strndup(const char*, size_t)",
     [](Arguments& a) { return duplicate(a, a.text(0, a[1])); }},

    {"int strcmp(const char*, const char*)", compare_strings<strcmp>},
    {"int strcoll(const char*, const char*)", compare_strings<strcmp>},
    {"int strcasecmp(const char*, const char*)", compare_strings<strcasecmp>},
    {"int stricmp(const char*, const char*)", compare_strings<strcasecmp>},
    {"int _stricmp(const char*, const char*)", compare_strings<strcasecmp>},
    {"int strncmp(const char*, const char*, size_t)", compare_prefixes<strncmp>},
    {"int strncasecmp(const char*, const char*, size_t)", compare_prefixes<strncasecmp>},
    {"int _strnicmp(const char*, const char*, size_t)", compare_prefixes<strncasecmp>},

    {"char* strchr(const char*, int)",
     [](Arguments& a) { return at_offset(a, with_zero(a.text(0)).find(a.get<char>(1))); }},
    {"char* strrchr(const char*, int)",
     [](Arguments& a) { return at_offset(a, with_zero(a.text(0)).rfind(a.get<char>(1))); }},
    {"char* strstr(const char*, const char*)",
     [](Arguments& a) { return at_offset(a, a.text(0).find(a.text(1))); }},
    {"char* strpbrk(const char*, const char*)",
     [](Arguments& a) { return at_offset(a, a.text(0).find_first_of(a.text(1))); }},
    {"size_t strspn(const char*, const char*)",
     [](Arguments& a) { return std::strspn(a.c_str(0), a.c_str(1)); }},
    {"size_t strcspn(const char*, const char*)",
     [](Arguments& a) { return std::strcspn(a.c_str(0), a.c_str(1)); }},
    {"char* strtok(char*, const char*)", next_token},
    {"char* strerror(int)", [](Arguments& a) { return a.constant(std::strerror(a.integer(0))); }},

    {"int isalnum(int)", test_character<isalnum>},
    {"int isalpha(int)", test_character<isalpha>},
    {"int isascii(int)", test_character<isascii>},
    {"int isblank(int)", test_character<isblank>},
    {"int iscntrl(int)", test_character<iscntrl>},
    {"int isdigit(int)", test_character<isdigit>},
    {"int isgraph(int)", test_character<isgraph>},
    {"int islower(int)", test_character<islower>},
    {"int isprint(int)", test_character<isprint>},
    {"int ispunct(int)", test_character<ispunct>},
    {"int isspace(int)", test_character<isspace>},
    {"int isupper(int)", test_character<isupper>},
    {"int isxdigit(int)", test_character<isxdigit>},
    {"int tolower(int)", change_case<tolower>},
    {"int toupper(int)", change_case<toupper>},
};

} // namespace

HeaderFunctions string_library() { return string_entries; }

} // namespace brooksim::host
