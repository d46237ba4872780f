// An address is known as a * x + b * y + c * z + something in a range. If every scatter address has
// the same a, b and c, and each axis steps further than the smaller ones and the range can reach,
// none can meet. Nor can they if the coordinates, each taken alone, tell every axis of the position
// between them.

#include "sim/ir/analysis/collisions.h"

#include "base/match.h"

#include <algorithm>
#include <cstdlib>

namespace brooksim::core {
namespace {

class Prover {
public:
  Prover(const Kernel& kernel, const LaunchFacts& launch)
      : kernel_(kernel), launch_(launch), positions_(launch.positions), values_(kernel, launch) {}

  ScatterProof prove() && {
    std::vector<Assumption> passed_checks;
    for (const Stmt* stmt : values_.reached())
      match(
          stmt->node,
          [&](const Let& let) {
            const auto* apply = std::get_if<Apply>(&let.definition);
            if (apply && apply->op == Op::LessUnsigned && values_.number(let.result) == 1)
              passed_checks.push_back({let.result, 1});
          },
          [&](const Load& load) { access(load.memory, load.coordinates, true); },
          [&](const Store& store) { access(store.memory, store.coordinates, false); },
          [](const auto&) {});
    return {may_collide(), transposes(), std::move(passed_checks)};
  }

private:
  bool may_collide() const {
    if (!cells_.is_written)
      return false;
    std::array<bool, 3> is_told{};
    for (const KnownUnion& number : {cells_, coordinates_[0], coordinates_[1], coordinates_[2]})
      if (number.contents && tells_positions(*number.contents))
        for (unsigned axis = 0; axis < 3; ++axis)
          is_told[axis] |= number.contents->steps[axis] != 0;
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return !is_told[axis] && positions_.extent[axis] > 1;
    });
  }

  bool transposes() const {
    const Known& cell = cells_.contents;
    return cell && cell->steps[1] != 0 && std::abs(cell->steps[1]) < std::abs(cell->steps[0]);
  }

  /// Whether instances that differ on an axis that the number steps along get different numbers.
  bool tells_positions(const Affine& number) const {
    std::array<std::pair<std::int64_t, std::int64_t>, 3> axes;
    for (unsigned axis = 0; axis < 3; ++axis)
      axes[axis] = {std::abs(number.steps[axis]), positions_.extent[axis] - 1};
    std::ranges::sort(axes);
    std::int64_t reach = number.rest.high - number.rest.low;
    for (const auto& [step, last] : axes) {
      if (step != 0 && step <= reach)
        return false;
      reach += step * last;
    }
    return true;
  }

  void access(Memory memory, const std::vector<Value>& coordinates, bool clamps) {
    if (kernel_.memories[index(memory)].access != Access::Scatter)
      return;
    const Extent& extent = launch_.extents[index(memory)];
    Known cell = Affine::constant(0);
    for (std::size_t axis = 3; axis-- > 0;) {
      Known coordinate =
          axis < coordinates.size() ? values_[coordinates[axis]] : Affine::constant(0);
      if (coordinate && clamps && !values_.lies_in(*coordinate, 0, extent[axis] - 1))
        coordinate = std::nullopt;
      coordinates_[axis].add(coordinate);
      cell = cell && coordinate ? *cell * extent[axis] + *coordinate : Known();
    }
    cells_.add(cell);
  }

  const Kernel& kernel_;
  const LaunchFacts& launch_;
  const Box& positions_;
  const LaunchValues values_;
  KnownUnion cells_;                      ///< The numbers of the elements that are touched,
  std::array<KnownUnion, 3> coordinates_; ///< and their coordinates.
};

} // namespace

ScatterProof prove_scatter(const Kernel& kernel, const LaunchFacts& launch) {
  return Prover(kernel, launch).prove();
}

} // namespace brooksim::core
