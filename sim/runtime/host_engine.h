// What the engines that run on the host's CPU share: buffers in ordinary memory.
#pragma once

#include "sim/runtime/engine.h"

namespace brooksim {

class HostBuffer : public Buffer {
public:
  /// Bytes past the last element that may be read, so that a vector load need not stop short.
  static constexpr std::size_t slack = 1024;

  HostBuffer(Numeric format, Extent extent);
  ~HostBuffer() override;

  /// Packed elements, row after row, aligned to 64 bytes.
  std::byte* data() const { return data_; }

private:
  std::byte* data_ = nullptr;
  std::span<std::byte> mapping_; ///< Empty if the data is on the heap.
};

class HostEngine : public Engine {
public:
  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override;
  void upload(std::span<const std::byte> from, Buffer& to) override;
  void download(const Buffer& from, std::span<std::byte> to) override;
  void upload_field(const std::byte* from, std::size_t stride, Buffer& to) override;
  void download_field(const Buffer& from, std::byte* to, std::size_t stride) override;
  void copy(const Buffer& from, Box source, Buffer& to, Box target) override;
};

} // namespace brooksim
