// The new values are small whole numbers, so that a kernel that loops over one still ends soon.
#include "inspect/diff/scrambler.h"

#include "interp/sanitize/scatter_cells.h"

#include <bit>
#include <cstring>

namespace brooksim::diff {
namespace {

core::Bits bits_of(unsigned value, Scalar scalar) {
  if (scalar == Scalar::Float)
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return scalar == Scalar::Double ? std::bit_cast<core::Bits>(static_cast<double>(value)) : value;
}

} // namespace

void Scrambler::allocated(const AllocationEvent& event) {
  scramble(event.buffer, std::vector(volume(event.buffer.extent), true));
}

void Scrambler::before_launch(const LaunchEvent& event) {
  scattered_ = nullptr;
  for (std::size_t i = 0; i < event.launch.buffers.size(); ++i)
    if (event.kernel.memories[i].access == core::Access::Scatter)
      scattered_ = event.launch.buffers[i];
  if (scattered_)
    contested_ = scatter_cells(event.kernel, event.launch, engine_).contested;
}

void Scrambler::after_launch(const LaunchEvent& /*event*/) {
  if (scattered_)
    scramble(*scattered_, contested_);
}

void Scrambler::scramble(Buffer& buffer, const std::vector<bool>& elements) {
  const auto [scalar, width] = buffer.format;
  std::vector<std::byte> bytes(buffer.size_in_bytes());
  engine_.download(buffer, bytes);
  for (std::size_t i = 0; i < elements.size() * width; ++i) {
    if (!elements[i / width])
      continue;
    // Neighbours get different values, so that they do not cancel.
    const unsigned value = 101 + i % 23;
    std::byte* place = &bytes[i * size_of(scalar)];
    core::Bits bits = bits_of(value, scalar);
    if (std::memcmp(place, &bits, size_of(scalar)) == 0)
      bits = bits_of(value + 1, scalar);
    std::memcpy(place, &bits, size_of(scalar));
  }
  engine_.upload(bytes, buffer);
}

} // namespace brooksim::diff
