// Against figures from AMD's analyzer and from real cards, which docs/cost.md tables. The shaders
// are ours, written from their authors' descriptions.
#include "sim/cost/compile.h"
#include "sim/cost/estimate.h"
#include "tests/sim/cost/rules.h"
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::il_test {
namespace {

const Board& board_named(std::string_view name) {
  return *std::ranges::find(all_boards(), name, &Board::name);
}

cost::Code code_for(const std::string& lines, const Chip& chip) {
  cost::Code code = cost::compile(
      compile(pixel_shader("dcl_cb cb0[2]\n" + resource(0) + resource(1) + resource(2) + lines),
              chip.name),
      chip);
  CHECK(cost_test::broken_rule(code, chip).empty());
  return code;
}

void check_bundles(const std::string& lines, std::string_view board, double recorded) {
  const Chip& chip = board_named(board).chip;
  const cost::Code code = code_for(lines, chip);
  const double bundles = work_of(code, chip, each_block_once(code), {}).bundles;
  CAPTURE(board, bundles, recorded);
  CHECK(std::abs(bundles - recorded) <= std::max(2.0, 0.15 * recorded));
}

/// Of a shader whose time goes into one loop.
void check_gigaflops(const std::string& lines, const Board& board, double flops, double measured) {
  const cost::Code code = code_for(lines, board.chip);
  const cost::Work work = work_of(code, board.chip, each_block_once(code, code.loops.at(0)), {});
  const double estimated = estimate(work, code.registers, board).threads_per_second * flops / 1e9;
  CAPTURE(estimated, measured, work.bundles, code.registers);
  CHECK(std::max(estimated / measured, measured / estimated) <= 1.35);
}

std::string repeat(unsigned count, const auto& line) {
  std::string text;
  for (unsigned i = 0; i < count; ++i)
    text += line(i);
  return text;
}

/// r9.z counts the iterations.
std::string counted_loop(const std::string& body) {
  return "mov r9.z, l0\nwhileloop\nbreakc_relop(ge) r9.z, cb0[0].x\n" + body +
         "add r9.z, r9.z, r9.1\nendloop\n";
}

/// Stores r100 and those after it.
std::string scatter(unsigned count) {
  return "ftoi r8.x, v0.x\n" +
         repeat(count, [](unsigned i) { return fmt::format("mov g[r8.x+{}], r{}\n", i, 100 + i); });
}

// In a step of the sort, r1.x is the position, r2.x the sign, and r3.x the direction.

constexpr const char* integer_sign = R"(dcl_literal l10, -1, -1, -1, -1
iadd r2.x, cb0[0].x, l10
and r2.x, r2, r1
ilt r2.x, r2, cb0[0].y
cmov_logical r2.x, r2, l1, l10
imad r4.x, r2, cb0[0].y, r1
itof r4.x, r4
)";

constexpr const char* integer_choice = R"(and r3.x, r3, l1
ieq r3.x, r3, l0
cmov_logical r3.x, r3, l1, l10
sample_resource(0)_sampler(0) r5, v0
sample_resource(0)_sampler(0) r6, r4
lt r7, r5, r6
cmov_logical r8, r7, r5, r6
cmov_logical r9, r7, r6, r5
ieq r7.x, r2, r3
)";

} // namespace

TEST_CASE("a bitonic step on floats has about the 19 bundles that AMD's analyzer gave") {
  // The brcc of that date made a float of each comparison before it selected.
  const auto choose = [](const char* result, const char* test, const char* a, const char* b) {
    return fmt::format("{}\nand r0.x, r0, l1\nitof r0.x, r0\ncmov_logical {}.x, r0, {}, {}\n", test,
                       result, a, b);
  };
  const std::string lines =
      "dcl_literal l10, 1.0, -1.0, 2.0, 0.5\nsub r1.x, v0, l10.w\nftoi r1.x, r1\nitof r1.x, r1\n"
      "mod r2.x, r1, cb0[0].x\n" +
      choose("r2", "lt r0.x, r2, cb0[0].y", "l10.x", "l10.y") +
      "div_zeroop(infinity) r3.x, r1, cb0[0].z\nflr r3.x, r3\nmod r3.x, r3, l10.z\n" +
      choose("r3", "eq r0.x, r3, l0", "l10.x", "l10.y") +
      "mul_ieee r4.x, r2, cb0[0].y\nadd r4.x, r1, r4\n"
      "sample_resource(0)_sampler(0) r5, r1.x000\nsample_resource(0)_sampler(0) r6, r4.x000\n" +
      choose("r7", "lt r0.x, r5, r6", "r5", "r6") + choose("r8", "lt r0.x, r6, r5", "r5", "r6") +
      choose("o0", "eq r0.x, r2, r3", "r7", "r8");
  check_bundles(lines, "HD 3870", 19);
  check_bundles(lines, "HD 4870", 19);
}

TEST_CASE("a bitonic step on integers has about the 10 bundles that AMD's analyzer gave") {
  check_bundles(
      fmt::format("ftoi r1.x, v0\n{}ishr r3.x, r1, cb0[0].z\n{}cmov_logical o0.x, r7, r8, r9",
                  integer_sign, integer_choice),
      "HD 3870", 10);
}

TEST_CASE("a bitonic step in two dimensions has about the 18 bundles that AMD's analyzer gave") {
  check_bundles(fmt::format(R"(ftoi r1, v0
imad r1.x, r1.y, cb0[0].w, r1
{}itof r10.x, r1
itof r10.zw, cb0[0]
div_zeroop(infinity) r3.x, r10, r10.z
ftoi r3.x, r3
div_zeroop(infinity) r4.y, r4.x, r10.w
flr r4.y, r4
mul_ieee r10.x, r4.y, r10.w
sub r4.x, r4, r10
{}cmov_logical o0, r7.x, r8, r9)",
                            integer_sign, integer_choice),
                "HD 4870", 18);
}

TEST_CASE("a product of double matrices is near the 177 GFLOPS of an HD 4850 at 650 MHz") {
  const auto outer_product = [](unsigned row) {
    return repeat(4,
                  [&](unsigned i) {
                    return fmt::format(
                        "sample_resource({})_sampler(0)_aoffimmi({}.0,{}.0,0.0) r{}, r9.{}z\n",
                        i / 2, i % 2, row, 1 + i, i / 2 == 0 ? 'y' : 'x');
                  }) +
           repeat(16, [](unsigned i) {
             return fmt::format("dmad r{0}.{1}, r{2}.{3}, r{4}.{1}, r{0}.{1}\n", 100 + i / 2,
                                i % 2 == 0 ? "xy" : "zw", 1 + i / 8, i / 4 % 2 == 0 ? "xy" : "zw",
                                3 + i / 2 % 2);
           });
  };
  Board board = board_named("HD 4850");
  board.megahertz = 650;
  check_gigaflops("flr r9.xy, v0\nadd r9.xy, r9, r9\n" +
                      repeat(8, [](unsigned i) { return fmt::format("mov r{}, l0\n", 100 + i); }) +
                      counted_loop(repeat(2, outer_product)) + scatter(8),
                  board, 32 * 2, 177);
}

TEST_CASE("forces on eight bodies a thread are near the 1250 GFLOPS of an HD 4770") {
  const auto pair = [](unsigned i) {
    return fmt::format(R"(sub r2.xyz, r{0}, r1
mad r3.w, r2.z, r2.z, cb0[0].y
mad r3.w, r2.y, r2.y, r3
mad r3.w, r2.x, r2.x, r3
rsq r3.w, r3
mul r4.w, r3, r3
mul r4.w, r4, r3
mul r4.w, r4, r1
mad r{1}.xyz, r4.w, r2, r{1}
)",
                       50 + i, 100 + i);
  };
  const std::string bodies = repeat(8, [](unsigned i) {
    return fmt::format(
        "sample_resource(0)_sampler(0)_aoffimmi({}.0,0.0,0.0) r{}, v0\nmov r{}, l0\n", i, 50 + i,
        100 + i);
  });
  const std::string others = repeat(4, [&](unsigned i) {
    return fmt::format("sample_resource(0)_sampler(0)_aoffimmi({}.0,0.0,0.0) r1, r9.z0\n", i) +
           repeat(8, pair);
  });
  const Board hd4770{"HD 4770", "rv740", all_chips()[0], 8, 16, 750, 32, 16, 51.2, 256, 248};
  check_gigaflops(bodies + counted_loop(others) + scatter(8), hd4770, 4 * 8 * 38, 1250);
}

TEST_CASE("a correlator whose stations come from a table is near the 420 GFLOPS of an HD 4870") {
  const std::string stations = repeat(7, [](unsigned i) {
    return fmt::format("sample_resource({})_sampler(0) r2, v0.x0\nitof r3, l{}\nadd r2.x, r2, r3\n"
                       "mad r{}.y, v0.y, cb0[0].y, r2.x\n",
                       i < 4 ? 1 : 2, i, 10 + i);
  });
  const std::string samples = repeat(7, [](unsigned i) {
    return fmt::format("mov r{0}.x, r9.z\nsample_resource(0)_sampler(0) r{1}, r{0}\n", 10 + i,
                       20 + i);
  });
  const std::string products = repeat(12, [](unsigned i) {
    return fmt::format(
        "mad r{0}, r{2}.xxzz, r{3}.xzxz, r{0}\nmad r{0}, r{2}.yyww, r{3}.ywyw, r{0}\n"
        "mad r{1}, r{2}.yyww, r{3}.xzxz, r{1}\n"
        "mad r{1}, r{2}.xxzz_neg(xyzw), r{3}.ywyw, r{1}\n",
        100 + 2 * i, 101 + 2 * i, 20 + i % 4, 24 + i / 4);
  });
  check_gigaflops(stations +
                      repeat(24, [](unsigned i) { return fmt::format("mov r{}, l0\n", 100 + i); }) +
                      counted_loop(samples + products) + scatter(24),
                  board_named("HD 4870"), 384, 420);
}

TEST_CASE("the model gives the throughputs that AMD's analyzer gave for its own counts") {
  const auto millions = [](double bundles, std::string_view board) {
    return std::round(cost::estimate({.bundles = bundles, .fetches = 2, .exports = 1, .bytes = 12},
                                     3, board_named(board))
                          .threads_per_second /
                      1e6);
  };
  CHECK(millions(19, "HD 3870") == 2611);
  CHECK(millions(19, "HD 4870") == 6316);
  CHECK(millions(10, "HD 3870") == 4960);
  CHECK(millions(18, "HD 4870") == 6667);
}

} // namespace brooksim::il_test
