// stdio.h. A `FILE*` points to a block without bytes, which stands for one of the system's files.
#include "interp/host/library/library.h"

#include <algorithm>
#include <unistd.h>

namespace brooksim::host {
namespace {

bool is_standard(const std::FILE* file) {
  return file == stdin || file == stdout || file == stderr;
}

Word add_file(Arguments& a, std::FILE* file) {
  if (!file)
    return 0;
  const Word pointer = a.machine.memory.adopt(
      nullptr, 0, {BlockKind::File, "", is_standard(file) ? nullptr : &a.site});
  a.machine.library.files[pointer] = file;
  return pointer;
}

Word standard_file(Arguments& a) {
  const std::size_t number = std::min<Word>(a[0], 2);
  Word& pointer = a.machine.library.standard_files.at(number);
  if (pointer == 0)
    pointer = add_file(a, std::array{stdin, stdout, stderr}.at(number));
  return pointer;
}

/// brooksim still needs the standard files when the program has closed them.
Word close_file(Arguments& a) {
  std::FILE* file = a.file(0);
  if (is_standard(file))
    return to_word(std::fflush(file));
  a.machine.library.files.erase(a[0]);
  a.machine.memory.release(a[0], &a.site);
  return to_word(std::fclose(file));
}

Word write_text(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() ? text.size() : to_word(EOF);
}

/// The format is argument `i`, and its values follow it, or are in the va_list that does.
template <bool from_list>
std::string formatted(Arguments& a, std::size_t i) {
  return from_list ? print_format(a, a.text(i), a.variadic(i + 1))
                   : print_format(a, a.text(i), a.values.subspan(i + 1));
}

template <bool from_list>
Word print_to_string(Arguments& a) {
  const std::string text = formatted<from_list>(a, 1);
  a.store_string(a[0], text);
  return text.size();
}

template <bool from_list>
Word print_to_buffer(Arguments& a) {
  const std::string text = formatted<from_list>(a, 2);
  if (a[1] > 0)
    a.store_string(a[0], std::string_view(text).substr(0, a[1] - 1));
  return text.size();
}

template <bool from_list>
Word scan(Arguments& a, std::FILE* file, std::size_t i) {
  return to_word(from_list ? scan_format(a, file, a.text(i), a.variadic(i + 1))
                           : scan_format(a, file, a.text(i), a.values.subspan(i + 1)));
}

template <bool from_list>
Word scan_string(Arguments& a) {
  const std::string_view text = a.text(0);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      fmemopen(const_cast<char*>(text.data()), text.size(), "r"), std::fclose);
  return file ? scan<from_list>(a, file.get(), 1) : to_word(EOF);
}

Word get_line(Arguments& a) {
  const int size = a.integer(1);
  return size > 0 && std::fgets(a.writable(a[0], size), size, a.file(2)) ? a[0] : 0;
}

Word get_unbounded_line(Arguments& a) {
  std::string line;
  int next = 0;
  while ((next = std::getchar()) != EOF && next != '\n')
    line += static_cast<char>(next);
  return next == EOF && line.empty() ? 0 : a.store_string(a[0], line);
}

Word get_character(Arguments& a) { return to_word(std::fgetc(a.file(0))); }
Word put_character(Arguments& a) { return to_word(std::fputc(a.integer(0), a.file(1))); }

const LibraryEntry stdio_entries[] = {
    {"FILE* __standard_file(int)", standard_file},
    {"FILE* fopen(const char*, const char*)",
     [](Arguments& a) { return add_file(a, std::fopen(a.c_str(0), a.c_str(1))); }},
    {"FILE* freopen(const char*, const char*, FILE*)",
     [](Arguments& a) { return std::freopen(a.c_str(0), a.c_str(1), a.file(2)) ? a[2] : 0; }},
    {"FILE* tmpfile()", [](Arguments& a) { return add_file(a, std::tmpfile()); }},
    {"int fclose(FILE*)", close_file},
    {"int fflush(FILE*)",
     [](Arguments& a) { return to_word(std::fflush(a[0] ? a.file(0) : nullptr)); }},
    {"void setbuf(FILE*, char*)",
     [](Arguments& a) {
       return to_word(std::setvbuf(a.file(0), nullptr, a[1] ? _IOFBF : _IONBF, 0));
     }},
    {"int setvbuf(FILE*, char*, int, size_t)",
     [](Arguments& a) { return to_word(std::setvbuf(a.file(0), nullptr, a.integer(2), 0)); }},
    {"int remove(const char*)", [](Arguments& a) { return to_word(std::remove(a.c_str(0))); }},
    {"int unlink(const char*)", [](Arguments& a) { return to_word(unlink(a.c_str(0))); }},
    {"int rename(const char*, const char*)",
     [](Arguments& a) { return to_word(std::rename(a.c_str(0), a.c_str(1))); }},

    {"int printf(const char*, ...)",
     [](Arguments& a) { return write_text(stdout, formatted<false>(a, 0)); }},
    {"int vprintf(const char*, void*)",
     [](Arguments& a) { return write_text(stdout, formatted<true>(a, 0)); }},
    {"int fprintf(FILE*, const char*, ...)",
     [](Arguments& a) { return write_text(a.file(0), formatted<false>(a, 1)); }},
    {"int vfprintf(FILE*, const char*, void*)",
     [](Arguments& a) { return write_text(a.file(0), formatted<true>(a, 1)); }},
    {"int sprintf(char*, const char*, ...)", print_to_string<false>},
    {"int vsprintf(char*, const char*, void*)", print_to_string<true>},
    {"int snprintf(char*, size_t, const char*, ...)", print_to_buffer<false>},
    {"int _snprintf(char*, size_t, const char*, ...)", print_to_buffer<false>},
    {"int sprintf_s(char*, size_t, const char*, ...)", print_to_buffer<false>},
    {"int vsnprintf(char*, size_t, const char*, void*)", print_to_buffer<true>},
    {"int scanf(const char*, ...)", [](Arguments& a) { return scan<false>(a, stdin, 0); }},
    {"int vscanf(const char*, void*)", [](Arguments& a) { return scan<true>(a, stdin, 0); }},
    {"int fscanf(FILE*, const char*, ...)",
     [](Arguments& a) { return scan<false>(a, a.file(0), 1); }},
    {"int vfscanf(FILE*, const char*, void*)",
     [](Arguments& a) { return scan<true>(a, a.file(0), 1); }},
    {"int sscanf(const char*, const char*, ...)", scan_string<false>},
    {"int vsscanf(const char*, const char*, void*)", scan_string<true>},

    {"int getchar()", [](Arguments&) { return to_word(std::getchar()); }},
    {"int getc(FILE*)", get_character},
    {"int fgetc(FILE*)", get_character},
    {"int ungetc(int, FILE*)",
     [](Arguments& a) { return to_word(std::ungetc(a.integer(0), a.file(1))); }},
    {"char* fgets(char*, int, FILE*)", get_line},
    {"char* gets(char*)", get_unbounded_line},
    {"int putchar(int)", [](Arguments& a) { return to_word(std::putchar(a.integer(0))); }},
    {"int putc(int, FILE*)", put_character},
    {"int fputc(int, FILE*)", put_character},
    {"int puts(const char*)", [](Arguments& a) { return to_word(std::puts(a.c_str(0))); }},
    {"int fputs(const char*, FILE*)",
     [](Arguments& a) { return to_word(std::fputs(a.c_str(0), a.file(1))); }},
    {"size_t fread(void*, size_t, size_t, FILE*)",
     [](Arguments& a) {
       return std::fread(a.writable(a[0], total_bytes(a[1], a[2])), a[1], a[2], a.file(3));
     }},
    {"size_t fwrite(const void*, size_t, size_t, FILE*)",
     [](Arguments& a) {
       return std::fwrite(a.readable(a[0], total_bytes(a[1], a[2])), a[1], a[2], a.file(3));
     }},

    {"int fseek(FILE*, long, int)",
     [](Arguments& a) { return to_word(std::fseek(a.file(0), a.get<long>(1), a.integer(2))); }},
    {"long ftell(FILE*)", [](Arguments& a) { return to_word(std::ftell(a.file(0))); }},
    {"int fgetpos(FILE*, long*)",
     [](Arguments& a) {
       const long position = std::ftell(a.file(0));
       a.store(a[1], position);
       return to_word(position < 0 ? -1 : 0);
     }},
    {"int fsetpos(FILE*, const long*)",
     [](Arguments& a) { return to_word(std::fseek(a.file(0), a.load<long>(a[1]), SEEK_SET)); }},
    {"void rewind(FILE*)",
     [](Arguments& a) {
       std::clearerr(a.file(0));
       return to_word(std::fseek(a.file(0), 0, SEEK_SET));
     }},
    {"int feof(FILE*)", [](Arguments& a) { return to_word(std::feof(a.file(0))); }},
    {"int ferror(FILE*)", [](Arguments& a) { return to_word(std::ferror(a.file(0))); }},
    {"void clearerr(FILE*)",
     [](Arguments& a) {
       std::clearerr(a.file(0));
       return Word{};
     }},
    {"void perror(const char*)",
     [](Arguments& a) {
       std::perror(a[0] ? a.c_str(0) : nullptr);
       return Word{};
     }},
};

} // namespace

HeaderFunctions stdio_library() { return stdio_entries; }

} // namespace brooksim::host
