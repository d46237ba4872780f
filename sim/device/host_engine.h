// What the engines that run on the host's CPU share: buffers in ordinary memory.
#pragma once

#include "sim/device/engine.h"

#include <functional>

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

protected:
  /// Calls `job` with each number below `count`, in any order. An engine that has threads lends
  /// them to large copies here; by default the calling thread does it all.
  virtual void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job);

private:
  template <class Work>
  void for_each_part(std::size_t count, std::size_t bytes_each, const Work& work);
  void copy_bytes(const std::byte* from, std::byte* to, std::size_t size);
  void copy_strided(const Buffer& buffer, const std::byte* from, std::size_t from_step,
                    std::byte* to, std::size_t to_step);
};

} // namespace brooksim
