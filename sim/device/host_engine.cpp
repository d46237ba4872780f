// Small buffers come from the heap. Large ones are mapped, so that the system zeroes a page only
// when it is first touched, and ask for huge pages, so that this happens 512 times less often.
#include "sim/device/host_engine.h"

#include "base/diagnostic.h"
#include "base/geometry.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace brooksim {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t smallest_mapping = huge_page / 2;

/// Less than this is copied faster than another thread wakes.
constexpr std::size_t bytes_per_task = std::size_t{1} << 20;

/// Buffers that all began on a huge page would put element i of each in the same cache set, so
/// each starts a different number of lines into its mapping.
std::size_t next_stagger() {
  static std::atomic<std::size_t> count = 0;
  return count++ % 16 * 67 * cache_line;
}

std::byte* address_of(const Buffer& buffer, const Point& point) {
  const std::size_t row = std::size_t{point[2]} * buffer.extent[1] + point[1];
  return static_cast<const HostBuffer&>(buffer).data() +
         (row * buffer.extent[0] + point[0]) * size_of(buffer.format);
}

/// Fills elements [first, last) of a row of `to_width` from a row of `from_width`.
void resize_row(const std::byte* from, std::size_t from_width, std::byte* to, std::size_t to_width,
                std::size_t first, std::size_t last, std::size_t element_size) {
  // floor(x * from_width / to_width), kept up without a division.
  const std::size_t whole_step = from_width / to_width, part_step = from_width % to_width;
  std::size_t source = first * from_width / to_width, remainder = first * from_width % to_width;
  for (std::size_t x = first; x < last; ++x) {
    std::memcpy(to + x * element_size, from + source * element_size, element_size);
    source += whole_step;
    remainder += part_step;
    if (remainder >= to_width) {
      remainder -= to_width;
      ++source;
    }
  }
}

} // namespace

HostBuffer::HostBuffer(Numeric format, Extent extent) : Buffer(format, extent) {
  const std::size_t size = round_up(size_in_bytes() + slack, cache_line);
  if (size < smallest_mapping) {
    data_ = static_cast<std::byte*>(std::aligned_alloc(cache_line, size));
    if (data_ != nullptr)
      std::memset(data_, 0, size);
  } else {
    const std::size_t stagger = next_stagger();
    const std::size_t length = size + stagger + huge_page;
    void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED) {
      mapping_ = {static_cast<std::byte*>(start), length};
      const auto address = reinterpret_cast<std::uintptr_t>(start);
      std::byte* aligned = mapping_.data() + (round_up(address, huge_page) - address);
      // Only whole huge pages: a last one that is mostly unused would waste memory.
      madvise(aligned, (size + stagger) / huge_page * huge_page, MADV_HUGEPAGE);
      data_ = aligned + stagger;
    }
  }
  if (data_ == nullptr)
    throw Error(fmt::format("the host has no memory for a buffer of {} bytes", size_in_bytes()));
}

HostBuffer::~HostBuffer() {
  if (mapping_.empty())
    std::free(data_);
  else
    munmap(mapping_.data(), mapping_.size());
}

void HostEngine::run_jobs(std::size_t count, const std::function<void(std::size_t)>& job) {
  for (std::size_t number = 0; number < count; ++number)
    job(number);
}

/// Calls `work(first, last)` on parts of [0, count), as jobs if there is enough to do.
template <class Work>
void HostEngine::for_each_part(std::size_t count, std::size_t bytes_each, const Work& work) {
  const std::size_t parts = count * bytes_each / bytes_per_task;
  if (parts < 2)
    return work(0, count);
  run_jobs(parts,
           [&](std::size_t part) { work(count * part / parts, count * (part + 1) / parts); });
}

void HostEngine::copy_bytes(const std::byte* from, std::byte* to, std::size_t size) {
  for_each_part(size, 1, [&](std::size_t first, std::size_t last) {
    std::memcpy(to + first, from + first, last - first);
  });
}

/// Copies one element of `buffer` for each step, on both sides.
void HostEngine::copy_strided(const Buffer& buffer, const std::byte* from, std::size_t from_step,
                              std::byte* to, std::size_t to_step) {
  const std::size_t size = size_of(buffer.format);
  for_each_part(volume(buffer.extent), size, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      std::memcpy(to + i * to_step, from + i * from_step, size);
  });
}

std::unique_ptr<Buffer> HostEngine::allocate(Numeric format, Extent extent) {
  return std::make_unique<HostBuffer>(format, extent);
}

void HostEngine::upload(std::span<const std::byte> from, Buffer& to) {
  copy_bytes(from.data(), address_of(to, {}), from.size());
}

void HostEngine::download(const Buffer& from, std::span<std::byte> to) {
  copy_bytes(address_of(from, {}), to.data(), to.size());
}

void HostEngine::upload_field(const std::byte* from, std::size_t stride, Buffer& to) {
  copy_strided(to, from, stride, address_of(to, {}), size_of(to.format));
}

void HostEngine::download_field(const Buffer& from, std::byte* to, std::size_t stride) {
  copy_strided(from, address_of(from, {}), size_of(from.format), to, stride);
}

void HostEngine::copy(const Buffer& from, Box source, Buffer& to, Box target) {
  if (source.extent == from.extent && target.extent == to.extent && from.extent == to.extent)
    return copy_bytes(address_of(from, {}), address_of(to, {}), to.size_in_bytes());

  const std::size_t element_size = size_of(to.format);
  const std::size_t width = target.extent[0];
  const auto source_of = [&](unsigned axis, std::size_t position) {
    return static_cast<std::uint32_t>(source.origin[axis] +
                                      position * source.extent[axis] / target.extent[axis]);
  };
  // The work is split by element and not by row, since a 1D stream is one long row.
  for_each_part(volume(target.extent), element_size, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first / width; row * width < last; ++row) {
      const auto y = static_cast<std::uint32_t>(row % target.extent[1]);
      const auto z = static_cast<std::uint32_t>(row / target.extent[1]);
      const std::byte* in = address_of(from, {source.origin[0], source_of(1, y), source_of(2, z)});
      std::byte* out =
          address_of(to, {target.origin[0], target.origin[1] + y, target.origin[2] + z});
      const std::size_t begin = std::max(first, row * width) - row * width;
      const std::size_t end = std::min(last - row * width, width);
      if (source.extent[0] == width)
        std::memcpy(out + begin * element_size, in + begin * element_size,
                    (end - begin) * element_size);
      else
        resize_row(in, source.extent[0], out, width, begin, end, element_size);
    }
  });
}

} // namespace brooksim
