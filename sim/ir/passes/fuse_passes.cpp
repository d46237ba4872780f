#include "sim/ir/passes/fuse_passes.h"

#include "sim/ir/clone.h"

namespace brooksim::core {
namespace {

/// By leaf and component.
using Element = std::vector<std::vector<Value>>;

class Fuser {
public:
  Fuser(const Kernel& step, Kernel& fused, std::span<const Extent> factors)
      : step_(step), builder_(fused), leaves_(step.memories.size() / 3), factors_(factors),
        block_(block_of(factors)) {}

  void build() {
    for (std::size_t row = 0; row < std::size_t{block_[1]} * block_[2]; ++row)
      for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
        MemoryInfo wide = step_.memories[leaves_ + leaf];
        wide.format.width *= block_[0];
        rows_.push_back(builder_.load(builder_.add_memory(wide)));
      }
    const Element result = after(factors_.size(), {0, 0, 0});
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf)
      builder_.store(builder_.add_memory(step_.memories[2 * leaves_ + leaf]), {},
                     {result[leaf].begin(), result[leaf].end()});
  }

private:
  /// The element at `point` after so many passes. The order is that of fold_blocks().
  Element after(std::size_t passes, const Point& point) {
    const Extent& factor = factors_[passes - 1];
    const auto at = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
      const Point inner{point[0] * factor[0] + x, point[1] * factor[1] + y,
                        point[2] * factor[2] + z};
      return passes == 1 ? input(inner) : as_stored(after(passes - 1, inner));
    };
    Element total = at(0, 0, 0);
    for (std::uint32_t z = 1; z < factor[2]; ++z)
      total = combine(total, at(0, 0, z));
    for (std::uint32_t z = 0; z < factor[2]; ++z)
      for (std::uint32_t y = 1; y < factor[1]; ++y)
        total = combine(total, at(0, y, z));
    for (std::uint32_t z = 0; z < factor[2]; ++z)
      for (std::uint32_t y = 0; y < factor[1]; ++y)
        for (std::uint32_t x = 1; x < factor[0]; ++x)
          total = combine(total, at(x, y, z));
    return total;
  }

  Element input(const Point& point) const {
    Element element;
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      const std::ptrdiff_t width = step_.memories[leaf].format.width;
      const auto first =
          rows_[(point[2] * block_[1] + point[1]) * leaves_ + leaf].begin() + point[0] * width;
      element.emplace_back(first, first + width);
    }
    return element;
  }

  /// Between passes the card kept an element in a stream, which cuts small integers short.
  Element as_stored(Element element) {
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      const Scalar scalar = step_.memories[leaf].format.scalar;
      if (size_of(scalar) >= 4)
        continue;
      const Term spare_bits = builder_.integer(32 - 8.0 * size_of(scalar));
      for (Value& value : element[leaf])
        value = apply(is_unsigned(scalar) ? Op::ShiftRightUnsigned : Op::ShiftRightSigned,
                      builder_.term(value) << spare_bits, spare_bits);
    }
    return element;
  }

  /// Appends a copy of the step.
  Element combine(const Element& accumulator, const Element& element) {
    Element result(leaves_);
    Cloner copy(builder_);
    for (const Stmt& stmt : step_.body) {
      if (const auto* load = std::get_if<Load>(&stmt.node)) {
        const std::size_t memory = index(load->memory);
        const std::vector<Value>& source =
            (memory < leaves_ ? accumulator : element)[memory % leaves_];
        for (std::size_t c = 0; c < source.size(); ++c)
          copy.replace(load->results[c], source[c]);
      } else if (const auto* store = std::get_if<Store>(&stmt.node)) {
        for (const std::optional<Value>& value : store->values)
          result[index(store->memory) % leaves_].push_back(copy[*value]);
      } else {
        copy.append(stmt);
      }
    }
    return result;
  }

  const Kernel& step_;
  Builder builder_;
  const std::size_t leaves_;
  const std::span<const Extent> factors_;
  const Extent block_;
  std::vector<std::vector<Term>> rows_; ///< By Input.
};

} // namespace

Extent block_of(std::span<const Extent> factors) {
  Extent block{1, 1, 1};
  for (const Extent& factor : factors)
    for (unsigned axis = 0; axis < 3; ++axis)
      block[axis] *= factor[axis];
  return block;
}

Kernel fuse_passes(const Kernel& step, std::span<const Extent> factors) {
  Kernel fused = step;
  fused.is_reduction = false;
  fused.memories.clear();
  fused.body.clear();
  Fuser(step, fused, factors).build();
  return fused;
}

} // namespace brooksim::core
