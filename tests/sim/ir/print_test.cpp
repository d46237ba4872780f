#include "sim/ir/builder.h"
#include "sim/ir/print.h"
#include "tests/support/catch.h"

#include <set>

namespace brooksim::core {
namespace {

TEST_CASE("every statement has its text") {
  Kernel kernel{.name = "k", .group_size = 128};
  Builder builder(kernel);
  const Memory a = builder.add_memory({"a", Access::Input, {Scalar::Float, 2}});
  const Memory b = builder.add_memory({"b", Access::Scatter, {Scalar::Float, 2}});
  builder.add_memory({.name = "lds", .access = Access::Shared, .shared_length = 256});
  const Term limit = builder.add_constant(Kind::Int);
  const std::vector<Term> pair = builder.load(a);
  const Variable counter = builder.declare(Scalar::UInt, "i");
  builder.write(counter, builder.define(Kind::Int, PositionInGroup{}));
  builder.loop([&](Label done) {
    const Term i = builder.read(counter);
    const Term goes_on = i < limit;
    builder.branch(goes_on, {}, [&] { builder.leave(done); });
    builder.hazard({.name = "some-bug"}, goes_on);
    builder.branch(
        goes_on, [&] { builder.append({Barrier{}, {}}); },
        [&] { builder.append({BoundsCheck{b, {i}}, {}}); });
    const Term row = builder.position(1);
    const Term width = builder.size(b, 0);
    builder.store(b, {width, row}, {std::nullopt, pair[1] * 0.5});
  });
  CHECK(to_string(kernel) == R"(kernel k {
  groups of 128, in wavefronts of 64
  input float2 @a
  scatter float2 @b
  shared float @lds[256]
  constant int c0

  int %0 = c0
  float %1, %2 = load @a
  declare int $i
  int %3 = position_in_group
  $i = %3
  loop #0 {
    int %4 = $i
    bool %5 = less %4, %0
    unless %5 {
      leave #0
    }
    hazard some-bug if %5
    if %5 {
      barrier
    } else {
      check_bounds @b[%4]
    }
    int %6 = position.y
    int %7 = size.x @b
    float %9 = multiply %2, 0.5f
    store @b[%7, %6] = _, %9
  }
}
)");
}

TEST_CASE("literals that differ in kind or in any bit print differently") {
  std::set<std::string> texts;
  std::size_t count = 0;
  const auto add = [&](Kind kind, std::initializer_list<Bits> patterns) {
    for (const Bits bits : patterns) {
      Kernel kernel;
      Builder builder(kernel);
      builder.append({If{builder.define(kind, Literal{bits})}, {}});
      texts.insert(to_string(kernel));
      ++count;
    }
  };
  add(Kind::Bool, {0, 1});
  add(Kind::Int, {0, 1, 0xFFFF, 0xFFFF'FFFF, 0x8000'0000});
  add(Kind::Float, {0, 1, 2, 0x8000'0000, 0x3F80'0000, 0x3F80'0001, 0x7F80'0000, 0xFF80'0000,
                    0x7FC0'0000, 0x7FC0'0001, 0xFFC0'0000});
  add(Kind::Double, {0, 1, Bits{1} << 63, 0x3FF0'0000'0000'0000, 0x3FF0'0000'0000'0001,
                     0x7FF0'0000'0000'0000, double_nan, double_nan + 1});
  CHECK(texts.size() == count);
}

TEST_CASE("variables of one name, or of none, are told apart") {
  Kernel kernel;
  Builder builder(kernel);
  for (const char* name : {"x", "", "x", "y"})
    builder.declare(Scalar::Int, name);
  CHECK_THAT(to_string(kernel), Catch::Contains("  declare int $x.0\n  declare int $1\n"
                                                "  declare int $x.2\n  declare int $y\n"));
}

} // namespace
} // namespace brooksim::core
