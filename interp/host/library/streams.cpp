// The stream operators of Brook+, and the methods of a stream, whose names start with a dot.
#include "interp/host/library/library.h"
#include "sim/runtime/host_value.h"
#include "sim/runtime/legacy.h"

#include <fmt/format.h>

namespace brooksim::host {
namespace {

/// The host's side of a transfer. A null pointer is the runtime's to refuse, with an error code.
std::byte* host_buffer(const Arguments& a, Access access) {
  const Stream& stream = a.stream(0);
  try {
    return a[1] == 0 ? nullptr
                     : a.machine.memory.range(access, a[1], stream.size_in_bytes(), a.site, a.name);
  } catch (Fault& fault) {
    const StreamInfo& info = stream.info();
    fault.diagnostic.notes.push_back(
        {info.declaration, fmt::format("the stream '{}' has {} elements of {}", info.name,
                                       info.shape.count(), info.element.name)});
    throw;
  }
}

Word read_stream(Arguments& a) {
  a.stream(0).read(host_buffer(a, Access::Read), a.site);
  return 0;
}

Word write_stream(Arguments& a) {
  a.stream(0).write(host_buffer(a, Access::Write), a.site);
  return 0;
}

/// An int, a vector of ints, or a pointer to one number for each axis.
std::vector<std::uint32_t> corner(const Arguments& a, std::size_t i, unsigned rank) {
  const Type* type = a.values[i].type;
  if (type->is(Kind::Pointer) && a[i] == 0)
    return {};
  const std::size_t given = type->is(Kind::Pointer)  ? rank
                            : type->is(Kind::Record) ? type->record->fields.size()
                                                     : 1;
  if (given < rank)
    fault(a.site,
          fmt::format("the stream has {} axes, so each corner of a domain needs {} numbers", rank,
                      rank),
          fmt::format("write int{}(x, y, ...)", rank));
  if (type->is_integer())
    return {a.get<std::uint32_t>(i)};
  std::vector<std::uint32_t> numbers(rank);
  for (unsigned axis = 0; axis < rank; ++axis)
    numbers[axis] = a.load<std::uint32_t>(a[i] + axis * sizeof(std::uint32_t));
  return numbers;
}

Word domain(Arguments& a) {
  const Stream& stream = a.stream(0);
  const unsigned rank = stream.valid() ? stream.info().shape.rank : 1;
  return a.machine.streams.add(stream.domain(corner(a, 1, rank), corner(a, 2, rank), a.site));
}

/// Transfers and launches are complete whenever a program can look.
Word finish(Arguments& a) {
  a.stream(0).finish();
  return 1;
}

Word begin_query(Arguments& a, std::size_t query) {
  a.machine.runtime.begin_query(query, a.site);
  return 0;
}

Word end_query(Arguments& a, std::size_t query) {
  a.machine.runtime.end_query(query, a.site);
  return a.machine.runtime.query_count(query, a.site);
}

std::size_t query_of(const Arguments& a) { return a.load<std::size_t>(a[0]); }

const LibraryEntry stream_entries[] = {
    {"void streamRead(stream, const void*)", read_stream},
    {"void streamWrite(stream, void*)", write_stream},
    {"void .read(stream, const void*, ...)", read_stream},
    {"void .write(stream, void*, ...)", write_stream},
    {"void .assign(stream, stream)",
     [](Arguments& a) {
       a.stream(0).assign(a.stream(1), a.site);
       return Word{};
     }},
    {"stream .domain(stream, any, any)", domain},
    {"stream .execDomain(stream, int)",
     [](Arguments& a) {
       return a.machine.streams.add(a.stream(0).exec_domain(a.integer(1), a.site));
     }},
    {"int .error(stream)",
     [](Arguments& a) { return static_cast<Word>(a.stream(0).take_error()); }},
    {"const char* .errorLog(stream)",
     [](Arguments& a) { return a.constant(a.stream(0).take_error_log()); }},
    {"bool .finish(stream)", finish},
    {"bool .isSync(stream)", [](Arguments&) { return Word{1}; }},

    {"void streamPrint(stream, ...)",
     [](Arguments& a) {
       return to_word(std::fputs(format_stream(a.stream(0), a.site).c_str(), stdout));
     }},
    {"float4 streamSize(stream)",
     [](Arguments& a) { return a.store(a.result, stream_size(a.stream(0), a.site)); }},
    {"unsigned __scale_to_fixed(double, unsigned)",
     [](Arguments& a) { return Word{scaled_to_fixed(a.get<double>(0), a.get<unsigned>(1))}; }},

    {"write_query write_query()", // Written `write_query::create()`.
     [](Arguments& a) { return a.store(a.result, a.machine.runtime.create_query()); }},
    {"void .write_query.begin(write_query)",
     [](Arguments& a) { return begin_query(a, query_of(a)); }},
    {"void .write_query.end(write_query)", [](Arguments& a) { return end_query(a, query_of(a)); }},
    {"void .write_query.wait(write_query)", [](Arguments&) { return Word{}; }},
    {"bool .write_query.poll(write_query)", [](Arguments&) { return Word{1}; }},
    {"size_t .write_query.count(write_query)",
     [](Arguments& a) { return Word{a.machine.runtime.query_count(query_of(a), a.site)}; }},
    {"void streamBeginWriteQuery()", [](Arguments& a) { return begin_query(a, 0); }},
    {"int streamEndWriteQuery()", [](Arguments& a) { return end_query(a, 0); }},
};

} // namespace

HeaderFunctions stream_library() { return stream_entries; }

} // namespace brooksim::host
