// The entry points for streams.
#include "sdk/include/brook/ErrorCodes.h"
#include "sdk/library/process_state.h"
#include "sdk/library/stream_impl.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>

using namespace brooksim;
using namespace brooksim::library;

static_assert(static_cast<int>(ErrorCode::Warning) == brook::BR_ERROR_WARNING);

namespace {

/// From a BRformat. They come in runs, one for each scalar type, by width.
Numeric numeric_of(int format) {
  int first = 0;
  for (const Scalar scalar : {Scalar::Float, Scalar::UInt, Scalar::Int, Scalar::Double,
                              Scalar::UChar, Scalar::Char, Scalar::UShort, Scalar::Short}) {
    const int widths = scalar == Scalar::Double ? 2 : 4;
    if (format >= first && format < first + widths)
      return {scalar, static_cast<unsigned>(format - first + 1)};
    first += widths;
  }
  if (const int beyond = format - first; beyond >= 0 && beyond < 8)
    return {beyond < 4 ? Scalar::UChar : Scalar::UShort, beyond % 4 + 1U, /*is_fixed=*/true};
  throw Error(fmt::format("getStreamType() gave {}, which is not a BRformat", format));
}

Element element_from(const brooksim_element& described, Location site) {
  Element element{.name = described.name ? described.name : "struct", .size = described.size};
  std::size_t end = 0;
  for (unsigned i = 0; i < described.count; ++i) {
    const Numeric type = numeric_of(described.formats[i]);
    if (described.fields)
      element.parts.push_back({{described.fields[i].path, type}, described.fields[i].offset});
    else if (described.count == 1 && size_of(type) == described.size)
      return element_of(type);
    else
      element.parts.push_back({{fmt::format(".{}", i), type}, end});
    end = element.parts.back().offset + size_of(type);
  }
  if (end == 0 || end > described.size)
    throw Error(site, fmt::format("getStreamType() describes {} bytes, but the element has {}", end,
                                  described.size));
  return element;
}

StreamImpl* child_of(const StreamImpl* parent, Stream child) {
  return child.valid() ? new StreamImpl{std::move(child), parent->devices, parent->device_count}
                       : nullptr;
}

Location locate(brooksim_site site) { return ProcessState::get().locate(site); }

/// The commonest crash of a Brook+ program is a transfer with too small an array. msync changes
/// nothing here, and fails if some page is not there.
void check_array(const Stream& stream, const void* array, Location site) {
  const std::size_t bytes = stream.size_in_bytes();
  const std::size_t slack = reinterpret_cast<std::uintptr_t>(array) % getpagesize();
  if (array && bytes > 0 &&
      msync(static_cast<char*>(const_cast<void*>(array)) - slack, slack + bytes, MS_ASYNC) != 0 &&
      errno == ENOMEM)
    throw Error(site, fmt::format("the host's array does not hold the stream's {} bytes", bytes),
                "pass an array with as many elements as the stream, and of the same type");
}

} // namespace

StreamImpl* brooksim_create(const brooksim_element* element, unsigned rank, const unsigned* sizes,
                            const char* name, brooksim_site site) {
  return entry_point([&] {
    const Location location = locate(site);
    if (rank < 1 || rank > Shape::max_rank)
      throw Error(location, fmt::format("a stream has 1 to 4 dimensions, not {}", rank),
                  "the first argument is the number of sizes in the second");
    if (!sizes)
      throw Error(location, "the pointer to the stream's sizes is null");
    unsigned count = 0;
    brook::Device* devices = brooksim_current_devices(&count);
    return new StreamImpl{ProcessState::get().runtime().create(
                              {element_from(*element, location), Shape(std::span(sizes, rank)),
                               devices->_card, name ? name : "", location}),
                          devices, count};
  });
}

void brooksim_retain(StreamImpl* stream) {
  if (stream)
    ++stream->references;
}

void brooksim_release(StreamImpl* stream) {
  if (stream && --stream->references == 0)
    entry_point([&] { delete stream; });
}

void brooksim_read(StreamImpl* stream, const void* from, brooksim_site site) {
  entry_point([&] {
    const Location location = locate(site);
    check_array(stream_of(stream), from, location);
    stream_of(stream).read(from, location);
  });
}

void brooksim_write(StreamImpl* stream, void* to, brooksim_site site) {
  entry_point([&] {
    const Location location = locate(site);
    check_array(stream_of(stream), to, location);
    stream_of(stream).write(to, location);
  });
}

void brooksim_assign(StreamImpl* stream, StreamImpl* source, brooksim_site site) {
  entry_point([&] { stream_of(stream).assign(stream_of(source), locate(site)); });
}

StreamImpl* brooksim_subdomain(StreamImpl* stream, const unsigned* start, const unsigned* end,
                               unsigned count, brooksim_site site) {
  if (!stream)
    return nullptr;
  return entry_point([&] {
    const auto corner = [&](const unsigned* numbers) {
      return std::span(numbers, !numbers ? 0 : count ? count : stream->stream.info().shape.rank);
    };
    return child_of(stream, stream->stream.domain(corner(start), corner(end), locate(site)));
  });
}

StreamImpl* brooksim_exec_domain(StreamImpl* stream, int instances, brooksim_site site) {
  return entry_point(
      [&] { return child_of(stream, stream_of(stream).exec_domain(instances, locate(site))); });
}

void brooksim_finish(StreamImpl* stream) {
  entry_point([&] { stream_of(stream).finish(); });
}

int brooksim_error(StreamImpl* stream) {
  return entry_point([&] { return static_cast<int>(stream_of(stream).take_error()); });
}

const char* brooksim_error_log(StreamImpl* stream) {
  return entry_point([&] { return stream_of(stream).take_error_log(); });
}

// AMD's runtime gave these two codes on a device that could not share, as was every one on Linux.
void brooksim_share(StreamImpl* stream, const char* /*type*/) {
  entry_point([&] {
    stream_of(stream).set_error(ErrorCode::Declaration,
                                "allocation: sharing with Direct3D is not supported\n");
  });
}

void brooksim_set_property(StreamImpl* stream, const char* /*name*/, void* /*value*/) {
  entry_point([&] {
    stream_of(stream).set_error(ErrorCode::InvalidParameter,
                                "Set Property : sharing with Direct3D is not supported\n");
  });
}
