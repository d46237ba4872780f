// The coordinates of a resized input, against 64-bit arithmetic, up to the largest streams.

#include "base/match.h"
#include "sim/lower/brook/limits.h"
#include "sim/lower/brook/resize.h"
#include "tests/support/catch.h"

#include <random>

namespace brooksim {
namespace {

using namespace core;
using Point = std::array<std::uint32_t, 3>;

Point element_read(const StreamSizes& from, const StreamSizes& to, const Point& position) {
  std::vector<Bits> constants;
  Kernel kernel;
  Builder builder(kernel);
  const std::array coordinates =
      Resizer(builder, plan_resize(0, from, to, constants)).coordinates(Resizer::Division::Exact);
  REQUIRE(constants.size() == kernel.constants.size());

  std::vector<Bits> values(kernel.values.size());
  for (const Stmt& stmt : kernel.body) {
    const Let& let = std::get<Let>(stmt.node);
    values[index(let.result)] = match(
        let.definition, [](Literal literal) { return literal.bits; },
        [&](Constant constant) { return constants[constant.slot]; },
        [&](Position on) -> Bits { return position[on.axis]; },
        [&](const Apply& apply) {
          const auto [a, b, c] = apply.operands;
          return evaluate(apply.op, kernel.kind(apply.operands[arity(apply.op) - 1]),
                          values[index(a)], values[index(b)], values[index(c)]);
        },
        [](const auto&) -> Bits { throw std::logic_error("an unexpected definition"); });
  }
  Point element{};
  for (unsigned axis = 0; axis < 3; ++axis)
    element[axis] = values[index(coordinates[axis].value)];
  return element;
}

TEST_CASE("a resized input is read at floor(i * from / to), whatever the sizes") {
  std::mt19937 dice;
  const auto any_size = [&]() -> std::uint32_t {
    const std::uint32_t most = limits::elements >> (dice() % 2 * (dice() % 27));
    return most - dice() % most;
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::uint32_t from = any_size(), to = any_size();
    for (const std::uint32_t i : {0U, to - 1, static_cast<std::uint32_t>(dice() % to)}) {
      CAPTURE(from, to, i);
      REQUIRE(element_read({from, 1, 1, 1}, {to, 1, 1, 1}, {i, 0, 0})[0] ==
              std::uint64_t{i} * from / to);
    }
  }
}

TEST_CASE("an instance past the output reads what the last one does") {
  CHECK(element_read({9, 8, 1, 1}, {3, 2, 1, 1}, {50, 50, 0}) == Point{6, 4, 0});
}

TEST_CASE("z and w are resized apart, though they share an axis of the buffer") {
  // Plane 7 of 3x4 is z = 1, w = 2. It reads z = 2 and w = 1, which is plane 8 of 6x2.
  CHECK(element_read({5, 1, 6, 2}, {5, 1, 3, 4}, {4, 0, 7}) == Point{4, 0, 8});
}

} // namespace
} // namespace brooksim
