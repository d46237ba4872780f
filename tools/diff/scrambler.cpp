// The new values are small whole numbers, so that a kernel that loops over one still ends soon.
#include "tools/diff/scrambler.h"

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
  Buffer& buffer = *event.resource.buffer;
  scramble(buffer, std::vector(volume(buffer.extent), true));
}

void Scrambler::before_launch(const LaunchEvent& event) {
  scattered_ = scatter_cells(event.kernel, event.launch, engine_);
}

void Scrambler::after_launch(const LaunchEvent& event) {
  for (std::size_t memory = 0; memory < scattered_.size(); ++memory)
    if (!scattered_[memory].contested.empty())
      scramble(*event.launch.buffers[memory], scattered_[memory].contested);
}

void Scrambler::scramble(Buffer& buffer, const std::vector<bool>& elements) {
  const auto [scalar, width, is_fixed] = buffer.format;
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
