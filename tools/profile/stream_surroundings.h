// A call of Brook+ as its shader would see it. Nothing is asked of the engine until it is needed.
#pragma once

#include "sim/cost/run.h"
#include "sim/device/engine.h"
#include "sim/lower/il/texel_reader.h"
#include "sim/runtime/shader_constants.h"

#include <functional>

namespace brooksim::profile {

class StreamSurroundings : public cost::Surroundings {
public:
  using ConstantBuffers = std::vector<std::vector<Cell>>;

  StreamSurroundings(Engine& engine, std::function<ConstantBuffers()> constants)
      : engine_(engine), make_constants_(std::move(constants)) {}

  /// The shader sees a stream of this shape. A buffer of another is stretched to it.
  void bind(unsigned texture, const Buffer& buffer, const Shape& shape);

  std::optional<cost::Words4> constant(unsigned buffer, cost::Word slot) override;
  Extent size(unsigned texture) override;
  cost::Words4 texel(unsigned texture, std::uint32_t x, std::uint32_t y) override;
  /// What a kernel scatters to starts as zeros here.
  cost::Word* linear(std::uint64_t word) override { return &scattered_[word]; }
  std::size_t bytes_downloaded() const override;

private:
  struct Stream {
    const Buffer* buffer;
    Extent extent, surface;
    std::vector<std::byte> bytes;
    std::optional<il::TexelReader> reader;
  };

  Engine& engine_;
  std::function<ConstantBuffers()> make_constants_;
  std::optional<ConstantBuffers> constants_;
  std::map<unsigned, Stream> streams_;
  std::map<std::uint64_t, cost::Word> scattered_;
};

} // namespace brooksim::profile
