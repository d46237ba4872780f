#include "sim/ir/analysis/collisions.h"
#include "sim/ir/pipeline.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <bit>

namespace brooksim::core {
namespace {

/// Of a launch on 100x50 positions.
ScatterProof proof_of(const std::string& statements, float constant, Extent cells) {
  const Module module = compile_module(
      {"test.br", "kernel void k(float c, float a<>, out float b[][]) { int2 p = instance().xy; " +
                      statements + " }"},
      {});
  REQUIRE(!has_errors(module.diagnostics));
  const Kernel kernel =
      run_passes(lower(*module.kernels[0], {}), {.optimize = true, .split_variables = true});
  const Extent extent{100, 50, 1};
  const std::array extents{extent, cells};
  const std::array<Bits, 1> constants{std::bit_cast<std::uint32_t>(constant)};
  return prove_scatter(kernel, {{{}, extent}, constants, extents});
}

bool may_collide(const std::string& statements, float constant = 0) {
  return proof_of(statements, constant, {100, 50, 1}).may_collide;
}

TEST_CASE("A scatter transposes if the cells of a column of instances lie the closer") {
  CHECK(proof_of("b[p.x][p.y] = a;", 0, {50, 100, 1}).transposes);
  CHECK(proof_of("b[0][(int)c * p.x + p.y] = a;", 50, {5000, 1, 1}).transposes);
  CHECK_FALSE(proof_of("b[0][(int)c * p.y + p.x] = a;", 100, {5000, 1, 1}).transposes);
  CHECK_FALSE(proof_of("b[p.x][0] = a;", 0, {50, 100, 1}).transposes);
}

TEST_CASE("Scatters that cannot collide are proved so") {
  CHECK_FALSE(may_collide("b[p.y][p.x] = a;"));
  CHECK_FALSE(may_collide("b[49 - p.y][99 - p.x] += a;"));
  CHECK_FALSE(may_collide("b[(float)p.y * c][p.x] = a;", 1));
  CHECK_FALSE(may_collide("b[2 * p.y][p.x] = a; b[2 * p.y + 1][p.x] = a;"));
  CHECK_FALSE(may_collide("for (int i = 0; i < (int)c; i++) b[3 * p.y + i][p.x] = a;", 3));

  CHECK(may_collide("for (int i = 0; i < (int)c; i++) b[3 * p.y + i][p.x] = a;", 4));
  CHECK(may_collide("b[(float)p.y * c][p.x] = a;", 0));
  CHECK(may_collide("b[(float)p.y * c][p.x] = a;", 0.5));
  CHECK(may_collide("b[(float)p.y + c - c][p.x] = a;", 0x1p24));
  CHECK(may_collide("b[2 * p.y][p.x] = a; b[2 * p.y + 2][p.x] = a;"));
  CHECK(may_collide("b[p.y][p.x] = b[p.y][p.x + 1];"));
  CHECK(may_collide("b[p.y][(int)a] = a;"));
  CHECK(may_collide("for (int i = 0; i < 2; i++) b[p.y + i][p.x] = a;"));
}

} // namespace
} // namespace brooksim::core
