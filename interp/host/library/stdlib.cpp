// stdlib.h, and what the macros of assert.h, errno.h and stdarg.h call.
#include "interp/host/library/library.h"
#include "sim/runtime/runtime.h"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <numeric>

namespace brooksim::host {
namespace {

/// Every block is aligned to more than a program can ask for.
Word allocate(Arguments& a, std::uint64_t size) {
  const Word pointer = a.machine.memory.allocate(size, {BlockKind::Heap, "", &a.site});
  if (pointer == 0)
    errno = ENOMEM;
  return pointer;
}

Word release(Arguments& a) {
  a.machine.memory.free(a[0], a.site);
  return 0;
}

/// It is the program's own end, with the status that a shell would show.
[[noreturn]] void abort_program(Arguments& a, std::string message) {
  Diagnostic diagnostic{Severity::Error, a.site, std::move(message)};
  a.machine.add_call_stack(diagnostic);
  report(diagnostic);
  throw RuntimeExit{128 + SIGABRT};
}

int compare(Arguments& a, Routine& comparison, Word first, Word second) {
  static const Type pointer{Kind::Pointer, basic(Kind::Void)};
  const std::array<Value, 2> values{{{first, &pointer}, {second, &pointer}}};
  return from_word<int>(a.machine.call(comparison, values, {0, basic(Kind::Int)}, a.site));
}

/// Sorts pointers to the elements, since the comparison is free to touch the array, or to free it.
Word sort(Arguments& a) {
  const Word base = a[0], size = a[2], total = total_bytes(a[1], size);
  if (total == 0)
    return 0;
  a.writable(base, total);
  std::vector<Word> order(a[1]);
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i] = base + i * size;

  // An exception must not unwind through the system's function.
  struct Sorting {
    Arguments& call;
    Routine& comparison;
    std::exception_ptr failure;
  } sorting{a, a.machine.routine_at(a[3], a.site)};
  const auto by_element = [](const void* first, const void* second, void* untyped) {
    auto& [call, comparison, failure] = *static_cast<Sorting*>(untyped);
    try {
      if (!failure)
        return compare(call, comparison, *static_cast<const Word*>(first),
                       *static_cast<const Word*>(second));
    } catch (...) {
      failure = std::current_exception();
    }
    return 0;
  };
  qsort_r(order.data(), order.size(), sizeof(Word), by_element, &sorting);
  if (sorting.failure)
    std::rethrow_exception(sorting.failure);

  char* elements = a.writable(base, total);
  const std::string unsorted(elements, total);
  for (std::size_t i = 0; i < order.size(); ++i)
    unsorted.copy(elements + i * size, size, order[i] - base);
  return 0;
}

Word search(Arguments& a) {
  for (Word low = 0, high = a[2]; low < high;) {
    const Word middle = std::midpoint(low, high);
    const Word element = a[1] + middle * a[3];
    const int order = compare(a, a.machine.routine_at(a[4], a.site), a[0], element);
    if (order == 0)
      return element;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return 0;
}

/// strtol and its kind. `base` is one argument or none.
template <auto parse, std::size_t... base>
Word parse_number(Arguments& a) {
  const char* text = a.c_str(0);
  char* end = const_cast<char*>(text);
  const Word result = to_word(parse(text, &end, a.integer(base)...));
  if (a[1] != 0)
    a.store(a[1], a[0] + (end - text));
  return result;
}

Word parse_long(Arguments& a) { return to_word(std::strtol(a.c_str(0), nullptr, 10)); }
Word long_magnitude(Arguments& a) { return a.get<long>(0) < 0 ? -a[0] : a[0]; }

template <class T>
Word divide(Arguments& a) {
  if (a[1] == 0)
    fault(a.site, "division by zero");
  const auto apply = [&](BinaryOp op) {
    return from_word<T>(
        with_operation<T>(op, [&](auto operation) -> Word { return operation(a[0], a[1]); }));
  };
  return a.store(a.result, std::array{apply(BinaryOp::Divide), apply(BinaryOp::Remainder)});
}

Word next_random(Arguments& a) {
  std::int32_t value = 0;
  random_r(&a.machine.library.random, &value);
  return to_word(value);
}

Word seed_random(Arguments& a) {
  return to_word(srandom_r(a.get<unsigned>(0), &a.machine.library.random));
}

template <class T, int (*generate)(drand48_data*, T*)>
Word next_random48(Arguments& a) {
  T value{};
  generate(&a.machine.library.random48, &value);
  return to_word(value);
}

Word errno_location(Arguments& a) {
  LibraryState& state = a.machine.library;
  if (state.error_pointer == 0)
    state.error_pointer = a.machine.memory.adopt(reinterpret_cast<std::byte*>(&errno), sizeof errno,
                                                 {BlockKind::Static, "errno"});
  return state.error_pointer;
}

/// `va_arg`: steps the va_list on, and points to the argument. The second value carries the type.
Word next_argument(Arguments& a) {
  const auto current = a.load<Word>(a[0]);
  if (!a.machine.memory.holds(current) || !a.values[1].type->is(Kind::Pointer))
    fault(a.site, "va_arg has no argument left to read");
  const auto given = a.load<VariadicArgument>(current);
  const Type* wanted = a.values[1].type->base;
  const bool fits = wanted->is_floating() || wanted->is(Kind::Record)
                        ? wanted->kind == given.kind && size_of(wanted) == given.size
                        : given.kind != Kind::Double && given.kind != Kind::Record;
  if (!fits)
    fault(a.site, fmt::format("va_arg reads {}, but the argument has another type", quoted(wanted)),
          wanted->is(Kind::Float) ? "a float is passed as a double" : "");
  a.store(a[0], current + sizeof given);
  return wanted->is(Kind::Record) ? given.word : current;
}

const LibraryEntry stdlib_entries[] = {
    {"void* malloc(size_t)", [](Arguments& a) { return allocate(a, a[0]); }},
    {"void* calloc(size_t, size_t)",
     [](Arguments& a) { return allocate(a, total_bytes(a[0], a[1])); }},
    {"void* realloc(void*, size_t)",
     [](Arguments& a) { return a.machine.memory.reallocate(a[0], a[1], a.site); }},
    {"void free(void*)", release},
    {"void* memalign(size_t, size_t)", [](Arguments& a) { return allocate(a, a[1]); }},
    {"int posix_memalign(void**, size_t, size_t)",
     [](Arguments& a) {
       return to_word(a.load<Word>(a.store(a[0], allocate(a, a[2]))) ? 0 : ENOMEM);
     }},
    {"void* _aligned_malloc(size_t, size_t)", [](Arguments& a) { return allocate(a, a[0]); }},
    {"void _aligned_free(void*)", release},
    {"void* brmalloc(size_t)", [](Arguments& a) { return allocate(a, a[0]); }},
    {"void* brcalloc(size_t, size_t)",
     [](Arguments& a) { return allocate(a, total_bytes(a[0], a[1])); }},
    {"void* brrealloc(void*, size_t)",
     [](Arguments& a) { return a.machine.memory.reallocate(a[0], a[1], a.site); }},
    {"void brfree(void*)", release},

    {"void exit(int)",
     [](Arguments& a) -> Word {
       run_exit_handlers(a.machine, a.site);
       throw RuntimeExit{a.integer(0)};
     }},
    {"void _Exit(int)", [](Arguments& a) -> Word { throw RuntimeExit{a.integer(0)}; }},
    {"int atexit(void*)",
     [](Arguments& a) {
       a.machine.routine_at(a[0], a.site);
       a.machine.library.exit_handlers.push_back(a[0]);
       return Word{};
     }},
    {"void abort()", [](Arguments& a) -> Word { abort_program(a, "the program called abort"); }},
    {"void __assertion_failed(const char*)",
     [](Arguments& a) -> Word {
       abort_program(a, fmt::format("assertion failed: {}", a.text(0)));
     }},
    {"char* getenv(const char*)", [](Arguments& a) { return a.constant(std::getenv(a.c_str(0))); }},
    {"int* __errno_location()", errno_location},
    {"void* __next_argument(void*, any)", next_argument},

    {"void qsort(void*, size_t, size_t, void*)", sort},
    {"void* bsearch(const void*, const void*, size_t, size_t, void*)", search},

    {"int atoi(const char*)", [](Arguments& a) { return wrap<int>(parse_long(a)); }},
    {"long atol(const char*)", parse_long},
    {"long atoll(const char*)", parse_long},
    {"double atof(const char*)",
     [](Arguments& a) { return to_word(std::strtod(a.c_str(0), nullptr)); }},
    {"long strtol(const char*, char**, int)", parse_number<strtol, 2>},
    {"long strtoll(const char*, char**, int)", parse_number<strtol, 2>},
    {"size_t strtoul(const char*, char**, int)", parse_number<strtoul, 2>},
    {"size_t strtoull(const char*, char**, int)", parse_number<strtoul, 2>},
    {"float strtof(const char*, char**)", parse_number<strtof>},
    {"double strtod(const char*, char**)", parse_number<strtod>},
    {"double strtold(const char*, char**)", parse_number<strtod>},

    {"int abs(int)", [](Arguments& a) { return wrap<int>(long_magnitude(a)); }},
    {"long labs(long)", long_magnitude},
    {"long llabs(long)", long_magnitude},
    {"div_t div(int, int)", divide<int>},
    {"ldiv_t ldiv(long, long)", divide<long>},
    {"ldiv_t lldiv(long, long)", divide<long>},

    {"int rand()", next_random},
    {"long random()", next_random},
    {"void srand(unsigned)", seed_random},
    {"void srandom(unsigned)", seed_random},
    {"double drand48()", next_random48<double, drand48_r>},
    {"long lrand48()", next_random48<long, lrand48_r>},
    {"long mrand48()", next_random48<long, mrand48_r>},
    {"void srand48(long)",
     [](Arguments& a) { return to_word(srand48_r(a.get<long>(0), &a.machine.library.random48)); }},
};

} // namespace

HeaderFunctions stdlib_library() { return stdlib_entries; }

} // namespace brooksim::host
