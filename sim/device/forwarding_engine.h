// An engine that leaves its buffers to another, and changes only how kernels run.
#pragma once

#include "sim/device/engine.h"

namespace brooksim {

class ForwardingEngine : public Engine {
public:
  explicit ForwardingEngine(std::unique_ptr<Engine> inner) : inner_(std::move(inner)) {}

  std::string describe() const override { return inner_->describe(); }
  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override {
    return inner_->allocate(format, extent);
  }
  void upload(std::span<const std::byte> from, Buffer& to) override { inner_->upload(from, to); }
  void download(const Buffer& from, std::span<std::byte> to) override {
    inner_->download(from, to);
  }
  void upload_field(const std::byte* from, std::size_t stride, Buffer& to) override {
    inner_->upload_field(from, stride, to);
  }
  void download_field(const Buffer& from, std::byte* to, std::size_t stride) override {
    inner_->download_field(from, to, stride);
  }
  void copy(const Buffer& from, Box source, Buffer& to, Box target) override {
    inner_->copy(from, source, to, target);
  }

protected:
  const std::unique_ptr<Engine> inner_;
};

} // namespace brooksim
