// The C library of interpreted programs.
//
// Each header is a table of prototypes with their functions. The checker reads a prototype when a
// program first names the function. A function checks the pointers that it is given, and then
// leaves the work to the system's library wherever it can.
#pragma once

#include "grammar/brook/host/arithmetic.h"
#include "interp/host/machine.h"

#include <cstdio>
#include <cstdlib>

namespace brooksim::host {

/// What the library keeps from one call to the next.
struct LibraryState {
  LibraryState();
  LibraryState(const LibraryState&) = delete;
  LibraryState& operator=(const LibraryState&) = delete;
  /// Closes the files that the program left open.
  ~LibraryState();

  std::unordered_map<Word, std::FILE*> files;
  std::array<Word, 3> standard_files{};
  std::vector<Word> exit_handlers;
  Word next_token = 0;    ///< Of strtok.
  Word broken_time = 0;   ///< What localtime and gmtime return.
  Word error_pointer = 0; ///< To the `errno` of the program's thread.

  // The program has generators of its own, since an engine's libraries may use the process's.
  random_data random{};
  std::array<std::int32_t, 32> random_table{};
  drand48_data random48{};
};

/// One call of a library function. The accessors stop the program if an argument is unfit.
struct Arguments {
  Machine& machine;
  std::string_view name;
  std::span<const Value> values;
  Word result; ///< Where to return a struct.
  const Location& site;

  Word operator[](std::size_t i) const { return values[i].word; }
  template <class T>
  T get(std::size_t i) const {
    return from_word<T>(values[i].word);
  }
  int integer(std::size_t i) const { return get<int>(i); }

  /// A zero follows it, unless the limit was reached.
  std::string_view text(std::size_t i, std::uint64_t limit = UINT64_MAX) const {
    return machine.memory.string(values[i].word, site, name, limit);
  }
  const char* c_str(std::size_t i) const { return text(i).data(); }
  std::FILE* file(std::size_t i) const;
  const Stream& stream(std::size_t i) const { return machine.streams[values[i].word]; }

  const char* readable(Word pointer, std::uint64_t size) const {
    return reinterpret_cast<char*>(machine.memory.range(Access::Read, pointer, size, site, name));
  }
  char* writable(Word pointer, std::uint64_t size) const {
    return reinterpret_cast<char*>(machine.memory.range(Access::Write, pointer, size, site, name));
  }
  template <class T>
  T load(Word pointer) const {
    T value;
    std::memcpy(&value, readable(pointer, sizeof value), sizeof value);
    return value;
  }
  /// These two return the pointer.
  template <class T>
  Word store(Word pointer, const T& value) const {
    std::memcpy(writable(pointer, sizeof value), &value, sizeof value);
    return pointer;
  }
  Word store_string(Word pointer, std::string_view text) const;

  /// A pointer to a copy that the program cannot change; null for null.
  Word constant(const char* text) const;
  /// What is left in a va_list.
  std::vector<Value> variadic(std::size_t i) const;

  /// The message follows the function's name.
  [[noreturn]] void fail(std::string_view message, std::string hint = {}) const;
};

/// `count * size`; if that overflows, more than any block holds.
std::uint64_t total_bytes(std::uint64_t count, std::uint64_t size);

struct LibraryEntry {
  /// See Checker::library_type for the types. There is one space after each comma.
  std::string_view prototype;
  Word (*function)(Arguments&);
  /// A shorter way to call it, for a function of one or two numbers.
  Word (*of_numbers)(Word, Word) = nullptr;
};

using HeaderFunctions = std::span<const LibraryEntry>;

HeaderFunctions math_library();
HeaderFunctions stdio_library();
HeaderFunctions stdlib_library();
HeaderFunctions string_library();
HeaderFunctions time_library();
HeaderFunctions stream_library();
HeaderFunctions windows_library();

/// Null if there is no such function.
const LibraryEntry* find_in_library(std::string_view name);

/// The values have the parameters' types. Streams among them are handed back.
inline Word call_library(Machine& machine, const Routine& callee, std::span<const Value> values,
                         Word result, const Location& site) {
  Arguments arguments{machine, callee.function->name, values, result, site};
  machine.pass(site);
  const Word returned = callee.built_in->function(arguments);
  for (const Value& value : values)
    if (value.type->is(Kind::Stream))
      machine.streams.take(value.word);
  return returned;
}

void run_exit_handlers(Machine& machine, const Location& site);

/// What printf would write.
std::string print_format(const Arguments& call, std::string_view format,
                         std::span<const Value> values);

/// As fscanf.
int scan_format(const Arguments& call, std::FILE* file, std::string_view format,
                std::span<const Value> values);

} // namespace brooksim::host
